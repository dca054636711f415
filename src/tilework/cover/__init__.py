"""Exact cover with weights and limits on copies. Nothing here knows of boards or positions."""

from dataclasses import dataclass
from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.cover.counters import Counters


class Weight(NamedTuple):
    """`factor` times x to the `power`. The powers of a solution's moves add up to its cost."""

    factor: int = 1
    power: int = 0


@dataclass(frozen=True, eq=False)
class Cover:
    """A *solution* is a choice of moves that covers each item once, within the counters' limits."""

    item_count: int
    moves: I32  # [move, k] its items, then -1s
    uses: I32  # [move, digit] what it adds to the tally
    counters: Counters
    weights: tuple[Weight, ...] = ()
    weight_of: I32 | None = None  # [move] an index into `weights`, or -1 for the weight 1
    has_conditions: bool = False  # whether some items are those of `conditions.py`
    origins: I64 | None = None  # [move] in a plainer cover, if several here stand for one there

    def move_weights(self) -> list[Weight]:
        if self.weight_of is None:
            return [Weight()] * len(self.moves)
        return list(map([*self.weights, Weight()].__getitem__, self.weight_of.tolist()))
