"""The rule that every inner line of the grid cuts a piece."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from tilework.errors import InputError
from tilework.geometry.board import Board
from tilework.geometry.outlines import OPEN
from tilework.geometry.rules.rule import Rule, Select, Site
from tilework.geometry.shapes import show_cell
from tilework.geometry.symmetry import Symmetry
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling


class FaultFree(Rule):
    """`chosen` are the directions of the lines. A line has the number of the cells beyond it."""

    kind, form = "fault-free", "fault-free[:rows|:cols]"
    is_rigid = True

    @property
    def fault(self) -> str:
        return "a line that cuts no piece"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        axes, axis = tiles.lattice.axes, (argument or "").lower().replace("columns", "cols")
        if argument is not None and axis not in axes:
            return None
        directions = (axes.index(axis),) if argument else tiles.lattice.motions[0].axes
        # A line through a tile is known by the tile's first cell beyond it, so there must be one.
        for owner, shape in zip(tiles.owners, tiles.shapes, strict=True):
            lines = list(zip(*map(tiles.lattice.address, shape), strict=True))
            if any(len(set(lines[d])) < tiles.lattice.span(shape)[d] for d in directions):
                raise InputError(
                    f"the rule fault-free cannot be combined with {tiles.tiles[owner].name}, "
                    "which has a whole line of gaps"
                )
        return cls(directions, text)

    def image(self, symmetry: Symmetry) -> Self:
        return replace(self, chosen=tuple(sorted(symmetry.motion.axes[n] for n in self.chosen)))

    def is_uneven(self, board: Board, shortest_length: Callable[[], int]) -> bool:
        """Whether the lines that must be crossed depend on where a long board ends."""
        sides = board.sides
        if max(self.chosen) >= len(sides):
            return True
        if sides.count(OPEN) != 1 or not board.holes:
            return False
        # On the shortest board that holds them, the holes may fill the whole first row.
        room = board.lattice.sites * shortest_length() * -math.prod(sides)
        addresses = list(map(board.address, board.holes))
        in_first = [sum(hole[axis] == 0 for hole in addresses) for axis in range(len(sides))]
        return any(
            side > 0 and holes * side == room for side, holes in zip(sides, in_first, strict=True)
        )

    def impose(self, site: Site) -> None:
        for direction in self.chosen:
            _impose(site, direction)

    def faults(self, tiling: Tiling) -> Iterator[str]:
        for direction in self.chosen if tiling.board.area else ():
            yield from _uncut_lines(tiling, direction)


def _impose(site: Site, direction: int) -> None:
    """Along each line, some cell just beyond it is the first there of a piece that crosses."""
    placements = site.placements
    lines = placements.addresses[direction]
    if period := placements.board.surface.line_period(direction):
        lines, cells = lines % period, np.arange(len(lines))
    else:
        cells = np.flatnonzero(lines > lines.min(initial=np.iinfo(np.int64).max))
    cells = cells[np.lexsort((placements.addresses[site.long_axis][cells], lines[cells]))]
    marks = np.full(len(lines), -1)
    marks[cells] = site.conditions.at_least_one(lines[cells], cells[:, None])
    for index in np.unique(placements.shapes).tolist():
        tiles = placements.tiles
        spanned = [tiles.lattice.address(cell)[direction] for cell in tiles.shapes[index]]
        pieces = np.flatnonzero(placements.shapes == index)
        for line in range(min(spanned) + 1, max(spanned) + 1):
            beyond = placements.pieces[pieces, spanned.index(line)]
            site.take(pieces, marks[beyond])


def _uncut_lines(tiling: Tiling, direction: int) -> Iterator[str]:
    board, tiles = tiling.board, tiling.tiles
    period = board.surface.line_period(direction)
    used = board.address(board.mask.nonzero())[direction]
    lines = set(range(period) if period else range(used.min() + 1, used.max() + 1))
    for index, first in zip(*(part.tolist() for part in tiling.pieces), strict=True):
        spanned = [tiles.lattice.address(cell)[direction] for cell in tiles.shapes[index]]
        shift = board.address(first)[direction] - spanned[0]
        cut = range(min(spanned) + shift + 1, max(spanned) + shift + 1)
        lines -= {line % period if period else line for line in cut}
    for line in sorted(lines):
        if name := tiles.lattice.line_names[direction]:
            yield f"no piece crosses the line before {name} {line}"
        else:
            beside = np.argwhere(board.mask)[(used % period if period else used) == line]
            place = show_cell(beside[0]) if len(beside) else "some holes"
            yield f"no piece crosses the slanting line beside {place}"
