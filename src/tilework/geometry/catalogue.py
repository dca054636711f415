"""The tiles and sets that have names."""

import functools
import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tilework.errors import InputError, LimitError
from tilework.geometry.lattice import (
    CUBES,
    HEXAGONS,
    SQUARES,
    TRIANGLES,
    Lattice,
    orientations,
    polyforms,
)
from tilework.geometry.marks import BLANK, PIPE
from tilework.geometry.outlines import OPEN
from tilework.geometry.pictures import shape_in
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import MAX_SET_CELLS, Tile, tile_on


def _table(entries: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in entries.split())


PICTURES = _table("""
    monomino=X domino=XX I3=XXX L3=X./XX
    I4=XXXX O4=XX/XX T4=XXX/.X. L4=X./X./XX J4=.X/.X/XX S4=.XX/XX. Z4=XX./.XX
    F5=.XX/XX./.X. I5=XXXXX L5=X./X./X./XX N5=.X/.X/XX/X. P5=XX/XX/X. T5=XXX/.X./.X.
    U5=X.X/XXX V5=X../X../XXX W5=X../XX./.XX X5=.X./XXX/.X. Y5=.X/XX/.X/.X Z5=XX./.X./.XX""")
_SOMA = _table(
    "V=X./XX L=X./X./XX T=XXX/.X. Z=XX./.XX A=XX/X.//.X/.. B=XX/X.//../X. P=XX/X.//X./.."
)
_SLANTED = {
    "lozenge": (TRIANGLES, 2),
    "triamond": (TRIANGLES, 3),
    "sphinx": (TRIANGLES, 6),
    "dihex": (HEXAGONS, 2),
}
GENERATED = {
    name: (lattice, size)
    for lattice, least, names in (
        (SQUARES, 3, "trominoes tetrominoes pentominoes hexominoes heptominoes octominoes"),
        (CUBES, 4, "tetracubes pentacubes"),
        (TRIANGLES, 4, "tetriamonds pentiamonds hexiamonds heptiamonds"),
        (HEXAGONS, 3, "trihexes tetrahexes pentahexes"),
    )
    for size, name in enumerate(names.split(), least)
}
_FAMILIES = {"ominoes": (SQUARES, 10), "iamonds": (TRIANGLES, 12), "hexes": (HEXAGONS, 8)}
NUMBERED = {  # up to the largest that has no more members than a set may
    f"{size}-{name}": (lattice, size)
    for name, (lattice, most) in _FAMILIES.items()
    for size in range(1, most + 1)
}
EVERY_SIZE = ("squares", "rectangles")
NAMED = (*PICTURES, *_SLANTED)
SETS = (*GENERATED, "tetris", "mosaic", "soma", "pipes", "blank", *EVERY_SIZE)


def named(name: str, turns: str | None, grid: Lattice = SQUARES) -> list[Tile]:
    """The tiles behind a canonical name. A generated set lists what `turns` keeps apart."""
    if name == "pipes":
        return [piped_cell(grid, (0, n)) for n in range(len(grid.neighbours[0]) // 2, 0, -1)]
    if name == "blank":
        return [replace(piped_cell(grid, ()), name=name)]
    if name in PICTURES:
        return [Tile(name, _shape(PICTURES[name]), _fits_any_grid=name in ("monomino", "domino"))]
    if name in _SLANTED:
        lattice, size = _SLANTED[name]
        shapes = polyforms(lattice, size)
        return [
            tile_on(lattice, name, next(filter(_is_pentagon, shapes)) if shapes[1:] else shapes[0])
        ]
    if name == "soma":
        return [Tile(key, _shape(drawn), copies=(1, 1)) for key, drawn in _SOMA.items()]
    if name == "mosaic":
        return named("O4", None) + named("L3", None)
    if name == "tetris":
        return [Tile(key, _shape(PICTURES[key]), "one-sided") for key in PICTURES if "4" in key]
    tiles, (lattice, size) = [], (GENERATED | NUMBERED)[name]
    for key, shape in _free_shapes(lattice, size).items():
        distinct: dict[Shape, Shape] = {}
        for oriented in orientations(lattice, shape, "free"):
            kind = min(orientations(lattice, oriented, turns or lattice.turns))
            distinct.setdefault(kind, oriented)
        for index, oriented in enumerate(distinct.values()):
            member = f"{key}.{index}" if turns == "fixed" else key + "'" * index
            tiles.append(tile_on(lattice, {"L4'": "J4", "S4'": "Z4"}.get(member, member), oriented))
    return tiles


def piped_cell(lattice: Lattice, sides: Sequence[int], other: str = BLANK) -> Tile:
    """One cell with a pipe on these sides of its outline."""
    edges = tuple(PIPE if side in sides else other for side in range(len(lattice.neighbours[0])))
    return replace(tile_on(lattice, "monomino@" + "".join(edges), ((0, 0),)), edges=edges)


def grid_of(name: str) -> Lattice | None:
    """The lattice of a name that is not made of squares."""
    lattice, _ = (_SLANTED | GENERATED | NUMBERED).get(name, (SQUARES, 0))
    return CUBES if name == "soma" else None if lattice == SQUARES else lattice


def every_size(name: str, turns: str | None, room: Sequence[int]) -> list[Tile]:
    """The squares or the rectangles that fit a board with these sides."""
    if not room:
        raise InputError(f"{name} are those of every size that fits, so they need a board")
    *_, short, long = sorted(room, key=lambda side: (side == OPEN, side))
    if (longest := short if name == "squares" else long) == OPEN:
        raise InputError(f"on this family there is no end to the sizes of {name}; list some")
    sizes, cells = list[tuple[int, int]](), 0
    for cols in range(1, max(longest, 1) + 1):
        for rows in range(cols if name == "squares" else 1, min(max(short, 1), cols) + 1):
            sizes += dict.fromkeys([(rows, cols), (cols, rows)][: 2 if turns == "fixed" else 1])
            if (cells := cells + rows * cols) > MAX_SET_CELLS:
                raise LimitError(
                    f"the {name} that fit have more than {MAX_SET_CELLS:,} cells in all"
                )
    return [Tile(f"{m}x{n}", tuple(itertools.product(range(m), range(n)))) for m, n in sizes]


@functools.cache
def _shape(picture: str) -> Shape:
    mask = np.array([list(map(list, layer.split("/"))) for layer in picture.split("//")]) == "X"
    return shape_in(mask if "//" in picture else mask[0], SQUARES)


def _is_pentagon(shape: Shape) -> bool:
    """The outline turns wherever the triangles at a point make neither a half nor a whole turn."""
    meeting = Counter(corner for cell in shape for corner in TRIANGLES.corners(cell))
    return sum(count % 3 != 0 for count in meeting.values()) == 5


def _free_shapes(lattice: Lattice, size: int) -> dict[str, Shape]:
    letters: dict[Shape, tuple[str, Shape]] = {}
    for name in (name for name in NAMED if (grid_of(name) or SQUARES) == lattice):
        if len(cells := named(name, None)[0].cells) == size:
            letters.setdefault(min(orientations(lattice, cells, "free")), (name, cells))
    shapes = enumerate(polyforms(lattice, size), start=1)
    return dict(sorted(letters.get(shape, (f"{size}-{n:03}", shape)) for n, shape in shapes))
