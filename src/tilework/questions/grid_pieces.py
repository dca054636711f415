"""Which pieces a grid of letters shows."""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import Cell
from tilework.engines.obstruction import Stock, by_area
from tilework.errors import CheckFailed, warn
from tilework.formats import grids
from tilework.formats.letter_grids import Grid
from tilework.formats.tiling_json import Claim, ClaimedTiling
from tilework.geometry.board import (
    Board,
    from_mask,
    has_cell,
    lattice_of,
    on_lattice,
    size_text,
    wrapped,
)
from tilework.geometry.pictures import shape_picture
from tilework.geometry.shapes import Shape, show_cell
from tilework.geometry.tile import TileSet
from tilework.runtime.limits import tick

_WALLS = ("#", "*", "█", "■")
_HALVES = ("LRUD", "<>^v", "<>^V", "lrud")  # of dominoes: left, right, upper and lower


def placed(board: Board, shape: Shape, offset: Cell) -> list[Cell]:
    return sorted(wrapped(board, list(map(operator.add, cell, offset))) for cell in shape)


def keeps_sites(board: Board, offset: Cell) -> bool:
    """Slid by one column, a triangle would point the other way."""
    return bool(lattice_of(board).site(on_lattice(board, offset)) == 0)


def boards_under(grid: Grid, tiles: TileSet) -> list[Board]:
    """Its marked cells; as triangles, pointing each way.

    Tutorials mark the hole with a 0, so a lone 0 that is no tile is a hole. Contests mark
    walls with # or *.
    """
    mask = grid.marks >= 0
    if "0" in grid.names and all(len(tile.cells) > 1 for tile in tiles.tiles):
        zeros = grid.marks == grid.names.index("0")
        mask &= ~zeros if zeros.sum() == 1 else mask
    walls = np.isin(grid.marks, [n for n, name in enumerate(grid.names) if name in _WALLS])
    if walls.any() and (mask & ~walls).any():
        mask &= ~walls
        if not by_area(int(walls.sum()), [Stock(len(tile.cells), 0, None) for tile in tiles.tiles]):
            warn("# and * are read as walls; to read them as pieces, name the board")
    if tiles.lattice.sites > 1 and mask.ndim == 2:
        return [from_mask(mask, tiles.lattice, phase) for phase in (0, 1)]
    return [from_mask(*grids.fitted(mask, tiles.lattice, "the grid"))]


def parts_of(grid: Grid, board: Board, tiles: TileSet) -> Iterator[tuple[str, list[Cell]]]:
    """Cells with one mark are one piece if they form a tile; else each connected part is."""
    cells: dict[str, list[Cell]] = {}
    if grid.marks.ndim != len(board.shape):
        raise CheckFailed(f"the grid and the {size_text(board)} board differ in their dimensions")
    for cell in map(tuple, np.argwhere(grid.marks >= 0).tolist()):
        cells.setdefault(grid.names[grid.marks[cell]], []).append(cell)
    for mark, marked in cells.items():
        if mark == "0" and len(marked) == 1 and marked[0] in board.holes:
            continue
        if mark not in _WALLS or not _is_wall(board, mark, marked):
            parts = [marked] if matches(board, tiles, marked) else _connected(board, marked)
            yield from ((mark, part) for part in parts)


def claims_of(grid: Grid, board: Board, tiles: TileSet) -> ClaimedTiling:
    claims, used = [], Counter[int]()
    for mark, part in parts_of(grid, board, tiles):
        tick()
        if not (options := matches(board, tiles, part)):
            shape = tiles.lattice.normal(on_lattice(board, cell) for cell in part)
            picture = (
                shape_picture(shape, tiles.lattice) if len(part) < 30 else f"{len(part)} cells"
            )
            raise CheckFailed(
                f"the piece {mark} at {show_cell(part[0])} ({picture}) "
                f"is none of the tiles ({tiles})"
            )
        claims.append(min(options, key=lambda claim: _reluctance(tiles, claim.tile, used)))
        used[claims[-1].tile] += 1
    return ClaimedTiling(board, tiles, claims)


def _is_wall(board: Board, name: str, cells: list[Cell]) -> bool:
    if any(has_cell(board, cell) for cell in cells):
        warn(f"the cells marked {name} are on the board, so they are read as pieces, not as walls")
        return False
    return True


def _reluctance(tiles: TileSet, tile: int, used: Counter[int]) -> tuple[bool, bool]:
    """A grid does not show colours, so among equal shapes take one that is needed, or allowed."""
    least, most = tiles.tiles[tile].copies
    return used[tile] >= least, most is not None and used[tile] >= most


def matches(board: Board, tiles: TileSet, cells: Sequence[Cell]) -> list[Claim]:
    found, wanted = [], sorted(cells)
    for tile, shape in zip(tiles.owners, tiles.shapes, strict=True):
        for first in (
            (wanted if any(board.wrap) else wanted[:1]) if len(shape) == len(cells) else ()
        ):
            offset = tuple(x - start for x, start in zip(first, shape[0], strict=True))
            if keeps_sites(board, offset) and placed(board, shape, offset) == wanted:
                found.append(Claim(tile, shape, offset, tuple(wanted)))
    return found


def _connected(board: Board, cells: list[Cell]) -> Iterator[list[Cell]]:
    left = set(cells)
    lattice = lattice_of(board)
    for start in cells:
        if start in left:
            left.remove(start)
            part = [start]
            for cell in part:
                steps = lattice.neighbours[lattice.site(on_lattice(board, cell))]
                near = left.intersection(placed(board, steps, cell))
                left -= near
                part += near
            yield part


def from_halves(grid: Grid, board: Board) -> Grid | None:
    """If each mark says which half of a domino it is, the same with a mark for each domino.

    Some write where the other half lies, as `RL` or `><`. Both are read.
    """
    marks = set(grid.names) - set(_WALLS)
    halves = next((own for own in _HALVES if marks and marks <= set(own)), None)
    if not halves or grid.marks.ndim != 2:
        return None
    cells = map(tuple, np.argwhere(grid.marks >= 0).tolist())
    names = {
        cell: halves.index(name)
        for cell in cells
        if (name := grid.names[grid.marks[cell]]) in marks
    }
    faults = []
    for way in (1, -1):
        numbers = np.full_like(grid.marks, -1)
        for number, (cell, half) in enumerate(names.items()):
            sign = -way if half % 2 else way
            other = wrapped(board, (cell[0] + sign * (half > 1), cell[1] + sign * (half < 2)))
            if names.get(other) != half ^ 1:
                faults.append(
                    (
                        number,
                        f"the {halves[half]} at {show_cell(cell)} "
                        f"has no {halves[half ^ 1]} as its other half",
                    )
                )
                break
            numbers[cell] = numbers[other] = number
        else:
            return Grid(numbers, [f"domino{number}" for number in range(len(names))])
    raise CheckFailed(max(faults)[1])
