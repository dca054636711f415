"""The sweep whose profiles are listed one by one, for sets too irregular for a diagram.

lookahead           the patterns near the front that leave a cell impossible to cover
stores              piles of profiles with equal passive keys, each of which stays in one cache
slice_graph         expands each profile by each move, drops the dead, and numbers the rest
graphs              pushes counts along those edges, and trims them to what can lead to a solution
sweep               runs the slices, and holds mirror images as one
backtrace           walks the graphs back, for samples, probabilities and the nth solution
"""
