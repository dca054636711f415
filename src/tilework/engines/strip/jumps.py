"""A count modulo a number, which jumps over each long run of a schedule.

If q(T) v = 0, then T^n v = r(T) v, where r is what x^n leaves modulo q. The polynomial q is guessed
once for each kind of run, and checked on each vector that it is used for.
"""

import copy
import functools
import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from tilework.arithmetic import series
from tilework.arithmetic.moduli import WORD, is_word_prime, primes_for
from tilework.engines.strip.recurrences import TransferMatrix
from tilework.engines.sweep.protocol import Sweep, Transition
from tilework.engines.sweep.sums import Residues
from tilework.errors import CheckFailed
from tilework.runtime.limits import tick, weakly

_ATTEMPTS = 5


class Jumps:
    def __init__(self, sweep: Sweep, modulus: int) -> None:
        self.sweep, self.modulus, self._cycles = sweep, modulus, list(sweep.cycles_from())
        self._prime = modulus if is_word_prime(modulus) else None
        self._polynomial = functools.cache(weakly(self._guess))

    def _steps(self, cycle: Sequence[Transition]) -> float:
        """About how many rounds it takes to find a polynomial."""
        size = cycle[0].entry.size
        return 3 * size + 50 if self._prime else size**2 / 10 + 300

    @property
    def seconds(self) -> float:
        return sum(
            min(rounds, self._steps(cycle)) * sum(transition.work for transition in cycle) / 1e9
            for cycle, rounds in self._cycles
        )

    def _guess(self, cycle: tuple[Transition, ...], seed: int) -> list[int]:
        return TransferMatrix(self.sweep, None, cycle).likely_polynomial(seed, self._prime)

    def count(self) -> list[int]:
        sweep = self.sweep
        if self.modulus == 1 or not sweep.may_end:
            return [0]
        modulus, is_word = self.modulus, self.modulus < WORD
        vector: Any = sweep.vector(Residues([modulus])) if is_word else _Integers(sweep, modulus)
        for done, (cycle, rounds) in enumerate(self._cycles):
            tick("jumping", done / len(self._cycles))
            if rounds > self._steps(cycle):
                self._jump(vector, cycle, rounds)
            else:
                vector.cross(cycle, rounds)
        ends = {tally: vector.at(rank)[0] for tally, rank in cycle[-1].exit.flush.items()}
        return sweep.counters.totals(ends, self.modulus)

    def _jump(self, vector: Any, cycle: Sequence[Transition], rounds: int) -> None:
        start, turn = vector.copy(), min(range(len(cycle)), key=lambda at: id(cycle[at]))
        for seed in range(_ATTEMPTS):
            # Begun at another slice, a cycle has the same polynomial but for a factor x.
            monic = [0, *self._polynomial((*cycle[turn:], *cycle[:turn]), seed)]
            factors = [*series.power_of_x(monic, rounds, self.modulus), 0]
            check, jumped = start.copy(), start.copy()
            for total in (check, jumped):
                total.fill(start.size)
            for coefficient, factor in zip(monic, factors, strict=True):
                check.add_multiple(vector, coefficient)
                jumped.add_multiple(vector, factor)
                vector.cross(cycle)
            vector.restore(jumped if check.is_zero() else start)
            if check.is_zero():
                return
        raise CheckFailed("no polynomial that was found annihilates the counts")


class _Integers:
    """A vector modulo a larger number. It crosses each slice exactly, modulo enough primes."""

    def __init__(self, sweep: Sweep, modulus: int) -> None:
        self._counts, self._modulus = np.ones(1, object), modulus
        heaviest = max([1, *(abs(weight.factor) for weight in sweep.schedule.weights)])
        growth = max(
            math.prod(1 + heaviest * len(step.moves) for step in slice_.steps)
            for slice_, _ in sweep.schedule.runs
        )
        primes = primes_for((modulus * growth * int(sweep.peak)).bit_length())
        self._vector, self._product = sweep.vector(Residues(primes)), math.prod(primes)
        self._primes = np.array(primes, object)[:, None]
        self._units = np.array([(n := self._product // p) * pow(n, -1, p) for p in primes], object)

    @property
    def size(self) -> int:
        return len(self._counts)

    def copy(self) -> Self:
        return copy.copy(self)  # its counts are never changed in place

    def restore(self, other: Self) -> None:
        self._counts = other._counts

    def fill(self, size: int) -> None:
        self._counts = np.zeros(size, object)

    def at(self, rank: int) -> list[int]:
        return [int(self._counts[rank])]

    def is_zero(self) -> bool:
        return not self._counts.any()

    def add_multiple(self, other: Self, factor: int) -> None:
        self._counts = (self._counts + factor * other._counts) % self._modulus

    def cross(self, transitions: Sequence[Transition], rounds: int = 1) -> None:
        for transition in [*transitions] * rounds:
            self._vector.load((self._counts % self._primes).astype(np.int32))
            self._vector.cross([transition])
            half, joined = self._product // 2, self._units @ self._vector.read().astype(object)
            self._counts = ((joined + half) % self._product - half) % self._modulus
