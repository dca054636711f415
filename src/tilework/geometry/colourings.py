"""Chessboards, stripes and diagonals: the weightings of cells that a person would try."""

import itertools
from collections.abc import Iterator

import numpy as np

from tilework.arrays import I64, Mask
from tilework.geometry.lowering import Lowering

Colouring = tuple[I64, str]  # a weight for each cell, and how to say it


def black_cells(lowering: Lowering) -> Mask:
    return np.asarray(lowering.addresses.T @ lowering.tiles.lattice.stripes[0] % 2 == 0)


def _pattern(lowering: Lowering, number: int) -> str:
    lattice = lowering.tiles.lattice
    if np.count_nonzero(lattice.stripes[number]) == 1:
        return "in stripes"
    if number:
        return "in diagonals"
    return "by the way that each triangle points" if lattice.sites > 1 else "like a chessboard"


def chessboards(lowering: Lowering) -> Iterator[Colouring]:
    black = black_cells(lowering)
    for heavy in (black, ~black):
        words = (
            f"colour the board {_pattern(lowering, 0)}, with {heavy.sum()} cells of one colour "
            f"weighing 1 and {len(heavy) - heavy.sum()} of the other weighing -1"
        )
        yield np.where(heavy, 1, -1), words


def stripes(lowering: Lowering) -> Iterator[Colouring]:
    periods = sorted({2, *(len(tile.cells) for tile in lowering.tiles.tiles)} - {1})[:4]
    for period, slope in itertools.product(periods, lowering.tiles.lattice.stripes):
        colours = lowering.addresses.T @ slope % period
        counts = np.bincount(colours, minlength=period)
        most, fewest = counts.argmax(), counts.argmin()
        kind = "stripes" if np.count_nonzero(slope) == 1 else "diagonals"
        words = (
            f"colour the {kind} with {period} colours in turn, with the {counts[most]} cells "
            f"of one colour weighing 1 and the {counts[fewest]} of another weighing -1"
        )
        yield (colours == most).astype(np.int64) - (colours == fewest), words


def halvings(lowering: Lowering) -> Iterator[Colouring]:
    """The black cells of each colouring in two colours."""
    for number, slope in enumerate(lowering.tiles.lattice.stripes):
        black = (lowering.addresses.T @ slope % 2 == 0).astype(np.int64)
        yield black, f"colour the board {_pattern(lowering, number)}"
