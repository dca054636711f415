"""Lattices, boards, tiles, symmetries and orders, and how a problem is lowered to a cover."""
