"""The compiled search, for counting and listing the tilings of a puzzle."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64, Mask
from tilework.cover.counters import Tally
from tilework.engines.search import bitboard_kernels as kernels
from tilework.engines.search.bitboard_kernels import FOUND, FRAME, PAUSED, WINDOW, Puzzle, Search
from tilework.engines.search.ordering import OrderedCover
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime.limits import memory_limit, tick
from tilework.runtime.threads import abandoned

_MOVES_A_CALL = 1_000_000


class Subtree(NamedTuple):
    filled: int
    tally: Tally
    weight: int = 1  # how many subtrees it stands for


class Bitboard:
    """Copies of a single take one bit, and other limits a field with a guard bit above it."""

    def __init__(self, ordered: OrderedCover) -> None:
        self.ordered, counters = ordered, ordered.cover.counters
        self.limits = [(a, ordered.size if b is None else b) for a, b in counters.limits]
        self.first_tracked = len(self.limits) - counters.tracked
        self.singles, self.shifts, self.field_bits = [], {}, 0
        for digit, (least, most) in enumerate(self.limits):
            if most == 1 and least <= 1 and digit < self.first_tracked:
                self.singles.append(digit)
            else:
                self.shifts[digit] = self.field_bits
                self.field_bits += self._width(digit) + 1
        self.words = int(np.diff(ordered.starts).max(initial=0)) // 64 + 1
        self.window_bytes = int(ordered.steps.max(initial=0)) // 8 + 1
        self.single_bytes = -(-len(self.singles) // 8)
        self.bytes = ordered.size * (self.window_bytes + self.single_bytes + 1) * 2048 * self.words

    def _width(self, digit: int) -> int:
        return max(self.limits[digit]).bit_length()

    @property
    def usable(self) -> bool:
        """Whether the state fits the kernel's words, and its tables fit in memory."""
        fits = (
            self.ordered.steps.max(initial=0) < WINDOW
            and max(len(self.singles), self.field_bits) < 63
            and self.field_bits - self.shifts.get(self.first_tracked, self.field_bits) < 24
        )
        return bool(fits and self.ordered.size and 3 * self.bytes < min(memory_limit(), 2**30))

    def _packed(self, tallies: I64) -> tuple[I64, I64]:
        singles = tallies[:, self.singles] << np.arange(len(self.singles))
        fields = tallies[:, list(self.shifts)] << np.array(list(self.shifts.values()), np.int64)
        return singles.sum(axis=1), fields.sum(axis=1)

    def _headroom(self, digit: int) -> int:
        """Where a field starts, so that one copy too many reaches its guard."""
        return (1 << self._width(digit)) - 1 - self.limits[digit][1]

    @functools.cached_property
    def _tables(self) -> tuple[Puzzle, I64]:
        ordered, slots = self.ordered, 64 * self.words
        order, firsts = ordered.by_first, ordered.firsts[ordered.by_first]
        places = firsts * slots + np.arange(len(order)) - ordered.starts[firsts]
        sources = np.full(ordered.size * slots, -1)
        sources[places] = order
        moves = np.zeros((len(sources), 3), np.int64)
        moves[places, 0] = np.bitwise_or.reduce(1 << ordered.steps[order], axis=1)
        moves[places, 1], moves[places, 2] = self._packed(
            ordered.cover.uses[order].astype(np.int64)
        )

        def as_sets(flags: Mask) -> I64:
            return np.packbits(flags, bitorder="little").view(np.int64).reshape(-1, self.words)

        bytes_in = [(0, byte) for byte in range(self.window_bytes)]
        bytes_in += [(1, byte) for byte in range(self.single_bytes)]
        fits = np.empty((ordered.size, len(bytes_in), 256, self.words), np.int64)
        for index, (column, byte) in enumerate(bytes_in):
            fits[:, index, 0] = as_sets(sources >= 0)
            for bit in range(8):
                free = as_sets(moves[:, column] >> 8 * byte + bit & 1 == 0)
                fits[:, index, 1 << bit : 2 << bit] = fits[:, index, : 1 << bit] & free[:, None]
        needed = sum(self.limits[digit][0] << bit for bit, digit in enumerate(self.singles))
        guards = sum(1 << shift + self._width(digit) for digit, shift in self.shifts.items())
        shortfall = sum(
            self.limits[digit][1] + 1 - self.limits[digit][0] << shift
            for digit, shift in self.shifts.items()
        )
        tracked_shift = self.shifts.get(self.first_tracked, self.field_bits)
        tracked = tracked_shift, (1 << self.field_bits - tracked_shift) - 1
        shape = (ordered.size, self.words, self.window_bytes, self.single_bytes)
        return Puzzle(*shape, fits, moves, needed, guards, shortfall, *tracked), sources

    def _begin(self, subtree: Subtree) -> Search:
        size, puzzle = self.ordered.size, self._tables[0]
        ahead = np.array([subtree.filled >> item & (1 << WINDOW) - 1 for item in range(size + 1)])
        item = (~subtree.filled & subtree.filled + 1).bit_length() - 1
        (singles,), (copies,) = self._packed(np.array([subtree.tally], np.int64))
        copies += sum(self._headroom(digit) << shift for digit, shift in self.shifts.items())
        stack = np.zeros((size + 1) * (FRAME + self.words), np.int64)
        stack[:FRAME] = item, ahead[item], singles, copies
        counts = np.zeros(puzzle.tracked_mask + 1, np.int64)
        return Search(ahead, stack, np.zeros(size, np.int64), np.array([-1]), counts)

    def count(self, subtree: Subtree) -> list[int]:
        """The solutions in a subtree that has an empty item, by the tracked digit."""
        puzzle, search = packed(self._tables[0]), self._begin(subtree)
        while kernels.explore(puzzle, search, _MOVES_A_CALL, 0) == PAUSED and not abandoned():
            tick()
        if abandoned():
            raise OverBudget
        counters, totals = self.ordered.cover.counters, [0]
        for fields in np.flatnonzero(search.counts).tolist():
            index = counters.index(self._tracked_digits(fields << self._tables[0].tracked_shift))
            totals += [0] * (index + 1 - len(totals))
            totals[index] = int(search.counts[fields]) * subtree.weight
        return totals

    def _tracked_digits(self, copies: int) -> Tally:
        return tuple(
            (copies >> self.shifts[digit]) % (1 << self._width(digit)) - self._headroom(digit)
            for digit in range(self.first_tracked, len(self.limits))
        )

    def solutions(self, budget: float = math.inf) -> Iterator[list[int]]:
        puzzle, sources = packed(self._tables[0]), self._tables[1]
        search = self._begin(Subtree(0, self.ordered.cover.counters.start))
        handle = packed(search)
        while (outcome := kernels.explore(puzzle, handle, _MOVES_A_CALL, 1)) in (PAUSED, FOUND):
            tick("searching")
            if outcome == FOUND:
                yield sources[search.chosen[: search.depth[0] + 1]].tolist()
            elif (budget := budget - _MOVES_A_CALL) < 0:
                raise OverBudget
