"""Ways to a tiling of least cost, and to the number of those. Costs here are those of the cover."""

import contextlib
import functools
import math
from typing import NamedTuple

from tilework.engines import program, reference
from tilework.engines.dimer import flow, matching
from tilework.engines.obstruction import Obstruction
from tilework.engines.reference.plain_backtrace import Least, PlainBacktrace
from tilework.engines.search import plain
from tilework.errors import CheckFailed, LimitError, OverBudget
from tilework.geometry import colourings
from tilework.geometry.orders import schedules
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import candidate, constructions
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate
from tilework.methods.conditions import MAX_OTHER_SLICES
from tilework.methods.searches import in_search_order
from tilework.methods.tilings import EXHAUSTED, QUICK_STEPS
from tilework.native.simd import LOG_CEILING
from tilework.runtime.child import killable
from tilework.runtime.limits import running_threads
from tilework.runtime.settings import current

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
    bound = cost if bound is None else max(int(bound), 0)
    return Best(from_moves(problem.lowering, moves), cost, bound)


def _filled(outcome: object) -> Best | None:
    return Best(outcome, 0, 0) if isinstance(outcome, Tiling) else None


def by_trominoes(ask: Ask) -> Best | None:
    return _filled(constructions.by_trominoes(Ask(ask.problem.without_gaps())))


def by_repetition(ask: Ask) -> Best | None:
    return _filled(constructions.by_repetition(Ask(ask.problem.without_gaps())))


def by_matching(ask: Ask) -> Best | None:
    problem = ask.problem
    lowering = problem.placements
    if not matching.applies(lowering.cover):
        return None
    moves = matching.largest(lowering.cover, colourings.black_cells(lowering)).moves
    gaps = problem.board.area - 2 * len(moves)
    return Best(from_moves(lowering, moves), gaps, gaps)


def by_flow(ask: Ask) -> Outcome | None:
    cover, black = ask.problem.cover, colourings.black_cells(ask.problem.lowering)
    if not flow.applies(cover, black):
        return None
    moves = killable(lambda: flow.cheapest(cover, black), cover.item_count > 20_000)
    return _of_moves(ask.problem, moves)


def by_reference(ask: Ask) -> Outcome:
    schedule = next(schedules(ask.problem, whole=True))
    backtrace = PlainBacktrace(reference.Walker(schedule, candidate.PLAIN_BUDGET / 2, Least.of))
    moves = schedule.sources[backtrace.cheapest()].tolist() if backtrace.totals else None
    return _of_moves(ask.problem, moves)


def _require_small_costs(problem: Problem) -> None:
    dearest = max((weight.power for weight in problem.cover.weights), default=0)
    if dearest * problem.board.area >= LOG_CEILING:
        raise LimitError(
            "the costs are too large for the sweep: the area times the largest must be below 2^31"
        )


def by_sweep(ask: Ask) -> Outcome | None:
    from tilework.methods import sweeps

    _require_small_costs(ask.problem)
    if (cost := (sweep := sweeps.whole(ask.problem, 2)).cost()) and cost.seconds > _SWEPT_SECONDS:
        return None
    moves = sweep.cheapest()
    return _of_moves(ask.problem, moves and sweep.schedule.sources[moves].tolist())


def by_solver(ask: Ask) -> Outcome:
    """It stops a little before the timeout, to hand over what it has."""
    cover = ask.problem.cover
    margin = min(0.3 + cover.moves.size * 1e-6, (current().timeout or 0) / 3)
    work = functools.partial(
        program.cheapest, cover, current().deadline - margin, running_threads()
    )
    return _of_moves(ask.problem, *killable(work))


def any_tiling(ask: Ask) -> Best:
    """One that a short search finds, with no claim to be the best."""
    with contextlib.suppress(OverBudget):
        steps = QUICK_STEPS + ask.problem.cover.item_count
        solutions = plain.solutions(in_search_order(ask), steps)
        if isinstance(best := _of_moves(ask.problem, next(solutions, None), 0), Best):
            return best
    return Best(None, None, 0)


def by_period(ask: Ask) -> Outcome | None:
    """The cost alone."""
    from tilework.engines.sweep.plans import long_costs
    from tilework.methods import sweeps

    problem = ask.problem
    options = [one for one in schedules(problem) if one.other_slices <= MAX_OTHER_SLICES]
    if not options or problem.counters.tallies > 10**4:
        return None
    cost = long_costs.least_cost(sweeps.best(options, 30, kind="diagrams").sweep)
    return EXHAUSTED if cost is None else Best(None, cost, cost)


def count_by_reference(ask: Ask) -> Candidate[Counts]:
    schedule = next(schedules(ask.problem))
    leasts = reference.count(schedule, None, candidate.PLAIN_BUDGET / 2, Least.of)
    ways = [least.ways if least and least.cost == ask.cost else 0 for least in leasts]
    return Candidate(Estimate("reference"), lambda: ways)


def count_by_sweep(ask: Ask) -> Candidate[Counts]:
    from tilework.engines.sweep import powers
    from tilework.methods import sweeps

    _require_small_costs(problem := ask.problem)
    planes = 2 if ask.modulus else 4 + problem.board.area / 20
    offer = sweeps.best(schedules(problem), planes, limbs=2)
    run = functools.partial(powers.count_at_cost, offer, ask.cost, ask.modulus)
    return Candidate(sweeps.estimate_of(offer, detail=""), ask.saving("cheapest", run))
