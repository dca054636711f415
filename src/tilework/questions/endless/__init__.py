"""Questions about the whole plane: whether tiles cover it, and how fast the counts grow."""
