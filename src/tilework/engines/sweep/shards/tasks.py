"""What a worker does with one shard. It uses the same planner and plans as a whole vector does."""

import itertools
from dataclasses import dataclass

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.cover import Weight
from tilework.cover.counters import Counters
from tilework.cover.schedule import Slice
from tilework.engines.sweep.diagrams import joining
from tilework.engines.sweep.diagrams import patterns as shards
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.patterns import Shard
from tilework.engines.sweep.plans.plan import Plan, Weighted
from tilework.engines.sweep.plans.planner import plan
from tilework.engines.sweep.plans.stretches import cut_slice
from tilework.engines.sweep.protocol import Pattern
from tilework.engines.sweep.sums import Sum
from tilework.engines.sweep.vector import MemoryVector
from tilework.runtime.limits import memory_limit, tick

_PLAN_SHARE = 0.1  # of a job's memory
_plans: dict[object, tuple[list[Plan], Diagram]] = {}  # many shards and slices have the same


@dataclass(frozen=True)
class Summing:
    """What is summed."""

    summed: Sum
    weights: tuple[Weight, ...]
    counters: Counters

    def vector(self) -> MemoryVector:
        return MemoryVector(self.summed, self.weights)


@dataclass(frozen=True)
class Cells:
    """Some cells of a slice."""

    summing: Summing
    slice_: Slice
    first: int
    last: int
    uses: float  # of the same plans


def _planned(entry: Diagram, cells: Cells) -> tuple[list[Plan], Diagram]:
    counters = cells.summing.counters
    key = entry, cells.slice_.structure, cells.first, cells.last, counters
    if known := _plans.get(key):
        return known
    steps = cells.slice_.steps[cells.first : cells.last]
    inside = entry.through(steps, counters)
    stretches = cut_slice(steps, inside, cells.uses) if steps and inside[-1].size else []
    plans = [plan(inside, steps, counters, stretch) for stretch in stretches]
    kept = sum(part.bytes + 10**4 for parts, _ in list(_plans.values()) for part in parts)
    if kept + sum(part.bytes for part in plans) < _PLAN_SHARE * memory_limit():
        _plans[key] = plans, inside[-1]
    else:
        _plans.clear()
    return plans, inside[-1]


def take(patterns: list[list[Pattern | None]], target: int, *sources: Shard) -> list[I32]:
    """patterns[target][source] is what a shard to be made wants of each, if anything."""
    wanted = zip(sources, patterns[target], strict=True)
    return shards.take([(shard, pattern) for shard, pattern in wanted if pattern is not None])


def cross(cells: Cells, entry: Diagram, patterns: list[Pattern], *pieces: list[I32]) -> Shard:
    """Put a shard together from the pieces of others, and take it across some cells."""
    vector, (plans, exit) = cells.summing.vector(), _planned(entry, cells)
    vector.join(entry, list(zip(patterns, itertools.chain(*pieces), strict=True)))
    for part in plans:
        tick()
        vector.cross([Weighted(part, cells.slice_.weights)])
    if not exit.size:
        vector.fill(0)
    is_last = cells.last == len(cells.slice_.steps)
    return Shard(exit.shifted() if is_last else exit, vector.release())


def read(summing: Summing, shard: Shard) -> Rows:
    vector = summing.vector()
    vector.load(shard.counts)
    return vector.totals(shard.profiles, summing.counters)


def dot(
    summing: Summing, profiles: Diagram, patterns: list[Pattern], shard: Shard, *pieces: list[I32]
) -> list[int]:
    """Of `shard` with the shard of the same pattern in another vector, which has `profiles`."""
    other = Shard(profiles, np.empty((len(shard.counts), int(profiles.size)), np.int32))
    shards.fill(other, zip(patterns, itertools.chain(*pieces), strict=True))
    ours, theirs = (np.split(one.counts, len(summing.summed.moduli)) for one in (shard, other))
    return joining.dot(shard.profiles, ours, profiles, theirs)
