"""One tiling, or the reason that there is none."""

import contextlib
import itertools
import math
from dataclasses import replace

import numpy as np

from tilework.engines import obstruction
from tilework.engines.dimer import matching
from tilework.engines.obstruction import Obstruction
from tilework.engines.obstruction.weights import Weigher
from tilework.engines.search import plain, sat
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.layout import Layout
from tilework.engines.tromino import rectangle, square
from tilework.errors import CheckFailed, LimitError, NoTiling
from tilework.model.board import MAX_CELLS, box, describe, is_box, is_flat, require_listable
from tilework.model.problem import Problem
from tilework.model.shapes import Cell, orientations
from tilework.model.tile import L_TROMINO, TileSet
from tilework.model.tiling import Pieces, Tiling, from_moves
from tilework.questions.routes import is_puzzle
from tilework.runtime.limits import need_memory
from tilework.runtime.native import I32
from tilework.runtime.worker import killable

_QUICK_STEPS = 20_000
_PLAIN_STEPS = 400_000
_BITBOARD_MOVES = 300_000_000
_SMALL_AREA = 400
_EXHAUSTED = Obstruction("search", "an exhaustive search found no tiling")


def solve(problem: Problem) -> Tiling:
    found = tiling_or_obstruction(problem)
    if isinstance(found, Tiling):
        return found
    raise NoTiling(found.reason + _mirror_hint(problem, found), found)


def tiling_or_obstruction(problem: Problem) -> Tiling | Obstruction:
    if found := obstruction.by_area(problem.board, problem.tiles):
        return found
    if is_tromino_rectangle(problem):
        hole = min(problem.board.holes, default=None)
        if not (reason := rectangle.obstacle(*_sides(problem), hole)):
            return _trominoes(problem, hole)
        if problem.board.area > _SMALL_AREA:
            return Obstruction("theorem", reason)
    require_listable(problem.board)
    if repeated := _by_repetition(problem):
        return repeated
    moves = moves_or_obstruction(problem)
    return (
        moves if isinstance(moves, Obstruction) else from_moves(problem.cover, problem.tiles, moves)
    )


def moves_or_obstruction(problem: Problem) -> list[int] | Obstruction:
    """Cheap tries first. A proof is preferred to "the search found none", so it is sought too."""
    cover, weigher = problem.cover, Weigher(problem.cover, problem.tiles)
    if found := obstruction.by_lone_cell(cover) or weigher.by_chessboard():
        return found
    layout, exhausted = Layout(cover), False
    with contextlib.suppress(plain.GaveUp):
        steps = _QUICK_STEPS + (0 if matching.applies(cover) else layout.size)
        if (moves := next(plain.solutions(layout, steps), None)) is not None:
            return moves
        exhausted = True
    if matching.applies(cover):
        matched, crowded = killable(lambda: matching.match(cover), slow=layout.size > 300_000)
        if matched is not None:
            return [int(move) for move in matched]
        if found := obstruction.by_neighbours(cover, crowded):
            return found
        raise CheckFailed("the matching failed, but its certificate does not hold")
    if found := weigher.by_colouring() or weigher.by_remainders() or weigher.by_program():
        return found
    moves = None if exhausted else _search(problem, layout)
    return _EXHAUSTED if moves is None else moves


def _search(problem: Problem, layout: Layout) -> list[int] | None:
    with contextlib.suppress(plain.GaveUp):
        if is_puzzle(problem) and (bitboard := Bitboard(layout)).usable:
            return next(bitboard.solutions(_BITBOARD_MOVES), None)
        return next(plain.solutions(layout, _PLAIN_STEPS), None)
    return sat.solution(problem.cover)


def _quick_tiling(problem: Problem, steps: int) -> Tiling | None:
    with contextlib.suppress(plain.GaveUp):
        if not obstruction.by_area(problem.board, problem.tiles):
            for moves in plain.solutions(Layout(problem.cover), steps):
                return from_moves(problem.cover, problem.tiles, moves)
    return None


