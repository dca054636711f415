"""Triangles and hexagons as points of the plane. This shares no geometry with the product."""

import cmath
import functools
import itertools
import math
import random
from typing import NamedTuple

import numpy as np

import tilework as tw

HEIGHT = math.sqrt(3) / 2
RIGHT, DOWN = 1, 0.5 + HEIGHT * 1j  # one cell along a row, and one row on


def rounded(point):
    return round(point.real * 12), round(point.imag / HEIGHT * 12)


def centres(picture):
    """For each position of a picture, its cell's centre and mark."""
    depth = {"A": 2 / 3, "V": 1 / 3, "X": 0}
    return {
        (row, col): (col / 2 + (row + depth[mark]) * HEIGHT * 1j, mark)
        for row, line in enumerate(picture.split("/"))
        for col, mark in enumerate(line)
        if mark != "."
    }


def motions(turns):
    for sixths, mirror in itertools.product(range(6), (False, True)):
        if turns == "free" or (not mirror and (turns == "one-sided" or not sixths)):
            turn = cmath.exp(1j * math.pi * sixths / 3)
            yield (lambda z, t=turn, m=mirror: t * (z.conjugate() if m else z)), sixths + mirror


def parallelogram(grid, rows, cols):
    line = "VA" * cols if grid == "triangle" else ".".join("X" * cols)
    return "/".join("." * row + line + "." * (rows - 1 - row) for row in range(rows))


@functools.lru_cache(1)
def _positions(picture, size, wrap):
    rows, cols = size or (0, 0)
    laps = [range(-15, 16) if wrap in (own, "both") else [0] for own in ("rows", "cols")]
    return {
        rounded(centre + down * rows * DOWN + right * cols * RIGHT): position
        for position, (centre, _) in centres(picture).items()
        for down, right in itertools.product(*laps)
    }


class Case(NamedTuple):
    grid: str
    picture: str
    tiles: list  # (picture, turns, copies)
    size: tuple | None = None  # of the parallelogram that the picture is cut from
    wrap: str | None = None

    def board(self):
        if not self.size:
            return tw.board(self.picture, grid=self.grid)
        holes = centres(parallelogram(self.grid, *self.size)).keys() - centres(self.picture)
        return tw.board("{}x{}".format(*self.size), grid=self.grid, holes=holes, wrap=self.wrap)

    def tile_list(self):
        return [
            tw.tile(picture, name=f"t{n}", turns=turns, copies=copies, grid=self.grid)
            for n, (picture, turns, copies) in enumerate(self.tiles)
        ]

    def finder(self):
        """From a point to the position of the cell that has it as its centre."""
        known = _positions(self.picture, self.size, self.wrap)
        return lambda point: known.get(rounded(point))

    def placements(self):
        """Each as its tile's index, and the centres that it covers, before any wrapping."""
        find, found = self.finder(), {}
        for index, (picture, turns, _) in enumerate(self.tiles):
            cells = list(centres(picture).values())
            for move, flips in motions(turns):
                points = sorted((move(centre) for centre, _ in cells), key=rounded)
                first = min(cells, key=lambda cell: rounded(move(cell[0])))[1]
                mark = {"A": "V", "V": "A", "X": "X"}[first] if flips % 2 else first
                for centre, own in centres(self.picture).values():
                    placed = [point - points[0] + centre for point in points]
                    covered = set(map(find, placed))
                    if own == mark and None not in covered and len(covered) == len(placed):
                        found[index, tuple(map(rounded, placed))] = index, placed
        return list(found.values())

    def tilings(self):
        find = self.finder()
        options = [(set(map(find, placed[1])), placed) for placed in self.placements()]

        def extend(left, chosen):
            if not left:
                yield chosen
            for covered, placed in options if left else ():
                if min(left) in covered and covered <= left:
                    yield from extend(left - covered, [*chosen, placed])

        def allowed(tiling):
            used = [index for index, _ in tiling]
            return all(
                a <= used.count(n) <= (b or 99) for n, (_, _, (a, b)) in enumerate(self.tiles)
            )

        return list(filter(allowed, extend(set(centres(self.picture)), [])))

    def as_cells(self, tiling):
        find = self.finder()
        return sorted((f"t{n}", tuple(sorted(map(find, points)))) for n, points in tiling)

    def classes(self, tilings, turns):
        """The orbits under every motion of the plane that takes the board to itself."""
        find, points = self.finder(), [centre for centre, _ in centres(self.picture).values()]
        rows, cols = self.size or (0, 0)
        laps = [
            lap
            for lap, own in ((rows * DOWN, "rows"), (cols, "cols"))
            if self.wrap in (own, "both")
        ]

        def name(tiling, move):
            pieces = [(n, sorted(map(move, own), key=rounded)) for n, own in tiling]
            return sorted(
                (n, find(own[0]), [rounded(z - own[0]) for z in own]) for n, own in pieces
            )

        group = []
        for (turn, _), target in itertools.product(motions(turns), points):

            def move(z, turn=turn, target=target):
                return turn(z - points[0]) + target

            images = [[find(move(z + lap)) for z in points] for lap in (0, *laps)]
            if set(images[0]) == set(map(find, points)) and images.count(images[0]) == len(images):
                group += [move] if self._keeps_sites(move, points[0]) else []
        return len({str(min(name(tiling, move) for move in group)) for tiling in tilings})

    def _keeps_sites(self, move, centre):
        """A triangle's neighbours must stay its neighbours, even where the board lacks them."""
        marks = dict(centres(self.picture).values())
        find, cells = self.finder(), centres(self.picture)
        if self.grid == "hex":
            return True
        below = 1j if marks[centre] == "A" else -1j
        turned = move(centre + below) - move(centre)
        return rounded(turned**3) == rounded(
            (1j if cells[find(move(centre))][1] == "A" else -1j) ** 3
        )


SHAPES = {
    "triangle": ["A", "V", "AV", "VA", "A/V", "AV", "AVA", "VAVA", ".A./AVA", ".A./.VA", "A.A"],
    "hex": ["X", "X.X", "X./.X", "X.X", "X.X.X", "X.X/.X.", "X.X./...X", "X.X.X/.X..."],
}


def random_case(seed, area=14, plain=False):
    """`plain` leaves every tile free and unlimited."""
    chance = random.Random(seed)
    grid = chance.choice(list(SHAPES))
    size, sites = (area, area), 2 if grid == "triangle" else 1
    while not area / 2 <= sites * math.prod(size) <= area:
        size = chance.randint(1, 7), chance.randint(1, 7)
    keep = chance.choice((1, 1, 0.9, 0.8))
    marks = [m if m in "./" or chance.random() < keep else "." for m in parallelogram(grid, *size)]
    tiles = [
        (
            picture,
            "free" if plain else chance.choice(("free", "free", "one-sided", "fixed")),
            (0, None) if plain else chance.choice([(0, None)] * 4 + [(1, 1), (0, 2), (2, None)]),
        )
        for picture in [
            chance.choice(SHAPES[grid][:4]),
            *chance.sample(SHAPES[grid], chance.randint(0, 2)),
        ]
    ]
    if chance.random() < 0.3 and set(marks) - set("./"):  # as a picture, in either phase
        margin = "." * chance.randint(0, 1)
        return Case(grid, "/".join(margin + row for row in "".join(marks).split("/")), tiles)
    wrap = chance.choice((None, "rows", "cols", "both"))
    return Case(grid, "".join(marks), tiles, size, wrap)


def mask_of(picture):
    return np.array([[mark != "." for mark in row] for row in picture.split("/")])
