"""Random problems with marks, and an enumerator that compares marks where they lie in the plane.

A point is a complex number. It shares no code with the product.
"""

import cmath
import math
import random
from collections import Counter
from typing import NamedTuple

import numpy as np

HEIGHT = math.sqrt(3) / 2
PICTURES = {
    "square": ["X", "X", "XX", "X/X", "X./XX"],
    "triangle": ["V", "A", "VA", "A/V", "AVA"],
    "hex": ["X", "X", "X.X", ".X./X.X"],
}


def spot(point):
    return round(point.real * 1000 + 0.1), round(point.imag * 1000 + 0.1)


def centre(grid, row, col):
    if grid == "square":
        return complex(col, row)
    offset = 0 if grid == "hex" else HEIGHT / 3 * ((row + col) % 2)
    return complex(col / 2, row * HEIGHT + offset)


def half_steps(grid, row, col):
    """To the middle of each side, clockwise from the top or the upper right."""
    count, reach = {"square": (4, 0.5), "hex": (6, 0.5), "triangle": (3, HEIGHT / 3)}[grid]
    is_pointed = grid == "hex" or (grid == "triangle" and (row + col) % 2)
    first = -90 + is_pointed * 180 / count
    return [cmath.rect(reach, math.radians(first + 360 * n / count)) for n in range(count)]


def cells_of(grid, picture):
    cells = [
        (row, col)
        for row, line in enumerate(picture.split("/"))
        for col, mark in enumerate(line)
        if mark != "."
    ]
    is_odd = picture.replace(".", "")[0] == "A" if grid == "triangle" else 0
    shift = 0 if grid == "square" else (sum(cells[0]) + is_odd) % 2
    return [(row, col + shift) for row, col in cells]


def outline(grid, cells):
    """Each outer side as its cell's centre and the half step. These figures are star-shaped."""
    sides = [(centre(grid, *cell), step) for cell in cells for step in half_steps(grid, *cell)]
    uses = Counter(spot(at + step) for at, step in sides)
    outer = [(at, step) for at, step in sides if uses[spot(at + step)] == 1]
    middle = sum(centre(grid, *cell) for cell in cells) / len(cells)
    start = sum(outer[0]) - middle
    return sorted(outer, key=lambda s: (cmath.phase((sum(s) - middle) / start) + 1e-6) % math.tau)


class Piece(NamedTuple):
    picture: str
    edges: str
    colours: str  # for each cell, with _ for plain
    turns: str
    copies: tuple

    def text(self, label):
        paints = iter(self.colours)
        picture = "".join(
            mark if mark in "./" else next(paints).replace("_", mark) for mark in self.picture
        )
        picture, (least, most) = "monomino" if picture == "X" else picture, self.copies
        edges = "@" + self.edges if self.edges else ""
        return f"{label}={picture}{edges}:{self.turns}:{least}-{'' if most is None else most}"


class Case(NamedTuple):
    grid: str
    size: tuple
    pieces: list
    pairs: list
    border: str
    wrap: str
    holes: list
    optional: list
    colours: dict

    @property
    def cells(self):
        rows, cols = self.size
        steps = {"square": [0], "hex": [0], "triangle": [0, 1]}[self.grid]
        place = (lambda r, c: c) if self.grid == "square" else (lambda r, c: r + 2 * c)
        return [(r, place(r, c) + s) for r in range(rows) for c in range(cols) for s in steps]

    @property
    def board(self):
        if not self.colours:
            return "x".join(map(str, self.size))
        marks = np.full(np.max(self.cells, axis=0) + 1, ".")
        for cell in self.cells:
            plain = "VA"[sum(cell) % 2] if self.grid == "triangle" else "X"
            marks[cell] = self.colours.get(cell, plain)
        return "/".join(map("".join, marks))

    @property
    def tiles(self):
        return ",".join(piece.text(f"t{n}") for n, piece in enumerate(self.pieces))

    @property
    def options(self):
        rules = [f"meet:{a}/{b}" for a, b in self.pairs] + [f"border:{self.border}"] * bool(
            self.border
        )
        is_coloured = self.colours or any(piece.colours.strip("_") for piece in self.pieces)
        options = {"grid": self.grid, "rules": rules, "colors": "rb" if is_coloured else None}
        return options | {"wrap": self.wrap, "holes": self.holes, "optional": self.optional}


