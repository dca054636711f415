"""A count modulo a number, which jumps over each long run of a schedule.

If q(T) v = 0, then T^n v = r(T) v, where r is what x^n leaves modulo q. The polynomial q is guessed
once for each kind of run, and checked on each vector that it is used for.
"""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tilework.arithmetic import series
from tilework.arithmetic.moduli import WORD, is_prime, primes_for
from tilework.engines.strip.recurrences import TransferMatrix
from tilework.engines.sweep.diagrams.replay_kernels import add_multiple
from tilework.engines.sweep.diagrams.sweep import DiagramSweep, Transition
from tilework.engines.sweep.sums import Residues
from tilework.errors import CheckFailed
from tilework.runtime.limits import tick

_ATTEMPTS = 5


class Jumps:
    def __init__(self, sweep: DiagramSweep, modulus: int) -> None:
        self.sweep, self.modulus = sweep, modulus
        self._prime = modulus if 2**16 < modulus < WORD and is_prime(modulus) else None
        self._polynomial = functools.cache(self._guess)

    def _steps(self, cycle: Sequence[Transition]) -> float:
        """About how many rounds it takes to find a polynomial."""
        size = cycle[0].entry.size
        return 3 * size + 50 if self._prime else size**2 / 10 + 300

    @property
    def seconds(self) -> float:
        return sum(
            min(rounds, self._steps(cycle)) * sum(transition.work for transition in cycle) / 1e9
            for cycle, rounds in self.sweep.cycles
        )

    def _guess(self, cycle: tuple[Transition, ...], seed: int) -> list[int]:
        return TransferMatrix(self.sweep, None, cycle).likely_polynomial(seed, self._prime)

    def count(self) -> list[int]:
        sweep = self.sweep
        if self.modulus == 1 or not sweep.may_end:
            return [0]
        vector = (
            _Words(sweep, self.modulus) if self.modulus < WORD else _Integers(sweep, self.modulus)
        )
        for done, (cycle, rounds) in enumerate(sweep.cycles):
            tick("jumping", done / len(sweep.cycles))
            if rounds > self._steps(cycle):
                self._jump(vector, cycle, rounds)
            else:
                vector.cross(cycle * rounds)
        ends = {tally: int(vector.counts[rank]) for tally, rank in sweep.ends.items()}
        return sweep.counters.totals(ends, self.modulus)

    def _jump(self, vector: "_Words | _Integers", cycle: list[Transition], rounds: int) -> None:
        start, turn = vector.counts.copy(), min(range(len(cycle)), key=lambda at: id(cycle[at]))
        for seed in range(_ATTEMPTS):
            # Begun at another slice, a cycle has the same polynomial but for a factor x.
            monic = [0, *self._polynomial((*cycle[turn:], *cycle[:turn]), seed)]
            factors = [*series.power_of_x(monic, rounds, self.modulus), 0]
            check, jumped = np.zeros_like(start), np.zeros_like(start)
            for coefficient, factor in zip(monic, factors, strict=True):
                vector.add_to(check, coefficient % self.modulus)
                vector.add_to(jumped, factor)
                vector.cross(cycle)
            vector.load(start if check.any() else jumped)
            if not check.any():
                return
        raise CheckFailed("no polynomial that was found annihilates the counts")


class _Words:
    """The counts modulo a number below 2^31."""

    def __init__(self, sweep: DiagramSweep, modulus: int) -> None:
        self._vector = sweep.vector(Residues([modulus]))

    @property
    def counts(self) -> Any:
        return self._vector.counts[0]

    def load(self, counts: Any) -> None:
        self._vector.load(counts)

    def cross(self, transitions: list[Transition]) -> None:
        for transition in transitions:
            transition.cross(self._vector)

    def add_to(self, total: Any, factor: int) -> None:
        add_multiple(total, self.counts, len(total), 1, np.array([factor]), self._vector.words)


class _Integers:
    """The counts modulo a larger number. They cross each slice exactly, modulo enough primes."""

    def __init__(self, sweep: DiagramSweep, modulus: int) -> None:
        self.counts, self._modulus = np.ones(1, object), modulus
        heaviest = max([1, *(abs(weight.factor) for weight in sweep.schedule.weights)])
        growth = max(
            math.prod(1 + heaviest * len(step.moves) for step in slice_.steps)
            for slice_, _ in sweep.schedule.runs
        )
        primes = primes_for((modulus * growth * int(sweep.peak)).bit_length())
        self._vector, self._product = sweep.vector(Residues(primes)), math.prod(primes)
        self._primes = np.array(primes, object)[:, None]
        self._units = np.array([(n := self._product // p) * pow(n, -1, p) for p in primes], object)

    def load(self, counts: Any) -> None:
        self.counts = counts

    def cross(self, transitions: list[Transition]) -> None:
        for transition in transitions:
            self._vector.load((self.counts % self._primes).astype(np.int32))
            transition.cross(self._vector)
            half, joined = self._product // 2, self._units @ self._vector.counts.astype(object)
            self.counts = ((joined + half) % self._product - half) % self._modulus

    def add_to(self, total: Any, factor: int) -> None:
        total[:] = (total + factor * self.counts) % self._modulus
