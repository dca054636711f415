"""A lattice is data: how its cells meet, the motions that keep it, and each cell's polygon.

A *position* is where a cell stands in a picture. Its *address* numbers the lines of cells that it
lies in, one line for each direction. On squares and cubes the two are the same. Triangles and
hexagons are *slanted*: they have three directions, which their 12 motions permute and reverse.

A slanted cell whose row and column add up to an even number is a hexagon, or a triangle that points
down. Where they add up to an odd number there is no hexagon, and a triangle points up.
"""

import functools
import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from tilework.arrays import Cell
from tilework.geometry.shapes import MarkedShape, Motion, Shape, normal

TURNS = ("free", "one-sided", "fixed")
Coordinates = tuple[Any, ...]  # of one cell as ints, or of many as arrays
Corner = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    name: str  # of its cells
    grid: str  # as `grid=` names it
    axes: tuple[str, ...]  # as `wrap` names them
    motions: tuple[Motion, ...]  # on addresses; the identity first
    rotations: tuple[Motion, ...]
    turns: str  # how a real piece can be moved
    basis: tuple[Cell, ...]  # the step from a position to the next like it, along each axis
    neighbours: tuple[tuple[Cell, ...], ...]  # [site] steps to the cells that share a side
    stripes: tuple[Cell, ...]  # linear forms on addresses; the first gives a chessboard, if any
    polygons: tuple[tuple[Corner, ...], ...]  # [site] clockwise, as (down, right) from the position
    star: Shape  # the cells round one corner, where there are four or more
    row_height: int = 1  # in the units of those corners
    corner_unit: tuple[float, float] = (1, 1)  # their true lengths, where cells are 1 wide

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name.upper()

    fills_boxes: ClassVar = True  # whether a box of cells is its own picture, with no gaps

    @property
    def cells_word(self) -> str:
        return "cells"

    @property
    def line_names(self) -> tuple[str, ...]:
        """For each direction, what a line of cells is called, if it has a name."""
        return ("layer", "row", "column")[-len(self.axes) :]

    @property
    def stride(self) -> int:
        """The columns of a picture from one cell to the next like it."""
        return self.basis[-1][-1]

    @property
    def pairs(self) -> list[Shape]:
        """Two cells with a side between them, for each way that a side can lie."""
        cells = ((*(0,) * (len(self.axes) - 1), site) for site in range(self.sites))
        return [(cell, other) for cell in cells for other in self.around(cell) if other > cell]

    @property
    def sites(self) -> int:
        """The kinds of cell: up and down for triangles, and otherwise one."""
        return len(self.neighbours)

    def site(self, cell: Sequence[Any]) -> Any:
        return (cell[0] + cell[1]) % self.sites

    def address(self, cell: Sequence[Any]) -> Coordinates:
        return tuple(cell)

    def position(self, address: Sequence[Any]) -> Coordinates:
        return tuple(address)

    def completed(self, motion: Motion, shift: Cell) -> Cell:
        """A shift of addresses along the axes, with what makes moved cells land on cells."""
        return shift

    def box_lines(self, sides: Sequence[int]) -> tuple[list[int], list[int]]:
        """The first and the last line of a box, in each direction."""
        return [0] * len(sides), [side - 1 for side in sides]

    def holds(self, shape: Shape) -> bool:
        """Whether each position is that of a cell."""
        return True

    def moved(self, shape: Shape, motion: Motion) -> Shape:
        return normal(map(motion.apply, shape))

    def image(self, cell: Sequence[Any], motion: Motion, shift: Cell | None = None) -> Coordinates:
        shift = self.completed(motion, shift or (0,) * len(self.axes))
        turned = motion.apply(self.address(cell))
        return self.position([x + more for x, more in zip(turned, shift, strict=True)])

    def slid(self, cell: Sequence[Any], axis: int, steps: Any) -> Coordinates:
        return tuple(x + steps * step for x, step in zip(cell, self.basis[axis], strict=True))

    def normal(self, cells: Iterable[Cell]) -> Shape:
        """The same cells, slid as near to the origin as their sites allow."""
        return normal(cells)

    def span(self, shape: Shape) -> tuple[int, ...]:
        """How many lines of cells it lies in, for each direction."""
        return tuple(
            max(line) - min(line) + 1 for line in zip(*map(self.address, shape), strict=True)
        )

    def around(self, cell: Cell) -> list[Cell]:
        steps = self.neighbours[self.site(cell)]
        return [tuple(map(sum, zip(cell, step, strict=True))) for step in steps]

    def corners(self, cell: Cell) -> list[Corner]:
        top, left = cell[0] * self.row_height, cell[1]
        return [(top + down, left + right) for down, right in self.polygons[self.site(cell)]]

    def ends(self, cell: Cell, side: int) -> list[Corner]:
        """The two corners of a cell's side, which is named by the neighbour beyond it."""
        shared = self.corners(self.around(cell)[side])
        return [corner for corner in self.corners(cell) if corner in shared]

    @functools.cached_property
    def clockwise(self) -> list[list[int]]:
        """[site] its sides from the top; or from the upper right, if it has a point on top."""
        orders = []
        for cell in ((0, site) for site in range(self.sites)):
            sides = [set(self.ends(cell, side)) for side in range(len(self.around(cell)))]
            corners = self.corners(cell)
            orders.append(
                [sides.index({*ends}) for ends in itertools.pairwise(corners + corners[:1])]
            )
        return orders

    @functools.cached_property
    def opposites(self) -> list[list[int]]:
        """[site, side] that side's number in the cell beyond it."""
        cells = ((0, site) for site in range(self.sites))
        return [[self.around(near).index(cell) for near in self.around(cell)] for cell in cells]

    def allowed(self, turns: str) -> tuple[Motion, ...]:
        return {"fixed": self.motions[:1], "free": self.motions}.get(turns, self.rotations)


