"""Shapes as sorted tuples of cells, and the motions that turn and mirror them."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tilework.arrays import Cell, Mask

Shape = tuple[Cell, ...]


class Motion(NamedTuple):
    """Coordinate i of the image is signs[i] times coordinate axes[i]."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    def apply(self, cell: Sequence[int]) -> Cell:
        return tuple(sign * cell[axis] for axis, sign in zip(self.axes, self.signs, strict=True))

    @property
    def is_rotation(self) -> bool:
        swaps = sum(a > b for a, b in itertools.combinations(self.axes, 2))
        return (self.signs.count(-1) + swaps) % 2 == 0


def normal(cells: Iterable[Cell]) -> Shape:
    """The same cells, sorted and slid against the origin."""
    columns = list(zip(*cells, strict=True))
    corner = [min(column) for column in columns]
    slid = [[x - low for x in column] for column, low in zip(columns, corner, strict=True)]
    return tuple(sorted(zip(*slid, strict=True)))


@functools.lru_cache(maxsize=1 << 14)
def moved(shape: Shape, motion: Motion) -> Shape:
    return normal(map(motion.apply, shape))


def extent(shape: Shape) -> tuple[int, ...]:
    return tuple(max(column) + 1 for column in zip(*shape, strict=True))


def shape_of(mask: Mask) -> Shape:
    return normal(map(tuple, np.argwhere(mask).tolist()))


def mask_of(shape: Shape) -> Mask:
    mask = np.zeros(extent(shape), dtype=bool)
    mask[tuple(zip(*shape, strict=True))] = True
    return mask


def inline_picture(mask: Mask) -> str:
    """A mask in the notation `XX/X.`."""
    if mask.ndim == 3:
        return "//".join(map(inline_picture, mask))
    return "/".join("".join(row) for row in np.where(mask, "X", ".").tolist())


def show_cell(cell: Iterable[int]) -> str:
    return ",".join(map(str, cell))
