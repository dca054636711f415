"""Backtracking at the first empty item."""
