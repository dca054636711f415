"""Whether a tiling keeps to some rules, by their definitions. No engine's items are used."""

import operator
from collections.abc import Iterator

import numpy as np

from tilework.arrays import Cell
from tilework.errors import CheckFailed
from tilework.geometry.board import address, on_lattice, wrapped
from tilework.geometry.rules import Rule, line_period
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, pieces_of, tiles_of
from tilework.runtime.limits import tick


def require_rules(tiling: Tiling, rules: tuple[Rule, ...]) -> None:
    cells = np.argwhere(tiling.labels >= 0)
    owners = dict(
        zip(map(tuple, cells.tolist()), tiling.labels[tiling.labels >= 0].tolist(), strict=True)
    )
    for rule in rules:
        find = {"tatami": _crossings, "apart": _contacts, "fault-free": _fault_lines}[rule.kind]
        for fault in find(tiling, owners, rule):
            raise CheckFailed(f"{fault}, against the rule {rule.text}")


def _step(tiling: Tiling, cell: Cell, step: Cell) -> Cell:
    return wrapped(tiling.board, list(map(operator.add, cell, step)))


def _crossings(tiling: Tiling, owners: dict[Cell, int], _: Rule) -> Iterator[str]:
    lattice = tiles_of(tiling).lattice
    for cell in owners:
        tick()
        for own in lattice.star:
            if lattice.site(own) == lattice.site(on_lattice(tiling.board, cell)):
                around = [
                    _step(tiling, cell, tuple(map(operator.sub, other, own)))
                    for other in lattice.star
                ]
                if len({owners[near] for near in around if near in owners}) >= 4:
                    names = " ".join(show_cell(near) for near in around if near in owners)
                    yield f"four pieces meet between the cells {names}"


def _contacts(tiling: Tiling, owners: dict[Cell, int], rule: Rule) -> Iterator[str]:
    lattice, chosen = tiles_of(tiling).lattice, np.isin(pieces_of(tiling).shapes, rule.chosen)
    for cell, piece in owners.items():
        tick()
        for step in lattice.neighbours[lattice.site(on_lattice(tiling.board, cell))]:
            other = owners.get(near := _step(tiling, cell, step), piece)
            if other != piece and chosen[piece] and chosen[other]:
                yield f"the pieces on {show_cell(cell)} and {show_cell(near)} share a side"


def _fault_lines(tiling: Tiling, _: object, rule: Rule) -> Iterator[str]:
    """A line has the number of the line of cells just beyond it."""
    board, tiles = tiling.board, tiles_of(tiling)
    for direction in rule.chosen if board.area else ():
        period, used = (
            line_period(board, direction),
            address(board, board.mask.nonzero())[direction],
        )
        lines = set(range(period) if period else range(used.min() + 1, used.max() + 1))
        for index, first in zip(*(part.tolist() for part in pieces_of(tiling)), strict=True):
            own = [tiles.lattice.address(cell)[direction] for cell in tiles.shapes[index]]
            shift = address(board, first)[direction] - own[0]
            cut = range(min(own) + shift + 1, max(own) + shift + 1)
            lines -= {line % period if period else line for line in cut}
        for line in sorted(lines):
            if direction and tiles.lattice.slanted:
                beside = np.argwhere(board.mask)[(used % period if period else used) == line]
                place = show_cell(beside[0]) if len(beside) else "some holes"
                yield f"no piece crosses the slanting line beside {place}"
            else:
                name = ("layer", "row", "column")[-len(board.shape) :][direction]
                yield f"no piece crosses the line before {name} {line}"
