"""Each method as a function of a problem, and in `table.py` the choice between them."""
