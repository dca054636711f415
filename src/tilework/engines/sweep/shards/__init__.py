"""The sweep by diagrams, with its vector cut into shards that Dask holds."""
