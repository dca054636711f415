"""The rules for marks on edges: which may touch, and which may face the border."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from tilework.arrays import I64, Cell, Mask
from tilework.errors import InputError
from tilework.geometry.lattice import SQUARES, Lattice
from tilework.geometry.lowering import Lowering, cell_numbers
from tilework.geometry.marks import numbered_outline, sides_of
from tilework.geometry.rules.rule import Rule, Select, Site, neighbour
from tilework.geometry.shapes import WILD, show_cell
from tilework.geometry.symmetry import Symmetry
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling, cells_at
from tilework.numbers import quoted
from tilework.runtime.limits import need_memory, tick

_DIRECTIONS = (-1, 0), (0, 1), (1, 0), (0, -1)  # up, right, down and left


class Sides(NamedTuple):
    """Each side of each placement that has a mark. A side is an index into a cell's neighbours."""

    pieces: I64
    cells: I64
    sides: I64
    marks: I64  # indices into TileSet.edge_marks
    beyond: I64  # [cell, side] the cell that it faces, or -1
    opposite: I64  # [cell, side] that cell's side

    @classmethod
    def of(cls, placements: Lowering) -> Self:
        board, tiles, lattice = placements.board, placements.tiles, placements.tiles.lattice
        need_memory(100 * placements.pieces.size * len(lattice.neighbours[0]), "the marks")
        blocks = [np.empty((4, 0), np.int64)]
        for index, shape in enumerate(tiles.shapes):
            tick()
            pieces = np.flatnonzero(placements.shapes == index)
            for cell, side, mark in sides_of(shape) if len(pieces) else ():
                under = placements.pieces[pieces, cell]
                laid = board.surface.side_as_laid(side, shape[cell], placements.cells[under].T)
                row = pieces, under, laid, tiles.edge_marks.index(mark)
                blocks.append(np.array(np.broadcast_arrays(*row)))
        sites = lattice.site(board.on_lattice(tuple(placements.cells.T)))
        near = placements.cells[:, None] + np.array(lattice.neighbours)[sites]
        beyond = board.values_at(cell_numbers(board), tuple(near.transpose(2, 0, 1)))
        pieces, cells, sides, marks = np.concatenate(blocks, axis=1)
        return cls(pieces, cells, sides, marks, beyond, np.array(lattice.opposites)[sites])

    @property
    def faced(self) -> I64:
        return self.beyond[self.cells, self.sides]


def _marks_in(rule: str, argument: str, tiles: TileSet) -> list[str]:
    marks = [mark.strip() for mark in argument.split("/")]
    for mark in (mark for mark in marks if mark not in (*tiles.edge_marks, WILD)):
        tile = next((tile for tile in tiles.tiles if tile.edges), tiles.tiles[0])
        in_use = f"the marks are {' '.join(tiles.edge_marks)}"
        raise InputError(
            f"the rule {rule} names {quoted(mark)}, which no tile has; "
            f"{in_use if tiles.edge_marks else 'mark a tile as in monomino@abcd'}",
            drawing=numbered_outline(tiles.lattice, tile.on_grid(tiles.lattice).cells, tile.name),
        )
    return marks


def marks_laid(tiling: Tiling) -> dict[tuple[Cell, Cell], str]:
    """The mark on each side that has one, by its cell and the step across it."""
    board, lattice, marks = tiling.board, tiling.tiles.lattice, {}
    for index, first in zip(*(part.tolist() for part in tiling.pieces), strict=True):
        tick()
        shape = tiling.tiles.shapes[index]
        cells = cells_at(board, shape, board.surface.offset(shape[0], first))
        for cell, side, mark in sides_of(shape):
            laid = board.surface.side_as_laid(side, shape[cell], cells[cell])
            marks[cells[cell], lattice.neighbours[lattice.site(shape[cell])][laid]] = mark
    return marks


