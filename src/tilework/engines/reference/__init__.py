"""The plain broken-profile DP: a dict from profile to count. The oracle for every other engine.

Time: profiles x moves for each cell. Memory: about 200 bytes a profile.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tilework.cover import Weight
from tilework.cover.counters import Tally
from tilework.cover.schedule import DEPTH, Schedule, Slice, Step
from tilework.errors import OverBudget
from tilework.runtime.limits import need_memory, tick, weakly

Profile = tuple[int, Tally]  # the covered cells ahead as bits, and the copies used
Ways = dict[Profile, int]
Move = tuple[int, Tally, Any]  # its cells as bits, its copies, and what it multiplies a count by
_HOPE = 5  # the cells to come are taken to be at most so many times quicker than this one


Value = Callable[[Weight], Any]


def _factor(weight: Weight) -> int:
    return weight.factor


class Walker:
    """Walks one schedule. It gives up after `budget` profile moves."""

    def __init__(self, schedule: Schedule, budget: float = math.inf, value: Value = _factor):
        self.schedule, self.budget, self.value = schedule, budget, value
        self.cells_left = 0  # if it is set, a walk that cannot finish gives up sooner
        slices = {slice_ for slice_, _ in schedule.runs}
        keys = [int(step.moves.max(initial=step.key)) for slice_ in slices for step in slice_.steps]
        self.breadth = max(keys, default=0) // DEPTH + 1
        self.cells = functools.cache(weakly(self._cells))
        self.tally_after = functools.lru_cache(1 << 16)(schedule.counters.step)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.schedule, self.budget, self.value)  # without its caches

    def _cells(self, slice_: Slice) -> list[tuple[int, list[Move]]]:
        """Each cell's bit, with the moves that start there."""

        def bits(keys: list[int]) -> int:
            return sum(1 << key % DEPTH * self.breadth + key // DEPTH for key in keys if key >= 0)

        def moves(step: Step) -> list[Move]:
            factors = (values[scale] for scale in step.scales.tolist())
            return list(zip(map(bits, step.moves.tolist()), step.uses, factors, strict=True))

        values = [*(self.value(self.schedule.weights[n]) for n in slice_.weights), 1]
        return [(bits([step.key]), moves(step)) for step in slice_.steps]

    def start(self) -> Ways:
        return {(0, self.schedule.counters.start): self.value(Weight())}

    def visit(self, ways: Ways, cell: int, moves: list[Move]) -> Ways:
        """Cover one cell in every way, unless it is covered already."""
        self._spend(len(ways) * (1 + len(moves)))
        after: Ways = defaultdict(int)
        for index, ((covered, tally), count) in enumerate(ways.items()):
            if index % 20_000 == 19_999:
                tick()
                need_memory(400 * len(after), "the reference method", "try {method} sweep")
            if covered & cell:
                after[covered ^ cell, tally] += count
                continue
            for cells, use, factor in moves:
                if not covered & cells:
                    used = self.tally_after(tally, use) if tally else tally
                    if used is not None:
                        ways_on = count if factor == 1 else count * factor
                        after[covered ^ cells ^ cell, used] += ways_on
        return after

    def cross(self, ways: Ways, slice_: Slice, modulus: int | None = None) -> Ways:
        """Visit a slice's cells, and make the profiles relative to the next slice."""
        for cell, moves in self.cells(slice_):
            ways = self.visit(ways, cell, moves)
        return {
            (covered >> self.breadth, tally): count % modulus if modulus else count
            for (covered, tally), count in ways.items()
        }

    def _spend(self, work: int) -> None:
        tick()
        self.budget, self.cells_left = self.budget - work - 10, self.cells_left - 1
        if self.budget < max(work * self.cells_left // _HOPE, 0):
            raise OverBudget


def flush(ways: Ways) -> dict[Tally, int]:
    """The counts of the profiles with nothing sticking out."""
    return {tally: count for (covered, tally), count in ways.items() if not covered}


def count(
    schedule: Schedule, modulus: int | None, budget: float = math.inf, value: Value = _factor
) -> list[Any]:
    return schedule.counters.totals(ends(schedule, modulus, budget, value), modulus)


def ends(
    schedule: Schedule, modulus: int | None, budget: float = math.inf, value: Value = _factor
) -> dict[Tally, Any]:
    """The count for each tally."""
    if 10 * schedule.length > budget:
        raise OverBudget
    walker = Walker(schedule, budget, value)
    walker.cells_left = sum(len(slice_.steps) * repeats for slice_, repeats in schedule.runs)
    ways, length = walker.start(), schedule.length
    for done, slice_ in enumerate(schedule.slices(), 1):
        ways = walker.cross(ways, slice_, modulus)
        tick("counting", done / length)
    return flush(ways)


def strip_ways(walker: Walker, modulus: int | None) -> Iterator[Ways]:
    """The counts by profile at lengths 0, 1, 2, ... of a strip, whose last run never ends."""
    ways = walker.start()
    for slice_ in walker.schedule.endless():
        yield ways
        ways = walker.cross(ways, slice_, modulus)


def terms(
    schedule: Schedule, lengths: Sequence[int], modulus: int | None, budget: float = math.inf
) -> Iterator[int]:
    """A strip's count at each of some lengths, which rise."""
    wanted, tables = set(lengths), strip_ways(Walker(schedule, budget), modulus)
    for length, ways in zip(range(lengths[-1] + 1), tables, strict=False):
        tick("counting", length / (lengths[-1] + 1))
        if length in wanted:
            yield schedule.counters.totals(flush(ways), modulus)[0]
