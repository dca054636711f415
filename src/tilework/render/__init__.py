"""Arrays and plain data to pictures."""
