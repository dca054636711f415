"""How many tilings there are: Burnside's lemma on top of the routes, and verification."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from tilework.arithmetic.text import brief
from tilework.errors import CheckFailed, InputError, LimitError, OutOfTime
from tilework.model.problem import Problem
from tilework.model.symmetry import Symmetry, symmetries
from tilework.questions import routes
from tilework.questions.route import Route
from tilework.runtime.limits import show_seconds

FRESH_PRIME = 2**30 - 35  # below every prime that an exact count is made from
_MAX_SECONDS = 10 * 365 * 86_400


@dataclass(frozen=True)
class Question:
    problem: Problem
    modulus: int | None = None
    symmetry: str | None = None  # "all" or "rotation"
    method: str = "auto"
    verify: bool = False


@dataclass(frozen=True)
class Answer:
    counts: list[int]  # one, or one for each number of the tracked tile
    method: str
    verified: str | None = None  # by which route, if one was asked for and there is one


def group_of(problem: Problem, symmetry: str | None) -> list[Symmetry]:
    found = symmetries(problem.board, problem.tiles, problem.tracked) if symmetry else []
    return [own for own in found if symmetry == "all" or own.motion.is_rotation]


def _parts(question: Question) -> tuple[list[Problem], int | None]:
    """The problems whose counts are to be averaged, and the modulus that leaves room to divide."""
    problem = question.problem
    if question.symmetry and question.method in ("kasteleyn", "recurrence"):
        raise InputError(f"--method {question.method} cannot count up to symmetry")
    group = group_of(problem, question.symmetry) if problem.board.area else []
    parts = [problem, *(replace(problem, fixed_by=own) for own in group[1:])]
    return parts, question.modulus and question.modulus * len(parts)


def estimate(question: Question) -> list[Route]:
    parts, modulus = _parts(question)
    return [routes.route(part, modulus, question.method) for part in parts]


def count(question: Question) -> Answer:
    parts, modulus = _parts(question)
    for part in parts[1:2]:
        part.cover  # noqa: B018  # if this is too large, say so before the long count
    counts, methods, checks = [], [], []
    for part in parts:
        chosen = routes.route(part, modulus, question.method)
        if (chosen.seconds or 0) > _MAX_SECONDS:
            advice = "a smaller board" if modulus else "--mod"
            advice += "" if question.method == "auto" else ", or leave out --method"
            raise LimitError(
                f"the {chosen.method} would take about {show_seconds(chosen.seconds or 0)}; "
                f"try {advice}"
            )
        counts.append(chosen.run())
        methods.append(str(chosen))
        if question.verify:
            checks.append(_verify(part, modulus, chosen, counts[-1]))
    totals = []
    for column in zip_longest(*counts, fillvalue=0):
        total, rest = divmod(sum(column) % modulus if modulus else sum(column), len(parts))
        if rest:
            raise CheckFailed("the counts of symmetric tilings do not add up to whole classes")
        totals.append(total)
    while question.problem.tracked and totals and not totals[-1]:
        totals.pop()
    method = methods[0] + f", and Burnside's lemma over {len(parts)} symmetries" * (len(parts) > 1)
    return Answer(totals, method, checks[0] if checks and all(checks) else None)


def _verify(problem: Problem, modulus: int | None, first: Route, counts: list[int]) -> str | None:
    """Count again another way, and name it. An exact count is checked modulo a fresh prime."""
    fresh = modulus or FRESH_PRIME
    for second in _other_routes(problem, fresh, first):
        if (second.seconds or 0) > 120 + 10 * (first.seconds or 0):
            continue
        name = str(second) + ("" if modulus else f" modulo {fresh}")
        for one, other in zip_longest(counts, second.run(), fillvalue=0):
            if one % fresh != other:
                raise CheckFailed(
                    f"VERIFICATION FAILED: {first} gives {brief(one % fresh)}, but {name} gives "
                    f"{brief(other)}; trust neither, and please report this"
                )
        return name
    return None


def _other_routes(problem: Problem, modulus: int, first: Route) -> Iterator[Route]:
    if not problem.board.area:
        return
    sweep = partial(routes.by_sweep, avoid=first.order)
    options = [partial(routes.by_search, check=True)] if first.method == "search" else [sweep]
    if first.method == "search" and not routes.is_puzzle(problem):
        options.insert(0, sweep)
    if (
        routes.is_strip(problem)
        and first.method != "recurrence"
        and max(problem.board.shape) > routes.LONG
    ):
        options.append(partial(routes.by_recurrence))
    if routes.is_dimer(problem):
        exact_product = first.detail == "product" and modulus == FRESH_PRIME
        if first.method != "kasteleyn":
            options.insert(0, partial(routes.by_kasteleyn))
        elif first.detail != "determinant":
            options.append(partial(routes.by_kasteleyn, determinant=True))
            options += [partial(_by_resultant)] * exact_product
    for option in options:
        try:
            yield option(problem, modulus)
        except OutOfTime:
            raise
        except LimitError:
            continue


def _by_resultant(problem: Problem, modulus: int) -> Route:
    """Modulo a prime the product is a resultant, which shares no code with the exact kernel."""
    return replace(routes.by_kasteleyn(problem, modulus), detail="resultant")
