"""How fast the count grows with the area: an estimate from cylinders, and bounds from blocks."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import TypeVar

from tilework.arithmetic.extrapolation import Limit, limit_in_width
from tilework.errors import LimitError, NoTiling
from tilework.geometry.problem import Problem
from tilework.geometry.traits import Trait
from tilework.methods import cylinders
from tilework.questions import blocks
from tilework.questions.plane import require_plane
from tilework.questions.solve import require_chances
from tilework.runtime.limits import tick, working_clock
from tilework.runtime.rivals import within
from tilework.runtime.settings import current, using

Result = TypeVar("Result")
_USUAL_SECONDS, _TIMEOUT_SHARE = 12, 0.75
_BOUND_SHARE = 0.08  # of the time, for each of three kinds of block
_FINEST_ERROR, _MOST_WIDTH, _MOST_SIDE = 1e-12, 60, 48
_FIRST_LENGTH, _MOST_LENGTH = 24, 10  # the latter in widths
_BOUND_PLACES = Decimal("0.0001")
_SLACK = 1e-12  # far more than the rounding of a few logarithms


class Growth:
    """The natural logarithm of the count, for each cell of a large board.

    `log` is an estimate, believed to be within `error`. `lower` and `upper` are proved.
    All are Decimals.
    """

    def __init__(self, estimate: Limit | None, lower: float, upper: float) -> None:
        self.lower, self.upper = _bound(lower, ROUND_FLOOR), _bound(upper, ROUND_CEILING)
        if not estimate or not lower - estimate.error <= estimate.value <= upper + estimate.error:
            estimate = Limit(upper, math.inf)
        low = max(estimate.value - estimate.error, lower)
        high = min(estimate.value + estimate.error, upper)
        if math.isinf(low):
            raise LimitError(
                "no tiling was found to repeat, so there is no estimate", "try {timeout}"
            )
        error = Decimal(max((high - low) / 2, _FINEST_ERROR))
        place = Decimal(1).scaleb(error.adjusted())
        self.log = Decimal((low + high) / 2).quantize(place) + 0
        self.error = (error + abs(self.log - Decimal((low + high) / 2))).quantize(
            place, ROUND_CEILING
        )

    @property
    def figures(self) -> dict[str, str]:
        return {name: f"{value:f}" for name, value in vars(self).items()}

    def __str__(self) -> str:
        return (
            "estimate: {log}, to within {error}\nproved: from {lower} to {upper}\n"
            "These are natural logarithms of the count, for each cell."
        ).format_map(self.figures)

    def __repr__(self) -> str:
        return "<Growth {log}>".format_map(self.figures)

    def _repr_latex_(self) -> str:
        formula = r"$s \approx {log} \pm {error}$, and ${lower} \le s \le {upper}$ is proved"
        return formula.format_map(self.figures)


def _bound(value: float, way: str) -> Decimal:
    """Rounded outwards. A bound of exactly 0 comes from a count of exactly 1."""
    if math.isinf(value):
        return Decimal(value)
    slack = 0 if value == 0 else _SLACK if way == ROUND_CEILING else -_SLACK
    return Decimal(value + slack).quantize(_BOUND_PLACES, way)


def _boxed(work: Callable[[int], Result], size: int) -> list[Result]:
    return [work(size)]


def _while_quick(
    work: Callable[[int], Result], sizes: Iterable[int], seconds: float, stage: str
) -> Iterator[Result]:
    """For ever larger sizes, until one does not end in the time that is left."""
    end, last = working_clock() + seconds, 0.0
    for size in sizes:
        tick(f"{stage} of {size}", None)
        began = working_clock()
        if began + 1.5 * last > end:
            return
        with using(replace(current(), progress=None)):
            found = within(end - began, functools.partial(_boxed, work, size))
        if not found:
            return
        last = working_clock() - began
        yield from found


def _estimate(problem: Problem, seconds: float) -> Limit | None:
    by_width, length, best = dict[int, Limit](), _FIRST_LENGTH, None

    def measure(width: int) -> None:
        nonlocal length
        if rate := cylinders.rate_for_each_cell(problem, width, length):
            by_width[width] = rate
            if best and 30 * rate.error > best.error:
                length = max(min(length + length // 5, _MOST_LENGTH * width), length)

    for _ in _while_quick(measure, range(1, _MOST_WIDTH + 1), seconds, "a cylinder"):
        if (best := limit_in_width(by_width)) and best.error < _FINEST_ERROR and len(by_width) > 11:
            break
    return best


def growth(problem: Problem) -> Growth:
    """It takes about ten seconds, or most of a timeout."""
    require_plane(problem, frozenset({Trait.RULES, Trait.WEIGHTS, Trait.FRACTIONS}))
    require_chances(problem)
    seconds: float = _USUAL_SECONDS
    if current().timeout:
        seconds = _TIMEOUT_SHARE * (current().deadline - time.monotonic())

    def bounds(bound: Callable[[Problem, int], float], stage: str) -> list[float]:
        sides = range(2, _MOST_SIDE + 1)
        return list(
            _while_quick(functools.partial(bound, problem), sides, _BOUND_SHARE * seconds, stage)
        )

    upper = min([blocks.upper_bound(problem, 1), *bounds(blocks.upper_bound, "a ragged block")])
    lowers = [] if problem.rules else bounds(blocks.by_rectangles, "a block")
    if upper > -math.inf and (repeating := blocks.repeating(problem, _BOUND_SHARE * seconds)):
        lowers += bounds(functools.partial(blocks.by_frame, repeating), "a framed block")
    if upper == -math.inf:
        raise NoTiling("these tiles cannot cover a large square, even if they may stick out")
    estimate = _estimate(problem, (1 - 3 * _BOUND_SHARE) * seconds)
    return Growth(estimate, max(lowers, default=-math.inf), upper)
