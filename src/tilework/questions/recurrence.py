"""The proved recurrence of a strip."""

import math

from tilework.arithmetic.recurrence import Recurrence, in_fractions
from tilework.errors import InputError, LimitError
from tilework.geometry.board import is_box, sides_of, size_text
from tilework.geometry.orders import shortest_length
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.methods import table
from tilework.methods.conditions import is_open_strip


def require_strip(problem: Problem) -> None:
    board = problem.board
    if not is_box(board) or sides_of(board).count(OPEN) != 1:
        raise InputError(f"this needs a strip with one side N, such as 3xN; not {size_text(board)}")
    if not is_open_strip(problem):
        raise InputError("on a ring the long side wraps, so it has no start; ask for its sequence")
    if not any(table.candidates(table.RECURRENCE, problem)):
        raise table.refusal(table.RECURRENCE, problem, "auto")
    if shortest_length(board) > 10_001:
        raise LimitError("a strip's holes must lie within 10,000 of its start")
    if problem.counters.tallies > 10**5:
        raise LimitError("on a strip, the limits on copies may multiply to 100,000 at most")


def recurrence(problem: Problem) -> Recurrence:
    require_strip(problem)
    found: Recurrence = table.answer(table.RECURRENCE, problem)
    width = problem.tiles.lattice.sites * -math.prod(sides_of(problem.board))
    return in_fractions(found, problem.scales.unit, width, len(problem.board.holes))
