"""Marks on a tile's edges and colours on its cells, as they are written and as they lie."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.errors import InputError
from tilework.geometry.lattice import CUBES, Lattice
from tilework.geometry.pictures import drawn, picture_of
from tilework.geometry.shapes import WILD, MarkedShape, Shape
from tilework.numbers import plural

PIPE, BLANK = "p", "0"  # the marks of the tiles `pipes` and `blank`
_MAX_NUMBERED = 99


@functools.lru_cache(maxsize=4096)
def outline(lattice: Lattice, cells: Shape) -> list[tuple[int, int]]:
    """Each side of the outline as its cell's number and its own, clockwise from the first cell.

    Any other loop, round a hole or a separate part, follows from its first side in reading order.
    """
    numbers = {cell: number for number, cell in enumerate(cells)}
    sides: dict[tuple[int, int], None] = {}

    def following(number: int, side: int) -> int:
        order = lattice.clockwise[lattice.site(cells[number])]
        return int(order[(order.index(side) + 1) % len(order)])

    for number, cell in enumerate(cells):
        for side in lattice.clockwise[lattice.site(cell)]:
            at = number
            while lattice.around(cells[at])[side] not in numbers and (at, side) not in sides:
                sides[at, side] = None
                side = following(at, side)
                while (near := lattice.around(cells[at])[side]) in numbers:
                    back, at = lattice.opposites[lattice.site(cells[at])][side], numbers[near]
                    side = following(at, back)
    return list(sides)


def marked(
    lattice: Lattice, cells: Shape, edges: Sequence[str], colours: Sequence[str], name: str
) -> Shape:
    """The cells with their marks. With no marks but wild ones, they are a plain shape."""
    if edges and lattice == CUBES:
        raise InputError(f"tile {name} has marks on its edges, but in a box a tile has faces")
    sides = outline(lattice, cells) if edges else []
    if len(edges) != len(sides):
        raise InputError(
            f"tile {name} has {plural(len(edges), 'mark')}, but its outline has {len(sides)} sides",
            drawing=numbered_outline(lattice, cells, name),
        )
    marked_sides = [(*side, mark) for side, mark in zip(sides, edges, strict=True) if mark != WILD]
    return MarkedShape(cells, marked_sides, colours) if marked_sides or any(colours) else cells


def sides_of(shape: Shape) -> tuple[tuple[int, int, str], ...]:
    return shape.sides if isinstance(shape, MarkedShape) else ()


def colours_of(shape: Shape) -> tuple[str, ...]:
    """One for each cell, where a plain one has the empty string; or none at all."""
    return shape.colours if isinstance(shape, MarkedShape) else ()


def edges_of(lattice: Lattice, shape: Shape) -> tuple[str, ...]:
    """Its marks in the order of its outline, or none at all."""
    marks = {(cell, side): mark for cell, side, mark in sides_of(shape)}
    return tuple(marks.get(side, WILD) for side in outline(lattice, tuple(shape))) if marks else ()


def joined(marks: Sequence[str]) -> str:
    return ("" if max(map(len, marks), default=1) == 1 else "+").join(marks)


def spelling(lattice: Lattice, shape: Shape) -> str:
    """What tells it from other orientations on the same cells, such as `@abcd`."""
    parts = edges_of(lattice, shape), [colour or WILD for colour in colours_of(shape)]
    return "".join("@" + joined(marks) for marks in parts if marks)


def marked_picture(lattice: Lattice, shape: Shape) -> str:
    """Its notation, such as `rb/X.` or `XX@aabbcc`."""
    (mask, phase), colours = drawn(shape), iter(colours_of(shape))
    picture = picture_of(mask, lattice, phase)
    picture = "".join(mark if mark in "./" else next(colours, "") or mark for mark in picture)
    return picture + (f"@{joined(edges)}" if (edges := edges_of(lattice, shape)) else "")


def numbered_outline(lattice: Lattice, cells: Shape, name: str) -> str:
    """A drawing with a number on each side, unless it would be too large."""
    if len(cells[0]) > 2 or lattice == CUBES or len(outline(lattice, cells)) > _MAX_NUMBERED:
        return ""
    words = list(_outline_words(lattice, cells))
    bottom, right = max(word[0] for word in words), max(word[1] for word in words)
    canvas = np.full((bottom + 1, right + 3), " ")
    for row, col, word in words:
        canvas[row, col : col + len(word)] = list(word)
    lines = ("    " + "".join(row).rstrip() for row in canvas)
    return f"\nThe sides of {name} are numbered so:\n" + "\n".join(lines)


def _outline_words(lattice: Lattice, cells: Shape) -> Iterator[tuple[int, int, str]]:
    for number, (cell, side) in enumerate(outline(lattice, cells), 1):
        (top, left), (bottom, right) = lattice.ends(cells[cell], side)
        yield from ((2 * top, 6 * left, "+"), (2 * bottom, 6 * right, "+"))
        yield top + bottom, 3 * (left + right), str(number)
