"""Rules on how pieces meet, and the conditions that they put on a cover."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.cover.conditions import Conditions
from tilework.errors import InputError
from tilework.geometry.board import Board, on_lattice, sides_of, values_at, wrapped
from tilework.geometry.lattice import SQUARES
from tilework.geometry.lowering import Lowering, Selection, cell_numbers
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import TileSet

_FIRST, _ACROSS, _LAST = 0b0001, 0b0110, 0b1000  # of the four squares round a corner


class Rule(NamedTuple):
    kind: str  # "tatami", "apart" or "fault-free"
    chosen: Selection  # the orientations that stay apart, or the directions of the lines
    text: str  # as it was typed


def require_unbroken(tiles: TileSet, directions: Selection) -> None:
    """A line through a tile is known by the tile's first cell beyond it, so there must be one."""
    for owner, shape in zip(tiles.owners, tiles.shapes, strict=True):
        lines = list(zip(*map(tiles.lattice.address, shape), strict=True))
        if any(len(set(lines[d])) < tiles.lattice.span(shape)[d] for d in directions):
            raise InputError(
                f"the rule fault-free cannot be combined with {tiles.tiles[owner].name}, "
                "which has a whole line of gaps"
            )


def imposed(
    rules: tuple[Rule, ...],
    lowering: Lowering,
    placements: Lowering,
    of_piece: I64,
    optional: Mask,
    long_axis: int,
) -> Lowering:
    """`of_piece` gives the move of `lowering` that each placement is in."""
    conditions = Conditions(lowering.cover)
    imposer = _Imposer(placements, conditions, of_piece)
    for kind, chosen, _ in rules:
        if kind == "tatami":
            imposer.tatami(optional)
        elif kind == "apart":
            imposer.apart(chosen)
        else:
            for direction in chosen:
                imposer.fault_free(direction, long_axis)
    cover, clashing = conditions.cover()
    return replace(lowering, cover=cover, homes=conditions.homes).without(clashing)


class _Imposer:
    def __init__(self, placements: Lowering, conditions: Conditions, of_piece: I64) -> None:
        self.placements, self.conditions, self.of_piece = placements, conditions, of_piece
        self.board, self.lattice = placements.board, placements.tiles.lattice

    def tatami(self, optional: Mask) -> None:
        """At most three pieces have a first cell round any corner."""
        if not self.lattice.star:
            return
        corners = _groups(self.placements, self.lattice.star, 4)
        pieces, at, patterns = self._patterns(corners)
        # If two squares that face each other are each alone in a piece, the others mostly are too.
        is_simple = np.full(len(corners), self.lattice == SQUARES)
        is_simple[np.append(optional, False)[corners].any(axis=1)] = False
        is_simple[at[patterns == _ACROSS]] = False
        marks = np.full(corners.shape, -1)
        marks[is_simple] = self.conditions.at_most_one(corners[is_simple])[:, None]
        marks[~is_simple] = self.conditions.at_most(3, corners[~is_simple])
        taking = ~is_simple[at] | (patterns == _FIRST) | (patterns == _LAST)
        firsts = np.log2(patterns & -patterns).astype(np.int64)
        self.conditions.take(self.of_piece[pieces[taking]], marks[at, firsts][taking])

    def apart(self, chosen: Selection) -> None:
        """At most one of the chosen pieces has any side on its outline."""
        is_chosen = np.isin(self.placements.shapes, chosen)
        for pair in _pairs(self.placements):
            sides = _groups(self.placements, pair, 2)
            pieces, at, patterns = self._patterns(sides)
            taking = is_chosen[pieces] & (patterns != 0b11)
            marks = self.conditions.at_most_one(sides)
            self.conditions.take(self.of_piece[pieces[taking]], marks[at[taking]])

    def fault_free(self, direction: int, long_axis: int) -> None:
        """Along each line, some cell just beyond it is the first there of a piece that crosses."""
        placements = self.placements
        lines = placements.addresses[direction]
        if period := line_period(self.board, direction):
            lines, cells = lines % period, np.arange(len(lines))
        else:
            cells = np.flatnonzero(lines > lines.min(initial=np.iinfo(np.int64).max))
        cells = cells[np.lexsort((placements.addresses[long_axis][cells], lines[cells]))]
        marks = np.full(len(lines), -1)
        marks[cells] = self.conditions.at_least_one(lines[cells], cells[:, None])
        for index in np.unique(placements.shapes).tolist():
            own = [self.lattice.address(cell)[direction] for cell in placements.tiles.shapes[index]]
            pieces = np.flatnonzero(placements.shapes == index)
            for line in range(min(own) + 1, max(own) + 1):
                beyond = placements.pieces[pieces, own.index(line)]
                self.conditions.take(self.of_piece[pieces], marks[beyond])

    def _patterns(self, groups: I64) -> tuple[I64, I64, I64]:
        """Each piece and group of cells that meet, with a bit for each cell that they share."""
        keys, bits = [], []
        for slot, cells in enumerate(groups.T):
            group_of = np.full(self.board.area + 1, -1)
            group_of[cells], group_of[-1] = np.arange(len(groups)), -1
            met = group_of[self.placements.pieces]
            keys.append((met >= 0).nonzero()[0] * len(groups) + met[met >= 0])
            bits.append(np.full(len(keys[-1]), 1 << slot))
        pairs, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        patterns = np.bincount(numbers, np.concatenate(bits)).astype(np.int64)
        return *np.divmod(pairs, max(len(groups), 1)), patterns


def line_period(board: Board, direction: int) -> int:
    """After how many lines they come round again; 0 if they do not. Askew, they wind round."""
    wrapping = [
        side if wraps else 0 for side, wraps in zip(sides_of(board), board.wrap, strict=True)
    ]
    return wrapping[direction] if direction < len(wrapping) else math.gcd(*wrapping)


def _pairs(placements: Lowering) -> Iterator[Shape]:
    """Two cells with a side between them, for each way that the side can lie."""
    lattice = placements.tiles.lattice
    for site in range(lattice.sites):
        cell = (*(0,) * (len(lattice.axes) - 1), site)
        yield from ((cell, other) for other in lattice.around(cell) if other > cell)


def _groups(placements: Lowering, shape: Shape, least: int) -> I64:
    """[group, k] the cells under a shape, or -1, wherever that has at least so many."""
    board, lattice, cells = placements.board, placements.tiles.lattice, placements.cells
    sites = lattice.site(on_lattice(board, tuple(cells.T)))
    starts = [cells[sites == lattice.site(cell)] - cell for cell in shape[: len(shape) - least + 1]]
    offsets = np.unique(wrapped(board, tuple(np.concatenate(starts).T)), axis=1)
    under: I32 = values_at(
        board, cell_numbers(board), offsets[:, :, None] + np.transpose(shape)[:, None]
    )
    return np.array(under[(under >= 0).sum(axis=1) >= least], np.int64)
