"""A vector in this process's memory."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32, I64
from tilework.cover import Weight
from tilework.cover.counters import Counters
from tilework.engines.sweep.protocol import Crossing, Pattern, Profiles, Sweep
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import Sum, Vectors, bits_of
from tilework.native.crew import Crew
from tilework.native.kernel import packed
from tilework.runtime import pages
from tilework.runtime.checkpoint import Saved
from tilework.runtime.limits import need_memory
from tilework.runtime.threads import spread

_KEPT_CREWS = 1000
_COPY_STEP = 1 << 20  # profiles


class MemoryVector:
    """It starts as the sum for the empty profile. `weights` are those of the schedule.

    Its counts lie in one of two buffers, as [plane, rank]. Each crossing writes to the other.
    """

    def __init__(self, summed: Sum, weights: tuple[Weight, ...] = (), capacity: float = 1) -> None:
        self._weights, room = weights, len(summed.words) * max(int(capacity), 1)
        self._buffers = [np.empty(room, np.int32) for _ in range(2)]
        self._rows, self._met = np.empty(0, np.int32), set[int]()
        self.restart(summed)

    def restart(self, summed: Sum) -> None:
        """Start again, in the same buffers."""
        self._hold(summed)
        self._side, self.size = 0, 1
        self._counts[:, 0] = summed.one

    def _hold(self, summed: Sum) -> None:
        self.summed, self.planes = summed, len(summed.words)
        self._words = np.array(summed.words, np.int32)
        self._crews: dict[object, tuple[Crew, int, int]] = {}  # with the side and size after each
        self._factors: dict[int, list[tuple[int, int]]] = {}

    @property
    def _counts(self) -> I32:
        return self._buffers[self._side][: self.planes * self.size].reshape(self.planes, self.size)

    def _turn(self, size: int) -> I32:
        """Make the other buffer current, with room for so many profiles. Returns its counts."""
        self._side, self.size = 1 - self._side, size
        if self.planes * size > len(self._buffers[self._side]):
            need_memory(4 * self.planes * size, "the counts of the profiles", NARROWER)
            self._buffers[self._side], self._crews = np.empty(self.planes * size, np.int32), {}
        return self._counts

    def turn(self, size: int, weights: tuple[int, ...] = ()) -> Vectors:
        """The same, for a kernel that is to fill it: both buffers, and some weights."""
        source, source_size = self._buffers[self._side], self.size
        self._turn(size)
        for new in set(weights) - self._factors.keys():
            self._factors[new] = self.summed.factors(self._weights[new])
        factors = np.array([self._factors[weight] for weight in weights], np.int32)
        layout = self.summed.kind, self.planes, self.summed.limbs, self._words
        buffers = source, source_size, self._buffers[self._side], size
        return packed(Vectors(*layout, *buffers, len(weights), factors))

    def rows(self, size: int) -> I32:
        """Room for what lies between the two buffers, where threads share that."""
        if size > len(self._rows):
            need_memory(4 * size, "the counts of the profiles", NARROWER)
            self._rows = pages.empty(size * 3 // 2, np.int32)
        return self._rows

    def cross(self, transitions: Sequence[Crossing], rounds: int = 1) -> None:
        while rounds:
            side, crews = self._side, self._crews
            if (key := (*transitions, side)) in crews:
                crew, self._side, self.size = crews[key]
            else:
                crew = Crew([call for one in transitions for call in one.calls(self)])
                # A crew holds on to its plans, so only one that has come before is kept.
                if hash(key) in self._met and len(crews) < _KEPT_CREWS and crew.is_brief:
                    crews[key] = crew, self._side, self.size
                if len(self._met) < 10 * _KEPT_CREWS:
                    self._met.add(hash(key))
            times = rounds if self._side == side and crews is self._crews else 1
            crew.run(times)
            if (rounds := rounds - times) > 3 and self._side != side:
                self.cross([*transitions] * 2, rounds // 2)  # which ends in the buffer it began in
                rounds %= 2

    def begin(self, sweep: Sweep, position: int, counts: Mapping[Pattern, I32]) -> None:
        if () in counts:
            self.load(counts[()])
        elif counts:
            self.join(next(sweep.cycles_from(position))[0][0].entry, list(counts.items()))
        elif self.size < sweep.first.size:  # read as a logarithm, a zero is still a bound
            known = self._counts
            self.fill(sweep.first.size)
            self._counts[:, : known.shape[1]] = known

    def load(self, counts: I32) -> None:
        """From [plane, rank], or the same flat. Planes that it lacks are zero."""
        counts = counts if counts.ndim == 2 else counts.reshape(self.planes, -1)
        _copy(counts, self._turn(counts.shape[1])[: len(counts)])
        self._counts[len(counts) :] = 0

    def fill(self, size: float) -> None:
        """With zeros."""
        _copy(np.int32(0), self._turn(int(size)))

    def start_at(self, ranks: Sequence[int], size: float) -> None:
        """Each plane has one way, to the profile of its own rank."""
        self.fill(size)
        self._counts[range(self.planes), ranks] = self.summed.one

    def join(self, profiles: Any, pieces: Sequence[tuple[Pattern, I32]]) -> None:
        """Load the counts of some patterns that divide a diagram's profiles."""
        from tilework.engines.sweep.diagrams.patterns import Shard, fill

        shaped = ((pattern, piece.reshape(self.planes, -1)) for pattern, piece in pieces)
        fill(Shard(profiles, self._turn(int(profiles.size))), shaped)

    def restore(self, other: Self) -> None:
        self.load(other._counts)

    def read(self, ranks: Any = np.s_[:]) -> I32:
        """[plane, rank] a copy of the words at some ranks, or at all."""
        return np.array(self._counts[:, ranks])

    def release(self) -> I32:
        """All its words, for a caller that has no more use for the vector."""
        is_whole = self._counts.size == len(self._buffers[self._side])
        return self._counts if is_whole else self.read()  # a view would keep a larger buffer

    def at(self, rank: int) -> list[int]:
        """One profile's sum."""
        return self.summed.numbers(self._counts[:, rank].tolist())

    def totals(self, profiles: Profiles, counters: Counters) -> Rows:
        ends = {tally: rank for tally, rank in profiles.flush.items() if counters.accepts(tally)}
        sums = {tally: self.at(rank) for tally, rank in ends.items()}
        if not self.summed.moduli:
            bits = max((bits_of(logarithm) for (logarithm,) in sums.values()), default=0)
            return [[bits + max(len(sums) - 1, 0).bit_length()]]
        return [
            counters.totals({tally: residues[plane] for tally, residues in sums.items()}, modulus)
            for plane, modulus in enumerate(self.summed.moduli)
        ]

    def least(self) -> int:
        return int(self._counts[0].min())

    def greatest(self) -> int:
        """Of the words in its last plane."""
        return int(self._counts[-1].max(initial=0))

    def is_zero(self) -> bool:
        return not self._counts.any()

    def sums(self, factors: I64 | None = None) -> list[int]:
        """For each plane, the sum of its words, each times its rank's factor, in 64 bits."""
        sums = self._counts.sum(axis=1) if factors is None else self._counts @ factors
        return list(sums.tolist())

    def add_multiple(self, other: Self, factor: int) -> None:
        """For vectors of residues."""
        from tilework.engines.sweep.vector_kernels import add_multiple

        factors = np.array([factor % modulus for modulus in self.summed.moduli])
        add_multiple(self._counts, other._counts, self.size, self.planes, factors, self._words)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._buffers = [np.empty(0, np.int32)] * 2
        twin._rows, twin._crews = np.empty(0, np.int32), {}
        twin.restore(self)
        return twin

    def dot(self, profiles: Any, other: Self, its_profiles: Any) -> list[int]:
        from tilework.engines.sweep.diagrams.joining import dot

        ours, theirs = (np.split(one._counts, len(self.summed.moduli)) for one in (self, other))
        return dot(profiles, ours, its_profiles, theirs)

    def saved(self) -> tuple[Saved, dict[str, object]]:
        return {"counts": self._counts}, {}


def _copy(source: Any, target: I32) -> None:
    """A large one goes on every thread, since the first touch of a page costs far more than it."""
    if target.shape[1] <= 8 * _COPY_STEP:
        target[:] = source
        return
    whole = np.broadcast_to(source, target.shape)
    parts = [np.s_[:, at : at + _COPY_STEP] for at in range(0, target.shape[1], _COPY_STEP)]
    spread(lambda part: np.copyto(target[part], whole[part]), parts)
