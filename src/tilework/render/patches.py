"""Marks and colours in pictures. Each is a patch: a wedge on a side, a spot, or part of a pipe."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tilework.arrays import Cell
from tilework.geometry.board import Board
from tilework.geometry.marks import BLANK, PIPE, colours_of, sides_of
from tilework.geometry.rules.pipes import pipe_sides, route
from tilework.geometry.shapes import WILD, Shape
from tilework.geometry.surface import Surface
from tilework.geometry.tile import Tile
from tilework.render import colours

SPOT = -1  # in place of a side
_UNLIKE = [colours.DISTINCT[n] for n in (0, 1, 4, 6, 3, 5, 2)]  # with no two blues among the first
_NAMED = {"red": "#d9402b", "blue": "#1f5fbf", "green": "#1d9a5b", "yellow": "#f2d93b"}
_NAMED |= {"white": "#ffffff", "orange": "#e69f00", "black": "#222222", "purple": "#8e5bb5"}
_INITIALS = {name[0]: colour for name, colour in reversed(_NAMED.items())} | {"k": _NAMED["black"]}


class Patch(NamedTuple):
    cell: Cell
    side: int
    name: str
    colour: str
    bend: tuple[int, ...] = ()  # the sides that a pipe crosses


BAND = Patch((), 0, "", _NAMED["blue"])  # how a pipe is painted


class Paints:
    """A colour for each mark. Marks that spell colours have those, and `a` is a paler `A`."""

    def __init__(
        self, tiles: Iterable[Tile], board: Board | None = None, are_pipes: bool = False
    ) -> None:
        edges, spots = set[str](), {name for _, name in board.colours} if board else set()
        for tile in tiles:
            edges.update(tile.edges)
            spots.update(tile.colors)
        self._edges, self._spots = _paints(edges - {"_"}), _paints(spots - {""})
        self._are_pipes = are_pipes or {PIPE} <= edges <= {PIPE, BLANK, WILD}

    def on_shape(self, shape: Shape, cells: list[Cell], surface: Surface) -> Iterator[Patch]:
        """`cells` are where those of the shape lie."""
        may_be_pipe = self._are_pipes and not surface.seams
        bends = route(surface.lattice, shape) if may_be_pipe else ()
        yield from (BAND._replace(cell=cells[cell], bend=sides) for cell, sides in bends)
        is_piped = bends or (may_be_pipe and not pipe_sides(shape))
        for number, side, mark in sides_of(shape):
            if not (is_piped and mark in (PIPE, BLANK)):
                side = surface.side_as_laid(side, shape[number], cells[number])
                yield self.on_side(cells[number], side, mark)
        yield from self.spots(zip(cells, colours_of(shape), strict=False))

    def on_side(self, cell: Cell, side: int, mark: str) -> Patch:
        return Patch(cell, side, mark, self._edges[mark])

    def spots(self, named: Iterable[tuple[Cell, str]]) -> Iterator[Patch]:
        return (Patch(cell, SPOT, name, self._spots[name]) for cell, name in named if name)


def _paints(names: set[str]) -> dict[str, str]:
    families = sorted({name.casefold() for name in names})
    known = _NAMED | _INITIALS | ({"b": _NAMED["black"]} if families == ["b", "w"] else {})
    if not set(families) <= known.keys():
        known = dict(zip(families, [*_UNLIKE, *colours.distinct(len(families))[7:]], strict=False))

    def paint(name: str) -> str:
        colour = known[name.casefold()]
        return colours.paler(colour) if name.islower() and name.upper() in names else colour

    return {name: paint(name) for name in names}
