"""Recurrences: of a strip, and as a way to count a long box."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from tilework.arithmetic import series
from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.arithmetic.recurrence import Recurrence, from_terms
from tilework.cover.schedule import Schedule
from tilework.engines.strip import terms
from tilework.engines.strip.recurrences import Series, TransferMatrix, plain_series
from tilework.engines.sweep import passes
from tilework.engines.sweep.choosing import by_diagrams, cheapest
from tilework.errors import InputError, LimitError, OverBudget
from tilework.geometry.board import describe, sides_of
from tilework.geometry.orders import Order, has_even_slices, is_folded, strip_schedules
from tilework.geometry.problem import Problem, pieces_text
from tilework.methods import counts, route, sweeps
from tilework.methods.route import PLACEMENTS, SCHEDULES, Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import thread_count

_MAX_OTHER_SLICES = 100_000  # besides the one long run
_HOPELESS_SLICES = 10**12
_WALKED_SLICES = 1000  # past so many, it is quicker to jump over them too
_PLANES = 30  # a guess at how many primes go through at once
_TRUSTS = (PLACEMENTS, SCHEDULES, "the jump to a far term")


def by_reference(problem: Problem) -> Recurrence:
    if 0 in sides_of(problem.board):
        empty = int(problem.counters.accepts(problem.counters.start))
        return _of_strip(problem, Series([empty], [1, -1]))
    schedule = next(strip_schedules(problem))
    return _of_strip(problem, plain_series(schedule, None, route.PLAIN_BUDGET))


def by_sweep(problem: Problem) -> Recurrence:
    sweep = cheapest(strip_schedules(problem), _PLANES, endless=True)
    found = _remembered(problem, TransferMatrix(sweep, None), None)
    return _of_strip(problem, found)


def _of_strip(problem: Problem, found: Series) -> Recurrence:
    too_short, subject = (
        problem.shortest_length,
        f"{describe(problem.board)} by {pieces_text(problem)}",
    )
    return from_terms([0] * too_short + found.terms[too_short:], found.denominator, subject)


def _remembered(problem: Problem, matrix: TransferMatrix, prime: int | None) -> Series:
    order = Order(*matrix.sweep.schedule.order)
    name = f"{list(order if order.midway else order[:3])} {prime}"
    with Ledger(problem.identity(), "law") as ledger:
        if name + " terms" not in ledger.results:
            found = matrix.modulo(prime) if prime else matrix.exactly()
            ledger.add({name + " terms": found.terms, name + " denominator": found.denominator})
    return Series(ledger.results[name + " terms"], ledger.results[name + " denominator"])


def _is_word_prime(modulus: int | None) -> bool:
    """Large enough for random projections to be safe, and small enough for one plane."""
    return modulus is not None and 2**16 < modulus < WORD and is_prime(modulus)


class _LongBox:
    """A box's schedule as a head that ends in its longest run, and the tail after that."""

    def __init__(self, problem: Problem, schedule: Schedule) -> None:
        runs, board = schedule.runs, problem.board
        at = max(range(len(runs)), key=lambda index: runs[index][1])
        self.order = Order(*schedule.order)
        self.head = replace(schedule, runs=(*runs[:at], (runs[at][0], 1)))
        self.tail: Schedule | None = replace(schedule, runs=runs[at + 1 :])
        self.index = self.head.length - 1 + runs[at][1]
        self.others = schedule.length - runs[at][1]
        axis, rest = self.order.axes[0], schedule.length - self.index
        if not self.order.runs_along(axis) or board.wrap[axis] or problem.rules or problem.fixed_by:
            return
        holes = list(problem.marked_lines(axis).values())
        if self.order.signs[0] < 0:
            holes = [sides_of(board)[axis] - 1 - x for x in holes]
        # Where the tail only keeps pieces from sticking out, the flush profile says the same.
        reach = problem.tiles.reach[axis]
        if rest < reach <= runs[at][1] and all(x < self.head.length - 1 for x in holes):
            self.tail, self.index = None, schedule.length

    @property
    def has_one_long_run(self) -> bool:
        return self.others <= _MAX_OTHER_SLICES

    def term(self, found: Series, modulus: int | None) -> list[int]:
        if modulus:
            return [series.far_term(*found, self.index, modulus)]
        return [from_terms(*found, subject="").term(self.index)]


def _long_box(problem: Problem, first: Route | None = None) -> _LongBox | None:
    return min(
        (_LongBox(problem, schedule) for schedule in counts.options(problem, first)),
        key=lambda box: (not box.has_one_long_run, box.order.diagonal, bool(box.tail)),
        default=None,
    )


def count(problem: Problem, modulus: int | None, first: Route | None = None) -> Route | None:
    if not (box := _long_box(problem, first)):
        return None
    if jumping := _jumping_route(problem, box, modulus, first):
        return jumping
    if not box.has_one_long_run:
        raise LimitError(
            f"for an exact count of a board this long, "
            f"holes must lie within {_MAX_OTHER_SLICES:,} of an end",
            "use {mod}",
        )
    return _plain_route(box, modulus) or _swept_route(problem, box, modulus)


