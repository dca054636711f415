"""From what a caller typed to a problem."""

from dataclasses import replace
from typing import Any

from tilework.errors import InputError
from tilework.formats import boards, text
from tilework.formats.tiles import Context, TileLike, lattices_of, read_tiles
from tilework.geometry.board import is_family, lattice_of, require_finite
from tilework.geometry.lowering import Selection
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.tile import TileSet, find_shapes, label_of, tile_set, tile_text
from tilework.methods.table import NAMES


def problem_of(
    board: boards.BoardLike,
    tiles: TileLike,
    files: bool = True,
    longest: int | None = None,
    **reading: Any,
) -> Problem:
    """`reading` is for `tilework.board`. `longest` is the most that a side N will be."""
    with text.rereading():
        grid = reading.pop("grid", None) or slanted_grid(tiles, files)
        whole = boards.board(board, grid=grid, **reading)
        room = [longest if side == OPEN and longest is not None else side for side in whole.shape]
        found = read_tiles(tiles, Context(lattice_of(whole), room, files, is_family(whole)))
    return Problem(whole, tile_set(found, lattice_of(whole)))


def slanted_grid(tiles: TileLike, files: bool = True) -> str | None:
    """The grid that the tiles ask for, unless it is the usual one."""
    return next((lattice.grid for lattice in lattices_of(tiles, files) if lattice.slanted), None)


def finite_problem(board: boards.BoardLike, tiles: TileLike) -> Problem:
    problem = problem_of(board, tiles, longest=0)
    require_finite(problem.board)
    return problem


def tracking(problem: Problem, *choices: TileLike) -> Problem:
    """The problem counted by how many pieces of each choice are used."""
    return replace(problem, tracked=tuple(_selection(problem.tiles, choice) for choice in choices))


def _selection(tiles: TileSet, choice: TileLike) -> Selection:
    """The orientations that a label, a tile or a set picks."""
    word = choice.strip().casefold() if isinstance(choice, str) else None
    if word and word in map(label_of, (*tiles.tiles, *tiles.dropped)):
        return tuple(
            n for n, tile in enumerate(tiles.owners) if label_of(tiles.tiles[tile]) == word
        )
    chosen = set[int]()
    for tile in read_tiles(choice, Context(tiles.lattice, tiles.reach), known=tiles.tiles):
        found = find_shapes(tiles, tile)
        if not found and not (
            tiles.dropped and find_shapes(tile_set(tiles.dropped, tiles.lattice), tile)
        ):
            raise InputError(
                f"cannot count by {tile_text(tile)}: it is not among the tiles ({tiles})"
            )
        chosen.update(found)
    return tuple(sorted(chosen))


def read_method(method: str) -> str:
    if method not in NAMES:
        raise InputError(f"the method must be one of {', '.join(NAMES)}; not {method!r}")
    return method


def read_symmetry(value: bool | str) -> str | None:
    """None, "rotation" or "all"."""
    if value not in (False, True, None, "rotation"):
        raise InputError(f"up_to_symmetry must be False, True or 'rotation', not {value!r}")
    return "rotation" if value == "rotation" else "all" if value else None
