"""From what a caller typed to a problem."""

from dataclasses import replace

from tilework.errors import InputError
from tilework.formats import boards
from tilework.formats.tiles import TileLike, read_tiles
from tilework.model.board import require_finite
from tilework.model.problem import Problem
from tilework.model.tile import find_tiles, tile_set, tile_text

METHODS = ("auto", "reference", "sweep", "recurrence", "kasteleyn", "search")


def problem_of(board: boards.BoardLike, tiles: TileLike, files: bool = True) -> Problem:
    own = boards.board(board)
    return Problem(own, tile_set(read_tiles(tiles, len(own.shape), files), len(own.shape)))


def finite_problem(board: boards.BoardLike, tiles: TileLike) -> Problem:
    problem = problem_of(board, tiles)
    require_finite(problem.board)
    return problem


def tracking(problem: Problem, wanted: TileLike) -> Problem:
    """The problem counted by how many of `wanted` are used: a tile, a label, or a set."""
    tiles = problem.tiles
    word = wanted.strip().casefold() if isinstance(wanted, str) else None
    tracked = [index for index, tile in enumerate(tiles.tiles) if word and tile._label == word]
    for tile in [] if tracked else read_tiles(wanted, len(tiles.reach)):
        if not (found := find_tiles(tiles, tile)):
            raise InputError(
                f"cannot count by {tile_text(tile)}: it is not among the tiles ({tiles})"
            )
        tracked += found
    return replace(problem, tracked=tuple(sorted(set(tracked))))


def read_method(method: str) -> str:
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}; not {method!r}")
    return method


def read_symmetry(value: bool | str) -> str | None:
    """None, "rotation" or "all"."""
    if value not in (False, True, None, "rotation"):
        raise InputError(f"up_to_symmetry must be False, True or 'rotation', not {value!r}")
    return "rotation" if value == "rotation" else "all" if value else None
