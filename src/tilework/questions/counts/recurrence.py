"""The proved recurrence of a strip."""

import itertools
import math
from dataclasses import replace

from tilework.arithmetic.recurrence import Recurrence, at_lengths, from_terms, in_fractions
from tilework.arithmetic.series import expand, fraction
from tilework.errors import InputError, LimitError
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.methods.conditions import is_open_strip
from tilework.questions.counts import burnside
from tilework.questions.counts.count import Question
from tilework.questions.counts.sequence import sequence

_LONG = 10**6  # a length that is far past every hole


def require_strip(problem: Problem) -> None:
    board = problem.board
    if not board.is_box or board.sides.count(OPEN) != 1:
        raise InputError(f"this needs a strip with one side N, such as 3xN; not {board.size_text}")
    if not is_open_strip(problem):
        raise InputError("on a ring the long side wraps, so its profiles have no start")
    choose.require_support(table.RECURRENCE, problem)
    if problem.shortest_length > 10_001:
        raise LimitError("a strip's holes must lie within 10,000 of its start")
    if problem.counters.tallies > 10**5:
        raise LimitError("on a strip, the limits on copies may multiply to 100,000 at most")


def recurrence(problem: Problem, symmetry: str | None = None) -> Recurrence:
    board = problem.board
    strip = replace(problem, board=board.with_lengths(()))
    is_ring = board.sides.count(OPEN) == 1 and board.is_box and not is_open_strip(problem)
    if is_ring and symmetry:
        raise InputError("up to symmetry, the counts of a ring follow no linear recurrence")
    unwrapped = replace(strip.board, wrap=(False,) * len(board.wrap), twist=False)
    require_strip(replace(strip, board=unwrapped) if is_ring else strip)
    by_members = (is_ring or symmetry) and 0 not in board.sides
    if by_members:
        law = _by_members(strip, symmetry)
    else:
        law = choose.answer(table.RECURRENCE, Ask(strip)).value
    ((times, more),) = board.length_forms
    width = problem.tiles.lattice.sites * -math.prod(board.sides)
    subject = f"{board.description} by {problem.pieces_text}"
    if symmetry:
        subject += f", up to {'symmetry' if symmetry == 'all' else symmetry}"
    law = at_lengths(law, times, more, subject)
    return in_fractions(law, problem.scales.unit, width * times, len(board.holes) - width * more)


def _by_members(strip: Problem, symmetry: str | None) -> Recurrence:
    """Burnside's parts have recurrences for even and for odd lengths, and so has their sum."""
    from flint import fmpz_poly

    def of_length(length: int) -> Problem:
        board = strip.board.at(length)
        assert board
        return replace(strip, board=board)

    parts = [burnside.parts(of_length(_LONG + parity), symmetry) for parity in (0, 1)]
    series = [
        [choose.answer(table.LONG_SERIES, Ask(part.problem)).value for part in row] for row in parts
    ]
    # Short boards may have more symmetries, so they are counted one by one.
    common, steady = fmpz_poly([1]), 2 * (strip.shortest_length + max(strip.board.sides)) + 2
    for part in itertools.chain(*series):
        below = fmpz_poly(part.series.denominator)
        even = below.inflate(2) if part.stride == 2 else below * below(fmpz_poly([0, -1]))
        common *= even // common.gcd(even)
        steady = max(steady, (part.least - part.place(0) + 1) * part.stride)
    known = (
        part.stride * (len(part.series.terms) - part.place(0) + 1) for part in series[0] + series[1]
    )
    start = max(steady, *known)
    lengths = range(start + common.degree() + 1)
    short = sequence(Question(strip, symmetry=symmetry), lengths[:steady])
    unit = strip.scales.unit
    terms: list[int] = []
    for length, answer in enumerate(short):
        count = answer.total
        terms.append(int(count * unit ** of_length(length).board.area) if count else 0)
    counts = [
        [expand(*fraction(*part.series), part.place(lengths.stop) + 2) for part in row]
        for row in series
    ]
    for length in lengths[steady:]:
        row = zip(series[length % 2], counts[length % 2], strict=True)
        fixed = [{0: long_series[part.place(length)]} for part, long_series in row]
        terms += burnside.average([part.weight for part in parts[length % 2]], fixed, None).values()
    return from_terms(terms, [int(c * common[0]) for c in common.coeffs()], "")