class Meet(Rule):
    """`chosen` are the pairs that are named. A mark that is in none touches only itself."""

    kind, form = "meet", "meet:A/B"
    is_about_marks = True

    @property
    def fault(self) -> str:
        return "two marks that touch but may not meet"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        if not argument or argument.count("/") != 1:
            return None
        if WILD in (pair := _marks_in(text, argument, tiles)):
            raise InputError(f"the rule {text} names {WILD}, which meets anything already")
        return cls((tuple(sorted(pair)),), text)

    @classmethod
    def of_all(cls, rules: Iterable["Meet"]) -> Self:
        """They are one rule, since each pair changes what the others allow."""
        ordered = sorted(rules, key=lambda rule: rule.chosen)
        text = "; ".join(rule.text for rule in ordered) or "matching edges"
        return cls(tuple(pair for rule in ordered for pair in rule.chosen), text)

    @property
    def words(self) -> list[str]:
        return [f"meet:{one}/{other}" for one, other in self.chosen]

    def allows(self, one: str, other: str) -> bool:
        if WILD in (one, other) or tuple(sorted((one, other))) in self.chosen:
            return True
        return one == other and not any(one in pair for pair in self.chosen)

    def spares(self, shape: int, tiles: TileSet) -> bool:
        own = (mark for _, _, mark in sides_of(tiles.shapes[shape]))
        return all(itertools.starmap(self.allows, itertools.product(own, tiles.edge_marks)))

    def impose(self, site: Site) -> None:
        """Marks that shun the same partners share an item on each edge, which those take too."""
        placements, table = site.placements, Sides.of(site.placements)
        tiles, lattice = placements.tiles, placements.tiles.lattice
        sites = lattice.site(placements.board.on_lattice(tuple(placements.cells.T)))
        may_be_bare = site.is_endless or site.optional.any()
        for cell, side, other, back in forward_sides(lattice):
            cells = np.flatnonzero((sites == lattice.site(cell)) & (table.beyond[:, side] >= 0))
            edges = np.column_stack([cells, table.beyond[cells, side]])
            ends = _on_edges(table, edges[:, 0], side), _on_edges(table, edges[:, 1], back)
            ours, theirs = marks_on(tiles, cell, side), marks_on(tiles, other, back)
            met = [pair for pair in itertools.product(ours, theirs) if self.allows(*pair)]
            for takers in self.conflicts(ours, theirs):
                tick()
                is_taken = not may_be_bare and all(a in takers[0] or b in takers[1] for a, b in met)
                items = (site.conditions.one if is_taken else site.conditions.at_most_one)(edges)
                for (rows, edge), marks in zip(ends, takers, strict=True):
                    taking = np.isin(tiles.edge_marks, marks)[table.marks[rows]]
                    site.take(table.pieces[rows[taking]], items[edge[taking]])
                if is_taken and all(
                    self.allows(a, b) == ((a in takers[0]) != (b in takers[1]))
                    for a, b in itertools.product(ours, theirs)
                ):
                    break  # this item alone bars every wrong pair, as it does with two marks

    def conflicts(self, ours: list[str], theirs: list[str]) -> list[tuple[list[str], list[str]]]:
        """Pairs of groups, where no mark of the first may meet any of the second."""
        shunning: dict[tuple[str, ...], list[str]] = {}
        for mark in ours:
            if shunned := tuple(other for other in theirs if not self.allows(mark, other)):
                shunning.setdefault(shunned, []).append(mark)
        return [(marks, list(shunned)) for shunned, marks in shunning.items()]

    def faults(self, tiling: Tiling) -> Iterator[str]:
        laid = marks_laid(tiling)
        for (cell, step), mark in laid.items():
            near = neighbour(tiling, cell, step)
            if not self.allows(mark, other := laid.get((near, (-step[0], -step[1])), WILD)):
                yield f"the mark {mark} on {show_cell(cell)} touches {other} on {show_cell(near)}"


def forward_sides(lattice: Lattice) -> Iterator[tuple[Cell, int, Cell, int]]:
    """For each way that a side can lie: the cell before it and that side, then those beyond."""
    for cell, other in lattice.pairs:
        yield cell, lattice.around(cell).index(other), other, lattice.around(other).index(cell)


