"""Pipes in pictures: as smooth bands, and as text in box-drawing characters."""

import cmath
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import Cell
from tilework.formats.files.letter_grids import BOXES
from tilework.geometry.given import laid_in
from tilework.geometry.lattice import HEXAGONS, SQUARES
from tilework.geometry.rules import are_piped
from tilework.geometry.rules.pipes import pipe_sides, route
from tilework.geometry.tiling import Tiling, cells_at

_POINTS = 8  # on each bend
_SIGNS: dict[frozenset[Cell], str] = {frozenset(steps): sign for sign, steps in BOXES.items()}


def bands(bends: Sequence[tuple[complex, ...]], width: float) -> Iterator[list[complex]]:
    """One polygon for each strand, and a disc for each end of a path.

    A bend is its cell's centre, and then the middle of each side that it crosses.
    """
    onward: dict[complex, list[tuple[complex, complex]]] = defaultdict(list)
    for centre, *sides in bends:
        one, other = (complex(round(at.real, 6), round(at.imag, 6)) for at in (*sides, centre)[:2])
        onward[one].append((centre, other))
        onward[other].append((centre, one))
    for at in sorted(onward, key=lambda place: len(onward[place])):  # open ends first
        left, right = list[complex](), list[complex]()
        while onward[at]:
            centre, end = onward[at].pop()
            onward[end].remove((centre, at))
            for place, heading in _curve(at, centre, end):
                left.append(place + 0.5j * width * heading)
                right.append(place - 0.5j * width * heading)
            at = end
        yield from [left + right[::-1]] if left else []
    for centre, _ in (bend for bend in bends if len(bend) == 2):
        yield [centre + cmath.rect(width, turn * cmath.pi / 12) for turn in range(24)]


def _curve(start: complex, centre: complex, end: complex) -> Iterator[tuple[complex, complex]]:
    """Places along a quadratic Bezier curve, each with its direction."""
    if abs(abs(start - centre) + abs(centre - end) - abs(end - start)) < 1e-4:
        yield from ((place, (end - start) / abs(end - start)) for place in (start, end))
        return
    for share in (step / _POINTS for step in range(_POINTS + 1)):
        near, far = start + share * (centre - start), centre + share * (end - centre)
        yield near + share * (far - near), (far - near) / abs(far - near)


def _steps(tiling: Tiling) -> Iterator[tuple[int, int, list[Cell]]]:
    """Each covered cell, with the steps along its pipe."""
    board, lattice = tiling.board, tiling.tiles.lattice
    for index, first in laid_in(tiling):
        bends = dict(route(lattice, shape := tiling.tiles.shapes[index]))
        for cell, at in enumerate(cells_at(board, shape, board.surface.offset(shape[0], first))):
            steps = lattice.neighbours[lattice.site(shape[cell])]
            yield at[0], at[1], [steps[side] for side in bends.get(cell, ())]


def in_boxes(tiling: Tiling) -> str | None:
    """One character for each cell, if that tells which piece lies there."""
    shapes = tiling.tiles.shapes
    if not are_piped(tiling.tiles) or tiling.tiles.lattice != SQUARES or max(map(len, shapes)) > 1:
        return None
    if len({tuple(pipe_sides(shape)) for shape in shapes}) < len(shapes):
        return None
    signs = np.full(tiling.labels.shape, ".")
    for row, col, steps in _steps(tiling):
        signs[row, col] = _SIGNS[frozenset(steps)]
    return "\n".join(map("".join, signs))


def for_terminal(tiling: Tiling) -> str:
    """The pipes alone, with room between the cells so that the picture keeps its shape."""
    (rows, cols), is_hex = tiling.labels.shape, tiling.tiles.lattice == HEXAGONS
    canvas = np.full(((1 + is_hex) * rows + 1, 2 * cols + 2), " ")
    for row, col, steps in _steps(tiling):
        y, x = (1 + is_hex) * row, 2 * col
        canvas[y, x] = "·" if not steps else "•" if is_hex else _SIGNS[frozenset(steps)]
        for (down, right), length in itertools.product(steps, range(1, 2 + is_hex)):
            if not down:
                canvas[y, x + length * right // abs(right)] = "─"
            elif is_hex:
                canvas[y + down, x + right] = "╲" if down == right else "╱"
    return "\n".join("".join(line).rstrip() for line in canvas).rstrip()
