"""The surface that a board lies on: the plane, or a box whose sides are joined at seams."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from tilework.arrays import Cell
from tilework.geometry.lattice import SQUARES, Coordinates, Lattice
from tilework.geometry.shapes import Motion

UPSIDE_DOWN = Motion((0, 1), (-1, 1))


class Seam(NamedTuple):
    """It joins the last line of cells along an axis to the first."""

    axis: int
    side: int  # the lines from the first to the last
    motion: Motion  # with the shift, this takes an address once round
    shift: Cell


class Surface(NamedTuple):
    lattice: Lattice
    seams: tuple[Seam, ...]

    @classmethod
    def of_box(
        cls, lattice: Lattice, sides: Sequence[int], wrap: Sequence[bool], twist: bool = False
    ) -> "Surface":
        """With a `twist`, the last column is joined to the first upside down."""
        seams = []
        for axis, side in enumerate(sides):
            if wrap[axis] and side and twist and axis == 1:
                seams.append(Seam(axis, side, UPSIDE_DOWN, (sides[0] - 1, side)))
            elif wrap[axis] and side:
                shift = lattice.address([side * x for x in lattice.basis[axis]])
                seams.append(Seam(axis, side, lattice.motions[0], shift))
        return cls(lattice, tuple(seams))

    def wrapped(self, cell: Sequence[Any]) -> Coordinates:
        """The position that this one is joined to. Along a side with no seam, it may lie off."""
        for axis, side, motion, shift in self.seams:
            rounds = self.lattice.address(cell)[axis] // side
            cell = self.lattice.slid(cell, axis, -side * rounds)
            if motion == UPSIDE_DOWN:
                cell = cell[0] + rounds % 2 * (shift[0] - 2 * cell[0]), cell[1]
        return tuple(cell)

    def is_flipped(self, own: Cell, position: Sequence[Any]) -> Any:
        """Whether a piece lies upside down there, where it has this cell of its shape.

        A piece is the right way up in its first column, and flips at each twisted seam after that.
        """
        twisted = (seam for seam in self.seams if seam.motion == UPSIDE_DOWN)
        return sum((position[1] - own[1]) // seam.side % 2 for seam in twisted)

    def side_as_laid(self, side: int, own: Cell, position: Sequence[Any]) -> Any:
        """The side of that position on which this side of the shape's own cell lies."""
        steps = SQUARES.neighbours[0]
        mirrored = steps.index(UPSIDE_DOWN.apply(steps[side])) if side < len(steps) else side
        return side + (mirrored - side) * self.is_flipped(own, position)

    def offset(self, own: Cell, position: Sequence[Any]) -> Coordinates:
        """Of a shape whose own cell lies at a position."""
        row = own[0] * (1 - 2 * self.is_flipped(own, position))
        return self.wrapped([x - at for x, at in zip(position, (row, *own[1:]), strict=True)])

    def line_period(self, direction: int) -> int:
        """After how many lines they come round again; 0 if they do not. Askew, they wind round."""
        return math.gcd(*(seam.shift[direction] for seam in self.seams))

    def is_kept_by(self, motion: Motion) -> bool:
        """Whether the motion takes each way round the surface to a way round it."""
        periods = {seam.axis: seam.side for seam in self.seams}
        return all(
            (x % periods[axis] if axis in periods else x) == 0
            for seam in self.seams
            for axis, x in enumerate(motion.apply(seam.shift)[: len(self.lattice.axes)])
        )
