"""The compiled search at the item with the fewest moves."""

import functools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import F64, I64, Mask
from tilework.engines.search import narrowest_kernels as kernels
from tilework.engines.search.bitboard import finds, run_out
from tilework.engines.search.fields import Fields
from tilework.engines.search.narrowest_kernels import COPIES, MOVE, OPEN, SLOTS, TABLE, WORDS, Tree
from tilework.engines.search.ordering import OrderedCover, Subtree
from tilework.native.kernel import packed
from tilework.native.simd import KEY_BITS, LANES
from tilework.runtime.limits import memory_limit, running_threads, tick

_STEPS_A_CALL = 10_000_000
_MAX_SLOTS = 1 << KEY_BITS


def _as_words(flags: Mask) -> I64:
    """Along the last axis, padded to whole words."""
    words = np.zeros((*flags.shape[:-1], 8 * max(-(-flags.shape[-1] // 64), 1)), np.uint8)
    bits = np.packbits(flags, axis=-1, bitorder="little")
    words[..., : bits.shape[-1]] = bits
    return words.view(np.int64)


class Narrowest:
    """Its slots are the limits' fields, the items, and the tiles with one copy at most, in turn."""

    def __init__(self, ordered: OrderedCover) -> None:
        self.ordered, self.cover, self.fields = ordered, ordered.cover, Fields(ordered.cover)
        self._first_item = len(self.fields.digits)
        self._first_single = self._first_item + ordered.size
        self._slots = -(-(self._first_single + len(self.fields.singles)) // LANES) * LANES
        self._move_words = len(self.cover.moves) // 64 + 1
        self._tables = self._move_words.bit_length() // 2 + 2  # each is a quarter of the last
        self._levels = ordered.size // int((self.cover.moves >= 0).sum(axis=1).min(initial=99)) + 3

    @property
    def usable(self) -> bool:
        size = self._move_words * (64 * self._slots + 8 * self._levels * running_threads())
        has_room = size < min(memory_limit() / 2, 2**28) and 0 < self._slots <= _MAX_SLOTS
        return self.fields.usable and has_room

    @functools.cached_property
    def _first_table(self) -> tuple[I64, I64]:
        """Its columns and its rows."""
        ordered, uses = self.ordered, self.cover.uses
        flags = np.zeros((64 * self._move_words, self._slots), dtype=bool)
        covers = flags[: len(uses)]
        items = self._first_item + ordered.firsts[:, None] + ordered.steps
        np.put_along_axis(covers, items, True, axis=1)
        singles = uses[:, self.fields.singles]
        covers[:, self._first_single :][:, : singles.shape[1]] = singles
        rows = _as_words(flags)
        covers[:, : self._first_item] = uses[:, self.fields.digits]
        return _as_words(flags.T).T.copy(), rows

    @functools.cached_property
    def _copies(self) -> I64:
        return self.fields.copies(self.cover.uses)

    def _state(self, subtree: Subtree) -> tuple[Mask, I64, int]:
        """Its open slots, its live moves as words, and its fields."""
        fields, size = self.fields, self.ordered.size
        taken, needed = np.zeros((2, self._slots), bool)
        filled = np.frombuffer(subtree.filled.to_bytes(size // 8 + 1, "little"), np.uint8)
        items, first_single = slice(self._first_item, self._first_single), self._first_single
        taken[items], needed[items] = np.unpackbits(filled, count=size, bitorder="little"), True
        taken[[first_single + n for n, d in enumerate(fields.singles) if subtree.tally[d]]] = True
        needed[[self._first_single + bit for bit in fields.needed]] = True
        copies = fields.start + int(fields.copies(np.array([subtree.tally], np.int64))[0])
        has_copies = np.append(self._copies + copies & fields.guards == 0, False)
        clashes = np.bitwise_or.reduce(self._first_table[0][:, taken], axis=1)
        return needed & ~taken, _as_words(has_copies) & ~clashes, copies

    def _tree(self, subtree: Subtree) -> Tree:
        def with_room(first: I64) -> I64:
            tables = np.empty((self._tables, *first.shape), np.int64)
            tables[0] = first
            return tables

        fields, (is_open, live, copies) = self.fields, self._state(subtree)
        slots, optional = _as_words(is_open), np.zeros(self._slots, bool)
        optional[: self._first_item] = True
        optional[self._first_single :][: len(fields.singles)] = True
        frames = np.empty((self._levels, OPEN + len(slots) + len(live)), np.int64)
        frames[0, [TABLE, WORDS, SLOTS, COPIES]] = 0, len(live), self._slots, copies
        frames[0, OPEN:] = np.concatenate([slots, live])
        table = *self._first_table, np.arange(64 * len(live)), _as_words(optional & ~is_open)
        tables = len(live), self._slots, len(slots), *map(with_room, table), self._copies
        limits = fields.guards, fields.ones, fields.shortfall
        tracked = fields.tracked_shift, fields.tracked_mask
        totals, depth = np.zeros(fields.tracked_mask + 1, np.int64), np.array([-1])
        return Tree._make([*tables, *limits, *tracked, frames, np.empty_like(slots), totals, depth])

    def branches(self, subtree: Subtree, every_item: bool = False) -> list[I64]:
        """The moves on the narrowest item, or those on each item. A solved subtree has no item."""
        is_open, live, copies = self._state(subtree)
        if not is_open.any():
            is_short = self.fields.guards & ~(copies + self.fields.shortfall)
            return [np.empty(0, np.int64)] if is_short else []
        columns = np.ascontiguousarray(self._first_table[0][:, is_open].T) & live
        counts = np.bitwise_count(columns.view(np.uint64)).sum(axis=1)
        chosen = columns if every_item and counts.all() else columns[[counts.argmin()]]
        return [np.flatnonzero(np.unpackbits(c.view(np.uint8), bitorder="little")) for c in chosen]

    def count(self, subtree: Subtree) -> list[int]:
        """The solutions in a subtree, by the tracked digits."""
        tree = self._tree(subtree)
        run_out(functools.partial(kernels.explore, packed(tree), _STEPS_A_CALL, 0))
        return self.fields.totals(tree.totals, subtree.weight)

    def solutions(self, budget: float = math.inf) -> Iterator[list[int]]:
        tree = self._tree(self.ordered.root)
        explore = functools.partial(kernels.explore, packed(tree), _STEPS_A_CALL)
        for _ in finds(explore, budget / _STEPS_A_CALL):
            yield tree.frames[: tree.depth[0] + 1, MOVE].tolist()

    def sizes(self, subtrees: Sequence[Subtree], probes: int, in_order: bool = False) -> F64:
        """Estimates of the nodes in all, and of the words that they look through."""
        chosen, sums = subtrees[:: len(subtrees) // 40 + 1], np.zeros(2)
        each = probes // max(len(chosen), 1) + 1
        for seed, subtree in enumerate(chosen):
            tick("estimating")
            kernels.probe(self._tree(subtree), each, 1 + seed * 10**15, int(in_order), sums)
        return sums / each * len(subtrees) / max(len(chosen), 1)
