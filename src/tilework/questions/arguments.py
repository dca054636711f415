"""From what a caller typed to a problem."""

from typing import TYPE_CHECKING, Any

from tilework.errors import InputError
from tilework.formats.files import text
from tilework.formats.notation import boards
from tilework.formats.notation.tiles import Context, TileLike, lattices_of, read_tiles
from tilework.geometry.board import (
    board_at,
    is_family,
    lattice_of,
    own_tiles,
    require_finite,
    unmarked,
)
from tilework.geometry.problem import Problem
from tilework.geometry.tile import tile_set
from tilework.methods.table import NAMES
from tilework.questions.choices import Rules, Valuing, read_rules, weighted

if TYPE_CHECKING:
    from tilework.questions.given import Given


class _Unsaid(str):
    """The default tiles, which give way to those of a board's own file."""


DOMINOES = _Unsaid("domino")


def problem_of(
    board: boards.BoardLike,
    tiles: TileLike,
    files: bool = True,
    longest: int | None = None,
    rules: Rules = (),
    weights: Valuing = None,
    given: "Given" = None,
    **reading: Any,
) -> Problem:
    """`reading` is for `tilework.board`. `longest` is the most that N will be."""
    with text.rereading():
        grid = reading.pop("grid", None) or slanted_grid(tiles, files)
        whole = boards.board(board, grid=grid, **reading)
        last = (
            None if longest is None or not is_family(whole) else board_at(unmarked(whole), longest)
        )
        context = Context(lattice_of(whole), (last or whole).shape, files, is_family(whole))
        found = (tiles is DOMINOES and own_tiles(whole)) or read_tiles(tiles, context)
    tile_list = tile_set(found, lattice_of(whole))
    problem = weighted(
        Problem(whole, tile_list, rules=read_rules(tile_list, rules, files)), weights, files
    )
    if given is None:
        return problem
    from tilework.questions.given import read_given, with_given

    return with_given(problem, read_given(problem, given, files))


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
