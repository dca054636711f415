"""Proved bounds on the growth of the count, each from the exact count of one block.

Each is a logarithm for one cell. A problem here is on a family of boxes.
"""

import contextlib
import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import Cell
from tilework.engines.plane import Piece
from tilework.errors import CheckFailed, NoTiling
from tilework.geometry.given import laid_in
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.tiling import Placement, Tiling
from tilework.geometry.values import Values
from tilework.methods import planes
from tilework.numbers import Number
from tilework.questions.counts.count import Question, count
from tilework.questions.counts.sequence import sequence
from tilework.questions.tilings.sample import samples
from tilework.runtime.rivals import within

_LONGER = 3  # a block is so many times as long as it is wide
_TORUS_SIDES = (6, 4, 5, 3, 2)
_PLANE_WORK = 1e9


def _log(total: Number) -> float:
    return math.log(total.numerator) - math.log(total.denominator) if total else -math.inf


def log_count(problem: Problem, rows: int, cols: int) -> float:
    return _log(count(Question(replace(problem, board=problem.board.resized((rows, cols))))).total)


def upper_bound(problem: Problem, side: int) -> float:
    """Cut a tiling into blocks, each with the pieces that start in it, and count those apart."""
    tiles, lattice, margin = problem.tiles, problem.tiles.lattice, max(problem.tiles.reach)
    board = problem.board.resized((_LONGER * side + margin, side + 2 * margin))
    cells = list(map(tuple, np.argwhere(board.mask).tolist()))

    def is_inside(cell: Sequence[int]) -> bool:
        row, col = lattice.address(cell)[:2]
        return bool(0 <= row < _LONGER * side and margin <= col < margin + side)

    # From a cell to the first cell of a piece on it.
    steps: list[set[Cell]] = [set() for _ in range(lattice.sites)]
    for shape in tiles.shapes:
        for cell in shape:
            steps[lattice.site(cell)].add((shape[0][0] - cell[0], shape[0][1] - cell[1]))
    optional: list[Cell] = [
        (row, col)
        for row, col in cells
        if not is_inside((row, col))
        or not all(is_inside((row + y, col + x)) for y, x in steps[lattice.site((row, col))])
    ]
    firsts = {tile: indices.start for tile, indices in zip(tiles.tiles, tiles.ranges, strict=True)}

    def weight(placed: Placement) -> Number:
        own = problem.scales.weights[firsts[placed.tile] + placed.orientation]
        return own if is_inside(placed.cells[0]) else 0

    block = replace(problem, board=board.with_optional(optional), weights=Values(function=weight))
    return _log(count(Question(block)).total) / (_LONGER * side * side * lattice.sites)


def by_rectangles(problem: Problem, side: int) -> float:
    """With no rules, any tilings of a rectangle can be laid side by side."""
    strip = replace(problem, board=problem.board.resized((side, OPEN)))
    lengths, sites = range(1, _LONGER * side + 1), problem.tiles.lattice.sites
    answers = zip(lengths, sequence(Question(strip), lengths), strict=True)
    return max(_log(answer.total) / (side * length * sites) for length, answer in answers)


class Repeating(NamedTuple):
    """A tiling of the plane: the pieces of one torus, and its shifts (rows, skew) and (0, cols)."""

    pieces: list[Piece]
    shifts: tuple[Cell, ...]

    def meeting(self, problem: Problem, rows: int, cols: int) -> list[Piece]:
        """The pieces that have a cell from row 0 to `rows`, and from column 0 to `cols`."""
        (down, skew), (_, across) = self.shifts
        lattice, pieces = problem.tiles.lattice, []
        for shape, row, col in self.pieces:
            cells = np.array(list(map(lattice.address, problem.tiles.shapes[shape])))[:, :2]
            far = int(np.abs(cells).max())
            for top in range(-far + (row + far) % down, rows + far + 1, down):
                first = (col + (top - row) // down * skew + far) % across - far
                for left in range(first, cols + far + 1, across):
                    at = cells + (top, left)
                    if ((at >= 0) & (at <= (rows, cols))).all(axis=1).any():
                        pieces.append((shape, top, left))
        return pieces


def repeating(problem: Problem, seconds: float) -> Repeating | None:
    """A random tiling of a small torus is the most typical. Else the plane's search finds one."""
    for side in _TORUS_SIDES:
        torus = replace(
            problem, board=replace(problem.board.resized((side, side)), wrap=(True, True))
        )
        with contextlib.suppress(NoTiling, CheckFailed):
            if drawn := within(seconds / 4, functools.partial(samples, torus, 1, 0)):
                return _checked(problem, Repeating(_pieces_of(drawn[0]), ((side, 0), (0, side))))
    search = planes.search_for(problem)
    within(4 * seconds, lambda: search.run(_PLANE_WORK))
    if search.finding.covers is False:
        raise NoTiling("these tiles cannot cover the plane")
    with contextlib.suppress(CheckFailed):
        if search.finding.covers:
            return _checked(problem, Repeating(search.finding.pieces, search.finding.shifts))
    return None


def _pieces_of(tiling: Tiling) -> list[Piece]:
    address, shapes = tiling.tiles.lattice.address, tiling.tiles.shapes
    origins = (
        address(np.subtract(first, shapes[shape][0]).tolist()) for shape, first in laid_in(tiling)
    )
    return [
        (shape, at[0], at[1])
        for shape, at in zip(tiling.pieces.shapes.tolist(), origins, strict=True)
    ]


def _checked(problem: Problem, repeating: Repeating) -> Repeating:
    """On a small torus a piece may touch itself, which its copies in the plane may not."""
    (rows, _), (_, cols) = repeating.shifts
    pieces = repeating.meeting(problem, rows + 2, cols + 2)
    require_rules(planes.as_tiling(problem.tiles, pieces), problem.rules)
    return repeating


def by_frame(known: Repeating, problem: Problem, side: int) -> float:
    """Keep a periodic tiling's pieces along a grid of lines, and lay each block between anew."""
    lattice, ((down, skew), (_, across)) = problem.tiles.lattice, known.shifts
    period = down * across // math.gcd(skew, across)
    rows, cols = -(-_LONGER * side // period) * period, side // across * across
    weights, area = problem.scales.weights, down * across * lattice.sites
    own = sum(_log(weights[shape]) for shape, *_ in known.pieces) / area
    if not 0 < side == cols or not math.isfinite(own):
        return own
    pieces = known.meeting(problem, rows, cols)
    patch = planes.as_tiling(problem.tiles, pieces)
    given = []
    for (shape, top, left), laid in zip(pieces, laid_in(patch), strict=True):
        cells = map(lattice.address, problem.tiles.shapes[shape])
        if not all(0 < top + row < rows and 0 < left + col < cols for row, col, *_ in cells):
            given.append(laid)
    total = count(Question(replace(problem, board=patch.board, given=tuple(sorted(given))))).total
    gain = _log(total) - sum(_log(weights[shape]) for shape, *_ in pieces)
    return own + gain / (rows * cols * lattice.sites)