def _by_repetition(problem: Problem) -> Tiling | None:
    """Fill a large box with copies of a small one that is quick to tile."""
    board = problem.board
    if board.area <= _SMALL_AREA or not is_box(board) or board.holes or not problem.tiles.unlimited:
        return None
    divisors = [[n for n in range(1, min(side, 60) + 1) if side % n == 0] for side in board.shape]
    blocks = [box(*sides) for sides in sorted(itertools.product(*divisors), key=math.prod)]
    blocks = [
        own
        for own in blocks
        if own.area <= _SMALL_AREA and not obstruction.by_area(own, problem.tiles)
    ]
    tries = (_quick_tiling(replace(problem, board=own), _QUICK_STEPS // 4) for own in blocks[:60])
    if (small := next(filter(None, tries), None)) is None:
        return None
    need_memory(40 * board.area, f"a tiling of {describe(board)}")
    counts, (shapes, firsts) = np.array(board.shape) // small.board.shape, small._pieces
    numbers = np.arange(counts.prod(), dtype=np.int32).reshape(counts) * np.int32(len(shapes))
    labels = np.tile(small.labels, counts) + np.kron(numbers, np.ones_like(small.labels))
    corners = np.indices(counts).reshape(len(counts), -1).T * small.board.shape
    pieces = Pieces(
        np.tile(shapes, len(corners)), (corners[:, None] + firsts).reshape(-1, len(counts))
    )
    return Tiling(board, problem.tiles, labels, pieces)


def _sides(problem: Problem) -> tuple[int, int]:
    rows, cols = problem.board.shape
    return rows, cols


def is_tromino_rectangle(problem: Problem) -> bool:
    board, tiles = problem.board, problem.tiles
    plain_board = (
        is_box(board) and is_flat(board) and len(board.holes) <= 1 and 0 not in board.shape
    )
    return plain_board and len(tiles.tiles) == 1 and tiles.is_only(L_TROMINO)


def recursion_order(problem: Problem) -> int | None:
    """k, if this is L-trominoes on a 2^k square with one hole."""
    if not is_tromino_rectangle(problem) or not problem.board.holes:
        return None
    rows, cols = _sides(problem)
    return rows.bit_length() - 1 if rows == cols and rows.bit_count() == 1 else None


def _trominoes(problem: Problem, hole: Cell | None) -> Tiling:
    order = recursion_order(problem)
    if order and problem.board.area >= MAX_CELLS:
        raise LimitError(
            f"a whole tiling may have {MAX_CELLS:,} cells at most; --window shows a part"
        )
    need_memory(6 * require_listable(problem.board), f"a tiling of {describe(problem.board)}")

    def solve_core(rows: int, cols: int, own: Cell | None) -> I32:
        core = replace(
            problem, board=replace(box(rows, cols), holes=frozenset([own] if own else []))
        )
        return from_moves(core.cover, core.tiles, next(plain.solutions(Layout(core.cover)))).labels

    if order is None or hole is None:
        return Tiling(
            problem.board, problem.tiles, rectangle.labels(*_sides(problem), hole, solve_core)
        )
    tiling = Tiling(problem.board, problem.tiles, square.labels(order, hole))
    tiling._recursive = True
    return tiling


def _mirror_hint(problem: Problem, found: Obstruction) -> str:
    """Says so if a short search finds a tiling once the tiles may be turned over."""
    tiles = problem.tiles
    freed = tuple(orientations(shapes[0], "free") for shapes in tiles.orientations)
    if found.kind == "area" or list(map(len, freed)) == list(map(len, tiles.orientations)):
        return ""
    relaxed = replace(problem, tiles=TileSet(tiles.tiles, freed))
    if problem.board.area > 10**5 or not (
        _by_repetition(relaxed) or _quick_tiling(relaxed, _PLAIN_STEPS)
    ):
        return ""
    fixed = any(tile.turns == "fixed" for tile in tiles.tiles)
    return f"; with {'turns and ' * fixed}mirror images allowed (:free) there is a tiling"
