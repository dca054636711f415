"""The numbered parts of a board's picture, sorted into those that are alike."""

import numpy as np

from tilework.arrays import I32, I64, Cell, Mask
from tilework.cover.components import components
from tilework.geometry.board import Board
from tilework.runtime.limits import tick


class Parts:
    """`numbers` is shaped like the picture, with -1 in no part. Parts come in their order."""

    def __init__(self, numbers: I32 | I64) -> None:
        self.shape, flat = numbers.shape, numbers.ravel()
        self._places = np.argsort(flat, kind="stable")[np.count_nonzero(flat < 0) :]
        self._starts = np.flatnonzero(np.diff(flat[self._places], prepend=-1, append=-2))
        self._starts = self._starts if len(self._places) else self._starts[:1]
        self.sizes, self._firsts = np.diff(self._starts), self._starts[:-1]
        self._cells = np.column_stack(np.unravel_index(self._places, self.shape))
        self.firsts = self._cells[self._firsts]  # [part] its first cell

    def cells(self, part: int) -> list[Cell]:
        return list(map(tuple, self._cells[self._starts[part] : self._starts[part + 1]].tolist()))

    def painted(self, values: I64 | Mask) -> I32:
        """The picture, with each part's value on its cells, and -1 elsewhere."""
        picture = np.full(self.shape, -1, np.int32)
        picture.flat[self._places] = values.repeat(self.sizes)
        return picture

    def models(self, board: Board, largest: int) -> I64:
        """[part] the first of which it is a shifted copy. A part that is too large is its own."""
        steps = self._cells - self.firsts.repeat(self.sizes, axis=0)
        codes = steps @ (2 * max(self.shape)) ** np.arange(len(self.shape))[::-1]
        is_alone = (self.sizes > largest) | board.twist
        kinds = 2 * self.sizes + board.lattice.site(board.on_lattice(tuple(self.firsts.T)))
        kinds[is_alone] = -1 - np.flatnonzero(is_alone)
        for at in range(1, self.sizes.max(initial=0, where=~is_alone)):
            tick()
            longer = np.flatnonzero((self.sizes > at) & ~is_alone)
            own = np.unique(kinds[longer], return_inverse=True)[1] * (codes.max() + 1)
            pairs = own + codes[self._firsts[longer] + at]
            kinds[longer] = kinds.max() + 1 + np.unique(pairs, return_inverse=True)[1]
        _, firsts, classes = np.unique(kinds, return_index=True, return_inverse=True)
        return np.array(firsts[classes])


def joined_up(marks: I32, board: Board) -> I64:
    """For each cell with a mark, a number that it shares with those of its mark that it joins."""
    cells, places = np.argwhere(marks >= 0), np.arange(marks.size).reshape(marks.shape)
    steps = np.array(board.lattice.neighbours)[board.lattice.site(board.on_lattice(tuple(cells.T)))]
    near = np.array(board.wrapped(tuple((cells[:, None] + steps).T)))  # [axis, side, cell]
    is_inside = ((near.T >= 0) & (marks.shape > near.T)).all(axis=2).T
    own, others = places[marks >= 0], np.ravel_multi_index(tuple(near), marks.shape, mode="clip")
    others = np.where(is_inside & (marks.flat[others] == marks.flat[own]), others, own)
    return components(marks.size, np.tile(own, len(others)), others.ravel()).reshape(marks.shape)
