"""What a question needs of a sweep."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

from tilework.cover.schedule import Schedule
from tilework.engines.sweep.saved_pass import SavedPass


class Needs(NamedTuple):
    planes: float  # about how many will pass through it in all
    limbs: int = 1  # planes that make one number
    kind: Literal["any", "diagrams", "lists"] = "any"
    endless: bool = False  # the last slice repeats for ever
    whole: bool = False  # the ways back are wanted, so every move is kept apart
    budget: float = math.inf  # the most edges that a list may make
    may_shard: bool = False
    may_round: bool = False  # it only counts, so it may hold profiles that cannot be reached
    may_widen: bool = False  # an exact count may be held in limbs, and not modulo primes
    is_mirrored: Callable[[Schedule], bool] = lambda _: False  # whether halves may be joined
    saved: SavedPass | None = None  # a pass to go on with, in the order of the one schedule
