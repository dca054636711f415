"""Backtracking: at the first empty item, or at the item with the fewest moves."""
