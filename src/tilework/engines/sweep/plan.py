"""Plans, and the vectors of counts that go through them."""

import threading
from collections.abc import Sequence

import numpy as np

from tilework.arithmetic.moduli import WORD
from tilework.arrays import I32
from tilework.engines.sweep import replay_kernels as kernels
from tilework.engines.sweep.diagram import NARROWER
from tilework.engines.sweep.replay_kernels import LIMBS, LOGS, RESIDUES, Scratch, Tables
from tilework.native.kernel import packed
from tilework.native.simd import LIMB_BITS
from tilework.runtime.limits import need_memory, thread_count
from tilework.runtime.threads import spread

THREAD_COST = 1_000_000  # a plan that costs less is over before a second thread wakes
_CALL_COST = 100_000_000  # keeps one kernel call near a twentieth of a second
_local = threading.local()


def planes_for(modulus: int) -> int:
    return 1 if modulus < WORD else -(-modulus.bit_length() // LIMB_BITS)


class Vector:
    """A count for each profile, in planes of 32-bit words.

    With no moduli it holds upper bounds on the counts' logarithms. With moduli below 2^31 it has a
    plane for each. One larger modulus takes a plane for each limb.
    """

    def __init__(self, moduli: Sequence[int], capacity: int) -> None:
        planes = sum(map(planes_for, moduli)) or 1
        self._buffers = [np.empty(planes * max(capacity, 1), np.int32) for _ in range(2)]
        self.restart(moduli)

    def restart(self, moduli: Sequence[int]) -> None:
        """Hold the count 1 alone, in the same buffers."""
        self._set_moduli(moduli)
        self._side, self.size = 0, 1
        ones = [1 % modulus for modulus in moduli] + [0] * (self.planes - len(moduli))
        self.counts[:, 0] = ones

    def _set_moduli(self, moduli: Sequence[int]) -> None:
        self.moduli = list(moduli)
        self.limbs = planes_for(moduli[0]) if moduli else 1
        self.kind = LOGS if not moduli else RESIDUES if self.limbs == 1 else LIMBS
        words = self.moduli or [0]
        if self.kind == LIMBS:
            words = [
                moduli[0] >> LIMB_BITS * limb & (1 << LIMB_BITS) - 1 for limb in range(self.limbs)
            ]
        self.words, self.planes = np.array(words, np.int32), len(words)
        self._calls: dict[tuple[int, int, int], kernels.Vectors] = {}

    def widen(self, modulus: int) -> None:
        """Keep the counts, under one larger modulus. Fresh buffers would be slow to touch."""
        counts = self.counts
        self._set_moduli([modulus])
        self.load(counts)

    @property
    def counts(self) -> I32:
        """[plane, rank]. The view is good until the next plan but one."""
        return self._buffers[self._side][: self.planes * self.size].reshape(self.planes, self.size)

    def load(self, counts: I32) -> None:
        """From [plane, rank], or the same flat. Planes that it lacks are zero."""
        counts = counts if counts.ndim == 2 else counts.reshape(self.planes, -1)
        self.turn(counts.shape[1])
        self.counts[: len(counts)], self.counts[len(counts) :] = counts, 0

    def at(self, rank: int) -> list[int]:
        """One profile's count, for each modulus; or its logarithm."""
        words: list[int] = self.counts[:, rank].tolist()
        if self.kind == LIMBS:
            return [sum(word << LIMB_BITS * limb for limb, word in enumerate(words))]
        return words

    def turn(self, size: int) -> kernels.Vectors:
        """Make the other buffer current, and return the kernel's view of both."""
        key = (self._side, self.size, size)
        if self.planes * size > len(self._buffers[1 - self._side]):
            need_memory(4 * self.planes * size, "the counts of the profiles", NARROWER)
            self._buffers[1 - self._side] = np.empty(self.planes * size, np.int32)
            self._calls.clear()
        if key not in self._calls:
            source, target = self._buffers[self._side], self._buffers[1 - self._side]
            view = (self.kind, self.planes, self.limbs, self.words, source, self.size, target, size)
            self._calls[key] = packed(kernels.Vectors(*view))
        self._side, self.size = 1 - self._side, size
        return self._calls[key]


class Plan:
    """The additions that take a vector through one stretch."""

    def __init__(self, tables: Tables, size_before: int, size_after: int, cost: int) -> None:
        self.size_before, self.size_after, self.cost = size_before, size_after, cost
        self.bytes = sum(array.nbytes for array in tables[1:])
        self._tables = packed(tables)
        slots = tables.groups[:, kernels.SLOTS]
        lanes = tables.groups[:, kernels.PREFIXES] * tables.groups[:, kernels.SUFFIXES]
        self._one_room = int((slots * np.where(lanes > 4, 16, 4)).max())  # scratch, by planes
        self._many_room = 16 * int(slots.max())

    def forward(self, vector: Vector) -> None:
        assert vector.size == self.size_before
        vectors = vector.turn(self.size_after)
        room = (self._many_room if vector.planes > 1 else self._one_room) * vector.limbs
        cost = self.cost * vector.planes
        if cost < (THREAD_COST if thread_count() > 1 else _CALL_COST):
            kernels.replay(self._tables, vectors, _scratch(room), 0.0, 1.0)
            return
        shares = max(thread_count() * min(cost // THREAD_COST, 6), cost // _CALL_COST)

        def run(share: int) -> None:
            low, high = share / shares, (share + 1) / shares
            kernels.replay(self._tables, vectors, _scratch(room), low, high)

        spread(run, range(shares))


def _scratch(room: int) -> Scratch:
    if room > getattr(_local, "room", 0):
        room = max(room, 64 * kernels.WIDE_SLOTS)
        need_memory(4 * room, "the plan of the sweep", NARROWER)
        rows = np.zeros(room + 16, np.int32)
        rows = rows[-rows.ctypes.data // 4 % 16 :]  # each slot on whole cache lines
        words, numbers = np.zeros((2, 64), np.int32), np.zeros((6, 65), np.int64)
        _local.room, _local.scratch = room, packed(Scratch(rows, words[0], words[1], *numbers))
    scratch: Scratch = _local.scratch
    return scratch
