"""A lattice is data: how its cells meet, and the motions that keep it."""

import functools
import itertools
from dataclasses import dataclass, field

from tilework.arrays import Cell
from tilework.geometry.shapes import Motion, Shape, moved, normal

TURNS = ("free", "one-sided", "fixed")


@dataclass(frozen=True)
class Lattice:
    name: str
    axes: tuple[str, ...] = field(compare=False)  # as `wrap` names them
    motions: tuple[Motion, ...] = field(compare=False)  # the identity first
    neighbours: tuple[Cell, ...] = field(compare=False)  # steps to the cells that share a side
    stripes: tuple[Cell, ...] = field(compare=False)  # linear forms; the first gives a chessboard
    turns: str = field(compare=False)  # how a real piece can be moved

    def allowed(self, turns: str) -> tuple[Motion, ...]:
        if turns == "fixed":
            return self.motions[:1]
        return tuple(motion for motion in self.motions if turns == "free" or motion.is_rotation)


def _boxlike(name: str, axes: tuple[str, ...], turns: str) -> Lattice:
    steps = list(itertools.product((1, 0, -1), repeat=len(axes)))
    motions = tuple(
        Motion(order, signs)
        for order in itertools.permutations(range(len(axes)))
        for signs in itertools.product((1, -1), repeat=len(axes))
    )
    neighbours = tuple(step for step in steps if step.count(0) == len(axes) - 1)
    return Lattice(name, axes, motions, neighbours, tuple(steps[: len(steps) // 2]), turns)


SQUARES = _boxlike("squares", ("rows", "cols"), "free")
CUBES = _boxlike("cubes", ("layers", "rows", "cols"), "one-sided")
BY_DIMENSIONS = {2: SQUARES, 3: CUBES}


@functools.lru_cache(maxsize=1 << 12)
def orientations(lattice: Lattice, shape: Shape, turns: str) -> tuple[Shape, ...]:
    """The different shapes that `shape` can take, itself first."""
    return tuple(dict.fromkeys(moved(shape, motion) for motion in lattice.allowed(turns)))


@functools.cache
def polyforms(lattice: Lattice, size: int) -> tuple[Shape, ...]:
    """One orientation of each free connected shape, grown from those a cell smaller."""
    if size == 1:
        return (((0,) * len(lattice.axes),),)
    grown = {
        normal((*shape, added))
        for shape in polyforms(lattice, size - 1)
        for cell, step in itertools.product(shape, lattice.neighbours)
        if (added := tuple(map(sum, zip(cell, step, strict=True)))) not in shape
    }
    return tuple(sorted({min(orientations(lattice, shape, "free")) for shape in grown}))
