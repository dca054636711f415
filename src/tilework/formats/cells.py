"""Cells given as Python data or as a position's notation."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence, Set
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
AXES = {
    **dict.fromkeys(("layer", "l", "z"), 0),
    **dict.fromkeys(("row", "rows", "r", "i", "y"), 1),
    **dict.fromkeys(("column", "columns", "col", "cols", "c", "j", "x"), 2),
}


def read_position(value: Position, what: str, sizes: Sequence[int] = _SIZES) -> Cell:
    parts: Any = value.strip("()[] ").split(",") if isinstance(value, str) else value
    if isinstance(parts, Mapping):
        named = {AXES.get(str(key).lower(), -1): part for key, part in parts.items()}
        is_whole = len(named) == len(parts) and sorted(named) in ([1, 2], [0, 1, 2])
        parts = [named[axis] for axis in sorted(named)] if is_whole else ()
    if not hasattr(parts, "__len__") or isinstance(parts, bytes | Set) or len(parts) not in sizes:
        form = "top,left,rows,columns" if 4 in sizes else "row,column"
        raise InputError(f"{what} must be {form}, not {quoted(str(value))}")
    return tuple(read_integer(part, f"each number of {what}", least=None) for part in parts)


def read_positions(values: Any, what: str, shape: tuple[int, ...] = ()) -> list[Cell]:
    """Each of some positions, which must not be a mask of this shape, nor what np.where gives."""
    is_mask = getattr(values, "shape", None) == shape and set(values.flat) <= {0, 1}
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be in a list of positions, such as [(0, 0)]")
    if is_mask or (isinstance(values, tuple) and {*map(type, values)} == {np.ndarray}):
        choices = {"a mask or np.where": "give np.argwhere", "positions": "give a list of tuples"}
        raise Ambiguous(f"the array for {what}", choices)
    return [read_position(value, what) for value in values]


def unwrapped(value: Any, *keys: str) -> Any:
    """What an object holds under one of these keys, if that is its only key."""
    is_wrapper = isinstance(value, dict) and len(value) == 1 and value.keys() <= set(keys)
    return next(iter(value.values())) if is_wrapper else value


def text_of(value: Any) -> str:
    """Some rows of text or of characters as the lines of a file. For any other value, nothing."""
    with contextlib.suppress(TypeError):  # which says that it is no text
        if isinstance(value, list | tuple) and not any(isinstance(row, dict) for row in value):
            rows = [row if isinstance(row, str) else ",".join(row) for row in value]
            return "".join(row + "\n" for row in rows if any(map(str.strip, rows)))
    return value if isinstance(value, str) and "\n" in value else ""


def are_scattered(cells: Sequence[Cell], grid: Lattice | None = None) -> bool:
    """Whether most touch no other, as the rows of a grid of numbers would."""
    around, every = lattice_named(grid.grid if grid else "square", len(cells[0])).around, set(cells)
    return 2 * sum(every.isdisjoint(around(cell)) for cell in cells[:1000]) > len(cells[:1000])


def mask_from_data(source: Any, what: str, grid: Lattice | None = None) -> Mask:
    """A mask from an array, rows of booleans, or a collection of cells. A tile may lie anywhere."""
    if np.any(getattr(source, "_mask", False)):
        choices = {"cells there": "give its .filled(1)", "none there": "give its .filled(0)"}
        raise Ambiguous(f"a masked entry of the {what}'s array", choices)
    if hasattr(source, "__array__"):
        return _from_array(np.asarray(source), what)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict):
        forms = "a notation, a path, a boolean array or a set of cells"
        raise InputError(f"a {what} is {forms}, not a {type(source).__name__}")
    items = source if isinstance(source, tuple) else list(source)
    if not isinstance(source, Set) and _are_rows(items, what, grid):
        return _from_array(np.array(items), what, may_be_cells=False)
    return mask_from_cells(read_positions(items, "a cell"), what, grid)


def _are_rows(items: Sequence[Any], what: str, grid: Lattice | None) -> bool:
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
        is_tile = what == "tile" and array.shape[1] == 2 and not are_scattered(cells, grid)
        is_clear = (are_tuples or is_tile) and not (is_figure and items[1:])
    if not is_clear:
        raise _rows_or_cells(what, len(cells))
    return False


def _rows_or_cells(what: str, count: int) -> Ambiguous:
    as_cells = "give a set of tuples, or in a file add a first line 'positions: cells'"
    return Ambiguous(f"the {what}", {"rows": "give booleans", plural(count, "cell"): as_cells})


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
