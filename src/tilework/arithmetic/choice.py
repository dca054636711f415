"""Random choice with integer weights of any size."""

import bisect
import itertools
import random
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def weighted_choice(options: Sequence[tuple[Item, int]], generator: random.Random) -> Item:
    """Unlike `random.choices`, this uses no floats, so it is exact."""
    ends = list(itertools.accumulate(weight for _, weight in options))
    return options[bisect.bisect_right(ends, generator.randrange(ends[-1]))][0]
