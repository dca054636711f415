"""The chances for shuffling a weighted Aztec diamond, by Propp's reduction of the weights (2003).

The diamond of order n has n^2 *blocks* of 2x2 cells, which hold each placement once. Block
(i, j) is at row i + j and column n - 1 + j - i. Exact fractions would grow too long, so a chance is
held between two bounds. A random number that falls between them gets more digits, and so do they.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tilework.arrays import I64, Mask
from tilework.runtime.limits import need_memory, tick

DIGITS = 62


class Chances:
    """`kinds[0]` picks the weight of the flat domino from each cell, and `kinds[1]` upright."""

    def __init__(self, kinds: I64, weights: Sequence[int]) -> None:
        self._kinds, self._weights, self._order = kinds, weights, kinds.shape[1] // 2
        self._bounds: dict[int, tuple[Any, I64]] = {}  # by order: the classes, and their bounds
        size = 0
        for order, classes, bounds in self._reduced(DIGITS):
            small = classes.reshape(order, order).astype(np.min_scalar_type(len(bounds)))
            self._bounds[order] = small, np.array(bounds, np.int64)
            need_memory(
                size := size + small.nbytes + 16 * len(bounds), "the weights of the diamond"
            )

    def _reduced(self, digits: int) -> Iterator[tuple[int, I64, list[tuple[int, int]]]]:
        """Blocks that come from equal weights form a class, so periodic weights cost little."""
        from flint import arb, ctx

        distinct = {weight: index for index, weight in enumerate(dict.fromkeys(self._weights))}
        kinds = np.array([distinct[weight] for weight in self._weights])[self._kinds]
        values = np.array(list(map(arb, distinct)), object)
        for order in range(self._order, 0, -1):
            tick("reducing the weights", 1 - (order / self._order) ** 3)
            i, j = np.indices((order, order)).reshape(2, -1)
            rows, cols = i + j, order - 1 + j - i
            sides = (0, rows, cols), (0, rows + 1, cols), (1, rows, cols), (1, rows, cols + 1)
            classes = np.zeros(order**2, np.int64)
            for side in sides:
                _, firsts, classes = np.unique(classes * len(values) + kinds[side], True, True)
            top, bottom, left, right = (values[kinds[side][firsts]] for side in sides)
            with ctx.workprec(2 * digits + 3 * self._order):  # an order loses under three bits
                total = top * bottom + left * right
                scaled = top * bottom * 2**digits / total
                bounds = [
                    (_whole(ball.lower().floor()), _whole(ball.upper().ceil())) for ball in scaled
                ]
                values = np.concatenate([side / total for side in (bottom, top, right, left)])
            yield order, classes, bounds
            for number, side in enumerate(sides):
                kinds[side] = classes + number * len(firsts)
            kinds = kinds[:, 1:-1, 1:-1]

    def toss(self, order: int, rows: I64, cols: I64, coins: np.random.Generator) -> Mask:
        """For some blocks, whether they get two flat dominoes."""
        (classes, bounds), across = self._bounds[order], cols - order + 1
        kinds = classes[(rows - across) // 2, (rows + across) // 2]
        drawn, (low, high) = coins.integers(2**DIGITS, size=len(rows)), bounds[kinds].T
        flat: Mask = drawn < low
        for at in np.flatnonzero((low <= drawn) & (drawn < high)).tolist():
            flat[at] = self._settled(order, kinds[at], int(drawn[at]), coins)
        return flat

    def _settled(self, order: int, class_: int, drawn: int, coins: np.random.Generator) -> bool:
        for digits in itertools.count(2 * DIGITS, DIGITS):
            drawn = drawn << DIGITS | int(coins.integers(2**DIGITS))
            low, high = next(stage[2] for stage in self._reduced(digits) if stage[0] == order)[
                class_
            ]
            if not low <= drawn < high:
                break
        return drawn < low


def _whole(number: Any) -> int:
    return int(number.unique_fmpz())
