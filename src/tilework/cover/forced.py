"""The moves that every solution has, because some item is left with no other."""

import numpy as np

from tilework.cover import Cover
from tilework.runtime.limits import tick


def forced_moves(cover: Cover) -> list[int]:
    """Each one bars its rivals, which may force more. No two of them overlap."""
    flat = cover.moves.ravel()
    ways = np.bincount(flat[flat >= 0], minlength=cover.item_count)
    if not (waiting := np.flatnonzero(ways == 1).tolist()):
        return []
    over = np.argsort(flat, kind="stable")[np.count_nonzero(flat < 0) :] // cover.moves.shape[1]
    starts, left = np.append(0, ways.cumsum()).tolist(), ways.tolist()
    barred, forced = set[int](), list[int]()

    def moves_on(item: int) -> list[int]:
        return [
            move for move in over[starts[item] : starts[item + 1]].tolist() if move not in barred
        ]

    def items_of(move: int) -> list[int]:
        return [item for item in cover.moves[move].tolist() if item >= 0]

    for lone in (item for item in waiting if left[item] == 1):
        tick()
        forced += moves_on(lone)
        for rival in (move for item in items_of(forced[-1]) for move in moves_on(item)):
            barred.add(rival)
            for item in items_of(rival):
                left[item] -= 1
                waiting += [item] * (left[item] == 1)
    return forced
