"""Counts by the reference, the sweep and search.

Given a `first` route, each is a check of it: in another order, with checkpoints of its own.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilework.arithmetic.moduli import WORD
from tilework.arrays import I64
from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.errors import LimitError
from tilework.geometry.orders import Order, lengthwise, positions, schedules, unlike
from tilework.geometry.problem import SYMMETRIC, Problem
from tilework.geometry.symmetry import permutation
from tilework.methods import route
from tilework.methods.conditions import is_puzzle, wrong_area
from tilework.methods.route import PLACEMENTS, Route
from tilework.runtime.checkpoint import Ledger, Store
from tilework.runtime.limits import thread_count

SWEEP_KERNELS = "the sweep's own kernels"
_CHECKED_VISITS = 4e6  # the reference takes seconds for so many


def options(problem: Problem, first: Route | None) -> Iterator[Schedule]:
    return unlike(problem, first.order) if first else schedules(problem)


def of_empty_board(problem: Problem, modulus: int | None) -> Route:
    totals = problem.counters.totals({problem.counters.start: 1}, modulus)
    return Route("the empty board", lambda: totals)


def by_area(problem: Problem, modulus: int | None) -> Route | None:
    if not wrong_area(problem):
        return None
    return Route("area", lambda: [0], detail="the pieces cannot add up to it")


def by_reference(problem: Problem, modulus: int | None) -> Route:
    return _reference_route(next(schedules(problem)), modulus)


def _reference_route(schedule: Schedule, modulus: int | None) -> Route:
    seconds = None if schedule.length < 10**9 else 1e-5 * min(schedule.length, 10**100)
    return Route(
        "reference",
        lambda: reference.count(schedule, modulus),
        seconds,
        None,
        order=Order(*schedule.order),
        trusts=(PLACEMENTS, "the reference's own code"),
    )


def by_short_reference(problem: Problem, modulus: int | None) -> Route:
    schedule = next(schedules(problem))
    totals = reference.count(schedule, modulus, route.PLAIN_BUDGET)
    return replace(_reference_route(schedule, modulus), run=lambda: totals, seconds=0.0, bytes=0.0)


def check_by_reference(problem: Problem, modulus: int, first: Route) -> Route | None:
    schedule = next(options(problem, first), None)
    if first.method != "sweep" or first.visits > _CHECKED_VISITS or not schedule:
        return None
    totals = reference.count(schedule, modulus, 25 * _CHECKED_VISITS)
    found = _reference_route(schedule, modulus)
    return replace(found, run=lambda: totals, detail=str(found.order))


def by_sweep(problem: Problem, modulus: int | None, first: Route | None = None) -> Route | None:
    from tilework.engines.sweep import passes
    from tilework.engines.sweep.plan import planes_for
    from tilework.engines.sweep.saved_pass import SavedPass
    from tilework.engines.sweep.sweep import cheapest

    if max(problem.board.shape) > 10**5 and problem.counters.tallies > 10**4:
        raise LimitError("on a board this long, limits on copies may multiply to 10,000 at most")
    if first and (is_puzzle(problem) or not next(options(problem, first), None)):
        return None
    name = "verify" if first else "sweep"
    saved = SavedPass(Store(problem.identity()), f"{name}-pass")
    limbs = planes_for(modulus or 1)
    planes = limbs if modulus else 3 + min(problem.board.area, 10**9) / 40
    begun = schedules(problem, only=Order(*saved.order)) if saved.order else None
    sweep = cheapest(begun or options(problem, first), planes, limbs)

    def run() -> list[int]:
        with Ledger(problem.identity(), name) as ledger:
            return passes.count(sweep, modulus, ledger, saved)

    order = Order(*sweep.schedule.order)
    seconds = sweep.nanoseconds / 1e9 / thread_count() * (1 if (modulus or 0) < WORD else 2)
    return Route(
        "sweep",
        run,
        seconds if sweep.last.flush else 0.0,
        8 * sweep.peak * (limbs if modulus else min(passes.batch_size(sweep), planes)),
        f"{order}, {sweep.peak:,.0f} profiles",
        order,
        sweep.peak,
        sweep.visits,
        (PLACEMENTS, SWEEP_KERNELS),
    )


def by_search(problem: Problem, modulus: int | None, first: Route | None = None) -> Route | None:
    from tilework.engines.search import subtrees
    from tilework.engines.search.ordering import OrderedCover

    order, detail = lengthwise(problem), ""
    if first and first.method == "search":
        if not (other := next(options(problem, first), None)):
            return None
        order = Order(*other.order)
        detail = f"{order}, without symmetry"
    elif first and problem.board.area > 30:
        return None

    def run() -> list[int]:
        ordered = OrderedCover(problem.cover, positions(problem.lowering, order))
        with Ledger(problem.identity(), "search-verify" if first else "search") as ledger:
            totals = subtrees.count(ordered, None if first else _first_piece(problem), ledger)
        return [total % modulus if modulus else total for total in totals]

    trusts = (PLACEMENTS, "the search's own code")
    return Route("search", run, None, 50.0 * problem.cover.moves.size, detail, order, trusts=trusts)


def _first_piece(problem: Problem) -> I64 | None:
    """The images of a one-off tile's placements. It is placed first, once for each class."""
    one_offs = [index for index, tile in enumerate(problem.tiles.tiles) if tile.copies == (1, 1)]
    if not problem.traits <= SYMMETRIC or not one_offs:
        return None
    owners, group = problem.lowering.owners, problem.symmetries()
    tile = min(one_offs, key=lambda t: (owners == t).sum() / sum(g.tiles[t] == t for g in group))
    group = [symmetry for symmetry in group if symmetry.tiles[tile] == tile]
    if len(group) == 1:
        return None
    return np.array([permutation(problem.lowering, g).moves[owners == tile] for g in group])
