"""Counts by the simplest means, and by the reference.

Given a `first` route, a method is a check of it: in another order, with checkpoints of its own.
"""

from collections.abc import Iterator
from dataclasses import replace

from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.geometry.orders import Order, schedules, unlike
from tilework.geometry.problem import Problem
from tilework.methods import route
from tilework.methods.conditions import wrong_area
from tilework.methods.route import PLACEMENTS, SCHEDULES, Route

_CHECKED_VISITS = 1.5e6  # the reference takes a few seconds for so many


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
        trusts=(PLACEMENTS, SCHEDULES, "the reference's own code"),
    )


def by_short_reference(problem: Problem, modulus: int | None) -> Route:
    schedule = next(schedules(problem))
    totals = reference.count(schedule, modulus, route.PLAIN_BUDGET)
    return replace(_reference_route(schedule, modulus), run=lambda: totals, seconds=0.0, bytes=0.0)


def check_by_reference(problem: Problem, modulus: int, first: Route) -> Route | None:
    schedule = next(options(problem, first), None)
    if first.method != "sweep" or first.visits > _CHECKED_VISITS or not schedule:
        return None
    totals = reference.count(schedule, modulus, 10 * _CHECKED_VISITS)
    found = _reference_route(schedule, modulus)
    return replace(found, run=lambda: totals, detail=str(found.order))