def marks_on(tiles: TileSet, like: Cell, side: int) -> list[str]:
    """What this side of such a cell can have. Inside a piece it has the wild mark."""
    possible = set()
    for shape in tiles.shapes:
        marks = {cell: mark for cell, at, mark in sides_of(shape) if at == side}
        site = tiles.lattice.site
        cells = (n for n, cell in enumerate(shape) if site(cell) == site(like))
        possible |= {marks.get(cell, WILD) for cell in cells}
    return sorted(possible)


def _on_edges(table: Sides, cells: I64, side: int) -> tuple[I64, I64]:
    """The rows of the table for this side of these cells, and which of the cells each is on."""
    numbers = np.full(len(table.beyond), -1)
    numbers[cells] = np.arange(len(cells))
    rows = np.flatnonzero((table.sides == side) & (numbers[table.cells] >= 0))
    return rows, numbers[table.cells[rows]]


class Border(Rule):
    """`chosen` has the one mark for all directions, or else each direction's step and mark."""

    kind, form = "border", "border:A[/B/C/D]"
    is_about_marks = True

    @property
    def fault(self) -> str:
        return "a wrong mark on the border"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        if not argument:
            return None
        marks = _marks_in(text, argument, tiles)
        if len(marks) > 1 and (len(marks) != 4 or tiles.lattice != SQUARES):
            raise InputError(
                f"the rule {text} has {len(marks)} marks; give one, or on squares four, "
                "for the sides that face up, right, down and left"
            )
        pairs = zip(_DIRECTIONS, marks, strict=True) if len(set(marks)) > 1 else [((), marks[0])]
        return cls(tuple(sorted(pairs)), text)

    @property
    def words(self) -> list[str]:
        steps = _DIRECTIONS if self.chosen[1:] else _DIRECTIONS[:1]
        return ["border:" + "/".join(map(self.wanted, steps))]

    def image(self, symmetry: Symmetry) -> Self:
        turned = ((step and symmetry.motion.apply(step), mark) for step, mark in self.chosen)
        return replace(self, chosen=tuple(sorted(turned)))

    def wanted(self, step: Cell) -> str:
        return str(dict(self.chosen)[step if self.chosen[1:] else ()])

    def allows(self, mark: str, step: Cell) -> bool:
        return mark == WILD or self.wanted(step) in (mark, WILD)

    def spares(self, shape: int, tiles: TileSet) -> bool:
        sides, steps = sides_of(tiles.shapes[shape]), tiles.lattice.neighbours[0]
        return all(self.allows(mark, steps[side]) for _, side, mark in sides)

    def misfits(self, table: Sides, tiles: TileSet) -> Mask:
        """[row of the table] whether that side may not face the border."""
        steps = tiles.lattice.neighbours[0]
        wrong = [[not self.allows(mark, step) for mark in tiles.edge_marks] for step in steps]
        return np.array(wrong, bool)[table.sides, table.marks]

    def impose(self, site: Site) -> None:
        table = Sides.of(site.placements)
        is_wrong, faced = self.misfits(table, site.placements.tiles), table.faced
        site.conditions.forbid(site.of_piece[table.pieces[is_wrong & (faced < 0)]])
        if not site.is_endless:
            return
        # A strip may end after any slice. A side that cannot end it sticks out into the next.
        lines = site.placements.addresses[site.long_axis]
        for side, beyond in enumerate(table.beyond.T):
            cells = np.flatnonzero((beyond >= 0) & (lines[beyond] > lines))
            items = site.conditions.at_most_one(beyond[cells, None])
            rows, at = _on_edges(table, cells, side)
            site.take(table.pieces[rows[is_wrong[rows]]], items[at[is_wrong[rows]]])

    def faults(self, tiling: Tiling) -> Iterator[str]:
        for (cell, step), mark in marks_laid(tiling).items():
            if not (
                tiling.board.has_cell(neighbour(tiling, cell, step)) or self.allows(mark, step)
            ):
                yield f"the mark {mark} on {show_cell(cell)} faces the border"
