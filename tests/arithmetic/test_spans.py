"""Whole combinations of vectors."""
