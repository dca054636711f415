"""How many profiles there is room for: in one place, or in shards."""

import math

from tilework.runtime.limits import memory_limit
from tilework.runtime.settings import current
from tilework.runtime.workers import job_memory

NARROWER = "try a narrower board"
MAX_SHARDS = 512  # an exchange takes a task for each pair of them
TASK_BYTES = 10_000  # that Dask keeps for each
_SHARD_SHARE = 0.09  # a task holds about four, and a worker must also take in those of the next


def whole_room(limbs: int) -> float:
    """A vector has two buffers of 32-bit words."""
    return job_memory() / (8 * limbs)


def shard_bytes() -> float:
    return _SHARD_SHARE * job_memory()


def most_shards() -> int:
    """With no cluster, the scheduler's records of an exchange must fit in this process too."""
    if current().client:
        return MAX_SHARDS
    return min(MAX_SHARDS, math.isqrt(int(memory_limit() / 4 / TASK_BYTES)))


def has_shards() -> bool:
    """Whether the settings name a place for them."""
    return bool(current().client or current().spill)


def sharded_room(limbs: int) -> float:
    """Shards that come from halving are not all full."""
    return most_shards() * shard_bytes() / (4 * limbs) / 2
