"""The compiled search at the first empty item."""

import functools
import math
from collections.abc import Callable, Iterator

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.engines.search import bitboard_kernels as kernels
from tilework.engines.search.bitboard_kernels import FOUND, FRAME, PAUSED, WINDOW, Puzzle, Search
from tilework.engines.search.fields import Fields
from tilework.engines.search.ordering import OrderedCover, Subtree
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime.limits import memory_limit, tick
from tilework.runtime.threads import abandoned

_MOVES_A_CALL = 1_000_000


class Bitboard:
    """It always fills the first empty item. That takes more nodes, but each is very quick."""

    def __init__(self, ordered: OrderedCover) -> None:
        self.ordered, self.fields = ordered, Fields(ordered.cover)
        self.words = int(np.diff(ordered.starts).max(initial=0)) // 64 + 1
        self.window_bytes = int(ordered.steps.max(initial=0)) // 8 + 1
        self.single_bytes = -(-len(self.fields.singles) // 8)
        self.bytes = ordered.size * (self.window_bytes + self.single_bytes + 1) * 2048 * self.words

    @property
    def usable(self) -> bool:
        """Whether the state fits the kernel's words, and its tables fit in memory."""
        fits = self.ordered.steps.max(initial=0) < WINDOW and len(self.fields.singles) < 63
        roomy = 3 * self.bytes < min(memory_limit(), 2**30)
        return bool(fits and roomy and self.fields.usable and self.ordered.size)

    def _packed(self, tallies: I32 | I64) -> tuple[I64, I64]:
        singles = tallies[:, self.fields.singles] << np.arange(len(self.fields.singles))
        return singles.sum(axis=1), self.fields.copies(tallies)

    @functools.cached_property
    def _tables(self) -> tuple[Puzzle, I64]:
        ordered, slots = self.ordered, 64 * self.words
        order, firsts = ordered.by_first, ordered.firsts[ordered.by_first]
        places = firsts * slots + np.arange(len(order)) - ordered.starts[firsts]
        sources = np.full(ordered.size * slots, -1)
        sources[places] = order
        moves = np.zeros((len(sources), 3), np.int64)
        moves[places, 0] = np.bitwise_or.reduce(1 << ordered.steps[order], axis=1)
        moves[places, 1], moves[places, 2] = self._packed(ordered.cover.uses[order])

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
        fields = self.fields
        shape = (ordered.size, self.words, self.window_bytes, self.single_bytes)
        limits = fields.guards, fields.shortfall, fields.tracked_shift, fields.tracked_mask
        return Puzzle(*shape, fits, moves, sum(1 << bit for bit in fields.needed), *limits), sources

    def _begin(self, subtree: Subtree) -> Search:
        size, puzzle = self.ordered.size, self._tables[0]
        ahead = np.array([subtree.filled >> item & (1 << WINDOW) - 1 for item in range(size + 1)])
        item = (~subtree.filled & subtree.filled + 1).bit_length() - 1
        (singles,), (copies,) = self._packed(np.array([subtree.tally], np.int64))
        copies += self.fields.start
        stack = np.zeros((size + 1) * (FRAME + self.words), np.int64)
        stack[:FRAME] = item, ahead[item], singles, copies
        counts = np.zeros(puzzle.tracked_mask + 1, np.int64)
        return Search(ahead, stack, np.zeros(size, np.int64), np.array([-1]), counts)

    def count(self, subtree: Subtree) -> list[int]:
        """The solutions in a subtree that has an empty item, by the tracked digit."""
        puzzle, search = packed(self._tables[0]), self._begin(subtree)
        run_out(functools.partial(kernels.explore, puzzle, search, _MOVES_A_CALL, 0))
        return self.fields.totals(search.counts, subtree.weight)

    def solutions(self) -> Iterator[list[int]]:
        (puzzle, sources), search = self._tables, self._begin(self.ordered.root)
        explore = functools.partial(kernels.explore, packed(puzzle), packed(search), _MOVES_A_CALL)
        return (sources[search.chosen[: search.depth[0] + 1]].tolist() for _ in finds(explore))


def run_out(explore: Callable[[], int]) -> None:
    """Call a search's kernel until it has counted all."""
    while explore() == PAUSED:
        tick()
        if abandoned():
            raise OverBudget


def finds(explore: Callable[[int], int], pauses: float = math.inf) -> Iterator[None]:
    """Call a search's kernel, and stop at each solution. It may pause only so often."""
    while (outcome := explore(1)) in (PAUSED, FOUND):
        tick("searching")
        if outcome == FOUND:
            yield
        elif (pauses := pauses - 1) <= 0:
            raise OverBudget
