"""What every rule does, and the means that rules share."""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from tilework.arrays import I32, I64, Cell, Mask
from tilework.cover.conditions import Conditions
from tilework.geometry.board import Board
from tilework.geometry.lattice import Lattice
from tilework.geometry.lowering import Lowering, Selection, cell_numbers
from tilework.geometry.shapes import Shape
from tilework.geometry.symmetry import Symmetry
from tilework.geometry.tile import Tile, TileSet
from tilework.geometry.tiling import Tiling

Select = Callable[[str], Selection]  # gives the orientations that a word picks


@dataclass(frozen=True)
class Rule:
    chosen: tuple[Any, ...]  # what its argument picks
    text: str = field(compare=False)  # as it was typed

    kind: ClassVar[str]
    form: ClassVar[str]  # how it is written
    is_about_marks: ClassVar = False  # if so, a tiling is saved with it
    is_rigid: ClassVar = False  # whether it can forbid taking a piece apart into single cells

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        """None if the argument is not of its form."""
        raise NotImplementedError

    @classmethod
    def own_tiles(cls, lattice: Lattice) -> list[Tile]:
        """Those that it adds to the tiles that are given."""
        return []

    def impose(self, site: "Site") -> None:
        """Add the conditions that state it."""
        raise NotImplementedError

    def faults(self, tiling: Tiling) -> Iterator[str]:
        """Where a tiling breaks it, by its definition and with none of those conditions."""
        raise NotImplementedError

    @property
    def fault(self) -> str:
        """What a tiling that breaks it has."""
        raise NotImplementedError

    @property
    def words(self) -> list[str]:
        """What `parse` would make it from."""
        return [self.text]

    def image(self, symmetry: Symmetry) -> Self:
        return self

    def spares(self, shape: int, tiles: TileSet) -> bool:
        """Whether it lets this orientation of one cell lie anywhere, unless it `is_rigid`."""
        return True

    def is_uneven(self, board: Board, shortest_length: Callable[[], int]) -> bool:
        """Whether what it asks of a slice depends on where a long board ends."""
        return False


class Site(NamedTuple):
    """The cover that rules are imposed on."""

    placements: Lowering
    conditions: Conditions
    of_piece: I64  # the move that each placement is in
    optional: Mask  # [cell]
    long_axis: int
    is_endless: bool  # whether it stands for a strip, which may end after any slice

    def take(self, pieces: I64, marks: I64) -> None:
        self.conditions.take(self.of_piece[pieces], marks)

    def patterns(self, groups: I64) -> tuple[I64, I64, I64]:
        """Each piece and group of cells that meet, with a bit for each cell that they share."""
        keys, bits = [], []
        for slot, cells in enumerate(groups.T):
            group_of = np.full(self.placements.board.area + 1, -1)
            group_of[cells], group_of[-1] = np.arange(len(groups)), -1
            met = group_of[self.placements.pieces]
            keys.append((met >= 0).nonzero()[0] * len(groups) + met[met >= 0])
            bits.append(np.full(len(keys[-1]), 1 << slot))
        pairs, numbers = np.unique(np.concatenate(keys), return_inverse=True)
        patterns = np.bincount(numbers, np.concatenate(bits)).astype(np.int64)
        return *np.divmod(pairs, max(len(groups), 1)), patterns


def groups_under(placements: Lowering, shape: Shape, least: int) -> I64:
    """[group, k] the cells under a shape, or -1, wherever that has at least so many."""
    board, lattice, cells = placements.board, placements.tiles.lattice, placements.cells
    sites = lattice.site(board.on_lattice(tuple(cells.T)))
    starts = [
        board.surface.offset(cell, cells[sites == lattice.site(cell)].T)
        for cell in shape[: len(shape) - least + 1]
    ]
    offsets: I64 = np.unique(np.concatenate(starts, axis=1), axis=1)
    under: I32 = board.values_at(
        cell_numbers(board), offsets[:, :, None] + np.transpose(shape)[:, None]
    )
    return np.array(under[(under >= 0).sum(axis=1) >= least], np.int64)


def owners_of(tiling: Tiling) -> dict[Cell, int]:
    """The label of each cell that is covered."""
    cells = map(tuple, np.argwhere(tiling.labels >= 0).tolist())
    return dict(zip(cells, tiling.labels[tiling.labels >= 0].tolist(), strict=True))


def neighbour(tiling: Tiling, cell: Cell, step: Iterable[int]) -> Cell:
    return tiling.board.wrapped(list(map(operator.add, cell, step)))