class _Slanted(Lattice):
    fills_boxes = False

    @property
    def cells_word(self) -> str:
        return self.name

    @property
    def line_names(self) -> tuple[str, ...]:
        return "row", "", ""

    def address(self, cell: Sequence[Any]) -> Coordinates:
        row, col = cell
        return row, (col - row) // 2, (-col - row) // 2  # which add up to minus the site

    def position(self, address: Sequence[Any]) -> Coordinates:
        return address[0], address[1] - address[2]

    def completed(self, motion: Motion, shift: Cell) -> Cell:
        return *shift, -sum(shift) - (self.sites - 1 if motion.signs[0] < 0 else 0)

    def box_lines(self, sides: Sequence[int]) -> tuple[list[int], list[int]]:
        low, high = super().box_lines(sides)
        return [*low, 1 - self.sites - sum(high)], [*high, 0]

    def holds(self, shape: Shape) -> bool:
        return all(len(cell) == 2 and (self.sites > 1 or sum(cell) % 2 == 0) for cell in shape)

    def moved(self, shape: Shape, motion: Motion) -> Shape:
        return self.normal(self.image(cell, motion) for cell in shape)

    def normal(self, cells: Iterable[Cell]) -> Shape:
        shape = normal(cells := list(cells))
        is_off = (sum(shape[0]) - sum(min(cells))) % 2
        return tuple((row, col + 1) for row, col in shape) if is_off else shape


def _is_even(axes: tuple[int, ...]) -> bool:
    return sum(a > b for a, b in itertools.combinations(axes, 2)) % 2 == 0


