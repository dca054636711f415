"""The limits of sequences, each with an error that is meant to cover it."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_FAST = 0.4  # differences that keep shrinking by this factor are taken to go on so
_ROUNDING = 1e-14
_MOST_ORDER, _MOST_FITTED = 2, 16
PERIODS = range(1, 9)


class Limit(NamedTuple):
    value: float
    error: float


def growth_rate(terms: Sequence[int]) -> Limit | None:
    """The logarithm of the factor for each step. None if the later terms are too often 0."""
    places = [at for at in range(len(terms) // 3, len(terms)) if terms[at]]
    step = math.gcd(*(at - places[0] for at in places))
    kept = terms[places[-1] :: -step][::-1] if step else []
    kept = kept[max((at + 1 for at, term in enumerate(kept) if not term), default=0) :]
    if len(kept) < 6 or places[-1] + step < len(terms):
        return None
    rough = _by_ratios(kept)
    best = min(rough, _by_recurrences(kept, rough), key=lambda limit: limit.error)
    return Limit(best.value / step, best.error / step)


def _by_ratios(terms: Sequence[int]) -> Limit:
    """Over the span that suits any swing of the terms."""
    logs, estimates = list(map(math.log, reversed(terms))), []
    for span in range(1, len(terms) // 3):
        rates = [(logs[at] - logs[at + span]) / span for at in range(len(terms) // 6 + 2)]
        estimates.append(Limit(rates[0], 3 * (max(rates) - min(rates))))
    return min(estimates, key=lambda limit: limit.error)


def _by_recurrences(terms: Sequence[int], rough: Limit) -> Limit:
    """Recurrences that fit the last terms have roots near the leading eigenvalues (Pade)."""
    from flint import fmpq_mat, fmpq_poly

    rates = []
    for order in range(min(len(terms) // 2, _MOST_FITTED), 0, -1):
        last = terms[-2 * order :]
        matrix = fmpq_mat([last[at : at + order] for at in range(order)])
        if not matrix.det():
            continue
        factors = matrix.solve(fmpq_mat(order, 1, last[order:])).entries()
        roots = (root for root, _ in fmpq_poly([*factors, -1]).numer().complex_roots())
        logs = (math.log(float(root.real)) for root in roots if root.imag == 0 and root.real > 0)
        rates += sorted(log for log in logs if abs(log - rough.value) <= 3 * rough.error)[-1:]
        if len(rates) == 3:
            return Limit(rates[0], 2 * (max(rates) - min(rates)))
    return rough


def limit_in_width(by_width: Mapping[int, Limit], periods: Sequence[int] = PERIODS) -> Limit:
    """Of values that settle exponentially, or as a series in 1 / width^2, perhaps with a period."""
    limits = []
    for period, order in itertools.product(periods, range(_MOST_ORDER + 1)):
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
        # The last ones may be small by chance, so the earlier ones have a say.
        step = max(one * share for one, share in zip(steps[::-1], (1, 1 / 2, 1 / 8), strict=False))
        rest = steps[-2] if is_fast else step * widths[-1] / period
        limits.append(Limit(fits[-1].value, rest + fits[-1].error + _ROUNDING))
    return min(limits, key=lambda limit: limit.error, default=Limit(0, math.inf))


def _fit(points: Mapping[int, Limit]) -> Limit:
    """Where the polynomial in 1 / width^2 through these meets 0."""
    shares = [
        math.prod(width**2 / (width**2 - other**2) for other in points if other != width)
        for width in points
    ]
    pairs = list(zip(shares, points.values(), strict=True))
    return Limit(sum(s * at.value for s, at in pairs), sum(abs(s) * at.error for s, at in pairs))
