"""Questions that show how the counting works."""
