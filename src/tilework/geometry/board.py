"""Boards. One that has a name stays symbolic until its cells are needed."""

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.display import views
from tilework.errors import InputError, LimitError
from tilework.geometry.lattice import HEXAGONS, SQUARES, Coordinates, Lattice, lattice_named
from tilework.geometry.outlines import OPEN, Outline
from tilework.geometry.pictures import picture_of
from tilework.geometry.shapes import show_cell
from tilework.geometry.surface import Surface
from tilework.numbers import brief, plural
from tilework.runtime.limits import need_memory

MAX_CELLS = 2**28  # the most that are ever listed


@dataclass(frozen=True, repr=False)
class Board:
    """A set of cells to cover. Make one with `tilework.board`.

    `shape` is the size of its picture, with -1 for a side written N. `wrap` has a flag for
    each axis. `holes` are the cells removed by position, and `optional` those that may stay empty.
    """

    shape: tuple[int, ...]
    wrap: tuple[bool, ...]
    holes: frozenset[Cell] = frozenset()
    optional: frozenset[Cell] = frozenset()
    _outline: Outline | None = None  # unless it is a box of squares or cubes, or a picture
    _picture: bytes | None = None  # packed bits
    _grid: str = "square"
    phase: int = 0  # as in Outline
    _lengths: tuple[tuple[int, int], ...] = ()  # (a, b) for each side aN + b, unless all are N
    twist: bool = False  # whether the last column is joined to the first upside down
    colours: tuple[tuple[Cell, str], ...] = ()  # of the cells that have one, in reading order
    colour_pairs: tuple[tuple[str, str], ...] | None = None  # a cell's and a piece's, if not equal
    colour_names: str = field(default="", compare=False)  # that were named when it was read
    own_tiles: tuple[Any, ...] = field(default=(), compare=False)  # that its file holds too
    own_rules: tuple[str, ...] = field(default=(), compare=False)  # on the marks of those
    open_grid: str = field(default="", compare=False)  # "name" or "picture": tiles may choose

    @functools.cached_property
    def area(self) -> int:
        """The number of cells."""
        self.require_finite()
        if self._picture is not None:
            return int(self.mask.sum())
        return self.outline.area - len(self.holes)

    @functools.cached_property
    def mask(self) -> Mask:
        """A read-only boolean array that is true on the cells."""
        size = self.require_listable()
        if not size:
            mask = np.zeros([min(side, MAX_CELLS) for side in self.shape], dtype=bool)
        elif self._picture is not None:
            bits = np.unpackbits(np.frombuffer(self._picture, np.uint8), count=size)
            mask = bits.view(bool).reshape(self.shape)
        elif self._outline:
            mask = _is_inside(self._outline, *np.ogrid[: self.shape[0], : self.shape[1]])
        else:
            mask = np.ones(self.shape, dtype=bool)
        for hole in self.holes:
            mask[hole] = False
        mask.flags.writeable = False
        return mask

    @functools.cached_property
    def colour_at(self) -> dict[Cell, str]:
        return dict(self.colours)

    @functools.cached_property
    def surface(self) -> Surface:
        return Surface.of_box(self.lattice, self.sides, self.wrap, self.twist)

    @property
    def lattice(self) -> Lattice:
        return lattice_named(self._grid, len(self.shape))

    @property
    def outline(self) -> Outline:
        name = "box" if self._picture is None else "picture"
        return self._outline or Outline(name, self.shape, self.lattice)

    @property
    def is_box(self) -> bool:
        """Whether the board is a rectangle, a box or a parallelogram, apart from `holes`."""
        return self.outline.name == "box"

    @property
    def is_diamond(self) -> bool:
        """Whether the board is an Aztec diamond, apart from `holes`."""
        return self.outline.name == "aztec"

    @property
    def sides(self) -> tuple[int, ...]:
        """The sides of a box. Of any other board, those of its picture."""
        return self.outline.sizes if self.is_box else self.shape

    def resized(
        self, sizes: Sequence[int], moved: Callable[[Cell], Iterable[Cell]] | None = None
    ) -> "Board":
        """The same kind of board with other sizes. `moved` says where its marked cells go."""
        whole = named(self.outline._replace(sizes=tuple(sizes)))
        holes, optional = (
            frozenset(itertools.chain(*map(moved, cells))) if moved else cells
            for cells in (self.holes, self.optional)
        )
        return replace(self, holes=holes, optional=optional).with_cells_of(whole)

    def with_cells_of(self, other: "Board") -> "Board":
        """The board with another outline or picture. All else that it has stays."""
        names = "shape", "_outline", "_picture", "_grid", "phase", "_lengths", "open_grid"
        return replace(self, **{name: getattr(other, name) for name in names})

    def unmarked(self) -> "Board":
        return replace(self, holes=frozenset(), optional=frozenset())

    def admits(self, own: str, laid: str) -> bool:
        """Whether a cell of one colour may lie under one of another. A plain cell has ""."""
        if not own or not laid:
            return True
        return own == laid if self.colour_pairs is None else (own, laid) in self.colour_pairs

    def on_lattice(self, cell: Sequence[Any]) -> Coordinates:
        """A position in the board's picture, as the lattice and the tiles have it."""
        return *cell[:-1], cell[-1] + self.phase

    def address(self, cell: Sequence[Any]) -> Coordinates:
        return self.lattice.address(self.on_lattice(cell))

    def wrapped(self, cell: Sequence[Any]) -> Coordinates:
        return self.surface.wrapped(cell)

    def values_at(self, array: Any, cells: Sequence[Any], outside: int = -1) -> Any:
        """What an array shaped like the board holds at arrays of positions, after wrapping."""
        cells = self.wrapped(cells)
        inside = [(x >= 0) & (x < side) for x, side in zip(cells, self.shape, strict=True)]
        values = array.take(np.ravel_multi_index(cells, self.shape, mode="clip"))
        return np.where(functools.reduce(np.logical_and, inside), values, outside)

    @property
    def largest(self) -> "Board":
        """Itself, or a member of its family that has room for any position."""
        return (self.at(10**30) if self.is_family else None) or self

    @property
    def long_axis(self) -> int:
        """The side N, or else the first of the longest sides."""
        return self.sides.index(OPEN if OPEN in self.sides else max(self.sides))

    @property
    def is_family(self) -> bool:
        return OPEN in self.shape

    def require_finite(self) -> None:
        if self.is_family:
            raise InputError(
                f"{self.size_text} is a family of boards; give N a value, or ask for its sequence"
            )

    def require_listable(self) -> int:
        """The size of the bounding box, if an array of that size is within the limits."""
        self.require_finite()
        size = math.prod(self.shape)
        if size > MAX_CELLS:
            raise LimitError(
                f"this needs each cell of {self.size_text} listed, "
                f"and the limit for that is {MAX_CELLS:,} cells"
            )
        need_memory(size, f"the cells of {self.size_text}")
        return size

    def has_cell(self, cell: Cell) -> bool:
        sides = zip(cell, self.shape, strict=True)
        if cell in self.holes or not all(
            x >= 0 and (x < side or side == OPEN) for x, side in sides
        ):
            return False
        if self._outline and (not self.is_family or self.is_box):
            sizes = tuple(cell[1] + 1 if side == OPEN else side for side in self._outline.sizes)
            return bool(_is_inside(self._outline._replace(sizes=sizes), *cell))
        return self._picture is None or bool(self.mask[cell])

    def with_holes(self, holes: list[Cell]) -> "Board":
        _require_cells(replace(self, holes=frozenset()), holes, "hole")
        gone = self.holes | frozenset(holes)
        colours = tuple(pair for pair in self.colours if pair[0] not in gone)
        return replace(self, holes=gone, optional=self.optional - gone, colours=colours)

    def with_optional(self, cells: list[Cell]) -> "Board":
        _require_cells(self, cells, "optional cell")
        return replace(self, optional=self.optional | frozenset(cells))

    def with_lengths(self, forms: Sequence[tuple[int, int]]) -> "Board":
        return replace(self, _lengths=() if set(forms) <= {(1, 0)} else tuple(forms))

    @property
    def has_linear_sides(self) -> bool:
        return bool(self._lengths)

    @property
    def length_forms(self) -> tuple[tuple[int, int], ...]:
        return self._lengths or ((1, 0),) * self.outline.sizes.count(OPEN)

    def open_lengths(self, n: int) -> list[int]:
        return [times * n + more for times, more in self.length_forms]

    def at(self, n: int) -> "Board | None":
        """The board with N = n, or None if it has no place for some hole or optional cell."""
        lengths = iter(self.open_lengths(n))
        sizes = [next(lengths) if size == OPEN else size for size in self.outline.sizes]
        if min(sizes) < 0:
            return None
        whole = self.resized(sizes)
        fits = all(whole.unmarked().has_cell(cell) for cell in self.holes | self.optional)
        return whole if fits else None

    @property
    def size_text(self) -> str:
        name, sizes, _ = self.outline
        forms = iter(self.length_forms)
        words = [_side_text(*next(forms)) if size == OPEN else brief(size) for size in sizes]
        if name in ("box", "picture"):
            return "x".join(words)
        return f"{name}:{','.join(words if len(set(words)) > 1 else words[:1])}"

    @property
    def description(self) -> str:
        words = self.size_text
        cells = self.lattice.cells_word
        if self._picture is not None:
            words += f" picture of {self.area} {cells}"
        elif cells != "cells":
            words += f" of {cells}"
        if len(self.holes) > 3:
            words += f" with {len(self.holes)} holes"
        elif self.holes:
            words += " without " + " and ".join(",".join(map(brief, h)) for h in sorted(self.holes))
        if self.optional:
            words += f", {plural(len(self.optional), 'cell')} optional"
        if self.colours:
            words += f", {plural(len(self.colours), 'cell')} coloured"
        if self.twist:
            words += " as a Klein bottle" if all(self.wrap) else " as a Moebius strip"
        elif any(self.wrap):
            words += ", wrapping " + " and ".join(wrap_names(self))
        return words

    def __repr__(self) -> str:
        return f"<Board {self.description}>"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "mask"}

    def _repr_svg_(self) -> str | None:
        if self.is_family or not 0 < math.prod(self.shape) <= 250_000:
            return None
        return str(views().board_svg(self))


