"""Counts by the simplest means, and by the reference."""

import functools
from collections.abc import Iterator

from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.geometry.orders import Order, schedules, unlike
from tilework.geometry.problem import Problem
from tilework.methods import candidate
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part
from tilework.methods.conditions import wrong_area
from tilework.methods.joints import followed

PLAIN_PARTS = Part.PLACEMENTS, Part.SCHEDULES, Part.REFERENCE
_CHECKED_VISITS = 1.5e6  # the reference takes a few seconds for so many
_CHECKED_AREA = 100  # or to follow the pipes over so many cells


def schedules_for(ask: Ask) -> Iterator[Schedule]:
    """For a check, those that are unlike the first method's."""
    return unlike(ask.problem, ask.first.order) if ask.first else schedules(ask.problem)


def plain_schedule(problem: Problem, whole: bool = False) -> Schedule:
    """The one that the reference walks. It follows any pipes, and cancels nothing."""
    return followed(problem) if problem.pipes else next(schedules(problem, whole))


def of_empty_board(ask: Ask) -> Candidate[Counts]:
    ways = {ask.problem.counters.start: int(ask.problem.may_be_empty)}
    totals = ask.problem.counters.totals(ways, ask.modulus)
    return Candidate(Estimate(method="the empty board"), lambda: totals)


def by_area(ask: Ask) -> Candidate[Counts] | None:
    figures = Estimate(method="area", detail="the pieces cannot add up to it")
    return Candidate(figures, lambda: [0]) if wrong_area(ask.problem) else None


def _estimate(schedule: Schedule, seconds: float | None, detail: str = "") -> Estimate:
    size, order = 0 if seconds == 0 else None, Order(*schedule.order)
    return Estimate("reference", detail, seconds, size, order=order, rests_on=PLAIN_PARTS)


def by_reference(ask: Ask) -> Candidate[Counts]:
    """It holds only the counts that are not zero."""
    schedule = plain_schedule(ask.problem)
    seconds = None if schedule.length < 10**9 else 1e-5 * min(schedule.length, 10**100)
    ends = functools.partial(reference.ends, schedule, ask.modulus)
    return Candidate(_estimate(schedule, seconds), lambda: schedule.counters.by_index(ends()))


def by_short_reference(ask: Ask) -> Candidate[Counts]:
    schedule = plain_schedule(ask.problem)
    totals = reference.count(schedule, ask.modulus, candidate.PLAIN_BUDGET)
    return Candidate(_estimate(schedule, 0), lambda: totals)


def check_by_reference(ask: Ask) -> Candidate[Counts] | None:
    assert ask.first
    pipes, area = ask.problem.pipes, ask.problem.board.area
    is_small = area <= _CHECKED_AREA if pipes else ask.first.visits <= _CHECKED_VISITS
    if ask.first.method != "sweep" or not is_small:
        return None
    if not (schedule := followed(ask.problem) if pipes else next(schedules_for(ask), None)):
        return None
    totals = reference.count(schedule, ask.modulus, 10 * _CHECKED_VISITS)
    return Candidate(_estimate(schedule, 0, str(Order(*schedule.order))), lambda: totals)
