"""The explorer: one page, a server on loopback, and workers that can be stopped."""
