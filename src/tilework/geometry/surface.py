"""The surface that a board lies on: the plane, or a box whose sides are joined at seams."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from tilework.arrays import Cell
from tilework.geometry.lattice import Coordinates, Lattice
from tilework.geometry.shapes import Motion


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
    def of_box(cls, lattice: Lattice, sides: Sequence[int], wrap: Sequence[bool]) -> "Surface":
        seams = []
        for axis, side in enumerate(sides):
            if wrap[axis] and side:
                shift = lattice.address([side * x for x in lattice.basis[axis]])
                seams.append(Seam(axis, side, lattice.motions[0], shift))
        return cls(lattice, tuple(seams))

    def wrapped(self, cell: Sequence[Any]) -> Coordinates:
        """The position that this one is joined to. Along a side with no seam, it may lie off."""
        for axis, side, _, _ in self.seams:
            cell = self.lattice.slid(cell, axis, -side * (self.lattice.address(cell)[axis] // side))
        return tuple(cell)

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
