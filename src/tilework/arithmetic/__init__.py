"""Moduli, remainders, recurrences and big numbers."""
