"""What methods ask of a problem, besides its traits."""

import math

from tilework.engines import obstruction
from tilework.engines.obstruction import Obstruction, Stock
from tilework.geometry.board import is_box, is_diamond, outline_of, sides_of
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.tile import DOMINO, L_TROMINO
from tilework.runtime.checkpoint import Store
from tilework.runtime.settings import current

LONG = 1000  # from this length on, a recurrence may beat walking the board
_NARROW = 12
SMALL_AREA = 400  # up to here a search is quick, and a construction is not needed


def stocks(problem: Problem) -> list[Stock]:
    """One for each tile, and then one for the cells that may stay empty, if there are any."""
    gaps = problem.board.area if problem.gaps else len(problem.board.optional)
    found = [Stock(len(tile.cells), *tile.copies) for tile in problem.tiles.tiles]
    return [*found, Stock(1, 0, gaps)] if gaps else found


def wrong_area(problem: Problem) -> Obstruction | None:
    return obstruction.by_area(problem.board.area, stocks(problem))


def is_empty(problem: Problem) -> bool:
    return not problem.board.area


def is_dominoes(problem: Problem) -> bool:
    return problem.tiles.is_only(DOMINO)


def is_wrapped_dominoes(problem: Problem) -> bool:
    return is_dominoes(problem) and any(problem.board.wrap) and not is_empty(problem)


def is_dimers(problem: Problem) -> bool:
    return problem.tiles.are_dimers


def is_lozenge_hexagon(problem: Problem) -> bool:
    shapes = problem.tiles.shapes
    is_lozenges = is_dimers(problem) and len(shapes) == len(set(shapes)) == 3
    name, sides, _ = outline_of(problem.board)
    return is_lozenges and name == "hexagon" and len(sides) == 3


def is_wide(problem: Problem) -> bool:
    """Narrower boards go through the sweep, whose time is linear in the length."""
    board = problem.board
    return min(sides_of(board)) * (2 if all(board.wrap) else 1) > _NARROW and not is_empty(problem)


def is_domino_diamond(problem: Problem) -> bool:
    return is_dominoes(problem) and is_diamond(problem.board)


def is_tromino_rectangle(problem: Problem) -> bool:
    board = problem.board
    return problem.tiles.is_only(L_TROMINO) and len(board.holes) <= 1 and 0 not in board.shape


def is_packing(problem: Problem) -> bool:
    return problem.gaps


def is_huge(problem: Problem) -> bool:
    """Whether a long board is better not walked, or its tiling not built unless it is wanted."""
    return problem.board.area > 200_000 and problem.board.area < 200 * max(sides_of(problem.board))


def has_few_terms(problem: Problem) -> bool:
    """Joint counts are mostly zero, and then digits in the profile are quicker than points."""
    terms = math.prod(problem.counters.radices)
    return bool(problem.tracked) and terms <= (20_000 if len(problem.tracked) == 1 else 400)


def is_long(problem: Problem) -> bool:
    return max(sides_of(problem.board)) >= LONG


def has_begun_a_sweep(problem: Problem) -> bool:
    return bool(current().checkpoint) and Store(problem.identity()).has("sweep-pass")


def is_ring(problem: Problem) -> bool:
    """Whether the longest side wraps, and is short enough to be listed."""
    shape = sides_of(problem.board)
    return problem.board.wrap[shape.index(max(shape))] and not is_long(problem)


def is_open_strip(problem: Problem) -> bool:
    """Whether one side is N, and does not wrap."""
    shape = sides_of(problem.board)
    return shape.count(OPEN) == 1 and not problem.board.wrap[shape.index(OPEN)]


def beats_a_sweep(problem: Problem) -> bool:
    """Whether Kasteleyn's method does. A tiny board is swept before FLINT has loaded."""
    board = problem.board
    sides, has_formula = sides_of(board), problem.traits <= {"wrap"} and is_dominoes(problem)
    width = min(sides) * (2 if board.wrap[sides.index(max(sides))] else 1)
    corridor = is_box(board) and width <= 16 and board.area > 100_000
    return board.area > 100 and (has_formula or not corridor)


def is_puzzle(problem: Problem) -> bool:
    """Whether most pieces differ, so that profiles would seldom merge."""
    limited = [
        (size, most)
        for size, _, most in stocks(problem)[: len(problem.tiles.tiles)]
        if most is not None
    ]
    pieces, covered = sum(most for _, most in limited), sum(size * most for size, most in limited)
    needed = problem.board.area - len(problem.board.optional)
    return len(limited) >= 5 and pieces <= 2 * len(limited) and needed - covered <= 8


def is_large_puzzle(problem: Problem) -> bool:
    return is_puzzle(problem) and problem.board.area > 30
