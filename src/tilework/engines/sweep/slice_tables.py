"""The moves of one slice, and its windows, as the kernels that list profiles take them."""

import functools
from collections.abc import Sequence

import numpy as np

from tilework.arrays import F64, I64
from tilework.cover.schedule import Slice
from tilework.engines.sweep import list_kernels as kernels
from tilework.engines.sweep.list_kernels import Branches, Windows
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
        self.entering = self._branches(absent, [frame.counters.start])
        self.branches = functools.cache(self._branches_at)
        self.windows = functools.cache(self._windows_at)

    def _branches_at(self, index: int) -> Branches:
        return self._branches(self.frame.bits(self.steps[index].moves), self.steps[index].uses)

    def _branches(self, bits: I64, uses: Sequence[tuple[int, ...]]) -> Branches:
        frame, masks = self.frame, self.frame.masks(bits)
        if frame.words > frame.bit_words:
            masks = np.column_stack([masks, np.array(list(map(frame.pack, uses)), np.int64)])
        set_words, touched = -(-len(bits) // 64), int(bits.max(initial=0)) // 8 + 1
        branches = Branches(
            masks, set_words, touched, np.empty(256 * touched * set_words, np.int64)
        )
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
        return np.where(np.isin(np.arange(size), later), done, 0.0)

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
