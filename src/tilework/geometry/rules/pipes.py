"""The rules that the pipes join into one loop, or into one path.

A *pipe* is a pair of sides of one piece that are marked `p`. No items can state these rules, so the
cover leaves them out. `stray_loops.py` puts them into sums, and `methods/pipes.py` into searches.
"""

import functools
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from tilework.arrays import Cell
from tilework.errors import InputError
from tilework.geometry.board import Board
from tilework.geometry.catalogue import piped_cell
from tilework.geometry.lattice import CUBES, Lattice
from tilework.geometry.marks import PIPE, sides_of
from tilework.geometry.rules.edges import marks_laid
from tilework.geometry.rules.rule import Rule, Select, Site, neighbour
from tilework.geometry.shapes import WILD, Shape, connected, show_cell
from tilework.geometry.tile import Tile, TileSet
from tilework.geometry.tiling import Tiling
from tilework.numbers import read_integer


class Bend(NamedTuple):
    """The part of a pipe that lies in one cell of its piece. A path's end has only one side."""

    cell: int
    sides: tuple[int, ...]


def pipe_sides(shape: Shape) -> list[tuple[int, int]]:
    """Each as its cell's number and its own."""
    return [(cell, side) for cell, side, mark in sides_of(shape) if mark == PIPE]


@functools.lru_cache(maxsize=4096)
def route(lattice: Lattice, shape: Shape) -> tuple[Bend, ...]:
    """A shortest way for its pipe through its cells. It is empty if there is none."""
    if len(ports := pipe_sides(shape)) != 2:
        return tuple(Bend(cell, (side,)) for cell, side in ports if len(ports) == 1)
    (first, entry), (last, exit_) = ports
    numbers = {cell: number for number, cell in enumerate(shape)}
    queue, seen = [(first, entry, tuple[Bend, ...]())], {first}
    for cell, entry, bends in queue:
        if cell == last:
            return *bends, Bend(cell, (entry, exit_))
        for side, near in enumerate(lattice.around(shape[cell])):
            if near in numbers and numbers[near] not in seen:
                seen.add(numbers[near])
                back = lattice.opposites[lattice.site(shape[cell])][side]
                queue.append((numbers[near], back, (*bends, Bend(cell, (side, entry)))))
    return ()


class Pipes(Rule):
    """What both rules share. `chosen` are the cells at the ends of a path, if it names them."""

    is_about_marks = True

    @property
    def fault(self) -> str:
        return f"pipes that are not one {self.kind}"

    @classmethod
    def require_pipes(cls, tiles: TileSet) -> None:
        for tile, (shape, *_) in zip(tiles.tiles, tiles.orientations, strict=True):
            if tile in cls.own_tiles(tiles.lattice):
                continue
            if (number := len(pipe_sides(shape))) not in (0, 2):
                raise InputError(
                    f"the rule {cls.kind} takes tiles with two sides marked {PIPE} or none, "
                    f"but {tile.name} has {number}"
                )
            if number and not route(tiles.lattice, shape):
                raise InputError(
                    f"the rule {cls.kind} cannot be combined with {tile.name}, "
                    "whose pipe jumps from one of its parts to another"
                )

    def ends(self, board: Board) -> tuple[Cell, ...]:
        """The cells at which the pipes must end."""
        return self.chosen

    def moved(self, image: Callable[[Cell], list[Cell]]) -> Self:
        return replace(self, chosen=tuple(image(cell)[0] for cell in self.chosen))

    def has_loose_ends(self, board: Board) -> bool:
        """Whether holes may keep the ends from the corners of some board in a family."""
        return False

    def impose(self, site: Site) -> None:
        """Nothing."""

    def faults(self, tiling: Tiling) -> Iterator[str]:
        ports = {port for port, mark in marks_laid(tiling).items() if mark == PIPE}
        cells = {int(tiling.labels[cell]): cell for cell, _ in sorted(ports, reverse=True)}
        joined: dict[Cell, list[Cell]] = {cell: [] for cell in sorted(cells.values())}
        for cell, step in sorted(ports):
            if (near := neighbour(tiling, cell, step), (-step[0], -step[1])) not in ports:
                yield f"the pipe on {show_cell(cell)} leads to no pipe on {show_cell(near)}"
                return
            joined[cells[tiling.labels[cell]]].append(cells[tiling.labels[near]])
        stops = [cell for cell, others in joined.items() if len(others) == 1]
        parts = list(connected(list(joined), joined.__getitem__))
        if not parts:
            yield "there is no pipe"
        elif stops != list(self.ends(tiling.board)):
            yield f"the pipes end at {' and '.join(map(show_cell, stops)) or 'no cell'}"
        elif parts[1:]:
            stray = next(part[0] for part in reversed(parts) if set(part).isdisjoint(stops))
            yield f"the pipes through {show_cell(stray)} are a loop by themselves"


class Loop(Pipes):
    kind = form = "loop"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        cls.require_pipes(tiles)
        return cls((), cls.kind) if argument is None else None


class Path(Pipes):
    kind, form = "path", "path[:R,C/R,C]"

    @classmethod
    def own_tiles(cls, lattice: Lattice) -> list[Tile]:
        if lattice == CUBES:
            return []
        return [piped_cell(lattice, (0,), WILD).labelled("end")]

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        cls.require_pipes(tiles)
        if argument is None:
            return cls((), cls.kind)
        ends = [end.split(",") for end in argument.split("/")]
        if list(map(len, ends)) != [2, 2]:
            return None
        cells = sorted(tuple(read_integer(x, f"a number in {text}") for x in end) for end in ends)
        if cells[0] == cells[1]:
            raise InputError(f"the rule {text} has one cell for both ends; name two")
        return cls(tuple(cells), text)

    @property
    def words(self) -> list[str]:
        return ["path:" + "/".join(map(show_cell, self.chosen)) if self.chosen else "path"]

    def ends(self, board: Board) -> tuple[Cell, ...]:
        if self.chosen or not board.area:
            return self.chosen
        return tuple(map(tuple, np.argwhere(board.mask)[[0, -1]].tolist()))

    def has_loose_ends(self, board: Board) -> bool:
        if self.chosen or not board.is_family:
            return False
        across = 1 - board.long_axis
        lines = {board.address(hole)[across] for hole in board.holes}
        return not lines.isdisjoint((0, board.sides[across] - 1))
