"""A tally as the search kernels hold it: a bit for each single copy, and fields for the rest."""

import numpy as np

from tilework.arrays import I32, I64
from tilework.cover import Cover


class Fields:
    """A field starts so high that one copy too many reaches the guard bit above it."""

    def __init__(self, cover: Cover) -> None:
        self.counters = cover.counters
        room = cover.item_count * int(cover.uses.max(initial=1))  # a move may use several copies
        limits = [(least, room if most is None else most) for least, most in self.counters.limits]
        first_tracked = len(limits) - cover.counters.tracked
        self.singles = [d for d in range(first_tracked) if limits[d][1] == 1 and limits[d][0] <= 1]
        self.needed = [bit for bit, digit in enumerate(self.singles) if limits[digit][0]]
        self._places: dict[int, tuple[int, int, int]] = {}  # digit -> shift, width, start
        self.bits = self.guards = self.shortfall = self.start = self.tracked_shift = 0
        self.digits, self.ones = sorted(set(range(len(limits))) - set(self.singles)), 0
        for digit in self.digits:
            (least, most), shift = limits[digit], self.bits
            width = max(least, most).bit_length()
            self._places[digit] = shift, width, (1 << width) - 1 - most
            self.start += (1 << width) - 1 - most << shift
            self.guards += 1 << shift + width
            self.ones += 1 << shift
            self.shortfall += most + 1 - least << shift  # which sets the guard if there are enough
            self.bits += width + 1
            if digit < first_tracked:
                self.tracked_shift = self.bits
        self.tracked_mask = (1 << self.bits - self.tracked_shift) - 1

    @property
    def usable(self) -> bool:
        return self.bits < 63 and self.tracked_mask < 2**24

    def copies(self, tallies: I32 | I64) -> I64:
        shifts = np.array([shift for shift, _, _ in self._places.values()], np.int64)
        sums: I64 = (tallies[:, list(self._places)].astype(np.int64) << shifts).sum(axis=1)
        return sums

    def totals(self, counts: I64, weight: int) -> list[int]:
        """From counts by the tracked fields, as `Counters.totals` gives them."""
        totals = [0]
        for fields in np.flatnonzero(counts).tolist():
            copies = fields << self.tracked_shift
            digits = [
                (copies >> at) % (1 << width) - start for at, width, start in self._places.values()
            ]
            index = self.counters.index(tuple(digits))
            totals += [0] * (index + 1 - len(totals))
            totals[index] = int(counts[fields]) * weight
        return totals