def count_if_quicker(problem: Problem, modulus: int | None) -> Route | None:
    """Or else by the sweep. Order d takes about 3d steps modulo a prime, and otherwise d^2 / 10."""
    box = _long_box(problem)
    if box and (jumping := _jumping_route(problem, box, modulus)):
        return jumping
    if box and not modulus and box.others > _HOPELESS_SLICES:
        return count(problem, modulus)  # which says why not
    if not box or not box.has_one_long_run:
        return None
    if plain := _plain_route(box, modulus):
        return plain
    sweep = sweeps.count(problem, modulus)
    order = sweep.profiles / 2
    steps = 3 * order if _is_word_prime(modulus) else order**2 / 10 if modulus else 2 * order
    return _swept_route(problem, box, modulus) if max(sides_of(problem.board)) > steps else sweep


def _jumping_route(
    problem: Problem, box: _LongBox, modulus: int | None, first: Route | None = None
) -> Route | None:
    """For several long runs, as between holes."""
    from tilework.engines.strip.jumps import Jumps

    if not modulus or box.others <= _WALKED_SLICES or problem.counters.tallies > 10**4:
        return None
    if problem.weights and modulus >= WORD:
        return None
    options = (own for own in counts.options(problem, first) if own.order == box.order)
    jumps = Jumps(by_diagrams(options, _PLANES), modulus)
    trusts = (*_TRUSTS, *sweeps.trusted(jumps.sweep))
    size, detail = 20 * jumps.sweep.peak, "a jump between holes"
    return Route("recurrence", jumps.count, jumps.seconds, size, detail, box.order, trusts=trusts)


class LongSeries(NamedTuple):
    """The counts of a problem's board at the other lengths of the same parity."""

    series: Series
    slices: int  # the index of its own count
    length: int
    stride: int  # the length that one slice takes
    least: int  # the first index that is a count

    def place(self, length: int) -> int:
        return self.slices - (self.length - length) // self.stride


def long_series(problem: Problem) -> LongSeries:
    sides = sides_of(problem.board)
    axis = sides.index(max(sides))
    if not has_even_slices(problem, axis):
        raise InputError(
            "the symmetric tilings of this strip, or its given pieces, follow no even slices"
        )
    box = _long_box(problem)
    assert box
    try:
        found = plain_series(box.head, box.tail, route.PLAIN_BUDGET)
    except OverBudget:
        found = TransferMatrix(by_diagrams([box.head], _PLANES, endless=True), box.tail).exactly()
    return LongSeries(
        found, box.index, sides[axis], 2 if is_folded(problem, axis) else 1, box.head.length
    )


def _plain_route(box: _LongBox, modulus: int | None) -> Route | None:
    """For a strip so narrow that the reference finds its recurrence."""
    try:
        found = plain_series(box.head, box.tail, route.PLAIN_BUDGET)
    except OverBudget:
        return None
    trusts = (*_TRUSTS, "the reference's own code")
    return Route(
        "recurrence", lambda: box.term(found, modulus), None, None, order=box.order, trusts=trusts
    )


def _swept_route(problem: Problem, box: _LongBox, modulus: int | None) -> Route:
    if problem.counters.tallies > 10**4:
        raise LimitError("for a recurrence, the limits on copies may multiply to 10,000 at most")
    prime = modulus if _is_word_prime(modulus) else None
    choose = by_diagrams if box.tail else cheapest
    matrix = TransferMatrix(choose([box.head], 1 if prime else _PLANES, endless=True), box.tail)
    if not modulus and matrix.size > 2000 and box.index > 10**8:
        _refuse_if_exponential(box)
    order, step = matrix.size / 2, sum(transition.nanoseconds for transition in matrix.cycle) / 1e9
    return Route(
        "recurrence",
        lambda: box.term(_remembered(problem, matrix, prime), modulus),
        step * (4 * order if prime else order**2 / 5) / thread_count(),
        20 * matrix.sweep.peak + (0 if prime else 12 * order**2),
        f"{matrix.size:,} profiles",
        box.order,
        trusts=(*_TRUSTS, *sweeps.trusted(matrix.sweep)),
    )


def _refuse_if_exponential(box: _LongBox) -> None:
    """A wide strip's recurrence is slow to find, but a few terms show that a count is too long."""
    span = box.head.length + 120
    sweep = cheapest([terms.up_to(box.head, span)], 3 + span / 40)
    found = passes.terms(sweep, range(span + 1), None, Ledger())
    early, late = (max(found[end - 29 : end + 1]) for end in (span - 60, span))
    if early and late > early << 30:
        need_digits(int(box.index * Fraction(math.log10(late // early) / 60)))
