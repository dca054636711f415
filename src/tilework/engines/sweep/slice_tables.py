"""The moves of one slice, and its windows, as the kernels that list profiles take them."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arrays import F64, I64
from tilework.cover.schedule import Slice
from tilework.engines.sweep import lookup_kernels as kernels
from tilework.engines.sweep.list_kernels import Branches, Cell, Windows
from tilework.engines.sweep.lookahead import NO_WINDOWS, windows_for
from tilework.engines.sweep.profile_list import Frame
from tilework.native.kernel import packed


class SliceTables:
    """What the kernels need for one slice. `slices` is that one, then those that it can reach."""

    def __init__(self, frame: Frame, slices: Sequence[Slice], may_end: bool) -> None:
        self.frame, self.steps, self._slices, self._may_end = (
            frame,
            slices[0].steps,
            slices,
            may_end,
        )
        self.cells = frame.bits(np.array([step.key for step in self.steps], np.int64)).tolist()
        self.first_moves = np.cumsum([0, *(len(step.moves) for step in self.steps)]).tolist()
        self.weights, self.scales = slices[0].weights, np.append(np.int32(-1), slices[0].scales)
        # One move enters the slice, by covering the places where it has no cell.
        absent = np.array([sorted(set(range(frame.breadth)) - set(self.cells))], np.int64)
        entering = self._branches(absent, [frame.counters.start])
        self.entering = packed(Cell(0, frame.packing, entering, NO_WINDOWS, -1))
        self._own_branches = functools.cache(self._branches_at)
        self.cell = functools.cache(self._cell)
        self.stretches = functools.cache(self._stretches)

    def _cell(self, index: int, window_size: int) -> Cell:
        branches, windows = self._own_branches(index), self._windows_at(index, window_size)
        place, first_move = self.cells[index], self.first_moves[index]
        return packed(Cell(place, self.frame.packing, branches, windows, first_move))

    def _stretches(self, passive_places: int) -> tuple[list[int], I64]:
        """Cut the slice where the moves would leave fewer than so many places across untouched.

        Returns the first step of each stretch, and [cell, word] the bits that its moves keep.
        """
        frame, firsts, places = self.frame, list[int](), set[int]()
        bits = [frame.bits(step.moves[step.moves >= 0]) for step in self.steps]
        for index, own in enumerate(bits):
            touched = set((own % frame.breadth).tolist())
            if not firsts or len(places | touched) > len(self.steps) - passive_places:
                firsts.append(index)
                places = set()
            places |= touched
        kept = np.full((frame.breadth + 1, frame.words), -1, np.int64)
        for first, end in itertools.pairwise([*firsts, len(bits)]):
            if end - first > 1:
                kept[self.cells[first:end]] = 0
                active = frame.masks(np.concatenate(bits[first:end])[None])
                kept[self.cells[first:end], : frame.bit_words] = ~active
        return firsts, kept

    def _branches_at(self, index: int) -> Branches:
        return self._branches(self.frame.bits(self.steps[index].moves), self.steps[index].uses)

    def _branches(self, bits: I64, uses: Sequence[tuple[int, ...]]) -> Branches:
        frame, masks = self.frame, self.frame.masks(bits)
        if frame.words > frame.bit_words:
            masks = np.column_stack([masks, np.array(list(map(frame.pack, uses)), np.int64)])
        set_words, chunks = -(-len(bits) // 64), int(bits.max(initial=0)) // 8 + 1
        touched, fits = np.bitwise_or.reduce(masks), np.empty(256 * chunks * set_words, np.int64)
        if not touched[: frame.bit_words].any():
            touched[0] = 1  # it takes one table to say which moves exist
        branches = Branches(masks, set_words, touched, fits)
        kernels.tabulate_fits(frame.packing, branches, len(bits))
        return packed(branches)

    @functools.cached_property
    def _moves(self) -> I64:
        """The moves of all the slices in turn, as bits of this one's frame."""
        blocks = []
        for ahead, slice_ in enumerate(self._slices):
            keys = np.concatenate(
                [step.moves for step in slice_.steps] or [self.steps[0].moves[:0]]
            )
            blocks.append(self.frame.bits(np.where(keys < 0, -1, keys + ahead)))
        return np.concatenate(blocks)

    @functools.cached_property
    def _masks(self) -> I64:
        return self.frame.masks(self._moves)

    def _touched(self, index: int) -> F64:
        """How often each later cell is covered so far. This slice stands in for those before it."""
        frame, size = self.frame, self.frame.breadth * self.frame.depth
        done, whole = (
            np.bincount(self._moves[:end].ravel() + 1, minlength=size + 1)[1:].astype(float)
            for end in (self.first_moves[index + 1], self.first_moves[-1])
        )
        for back in range(frame.breadth, size, frame.breadth):
            done[:-back] += whole[back:]
        keys = [
            step.key + ahead for ahead, slice_ in enumerate(self._slices) for step in slice_.steps
        ]
        later = frame.bits(np.array(keys[index + 1 :], np.int64))
        return np.where(np.bincount(later, minlength=size)[:size], done, 0.0)

    def _windows_at(self, index: int, size: int) -> Windows:
        if not size:
            return NO_WINDOWS
        frame, first, end = self.frame, self.first_moves[index], self.first_moves[index + 1]
        later, masks = self._moves[end:], self._masks[end:]
        if self._may_end:
            # A strip may end after any slice, which is like one move that covers all the rest.
            bits = np.arange(frame.breadth * frame.depth)
            endings = np.where(bits >= bits[frame.breadth :: frame.breadth, None], bits, -1)
            masks = np.vstack([masks, frame.masks(endings)])
        return windows_for(frame, self._moves[first:end], later, masks, self._touched(index), size)
