"""From what a caller typed to a problem."""

from typing import Any

from tilework.errors import InputError
from tilework.formats import boards, text
from tilework.formats.tiles import Context, TileLike, lattices_of, read_tiles
from tilework.geometry.board import is_family, lattice_of, require_finite
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.tile import tile_set
from tilework.methods.table import NAMES
from tilework.questions.choices import Rules, Valuing, read_rules, weighted


def problem_of(
    board: boards.BoardLike,
    tiles: TileLike,
    files: bool = True,
    longest: int | None = None,
    rules: Rules = (),
    weights: Valuing = None,
    **reading: Any,
) -> Problem:
    """`reading` is for `tilework.board`. `longest` is the most that a side N will be."""
    with text.rereading():
        grid = reading.pop("grid", None) or slanted_grid(tiles, files)
        whole = boards.board(board, grid=grid, **reading)
        room = [longest if side == OPEN and longest is not None else side for side in whole.shape]
        found = read_tiles(tiles, Context(lattice_of(whole), room, files, is_family(whole)))
    tile_list = tile_set(found, lattice_of(whole))
    return weighted(
        Problem(whole, tile_list, rules=read_rules(tile_list, rules, files)), weights, files
    )


def slanted_grid(tiles: TileLike, files: bool = True) -> str | None:
    """The grid that the tiles ask for, unless it is the usual one."""
    return next((lattice.grid for lattice in lattices_of(tiles, files) if lattice.slanted), None)


def finite_problem(board: boards.BoardLike, tiles: TileLike, **options: Any) -> Problem:
    problem = problem_of(board, tiles, longest=0, **options)
    require_finite(problem.board)
    return problem


def read_method(method: str) -> str:
    if method not in NAMES:
        raise InputError(f"the method must be one of {', '.join(NAMES)}; not {method!r}")
    return method


def read_symmetry(value: bool | str) -> str | None:
    """None, "rotation" or "all"."""
    if value not in (False, True, None, "rotation"):
        raise InputError(f"up_to_symmetry must be False, True or 'rotation', not {value!r}")
    return "rotation" if value == "rotation" else "all" if value else None
