"""Depth-first search in Python. It remembers dead ends, so it never meets one twice."""

import functools
import math
from collections.abc import Collection, Iterator

from tilework.cover.counters import Counters, Tally
from tilework.engines.search.ordering import OrderedCover
from tilework.errors import OverBudget
from tilework.runtime.limits import memory_limit, tick

State = tuple[int, int, Tally]  # the first empty item, the filled ones from there, copies used


def solutions(
    ordered: OrderedCover, budget: float = math.inf, first: Collection[int] = ()
) -> Iterator[list[int]]:
    """Each solution as its moves. The moves in `first` are tried before the others."""
    counters = ordered.cover.counters
    after = functools.cache(functools.partial(Counters.step, counters))
    if not ordered.size:
        if counters.accepts(counters.start):
            yield []
        return

    def branches(state: State) -> Iterator[tuple[int, State]]:
        item, filled, tally = state
        options = [option for option in ordered.options(item) if not option.cells & filled]
        if first:
            options.sort(key=lambda option: option.move not in first)
        for move, cells, use in options:
            if (used := after(tally, use) if tally else tally) is not None:
                both = filled | cells
                skip = (~both & both + 1).bit_length() - 1
                yield move, (item + skip, both >> skip, used)

    start: State = (0, 0, counters.start)
    stack, moves = [(start, branches(start), 0)], list[int]()
    dead: set[State] = set()
    solved = steps = 0
    while stack:
        steps += 1
        if steps % 1024 == 0:
            tick("searching")
            if steps > budget:
                raise OverBudget
            if len(dead) > 100_000 and 600 * len(dead) > min(memory_limit(), 2**31):
                dead.clear()
        state, left, found_before = stack[-1]
        for move, following in left:
            if following[0] == ordered.size:
                if counters.accepts(following[2]):
                    solved += 1
                    yield [*moves, move]
            elif following not in dead:
                stack.append((following, branches(following), solved))
                moves.append(move)
                break
        else:
            if solved == found_before:
                dead.add(state)
            del stack[-1], moves[-1:]
