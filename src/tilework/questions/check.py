"""Whether something is a tiling. This trusts no engine: it works on plain sets of cells."""

import itertools
import math
import operator
import os
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import I32, Cell
from tilework.engines.obstruction import Stock, by_area
from tilework.errors import CheckFailed, InputError, warn
from tilework.formats import grids, text, tiling_json
from tilework.formats.letter_grids import Grid
from tilework.formats.tiling_json import Claim, ClaimedTiling
from tilework.geometry.board import (
    Board,
    from_mask,
    has_cell,
    lattice_of,
    on_lattice,
    require_listable,
    size_text,
    wrapped,
)
from tilework.geometry.pictures import shape_picture
from tilework.geometry.shapes import Shape, show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Pieces, Tiling, pieces_of
from tilework.geometry.values import Values
from tilework.numbers import Number
from tilework.runtime.limits import tick

_WALLS = ("#", "*", "█", "■")


def _placed(board: Board, shape: Shape, offset: Cell) -> list[Cell]:
    return sorted(wrapped(board, list(map(operator.add, cell, offset))) for cell in shape)


def _keeps_sites(board: Board, offset: Cell) -> bool:
    """Slid by one column, a triangle would point the other way."""
    return bool(lattice_of(board).site(on_lattice(board, offset)) == 0)


def validate(found: ClaimedTiling) -> Tiling:
    """The tiling that the claims make. Otherwise CheckFailed names the first fault."""
    board, tiles, claims, _ = found
    require_listable(board)
    owners: dict[Cell, int | None] = dict.fromkeys(map(tuple, np.argwhere(board.mask).tolist()))
    for number, (tile, shape, offset, cells) in enumerate(claims):
        tick()
        name = f"piece {number} ({tiles.tiles[tile].name})"
        if shape not in tiles.orientations[tile]:
            raise CheckFailed(f"{name} is in an orientation that its tile may not take")
        if _placed(board, shape, offset) != sorted(cells) or not _keeps_sites(board, offset):
            raise CheckFailed(f"{name} lists other cells than its orientation and offset cover")
        for cell in cells:
            if cell not in owners:
                raise CheckFailed(f"{name} covers {show_cell(cell)}, which is not on the board")
            if owners[cell] is not None:
                raise CheckFailed(
                    f"pieces {owners[cell]} and {number} both cover {show_cell(cell)}"
                )
            owners[cell] = number
    for cell, owner in owners.items():
        if owner is None and cell not in board.optional:
            raise CheckFailed(f"no piece covers {show_cell(cell)}")
    used = Counter(claim.tile for claim in claims)
    for index, kind in enumerate(tiles.tiles):
        least, most = kind.copies
        if used[index] < least or (most is not None and used[index] > most):
            bound = f"at least {least}" if used[index] < least else f"at most {most}"
            raise CheckFailed(
                f"{kind.name} is used {used[index]} times, but should be used {bound}"
            )
    labels = np.full(board.mask.shape, -1, np.int32)
    labels[board.mask] = [-1 if owner is None else owner for owner in owners.values()]
    return _as_tiling(found, labels)


def _as_tiling(found: ClaimedTiling, labels: I32) -> Tiling:
    board, tiles, claims, recursive = found
    numbers = {pair: n for n, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    shapes = np.array([numbers[claim.tile, claim.shape] for claim in claims], np.int32)
    firsts = np.array(
        [_placed(board, claim.shape[:1], claim.offset)[0] for claim in claims], np.int64
    )
    return Tiling(board, tiles, labels, Pieces(shapes, firsts.reshape(-1, labels.ndim)), recursive)


def weight_of(tiling: Tiling, weights: Values) -> Number:
    return math.prod(weights.by_shape[shape] for shape in pieces_of(tiling).shapes.tolist())


def read(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's text, and its name for messages."""
    source = "standard input" if path == "-" else str(path)
    return text.parsed(text.read_bytes(path, tiling_json.MAX_BYTES), source, str), source


def load(path: str | os.PathLike[str]) -> Tiling:
    """Read back a tiling that was saved as JSON. One that is not valid is an InputError."""
    content, source = read(path)
    if not tiling_json.is_json(content):
        raise InputError(f"{source} is not a tiling saved as JSON")
    found = list(itertools.islice(tiling_json.from_json(content, source), 2))
    if len(found) > 1:
        raise InputError(f"{source} holds several tilings, one a line; load takes a file with one")
    try:
        return validate(found[0])
    except CheckFailed as fault:
        raise InputError(f"{source} is not a valid tiling: {fault}") from None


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


def claims_of(grid: Grid, board: Board, tiles: TileSet) -> ClaimedTiling:
    """Cells with one mark are one piece if they form a tile; else each connected part is."""
    cells: dict[int, list[Cell]] = {}
    if grid.marks.ndim != len(board.shape):
        raise CheckFailed(f"the grid and the {size_text(board)} board differ in their dimensions")
    for cell in map(tuple, np.argwhere(grid.marks >= 0).tolist()):
        cells.setdefault(int(grid.marks[cell]), []).append(cell)
    claims, used = [], Counter[int]()
    for mark, marked in cells.items():
        if grid.names[mark] == "0" and len(marked) == 1 and marked[0] in board.holes:
            continue
        if grid.names[mark] in _WALLS and _is_wall(board, grid.names[mark], marked):
            continue
        for part in [marked] if _matches(board, tiles, marked) else _connected(board, marked):
            tick()
            options = _matches(board, tiles, part)
            if not options:
                shape = tiles.lattice.normal(on_lattice(board, cell) for cell in part)
                picture = (
                    shape_picture(shape, tiles.lattice) if len(part) < 30 else f"{len(part)} cells"
                )
                raise CheckFailed(
                    f"the piece {grid.names[mark]} at {show_cell(part[0])} ({picture}) "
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


def _matches(board: Board, tiles: TileSet, cells: Sequence[Cell]) -> list[Claim]:
    found, wanted = [], sorted(cells)
    for tile, shape in zip(tiles.owners, tiles.shapes, strict=True):
        for first in (
            (wanted if any(board.wrap) else wanted[:1]) if len(shape) == len(cells) else ()
        ):
            offset = tuple(x - start for x, start in zip(first, shape[0], strict=True))
            if _keeps_sites(board, offset) and _placed(board, shape, offset) == wanted:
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
                near = left.intersection(_placed(board, steps, cell))
                left -= near
                part += near
            yield part
