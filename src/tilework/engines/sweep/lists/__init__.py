"""The sweep whose profiles are listed one by one, for sets too irregular for a diagram."""
