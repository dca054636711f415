"""A plan, and its replay on as many threads as pay."""

import threading

import numpy as np

from tilework.engines.sweep.diagrams import replay_kernels as kernels
from tilework.engines.sweep.diagrams.replay_kernels import Scratch, Tables
from tilework.engines.sweep.diagrams.stretches import Stretch
from tilework.engines.sweep.vector import NARROWER, Vector
from tilework.native.kernel import packed
from tilework.native.simd import FACTOR_LANES
from tilework.runtime.limits import need_memory, thread_count
from tilework.runtime.threads import spread

THREAD_COST = 1_000_000  # a plan that costs less is over before a second thread wakes
_CALL_COST = 100_000_000  # keeps one kernel call near a twentieth of a second
_local = threading.local()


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

    def forward(self, vector: Vector, weights: tuple[int, ...]) -> None:
        """`weights` are those of the slice."""
        assert vector.size == self.size_before
        vectors = vector.turn(self.size_after, weights)
        is_weighted = weights or vector.summed.is_by_cost
        room = (
            self._one_room if vector.planes == 1 and not is_weighted else self._many_room
        ) * vector.limbs
        cost = self.cost * vector.planes
        if cost < (THREAD_COST if thread_count() > 1 else _CALL_COST):
            kernels.replay(self._tables, vectors, _scratch(room, len(weights)), 0.0, 1.0)
            return
        shares = max(thread_count() * min(cost // THREAD_COST, 6), cost // _CALL_COST)

        def run(share: int) -> None:
            low, high = share / shares, (share + 1) / shares
            kernels.replay(self._tables, vectors, _scratch(room, len(weights)), low, high)

        spread(run, range(shares))


def _scratch(room: int, weights: int) -> Scratch:
    if room > getattr(_local, "room", 0) or weights > _local.weights:
        room = max(room, getattr(_local, "room", 64 * kernels.WIDE_SLOTS))
        need_memory(4 * room, "the plan of the sweep", NARROWER)
        rows = np.zeros(room + 16, np.int32)
        rows = rows[-rows.ctypes.data // 4 % 16 :]  # each slot on whole cache lines
        words, numbers = np.zeros((2, 64), np.int32), np.zeros((7, 65), np.int64)
        factors = np.zeros((weights, 2, FACTOR_LANES), np.int32)
        held = np.zeros(weights + 1, np.int64)
        _local.scratch = packed(Scratch._make([rows, *words, *numbers, factors, held]))
        _local.room, _local.weights = room, weights
    scratch: Scratch = _local.scratch
    return scratch
