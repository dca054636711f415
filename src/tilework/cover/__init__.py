"""Exact cover with limits on copies. Nothing here knows of boards, tiles or positions."""

from dataclasses import dataclass

from tilework.arrays import I32
from tilework.cover.counters import Counters


@dataclass(frozen=True, eq=False)
class Cover:
    """A *solution* is a choice of moves that covers each item once, within the counters' limits."""

    item_count: int
    moves: I32  # [move, k] its items, then -1s
    uses: I32  # [move, digit] what it adds to the tally
    counters: Counters
