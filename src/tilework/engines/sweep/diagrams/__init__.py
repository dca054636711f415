"""Sets of profiles as decision diagrams, which are never listed.

diagram             the set, and each profile's rank in it
patterns            a shard's own diagram, and the pieces that shards exchange
joining             the dot product of two vectors
"""
