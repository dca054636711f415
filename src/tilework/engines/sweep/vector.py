"""A vector: one sum for each profile."""

from collections.abc import Mapping

import numpy as np

from tilework.arrays import I32
from tilework.cover import Weight
from tilework.cover.counters import Counters, Tally
from tilework.engines.sweep.sums import Limbs, Sum, Vectors
from tilework.errors import LimitError
from tilework.native.kernel import packed
from tilework.native.simd import LOG_CEILING, LOG_UNIT
from tilework.runtime.limits import need_memory
from tilework.runtime.threads import spread

NARROWER = "try a narrower board"
_KEPT_CALLS = 1000


def bits_of(logarithm: int) -> int:
    if logarithm >= LOG_CEILING:
        raise LimitError("the count has too many digits for the sweep", "use {mod}")
    return logarithm // LOG_UNIT + 1


class Vector:
    """It starts as the sum for the empty profile. `weights` are those of the schedule."""

    def __init__(self, summed: Sum, weights: tuple[Weight, ...] = (), capacity: float = 1) -> None:
        self._weights, room = weights, len(summed.words) * max(int(capacity), 1)
        self._buffers = [np.empty(room, np.int32) for _ in range(2)]
        self.restart(summed)

    def restart(self, summed: Sum) -> None:
        """Start again, in the same buffers."""
        self._hold(summed)
        self._side, self.size = 0, 1
        self.counts[:, 0] = summed.one

    def _hold(self, summed: Sum) -> None:
        self.summed, self.moduli, self.limbs = summed, list(summed.moduli), summed.limbs
        self.words, self.planes = np.array(summed.words, np.int32), len(summed.words)
        self._calls: dict[object, Vectors] = {}
        self._factors: dict[int, list[tuple[int, int]]] = {}

    def widen(self, modulus: int) -> None:
        """Keep the counts, under a larger modulus that no sum may reach, so none is reduced."""
        counts = self.counts
        self._hold(Limbs(modulus))
        self.words[:] = 0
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

    def pad(self, size: int) -> None:
        """Add profiles whose counts are zero. Read as a logarithm, that is still a bound."""
        counts = self.counts
        self.turn(size)
        self.counts[:, : counts.shape[1]] = counts
        parts = np.array_split(self.counts[:, counts.shape[1] :], 8, axis=1)
        spread(lambda part: part.fill(0), parts)  # the first touch of a page is slow

    def at(self, rank: int) -> list[int]:
        """One profile's sum."""
        return self.summed.numbers(self.counts[:, rank].tolist())

    def totals(self, flush: Mapping[Tally, int], counters: Counters) -> list[list[int]]:
        """Of the profiles with these ranks, for each modulus; or a bound on their bits."""
        found = {tally: self.at(rank) for tally, rank in flush.items() if counters.accepts(tally)}
        if not self.moduli:
            bits = max((bits_of(logarithm) for (logarithm,) in found.values()), default=0)
            return [[bits + max(len(found) - 1, 0).bit_length()]]
        return [
            counters.totals({tally: residues[plane] for tally, residues in found.items()}, modulus)
            for plane, modulus in enumerate(self.moduli)
        ]

    def turn(self, size: int, weights: tuple[int, ...] = ()) -> Vectors:
        """Make the other buffer current, and return the kernel's view of both, with weights."""
        key = (self._side, self.size, size, weights)
        if len(self._calls) > _KEPT_CALLS and weights:
            self._calls.clear()
        if self.planes * size > len(self._buffers[1 - self._side]):
            need_memory(4 * self.planes * size, "the counts of the profiles", NARROWER)
            self._buffers[1 - self._side] = np.empty(self.planes * size, np.int32)
            self._calls.clear()
        if key not in self._calls:
            for new in set(weights) - self._factors.keys():
                self._factors[new] = self.summed.factors(self._weights[new])
            factors = np.array([self._factors[weight] for weight in weights], np.int32)
            source, target = self._buffers[self._side], self._buffers[1 - self._side]
            layout = self.summed.kind, self.planes, self.limbs, self.words
            view = Vectors(*layout, source, self.size, target, size, len(weights), factors)
            self._calls[key] = packed(view)
        self._side, self.size = 1 - self._side, size
        return self._calls[key]
