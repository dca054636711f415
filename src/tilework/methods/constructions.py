"""Tilings of large boards that are built, not searched for."""

import contextlib
import itertools
import math
from dataclasses import replace

import numpy as np

from tilework.arrays import I32, Cell
from tilework.engines.obstruction import Obstruction
from tilework.engines.tromino import rectangle, square
from tilework.errors import LimitError, OverBudget
from tilework.geometry.board import MAX_CELLS, box
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Pieces, Tiling
from tilework.methods.candidate import Ask
from tilework.methods.conditions import SMALL_AREA, wrong_area
from tilework.methods.tilings import PLAIN_STEPS, QUICK_STEPS, Outcome, by_short_search
from tilework.runtime.limits import need_memory


def by_repetition(ask: Ask) -> Tiling | None:
    """Fill a large box with copies of a small one that is quick to tile."""
    problem = ask.problem
    board = problem.board
    if board.area <= SMALL_AREA or not problem.tiles.unlimited:
        return None
    board.require_listable()
    divisors = [[n for n in range(1, min(side, 60) + 1) if side % n == 0] for side in board.shape]
    sizes = sorted(itertools.product(*divisors), key=math.prod)
    blocks = [replace(problem, board=box(*size)) for size in sizes if math.prod(size) <= SMALL_AREA]
    for block in [block for block in blocks if not wrong_area(block)][:60]:
        with contextlib.suppress(OverBudget):
            if small := by_short_search(Ask(block), QUICK_STEPS // 4):
                return _repeated(problem, small)
    return None


def _repeated(problem: Problem, small: Tiling) -> Tiling:
    board = problem.board
    need_memory(40 * board.area, f"a tiling of {board.description}")
    counts, (shapes, firsts) = np.array(board.shape) // small.board.shape, small.pieces
    numbers = np.arange(counts.prod(), dtype=np.int32).reshape(counts) * np.int32(len(shapes))
    labels = np.tile(small.labels, counts) + np.kron(numbers, np.ones_like(small.labels))
    corners = np.indices(counts).reshape(len(counts), -1).T * small.board.shape
    all_firsts = (corners[:, None] + firsts).reshape(-1, len(counts))
    return Tiling(board, problem.tiles, labels, Pieces(np.tile(shapes, len(corners)), all_firsts))


def recursion_order(problem: Problem) -> int | None:
    """k, if a rectangle of L-trominoes is a 2^k square with one hole."""
    rows, cols = problem.board.shape
    is_power = rows == cols and rows.bit_count() == 1
    return rows.bit_length() - 1 if is_power and problem.board.holes else None


def by_trominoes(ask: Ask) -> Outcome | None:
    problem = ask.problem
    board, (rows, cols) = problem.board, problem.board.shape
    hole, order = min(board.holes, default=None), recursion_order(problem)
    if reason := rectangle.obstacle(rows, cols, hole):
        return Obstruction("theorem", reason) if board.area > SMALL_AREA else None
    if order and board.area >= MAX_CELLS:
        raise LimitError(
            f"a whole tiling may have {MAX_CELLS:,} cells at most", "{window} shows a part"
        )
    need_memory(6 * board.require_listable(), f"a tiling of {board.description}")
    if order is not None and hole is not None:
        return Tiling(board, problem.tiles, square.labels(order, hole), recursive=True)

    def solve_core(rows: int, cols: int, hole: Cell | None) -> I32:
        core = replace(problem, board=box(rows, cols).with_holes([hole] if hole else []))
        tiling = by_short_search(Ask(core), PLAIN_STEPS)
        assert tiling
        return tiling.labels

    return Tiling(board, problem.tiles, rectangle.labels(rows, cols, hole, solve_core))
