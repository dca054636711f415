"""A cover with its items in search order, and its moves by first item."""

import functools
from typing import NamedTuple

import numpy as np

from tilework.model.counters import Tally
from tilework.model.cover import Cover
from tilework.model.schedule import Order, positions
from tilework.model.shapes import motions


class Option(NamedTuple):
    move: int
    cells: int  # as bits, counted from its first item
    use: Tally


class Layout:
    def __init__(self, cover: Cover, backwards: bool = False) -> None:
        self.cover, self.size = cover, cover.item_count
        # Going along the longest side keeps the front short, so dead ends show soonest.
        sides = cover.board.shape
        axes = min(
            (motion.axes for motion in motions(len(sides))),
            key=lambda own: [-sides[axis] for axis in own],
        )
        along, across = positions(cover, Order(axes, (-1 if backwards else 1,) * len(axes)))
        ranks = np.empty(self.size + 1, np.int64)
        ranks[np.lexsort((across, along))], ranks[-1] = np.arange(self.size), self.size
        own = ranks[cover.moves]
        self.firsts = own.min(axis=1)
        self.steps = np.where(cover.moves < 0, 0, own - self.firsts[:, None])
        self.by_first = np.argsort(self.firsts, kind="stable")
        self.starts = np.searchsorted(self.firsts[self.by_first], np.arange(self.size + 1))
        self.options = functools.lru_cache(maxsize=1 << 14)(self._options)

    def option(self, move: int) -> Option:
        cells = sum(1 << step for step in set(self.steps[move].tolist()))
        return Option(move, cells, tuple(self.cover.uses[move].tolist()))

    def _options(self, item: int) -> list[Option]:
        moves = self.by_first[self.starts[item] : self.starts[item + 1]]
        return list(map(self.option, moves.tolist()))
