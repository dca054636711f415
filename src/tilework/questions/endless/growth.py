"""How fast the count grows with the area: an estimate where it settles, and proved bounds."""

import functools
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import TypeVar

from tilework.arithmetic.extrapolation import PERIODS, Limit, limit_in_width
from tilework.errors import NoTiling
from tilework.geometry.problem import Problem
from tilework.geometry.traits import Trait
from tilework.questions.endless import cylinders
from tilework.questions.endless.plane import require_plane
from tilework.questions.tilings import blocks
from tilework.questions.tilings.solve import require_chances
from tilework.runtime.limits import tick, working_clock
from tilework.runtime.rivals import within
from tilework.runtime.settings import current, using

Result = TypeVar("Result")
_USUAL_SECONDS, _MOST_SECONDS, _TIMEOUT_SHARE = 6.0, 40.0, 0.5
_BOUND_SHARE = 0.12  # of the time, for each of three kinds of block
_SQUARES_SHARE = 0.75  # of the time that is left once the cylinders have given a rough answer
_CORNER_DOUBT = 4  # corners leave slow terms: for I3 the true error is 1.2 times the fit's
_FINEST_ERROR, _ROUGH_ERROR = 1e-12, 1e-4
_LEAST_WIDTH, _MOST_WIDTH, _MOST_SIDE = 12, 60, 48
_FIRST_LENGTH, _MOST_LENGTH = 24, 120
_WELL_PAST = 2  # times the tiles' reach: narrower boards leave out some ways for pieces to lie
_MEANING = "These are natural logarithms of the count, for each cell."
_BOUND_PLACES = Decimal("0.0001")
_SLACK = 1e-12  # far more than the rounding of a few logarithms


class Growth:
    """The natural logarithm of the count, for each cell of a large board.

    `log` is an estimate, believed to be within `error`; both are None if the boards within reach
    support none. `lower` and `upper` are proved. All are Decimals.
    """

    def __init__(self, estimate: Limit, lower: float, upper: float) -> None:
        self.lower, self.upper = _bound(lower, ROUND_FLOOR), _bound(upper, ROUND_CEILING)
        self.log: Decimal | None = None
        self.error: Decimal | None = None
        low = max(estimate.value - estimate.error, lower - _SLACK)
        high = min(estimate.value + estimate.error, upper + _SLACK)
        is_supported = math.isfinite(estimate.error) or upper - lower < _FINEST_ERROR
        if is_supported and low <= high:
            error = Decimal(max((high - low) / 2 - _SLACK, _FINEST_ERROR))
            place, middle = Decimal(1).scaleb(error.adjusted()), Decimal((low + high) / 2)
            self.log = middle.quantize(place) + 0
            self.error = (error + abs(self.log - middle)).quantize(place, ROUND_CEILING)

    @property
    def figures(self) -> dict[str, str | None]:
        return {name: None if value is None else f"{value:f}" for name, value in vars(self).items()}

    def __str__(self) -> str:
        lines = ["estimate: {log}, to within {error}"] * (self.log is not None)
        lines += ["proved: from {lower} to {upper}", _MEANING]
        lines += ["The boards within reach are too narrow for an estimate."] * (self.log is None)
        return "\n".join(lines).format_map(self.figures)

    def __repr__(self) -> str:
        words = "from {lower} to {upper}" if self.log is None else "{log}"
        return f"<Growth {words.format_map(self.figures)}>"

    def _repr_latex_(self) -> str:
        estimate = "" if self.log is None else r"$s \approx {log} \pm {error}$, and "
        return (estimate + r"${lower} \le s \le {upper}$ is proved").format_map(self.figures)


def _bound(value: float, way: str) -> Decimal:
    """Rounded outwards. A bound of exactly 0 comes from a count of exactly 1."""
    if math.isinf(value):
        return Decimal(value)
    slack = 0 if value == 0 else _SLACK if way == ROUND_CEILING else -_SLACK
    return Decimal(value + slack).quantize(_BOUND_PLACES, way)


def _boxed(work: Callable[[int], Result], size: int) -> list[Result]:
    return [work(size)]


def _while_quick(
    work: Callable[[int], Result], sizes: Iterable[int], end: Callable[[], float], stage: str
) -> Iterator[Result]:
    """For ever larger sizes, while each is likely to be done by the `end` on the working clock."""
    times = [0.01, 0.01]
    for size in sizes:
        tick(f"{stage} of {size}")
        began = working_clock()
        if began + times[-1] * min(times[-1] / times[-2], 4) > end():
            return
        with using(replace(current(), progress=None)):
            if not (more := within(end() - began, functools.partial(_boxed, work, size))):
                return
        times.append(max(working_clock() - began, 0.01))
        yield from more


def _after(seconds: float) -> Callable[[], float]:
    return functools.partial(float, working_clock() + seconds)