def box(*shape: int) -> Board:
    return Board(shape, (False,) * len(shape))


def named(outline: Outline) -> Board:
    whole = box(*outline.shape)
    if outline.name == "box" and outline.lattice.fills_boxes:
        return whole
    return replace(whole, _outline=outline, _grid=outline.lattice.grid, phase=outline.phase)


def from_mask(mask: Mask, lattice: Lattice = SQUARES, phase: int = 0) -> Board:
    """A picture with few gaps becomes a box with holes, which every fast method understands."""
    if mask.size - np.count_nonzero(mask) <= 1 and lattice.fills_boxes:
        holes = frozenset(map(tuple, np.argwhere(~mask).tolist()))
        return replace(box(*mask.shape), holes=holes)
    bits = np.packbits(mask, axis=None).tobytes()
    return replace(box(*mask.shape), _picture=bits, _grid=lattice.grid, phase=phase)


def with_open_grid(board: Board, source: str) -> Board:
    """Nothing chose the board's grid. `source` is "name" or "picture"."""
    return replace(board, open_grid=source)


def _is_inside(outline: Outline, row: Any, col: Any) -> Any:
    first, last = outline.span(row)
    inside = (first <= col) & (col <= last)
    return (
        inside & (row % 2 == (col + outline.phase) % 2) if outline.lattice == HEXAGONS else inside
    )


