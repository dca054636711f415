"""The boards that have names, as pictures: their size, their area, and the cells of each row."""

import math
from typing import Any, NamedTuple

from tilework.geometry.lattice import Lattice

OPEN = -1  # the side written N


class Outline(NamedTuple):
    name: str  # "box", "aztec", "triangle" or "hexagon"; a slanted box is a parallelogram
    sizes: tuple[int, ...]  # as the notation has them
    lattice: Lattice

    @property
    def shape(self) -> tuple[int, ...]:
        """Of its picture."""
        name, sizes, lattice = self
        if name == "box" and lattice.fills_boxes:
            return sizes
        if OPEN in sizes:
            return sizes[0] if name == "box" else OPEN, OPEN
        if name == "aztec":
            return 2 * sizes[0], 2 * sizes[0]
        if not self.area:
            return sizes if name == "box" else (0, 0)
        rows = sum(sizes[1:3]) + lattice.sites - 2 if name == "hexagon" else sizes[0]
        widest = sizes[1] - 1 if name == "hexagon" else rows - 1
        return rows, self.span(widest)[1] + 1

    @property
    def area(self) -> int:
        name, sizes, lattice = self
        side, has_triangles = sizes[0], lattice.sites == 2
        if name == "box":
            return lattice.sites * math.prod(sizes)
        if name == "aztec":
            return 2 * side * (side + 1)
        if name == "triangle":
            return side * side if has_triangles else side * (side + 1) // 2
        # A hexagon is a triangle with its three corners cut off.
        a, b, c, _, e = (sizes * 2)[:5]
        if has_triangles:
            return (a + b + c) ** 2 - a * a - c * c - e * e
        corners = sum(math.comb(side, 2) for side in (a, c, e))
        return math.comb(a + b + c - 1, 2) - corners if min(sizes) else 0

    @property
    def phase(self) -> int:
        """What is added to a column, to give the lattice's own positions."""
        if self.name in ("box", "aztec"):
            return 0
        first_column = self.sizes[-1] - 1  # in the top row, where a triangle points up
        return (first_column + self.lattice.sites - 1) % 2

    def span(self, row: Any) -> tuple[Any, Any]:
        """The first and the last column in use, in a row or in each of an array of rows."""
        name, sizes, lattice = self
        side, extra = sizes[0], lattice.sites - 1
        if name == "box":
            return row, row + 2 * sizes[1] - 2 + extra
        if name == "aztec":
            margin = abs(2 * row + 1 - 2 * side) // 2
            return margin, 2 * side - 1 - margin
        if name == "triangle":
            return side - 1 - row, side - 1 + row
        a, b, c = sizes[0], sizes[1], sizes[-1]  # the top, and the two sides that meet it
        # With triangles, the leftmost and rightmost corners lie between two rows.
        left, right = (abs(2 * row + 2 - extra - 2 * steep) // 2 for steep in (c, b))
        return left, 2 * a + b + c - 4 + 2 * extra - right
