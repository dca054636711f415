"""The sweep by diagrams, with its vector cut into shards that Dask holds.

legs                the fewest parts of a slice whose passive keys divide the vector finely enough
tasks               one shard across one leg, by the same plans as a whole vector
vector, sweep       the exchanges and the pass, run from the client through `runtime/team.py`
"""
