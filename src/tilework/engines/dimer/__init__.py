"""Tiles of two cells in polynomial time: counts, probabilities, one tiling, and exact samples."""
