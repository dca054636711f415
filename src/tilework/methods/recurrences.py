"""Recurrences: of a strip, and as a way to count a long box."""

import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from tilework.arithmetic import series
from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.moduli import is_word_prime
from tilework.arithmetic.recurrence import Recurrence, from_terms
from tilework.cover.schedule import Schedule
from tilework.engines.strip.recurrences import Series, TransferMatrix, plain_series
from tilework.engines.sweep.offers import Offer
from tilework.errors import InputError, LimitError
from tilework.geometry.orders import Order, has_even_slices, is_folded, strip_schedules
from tilework.geometry.problem import Problem
from tilework.methods import candidate, sweeps
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part
from tilework.methods.conditions import MAX_OTHER_SLICES
from tilework.methods.counts import PLAIN_PARTS, schedules_for
from tilework.runtime.checkpoint import Ledger
from tilework.stored import order_name

_MAX_TALLIES = 10**4
_WALKED_SLICES = 1000  # past so many, it is quicker to jump over them too
_PLANES = 30  # a guess at how many primes go through at once


def of_strip_by_reference(ask: Ask) -> Recurrence:
    problem = ask.problem
    if 0 in problem.board.sides:
        return _of_strip(problem, Series([int(problem.may_be_empty)], [1, -1]))
    schedule = next(strip_schedules(problem))
    return _of_strip(problem, plain_series(schedule, None, candidate.PLAIN_BUDGET))


def of_strip_by_sweep(ask: Ask) -> Recurrence:
    problem = ask.problem
    sweep = sweeps.best(strip_schedules(problem), _PLANES, endless=True).sweep
    return _of_strip(problem, _remembered(problem, TransferMatrix(sweep, None), None))


def _of_strip(problem: Problem, counts: Series) -> Recurrence:
    too_short = problem.shortest_length
    subject = f"{problem.board.description} by {problem.pieces_text}"
    return from_terms([0] * too_short + counts.terms[too_short:], counts.denominator, subject)


def _remembered(problem: Problem, matrix: TransferMatrix, prime: int | None) -> Series:
    name = f"{order_name(matrix.sweep.schedule.order)} {prime}"
    with Ledger(problem.identity(), "law") as ledger:
        if name + " terms" not in ledger.results:
            counts = matrix.modulo(prime) if prime else matrix.exactly()
            ledger.add({name + " terms": counts.terms, name + " denominator": counts.denominator})
    return Series(ledger.results[name + " terms"], ledger.results[name + " denominator"])


class _LongBox:
    """A box's schedule as a head that ends in its longest run, and the tail after that."""

    def __init__(self, problem: Problem, schedule: Schedule) -> None:
        runs, board, at = schedule.runs, problem.board, schedule.longest
        self.order = Order(*schedule.order)
        self.head = replace(schedule, runs=(*runs[:at], (runs[at][0], 1)))
        self.tail: Schedule | None = replace(schedule, runs=runs[at + 1 :])
        self.index = self.head.length - 1 + runs[at][1]
        self.others = schedule.other_slices
        self.has_one_long_run = self.others <= MAX_OTHER_SLICES
        axis, rest = self.order.axes[0], schedule.length - self.index
        if not self.order.runs_along(axis) or board.wrap[axis] or problem.rules or problem.fixed_by:
            return
        holes = list(problem.marked_lines(axis).values())
        if self.order.signs[0] < 0:
            holes = [board.sides[axis] - 1 - x for x in holes]
        # Where the tail only keeps pieces from sticking out, the flush profile says the same.
        reach = problem.tiles.reach[axis]
        if rest < reach <= runs[at][1] and all(x < self.head.length - 1 for x in holes):
            self.tail, self.index = None, schedule.length

    def term(self, counts: Series, modulus: int | None) -> list[int]:
        if modulus:
            return [series.far_term(*counts, self.index, modulus)]
        return [int(from_terms(*counts, subject="").term(self.index))]


def _long_box(ask: Ask) -> _LongBox | None:
    boxes = [_LongBox(ask.problem, schedule) for schedule in schedules_for(ask)]
    boxes.sort(key=lambda box: (not box.has_one_long_run, box.order.diagonal, bool(box.tail)))
    return boxes[0] if boxes else None


def _as_recurrence(figures: Estimate, **changes: Any) -> Estimate:
    rests_on = *figures.rests_on, Part.FAR_TERM
    return replace(figures, method="recurrence", rests_on=rests_on, **changes)


def by_jumps(ask: Ask) -> Candidate[Counts] | None:
    """For several long runs, as between holes."""
    from tilework.engines.strip.jumps import Jumps

    if not (box := ask.shared(_long_box)) or box.others <= _WALKED_SLICES:
        return None
    if not ask.modulus and not box.has_one_long_run:
        cause = (
            f"for an exact count this long, holes must lie within {MAX_OTHER_SLICES:,} of an end"
        )
        raise LimitError(cause, "use {mod}")
    if not ask.modulus or ask.problem.counters.tallies > _MAX_TALLIES:
        return None
    options = (schedule for schedule in schedules_for(ask) if schedule.order == box.order)
    offer = sweeps.best(options, _PLANES, kind="diagrams")
    jumps = Jumps(offer.sweep, ask.modulus)
    figures = sweeps.estimate_of(offer, seconds=jumps.seconds, bytes=20 * offer.sweep.peak)
    return Candidate(_as_recurrence(figures, detail="a jump between holes"), jumps.count)