def random_case(seed, most=30_000):
    """Its board has about `most` ways to lay pieces, whatever their marks."""
    chance = random.Random(seed)
    grid, alphabet = list(PICTURES)[seed % 3], chance.choice(("ab", "ab", "aab_", "abc", "a__b"))
    pieces, is_coloured = [], chance.random() < 0.3
    for index in range(chance.randint(2, 3)):
        picture = chance.choice(PICTURES[grid][: 5 if index and seed % 4 else 2])
        cells = cells_of(grid, picture)
        edges = "".join(chance.choices(alphabet, k=len(outline(grid, cells))))
        colours = ["_", *chance.choices("rb__" if is_coloured else "_", k=len(cells) - 1)]
        if grid != "triangle":  # where one plain cell shows which way they point
            colours[0] = chance.choice("rb_" if is_coloured else "_")
        turns = chance.choice(("one-sided", "one-sided", "free", "fixed"))
        copies = chance.choice([(0, None)] * 5 + [(0, 1), (1, 3), (2, None)])
        pieces.append(Piece(picture, edges, "".join(colours), turns, copies))
    sites = 2 if grid == "triangle" else 1
    ways = 1 + sum((len(images(grid, p)) / sites) ** (1 / len(p.colours)) for p in pieces)
    area = max(int(math.log(most, ways)) // sites, 4 - sites)
    rows = chance.choice([rows for rows in (1, 2, 2, 3) if area // rows * rows * sites >= 3])
    size = rows, area // rows
    used = sorted({mark for piece in pieces for mark in piece.edges} - {"_"})
    pairs = [chance.choices(used, k=2) for _ in range(chance.choice((0, 0, 1, 2, 3)) * bool(used))]
    sides = chance.choice((0, 0, 1, 4 if grid == "square" else 0)) * bool(used)
    border = "/".join(chance.choices([*used, *used, "_"], k=sides))
    wrap = None if is_coloured else chance.choice((None, None, None, "rows", "cols", "both"))
    case = Case(grid, size, pieces, pairs, border, wrap, [], [], {})
    _, hole, optional, *others = case.cells[:1] + chance.sample(case.cells[1:], len(case.cells) - 1)
    colours = {cell: chance.choice("rb") for cell in others if is_coloured}
    holes, optional = ([cell] * (chance.random() < 0.25) for cell in (hole, optional))
    return case._replace(holes=holes, optional=optional, colours=colours)


def images(grid, piece):
    """Each different way that it can lie: its cells with their colours, and its marked sides."""
    cells = cells_of(grid, piece.picture)
    count = 1 if piece.turns == "fixed" else 4 if grid == "square" else 6
    found = {}
    for turn in range(count):
        for flip in (lambda z: z, complex.conjugate)[: 1 + (piece.turns == "free")]:
            spin = cmath.rect(1, math.tau * turn / count)
            points = [flip(centre(grid, *cell)) * spin for cell in cells]
            first = min(points, key=spot)
            laid = [(at - first, paint) for at, paint in zip(points, piece.colours, strict=True)]
            sides = [
                (flip(at) * spin - first, flip(step) * spin, mark)
                for (at, step), mark in zip(outline(grid, cells), piece.edges, strict=True)
            ]
            key = [(spot(at), paint) for at, paint in laid], [(spot(a + s), m) for a, s, m in sides]
            found[tuple(map(frozenset, key))] = laid, sides
    return found.values()


def placements(case):
    """Each as its tile's number, its cells, and {(cell, half step): (mark, the cell beyond)}."""
    grid, (rows, cols) = case.grid, case.size
    down = centre(grid, rows, 0 if grid == "square" else rows)
    downs = range(-3, 4) if case.wrap in ("rows", "both") else [0]
    rights = range(-3, 4) if case.wrap in ("cols", "both") else [0]
    cells = [cell for cell in case.cells if cell not in case.holes]
    at = {
        spot(centre(grid, *cell) + m * down + n * cols): cell
        for cell in cells
        for m in downs
        for n in rights
    }
    for index, piece in enumerate(case.pieces):
        for laid, sides in images(grid, piece):
            for start in (centre(grid, *cell) for cell in cells):
                covered = [at.get(spot(start + point)) for point, _ in laid]
                if None in covered or len(set(covered)) < len(covered):
                    continue
                under = (case.colours.get(cell, "_") for cell in covered)
                if any("_" != a != b != "_" for a, (_, b) in zip(under, laid, strict=True)):
                    continue
                marks = {
                    (at[spot(start + point)], spot(step)): (
                        mark,
                        at.get(spot(start + point + 2 * step)),
                        spot(-step),
                    )
                    for point, step, mark in sides
                }
                if all(step in map(spot, half_steps(grid, *cell)) for cell, step in marks):
                    yield index, frozenset(covered), marks


def is_matched(case, marks):
    named = {mark for pair in case.pairs for mark in pair}
    border = case.border.split("/") * 4
    for (_, step), (mark, beyond, back) in marks.items():
        if beyond is None:
            steps = list(map(spot, half_steps("square", 0, 0)))
            wanted = border[steps.index(step) if case.grid == "square" else 0]
            if wanted not in ("", "_", mark) and mark != "_":
                return False
        elif "_" not in (mark, other := marks.get((beyond, back), "_")[0]):
            is_named = [mark, other] in case.pairs or [other, mark] in case.pairs
            if not is_named and (mark != other or mark in named):
                return False
    return True


def tilings(case, gaps=False):
    """Each as a list of (tile's number, cells)."""
    every = list(placements(case))

    def extend(left, chosen, marks):
        if not is_matched(case, marks):
            return
        if not left:
            yield chosen
            return
        if gaps or min(left) in case.optional:
            yield from extend(left - {min(left)}, chosen, marks)
        for index, cells, more in every:
            if min(left) in cells and cells <= left:
                yield from extend(left - cells, [*chosen, (index, cells)], marks | more)

    for tiling in extend(set(case.cells) - set(case.holes), [], {}):
        used = Counter(index for index, _ in tiling)
        limits = enumerate(piece.copies for piece in case.pieces)
        if all(least <= used[n] <= (most or 99) for n, (least, most) in limits):
            yield tiling
