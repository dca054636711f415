"""Reading the page's requests. They hold notation only, and none of it is taken for a file name."""

import re
from dataclasses import replace
from typing import Any

from tilework.errors import InputError, LimitError
from tilework.formats.notation import boards
from tilework.formats.pictures import Legend, read_grid
from tilework.geometry.board import Board
from tilework.geometry.given import Laid
from tilework.geometry.problem import Problem
from tilework.numbers import read_integer
from tilework.questions.posing.description import Description, options_for
from tilework.questions.posing.given import read_given
from tilework.questions.tilings.optimum import packing

Data = dict[str, Any]
MAX_SIDE = 64
# The page draws optional cells and the cells' mark into the board's own picture.
OPTIONS = {
    name: option
    for name, option in options_for("weights", "costs").items()
    if not option.is_file and name not in ("holes", "optional", "cell")
}


def text(request: Data, key: str, default: str | None = None) -> str:
    if not isinstance(value := request.get(key, default), str):
        raise InputError(f"the request needs text for {key!r}")
    return value


def number(request: Data, key: str, most: int, least: int = 0) -> int:
    if (value := read_integer(request.get(key, 0), f"the {key}", least)) > most:
        raise LimitError(f"the {key} may be {most:,} at most here")
    return value


def words(request: Data, key: str) -> list[str]:
    """Those of a list with commas. The commas in a path's ends part nothing."""
    parts = re.findall(r"\s*path:[^,]*,[^,]*,[^,]*|[^,]+", text(request, key, ""), re.I)
    return [word.strip() for word in parts if word.strip()]


def drawn_mark(word: str) -> str | None:
    return boards.drawn_mark(word.replace("?", "X"))


def sides(board: Board) -> tuple[int, ...]:
    """As the page's fields show them. A slanted grid's picture has two columns for each step."""
    if board.is_box:
        return board.sides
    return board.shape[0], -(-board.shape[1] // board.lattice.stride)


def described(request: Data) -> Description:
    """A request has a key for each option, whose value is a list with commas if it repeats."""
    values: dict[str, Any] = {
        name: tuple(words(request, name)) if option.repeats else text(request, name, "") or None
        for name, option in OPTIONS.items()
    }
    return Description(**values)


def board_of(request: Data) -> Board:
    word, description = text(request, "board"), described(request)
    grid, colours = read_grid(description.chosen_grid), description.chosen_colours
    board = boards.from_word(word, Legend(grid, drawn_mark(word), colours))
    if len(board.shape) != 2 or not 0 < min(sides(board)) <= max(sides(board)) <= MAX_SIDE:
        raise InputError(f"the explorer takes flat boards with sides from 1 to {MAX_SIDE}")
    holes = [hole for hole in text(request, "holes", "").split(";") if hole.strip()]
    return replace(description, holes=holes).board(board)


def tiles_of(request: Data) -> str:
    if not (tiles := text(request, "tiles")).strip():
        raise InputError("add a tile to begin")
    return tiles


def problem_of(request: Data) -> Problem:
    """With its goal, which is to count, to pack, or to find the cheapest."""
    goal, board = text(request, "goal", ""), board_of(request)
    description = replace(described(request), tiles=tiles_of(request))
    if description.weights and goal:
        raise InputError("weights are for counting; the best tiling takes none")
    if description.costs and goal != "cheapest":
        raise InputError("costs are for the cheapest tiling alone")
    if goal == "cheapest":
        return description.costed(board)
    return packing(description.finite(board)) if goal else description.finite(board)


def fixed_pieces(problem: Problem, request: Data) -> set[Laid]:
    """Those that a challenge starts with."""
    return set(read_given(problem, text(request, "start", "") or None))


def symmetry_of(request: Data) -> str | None:
    return "all" if request.get("alike") else None
