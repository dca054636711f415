"""From tiles to the stencils of the plane's search, and from its pieces back to a tiling.

A stencil's rows and columns are the first two parts of an address, and its first layers are the
kinds of cell. Each conflict between marks has one more layer.
"""

import functools
import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from tilework.arrays import Cell
from tilework.engines.plane import Piece, Search, Spot, Stencil
from tilework.geometry.board import from_mask
from tilework.geometry.lattice import Lattice, moved
from tilework.geometry.marks import sides_of
from tilework.geometry.problem import Problem
from tilework.geometry.rules.edges import Meet, forward_sides, marks_on
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Pieces, Tiling


def search_for(problem: Problem) -> Search:
    tiles, lattice = problem.tiles, problem.tiles.lattice
    layers = list(_mark_layers(problem))
    stencils = []
    for shape in tiles.shapes:
        taken = [_spot(lattice, cell) for cell in shape]
        for cell, side, mark in sides_of(shape):
            for layer, takers in enumerate(layers, lattice.sites):
                for site, at, marks, is_beyond in takers:
                    if (lattice.site(shape[cell]), side) == (site, at) and mark in marks:
                        home = lattice.around(shape[cell])[side] if is_beyond else shape[cell]
                        taken.append((*_spot(lattice, home)[:2], layer))
        steps = _touching(lattice)
        halo = {
            (row + y, col + x) for row, col in shape for y, x in steps[lattice.site((row, col))]
        }
        stencils.append(
            Stencil(taken, [_spot(lattice, cell) for cell in sorted(halo - set(shape))])
        )
    return Search(stencils, lattice.sites, _firsts(tiles))


def _spot(lattice: Lattice, cell: Cell) -> Spot:
    row, col = lattice.address(cell)[:2]
    return row, col, lattice.site(cell)


def _mark_layers(problem: Problem) -> Iterator[list[tuple[int, int, list[str], bool]]]:
    """For each, who takes it: a site, a side, its marks, and whether that is the later cell."""
    tiles, site = problem.tiles, problem.tiles.lattice.site
    for meet in (rule for rule in problem.rules if isinstance(rule, Meet)):
        for cell, side, other, back in forward_sides(tiles.lattice):
            for ours, theirs in meet.conflicts(
                marks_on(tiles, cell, side), marks_on(tiles, other, back)
            ):
                yield [(site(cell), side, ours, False), (site(other), back, theirs, True)]


@functools.cache
def _touching(lattice: Lattice) -> list[list[Cell]]:
    """[site] the steps to the cells that share a corner with it."""
    steps = list(itertools.product(range(-1, 2), range(-2, 3)))
    return [
        [
            (down, right)
            for down, right in steps
            if lattice.holds(((down, site + right),))
            and set(lattice.corners((0, site))) & set(lattice.corners((down, site + right)))
        ]
        for site in range(lattice.sites)
    ]


def _firsts(tiles: TileSet) -> list[int]:
    """One orientation from each class, under the motions that keep the set of them."""
    lattice, shapes = tiles.lattice, set(tiles.shapes)
    group = [
        g for g in lattice.motions if all(moved(lattice, shape, g) in shapes for shape in shapes)
    ]
    firsts, seen = [], set[Shape]()
    for index, shape in enumerate(tiles.shapes):
        if shape not in seen:
            firsts.append(index)
            seen.update(moved(lattice, shape, motion) for motion in group)
    return firsts


def as_step(lattice: Lattice, rows: int, cols: int) -> Cell:
    """From so many steps along each axis, to one between positions."""
    return lattice.slid(lattice.slid((0, 0), 0, rows), 1, cols)


def as_tiling(tiles: TileSet, pieces: Iterable[Piece]) -> Tiling:
    """Its board is the cells that they cover. Where they overlap, the later hides the earlier."""
    lattice, pieces = tiles.lattice, list(pieces)
    laid = [np.add(tiles.shapes[shape], as_step(lattice, *origin)) for shape, *origin in pieces]
    every = np.concatenate(laid)
    corner = every.min(axis=0)
    labels = np.full(every.max(axis=0) - corner + 1, -1, np.int32)
    labels[*(every - corner).T] = np.arange(len(laid)).repeat(list(map(len, laid)))
    board = from_mask(labels >= 0, lattice, int(corner.sum()) % lattice.stride)
    shapes = np.array([shape for shape, *_ in pieces], np.int32)
    return Tiling(
        board, tiles, labels, Pieces(shapes, np.array([cells[0] for cells in laid]) - corner)
    )
