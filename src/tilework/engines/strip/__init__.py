"""Strips: proved recurrences, and the coupled system behind them."""
