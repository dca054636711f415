"""Dominoes in polynomial time: counts, one tiling, and uniform samples."""
