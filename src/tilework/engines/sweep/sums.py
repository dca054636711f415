"""What a sweep can sum over the ways to reach a profile. Each is held in planes of 32-bit words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tilework.arithmetic.moduli import WORD
from tilework.arrays import I32
from tilework.cover import Weight
from tilework.errors import LimitError
from tilework.native.simd import LIMB_BITS, LOG_CEILING, LOG_UNIT

RESIDUES, LOGS, LIMBS, COSTS, CHEAPEST = range(5)  # the kernels' names for the classes below


class Vectors(NamedTuple):
    """A vector before and after some moves, as kernels take it."""

    kind: int
    planes: int
    limbs: int  # planes that make one number; 1 unless the kind is LIMBS or CHEAPEST
    moduli: I32  # [plane], or the limbs of the one modulus
    source: I32
    source_size: int
    target: I32
    target_size: int
    weights: int  # of this slice
    factors: I32  # [weight, plane] what to multiply by, and Shoup's form of it; or what to add


class Sum:
    kind: int
    moduli: Sequence[int] = ()
    words: Sequence[int] = (0,)  # [plane] as `Vectors.moduli`
    one: Sequence[int] = (0,)  # [plane] the sum over the one way to do nothing
    limbs = 1
    is_by_cost = False

    def factors(self, weight: Weight) -> list[tuple[int, int]]:
        """For each plane, a weight as `Vectors.factors` has it."""
        raise NotImplementedError

    def numbers(self, words: list[int]) -> list[int]:
        """What one profile's words stand for."""
        return words

    def holds(self, flat: I32) -> bool:
        """Whether some words, plane after plane, are within the range of this sum."""
        tops = self.words if self.kind == RESIDUES else [2**31] * len(self.words)
        if flat.size % len(tops):
            return False
        planes = zip(flat.reshape(len(tops), -1), tops, strict=True)
        return all(0 <= plane.min(initial=0) <= plane.max(initial=0) < top for plane, top in planes)


class Residues(Sum):
    """The weight of the ways, modulo numbers below 2^31. `points` are each plane's value of x."""

    kind = RESIDUES

    def __init__(self, moduli: Sequence[int], points: Sequence[int] = ()) -> None:
        self.moduli = self.words = list(moduli)
        self.one, self._points = [1 % m for m in moduli], points or [1] * len(moduli)

    def factors(self, weight: Weight) -> list[tuple[int, int]]:
        planes = zip(self.moduli, self._points, strict=True)
        residues = [(weight.factor * pow(x, weight.power, m) % m, m) for m, x in planes]
        # Shoup's form is an unsigned word, held here in a signed one.
        return [(r, (r << 32) // m - (2**32 if 2 * r >= m else 0)) for r, m in residues]


class Limbs(Sum):
    """The number of ways modulo one larger number, in limbs. It takes no weights."""

    kind = LIMBS

    def __init__(self, modulus: int) -> None:
        self.moduli, self.limbs = [modulus], planes_for(modulus)
        self.words = [(modulus >> LIMB_BITS * limb) % 2**LIMB_BITS for limb in range(self.limbs)]
        self.one = [1] + [0] * (self.limbs - 1)

    def numbers(self, words: list[int]) -> list[int]:
        return [sum(word << LIMB_BITS * limb for limb, word in enumerate(words))]


class Logarithms(Sum):
    """An upper bound on the logarithm of the weight.

    It is in fixed point, since profiles that lead nowhere can outgrow the one that counts by more
    than a double's range.
    """

    kind = LOGS

    def factors(self, weight: Weight) -> list[tuple[int, int]]:
        size = abs(weight.factor) or 1
        logarithm = math.floor(math.log2(size) * LOG_UNIT * (1 + 1e-12)) + (size > 1)
        return [(min(logarithm, LOG_CEILING), 0)]


class Costs(Sum):
    """The least power of x. No power may be negative."""

    kind, is_by_cost = COSTS, True

    def factors(self, weight: Weight) -> list[tuple[int, int]]:
        return [(min(weight.power, LOG_CEILING), 0)] * self.limbs


class CheapestWays(Costs):
    """That, and in a second plane the number of ways that have it, modulo a number below 2^31."""

    kind, limbs = CHEAPEST, 2

    def __init__(self, modulus: int) -> None:
        self.moduli, self.words, self.one = [modulus], [0, modulus], [0, 1 % modulus]


def planes_for(modulus: int) -> int:
    return 1 if modulus < WORD else -(-modulus.bit_length() // LIMB_BITS)


def modulo(moduli: Sequence[int]) -> Sum:
    """The sum that `ModularWork` asks for: residues, or with no moduli a bound."""
    if not moduli:
        return Logarithms()
    return Residues(moduli) if moduli[0] < WORD else Limbs(moduli[0])


def bits_of(logarithm: int) -> int:
    if logarithm >= LOG_CEILING:
        raise LimitError("the count has too many digits for the sweep", "use {mod}")
    return logarithm // LOG_UNIT + 1
