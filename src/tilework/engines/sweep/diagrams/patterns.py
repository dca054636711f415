"""Shards of a vector. A shard has the profiles that agree with a *pattern* of keys and bits.

Its own diagram leaves those keys out. Its counts keep the order that they have in the vector.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tilework.arrays import I32
from tilework.cover.counters import Counters
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams import pattern_kernels as kernels
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.protocol import Pattern


@dataclass
class Shard:
    profiles: Diagram
    counts: I32  # [plane, rank]

    def __sizeof__(self) -> int:
        """By which Dask decides what to spill."""
        return self.counts.nbytes + sum(array.nbytes for array in self.profiles.nodes)


def agreeing(profiles: Diagram, pattern: Pattern, counters: Counters) -> Diagram:
    """A shard's diagram. Visiting a key takes it out: with no move, from those that have it."""
    for key, bit in pattern:
        moves = np.full((0 if bit else 1, 1), key, np.int64)
        if not bit:
            high = np.where(profiles.nodes.keys == key, np.int32(0), profiles.nodes.high)
            profiles = Diagram(profiles.nodes._replace(high=high), profiles.tallies, profiles.roots)
        step = Step(key, moves, (counters.start,) * len(moves), np.full(len(moves), -1, np.int32))
        profiles = profiles.after(step, counters) if profiles.size else profiles
    return profiles


def overlap(held: Pattern, other: Pattern) -> Pattern | None:
    """What `other` asks of the profiles in the shard of `held`. None if it has none of them."""
    bits = dict(held)
    if any(bits.get(key, bit) != bit for key, bit in other):
        return None
    return tuple((key, bit) for key, bit in other if key not in bits)


def _move(profiles: Diagram, pattern: Pattern, action: int, whole: I32, part: I32) -> int:
    keys, bits = np.array(pattern, np.int64).reshape(-1, 2).T.copy()
    roots, stack = profiles.roots, np.empty(3 * len(profiles) + 3, np.int64)
    selection = kernels.Selection(profiles.nodes, len(roots), roots, keys, bits, len(pattern))
    return kernels.move(selection, action, whole, part, stack)


def _size(shard: Shard, pattern: Pattern) -> int:
    return _move(shard.profiles, pattern, kernels.MEASURE, shard.counts, shard.counts)


def take(wanted: Sequence[tuple[Shard, Pattern]]) -> list[I32]:
    """A *piece* of each shard: [plane, rank] the counts of the profiles that agree with a pattern.

    They share one block, since the first touch of a large block costs far less.
    """
    shapes = [(len(shard.counts), _size(shard, pattern)) for shard, pattern in wanted]
    ends = np.cumsum([planes * size for planes, size in shapes])
    blocks = np.split(np.empty(ends[-1], np.int32), ends[:-1])
    pieces = [block.reshape(shape) for block, shape in zip(blocks, shapes, strict=True)]
    for (shard, pattern), piece in zip(wanted, pieces, strict=True):
        for whole, part in zip(shard.counts, piece, strict=True):
            _move(shard.profiles, pattern, kernels.TAKE, whole, part)
    return pieces


def fill(shard: Shard, pieces: Iterable[tuple[Pattern, I32]]) -> Shard:
    """Put together the counts of a shard, from those of some patterns that divide it."""
    filled = 0
    for pattern, piece in pieces:
        size = _size(shard, pattern)
        assert piece.shape == (len(shard.counts), size)
        for whole, part in zip(shard.counts, piece, strict=True):
            _move(shard.profiles, pattern, kernels.PUT, whole, part)
        filled += size
    assert filled == shard.profiles.size == shard.counts.shape[1]
    return shard
