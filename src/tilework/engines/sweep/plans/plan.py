"""A plan, and the call that replays it."""

from typing import NamedTuple

import numpy as np

from tilework.engines.sweep.plans import replay_kernels as kernels
from tilework.engines.sweep.plans.replay_kernels import Scratch, Tables
from tilework.engines.sweep.plans.stretches import Stretch
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.vector import MemoryVector
from tilework.native.crew import Call, shares_for
from tilework.native.kernel import packed
from tilework.native.simd import FACTOR_LANES
from tilework.runtime.limits import need_memory

_UNIT_NANOSECONDS = 0.15  # of a plan's cost


class Plan:
    """The additions that take a vector through one stretch."""

    def __init__(
        self, tables: Tables, size_before: int, size_after: int, cost: int, stretch: Stretch
    ) -> None:
        self.stretch = stretch
        self.size_before, self.size_after, self.cost = size_before, size_after, cost
        self.bytes = sum(array.nbytes for array in tables[1:])
        self._tables = packed(tables)
        slots = tables.groups[:, kernels.SLOTS]
        lanes = tables.groups[:, kernels.PREFIXES] * tables.groups[:, kernels.SUFFIXES]
        self._one_room = int((slots * np.where(lanes > 4, 16, 4)).max())  # scratch, by planes
        self._many_room = 16 * int(slots.max())

    def call(self, vector: MemoryVector, weights: tuple[int, ...]) -> Call:
        """`weights` are those of the slice."""
        assert vector.size == self.size_before
        is_narrow = vector.planes == 1 and not weights and not vector.summed.is_by_cost
        room = (self._one_room if is_narrow else self._many_room) * vector.summed.limbs
        shares = shares_for(cost := _UNIT_NANOSECONDS * self.cost * vector.planes)
        arguments = self._tables, vector.turn(self.size_after, weights), shares
        return Call(kernels.replay, arguments, shares, cost, _scratch, (room, len(weights)))


class Weighted(NamedTuple):
    """A plan by itself, with the weights of its slice."""

    plan: Plan
    weights: tuple[int, ...]

    def calls(self, vector: MemoryVector) -> list[Call]:
        return [self.plan.call(vector, self.weights)]


def _scratch(room: int, weights: int) -> Scratch:
    room = max(room, 64 * kernels.WIDE_SLOTS)
    need_memory(4 * room, "the plan of the sweep", NARROWER)
    rows = np.zeros(room + 16, np.int32)
    rows = rows[-rows.ctypes.data // 4 % 16 :]  # each slot on whole cache lines
    words, numbers = np.zeros((2, 64), np.int32), np.zeros((7, 65), np.int64)
    factors = np.zeros((weights, 2, FACTOR_LANES), np.int32)
    return Scratch._make([rows, *words, *numbers, factors, np.zeros(weights + 1, np.int64)])
