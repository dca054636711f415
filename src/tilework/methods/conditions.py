"""What methods ask of a problem, besides its traits."""

from tilework.engines import obstruction
from tilework.engines.obstruction import Obstruction, Stock
from tilework.geometry.board import OPEN, is_diamond
from tilework.geometry.problem import Problem
from tilework.geometry.tile import DOMINO, L_TROMINO
from tilework.runtime.checkpoint import Store
from tilework.runtime.settings import current

LONG = 1000  # from this length on, a recurrence may beat walking the board
SMALL_AREA = 400  # up to here a search is quick, and a construction is not needed


def stocks(problem: Problem) -> list[Stock]:
    return [Stock(len(tile.cells), *tile.copies) for tile in problem.tiles.tiles]


def wrong_area(problem: Problem) -> Obstruction | None:
    return obstruction.by_area(problem.board.area, stocks(problem))


def is_empty(problem: Problem) -> bool:
    return not problem.board.area


def is_dominoes(problem: Problem) -> bool:
    return problem.tiles.is_only(DOMINO)


def is_domino_diamond(problem: Problem) -> bool:
    return is_dominoes(problem) and is_diamond(problem.board)


def is_tromino_rectangle(problem: Problem) -> bool:
    board = problem.board
    return problem.tiles.is_only(L_TROMINO) and len(board.holes) <= 1 and 0 not in board.shape


def is_long(problem: Problem) -> bool:
    return max(problem.board.shape) >= LONG


def has_begun_a_sweep(problem: Problem) -> bool:
    return bool(current().checkpoint) and Store(problem.identity()).has("sweep-pass")


def is_ring(problem: Problem) -> bool:
    """Whether the longest side wraps, and is short enough to be listed."""
    shape = problem.board.shape
    return problem.board.wrap[shape.index(max(shape))] and not is_long(problem)


def is_open_strip(problem: Problem) -> bool:
    """Whether one side is N, and does not wrap."""
    shape = problem.board.shape
    return shape.count(OPEN) == 1 and not problem.board.wrap[shape.index(OPEN)]


def beats_a_sweep(problem: Problem) -> bool:
    """Whether Kasteleyn's method does. A tiny board is swept before FLINT has loaded."""
    board = problem.board
    corridor = board.holes and min(board.shape) <= 16 and board.area > 100_000
    return board.area > 100 and not (corridor and problem.traits == {"holes"})


def is_puzzle(problem: Problem) -> bool:
    """Whether most pieces differ, so that profiles would seldom merge."""
    limited = [(size, most) for size, _, most in stocks(problem) if most is not None]
    pieces, covered = sum(most for _, most in limited), sum(size * most for size, most in limited)
    return len(limited) >= 5 and pieces <= 2 * len(limited) and problem.board.area - covered <= 8


def is_large_puzzle(problem: Problem) -> bool:
    return is_puzzle(problem) and problem.board.area > 30
