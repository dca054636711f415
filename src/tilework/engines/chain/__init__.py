"""A Markov chain on the solutions of a cover, for samples that are close to uniform.

Each step lifts the moves inside a small window, and lays that region again at random, exactly by
weight. So the chain keeps the right distribution, and comes nearer to it from any start.
Time: a few microseconds a window. Memory: linear in the moves.
"""
