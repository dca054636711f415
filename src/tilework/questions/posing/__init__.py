"""Posing a problem: its description, and the pieces, weights and answers that come with it."""
