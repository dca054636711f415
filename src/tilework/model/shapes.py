"""Shapes as sorted tuples of cells, and the motions that turn and mirror them."""

import functools
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tilework.runtime.native import Mask

Cell = tuple[int, ...]
Shape = tuple[Cell, ...]
TURNS = ("free", "one-sided", "fixed")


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


@functools.cache
def motions(dimensions: int, turns: str = "free") -> tuple[Motion, ...]:
    """The motions that `turns` allows, the identity first."""
    every = [
        Motion(axes, signs)
        for axes in itertools.permutations(range(dimensions))
        for signs in itertools.product((1, -1), repeat=dimensions)
    ]
    if turns == "fixed":
        return (every[0],)
    return tuple(motion for motion in every if turns == "free" or motion.is_rotation)


def normal(cells: Iterable[Cell]) -> Shape:
    """The same cells, sorted and slid against the origin."""
    columns = list(zip(*cells, strict=True))
    corner = [min(column) for column in columns]
    slid = [[x - low for x in column] for column, low in zip(columns, corner, strict=True)]
    return tuple(sorted(zip(*slid, strict=True)))


@functools.lru_cache(maxsize=1 << 14)
def moved(shape: Shape, motion: Motion) -> Shape:
    return normal(map(motion.apply, shape))


def orientations(shape: Shape, turns: str) -> tuple[Shape, ...]:
    """The different shapes that `shape` can take, itself first."""
    return tuple(dict.fromkeys(moved(shape, motion) for motion in motions(len(shape[0]), turns)))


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


@functools.cache
def polyominoes(size: int) -> tuple[Shape, ...]:
    """One orientation of each free polyomino, grown from those a cell smaller."""
    if size == 1:
        return (((0, 0),),)
    grown = {
        normal((*shape, cell))
        for shape in polyominoes(size - 1)
        for row, col in shape
        for cell in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1))
        if cell not in shape
    }
    return tuple(sorted({min(orientations(shape, "free")) for shape in grown}))
