"""The sweep whose profiles are held as a decision diagram, and never listed."""
