"""The rows of `table.py`, a file for each engine, and in `choose.py` the choice between them."""
