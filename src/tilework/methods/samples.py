"""Ways to samples by weight, and to the number of tilings that hold each placement.

Where there is no tiling, each gives an empty list.
"""

import math
import random
from typing import TYPE_CHECKING

from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.engines.reference.plain_backtrace import PlainBacktrace
from tilework.engines.search import plain
from tilework.errors import OverBudget
from tilework.geometry.orders import schedules
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import route
from tilework.methods.conditions import is_puzzle
from tilework.methods.tilings import EXHAUSTED, Outcome, by_sat, in_search_order, list_by_kernel
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory, tick
from tilework.runtime.rivals import race, within

if TYPE_CHECKING:
    from tilework.engines.sweep.backtrace import Backtrace
    from tilework.engines.sweep.list_backtrace import ListBacktrace

Generators = list[random.Random]
_SWEPT_AREA, _SHORT_SWEEP_EDGES = 100_000, 10_000_000


def by_list(problem: Problem, generators: Generators) -> list[Tiling]:
    if not (found := _all_solutions(problem)):
        return []
    return [from_moves(problem.lowering, generator.choice(found)) for generator in generators]


def uses_by_list(problem: Problem) -> list[int]:
    """For each move, the tilings that hold it; and last, the number of all tilings."""
    uses, found = [0] * len(problem.cover.moves), _all_solutions(problem)
    for moves in found:
        for move in moves:
            uses[move] += 1
    return [*uses, len(found)] if found else []


def _all_solutions(problem: Problem) -> list[list[int]]:
    found = []
    for moves in list_by_kernel(problem, []) or plain.solutions(in_search_order(problem)):
        found.append(moves)
        need_memory(len(found) * (100 + 40 * len(moves)), "holding every tiling of this puzzle")
    return found


def by_sweep(problem: Problem, generators: Generators) -> list[Tiling]:
    schedule, backtrace = _backtrace(problem)
    chosen = backtrace.sample(generators) if backtrace else []
    return [from_moves(problem.lowering, schedule.sources[moves]) for moves in chosen]


def one_by_short_sweep(problem: Problem) -> Outcome | None:
    """Lists the profiles for about a second."""
    if problem.board.area > _SWEPT_AREA:
        return None
    from tilework.engines.sweep.choosing import listing
    from tilework.engines.sweep.list_backtrace import ListBacktrace

    def find() -> Outcome | None:
        sweep = listing(schedules(problem, whole=True), 1, whole=True)
        if not sweep.frame.usable:
            return None
        sweep.budget = _SHORT_SWEEP_EDGES
        if not (backtrace := ListBacktrace(sweep)):
            return EXHAUSTED
        return from_moves(problem.lowering, sweep.schedule.sources[backtrace.cheapest()])

    return within(math.inf, find)


def one_by_sat_or_sweep(problem: Problem) -> Outcome:
    """The solver runs in a child process, and the sweep beside it."""

    def sample() -> Outcome:
        return next(iter(by_sweep(problem, [random.Random(0)])), EXHAUSTED)

    tick("asking the SAT solver")
    if is_puzzle(problem) or problem.board.area > _SWEPT_AREA:
        return killable(lambda: by_sat(problem))
    return race(sample, lambda: by_sat(problem), head_start=0)


def uses_by_sweep(problem: Problem) -> list[int]:
    schedule, backtrace = _backtrace(problem)
    if not backtrace:
        return []
    counts, total = backtrace.uses()
    return [*(counts[index] for index in schedule.sources.argsort().tolist()), total]


def _backtrace(
    problem: Problem,
) -> tuple[Schedule, "Backtrace | ListBacktrace | PlainBacktrace | None"]:
    options = list(schedules(problem, whole=True))
    try:
        short = PlainBacktrace(reference.Walker(options[0], 3 * route.PLAIN_BUDGET))
        return options[0], short if short.totals else None
    except OverBudget:
        from tilework.engines.sweep.backtrace import Backtrace
        from tilework.engines.sweep.choosing import cheapest
        from tilework.engines.sweep.list_backtrace import ListBacktrace
        from tilework.engines.sweep.list_sweep import ListSweep

        sweep = cheapest(options, 20, whole=True)
        if isinstance(sweep, ListSweep):
            return sweep.schedule, ListBacktrace(sweep) or None
        ends = any(map(problem.counters.accepts, sweep.last.flush))
        return sweep.schedule, Backtrace(sweep) if ends else None
