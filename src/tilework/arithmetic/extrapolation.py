"""The limits of sequences, each with an error that is meant to cover it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_FAST = 0.4  # differences that keep shrinking by this factor are taken to go on so
_ROUNDING = 1e-14
_MOST_PERIOD, _MOST_ORDER = 8, 2


class Limit(NamedTuple):
    value: float
    error: float


def growth_rate(terms: Sequence[int]) -> Limit:
    """The logarithm of the factor for each step, of positive terms that may swing with a period."""

    def rate(back: int, span: int) -> float:
        return (math.log(terms[-1 - back]) - math.log(terms[-1 - back - span])) / span

    found = []
    for span in range(1, len(terms) // 3):
        rates = [rate(back, span) for back in range(max(len(terms) // 6, 2) + 1)]
        found.append(Limit(rates[0], 3 * (max(rates) - min(rates))))
    return min(found, key=lambda limit: limit.error)


def limit_in_width(by_width: Mapping[int, Limit]) -> Limit | None:
    """Of values that settle exponentially, or as a series in 1 / width^2, perhaps with a period."""
    found = []
    for period, order in itertools.product(range(1, _MOST_PERIOD + 1), range(_MOST_ORDER + 1)):
        widths = list(range(period, max(by_width, default=0) + 1, period))[-order - 4 :]
        if len(widths) < order + 3 or not by_width.keys() >= set(widths[-order - 3 :]):
            continue
        widths = widths if widths[0] in by_width else widths[1:]
        runs = (widths[at : at + order + 1] for at in range(len(widths) - order))
        fits = [_fit({width: by_width[width] for width in run}) for run in runs]
        steps = [abs(one.value - other.value) for one, other in itertools.pairwise(fits)]
        is_fast = len(steps) > 2 and all(
            b <= _FAST * a + _ROUNDING for a, b in itertools.pairwise(steps)
        )
        # A sequence that settles as slowly as 1 / width has so many such steps still to go.
        rest = steps[-2] if is_fast else max(steps[-1], steps[-2] / 2) * widths[-1] / period
        found.append(Limit(fits[-1].value, rest + fits[-1].error + _ROUNDING))
    return min(found, key=lambda limit: limit.error, default=None)


def _fit(points: Mapping[int, Limit]) -> Limit:
    """Where the polynomial in 1 / width^2 through these meets 0."""
    shares = [
        math.prod(width**2 / (width**2 - other**2) for other in points if other != width)
        for width in points
    ]
    pairs = list(zip(shares, points.values(), strict=True))
    return Limit(sum(s * at.value for s, at in pairs), sum(abs(s) * at.error for s, at in pairs))