class _Cylinders:
    """The rates of ever wider ones, each as long as it must be for its error not to matter."""

    def __init__(self, problem: Problem, rate: Callable[[Problem, int, int], Limit | None]) -> None:
        self._rate, self._length = functools.partial(rate, problem), _FIRST_LENGTH
        self.by_width: dict[int, Limit] = {}
        self.widest_tried, self._reach = 0, max(problem.tiles.reach)

    def limit(self, periods: Sequence[int] = PERIODS, past: int = _WELL_PAST) -> Limit:
        """Of the widths that are at least so many times the tiles' reach."""
        wide = {width: rate for width, rate in self.by_width.items() if width >= past * self._reach}
        return limit_in_width(wide, periods)

    def measure(self, width: int) -> None:
        if width not in self.by_width and (rate := self._rate(width, self._length)):
            self.by_width[width] = rate
            if (
                100 * rate.error > min(self.limit(past=1).error, 1e-3)
                and self._length < _MOST_LENGTH
            ):
                self._length += self._length // 4
        self.widest_tried = max(self.widest_tried, width)

    def widen(self, period: int, end: Callable[[], float]) -> None:
        for _ in _while_quick(
            self.measure, range(period, _MOST_WIDTH + 1, period), end, "a cylinder"
        ):
            if self.limit().error < _FINEST_ERROR and max(self.by_width) >= _LEAST_WIDTH:
                return

    def agrees(self, other: "_Cylinders", period: int) -> bool:
        """On the widest two multiples of a period that the other has tried too."""
        widths = [
            w for w in self.by_width if not w % period and self._reach <= w <= other.widest_tried
        ][-2:]
        pairs = [(self.by_width[w], other.by_width[w]) for w in widths if w in other.by_width]
        return len(pairs) == 2 and all(
            abs(one.value - two.value) <= 2 * (one.error + two.error) + 1e-9 for one, two in pairs
        )


def _estimate(problem: Problem, seconds: float, most_seconds: float) -> Limit:
    """Flat ends are used where they give the same rates. A rough answer gets more time."""
    ragged = _Cylinders(problem, cylinders.with_ragged_ends)
    flat = _Cylinders(problem, cylinders.with_flat_ends)
    soon, late = _after(seconds), _after(most_seconds)
    ragged.widen(1, _after(most_seconds / 20))
    list(_while_quick(flat.measure, list(ragged.by_width), soon, "a cylinder"))
    periods = [period for period in PERIODS if ragged.agrees(flat, period)]
    period = min(periods, key=lambda one: flat.limit([one], past=1).error, default=0)
    flat.by_width = {w: rate for w, rate in flat.by_width.items() if not w % (period or 1)}
    chosen = flat if period else ragged
    chosen.widen(period or 1, soon)
    if ragged.limit().error < chosen.limit().error:  # a long period leaves too few widths
        chosen, period = ragged, 1
    if chosen.limit().error < _ROUGH_ERROR:
        return chosen.limit()
    squares = _by_squares(problem, _after(_SQUARES_SHARE * (late() - working_clock())))
    chosen.widen(period or 1, late if squares.error > chosen.limit().error / 10 else soon)
    # A rectangle's border can hold its inside to fewer tilings, so the cylinders must not object.
    rough = chosen.limit(past=1)
    agrees = abs(squares.value - rough.value) <= rough.error < math.inf
    return squares if agrees and squares.error < chosen.limit().error else chosen.limit()


def _by_squares(problem: Problem, end: Callable[[], float]) -> Limit:
    """From rectangles whose sides are multiples of the first period that leaves each a tiling."""
    log_count = functools.cache(functools.partial(blocks.log_count, problem))
    for period in PERIODS:

        def difference(side: int, step: int = period) -> tuple[int, Limit]:
            """This cancels what the edges and the corners add."""
            less = side - step
            total = log_count(side, side) - log_count(side, less)
            total += log_count(less, less) - log_count(less, side)
            return side, Limit(total / step**2 / problem.tiles.lattice.sites, 0)

        first = -(-_WELL_PAST * max(problem.tiles.reach) // period) * period + period
        rates = _while_quick(difference, range(first, _MOST_WIDTH, period), end, "a square")
        by_side = {}
        for side, rate in rates:
            if not math.isfinite(rate.value):
                break
            by_side[side] = rate
        else:
            value, error = limit_in_width(by_side, [period])
            return Limit(value, _CORNER_DOUBT * error)
    return Limit(0, math.inf)


def growth(problem: Problem) -> Growth:
    """It takes from ten seconds to a minute; or most of a timeout."""
    require_plane(problem, frozenset({Trait.RULES, Trait.WEIGHTS, Trait.FRACTIONS}))
    require_chances(problem)
    seconds, most_seconds = _USUAL_SECONDS, _MOST_SECONDS
    if current().timeout:
        seconds = most_seconds = _TIMEOUT_SHARE * (current().deadline - time.monotonic())
    share = _BOUND_SHARE * seconds

    def bounds(bound: Callable[[Problem, int], float], stage: str) -> list[float]:
        work, sides = functools.partial(bound, problem), range(2, _MOST_SIDE + 1)
        return list(_while_quick(work, sides, _after(share), stage))

    upper = min([blocks.upper_bound(problem, 1), *bounds(blocks.upper_bound, "a ragged block")])
    if upper == -math.inf:
        raise NoTiling("these tiles cannot cover a large square, even if they may stick out")
    lowers = [] if problem.rules else bounds(blocks.by_rectangles, "a block")
    if repeating := blocks.repeating(problem, share):
        framed = functools.partial(blocks.by_frame, repeating)
        lowers += framed(problem, 0), *bounds(framed, "a framed block")
    return Growth(_estimate(problem, seconds, most_seconds), max(lowers, default=-math.inf), upper)
