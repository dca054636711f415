"""Boards and tiles from the words that name them."""
