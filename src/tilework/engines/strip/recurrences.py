"""Proved recurrences. `docs/methods.md` gives the argument.

Here a(n) is the count after n slices of a schedule whose last slice repeats for ever, with an
optional tail of other slices after them.
"""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tilework.arithmetic import series
from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import primes_for, word_primes
from tilework.arrays import I32
from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.engines.sweep.passes import Pass, batch_size
from tilework.engines.sweep.protocol import Cycle, Profiles, Transition, in_turn
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import bits_of, modulo
from tilework.engines.sweep.vector import MemoryVector
from tilework.errors import CheckFailed
from tilework.runtime.limits import need_memory, tick

_ATTEMPTS = 5


class Series(NamedTuple):
    """a(n) starts with `terms`, and each later one follows the recurrence."""

    terms: list[int]
    denominator: list[int]


class _Refuted(Exception):
    """The polynomial that was guessed does not annihilate the start vector."""


def plain_series(schedule: Schedule, tail: Schedule | None, budget: float = math.inf) -> Series:
    """With P profiles, a recurrence of order d that fits P terms past the first d fits them all."""
    walker = reference.Walker(
        replace(schedule, runs=schedule.runs + (tail.runs if tail else ())), budget
    )
    head, terms, ways = schedule.length - 1, [], walker.start()
    profiles: set[reference.Profile] = set()
    for length, slice_ in enumerate(schedule.endless()):
        # A step that brings no new profile shows that no later one does.
        if length >= head and ways.keys() <= profiles and length - head >= 2 * len(profiles):
            break
        profiles |= ways.keys() if length >= head else set()
        ended = ways
        for last in tail.slices() if tail and length >= head else ():
            ended = walker.cross(ended, last)
        terms.append(schedule.counters.totals(reference.flush(ended))[0])
        ways = walker.cross(ways, slice_)
    monic = series.fitting(terms[head:], len(profiles))
    return Series(terms[: head + len(monic) - 1], monic[::-1])


