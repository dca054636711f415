"""Tilings by their definition, to check how a problem is stated to the engines.

Nothing here uses the cover, its schedules or its scaled weights. It is for small boards alone.
"""

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from tilework.arrays import Cell
from tilework.errors import CheckFailed, OverBudget
from tilework.geometry.given import Laid
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.tiling import Pieces, Placement, Tiling, fits_colours, placement
from tilework.numbers import Number
from tilework.runtime.limits import tick

Totals = dict[tuple[int, ...], Number]


def placements(problem: Problem) -> dict[Laid, Placement]:
    """Each orientation of each tile, wherever it lies on distinct cells of the board."""
    board, tiles, placements = problem.board, problem.tiles, {}
    for cell in map(tuple, np.argwhere(board.mask).tolist()):
        tick()
        for index, shape in enumerate(tiles.shapes):
            if tiles.lattice.site(shape[0]) == tiles.lattice.site(board.on_lattice(cell)):
                placed = placement(board, tiles, index, cell)
                cells = {cell for cell in placed.cells if board.has_cell(cell)}
                fits = len(cells) == len(shape) and fits_colours(board, shape, placed.offset)
                if fits and placed.tile.copies[1] != 0:
                    placements[Laid(index, cell)] = placed
    return placements


def totals(problem: Problem, budget: int) -> Totals:
    """The weight of all tilings, by the number of each tracked kind. `budget` counts steps."""
    every, sums = placements(problem), Totals()

    def weight(laid: Laid) -> Number:
        if (weights := problem.weights) is None:
            return 1
        return weights.function(every[laid]) if weights.function else weights.by_shape[laid.shape]

    for pieces in _covers(problem, every, budget):
        used = Counter(every[laid].tile for laid in pieces)
        limits = ((used[tile], *tile.copies) for tile in problem.tiles.tiles)
        in_range = all(least <= n <= (n if most is None else most) for n, least, most in limits)
        if in_range and _keeps_rules(problem, pieces, every):
            kinds = tuple(
                sum(laid.shape in chosen for laid in pieces) for chosen in problem.tracked
            )
            sums[kinds] = sums.get(kinds, 0) + math.prod(map(weight, pieces))
    return sums


def _covers(problem: Problem, every: dict[Laid, Placement], budget: int) -> Iterator[list[Laid]]:
    """Each set of disjoint pieces that holds the given ones, and leaves only optional cells."""
    starting: dict[Cell, list[Laid]] = {}
    for laid, placed in every.items():
        starting.setdefault(min(placed.cells), []).append(laid)
    cells = frozenset(map(tuple, np.argwhere(problem.board.mask).tolist()))
    stack = [(cells.difference(*(every[laid].cells for laid in problem.given)), [*problem.given])]
    for _ in range(budget):
        if not stack:
            return
        left, pieces = stack.pop()
        if not left:
            yield pieces
            continue
        if (cell := min(left)) in problem.board.optional:
            stack.append((left - {cell}, pieces))
        for laid in starting.get(cell, ()):
            if left.issuperset(every[laid].cells):
                stack.append((left.difference(every[laid].cells), [*pieces, laid]))
    raise OverBudget


def _keeps_rules(problem: Problem, pieces: list[Laid], every: dict[Laid, Placement]) -> bool:
    if not problem.rules:
        return True
    labels = np.full(problem.board.shape, -1, np.int32)
    for label, laid in enumerate(pieces):
        labels[tuple(zip(*every[laid].cells, strict=True))] = label
    shapes = np.array([laid.shape for laid in pieces], np.int32)
    firsts = np.array([laid.first for laid in pieces], np.int64).reshape(-1, labels.ndim)
    try:
        require_rules(
            Tiling(problem.board, problem.tiles, labels, Pieces(shapes, firsts)), problem.rules
        )
    except CheckFailed:
        return False
    return True
