"""Cells given as Python data or as a position's notation."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.errors import InputError, LimitError
from tilework.geometry.board import MAX_CELLS
from tilework.geometry.shapes import normal, show_cell
from tilework.numbers import Integer, quoted, read_integer

Position = str | Sequence[Integer]
_SIZES = (2, 3)


def read_position(value: Position, what: str, sizes: Sequence[int] = _SIZES) -> Cell:
    parts: Any = re.split(",", value.strip("()[] ")) if isinstance(value, str) else value
    if not hasattr(parts, "__len__") or isinstance(parts, bytes) or len(parts) not in sizes:
        form = "top,left,rows,columns" if 4 in sizes else "row,column"
        raise InputError(f"{what} must be {form}, not {quoted(str(value))}")
    return tuple(read_integer(part, f"each number of {what}", least=None) for part in parts)


def mask_from_data(source: Any, what: str) -> Mask:
    """A mask from an array, rows of booleans, or a collection of cells. A tile may lie anywhere."""
    if hasattr(source, "__array__"):
        return _from_array(np.asarray(source), what)
    if not isinstance(source, Iterable) or isinstance(source, bytes | dict):
        raise InputError(
            f"a {what} is a notation, a path, a boolean array or a set of cells, "
            f"not a {type(source).__name__}"
        )
    items = list(source)
    if any(isinstance(item, str) for item in items):
        raise InputError(f"join the rows of a {what} with '/', as in 'XX/X.'")
    if isinstance(source, list | tuple) and (array := _nested_grid(items, what)) is not None:
        return array
    return mask_from_cells([read_position(item, "a cell") for item in items], what)


def _nested_grid(items: list[Any], what: str) -> Mask | None:
    try:
        array = np.array(items)
    except ValueError:
        return None
    if array.dtype == bool or array.ndim == 3:
        return _from_array(array, what)
    if array.ndim != 2 or all(isinstance(item, tuple) for item in items):
        return None
    if array.shape[1] not in _SIZES:
        return _from_array(array, what)
    if array.dtype.kind in "iu" and np.isin(array, (0, 1)).all():
        raise InputError(
            f"these lists could be rows of 0 and 1 or cells; give the {what} as a boolean array, "
            "or as a set of tuples"
        )
    return None


def _from_array(array: Any, what: str) -> Mask:
    if array.ndim not in _SIZES:
        raise InputError(f"a {what}'s array needs 2 or 3 axes, not {array.ndim}")
    if array.size > MAX_CELLS:
        raise LimitError(f"the {what}'s array is past the limit of {MAX_CELLS:,} cells")
    if array.dtype != bool and (array.dtype.kind not in "iuf" or not np.isin(array, (0, 1)).all()):
        raise InputError(f"a {what}'s array must hold booleans, or 0 and 1; give cells as a set")
    return np.ascontiguousarray(array != 0)


def mask_from_cells(cells: Sequence[Cell], what: str) -> Mask:
    if not cells:
        return np.zeros((0, 0), dtype=bool)
    if len(set(map(len, cells))) > 1:
        raise InputError(f"the {what} mixes cells of 2 and of 3 coordinates")
    if what == "tile":
        cells = normal(cells)
    if min(map(min, cells)) < 0:
        raise InputError(f"cell {show_cell(min(cells, key=min))} is negative; positions start at 0")
    columns = tuple(zip(*cells, strict=True))
    shape = [max(column) + 1 for column in columns]
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"the {what} spans more than the limit of {MAX_CELLS:,} cells")
    mask = np.zeros(shape, dtype=bool)
    mask[columns] = True
    return mask