def by_short_reference(ask: Ask) -> Candidate[Counts] | None:
    """For a strip so narrow that the reference finds its recurrence."""
    if not (box := ask.shared(_long_box)) or not box.has_one_long_run:
        return None
    counts = plain_series(box.head, box.tail, candidate.PLAIN_BUDGET)
    figures = Estimate("", seconds=None, bytes=None, order=box.order, rests_on=PLAIN_PARTS)
    return Candidate(_as_recurrence(figures), lambda: box.term(counts, ask.modulus))


def by_sweep(ask: Ask) -> Candidate[Counts] | None:
    """Its time is judged from the sweep's: order d takes 3d steps modulo a prime."""
    box, modulus = ask.shared(_long_box), ask.modulus
    if not box or not box.has_one_long_run:
        return None
    sweep = sweeps.first_offer(ask).sweep
    order, walked = sweep.steady_size / 2, sweeps.estimate_of(Offer(sweep))
    if not modulus and order > 1000 and box.index > 10**8:
        _refuse_if_exponential(box)
    steps = 3 * order if is_word_prime(modulus) else order**2 / 10 if modulus else 2 * order
    seconds = (walked.seconds or 0) * steps / min(sweep.schedule.length, 10**100)
    size = 20 * sweep.peak + (0 if is_word_prime(modulus) else 12 * order**2)
    figures = _as_recurrence(walked, seconds=seconds, bytes=size, detail="", order=box.order)
    return Candidate(figures, lambda: _term(ask, box, _matrix(ask, box)))


def check_by_sweep(ask: Ask) -> Candidate[Counts] | None:
    if not (box := ask.shared(_long_box)) or not box.has_one_long_run:
        return None
    matrix = _matrix(ask, box)
    step, order = sum(transition.nanoseconds for transition in matrix.cycle) / 1e9, matrix.size / 2
    seconds = step * (4 * order if is_word_prime(ask.modulus) else order**2 / 5)
    figures = _as_recurrence(sweeps.estimate_of(Offer(matrix.sweep)), seconds=seconds, detail="")
    return Candidate(figures, lambda: _term(ask, box, matrix))


def _matrix(ask: Ask, box: _LongBox) -> TransferMatrix:
    if ask.problem.counters.tallies > _MAX_TALLIES:
        raise LimitError("for a recurrence, the limits on copies may multiply to 10,000 at most")
    planes = 1 if is_word_prime(ask.modulus) else _PLANES
    offer = sweeps.best([box.head], planes, endless=True, kind="diagrams" if box.tail else "any")
    return TransferMatrix(offer.sweep, box.tail)


def _term(ask: Ask, box: _LongBox, matrix: TransferMatrix) -> list[int]:
    prime = ask.modulus if is_word_prime(ask.modulus) else None
    return box.term(_remembered(ask.problem, matrix, prime), ask.modulus)


class LongSeries(NamedTuple):
    """The counts of a problem's board at the other lengths of the same parity."""

    series: Series
    slices: int  # the index of its own count
    length: int
    stride: int  # the length that one slice takes
    least: int  # the first index that is a count

    def place(self, length: int) -> int:
        return self.slices - (self.length - length) // self.stride


def series_by_reference(ask: Ask) -> LongSeries:
    return _long_series(ask, lambda box: plain_series(box.head, box.tail, candidate.PLAIN_BUDGET))


def series_by_sweep(ask: Ask) -> LongSeries:
    return _long_series(ask, lambda box: _matrix(ask, box).exactly())


def _long_series(ask: Ask, series_of: Callable[[_LongBox], Series]) -> LongSeries:
    sides = ask.problem.board.sides
    axis = sides.index(max(sides))
    if not has_even_slices(ask.problem, axis) or not (box := ask.shared(_long_box)):
        raise InputError(
            "the symmetric tilings of this strip, or its given pieces, follow no even slices"
        )
    stride = 2 if is_folded(ask.problem, axis) else 1
    return LongSeries(series_of(box), box.index, sides[axis], stride, box.head.length)


def _refuse_if_exponential(box: _LongBox) -> None:
    """A wide strip's recurrence is slow to find, but a few terms show that a count is too long."""
    span = box.head.length + 120
    offer = sweeps.best([box.head.up_to(span)], 3 + span / 40)
    counts = offer.terms(range(span + 1), None, Ledger())
    early, late = (max(counts[end - 29 : end + 1]) for end in (span - 60, span))
    if early and late > early << 30:
        need_digits(int(box.index * Fraction(math.log10(late // early) / 60)))
