"""Conditions on a cover's moves, as further items. Engines then need know only of exact covers.

Each kind adds *marks*, which are items that some of the old moves take, and *slack* moves, which
cover what those leave. A choice of old moves that meets the condition has just one completion by
slack moves, and any other has none. So counts and samples stay right.
"""

import itertools
from dataclasses import replace

import numpy as np

from tilework.arrays import I32, I64
from tilework.cover import Cover
from tilework.runtime.limits import need_memory


class Conditions:
    """Each new item has a *home*: a row of the caller's numbers for what it is about, then -1s."""

    def __init__(self, cover: Cover) -> None:
        self._cover, self._count = cover, cover.item_count
        self._homes: list[I64] = []
        self._taken: list[I64] = [np.empty((2, 0), np.int64)]
        self._slack: list[I64] = []
        self._forbidden: list[I64] = []

    def _items(self, homes: I64) -> I64:
        self._homes.append(homes)
        self._count += len(homes)
        return np.arange(self._count - len(homes), self._count)

    def _allow(self, *columns: I64) -> None:
        self._slack.append(np.column_stack(columns))

    def take(self, moves: I64, marks: I64) -> None:
        """Each of these moves takes the mark beside it. A move of -1 is passed over."""
        self._taken.append(np.array([moves, marks])[:, moves >= 0])

    def forbid(self, moves: I64) -> None:
        self._forbidden.append(moves[moves >= 0])

    def one(self, homes: I64) -> I64:
        """A mark for each home, which one move must take."""
        return self._items(homes)

    def at_most_one(self, homes: I64) -> I64:
        """A mark for each home, which one move may take."""
        self._allow(marks := self._items(homes))
        return marks

    def at_most(self, most: int, homes: I64) -> I64:
        """[home, k] as many marks as a home is long, of which `most` may be taken."""
        # Just one slack move covers the control, with all the marks left. They are numbered home by
        # home, so that a wrong one shows at once.
        size = homes.shape[1] + 1
        control, *marks = self._items(homes.repeat(size, axis=0)).reshape(-1, size).T
        for taken in range(most + 1):
            for left in itertools.combinations(marks, len(marks) - taken):
                self._allow(control, *left)
        return np.column_stack(marks)

    def at_least_one(self, groups: I64, homes: I64) -> I64:
        """A mark for each home. Of each run with equal `groups`, one or more must be taken.

        The slack move at a mark covers the next one's *token* if none is taken so far. So a run
        that is cut short has nothing sticking out just when it meets the condition.
        """
        control, marks, tokens = self._items(homes), self._items(homes), np.full(len(homes), -1)
        later = np.flatnonzero(groups[1:] == groups[:-1]) + 1
        tokens[later] = self._items(homes[later])
        self._allow(control)  # none so far, but this is taken
        self._allow(control[later - 1], marks[later - 1], tokens[later])  # none, nor this
        self._allow(control[later], tokens[later])  # one so far, and this too
        self._allow(control[later], tokens[later], marks[later])  # one so far, but not this
        return marks

    @property
    def homes(self) -> I32:
        return stacked(self._homes)

    def cover(self) -> tuple[Cover, I64]:
        """The larger cover, and the moves that leave it: forbidden, or taking a mark twice."""
        old, taken = self._cover, np.concatenate(self._taken, axis=1)
        moves, marks = taken[:, np.lexsort(taken[::-1])]
        clashing = moves[1:][(moves[1:] == moves[:-1]) & (marks[1:] == marks[:-1])]
        places = (
            (old.moves >= 0).sum(axis=1)[moves] + np.arange(len(moves)) - moves.searchsorted(moves)
        )
        more = max(int(places.max(initial=0)) + 1 - old.moves.shape[1], 0)
        rows = len(old.moves) + sum(map(len, self._slack))
        need_memory(40 * rows * (old.moves.shape[1] + more + 4), "the rules")
        longer = np.pad(old.moves, ((0, 0), (0, more)), constant_values=-1)
        longer[moves, places] = marks
        marked = replace(old, item_count=self._count, moves=longer, has_conditions=True)
        return with_slack(marked, stacked(self._slack)), np.concatenate(
            [clashing, *self._forbidden]
        )


def stacked(blocks: list[I64] | list[I32]) -> I32:
    """Rows of several lengths, made up with -1s."""
    width = max((block.shape[1] for block in blocks), default=1)
    padded = [np.pad(b, ((0, 0), (0, width - b.shape[1])), constant_values=-1) for b in blocks]
    return np.concatenate([np.empty((0, width), np.int32), *padded], dtype=np.int32)


def with_slack(cover: Cover, moves: I32) -> Cover:
    """More moves, which weigh 1 and use no copies."""
    weight_of = cover.weight_of
    if weight_of is not None:
        weight_of = np.pad(weight_of, (0, len(moves)), constant_values=-1)
    uses = np.pad(cover.uses, ((0, len(moves)), (0, 0)))
    return replace(cover, moves=stacked([cover.moves, moves]), uses=uses, weight_of=weight_of)
