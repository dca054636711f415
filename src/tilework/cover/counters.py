"""Limits on copies. A *tally* has one digit for each limited tile, and rides in the profile."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

Tally = tuple[int, ...]
Copies = tuple[int, int | None]  # the least and the most; a most of None is no limit
ANY_NUMBER: Copies = (0, None)


@dataclass(frozen=True)
class Counters:
    limits: tuple[Copies, ...]  # one for each digit
    tracked: int = 0  # counts are split by this many of the last digits

    @property
    def start(self) -> Tally:
        return (0,) * len(self.limits)

    @property
    def tallies(self) -> int:
        """How many different tallies there can be."""
        return math.prod(1 + (least if most is None else most) for least, most in self.limits)

    def step(self, tally: Tally, use: Tally) -> Tally | None:
        """The tally after a move, or None past a limit. "At least k" stops counting at k."""
        digits = []
        for digit, more, (least, most) in zip(tally, use, self.limits, strict=True):
            if most is not None and digit + more > most:
                return None
            digits.append(min(digit + more, least) if most is None else digit + more)
        return tuple(digits)

    def accepts(self, tally: Tally) -> bool:
        return all(digit >= least for digit, (least, _) in zip(tally, self.limits, strict=True))

    @property
    def radices(self) -> list[int]:
        """How many values each tracked digit has."""
        return [(most or 0) + 1 for _, most in self.limits[len(self.limits) - self.tracked :]]

    @property
    def strides(self) -> list[int]:
        """What one piece of each tracked kind adds to the `index`."""
        return [math.prod(self.radices[at + 1 :]) for at in range(self.tracked)]

    def index(self, tally: Tally) -> int:
        """The tracked digits, read as one number."""
        index = 0
        for digit, radix in zip(tally[len(tally) - self.tracked :], self.radices, strict=True):
            index = index * radix + digit
        return index

    def tracked_digits(self, index: int) -> Tally:
        """The inverse of `index`."""
        digits = []
        for radix in reversed(self.radices):
            index, digit = divmod(index, radix)
            digits.append(digit)
        return tuple(reversed(digits))

    def by_index(self, by_tally: Mapping[Tally, int], modulus: int | None = None) -> dict[int, int]:
        """The counts that meet the limits, for each `index` that occurs."""
        totals: dict[int, int] = {}
        for tally, count in by_tally.items():
            if self.accepts(tally):
                total = totals.get(index := self.index(tally), 0) + count
                totals[index] = total % modulus if modulus else total
        return totals

    def totals(self, by_tally: Mapping[Tally, int], modulus: int | None = None) -> list[int]:
        """The same, with a place for each index up to the last."""
        totals = self.by_index(by_tally, modulus)
        return [totals.get(index, 0) for index in range(max(totals, default=0) + 1)]
