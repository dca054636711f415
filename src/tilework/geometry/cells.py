"""Loose cells, and how they are fitted to a grid to make a board or a tile."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.errors import InputError, LimitError
from tilework.geometry.board import MAX_CELLS, Board, from_mask, named, with_open_grid
from tilework.geometry.lattice import SQUARES, TRIANGLES, Lattice, lattice_named
from tilework.geometry.marks import marked_picture
from tilework.geometry.outlines import Outline
from tilework.geometry.pictures import shape_in, shape_picture
from tilework.geometry.shapes import MarkedShape, connected, normal, show_cell
from tilework.geometry.tile import Tile, require_small, tile_on

AXIAL = "a hexagon at axial (q, r) has row r and column 2q + r"


class Cells(NamedTuple):
    mask: Mask
    lattice: Lattice = SQUARES  # which stands for cubes too
    phase: int = 0
    colours: tuple[tuple[Cell, str], ...] = ()  # as a board has them

    def parts(self) -> list[list[Cell]]:
        """The connected parts, in the lattice's own positions."""
        cells = [(*cell[:-1], cell[-1] + self.phase) for cell in np.argwhere(self.mask).tolist()]
        return list(connected(cells, lattice_named(self.lattice.grid, self.mask.ndim).around))


def mixed(subject: str, made_of: str, grid: Lattice) -> InputError:
    return InputError(f"{subject} is made of {made_of}, not of {grid.name}; grids cannot be mixed")


def board_of(cells: Cells, grid: Lattice | None) -> Board:
    whole = replace(from_mask(*cells[:3]), colours=cells.colours)
    return whole if grid or cells.lattice != SQUARES else with_open_grid(whole, "picture")


def tile_of(cells: Cells) -> Tile:
    if not cells.mask.any():
        raise InputError("the tile has no cells")
    require_small(int(np.count_nonzero(cells.mask)), cells.mask.size)
    shape, lattice = shape_in(*cells[:3]), cells.lattice
    is_plain = len(shape) == lattice.sites == 1
    tile = tile_on(lattice, "monomino" if is_plain else shape_picture(shape, lattice), shape)
    named = dict(cells.colours)
    return coloured(tile, [named.get(tuple(at), "") for at in np.argwhere(cells.mask).tolist()])


def coloured(tile: Tile, colours: Sequence[str]) -> Tile:
    """With a colour or "" for each cell, and the picture of that as its name."""
    if not any(colours):
        return tile
    name = marked_picture(tile.lattice, MarkedShape(tile.cells, (), colours))
    return replace(tile, name=name, colors=tuple(colours))


def fitted(mask: Mask, grid: Lattice | None, source: str) -> Cells:
    """Cells that have no direction, on a grid."""
    if grid is None or grid.grid == SQUARES.grid:
        return Cells(mask)
    if mask.ndim == 3:
        raise mixed(source, "cubes", grid)
    if grid == TRIANGLES and mask.any():
        raise InputError(
            f"{source} does not say which way its triangles point; draw them with A for up and V "
            "for down, as in .A./AVA"
        )
    rule = "hexagons stand in every second column, staggered from row to row, as in .X./X.X"
    phase = phase_for(mask, np.zeros_like(mask), f"{source}: the hexagons", f"{rule}; {AXIAL}")
    return Cells(mask, grid, phase)


def phase_for(mask: Mask, up: Mask, subject: str, rule: str) -> int:
    cells = np.argwhere(mask)
    phases = (cells.sum(axis=1) + up[mask]) % 2
    if len(others := np.flatnonzero(phases != phases[:1])):
        stray = cells[others[0]]
        nearest = min(cells[: others[0]][-2000:], key=lambda cell: abs(cell - stray).sum())
        raise InputError(
            f"{subject} at {show_cell(nearest)} and {show_cell(stray)} (row,column) do not fit "
            f"together; {rule}"
        )
    return int(phases[:1].sum())


def mask_from_cells(cells: Sequence[Cell], what: str, grid: Lattice | None = None) -> Mask:
    if not cells:
        return np.zeros((0, 0), dtype=bool)
    if len(set(map(len, cells))) > 1:
        raise InputError(f"the {what} mixes cells of 2 and of 3 coordinates")
    if what == "tile":
        cells = normal(cells)
    if min(map(min, cells)) < 0:
        cause = f"cell {show_cell(min(cells, key=min))} is negative; positions start at 0"
        raise InputError(cause, AXIAL if grid and grid.grid == "hex" else "")
    columns = tuple(zip(*cells, strict=True))
    shape = [max(column) + 1 for column in columns]
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"the {what} spans more than the limit of {MAX_CELLS:,} cells")
    mask = np.zeros(shape, dtype=bool)
    mask[columns] = True
    return mask


def board_from(mask: Mask, grid: Lattice | None, source: str = "the board") -> Board:
    return board_of(fitted(mask, grid, source), grid)


def regridded(whole: Board, grid: Lattice | None) -> Board:
    """A board that was made before its tiles were known is read again, on their grid."""
    if not grid or grid.grid == whole.lattice.grid:
        return with_open_grid(whole, "") if grid else whole
    if not whole.open_grid:
        raise mixed("the board", whole.lattice.name, grid)
    if whole.open_grid == "picture":
        again, holes = board_from(whole.mask, grid), []
    else:
        again = outlined(*whole.outline[:2], grid).with_lengths(whole.length_forms)
        holes = sorted(whole.holes)
    again = with_wrap(
        replace(whole.unmarked().with_cells_of(again), holes=again.holes), whole.wrap, whole.twist
    )
    return again.with_holes(holes).with_optional(sorted(whole.optional))


def outlined(name: str, sizes: tuple[int, ...], grid: Lattice | None) -> Board:
    usual = TRIANGLES if name in ("triangle", "hexagon") else SQUARES
    whole = named(Outline(name, sizes, usual))
    if not grid:
        return with_open_grid(whole, "name")
    if grid.stride != usual.stride and (name != "box" or len(sizes) == 3):
        raise mixed(f"the board {whole.size_text}", whole.lattice.name, grid)
    return named(Outline(name, sizes, grid))


def with_wrap(whole: Board, wrap: tuple[bool, ...], twist: bool) -> Board:
    if twist and whole.lattice != SQUARES:
        raise InputError(
            f"only a flat board of squares can be twisted, and not {whole.lattice.name}"
        )
    if any(wrap) and not (whole.lattice.fills_boxes or whole.is_box):
        raise InputError(
            f"of {whole.lattice.name}, only a parallelogram such as 4x9 can wrap",
            "give any gaps in it as holes",
        )
    return replace(whole, wrap=wrap, twist=twist)
