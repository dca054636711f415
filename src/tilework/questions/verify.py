"""Checking a count by a second route, and saying what that leaves unchecked."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tilework.errors import CheckFailed, Refusal
from tilework.geometry.problem import Problem
from tilework.methods import table
from tilework.methods.route import FRESH_PRIME, Route
from tilework.numbers import brief
from tilework.runtime.rivals import within


class Verdict(NamedTuple):
    route: str
    unchecked: tuple[str, ...] = ()  # what both routes rest on


def combined(verdicts: Sequence[Verdict | None], *unchecked: str) -> Verdict | None:
    """One verdict for several counts, if each has one."""
    given = [verdict for verdict in verdicts if verdict]
    if not given or len(given) < len(verdicts):
        return None
    shared = [part for verdict in given for part in verdict.unchecked]
    return Verdict(given[0].route, tuple(dict.fromkeys([*shared, *unchecked])))


def verify(
    problem: Problem, modulus: int | None, first: Route, counts: list[int]
) -> Verdict | None:
    """Count again another way. An exact count is checked modulo a fresh prime."""
    if not problem.board.area:
        return Verdict("definition")
    fresh, patience = modulus or FRESH_PRIME, 120 + 30 * (first.seconds or 0)
    for second in _other_routes(problem, fresh, first):
        if (second.seconds or 0) > patience or (found := within(3 * patience, second.run)) is None:
            continue
        name = str(second) if modulus else f"{second} modulo {fresh}"
        for one, other in zip_longest(counts, found, fillvalue=0):
            if one % fresh != other:
                raise disagreement(
                    f"{first} gives {brief(one % fresh)}, but {name} gives {brief(other)}"
                )
        return Verdict(
            name, tuple(dict.fromkeys(own for own in first.trusts if own in second.trusts))
        )
    return None


def disagreement(words: str) -> CheckFailed:
    return CheckFailed(f"VERIFICATION FAILED: {words}; trust neither, and please report this")


def _other_routes(problem: Problem, modulus: int, first: Route) -> Iterator[Route]:
    for method in table.candidates(table.VERIFY, problem):
        with Refusal() as refused:
            route = method.run(problem, modulus, first)
        if not refused.error and route:
            yield route
