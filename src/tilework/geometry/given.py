"""Pieces that are already laid. They stay in the cover, as the only moves on their cells."""

import functools
from collections import Counter
from typing import NamedTuple

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.geometry.board import Board
from tilework.geometry.lowering import Lowering, cell_numbers
from tilework.geometry.symmetry import Symmetry, image_of
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling, placement


class Laid(NamedTuple):
    shape: int  # an index into TileSet.shapes
    first: Cell  # where that shape's first cell lies


def laid_in(tiling: Tiling) -> list[Laid]:
    shapes, firsts = tiling.pieces
    return list(map(Laid, shapes.tolist(), map(tuple, firsts.tolist())))


def cells_under(board: Board, tiles: TileSet, given: tuple[Laid, ...]) -> list[Cell]:
    return [cell for laid in given for cell in placement(board, tiles, *laid).cells]


def moves_of(lowering: Lowering, given: tuple[Laid, ...]) -> Mask:
    """[piece] whether it is one of these."""
    numbers, size = cell_numbers(lowering.board), np.int64(len(lowering.cells))
    keys = [laid.shape * size + numbers[laid.first] for laid in given]
    return np.isin(lowering.shapes * size + lowering.pieces[:, 0], keys)


def around(placements: Lowering, given: tuple[Laid, ...]) -> Lowering:
    """Without the placements that these rule out."""
    tiles, is_given = placements.tiles, moves_of(placements, given)
    taken = np.zeros(len(placements.cells) + 1, dtype=bool)
    taken[placements.pieces[is_given]], taken[-1] = True, False
    used = Counter(tiles.owners[laid.shape] for laid in given)
    spent = [tile for tile, count in used.items() if count == tiles.tiles[tile].copies[1]]
    ruled_out = taken[placements.pieces].any(axis=1) | np.isin(placements.owners, spent)
    return placements.without(np.flatnonzero(ruled_out & ~is_given))


def is_kept(symmetry: Symmetry, board: Board, tiles: TileSet, given: tuple[Laid, ...]) -> bool:
    def image(laid: Laid) -> Laid:
        shape = tiles.shapes[laid.shape]
        leader = min(shape, key=functools.partial(tiles.lattice.image, motion=symmetry.motion))
        cell = tuple(x + a - b for x, a, b in zip(laid.first, leader, shape[0], strict=True))
        return Laid(symmetry.shapes[laid.shape], image_of(symmetry, board, cell))

    return set(map(image, given)) == set(given)
