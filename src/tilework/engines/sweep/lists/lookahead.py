"""Tables that show most dead profiles to be dead as soon as they are made.

A *window* is a few cells near the one being visited. If its open cells cannot all be covered by
moves that do not clash inside it, no solution is left. Outside the window anything is allowed.
"""

from collections.abc import Sequence

import numpy as np

from tilework.arrays import F64, I64
from tilework.cover.schedule import Slice
from tilework.engines.sweep.lists import lookup_kernels
from tilework.engines.sweep.lists.list_kernels import WINDOWS, Windows
from tilework.engines.sweep.lists.profiles import MAX_WORDS, Frame
from tilework.native.kernel import packed
from tilework.runtime import pages

NO_WINDOWS = packed(Windows(np.zeros(WINDOWS * MAX_WORDS, np.int64), 0, np.ones(1, np.int64)))
_MAX_PAIRS = 200_000
_WINDOW_MOVES = 4  # a window with room for more finds hardly more dead profiles


def window_size(edges: int, move_size: int) -> int:
    """The cells of a window, so that its table costs little beside so many edges."""
    return min(0 if edges < 500 else 16 if edges < 150_000 else 20, _WINDOW_MOVES * move_size)


class Lookahead:
    """Makes the windows of one slice. `slices` is that one, then those that it can reach."""

    def __init__(self, frame: Frame, slices: Sequence[Slice], may_end: bool) -> None:
        self._frame, self._may_end, self._first_moves = frame, may_end, slices[0].first_moves
        self._size = size = frame.breadth * frame.depth
        keys = [
            np.where(slice_.moves < 0, -1, slice_.moves + ahead)
            for ahead, slice_ in enumerate(slices)
        ]
        bits = frame.bits(np.concatenate(keys))
        # [k, move]. One bit more than the frame has stands for padding, and for all beyond it.
        self._moves = np.ascontiguousarray(np.where((bits < 0) | (bits > size), size, bits).T)
        cells = [slice_.keys + ahead for ahead, slice_ in enumerate(slices)]
        self._cells = frame.bits(np.concatenate(cells))
        self._ties = _ties(self._moves, size)
        # How often earlier slices cover each bit. This slice stands in for them.
        once, self._covered_before = self._covered(0, len(slices[0].keys)), np.zeros(size)
        for back in range(frame.breadth, size, frame.breadth):
            self._covered_before[:-back] += once[back:]

    def _covered(self, first: int, end: int) -> I64:
        """How often the moves of some steps cover each bit."""
        moves = self._moves[:, self._first_moves[first] : self._first_moves[end]]
        return np.bincount(moves.ravel(), minlength=self._size + 1)[:-1]

    def windows(self, step: int, size: int) -> Windows:
        """For the profiles that the moves of a step make, before they slide to their next cell."""
        place, later = int(self._cells[step]), self._cells[step + 1 :]
        covered = self._covered_before + self._covered(0, step + 1)
        cells = later[covered[later] > 0]
        if (size := min(size, len(cells))) < 6:
            return NO_WINDOWS
        ties, placed = self._ties[cells][:, cells], self._covered(step, step + 1)
        chosen = cells.take(_choose(ties, covered[cells], placed[cells], size))
        table_words = 1 << size - 6
        tables = pages.empty(WINDOWS * table_words, np.int64)
        windows = packed(Windows(self._frame.masks(chosen - place), table_words, tables))
        for window, bits in enumerate(chosen):
            parts = self._parts(step, bits)
            lookup_kernels.tabulate_window(windows, window, size, np.tile(parts, 2), len(parts))
        return windows

    def _parts(self, step: int, window: I64) -> I64:
        """For each way to cover cells after a step, its pattern on the rising bits of a window."""
        frame, flags = self._frame, np.zeros(self._size + 1, np.int64)
        flags[window] = 1 << np.arange(len(window))
        parts: I64 = flags.take(self._moves[:, self._first_moves[step + 1] :]).sum(axis=0)
        if not self._may_end:
            return parts
        # A strip may end after any slice, which is like one move that covers all the rest.
        return np.append(parts, flags[::-1].cumsum()[::-1][frame.breadth :: frame.breadth])


def _ties(moves: I64, size: int) -> F64:
    """[bit, bit] from 0 to 1, by the share of their moves that cover both."""
    some = moves[:, :: moves.size * len(moves) // _MAX_PAIRS + 1]
    pairs = np.bincount((some[:, None] * (size + 1) + some).ravel(), minlength=(size + 1) ** 2)
    ties = pairs.reshape(size + 1, size + 1)[:-1, :-1].astype(np.float64) + 1e-9
    ties /= np.sqrt(np.outer(ties.diagonal(), ties.diagonal()))
    return ties


def _choose(ties: F64, covered: F64, placed: I64, size: int) -> I64:
    """Each window is the cells most tied to one that a step's moves crowd.

    `covered` says how often all moves so far cover each cell, and `placed` how often those do.
    No product here uses BLAS, whose idle threads would spin on the cores that the listing needs.
    """
    weights = covered**0.25
    crowded, chosen = (ties * placed).sum(axis=1) * weights, []
    for _ in range(WINDOWS):
        near = (ties * ties[crowded.argmax()]).sum(axis=1)
        chosen.append(np.sort(np.argsort(-near * weights, kind="stable")[:size]))
        crowded *= (1 - near / near.max()) ** 2 + 1e-9
    return np.array(chosen)
