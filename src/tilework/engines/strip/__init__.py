"""Strips: many terms from one sweep, proved recurrences, and the coupled system behind them."""
