"""The 2^k square with one cell missing (Golomb, 1954).

Lay one piece at the centre, in the three quadrants without the hole. Now every quadrant lacks one
cell, so recurse. Those three quadrants are mirror images of one tiling, which is copied whole.
"""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I32, Cell
from tilework.runtime.limits import tick

_QUADRANTS = ((0, 0), (0, 1), (1, 0), (1, 1))
_BLOCK_ORDER = 6  # a window is pieced together from squares of at least this order


def labels(order: int, hole: Cell) -> I32:
    """A number for each piece, and -1 on the hole."""
    return _build(order, hole, numbered=True)


def depths(order: int, hole: Cell) -> I32:
    """For each cell, how deep in the recursion its piece is laid, and -1 on the hole."""
    return _build(order, hole, numbered=False)


def _build(order: int, hole: Cell, numbered: bool) -> I32:
    corners = [np.zeros((1, 1), np.int32)]  # corners[k] has its hole at the top left
    for level in range(1, order):
        corners.append(np.empty((2**level,) * 2, np.int32))
        rest = _lay(corners[-1], (0, 0), corners[-2], 0, numbered)
        np.add(corners[-2], rest, out=corners[-1][: 2 ** (level - 1), : 2 ** (level - 1)])
    grid = view = np.empty((2**order,) * 2, np.int32)
    value = 0
    for level in reversed(range(order)):
        tick()
        row, col = hole[0] >> level & 1, hole[1] >> level & 1
        value = _lay(view, (row, col), corners[level], value, numbered)
        view = view[row << level : row + 1 << level, col << level : col + 1 << level]
    view[0, 0] = -1
    return grid


def _lay(square: I32, spared: Cell, corner: I32, value: int, numbered: bool) -> int:
    """Fill the centre piece and three quadrants. Returns the first value for the fourth."""
    half, following = len(corner), value + 1
    for row, col in _QUADRANTS:
        if (row, col) != spared:
            quadrant = square[row * half : (row + 1) * half, col * half : (col + 1) * half]
            np.add(corner[:: 2 * row - 1, :: 2 * col - 1], following, out=quadrant)
            square[half - 1 + row, half - 1 + col] = value
            if numbered:
                following += (half * half - 1) // 3
    return following


def _centre_piece(top: int, left: int, half: int, hole: Cell) -> list[Cell]:
    """The four quadrants' holes: the real one in its quadrant, and the centre piece elsewhere."""
    holes: list[Cell] = [(top + half - 1 + row, left + half - 1 + col) for row, col in _QUADRANTS]
    holes[2 * (hole[0] >= top + half) + (hole[1] >= left + half)] = hole
    return holes


def piece_at(order: int, hole: Cell, cell: Cell) -> tuple[Cell, Cell, Cell]:
    """The piece on a cell that is not the hole, in `order` steps."""
    top = left = 0
    for level in reversed(range(order)):
        holes = _centre_piece(top, left, 1 << level, hole)
        if cell in holes:
            break
        row, col = cell[0] >> level & 1, cell[1] >> level & 1
        top, left, hole = top + (row << level), left + (col << level), holes[2 * row + col]
    first, second, third = (other for other in holes if other != hole)
    return first, second, third


class Window(NamedTuple):
    labels: I32  # -1 on the hole
    depths: I32


def window(order: int, hole: Cell, top: int, left: int, rows: int, cols: int) -> Window:
    """A part of the tiling, without building the rest."""
    window = Window(np.empty((rows, cols), np.int32), np.empty((rows, cols), np.int32))
    block = max(_BLOCK_ORDER, min(rows, cols).bit_length() - 2)
    # Each square waits with the label and depth of the piece on its missing cell.
    waiting, label = [(order, 0, 0, hole, -1, -1)], 0
    while waiting:
        level, row, col, missing, *marks = waiting.pop()
        low = max(row, top), max(col, left)
        high = min(row + (1 << level), top + rows), min(col + (1 << level), left + cols)
        if low[0] >= high[0] or low[1] >= high[1]:
            continue
        if level > block:
            half = 1 << level - 1
            for (r, c), quadrant_hole in zip(
                _QUADRANTS, _centre_piece(row, col, half, missing), strict=True
            ):
                piece, depth = marks if quadrant_hole == missing else (label, order - level)
                waiting.append(
                    (level - 1, row + r * half, col + c * half, quadrant_hole, piece, depth)
                )
            label += 1
            continue
        inside = np.s_[low[0] - row : high[0] - row, low[1] - col : high[1] - col]
        target = np.s_[low[0] - top : high[0] - top, low[1] - left : high[1] - left]
        for array, build, first, mark in zip(
            window, (labels, depths), (label, order - level), marks, strict=True
        ):
            part = build(level, (missing[0] - row, missing[1] - col))[inside]
            array[target] = np.where(part < 0, mark, part + first)
        label += 4**level // 3
    return window
