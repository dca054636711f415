"""The moves of one slice, and its windows, as the kernels that list profiles take them."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arrays import I64
from tilework.cover.schedule import Slice
from tilework.engines.sweep.lists import lookup_kernels as kernels
from tilework.engines.sweep.lists.list_kernels import Branches, Cell
from tilework.engines.sweep.lists.lookahead import NO_WINDOWS, Lookahead
from tilework.engines.sweep.lists.profiles import Frame
from tilework.native.kernel import packed
from tilework.runtime.limits import weakly


class SliceTables:
    """What the kernels need for one slice. `slices` is that one, then those that it can reach."""

    def __init__(self, frame: Frame, slices: Sequence[Slice], may_end: bool) -> None:
        self.frame, self.steps = frame, slices[0].steps
        self._lookahead = functools.cache(functools.partial(Lookahead, frame, slices, may_end))
        self.cells = frame.bits(slices[0].keys).tolist()
        self.first_moves = slices[0].first_moves
        self.weights, self.scales = slices[0].weights, np.append(np.int32(-1), slices[0].scales)
        # One move enters the slice, by covering the places where it has no cell.
        absent = np.array([sorted(set(range(frame.breadth)) - set(self.cells))], np.int64)
        entering = self._branches(absent, [frame.counters.start], 0)
        self.entering = packed(Cell(0, frame.packing, entering, NO_WINDOWS, -1))
        self._own_branches = functools.cache(weakly(self._branches_at))
        self.cell = functools.cache(weakly(self._cell))
        self.stretches = functools.cache(weakly(self._stretches))

    def _cell(self, index: int, window_size: int) -> Cell:
        branches = self._own_branches(index)
        windows = self._lookahead().windows(index, window_size) if window_size else NO_WINDOWS
        place, first_move = self.cells[index], self.first_moves[index]
        return packed(Cell(place, self.frame.packing, branches, windows, first_move))

    def _stretches(self, passive_places: int) -> tuple[list[int], I64]:
        """Cut the slice where the moves would leave fewer than so many places across untouched.

        Returns the first step of each stretch, and [cell, word] the bits that its moves keep.
        """
        frame, firsts, places = self.frame, list[int](), set[int]()
        bits = [frame.bits(step.moves[step.moves >= 0]) for step in self.steps]
        for index, bits_of_step in enumerate(bits):
            touched = set((bits_of_step % frame.breadth).tolist())
            if not firsts or len(places | touched) > len(self.steps) - passive_places:
                firsts.append(index)
                places = set()
            places |= touched
        kept = np.full((frame.breadth + 1, frame.words), -1, np.int64)
        for first, end in itertools.pairwise([*firsts, len(bits)]):
            if end - first > 1:
                cells = np.array(self.cells[first:end])
                # A profile slides past the places among these cells, whether they have moves or no.
                active = np.concatenate([*bits[first:end], np.arange(cells[0], cells[-1])])
                active = np.flatnonzero(np.bincount(active))
                kept[cells] = 0
                kept[cells, : frame.bit_words] = ~frame.masks(active - cells[:, None])
        return firsts, kept

    def _branches_at(self, index: int) -> Branches:
        step = self.steps[index]
        return self._branches(self.frame.bits(step.moves) - self.cells[index], step.uses, 1)

    def _branches(self, bits: I64, uses: Sequence[tuple[int, ...]], open_bits: int) -> Branches:
        """`open_bits` are known to be open in every profile."""
        frame, masks = self.frame, self.frame.masks(bits)
        touched = np.bitwise_or.reduce(masks)
        touched[0] &= ~open_bits
        if not touched.any():
            touched[0] = 1  # it takes one table to say which moves exist
        if frame.words > frame.bit_words:
            masks = np.column_stack([masks, np.array(list(map(frame.pack, uses)), np.int64)])
        chunks = sum(-(-word.bit_count() // 8) for word in touched.view(np.uint64).tolist())
        set_words = -(-len(bits) // 64)
        branches = Branches(masks, set_words, touched, np.empty(256 * chunks * set_words, np.int64))
        branches = packed(branches)
        kernels.tabulate_fits(frame.packing, branches, len(bits))
        return branches
