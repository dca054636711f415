"""The sweep by diagrams: its plans, and the ways back."""
