"""Proofs that there is no tiling, in terms of marks and colours."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from tilework.arrays import I64, Mask
from tilework.engines.obstruction import Obstruction
from tilework.geometry.lowering import optional_cells
from tilework.geometry.marks import colours_of, edges_of
from tilework.geometry.problem import Problem
from tilework.geometry.rules.edges import Border, Meet, Sides
from tilework.geometry.shapes import WILD, Shape, show_cell
from tilework.methods.candidate import Ask
from tilework.numbers import plural
from tilework.runtime.limits import tick

_ROUNDS = 20


def by_colours(ask: Ask) -> Obstruction | None:
    """The pieces cannot cover all the cells of some colour."""
    board = ask.problem.board
    needed = Counter(colour for cell, colour in board.colours if cell not in board.optional)
    for colour, count in () if ask.problem.gaps else needed.items():

        def fitting(shape: Shape, colour: str = colour) -> int:
            return sum(board.admits(colour, one) for one in colours_of(shape) or [""] * len(shape))

        if (most := _most(ask.problem, fitting)) < count:
            cells = f"the board has {plural(count, 'cell')} of the colour {colour}"
            return Obstruction("marks", f"{cells}, but the pieces can cover only {most} such")
    return None


def _most(problem: Problem, count: Callable[[Shape], int]) -> float:
    """Of something that each piece has some of."""
    pairs = zip(problem.tiles.tiles, problem.tiles.orientations, strict=True)
    each = ((count(shapes[0]), tile.copies[1]) for tile, shapes in pairs)
    return sum(math.inf if most is None else n * most for n, most in each if n)


def by_edges(ask: Ask) -> Obstruction | None:
    edges = _Edges(ask.problem)
    reason = next(edges.shortages(), None)
    return Obstruction("marks", reason) if reason else edges.dead_end()


class _Edges:
    def __init__(self, problem: Problem) -> None:
        self.problem, self.table = problem, Sides.of(problem.placements)
        self.meet = next(rule for rule in problem.rules if isinstance(rule, Meet))
        self.border = next((rule for rule in problem.rules if isinstance(rule, Border)), None)
        self.optional = optional_cells(problem.board, problem.gaps, problem.given_cells)

    def _can_meet(self, one: str, other: str) -> bool:
        """Unless the board wraps, a piece does not meet itself."""
        copies = [t.copies[1] for t in self.problem.tiles.tiles if {one, other} & {*t.edges}]
        is_alone = copies == [1] and other != WILD and not any(self.problem.board.wrap)
        return self.meet.allows(one, other) and not is_alone

    def _sides_with(self, is_counted: Callable[[str], bool]) -> Callable[[Shape], int]:
        lattice = self.problem.tiles.lattice
        most = len(lattice.neighbours[0])
        return lambda shape: sum(
            map(is_counted, edges_of(lattice, shape) or [WILD] * most * len(shape))
        )

    def shortages(self) -> Iterator[str]:
        """Some mark has too few sides that it may lie against, or the border has too few marks."""
        problem, tiles, beyond = self.problem, self.problem.tiles, self.table.beyond
        steps, outer = tiles.lattice.neighbours[0], (beyond < 0).sum(axis=0).tolist()
        wanted = [self.border.wanted(step) if self.border else WILD for step in steps]
        bare = int(self.optional[beyond[beyond >= 0]].sum())
        for mark in tiles.edge_marks:
            own = self._sides_with(mark.__eq__)
            pairs = zip(tiles.tiles, tiles.orientations, strict=True)
            least = sum(tile.copies[0] * own(shapes[0]) for tile, shapes in pairs)
            partners = _most(problem, self._sides_with(partial(self._can_meet, mark)))
            room = bare + sum(
                n for n, one in zip(outer, wanted, strict=True) if one in (mark, WILD)
            )
            if least > partners + room:
                others = f"only {plural(int(partners), 'side')}" if partners else "nothing"
                yield (
                    f"the pieces have {plural(least, 'side')} marked {mark}, but {others} can meet "
                    f"that mark, and the border has room for {room}"
                )
            needed = sum(n for n, one in zip(outer, wanted, strict=True) if one == mark)
            offered = _most(problem, self._sides_with((mark, WILD).__contains__))
            if needed > offered and not self.optional.any():
                yield f"the border needs {needed} sides marked {mark}, but there are {offered}"

    def dead_end(self) -> Obstruction | None:
        """Drop each placement with a mark that nothing left can meet, until one is missed."""
        table, placements = self.table, self.problem.placements
        is_live, is_blamed = np.ones(len(placements.pieces), bool), np.zeros(len(table.cells), bool)
        for _ in range(_ROUNDS):
            tick("matching the marks")
            if not (is_unmet := self._unmet(is_live) & is_live[table.pieces]).any():
                return None
            is_blamed |= is_unmet
            is_live[table.pieces[is_unmet]] = False
            for index, tile in enumerate(placements.tiles.tiles):
                is_own = placements.owners == index
                if tile.copies[0] and is_own.any() and not is_live[is_own].any():
                    why = self._fault(is_blamed & is_own[table.pieces])
                    return Obstruction("marks", f"{tile.name} must be used, but anywhere it {why}")
            is_lost = (self._pieces_on(~is_live) > 0) & (self._pieces_on(is_live) == 0)
            for cell in np.flatnonzero(is_lost & ~self.optional)[:1]:
                why = self._fault(is_blamed & (placements.pieces == cell).any(axis=1)[table.pieces])
                reason = f"each piece that fits on {show_cell(placements.cells[cell])} {why}"
                return Obstruction("cell", reason, (np.arange(len(is_lost)) == cell).astype(int))
        return None

    def _pieces_on(self, chosen: Mask) -> I64:
        pieces = self.problem.placements.pieces[chosen]
        return np.bincount(pieces[pieces >= 0], minlength=len(self.optional))

    def _unmet(self, is_live: Mask) -> Mask:
        table, names = self.table, self.problem.tiles.edge_marks
        offers = np.zeros((*table.beyond.shape, len(names)), np.int32)
        np.add.at(offers, (table.cells, table.sides, table.marks), is_live[table.pieces])
        is_wild = offers.sum(axis=2) < (self._pieces_on(is_live) + self.optional)[:, None]
        meets = np.array([[self._can_meet(one, other) for one in names] for other in names])
        is_met = ((offers > 0) @ meets) | is_wild[..., None]
        inside = ~is_met[table.faced, table.opposite[table.cells, table.sides], table.marks]
        outside = self.border.misfits(table, self.problem.tiles) if self.border else False
        return np.where(table.faced < 0, outside, inside)

    def _fault(self, rows: Mask) -> str:
        names, faults = np.array(self.problem.tiles.edge_marks), []
        for where, words in (
            (self.table.faced >= 0, "that nothing can meet there"),
            (self.table.faced < 0, "that may not face the border"),
        ):
            if marks := names[np.unique(self.table.marks[rows & where])].tolist():
                faults.append(f"a mark {words} ({', '.join(marks)})")
        return "has " + ", or ".join(faults)
