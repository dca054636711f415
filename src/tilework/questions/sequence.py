"""The counts for many members of a family of boards."""

import functools
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilework.arithmetic.text import Integer, read_integer
from tilework.engines import reference
from tilework.engines.strip import terms
from tilework.errors import CheckFailed, InputError, LimitError
from tilework.model.board import OPEN, is_family, member, size_text
from tilework.model.orders import strip_schedules
from tilework.questions import laws, routes
from tilework.questions.count import FRESH_PRIME, Answer, Question, count
from tilework.questions.route import PLAIN_BUDGET
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.jobs import cluster_slots, run_jobs
from tilework.runtime.limits import tick

MAX_TERMS = 10**6


def lengths_of(question: Question, count: Integer, start: Integer, step: Integer) -> range:
    if not is_family(question.problem.board):
        raise InputError(
            f"a sequence needs a family such as 4xN, NxN or aztec:N, "
            f"not {size_text(question.problem.board)}"
        )
    count, start = read_integer(count, "the number of terms"), read_integer(start, "the start")
    step = read_integer(step, "the step", least=1)
    if count > MAX_TERMS:
        raise LimitError(f"a sequence may have {MAX_TERMS:,} terms at most")
    return range(start * step, (start + count) * step, step)


def member_question(question: Question, n: int) -> Question | None:
    board = member(question.problem.board, n)
    return replace(question, problem=replace(question.problem, board=board)) if board else None


def sequence(question: Question, lengths: Sequence[int]) -> Iterator[Answer]:
    """An answer for each length in turn. Boards too small for their holes count 0."""
    members = {n: member_question(question, n) for n in lengths}
    real = {n: own for n, own in members.items() if own}
    known = _along_strip(question, real) if real else {}
    if not known and cluster_slots() and not question.verify:
        known = _on_cluster(question, real)
    for n in lengths:
        tick()
        if n not in known:
            own = members[n]
            known[n] = (
                count(own)
                if own
                else Answer([] if question.problem.tracked else [0], "too short", "its size")
            )
        yield known[n]


def _along_strip(question: Question, members: dict[int, Question]) -> dict[int, Answer]:
    """All terms at once, where one sweep or one recurrence is the quicker way; else nothing."""
    problem, method, last = question.problem, question.method, max(members)
    if not laws.is_open_strip(problem.board) or question.symmetry or problem.tracked:
        return {}
    width = max(side for side in problem.board.shape if side != OPEN)
    if method in ("kasteleyn", "search") or 0 in problem.board.shape:
        return {}
    if method == "auto" and (
        last < width
        or len(members) < 3
        or routes.is_puzzle(members[last].problem)
        or (routes.is_dimer(members[last].problem) and (width > 14 or last > 10**5))
    ):
        return {}
    if method == "recurrence" or (method == "auto" and last > 20 * len(members) + 100_000):
        law = laws.recurrence(problem)
        found, method = {n: law.term(n, question.modulus) for n in members}, "recurrence"
    else:
        found, method = _swept(question, members)
    answers = {n: Answer([value], method) for n, value in found.items()}
    if question.verify:
        answers = {n: _verified(members[n], answer) for n, answer in answers.items()}
    return answers


def _swept(question: Question, members: dict[int, Question]) -> tuple[dict[int, int], str]:
    problem, modulus, last = question.problem, question.modulus, max(members)
    if last > 10**9:
        raise LimitError("a sweep reaches lengths of 10^9 at most; try --method recurrence")
    options = list(strip_schedules(problem))
    if question.method == "reference":
        return terms.plain_terms(options[0], members, modulus), "reference"
    if question.method == "auto":
        try:
            return terms.plain_terms(options[0], members, modulus, PLAIN_BUDGET), "reference"
        except reference.OverBudget:
            pass
    course = terms.course_to(options, last, modulus, members[last].problem.board.area)
    with Ledger(f"{problem.identity()} at {_digest(sorted(members))}", "terms") as ledger:
        return terms.swept_terms(course, members, modulus, ledger), "sweep"


def _digest(lengths: list[int]) -> str:
    return hashlib.sha256(repr(lengths).encode()).hexdigest()


def _verified(question: Question, answer: Answer) -> Answer:
    """A term read off a strip is checked by counting its own board, and checking that."""
    modulus = question.modulus or FRESH_PRIME
    alone = count(replace(question, modulus=modulus, method="auto"))
    if alone.counts[0] != answer.counts[0] % modulus:
        raise CheckFailed(
            f"VERIFICATION FAILED: {answer.method} and {alone.method} differ on "
            f"{size_text(question.problem.board)}; trust neither, and please report this"
        )
    independent = alone.verified or not alone.method.startswith(answer.method)
    return replace(answer, verified="a count of each board alone" if independent else None)


def _on_cluster(question: Question, members: dict[int, Question]) -> dict[int, Answer]:
    """Each term is a job, the largest first."""
    identity = f"{question.problem.identity()} {question.symmetry} {question.modulus or 0:#x}"
    with Ledger(identity, "members") as ledger:
        missing = [n for n in sorted(members, reverse=True) if hex(n) not in ledger.results]
        run_jobs(functools.partial(_member_counts, question), missing, ledger.add, "counting terms")
    return {n: Answer(ledger.results[hex(n)], "one job a term") for n in members}


def _member_counts(question: Question, n: int) -> Results:
    own = member_question(question, n)
    assert own
    return {hex(n): count(own).counts}