class TransferMatrix:
    """One cycle of an endless sweep as a matrix T, and the vector v before the first.

    A tail needs a sweep by diagrams, since a list drops profiles that the tail might complete.
    """

    def __init__(self, sweep: Any, tail: Schedule | None, cycle: Sequence[Transition] = ()) -> None:
        """`cycle` picks one from a sweep that ends."""
        self.sweep, self.tail = sweep, tail
        sweep.find_size()
        cycles: list[Cycle] = [(cycle, 1)] if cycle else list(sweep.cycles_from())
        self.lead, self.cycle = list(in_turn(cycles[:-1])), cycles[-1][0]
        self._start: I32 | None = None
        self.size = int(self.cycle[0].entry.size)

    def _walk(
        self, moduli: list[int], terms: list[list[int]] | None = None
    ) -> Iterator[MemoryVector]:
        """v, Tv, T^2 v, ... Each term passed on the way is added to `terms`."""
        vector = self.sweep.vector(modulo(moduli))
        if self._start is not None:
            vector.load(self._start % np.array(moduli, np.int32)[:, None])
        transitions = itertools.chain(self.lead, itertools.cycle(self.cycle))
        for position, transition in enumerate(transitions):
            if position >= len(self.lead) and transition is self.cycle[0]:
                tick()
                yield vector
            if terms is not None:
                terms.append(self._term(vector, transition.entry, position))
            vector.cross([transition])

    def _term(self, vector: MemoryVector, profiles: Profiles, position: int) -> list[int]:
        if not self.tail or position < self.sweep.schedule.length - 1:
            return [totals[0] for totals in vector.totals(profiles, self.sweep.counters)]
        (tail := self.sweep.onward(self.tail, profiles)).find_size()
        (ending := tail.vector(vector.summed)).restore(vector)
        return [totals[0] for totals in Pass(tail, ending).advance().totals()]

    def _projections(self, primes: list[int], seed: int) -> Iterator[list[int]]:
        """A random combination of the entries of each T^k v, which almost surely hides nothing."""
        ceiling = max(min(2**31 // max(self.size, 1), 2**24), 2)
        weights = np.random.default_rng(seed).integers(ceiling, size=self.size)
        return (vector.sums(weights) for vector in self._walk(primes))

    def _guess(self, prime: int, seed: int) -> list[int]:
        """The least polynomial that annihilates v modulo `prime`, most likely."""
        stream, terms = self._projections([prime], seed), list[int]()
        while True:
            tick(f"finding the recurrence, of order above {len(terms) // 2}")
            terms += [row[0] for row in itertools.islice(stream, len(terms) // 4 * 2 + 64)]
            monic = series.minimal_polynomial(terms, prime)
            if 2 * len(monic) + 20 < len(terms):
                return monic

    def _annihilates(self, monic: list[int], moduli: list[int], terms: list[list[int]]) -> bool:
        """Whether monic(T) v is zero modulo each of `moduli`."""
        (total := MemoryVector(modulo(moduli))).fill(self.size)
        for coefficient, vector in zip(monic, self._walk(moduli, terms), strict=False):
            total.add_multiple(vector, coefficient)
        return total.is_zero()

    def likely_polynomial(self, seed: int, prime: int | None) -> list[int]:
        """One that most likely annihilates every vector, modulo a word prime or exactly."""
        self._start = np.random.default_rng(seed).integers(2**16, size=self.size, dtype=np.int32)
        return self._guess(prime, seed) if prime else self._lifted(seed)

    def _denominator(self, monic: list[int]) -> list[int]:
        spaced = [0] * ((len(monic) - 1) * len(self.cycle) + 1)
        spaced[:: len(self.cycle)] = monic[::-1]
        return spaced

    def modulo(self, prime: int) -> Series:
        """Modulo one large word prime, it takes three steps for each unit of order."""
        for seed in range(_ATTEMPTS):
            monic, terms = self._guess(prime, seed), list[list[int]]()
            if self._annihilates(monic, [prime], terms):
                return Series([row[0] for row in terms], self._denominator(monic))
        return self.exactly()

    def exactly(self) -> Series:
        for seed in range(_ATTEMPTS):
            monic = self._lifted(seed)
            with contextlib.suppress(_Refuted):
                return Series(self._prove(monic), self._denominator(monic))
        raise CheckFailed("no polynomial that was found annihilates the start vector")

    def _lifted(self, seed: int) -> list[int]:
        # A weight such as 2^31 looks small modulo the first primes, so each attempt takes others.
        primes = itertools.islice(word_primes(), 1000 * seed, None)
        first = next(primes)
        images = {first: self._guess(first, seed)}
        order = len(images[first]) - 1
        need_memory(
            12 * order**2 * len(self.cycle) ** 2, f"a recurrence of order {order}", NARROWER
        )
        while not (monic := series.lift(images)):
            tick(f"lifting a recurrence of order {order}")
            wanted = min(max(len(images) // 2, order // 40, 3), batch_size(self.sweep))
            batch = list(itertools.islice(primes, wanted))
            rows = itertools.islice(self._projections(batch, seed), 2 * order + 20)
            for prime, terms in zip(batch, zip(*rows, strict=True), strict=True):
                images[prime] = series.minimal_polynomial(terms, prime)
        return monic

    def _prove(self, monic: list[int]) -> list[int]:
        """The exact first terms, if monic(T) v is zero modulo more primes than it could hold."""
        bounds: list[list[int]] = []
        bits = max(
            coefficient.bit_length() + bits_of(vector.greatest())
            for coefficient, vector in zip(monic, self._walk([], bounds), strict=False)
        )
        primes = primes_for(max(bits + len(monic).bit_length(), *(row[0] for row in bounds), 0))

        def first_terms(moduli: list[int]) -> Rows:
            terms: list[list[int]] = []
            if not self._annihilates(monic, moduli, terms):
                raise _Refuted
            return [[term[plane] for term in terms] for plane in range(len(moduli))]

        batch = min(batch_size(self.sweep), 64)
        return ModularWork(first_terms, batch, "proving the recurrence", local=True).exactly(primes)
