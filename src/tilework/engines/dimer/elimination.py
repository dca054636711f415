"""A sparse matrix made small. Each equation fixes its last unknown, if no other has done so.

What is left is about one line of cells of *free* unknowns, and as many equations. A combination of
the free unknowns is held as the coefficients of a FLINT polynomial.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from flint import fmpq_mat, fmpq_poly, fmpz

from tilework.arrays import I64
from tilework.engines.dimer.graph import Matrix
from tilework.runtime.limits import tick

Combination = Any
Values = dict[int, Combination]
Step = tuple[int, int]  # an equation, and the unknown that it fixes or else -1


class Elimination:
    """The matrix is skew-symmetric, and `equations` touch only the `unknowns`."""

    def __init__(
        self, matrix: Matrix, ranks: I64, equations: Iterable[int], unknowns: Iterable[int]
    ) -> None:
        rank, fixed = [*ranks.tolist(), -1].__getitem__, {-1}
        lasts = {row: max(matrix[row], key=rank, default=-1) for row in equations}
        self.matrix, self.steps = matrix, list[Step]()
        for row in sorted(lasts, key=lambda row: (rank(lasts[row]), rank(row))):
            self.steps.append((row, -1 if lasts[row] in fixed else lasts[row]))
            fixed.add(lasts[row])
        self.pivots = [step for step in self.steps if step[1] >= 0]
        self.left = [row for row, unknown in self.steps if unknown < 0]
        self.free = [unknown for unknown in unknowns if unknown not in fixed]

    @classmethod
    def whole(cls, matrix: Matrix, ranks: I64) -> "Elimination":
        return cls(matrix, ranks, range(len(matrix)), range(len(matrix)))

    @property
    def pivot_product(self) -> Any:
        return math.prod((self.matrix[row][unknown] for row, unknown in self.pivots), start=fmpz(1))

    def solve(
        self,
        start: Iterable[Combination],
        wanted: Collection[int] = (),
        sources: Values | None = None,
    ) -> tuple[Values, list[Combination]]:
        """From the free unknowns, the `wanted` ones, and what remains of each equation left.

        `sources` are right-hand sides.
        """
        known = dict(zip(self.free, start, strict=True))
        return _substitute(self.matrix, self.steps, known, wanted, sources or {})

    def solve_transposed(self) -> Values:
        """For each equation, its share in each of those that are left."""
        steps = [(unknown, row) for row, unknown in reversed(self.pivots)]
        known = dict(zip(self.left, units(len(self.left)), strict=True))
        return _substitute(self.matrix, steps, known, range(len(self.matrix)), {})[0]


def _substitute(
    matrix: Matrix,
    steps: list[Step],
    values: Values,
    wanted: Collection[int],
    sources: Mapping[int, Combination],
) -> tuple[Values, list[Combination]]:
    remains, uses, zero = [], list(map(len, matrix)), fmpq_poly()
    for done, (row, fixed) in enumerate(steps):
        if done % 512 == 0:
            tick("eliminating rows", done / len(steps))
        total = sources.get(row, zero)
        for unknown, entry in matrix[row].items():
            uses[unknown] -= 1
            if unknown != fixed:
                value = (
                    values[unknown] if uses[unknown] or unknown in wanted else values.pop(unknown)
                )
                total = (
                    total + value
                    if entry == -1
                    else total - (value if entry == 1 else entry * value)
                )
        if fixed < 0:
            remains.append(-total)
        else:
            entry = matrix[row][fixed]
            values[fixed] = total if entry == 1 else -total if entry == -1 else total / entry
    return values, remains


def units(count: int, first: int = 0) -> list[Combination]:
    return [fmpq_poly([1]).left_shift(first + index) for index in range(count)]


def padded(polynomial: Any, length: int) -> list[Any]:
    coefficients = polynomial.coeffs()
    return [*coefficients, *[0] * (length - len(coefficients))]


def as_matrix(rows: list[Combination], start: int, end: int) -> Any:
    """Some columns of these combinations."""
    entries = [entry for row in rows for entry in padded(row, end)[start:end]]
    return fmpq_mat(len(rows), end - start, entries)
