"""The grid that a picture is drawn on, and whether its cells fit that grid."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilework.arrays import Mask
from tilework.errors import InputError
from tilework.formats.marks import BLANK, INLINE, POINTING, Picture
from tilework.geometry.lattice import GRIDS, HEXAGONS, SQUARES, TRIANGLES, Lattice
from tilework.geometry.shapes import show_cell
from tilework.numbers import quoted

_SPELLINGS = {"squares": "square", "triangles": "triangle", "triangular": "triangle"}
_SPELLINGS |= dict.fromkeys(("hexagon", "hexagons", "hexagonal"), "hex")


class Cells(NamedTuple):
    mask: Mask
    lattice: Lattice = SQUARES  # which stands for cubes too
    phase: int = 0


def read_grid(grid: str | None) -> Lattice | None:
    if grid is None:
        return None
    word = str(grid).strip().lower()
    if not (lattice := GRIDS.get(_SPELLINGS.get(word, word))):
        raise InputError(f"the grid must be square, triangle or hex, not {quoted(str(grid))}")
    return lattice


def mixed(subject: str, made_of: str, grid: Lattice) -> InputError:
    return InputError(f"{subject} is made of {made_of}, not of {grid.name}; grids cannot be mixed")


def shows_triangles(marks: set[str], grid: Lattice | None) -> bool:
    """Marks of one kind alone could be any letter, unless the grid is known."""
    drawn = {mark.upper() for mark in marks} - BLANK - {"/"}
    both_kinds = "V" in drawn and len(drawn) > 1
    return bool(drawn) and drawn <= POINTING and (both_kinds or grid == TRIANGLES)


def is_inline(word: str, grid: Lattice | None) -> bool:
    marks = set(word)
    return bool(word.strip()) and (
        marks <= INLINE or shows_triangles(marks, grid) and "a" not in word
    )


def cells_of(
    picture: Picture,
    grid: Lattice | None,
    cell: str | None,
    read: Callable[[Picture, str | None], Mask],
) -> Cells:
    """`read` finds the cells of a picture that shows no triangles."""
    if cell or not shows_triangles(set(picture.marks()), grid):
        return fitted(read(picture, cell), grid, picture.source)
    if grid and grid != TRIANGLES:
        raise mixed(picture.source, "triangles", grid)
    if picture.solid:
        raise InputError(f"{picture.source} has layers, but triangles lie flat")
    mask, up = picture.mask(POINTING), picture.mask(POINTING - {"V"})
    rule = "A and V take turns along each row and down each column"
    return Cells(mask, TRIANGLES, _phase(mask, up, f"{picture.source}: the triangles", rule))


def fitted(mask: Mask, grid: Lattice | None, source: str) -> Cells:
    """Cells that have no direction, on a grid."""
    if not grid or not grid.slanted:
        return Cells(mask)
    if mask.ndim == 3:
        raise mixed(source, "cubes", grid)
    if grid == TRIANGLES and mask.any():
        raise InputError(
            f"{source} does not say which way its triangles point; draw them with A for up and V "
            "for down, as in .A./AVA"
        )
    rule = "hexagons stand in every second column, staggered from row to row, as in .X./X.X"
    return Cells(
        mask, grid, _phase(mask, np.zeros_like(mask), f"{source}: the {HEXAGONS.name}", rule)
    )


def _phase(mask: Mask, up: Mask, subject: str, rule: str) -> int:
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
