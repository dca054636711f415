"""How many tilings there are."""

import functools
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from tilework.arithmetic.digits import divided, require_invertible
from tilework.cover.counters import Counters
from tilework.errors import LimitError
from tilework.geometry.problem import Problem
from tilework.methods import table
from tilework.methods.route import Route
from tilework.numbers import Number
from tilework.questions import burnside
from tilework.questions.verify import Verdict, combined, verify
from tilework.runtime.limits import free_garbage, show_seconds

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
    counts: list[Number]  # one, or one for each index of the tracked digits
    method: str
    verdict: Verdict | None = None  # if a check was asked for, and there is one
    counters: Counters = Counters(())  # which say what each index stands for


def route_for(problem: Problem, modulus: int | None, method: str) -> Route:
    route: Route = table.attempt(table.EMPTY, problem, modulus)
    return route or table.answer(table.COUNT, problem, modulus, name=method)


def _parts(question: Question) -> tuple[list[burnside.Part], int | None]:
    """The problems whose counts are to be averaged, and a modulus that leaves room to divide."""
    require_invertible(question.problem.scales.unit, question.modulus)
    parts = burnside.parts(question.problem, question.symmetry)
    last = replace(parts[-1].problem, costs=None) if question.problem.costs else parts[-1].problem
    if not any(table.candidates(table.COUNT, last, question.method)):
        raise table.refusal(table.COUNT, last, question.method)
    return parts, question.modulus and question.modulus * sum(part.weight for part in parts)


def routes(question: Question) -> Iterator[Route]:
    parts, modulus = _parts(question)
    return (route_for(part.problem, modulus, question.method) for part in parts)


def estimate(question: Question) -> list[Route]:
    parts, modulus = _parts(question)
    return [
        estimated(functools.partial(route_for, part.problem, modulus, question.method))
        for part in parts
    ]


def estimated(choose: Callable[[], Route]) -> Route:
    """The route with its figures. The time to choose it counts too, as a real run spends it."""
    began = time.monotonic()
    route = choose()
    choosing = time.monotonic() - began
    route = route.estimate() if route.estimate else route
    return route if route.seconds is None else replace(route, seconds=route.seconds + choosing)


def count(
    question: Question, choose: Callable[[Problem, int | None], Route] | None = None
) -> Answer:
    """`choose` gives the route for each part, where something else than all tilings is counted."""
    parts, modulus = _parts(question)
    counts, methods, verdicts = [], [], []
    for problem, _ in parts:
        free_garbage()
        route = choose(problem, modulus) if choose else route_for(problem, modulus, question.method)
        require_feasible(route, question)
        counts.append(list(route.run()))
        methods.append(str(route))
        if question.verify:
            verdicts.append(verify(problem, modulus, route, counts[-1]))
    totals, method = burnside.average(parts, counts, modulus), methods[0]
    while question.problem.tracked and totals and not totals[-1]:
        totals.pop()
    if question.verify:
        verdicts[0] = _with_statement(question, counts[0], verdicts[0])
    verdict = combined(verdicts)
    if len(parts) > 1:
        method += f", and Burnside's lemma over {sum(part.weight for part in parts)} symmetries"
        verdict = combined(verdicts, "the symmetric tilings and their average")
    weights = [true_weight(question, total) for total in totals]
    return Answer(weights, method, verdict, question.problem.counters)


def _with_statement(
    question: Question, totals: list[int], verdict: Verdict | None
) -> Verdict | None:
    from tilework.questions import statement

    def plain_count(small: Problem) -> list[Number]:
        return count(Question(small, method="reference")).counts

    modulus = question.modulus
    counts = [true_weight(question, total % modulus if modulus else total) for total in totals]
    return statement.checked(question.problem, modulus, counts, verdict, plain_count)


def true_weight(question: Question, total: int) -> Number:
    """From the sum under the cover's weights, which are whole."""
    problem = question.problem
    return divided(total, problem.scales.unit, problem.board.area, question.modulus)


def require_feasible(route: Route, question: Question) -> None:
    if (route.seconds or 0) > _MAX_SECONDS:
        advice = "try a smaller board"
        if question.method != "auto":
            advice += ", or leave out {method}"
        wait = show_seconds(route.seconds or 0)
        raise LimitError(f"the {route.method} would take about {wait}", advice)
