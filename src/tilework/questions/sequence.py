"""The counts for many members of a family of boards."""

import bisect
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilework.errors import InputError, LimitError
from tilework.geometry.board import (
    Board,
    has_cell,
    is_family,
    length_forms,
    member,
    open_lengths,
    sides_of,
    size_text,
    with_lengths,
)
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import WEIGHTS
from tilework.methods import table
from tilework.methods.conditions import is_puzzle
from tilework.methods.route import FRESH_PRIME, Route
from tilework.numbers import Integer, read_integer
from tilework.questions.count import (
    Answer,
    Question,
    count,
    estimate,
    require_feasible,
    routes,
    true_weight,
)
from tilework.questions.verify import Verdict, disagreement
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots

MAX_TERMS = 10**6


def require_family(board: Board) -> None:
    if not is_family(board):
        raise InputError(
            f"a sequence needs a family such as 4xN, NxN or aztec:N, not {size_text(board)}"
        )


def lengths_of(count: Integer, start: Integer, step: Integer) -> range:
    count, start = read_integer(count, "the number of terms"), read_integer(start, "the start")
    step = read_integer(step, "the step", least=1)
    if count > MAX_TERMS:
        raise LimitError(f"a sequence may have {MAX_TERMS:,} terms at most")
    return range(start * step, (start + count) * step, step)


def _member(question: Question, n: int) -> Question | None:
    board = member(question.problem.board, n)
    if not board or not all(has_cell(board, cell) for cell in question.problem.given_cells):
        return None
    return replace(question, problem=replace(question.problem, board=board))


def _long_enough(question: Question, lengths: Sequence[int]) -> Sequence[int]:
    """The lengths whose boards have room for the holes."""
    return lengths[bisect.bisect(lengths, False, key=lambda n: bool(_member(question, n))) :]


def sequence(question: Question, lengths: Sequence[int]) -> Iterator[Answer]:
    """An answer for each length, as it is found. They must rise. Too short for a hole counts 0."""
    require_family(question.problem.board)
    real = _long_enough(question, lengths)
    for _ in range(len(lengths) - len(real)):
        yield Answer([] if question.problem.tracked else [0], "too short", Verdict("definition"))
    if route := _along_strip(question, real):
        require_feasible(route, question)
        for length, total in zip(real, route.run(), strict=True):
            alone = _member(question, length) if "fractions" in question.problem.traits else None
            answer = Answer([true_weight(alone, total) if alone else total], route.method)
            yield _verified(question, length, answer) if question.verify else answer
    elif cluster_slots() and not question.verify and not question.problem.traits & WEIGHTS:
        jobs = len(real)
        while jobs and _needs_shards(question, real[jobs - 1]):
            jobs -= 1
        yield from _on_cluster(question, real[:jobs])
        yield from (_count_member(question, length) for length in real[jobs:])
    else:
        yield from (_count_member(question, length) for length in real)


def in_any_order(question: Question, lengths: Sequence[int]) -> list[Answer]:
    rising = sorted(set(lengths))
    answers = dict(zip(rising, sequence(question, rising), strict=True))
    return [answers[length] for length in lengths]


def estimate_terms(question: Question, lengths: Sequence[int]) -> list[Route]:
    """The route for all the terms of a strip. Of another family, those for its last term."""
    require_family(question.problem.board)
    real = _long_enough(question, lengths)
    if route := _along_strip(question, real):
        return [route]
    if not real or not (last := _member(question, real[-1])):
        raise InputError("an estimate is for the last term, and that has no board")
    return estimate(last)


def _count_member(question: Question, length: int) -> Answer:
    tick()
    alone = _member(question, length)
    assert alone
    return count(alone)


def _along_strip(question: Question, lengths: Sequence[int]) -> Route | None:
    """All terms at once, where one sweep or one recurrence is the quicker way."""
    if len(forms := length_forms(question.problem.board)) == 1 and forms != ((1, 0),):
        plain = replace(question.problem, board=with_lengths(question.problem.board, ()))
        longer = [open_lengths(question.problem.board, n)[0] for n in lengths]
        return _along_strip(replace(question, problem=plain), longer)
    problem, method = question.problem, question.method
    if not lengths or question.symmetry or 0 in sides_of(problem.board):
        return None
    if not any(table.candidates(table.TERMS, problem, method)):
        return None
    if method == "auto" and _quicker_alone(question, lengths):
        return None
    route: Route = table.answer(table.TERMS, problem, lengths, question.modulus, name=method)
    return route


def _quicker_alone(question: Question, lengths: Sequence[int]) -> bool:
    width = max(side for side in sides_of(question.problem.board) if side != OPEN)
    last = _member(question, lengths[-1])
    if not last or lengths[-1] < width or len(lengths) < 3 or is_puzzle(last.problem):
        return True
    has_formula = any(table.candidates(table.COUNT, last.problem, "kasteleyn"))
    return has_formula and (width > 14 or lengths[-1] > 10**5 + 50 * len(lengths))


def _verified(question: Question, length: int, answer: Answer) -> Answer:
    """A term read off a strip is checked by counting its own board, and checking that."""
    modulus = question.modulus or FRESH_PRIME
    alone = _count_member(replace(question, modulus=modulus, method="auto"), length)
    total = answer.counts[0]
    if (alone.counts[0] * total.denominator - total.numerator) % modulus:
        raise disagreement(f"{answer.method} and {alone.method} differ at N = {length}")
    return replace(answer, verdict=alone.verdict)


def _needs_shards(question: Question, length: int) -> bool:
    """Then the term is too large to be one worker's job."""
    alone = _member(question, length)
    return bool(alone and any(route.sharing for route in routes(alone)))


def _on_cluster(question: Question, lengths: Sequence[int]) -> list[Answer]:
    """Each term is a job, the largest first."""
    identity = f"{question.problem.identity()} {question.symmetry} {question.modulus or 0:#x}"
    jobs = {hex(length): length for length in reversed(lengths)}
    with Ledger(identity, "members") as ledger:
        found = complete(ledger, functools.partial(_counts_of, question), jobs, "counting terms")
    members = filter(None, (_member(question, length) for length in lengths))
    return [
        Answer([*counts], "one job a term", None, alone.problem.counters)
        for alone, counts in zip(members, reversed(found), strict=True)
    ]


def _counts_of(question: Question, length: int) -> list[int]:
    return list(map(int, _count_member(question, length).counts))
