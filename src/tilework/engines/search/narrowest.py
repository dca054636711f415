"""The compiled search at the item with the fewest moves."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import F64, I64
from tilework.engines.search import narrowest_kernels as kernels
from tilework.engines.search.bitboard_kernels import FOUND, PAUSED
from tilework.engines.search.fields import Fields
from tilework.engines.search.narrowest_kernels import END, NEXT, OPEN, SOLVED, Tree
from tilework.engines.search.ordering import OrderedCover, Subtree
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime.limits import memory_limit, thread_count, tick
from tilework.runtime.threads import abandoned

_STEPS_A_CALL = 10_000_000
_MAX_ITEMS = 1024


class Narrowest:
    def __init__(self, ordered: OrderedCover) -> None:
        self.ordered, self.cover, self.fields = ordered, ordered.cover, Fields(ordered.cover)
        self.items = ordered.size + len(self.fields.singles)
        self.words = max(-(-self.items // 64), 2)
        sizes = np.sort((self.cover.moves >= 0).sum(axis=1))
        self.levels = ordered.size // int(sizes[:1].sum() or 1) + 2

    @property
    def usable(self) -> bool:
        size = self.levels * len(self.cover.moves) * (8 * self.words + 4) * thread_count()
        has_room = size < min(memory_limit(), 2**31)
        return self.fields.usable and 0 < self.items <= _MAX_ITEMS and has_room

    @functools.cached_property
    def _masks(self) -> I64:
        """[word, move]"""
        ordered, moves = self.ordered, self.cover.moves
        flags = np.zeros((len(moves), 64 * self.words), dtype=bool)
        np.put_along_axis(flags, ordered.firsts[:, None] + ordered.steps, True, axis=1)
        flags[:, ordered.size : self.items] = self.cover.uses[:, self.fields.singles]
        return np.packbits(flags, axis=1, bitorder="little").view(np.int64).T.copy()

    @functools.cached_property
    def _copies(self) -> I64:
        return self.fields.copies(self.cover.uses.astype(np.int64))

    def _as_words(self, bits: int) -> I64:
        return np.frombuffer(bits.to_bytes(8 * self.words, "little"), np.int64)

    def _tree(self, subtree: Subtree) -> Tree:
        fields, size = self.fields, self.ordered.size
        used = sum(subtree.tally[digit] << bit for bit, digit in enumerate(fields.singles))
        taken = self._as_words(subtree.filled | used << size)
        needed = self._as_words((1 << size) - 1 | sum(1 << size + bit for bit in fields.needed))
        copies = fields.start + int(fields.copies(np.array([subtree.tally], np.int64))[0])
        clashes = (self._masks & taken[:, None]).any(axis=0) | (
            self._copies + copies & fields.guards > 0
        )
        live = np.flatnonzero(~clashes)
        room = self.levels * len(live) + 9
        masks, moves = np.empty((self.words, room), np.int64), np.empty(room, np.int32)
        masks[:, : len(live)], moves[: len(live)] = self._masks[:, live], live
        frames = np.zeros((self.levels + 1, OPEN + self.words), np.int64)
        frames[0] = 0, len(live), 0, 0, copies, *needed & ~taken
        limits = fields.guards, fields.shortfall, fields.tracked_shift, fields.tracked_mask
        scratch = np.zeros(64 * self.words, np.int64), np.zeros(fields.tracked_mask + 1, np.int64)
        return Tree(
            self.words, room, masks, moves, self._copies, *limits, frames, *scratch, np.array([-1])
        )

    def after(self, subtree: Subtree, move: int, weight: int = 1) -> Subtree:
        option = self.ordered.option(move)
        tally = tuple(map(sum, zip(subtree.tally, option.use, strict=True)))
        filled = subtree.filled | option.cells << int(self.ordered.firsts[move])
        return Subtree(filled, tally, subtree.weight * weight)

    def branches(self, subtree: Subtree, every_item: bool = False) -> list[I64]:
        """The moves on the narrowest item, or those on each item. A solved subtree has no item."""
        tree = self._tree(subtree)
        item, end = kernels.survey(tree, 0, np.empty(0)), tree.frames[0, END]
        if item < 0:
            return [] if item == SOLVED else [np.empty(0, np.int64)]
        items = np.flatnonzero(tree.counts).tolist() if every_item else [item]
        moves, masks = tree.moves[:end].astype(np.int64), tree.masks[:, :end]
        return [moves[masks[item // 64] >> item % 64 & 1 == 1] for item in items]

    def count(self, subtree: Subtree) -> list[int]:
        """The solutions in a subtree, by the tracked digits."""
        tree = self._tree(subtree)
        handle = packed(tree)
        while kernels.explore(handle, _STEPS_A_CALL, 0) == PAUSED:
            tick()
            if abandoned():
                raise OverBudget
        return self.fields.totals(tree.totals, subtree.weight)

    def solutions(
        self, subtree: Subtree | None = None, budget: float = math.inf
    ) -> Iterator[list[int]]:
        """The moves that complete a subtree which is not yet solved."""
        tree = self._tree(subtree or Subtree(0, self.cover.counters.start))
        handle = packed(tree)
        while (outcome := kernels.explore(handle, _STEPS_A_CALL, 1)) in (PAUSED, FOUND):
            tick("searching")
            if outcome == FOUND:
                yield tree.moves[tree.frames[: tree.depth[0] + 1, NEXT] - 1].tolist()
            elif (budget := budget - _STEPS_A_CALL) <= 0:
                raise OverBudget

    def sizes(self, subtrees: Sequence[Subtree], probes: int, in_order: bool = False) -> F64:
        """Estimates of the nodes in all, and of the listed moves that they look through."""
        chosen, sums = subtrees[:: len(subtrees) // 40 + 1], np.zeros(2)
        each = probes // max(len(chosen), 1) + 1
        for seed, subtree in enumerate(chosen):
            tick("estimating")
            kernels.probe(self._tree(subtree), each, 1 + seed * 10**15, int(in_order), sums)
        return sums / each * len(subtrees) / max(len(chosen), 1)

    def freest(self, subtree: Subtree) -> list[tuple[float, int]]:
        """The narrowest item's moves that are no dead end, each after the freedom it leaves."""
        tree = self._tree(subtree)
        scores = np.full(tree.frames[0, END], -math.inf)
        kernels.survey(tree, 1, scores)
        places = np.flatnonzero(scores > -1e8)
        return list(zip(scores[places].tolist(), tree.moves[places].tolist(), strict=True))