def _require_cells(board: Board, cells: list[Cell], what: str) -> None:
    for cell in cells:
        if len(cell) != len(board.shape):
            form = "layer,row,column" if len(board.shape) == 3 else "row,column"
            raise InputError(f"{what} {show_cell(cell)} must be {form} on this board")
        if not board.has_cell(cell):
            raise InputError(f"{what} {','.join(map(brief, cell))} {why_no_cell(board, cell)}")


def why_no_cell(board: Board, cell: Cell) -> str:
    if all(
        x >= 0 and (x < side or side == OPEN) for x, side in zip(cell, board.shape, strict=True)
    ):
        return f"is not a cell of the {board.size_text} board{_row_in_words(board, cell)}"
    if 0 in board.shape:
        return "is outside the board, which is empty"
    names = ("layers", "rows", "columns")[-len(board.shape) :]
    ranges = [
        f"{name} run from 0" + ("" if side == OPEN else f" to {brief(side - 1)}")
        for name, side in zip(names, board.shape, strict=True)
    ]
    if len(board.shape) == 2 and board.shape[0] == board.shape[1]:
        ranges = ["rows and " + ranges[1]]
    return f"is outside the {board.size_text} board; {', '.join(ranges)}"


def _row_in_words(board: Board, cell: Cell) -> str:
    """Where the cells of a slanted row are, since that is hard to picture."""
    if board.lattice.fills_boxes:
        return ""
    near = range(max(cell[1] - 40, 0), cell[1] + 41)
    columns = [col for col in near if board.has_cell((cell[0], col))]
    nearest = sorted(sorted(columns, key=lambda col: abs(col - cell[1]))[:2])
    named = " and ".join(f"{brief(cell[0])},{brief(col)}" for col in nearest)
    return f" of {board.lattice.name}" + (f"; nearest in that row: {named}" if named else "")


def with_tiles(board: Board, tiles: Sequence[Any]) -> Board:
    return replace(board, own_tiles=tuple(tiles))


def _side_text(times: int, more: int) -> str:
    multiple = "N" if times == 1 else f"{times}N"
    return f"({multiple}{more:+})" if more else multiple


def notation(board: Board) -> str:
    """The board without its holes, wrapping and grid, as `tilework.board` reads it."""
    if board._picture is None:
        return board.size_text
    picture = picture_of(replace(board, holes=frozenset()).mask, board.lattice, board.phase)
    return picture + "//" if len(board.shape) == 3 and board.shape[0] == 1 else picture


def wrap_names(board: Board) -> list[str]:
    if board.twist:
        return ["klein" if all(board.wrap) else "mobius"]
    return [name for name, on in zip(board.lattice.axes, board.wrap, strict=True) if on]
