"""Cells given as Python data or as a position's notation."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.errors import InputError, LimitError
from tilework.formats.readings import Ambiguous
from tilework.geometry.board import MAX_CELLS
from tilework.geometry.cells import Cells, mask_from_cells
from tilework.geometry.lattice import Lattice, lattice_named
from tilework.numbers import Integer, plural, quoted, read_integer

Position = str | Sequence[Integer]
_SIZES = (2, 3)


def read_position(value: Position, what: str, sizes: Sequence[int] = _SIZES) -> Cell:
    parts: Any = value.strip("()[] ").split(",") if isinstance(value, str) else value
    if not hasattr(parts, "__len__") or isinstance(parts, bytes) or len(parts) not in sizes:
        form = "top,left,rows,columns" if 4 in sizes else "row,column"
        raise InputError(f"{what} must be {form}, not {quoted(str(value))}")
    return tuple(read_integer(part, f"each number of {what}", least=None) for part in parts)


def are_scattered(cells: Sequence[Cell], grid: Lattice | None = None) -> bool:
    """Whether most touch no other, as the rows of a grid of numbers would."""
    around, every = lattice_named(grid.grid if grid else "square", len(cells[0])).around, set(cells)
    return 2 * sum(every.isdisjoint(around(cell)) for cell in cells[:1000]) > len(cells[:1000])


def mask_from_data(source: Any, what: str, grid: Lattice | None = None) -> Mask:
    """A mask from an array, rows of booleans, or a collection of cells. A tile may lie anywhere."""
    if hasattr(source, "__array__"):
        if np.any(getattr(source, "_mask", False)):
            choices = {"cells there": "give its .filled(1)", "none there": "give its .filled(0)"}
            raise Ambiguous(f"a masked entry of the {what}'s array", choices)
        return _from_array(np.asarray(source), what)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict):
        raise InputError(
            f"a {what} is a notation, a path, a boolean array or a set of cells, "
            f"not a {type(source).__name__}"
        )
    items = list(source)
    if any(isinstance(item, str) for item in items):
        raise InputError(f"join the rows of a {what} with '/', as in 'XX/X.'")
    if not isinstance(source, set | frozenset) and _are_rows(items, what, grid):
        return _from_array(np.array(items), what, may_be_cells=False)
    return mask_from_cells([read_position(item, "a cell") for item in items], what, grid)


def _are_rows(items: list[Any], what: str, grid: Lattice | None) -> bool:
    """Whether some sequences are the rows of a grid, and not cells."""
    try:
        array = np.array(items)
    except ValueError:
        return False
    if array.ndim < 2 or array.dtype.kind in "OU":
        return False
    if array.dtype == bool or array.ndim > 2 or array.shape[1] not in _SIZES:
        return True
    cells, are_tuples = list(map(tuple, array.tolist())), isinstance(items[0], tuple)
    if not np.isin(array, (0, 1)).all():
        is_clear = are_tuples or not are_scattered(cells, grid)
    elif len(set(cells)) < len(cells):
        return True
    else:
        is_figure = array.any(axis=1).all() and len(Cells(array != 0).parts()) == 1
        is_clear = are_tuples and not (is_figure and items[1:])
    if not is_clear:
        raise _rows_or_cells(what, len(cells))
    return False


def _rows_or_cells(what: str, count: int) -> Ambiguous:
    choices = {"rows of a grid": "give booleans", plural(count, "cell"): "give a set of tuples"}
    return Ambiguous(f"the {what}", choices)


def _from_array(array: Any, what: str, may_be_cells: bool = True) -> Mask:
    if array.ndim not in _SIZES:
        raise InputError(f"a {what}'s array needs 2 or 3 axes, not {array.ndim}")
    if array.size > MAX_CELLS:
        raise LimitError(f"the {what}'s array is past the limit of {MAX_CELLS:,} cells")
    if array.dtype != bool and (array.dtype.kind not in "iuf" or not np.isin(array, (0, 1)).all()):
        raise InputError(f"a {what}'s array must hold booleans, or 0 and 1; give cells as a set")
    if may_be_cells and array.dtype != bool and array.ndim == 2 and array.shape[1] in _SIZES:
        cells = list(map(tuple, array[:9].astype(int).tolist()))
        are_distinct = cells and len(set(cells)) == len(cells)
        if are_distinct and (not array.any() or not are_scattered(cells)):
            raise _rows_or_cells(what, len(cells))
    return np.ascontiguousarray(array != 0)
