"""Ways to a tiling of least cost, and to the number of those. Costs here are those of the cover."""

import contextlib
import math
import time
from dataclasses import replace
from typing import NamedTuple

from tilework.engines import program, reference
from tilework.engines.dimer import matching
from tilework.engines.obstruction import Obstruction
from tilework.engines.reference.least import Least
from tilework.engines.reference.plain_backtrace import PlainBacktrace
from tilework.errors import CheckFailed, LimitError, OutOfTime, OverBudget
from tilework.geometry import colourings
from tilework.geometry.board import sides_of
from tilework.geometry.orders import schedules
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import route, table
from tilework.methods.route import Route
from tilework.methods.tilings import EXHAUSTED, QUICK_STEPS, in_search_order
from tilework.native.simd import LOG_CEILING
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import thread_count
from tilework.runtime.rivals import race
from tilework.runtime.settings import current

_MAX_OTHER_SLICES = 100_000  # besides the one long run
_SWEPT_SECONDS = 3600  # past this, the solver is left the machine


class Best(NamedTuple):
    """It is proved the best when its cost meets the bound."""

    tiling: Tiling | None
    cost: int | None
    bound: int


Outcome = Best | Obstruction


def _of_moves(problem: Problem, moves: list[int] | None, bound: float | None = None) -> Outcome:
    if moves is None:
        return EXHAUSTED if bound in (None, math.inf) else Best(None, None, 0)
    weights = problem.cover.move_weights()
    cost = sum(weights[move].power for move in moves)
    if bound is not None and bound > cost:
        raise CheckFailed("the solver's bound is above the cost of its own tiling")
    return Best(
        from_moves(problem.lowering, moves), cost, cost if bound is None else max(int(bound), 0)
    )


def without_gaps(problem: Problem) -> Problem:
    return replace(problem, costs=None, gaps=False)


def by_filling(problem: Problem) -> Best | None:
    """No packing beats a tiling, where one is quick to find."""
    full = without_gaps(problem)
    if table.attempt(table.AREA, full):
        return None
    found = table.attempt(table.TROMINOES, full) or table.attempt(table.REPETITION, full)
    return Best(found, 0, 0) if isinstance(found, Tiling) else None


def by_matching(problem: Problem) -> Best | None:
    lowering = problem.placements
    if not matching.applies(lowering.cover):
        return None
    moves = matching.largest(lowering.cover, colourings.black_cells(lowering)).moves
    gaps = problem.board.area - 2 * len(moves)
    return Best(from_moves(lowering, moves), gaps, gaps)


def by_reference(problem: Problem) -> Outcome:
    schedule = next(schedules(problem, whole=True))
    plain = PlainBacktrace(reference.Walker(schedule, route.PLAIN_BUDGET / 2, Least.of))
    return _of_moves(problem, schedule.sources[plain.cheapest()].tolist() if plain.totals else None)


def _require_small_costs(problem: Problem) -> None:
    if (
        max((weight.power for weight in problem.cover.weights), default=0) * problem.board.area
        >= LOG_CEILING
    ):
        raise LimitError(
            "the costs are too large for the sweep: the area times the largest must be below 2^31"
        )


def by_sweep(problem: Problem) -> Outcome:
    from tilework.engines.sweep import choosing, witness
    from tilework.engines.sweep.list_backtrace import ListBacktrace
    from tilework.engines.sweep.list_sweep import ListSweep

    _require_small_costs(problem)
    sweep = choosing.cheapest(schedules(problem, whole=True), 2, whole=True)
    if isinstance(sweep, ListSweep):
        moves = listed.cheapest() if (listed := ListBacktrace(sweep)) else None
    elif sweep.nanoseconds > 1e9 * _SWEPT_SECONDS:
        raise OverBudget
    else:
        moves = witness.cheapest(sweep)
    return _of_moves(problem, None if moves is None else sweep.schedule.sources[moves].tolist())


def by_solver(problem: Problem) -> Outcome:
    """It stops a little before the timeout, to hand over what it has."""
    deadline = current().deadline - min(
        0.3 + problem.cover.moves.size * 1e-6, (current().timeout or 0) / 3
    )
    return _of_moves(problem, *program.cheapest(problem.cover, deadline, thread_count()))


def by_sweep_or_solver(problem: Problem) -> Outcome:
    from tilework.engines.search import plain

    began, first = time.monotonic(), Best(None, None, 0)
    if current().timeout:  # so that there is something to show, however short that is
        with contextlib.suppress(OverBudget):
            steps = QUICK_STEPS + problem.cover.item_count
            if not isinstance(
                found := _of_moves(
                    problem, next(plain.solutions(in_search_order(problem), steps), None), 0
                ),
                Best,
            ):
                return found
            first = found
    # On a narrow board the sweep is sure to win, and the solver would only slow it.
    head_start = 0.1 + problem.board.area * (2e-3 if min(sides_of(problem.board)) <= 12 else 2e-4)
    head_start = min(head_start, (current().deadline - began) / 4)
    try:
        best = race(lambda: by_sweep(problem), lambda: by_solver(problem), head_start)
    except OutOfTime:
        return first
    if (
        isinstance(best, Best)
        and first.cost is not None
        and (best.cost is None or first.cost < best.cost)
    ):
        return first._replace(bound=best.bound)
    return best


def by_period(problem: Problem) -> Outcome | None:
    """The cost alone."""
    from tilework.engines.sweep import choosing, long_costs

    options = [
        own
        for own in schedules(problem)
        if own.length - max(n for _, n in own.runs) <= _MAX_OTHER_SLICES
    ]
    if not options or problem.counters.tallies > 10**4:
        return None
    cost = long_costs.least_cost(choosing.by_diagrams(options, 30))
    return EXHAUSTED if cost is None else Best(None, cost, cost)


def count_by_reference(problem: Problem, cost: int, modulus: int | None) -> Route:
    found = reference.count(next(schedules(problem)), None, route.PLAIN_BUDGET / 2, Least.of)
    ways = [own.ways if own and own.cost == cost else 0 for own in found]
    return Route("reference", lambda: [n % modulus if modulus else n for n in ways])


def count_by_sweep(problem: Problem, cost: int, modulus: int | None) -> Route:
    from tilework.engines.sweep import choosing, powers

    _require_small_costs(problem)
    sweep = choosing.cheapest(schedules(problem), 2 if modulus else 4 + problem.board.area / 20, 2)

    def run() -> list[int]:
        with Ledger(problem.identity(), "cheapest") as ledger:
            return powers.count_at_cost(sweep, cost, modulus, ledger)

    return Route("sweep", run, sweep.nanoseconds / 1e9)