def _boxlike(name: str, axes: tuple[str, ...], turns: str) -> Lattice:
    steps = list(itertools.product((1, 0, -1), repeat=len(axes)))
    orders, signs = itertools.permutations(range(len(axes))), [s for s in steps if 0 not in s]
    motions = tuple(itertools.starmap(Motion, itertools.product(orders, signs)))
    rotations = tuple(m for m in motions if _is_even(m.axes) == (math.prod(m.signs) > 0))
    neighbours = tuple(step for step in steps if step.count(0) == len(axes) - 1)
    return Lattice(
        *(name, "square", axes, motions, rotations, turns),
        basis=neighbours[: len(axes)],
        neighbours=(neighbours,),
        stripes=tuple(steps[: len(steps) // 2]),
        polygons=(((0, 0), (0, 1), (1, 1), (1, 0)),),
        star=tuple(itertools.product((0, 1), repeat=len(axes))),
    )


def _slanted(name: str, grid: str, **cells: Any) -> Lattice:
    orders = itertools.permutations(range(3))
    motions = tuple(Motion(order, (sign,) * 3) for order in orders for sign in (1, -1))
    rotations = tuple(motion for motion in motions if _is_even(motion.axes))
    return _Slanted(
        name, grid, ("rows", "cols"), motions, rotations, "free", ((1, 1), (0, 2)), **cells
    )


SQUARES = _boxlike("squares", ("rows", "cols"), "free")
CUBES = _boxlike("cubes", ("layers", "rows", "cols"), "one-sided")
TRIANGLES = _slanted(
    "triangles",
    "triangle",
    neighbours=(((0, 1), (0, -1), (-1, 0)), ((0, 1), (1, 0), (0, -1))),
    stripes=((1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 0)),
    polygons=(((0, 0), (0, 2), (1, 1)), ((0, 1), (1, 2), (1, 0))),
    star=tuple(itertools.product((0, 1), (1, 2, 3))),
    corner_unit=(math.sqrt(3) / 2, 0.5),
)
HEXAGONS = _slanted(
    "hexagons",
    "hex",
    neighbours=(((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1)),),
    stripes=((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 0)),
    polygons=(((0, 1), (1, 2), (3, 2), (4, 1), (3, 0), (1, 0)),),
    star=(),
    row_height=3,
    corner_unit=(math.sqrt(3) / 6, 0.5),
)
GRIDS = {lattice.grid: lattice for lattice in (SQUARES, TRIANGLES, HEXAGONS)}


def lattice_named(grid: str, dimensions: int) -> Lattice:
    return CUBES if dimensions == 3 else GRIDS[grid]


@functools.lru_cache(maxsize=1 << 14)
def moved(lattice: Lattice, shape: Shape, motion: Motion) -> Shape:
    cells = lattice.moved(shape, motion)
    if not isinstance(shape, MarkedShape):
        return cells
    images = [lattice.image(cell, motion) for cell in shape]
    order, sides = sorted(range(len(shape)), key=images.__getitem__), []
    for cell, side, mark in shape.sides:
        near = lattice.image(lattice.around(shape[cell])[side], motion)
        sides.append((order.index(cell), lattice.around(images[cell]).index(near), mark))
    return MarkedShape(cells, sides, (shape.colours[cell] for cell in order if shape.colours))


@functools.lru_cache(maxsize=1 << 12)
def orientations(lattice: Lattice, shape: Shape, turns: str) -> tuple[Shape, ...]:
    """The different shapes that `shape` can take, itself first."""
    return tuple(dict.fromkeys(moved(lattice, shape, motion) for motion in lattice.allowed(turns)))


@functools.cache
def polyforms(lattice: Lattice, size: int) -> tuple[Shape, ...]:
    """One orientation of each free connected shape, grown from those a cell smaller."""
    if size == 1:
        return (((0,) * len(lattice.axes),),)
    grown = {
        lattice.normal((*shape, added))
        for shape in polyforms(lattice, size - 1)
        for cell in shape
        for added in lattice.around(cell)
        if added not in shape
    }
    forms = []
    while grown:
        turned = orientations(lattice, grown.pop(), "free")
        forms.append(min(turned))
        grown.difference_update(turned)
    return tuple(sorted(forms))
