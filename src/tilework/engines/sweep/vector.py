"""Vectors: for each profile, what is summed over the ways to reach it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilework.arithmetic.moduli import WORD
from tilework.arrays import I32
from tilework.cover import Weight
from tilework.engines.sweep import replay_kernels as kernels
from tilework.engines.sweep.diagram import NARROWER
from tilework.engines.sweep.replay_kernels import CHEAPEST, COSTS, LIMBS, LOGS, RESIDUES
from tilework.native.kernel import packed
from tilework.native.simd import LIMB_BITS, LOG_CEILING, LOG_UNIT
from tilework.runtime.limits import need_memory

_KEPT_CALLS = 1000


class Weighing(NamedTuple):
    """How a vector reads the weights of a schedule."""

    weights: tuple[Weight, ...] = ()
    points: Sequence[int] = ()  # the x of each plane; by default, 1
    by_cost: bool = False  # keep only the least power of x; no power may be negative


UNWEIGHTED = Weighing()


def planes_for(modulus: int) -> int:
    return 1 if modulus < WORD else -(-modulus.bit_length() // LIMB_BITS)


class Vector:
    """A count for each profile, in planes of 32-bit words.

    With no moduli it holds upper bounds on the counts' logarithms. With moduli below 2^31 it has a
    plane for each. One larger modulus takes a plane for each limb, and no weights.
    By cost, the first plane has the least cost, and with a modulus a second has its count.
    """

    def __init__(
        self, moduli: Sequence[int], capacity: int, weighing: Weighing = UNWEIGHTED
    ) -> None:
        self.weighing = weighing
        planes = sum(map(planes_for, moduli)) + weighing.by_cost or 1
        self._buffers = [np.empty(planes * max(capacity, 1), np.int32) for _ in range(2)]
        self.restart(moduli)

    def restart(self, moduli: Sequence[int]) -> None:
        """Hold the count 1 alone, in the same buffers."""
        self._set_moduli(moduli)
        self._side, self.size = 0, 1
        ones, zeros = [1 % modulus for modulus in moduli], [0] * (self.planes - len(moduli))
        self.counts[:, 0] = zeros + ones if self.weighing.by_cost else ones + zeros

    def _set_moduli(self, moduli: Sequence[int]) -> None:
        self.moduli = list(moduli)
        self.limbs = planes_for(moduli[0]) if moduli else 1
        self.kind = LOGS if not moduli else RESIDUES if self.limbs == 1 else LIMBS
        words = self.moduli or [0]
        if self.kind == LIMBS:
            words = [
                moduli[0] >> LIMB_BITS * limb & (1 << LIMB_BITS) - 1 for limb in range(self.limbs)
            ]
        if self.weighing.by_cost:
            words = [0, *moduli]
            self.kind, self.limbs = CHEAPEST if moduli else COSTS, len(words)
        assert self.kind != LIMBS or not self.weighing.weights
        self.words, self.planes = np.array(words, np.int32), len(words)
        self._calls: dict[object, kernels.Vectors] = {}
        self._factors: dict[int, list[tuple[int, int]]] = {}

    def factors(self, weight: int) -> list[tuple[int, int]]:
        """For each plane, as the kernels take a weight."""
        if weight not in self._factors:
            factor, power = self.weighing.weights[weight]
            if self.kind == RESIDUES:
                planes = zip(self.moduli, self.weighing.points or [1] * self.planes, strict=True)
                residues = [(factor * pow(x, power, m) % m, m) for m, x in planes]
                # Shoup's form is an unsigned word, held here in a signed one.
                found = [(r, (r << 32) // m - (2**32 if 2 * r >= m else 0)) for r, m in residues]
            else:
                logarithm = math.floor(math.log2(abs(factor) or 1) * LOG_UNIT * (1 + 1e-12)) + (
                    abs(factor) > 1
                )
                found = [
                    (min(logarithm if self.kind == LOGS else power, LOG_CEILING), 0)
                ] * self.planes
            self._factors[weight] = found
        return self._factors[weight]

    def widen(self, modulus: int) -> None:
        """Keep the counts, under a larger modulus that no sum may reach, so none is reduced."""
        counts = self.counts
        self._set_moduli([modulus])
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

    def at(self, rank: int) -> list[int]:
        """One profile's count, for each modulus; or its logarithm."""
        words: list[int] = self.counts[:, rank].tolist()
        if self.kind == LIMBS:
            return [sum(word << LIMB_BITS * limb for limb, word in enumerate(words))]
        return words

    def turn(self, size: int, weights: tuple[int, ...] = ()) -> kernels.Vectors:
        """Make the other buffer current, and return the kernel's view of both, with weights."""
        key = (self._side, self.size, size, weights)
        if len(self._calls) > _KEPT_CALLS and weights:
            self._calls.clear()
        if self.planes * size > len(self._buffers[1 - self._side]):
            need_memory(4 * self.planes * size, "the counts of the profiles", NARROWER)
            self._buffers[1 - self._side] = np.empty(self.planes * size, np.int32)
            self._calls.clear()
        if key not in self._calls:
            source, target = self._buffers[self._side], self._buffers[1 - self._side]
            view = (self.kind, self.planes, self.limbs, self.words, source, self.size, target, size)
            factors = np.array(list(map(self.factors, weights)), np.int32)
            self._calls[key] = packed(kernels.Vectors(*view, len(weights), factors))
        self._side, self.size = 1 - self._side, size
        return self._calls[key]
