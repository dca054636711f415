"""Reading the page's requests. They hold notation only, and none of it is taken for a file name."""

from typing import Any

from tilework.errors import InputError, LimitError
from tilework.formats.notation import boards
from tilework.formats.pictures import read_grid
from tilework.geometry.board import Board, is_box, lattice_of, sides_of
from tilework.geometry.problem import Problem
from tilework.numbers import read_integer
from tilework.questions import arguments, choices
from tilework.questions.optimum import packing

Data = dict[str, Any]
MAX_SIDE = 64


def text(request: Data, key: str, default: str | None = None) -> str:
    if not isinstance(value := request.get(key, default), str):
        raise InputError(f"the request needs text for {key!r}")
    return value


def number(request: Data, key: str, most: int, least: int = 0) -> int:
    if (value := read_integer(request.get(key, 0), f"the {key}", least)) > most:
        raise LimitError(f"the {key} may be {most:,} at most here")
    return value


def words(request: Data, key: str) -> list[str]:
    return [word.strip() for word in text(request, key, "").split(",") if word.strip()]


def drawn_mark(word: str) -> str | None:
    return boards.drawn_mark(word.replace("?", "X"))


def sides(board: Board) -> tuple[int, ...]:
    """As the page's fields show them. A slanted grid's picture has two columns for each step."""
    if is_box(board) or not lattice_of(board).slanted:
        return sides_of(board)
    return board.shape[0], (board.shape[1] + 1) // 2


def board_of(request: Data) -> Board:
    word = text(request, "board")
    grid = text(request, "grid", "") or arguments.slanted_grid(text(request, "tiles", ""), False)
    board = boards.from_word(word, drawn_mark(word), False, read_grid(grid))
    if len(board.shape) != 2 or not 0 < min(sides(board)) <= max(sides(board)) <= MAX_SIDE:
        raise InputError(f"the explorer takes flat boards with sides from 1 to {MAX_SIDE}")
    return boards.adjusted(board, (), text(request, "wrap", "") or None)


def tiles_of(request: Data) -> str:
    if not (tiles := text(request, "tiles")).strip():
        raise InputError("add a tile to begin")
    return tiles


def problem_of(request: Data) -> Problem:
    """With its goal, which is to count, to pack, or to find the cheapest."""
    weights, costs = (
        choices.read_pairs(words(request, f"{noun}s"), noun) or None for noun in ("weight", "cost")
    )
    goal, given = text(request, "goal", ""), text(request, "given", "") or None
    if weights and goal:
        raise InputError("weights are for counting; the best tiling takes none")
    if costs and goal != "cheapest":
        raise InputError("costs are for the cheapest tiling alone")
    board, rules = board_of(request), words(request, "rules")
    problem = arguments.problem_of(board, tiles_of(request), False, None, rules, weights, given)
    if goal == "cheapest":
        return choices.costed(problem, costs, files=False)
    return packing(problem) if goal else problem


def symmetry_of(request: Data) -> str | None:
    return "all" if request.get("alike") else None
