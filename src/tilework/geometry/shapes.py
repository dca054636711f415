"""Shapes as sorted tuples of cells, and the motions that turn and mirror them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tilework.arrays import Cell, Mask

Shape = tuple[Cell, ...]


WILD = "_"  # the mark of a side that meets anything


class MarkedShape(tuple[Cell, ...]):
    """A shape with marks on some sides or colours on some cells. Other marks make another shape."""

    sides: tuple[tuple[int, int, str], ...]  # a cell's number, its side towards a neighbour, a mark
    colours: tuple[str, ...]  # for each cell, where "" is plain; or none at all

    def __new__(
        cls,
        cells: Iterable[Cell],
        sides: Iterable[tuple[int, int, str]] = (),
        colours: Iterable[str] = (),
    ) -> Self:
        shape = super().__new__(cls, cells)
        shape.sides, shape.colours = tuple(sorted(sides)), tuple(colours)
        return shape

    def _parts(self) -> tuple[Any, ...]:
        return tuple(self), self.sides, self.colours

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkedShape) and self._parts() == other._parts()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self._parts())

    def __repr__(self) -> str:
        return f"MarkedShape{self._parts()}"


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
