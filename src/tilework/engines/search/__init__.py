"""Backtracking at the first empty cell, and a SAT solver for the hard cases."""
