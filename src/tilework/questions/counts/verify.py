"""Checking a count by a second route, and saying what that leaves unchecked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilework.errors import CheckFailed
from tilework.methods import choose, table
from tilework.methods.candidate import Ask, terms_of
from tilework.numbers import brief
from tilework.runtime.rivals import within

FRESH_PRIME = 2**30 - 35  # it is below every prime that an exact count is made from


UNVERIFIED = "no second route that differs in substance is in reach"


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


def verify(ask: Ask, counts: Mapping[int, int]) -> Verdict | None:
    """Count again by another method. An exact count is checked modulo a fresh prime."""
    if not ask.problem.board.area or not (first := ask.first):
        return Verdict("definition")
    fresh, patience = ask.modulus or FRESH_PRIME, 120 + 30 * (first.seconds or 0)
    for offer in choose.offers(table.VERIFY, replace(ask, modulus=fresh)):
        second = offer.estimate
        recounted = within(3 * patience, offer.run) if (second.seconds or 0) <= patience else None
        if recounted is None:
            continue
        name = str(second) if ask.modulus else f"{second} modulo {fresh}"
        others = terms_of(recounted)
        for index in {*counts, *others}:
            if (one := counts.get(index, 0) % fresh) != (other := others.get(index, 0) % fresh):
                raise disagreement(f"{first} gives {brief(one)}, but {name} gives {brief(other)}")
        shared: list[str] = [part for part in first.rests_on if part in second.rests_on]
        if ask.problem.pipes and "reference" not in (first.method, second.method):
            shared.append("the signs that cancel stray loops")
        return Verdict(name, tuple(shared))
    return None


def disagreement(words: str) -> CheckFailed:
    return CheckFailed(f"VERIFICATION FAILED: {words}; trust neither, and please report this")
