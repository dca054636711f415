"""Whole combinations of small integer vectors. Loading FLINT would take longer than this work."""

import math
from collections.abc import Iterable, Sequence


def least_multiple(target: Sequence[int], rows: Iterable[Sequence[int]]) -> int:
    """The least k > 0 such that k * target is a whole combination of `rows`, or 0 if none is."""
    pivots: dict[int, Sequence[int]] = {}  # an echelon form, by each row's first column
    for row in rows:
        for column in range(len(row)):
            if row[column] and column not in pivots:
                pivots[column] = row
                break
            while row[column]:  # Euclid's algorithm, on whole rows
                times = row[column] // pivots[column][column]
                row = [a - times * b for a, b in zip(row, pivots[column], strict=True)]
                if row[column]:
                    pivots[column], row = row, pivots[column]
    least = 1
    for column in range(len(target)):
        if target[column]:
            if column not in pivots:
                return 0
            pivot = pivots[column]
            common = math.gcd(pivot[column], target[column])
            scale, times = pivot[column] // common, target[column] // common
            target = [scale * a - times * b for a, b in zip(target, pivot, strict=True)]
            least *= abs(scale)
    return least
