"""Recurrences: of a strip, and as a way to count a long box."""

import math
from dataclasses import replace
from fractions import Fraction

from tilework.arithmetic import series
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.engines import reference
from tilework.engines.strip import law, terms
from tilework.engines.sweep.course import cheapest
from tilework.errors import InputError, LimitError
from tilework.model.board import OPEN, Board, describe, is_box, size_text
from tilework.model.orders import schedules, strip_schedules
from tilework.model.problem import Problem
from tilework.model.recurrence import Recurrence, from_terms
from tilework.model.schedule import Schedule
from tilework.questions.route import PLAIN_BUDGET, Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import thread_count

_MAX_OTHER_SLICES = 100_000  # besides the one long run
_PLANES = 30  # a guess at how many primes go through at once


def is_open_strip(board: Board) -> bool:
    return (
        is_box(board) and board.shape.count(OPEN) == 1 and not board.wrap[board.shape.index(OPEN)]
    )


def require_strip(problem: Problem) -> None:
    board = problem.board
    if not is_box(board) or board.shape.count(OPEN) != 1:
        raise InputError(f"this needs a strip with one side N, such as 3xN; not {size_text(board)}")
    if not is_open_strip(board):
        raise InputError("on a ring the long side wraps, so it has no start; ask for its sequence")
    if max((hole[board.shape.index(OPEN)] for hole in board.holes), default=0) > 10_000:
        raise LimitError("a strip's holes must lie within 10,000 of its start")
    if problem.counters.tallies > 10**5:
        raise LimitError("on a strip, the limits on copies may multiply to 100,000 at most")


def recurrence(problem: Problem) -> Recurrence:
    require_strip(problem)
    subject = f"{describe(problem.board)} by {problem.tiles}"
    if 0 in problem.board.shape:
        return from_terms([int(problem.counters.accepts(problem.counters.start))], [1, -1], subject)
    options = list(strip_schedules(problem))
    try:
        first, denominator = law.plain_law(options[0], None, PLAIN_BUDGET)
    except reference.OverBudget:
        transfer = law.Transfer(cheapest(options, _PLANES, endless=True), None)
        first, denominator = _remembered(problem, transfer, None)
    too_short = options[0].length - 1  # for the holes
    return from_terms([0] * too_short + first[too_short:], denominator, subject)


def _remembered(problem: Problem, transfer: law.Transfer, prime: int | None) -> law.Law:
    name = f"{list(transfer.course.schedule.order)} {prime}"
    with Ledger(problem.identity(), "law") as ledger:
        if name + " terms" not in ledger.results:
            found = transfer.law_modulo(prime) if prime else transfer.law()
            ledger.add({name + " terms": found[0], name + " denominator": found[1]})
    return ledger.results[name + " terms"], ledger.results[name + " denominator"]


def is_word_prime(modulus: int | None) -> bool:
    """Large enough for random projections to be safe, and small enough for one plane."""
    return modulus is not None and 2**16 < modulus < WORD and is_prime(modulus)


class _Cut:
    """A box's schedule as a head that ends in its longest run, and the tail after that."""

    def __init__(self, problem: Problem, schedule: Schedule) -> None:
        runs = schedule.runs
        at = max(range(len(runs)), key=lambda index: runs[index][1])
        self.head = replace(schedule, runs=(*runs[:at], (runs[at][0], 1)))
        self.tail: Schedule | None = replace(schedule, runs=runs[at + 1 :])
        self.index = self.head.length - 1 + runs[at][1]
        self.others = schedule.length - runs[at][1]
        axis, rest = schedule.order.axes[0], schedule.length - self.index
        plain = not any(problem.board.wrap[axis : axis + 1]) and not schedule.order.diagonal
        ends = [hole[axis] for hole in problem.board.holes]
        ends = (
            [problem.board.shape[axis] - 1 - x for x in ends]
            if schedule.order.signs[0] < 0
            else ends
        )
        # Where the tail only keeps pieces from sticking out, the flush profile says the same.
        reach = problem.tiles.reach[axis]
        if plain and rest < reach <= runs[at][1] and all(x < self.head.length - 1 for x in ends):
            self.tail, self.index = None, schedule.length


def _cut(problem: Problem) -> _Cut:
    cuts = [_Cut(problem, schedule) for schedule in schedules(problem)]
    return min(
        cuts,
        key=lambda cut: (cut.others > _MAX_OTHER_SLICES, cut.head.order.diagonal, bool(cut.tail)),
    )


def has_one_long_run(problem: Problem) -> bool:
    return _cut(problem).others <= _MAX_OTHER_SLICES


def _term(found: law.Law, index: int, modulus: int | None) -> int:
    if modulus:
        return series.far_term(*found, index, modulus)
    return from_terms(*found, subject="").term(index)


def quick_route(problem: Problem, modulus: int | None) -> Route | None:
    """The route for a strip so narrow that the plain DP finds its law."""
    cut = _cut(problem)
    if cut.others > _MAX_OTHER_SLICES:
        return None
    try:
        found = law.plain_law(cut.head, cut.tail, PLAIN_BUDGET)
    except reference.OverBudget:
        return None
    return Route("recurrence", lambda: [_term(found, cut.index, modulus)], None, None)


def route(problem: Problem, modulus: int | None) -> Route:
    if quick := quick_route(problem, modulus):
        return quick
    cut = _cut(problem)
    if cut.others > _MAX_OTHER_SLICES:
        raise LimitError(
            f"on a board this long, holes must lie within {_MAX_OTHER_SLICES:,} of an end"
        )
    if problem.counters.tallies > 10**4:
        raise LimitError("for a recurrence, the limits on copies may multiply to 10,000 at most")
    prime = modulus if is_word_prime(modulus) else None
    transfer = law.Transfer(cheapest([cut.head], 1 if prime else _PLANES, endless=True), cut.tail)
    if not modulus and transfer.size > 2000 and cut.index > 10**8:
        _refuse_if_exponential(problem, cut)
    order, step = transfer.size / 2, sum(crossing.work for crossing in transfer.lap) / 1e9
    seconds = step * (4 * order if prime else order**2 / 5) / thread_count()

    def run() -> list[int]:
        return [_term(_remembered(problem, transfer, prime), cut.index, modulus)]

    size = 20 * transfer.course.peak + (0 if prime else 12 * order**2)
    return Route("recurrence", run, seconds, size, f"{transfer.size:,} profiles")


def _refuse_if_exponential(problem: Problem, cut: _Cut) -> None:
    """A wide strip's law takes long to find, but a few terms show that the count is too long."""
    span = cut.head.length + 120
    course = terms.course_to([cut.head], span, None, span)
    found = terms.swept_terms(course, range(span + 1), None, Ledger(problem.identity(), "growth"))
    early, late = (max(found[n] for n in range(end - 29, end + 1)) for end in (span - 60, span))
    if early and late > early << 30:
        series.need_digits(int(cut.index * Fraction(math.log10(late // early) / 60)))
