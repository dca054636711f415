"""The counts for many members of a family of boards."""

import bisect
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilework.errors import InputError, LimitError
from tilework.geometry.board import Board
from tilework.geometry.traits import WEIGHTS, Trait
from tilework.methods import choose, table
from tilework.methods.candidate import Ask, Estimate, terms_of
from tilework.numbers import Integer, read_integer
from tilework.questions.counts.count import Answer, Question, count, estimates, true_weights
from tilework.questions.counts.verify import FRESH_PRIME, Verdict, disagreement
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots

MAX_TERMS = 10**6


def require_family(board: Board) -> None:
    if not board.is_family:
        raise InputError(
            f"a sequence needs a family such as 4xN, NxN or aztec:N, not {board.size_text}"
        )


def lengths_of(count: Integer, start: Integer, step: Integer) -> range:
    count, start = read_integer(count, "the number of terms"), read_integer(start, "the start")
    step = read_integer(step, "the step", least=1)
    if count > MAX_TERMS:
        raise LimitError(f"a sequence may have {MAX_TERMS:,} terms at most")
    return range(start * step, (start + count) * step, step)


def _member(question: Question, n: int) -> Question | None:
    board = question.problem.board.at(n)
    if not board or not all(board.has_cell(cell) for cell in question.problem.needed_cells):
        return None
    if question.problem.pipes and not board.area:
        return None
    return replace(question, problem=replace(question.problem, board=board))


def _long_enough(question: Question, lengths: Sequence[int]) -> Sequence[int]:
    """The lengths whose boards have room for the holes."""
    return lengths[bisect.bisect(lengths, False, key=lambda n: bool(_member(question, n))) :]


def sequence(question: Question, lengths: Sequence[int]) -> Iterator[Answer]:
    """An answer for each length, as it is found. They must rise. Too short for a hole counts 0."""
    require_family(question.problem.board)
    real = _long_enough(question, lengths)
    yield from [Answer({}, "too short", Verdict("definition"))] * (len(lengths) - len(real))
    ask = _along_strip(question, real)
    if outcome := ask and choose.attempt(table.TERMS, ask, question.method):
        for length, total in zip(real, outcome.value, strict=True):
            has_fractions = Trait.FRACTIONS in question.problem.traits
            alone = _at(question, length) if has_fractions else question
            answer = Answer(true_weights(alone, {0: total}), outcome.estimate.method)
            yield _verified(question, length, answer) if question.verify else answer
        return
    jobs = 0
    if cluster_slots() and not question.verify and not question.problem.traits & WEIGHTS:
        jobs = len(real)
        while jobs and any(figures.sharing for figures in estimates(_at(question, real[jobs - 1]))):
            jobs -= 1  # a term in shards is too large to be one worker's job
        yield from _on_cluster(question, real[:jobs])
    yield from (_count_at(question, length) for length in real[jobs:])


def in_any_order(question: Question, lengths: Sequence[int]) -> list[Answer]:
    rising = sorted(set(lengths))
    answers = dict(zip(rising, sequence(question, rising), strict=True))
    return [answers[length] for length in lengths]


def estimate_terms(question: Question, lengths: Sequence[int]) -> list[Estimate]:
    """The figures for all the terms of a strip. Of another family, those for its last term."""
    require_family(question.problem.board)
    if not (real := _long_enough(question, lengths)):
        raise InputError("an estimate is for the last term, and that has no board")
    if (ask := _along_strip(question, real)) and choose.has_rows(table.TERMS, ask, question.method):
        return [choose.estimate(table.TERMS, ask, question.method)]
    return estimates(_at(question, real[-1]))


def _at(question: Question, length: int) -> Question:
    alone = _member(question, length)
    assert alone
    return alone


def _count_at(question: Question, length: int) -> Answer:
    tick()
    return count(_at(question, length))


def _along_strip(question: Question, lengths: Sequence[int]) -> Ask | None:
    """The ask for all terms at once, if the family has one side that grows."""
    problem, board = question.problem, question.problem.board
    if not lengths or question.symmetry or 0 in board.sides or len(board.length_forms) > 1:
        return None
    if board.has_linear_sides:
        lengths = [board.open_lengths(n)[0] for n in lengths]
    return Ask(replace(problem, board=board.with_lengths(())), question.modulus, lengths)


def _verified(question: Question, length: int, answer: Answer) -> Answer:
    """A term read off a strip is checked by counting its own board, and checking that."""
    modulus = question.modulus or FRESH_PRIME
    alone = _count_at(replace(question, modulus=modulus, method="auto"), length)
    total = answer.total
    if (alone.total * total.denominator - total.numerator) % modulus:
        raise disagreement(f"{answer.method} and {alone.method} differ at N = {length}")
    return replace(answer, verdict=alone.verdict)


def _on_cluster(question: Question, lengths: Sequence[int]) -> list[Answer]:
    """Each term is a job, the largest first."""
    identity = f"{question.problem.identity()} {question.symmetry} {question.modulus or 0:#x}"
    jobs = {hex(length): length for length in reversed(lengths)}
    with Ledger(identity, "members") as ledger:
        counted = complete(ledger, functools.partial(_counts_of, question), jobs, "counting terms")
    return [
        Answer(terms_of(counts), "one job a term", None, _at(question, length).problem.counters)
        for length, counts in zip(lengths, reversed(counted), strict=True)
    ]


def _counts_of(question: Question, length: int) -> list[int]:
    return list(map(int, _count_at(question, length).counts))
