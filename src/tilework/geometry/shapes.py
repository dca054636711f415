"""Shapes as sorted tuples of cells, and the motions that turn and mirror them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from tilework.arrays import Cell, Mask

Shape = tuple[Cell, ...]


class Motion(NamedTuple):
    """Coordinate i of the image is signs[i] times coordinate axes[i]."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    def apply(self, cell: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(sign * cell[axis] for axis, sign in zip(self.axes, self.signs, strict=True))


def normal(cells: Iterable[Cell]) -> Shape:
    """The same cells, sorted and slid against the origin."""
    columns = list(zip(*cells, strict=True))
    corner = [min(column) for column in columns]
    slid = [[x - low for x in column] for column, low in zip(columns, corner, strict=True)]
    return tuple(sorted(zip(*slid, strict=True)))


def extent(shape: Shape) -> tuple[int, ...]:
    return tuple(max(column) + 1 for column in zip(*shape, strict=True))


def mask_of(shape: Shape) -> Mask:
    mask = np.zeros(extent(shape), dtype=bool)
    mask[tuple(zip(*shape, strict=True))] = True
    return mask


def connected(
    cells: Sequence[Cell], around: Callable[[Cell], Iterable[Cell]]
) -> Iterator[list[Cell]]:
    """The parts whose cells are joined by steps to a cell `around` them."""
    left = set(cells)
    for start in cells:
        if start in left:
            left.remove(start)
            part = [start]
            for cell in part:
                near = left.intersection(around(cell))
                left -= near
                part += near
            yield part


def show_cell(cell: Iterable[int]) -> str:
    return ",".join(map(str, cell))
