"""From what a caller typed to a problem."""

from dataclasses import replace

from tilework.errors import InputError
from tilework.formats import boards
from tilework.formats.tiles import TileLike, read_tiles
from tilework.geometry.board import lattice_of, require_finite
from tilework.geometry.lowering import Selection
from tilework.geometry.problem import Problem
from tilework.geometry.tile import TileSet, find_shapes, label_of, tile_set, tile_text
from tilework.methods.table import NAMES


def problem_of(board: boards.BoardLike, tiles: TileLike, files: bool = True) -> Problem:
    whole = boards.board(board)
    return Problem(whole, tile_set(read_tiles(tiles, len(whole.shape), files), lattice_of(whole)))


def finite_problem(board: boards.BoardLike, tiles: TileLike) -> Problem:
    problem = problem_of(board, tiles)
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
    for tile in read_tiles(choice, len(tiles.lattice.axes), known=tiles.tiles):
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
