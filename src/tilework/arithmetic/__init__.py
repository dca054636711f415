"""Moduli, remainders and big numbers as text."""
