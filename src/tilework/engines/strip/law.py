"""Proved recurrences. `docs/methods.md` gives the argument.

Here a(n) is the count after n slices of a schedule whose last slice repeats for ever, with an
optional tail of other slices after them. A *law* is (terms, denominator): a(n) starts with those
terms, and each later one follows the recurrence.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilework.arithmetic import series
from tilework.arithmetic.moduli import Remainders, primes_for, word_primes
from tilework.engines import reference
from tilework.engines.strip.terms import read
from tilework.engines.sweep import replay_kernels
from tilework.engines.sweep.counting import batch_size, bits_of
from tilework.engines.sweep.course import Course
from tilework.engines.sweep.diagram import NARROWER, Diagram
from tilework.engines.sweep.plan import Vector
from tilework.errors import CheckFailed
from tilework.model.schedule import Schedule
from tilework.runtime.limits import need_memory, tick

Law = tuple[list[int], list[int]]
_ATTEMPTS = 5


def plain_law(schedule: Schedule, tail: Schedule | None, budget: float = math.inf) -> Law:
    """With P profiles, a recurrence of order d that fits P terms past the first d fits them all."""
    walker = reference.Walker(
        replace(schedule, runs=schedule.runs + (tail.runs if tail else ())), budget
    )
    head, terms, ways = schedule.length - 1, [], walker.start()
    profiles: set[reference.Profile] = set()
    for length, piece in enumerate(schedule.endless()):
        # A step that brings no new profile shows that no later one does.
        if length >= head and ways.keys() <= profiles and length - head >= 2 * len(profiles):
            break
        profiles |= ways.keys() if length >= head else set()
        ended = ways
        for last in tail.slices() if tail and length >= head else ():
            ended = walker.cross(ended, last)
        terms.append(schedule.counters.totals(reference.flush(ended))[0])
        ways = walker.cross(ways, piece)
    steady, images = terms[head:], {}
    for prime in word_primes():
        images[prime] = series.minimal_polynomial(steady, prime)
        monic = series.lift(images) if len(images) % 4 == 0 else None
        if monic and len(monic) <= len(profiles) + 1 and _fits(monic, steady):
            return terms[: head + len(monic) - 1], monic[::-1]
    raise CheckFailed("no recurrence fits the terms")


def _fits(monic: list[int], terms: list[int]) -> bool:
    from flint import fmpz_poly

    product = fmpz_poly(terms) * fmpz_poly(monic[::-1])
    return not any(product[index] for index in range(len(monic) - 1, len(terms)))


class Transfer:
    """One lap of an endless course as a matrix T, and the vector v before the first lap."""

    def __init__(self, course: Course, tail: Schedule | None) -> None:
        self.course, self.tail = course, tail
        self.lap = course.laps[-1][0]
        self.lead = list(course.crossings())[: -len(self.lap)]
        self.size = int(self.lap[0].entry.size)
        self._tails: dict[Diagram, Course] = {}

    def _walk(self, moduli: list[int], terms: list[list[int]] | None = None) -> Iterator[Vector]:
        """v, Tv, T^2 v, ... Each term passed on the way is added to `terms`."""
        vector = self.course.vector(moduli)
        crossings = itertools.chain(self.lead, itertools.cycle(self.lap))
        for position, crossing in enumerate(crossings):
            if position >= len(self.lead) and crossing is self.lap[0]:
                tick()
                yield vector
            if terms is not None:
                terms.append(self._term(vector, crossing.entry, position))
            self.course.cross(vector, crossing)

    def _term(self, vector: Vector, diagram: Diagram, position: int) -> list[int]:
        if self.tail and position >= self.course.schedule.length - 1:
            if diagram not in self._tails:
                self._tails[diagram] = Course(self.tail, self.course.planes, start=diagram)
                list(self._tails[diagram].follow())
            ending, counts = self._tails[diagram], vector.counts
            vector, diagram = ending.vector(vector.moduli), ending.last
            vector.load(counts)
            for crossing in ending.crossings():
                ending.cross(vector, crossing)
        return read(vector, diagram, self.course.counters)

    def _projections(self, primes: list[int], seed: int) -> Iterator[list[int]]:
        """A random combination of the entries of each T^k v, which almost surely hides nothing."""
        ceiling = max(min(2**31 // max(self.size, 1), 2**24), 2)
        weights = np.random.default_rng(seed).integers(ceiling, size=self.size)
        return ((vector.counts @ weights).tolist() for vector in self._walk(primes))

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
        total = np.zeros((len(moduli), self.size), np.int32)
        for coefficient, vector in zip(monic, self._walk(moduli, terms), strict=False):
            factors = np.array([coefficient % modulus for modulus in moduli])
            replay_kernels.add_multiple(
                total, vector.counts, self.size, len(moduli), factors, vector.words
            )
        return not total.any()

    def _denominator(self, monic: list[int]) -> list[int]:
        spaced = [0] * ((len(monic) - 1) * len(self.lap) + 1)
        spaced[:: len(self.lap)] = monic[::-1]
        return spaced

    def law_modulo(self, prime: int) -> Law:
        """The law modulo one large word prime, which takes three steps for each unit of order."""
        for seed in range(_ATTEMPTS):
            monic, terms = self._guess(prime, seed), list[list[int]]()
            if self._annihilates(monic, [prime], terms):
                return [row[0] for row in terms], self._denominator(monic)
        return self.law()

    def law(self) -> Law:
        for seed in range(_ATTEMPTS):
            monic = self._lifted(seed)
            if (terms := self._prove(monic)) is not None:
                return terms, self._denominator(monic)
        raise CheckFailed("no polynomial that was found annihilates the start vector")

    def _lifted(self, seed: int) -> list[int]:
        primes = word_primes()
        first = next(primes)
        images = {first: self._guess(first, seed)}
        order = len(images[first]) - 1
        need_memory(12 * order**2 * len(self.lap) ** 2, f"a recurrence of order {order}", NARROWER)
        while not (monic := series.lift(images)):
            tick(f"lifting a recurrence of order {order}")
            wanted = min(max(len(images) // 2, order // 40, 3), batch_size(self.course))
            batch = list(itertools.islice(primes, wanted))
            rows = itertools.islice(self._projections(batch, seed), 2 * order + 20)
            for prime, terms in zip(batch, zip(*rows, strict=True), strict=True):
                images[prime] = series.minimal_polynomial(terms, prime)
        return monic

    def _prove(self, monic: list[int]) -> list[int] | None:
        """The exact first terms, if monic(T) v is zero modulo more primes than it could hold."""
        bounds: list[list[int]] = []
        bits = max(
            coefficient.bit_length() + bits_of(int(vector.counts.max(initial=0)))
            for coefficient, vector in zip(monic, self._walk([], bounds), strict=False)
        )
        primes = primes_for(max(bits + len(monic).bit_length(), *(row[0] for row in bounds), 0))
        residues: list[list[int]] = [[] for _ in bounds]
        size = min(batch_size(self.course), 64)
        for at in range(0, len(primes), size):
            tick("proving the recurrence", at / len(primes))
            rows: list[list[int]] = []
            if not self._annihilates(monic, primes[at : at + size], rows):
                return None
            for own, row in zip(residues, rows, strict=True):
                own += row
        remainders, terms = Remainders(primes), []
        for own in residues:
            tick()
            terms.append(remainders.checked(own))
        return terms
