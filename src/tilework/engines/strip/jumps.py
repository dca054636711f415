"""A count modulo a number, which jumps over each long run of a schedule.

If q(T) v = 0, then T^n v = r(T) v, where r is what x^n leaves modulo q. The polynomial q is guessed
once for each kind of run, and checked on each vector that it is used for.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from tilework.arithmetic import series
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.engines.strip.recurrences import TransferMatrix
from tilework.engines.sweep.diagram_sweep import DiagramSweep, Transition
from tilework.engines.sweep.passes import read
from tilework.engines.sweep.replay_kernels import add_multiple
from tilework.engines.sweep.vector import Vector
from tilework.errors import CheckFailed
from tilework.native.simd import LIMB_BITS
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
        if self.modulus == 1 or not self.sweep.last.flush:
            return [0]
        vector = self.sweep.vector([self.modulus])
        for done, (cycle, rounds) in enumerate(self.sweep.cycles):
            tick("jumping", done / len(self.sweep.cycles))
            if rounds > self._steps(cycle):
                self._jump(vector, cycle, rounds)
                continue
            for transition in cycle * rounds:
                transition.cross(vector)
        return read(vector, self.sweep.last, self.sweep.counters)[0]

    def _jump(self, vector: Vector, cycle: list[Transition], rounds: int) -> None:
        start, turn = vector.counts.copy(), min(range(len(cycle)), key=lambda at: id(cycle[at]))
        for seed in range(_ATTEMPTS):
            # Begun at another slice, a cycle has the same polynomial but for a factor x.
            monic = [0, *self._polynomial((*cycle[turn:], *cycle[:turn]), seed)]
            factors = [*series.power_of_x(monic, rounds, self.modulus), 0]
            check, jumped = _Sum(vector), _Sum(vector)
            for coefficient, factor in zip(monic, factors, strict=True):
                check.add(coefficient % self.modulus)
                jumped.add(factor)
                for transition in cycle:
                    transition.cross(vector)
            if not check.counts().any():
                vector.load(jumped.counts())
                return
            vector.load(start)
        raise CheckFailed("no polynomial that was found annihilates the counts")


class _Sum:
    """Of multiples of what a vector holds at several times."""

    def __init__(self, vector: Vector) -> None:
        self._vector = vector
        self._total = np.zeros(vector.size, np.int32 if vector.limbs == 1 else object)
        self._shifts = LIMB_BITS * np.arange(vector.limbs).astype(object)[:, None]

    def add(self, factor: int) -> None:
        vector = self._vector
        if vector.limbs == 1:
            add_multiple(
                self._total, vector.counts, vector.size, 1, np.array([factor]), vector.words
            )
        else:
            self._total += factor * (vector.counts.astype(object) << self._shifts).sum(axis=0)

    def counts(self) -> Any:
        if self._vector.limbs == 1:
            return self._total[None]
        limbs = (self._total % self._vector.moduli[0] >> self._shifts) % 2**LIMB_BITS
        return limbs.astype(np.int32)
