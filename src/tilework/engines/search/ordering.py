"""A cover with its items in search order, and its moves by first item."""

from typing import NamedTuple

import numpy as np

from tilework.cover import Cover
from tilework.cover.counters import Tally
from tilework.cover.schedule import Positions


class Option(NamedTuple):
    move: int
    cells: int  # as bits, counted from its first item
    use: Tally


class Subtree(NamedTuple):
    filled: int  # as bits, by the items' ranks
    tally: Tally
    weight: int = 1  # how many subtrees it stands for


class OrderedCover:
    def __init__(self, cover: Cover, positions: Positions) -> None:
        self.cover, self.size = cover, cover.item_count
        along, across = positions
        ranks = np.empty(self.size + 1, np.int64)
        ranks[np.lexsort((across, along))], ranks[-1] = np.arange(self.size), self.size
        ranked = ranks[cover.moves]
        self.firsts = ranked.min(axis=1)
        self.steps = np.where(cover.moves < 0, 0, ranked - self.firsts[:, None])
        self.by_first = np.argsort(self.firsts, kind="stable")
        self.starts = np.searchsorted(self.firsts[self.by_first], np.arange(self.size + 1))
        self.root = Subtree(0, cover.counters.start)
        self._options: dict[int, list[Option]] = {}

    def option(self, move: int) -> Option:
        cells = sum(1 << step for step in set(self.steps[move].tolist()))
        return Option(move, cells, tuple(self.cover.uses[move].tolist()))

    def after(self, subtree: Subtree, move: int, weight: int = 1) -> Subtree:
        _, cells, use = self.option(move)
        tally = tuple(map(sum, zip(subtree.tally, use, strict=True)))
        filled = subtree.filled | cells << int(self.firsts[move])
        return Subtree(filled, tally, subtree.weight * weight)

    def options(self, item: int) -> list[Option]:
        if item not in self._options:
            if len(self._options) > 1 << 14:
                self._options.clear()
            moves = self.by_first[self.starts[item] : self.starts[item + 1]]
            self._options[item] = list(map(self.option, moves.tolist()))
        return self._options[item]
