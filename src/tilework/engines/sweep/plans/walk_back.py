"""The one walk back: the vector before each plan, from the last to the first.

Only about twice the square root of their number are held. The others are made again from the last
one that was kept.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Step
from tilework.engines.sweep.plans.plan import Weighted
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.vector import MemoryVector
from tilework.runtime.limits import memory_limit, need_memory, tick

Part = TypeVar("Part")
_Plans = Callable[[Part], list[Weighted]]
Profile = tuple[frozenset[int], Tally]
Trail = Iterator[tuple[int, Weighted, MemoryVector]]  # a part, a plan, and what came before


def walk_back(
    vector: MemoryVector, peak: float, way: Sequence[Part], plans_of: _Plans[Part], each: int
) -> Trail:
    """Through some parts of about `each` plans. On return, `vector` stands at the end."""
    size, parts = 4 * vector.planes * peak, len(way)
    all_fit = size * parts * each < min(memory_limit() / 4, 2**29)
    block = max(parts, 1) if all_fit else math.isqrt(parts // each) + 1
    need_memory(size * (parts / block + block * each + 8), "retracing the sweep", NARROWER)
    kept, trail = list[tuple[int, MemoryVector]](), list[tuple[int, Weighted, MemoryVector]]()

    def cross(start: int, is_recorded: bool) -> None:
        for part in range(start, min(start + block, parts)):
            for plan in plans_of(way[part]):
                tick()
                trail.extend([(part, plan, vector.copy())] if is_recorded else [])
                vector.cross([plan])

    def backwards() -> Trail:
        while trail or kept:
            if not trail:
                start, counts = kept.pop()
                vector.restore(counts)
                cross(start, is_recorded=True)
            while trail:
                tick("retracing", 1 - trail[-1][0] / parts / 2)
                yield trail.pop()

    for start in range(0, parts, block):
        tick("counting", start / parts / 2)
        kept += [(start, vector.copy())] if start + block < parts else []
        cross(start, is_recorded=start + block >= parts)
    return backwards()


def predecessors(step: Step, counters: Counters, profile: Profile) -> Iterator[tuple[int, Profile]]:
    """Each move at a cell that can lead to a profile, with the profile before it. -1 is no move."""
    keys, tally = profile
    yield -1, (keys | {step.key}, tally)
    for move, (covered, use) in enumerate(zip(step.moves.tolist(), step.uses, strict=True)):
        cells = set(covered) - {-1, step.key}
        if cells <= keys:
            digits = (range(max(d - more, 0), d + 1) for d, more in zip(tally, use, strict=True))
            for earlier in itertools.product(*digits):
                if counters.step(earlier, use) == tally:
                    yield move, (keys - cells, earlier)
