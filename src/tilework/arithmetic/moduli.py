"""Primes to count modulo, and the way back from remainders to an integer."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from tilework.errors import CheckFailed

WORD = 2**31  # the sum of two residues below this fits an unsigned 32-bit lane


def is_prime(number: int) -> bool:
    """Proved primality. Numbers past 256 bits are too slow to prove, and get False."""
    from flint import fmpz

    return number.bit_length() <= 256 and bool(fmpz(number).is_prime())


def is_word_prime(modulus: int | None) -> bool:
    """Large enough for random projections to be safe, and small enough for one plane."""
    return modulus is not None and 2**16 < modulus < WORD and is_prime(modulus)


def word_primes() -> Iterator[int]:
    """The primes between 2^30 and 2^31, largest first."""
    return filter(is_prime, range(WORD - 1, WORD // 2, -2))


def primes_for(bits: float) -> list[int]:
    """Enough word primes for any integer up to 2^bits, and one spare."""
    # The first 600,000 of them each exceed 2^30.99.
    return list(islice(word_primes(), int(bits / (30.99 if bits < 1.8e7 else 30)) + 2))


class Remainders:
    """Chinese remaindering for fixed coprime moduli, by a product tree."""

    def __init__(self, moduli: Sequence[int]) -> None:
        from flint import fmpz

        self._levels: list[list[Any]] = [[fmpz(modulus) for modulus in moduli]]
        while len(level := self._levels[-1]) > 1:
            pairs = [a * b for a, b in zip(level[::2], level[1::2], strict=False)]
            self._levels.append(pairs + level[2 * len(pairs) :])
        self.product = int(level[0])
        # Going down the tree, each node gets the product of all other moduli, modulo its node.
        others = [fmpz(1)]
        for level in reversed(self._levels[:-1]):
            others = [
                others[i // 2] % node * level[i ^ 1] % node if i ^ 1 < len(level) else others[-1]
                for i, node in enumerate(level)
            ]
        self._inverses = [pow(int(o), -1, m) for o, m in zip(others, moduli, strict=True)]
        self._moduli = moduli

    def combine(self, residues: Sequence[int]) -> int:
        """The integer nearest to zero that has these residues."""
        parts: list[Any] = [
            r * i % m for r, i, m in zip(residues, self._inverses, self._moduli, strict=True)
        ]
        for level in self._levels[:-1]:
            pairs = [
                parts[i] * level[i + 1] + parts[i + 1] * level[i]
                for i in range(0, len(level) - 1, 2)
            ]
            parts = pairs + parts[2 * len(pairs) :]
        value = int(parts[0] % self._levels[-1][0])
        return value - self.product if 2 * value > self.product else value

    def checked(self, residues: Sequence[int]) -> int:
        """As `combine`, where the last modulus is a spare that the others must agree with."""
        value = self.combine(residues)
        if abs(value) * self._moduli[-1] >= self.product:
            raise CheckFailed("the spare modulus disagrees with the others, so the count is void")
        return value
