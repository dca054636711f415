"""Notation and files, to the model and back."""
