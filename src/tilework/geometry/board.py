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
    _phase: int = 0  # as in Outline
    _lengths: tuple[tuple[int, int], ...] = ()  # (a, b) for each side aN + b, unless all are N
    _tiles: tuple[Any, ...] = field(default=(), compare=False)  # that its file holds too
    _grid_is_open: str = field(default="", compare=False)  # "name" or "picture": tiles may choose

    @functools.cached_property
    def area(self) -> int:
        """The number of cells."""
        require_finite(self)
        if self._picture is not None:
            return int(self.mask.sum())
        return outline_of(self).area - len(self.holes)

    @functools.cached_property
    def mask(self) -> Mask:
        """A read-only boolean array that is true on the cells."""
        size = require_listable(self)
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
    def _surface(self) -> Surface:
        return Surface.of_box(lattice_of(self), sides_of(self), self.wrap)

    def __repr__(self) -> str:
        return f"<Board {describe(self)}>"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "mask"}

    def _repr_svg_(self) -> str | None:
        if is_family(self) or not 0 < math.prod(self.shape) <= 250_000:
            return None
        return str(views().board_svg(self))


def box(*shape: int) -> Board:
    return Board(shape, (False,) * len(shape))


def named(outline: Outline) -> Board:
    whole = box(*outline.shape)
    if outline.name == "box" and outline.lattice.fills_boxes:
        return whole
    return replace(whole, _outline=outline, _grid=outline.lattice.grid, _phase=outline.phase)


def from_mask(mask: Mask, lattice: Lattice = SQUARES, phase: int = 0) -> Board:
    """A picture with few gaps becomes a box with holes, which every fast method understands."""
    if mask.size - np.count_nonzero(mask) <= 1 and lattice.fills_boxes:
        holes = frozenset(map(tuple, np.argwhere(~mask).tolist()))
        return replace(box(*mask.shape), holes=holes)
    bits = np.packbits(mask, axis=None).tobytes()
    return replace(box(*mask.shape), _picture=bits, _grid=lattice.grid, _phase=phase)


def with_open_grid(board: Board, source: str) -> Board:
    """Nothing chose the board's grid. `source` is "name" or "picture"."""
    return replace(board, _grid_is_open=source)


def open_grid(board: Board) -> str:
    return board._grid_is_open


def lattice_of(board: Board) -> Lattice:
    return lattice_named(board._grid, len(board.shape))


def phase_of(board: Board) -> int:
    return board._phase


def outline_of(board: Board) -> Outline:
    name = "box" if board._picture is None else "picture"
    return board._outline or Outline(name, board.shape, lattice_of(board))


def is_box(board: Board) -> bool:
    """Whether the board is a rectangle, a box or a parallelogram, apart from `holes`."""
    return outline_of(board).name == "box"


def is_diamond(board: Board) -> bool:
    """Whether the board is an Aztec diamond, apart from `holes`."""
    return outline_of(board).name == "aztec"


def sides_of(board: Board) -> tuple[int, ...]:
    """The sides of a box. Of any other board, those of its picture."""
    return outline_of(board).sizes if is_box(board) else board.shape


def resized(
    board: Board, sizes: Sequence[int], moved: Callable[[Cell], Iterable[Cell]] | None = None
) -> Board:
    """The same kind of board with other sizes. `moved` says where holes and optional cells go."""
    whole = named(outline_of(board)._replace(sizes=tuple(sizes)))
    holes, optional = (
        frozenset(itertools.chain(*map(moved, cells))) if moved else cells
        for cells in (board.holes, board.optional)
    )
    return with_cells_of(replace(board, holes=holes, optional=optional), whole)


def with_cells_of(board: Board, other: Board) -> Board:
    """The board with another outline or picture. All else that it has stays."""
    names = "shape", "_outline", "_picture", "_grid", "_phase", "_lengths", "_grid_is_open"
    return replace(board, **{name: getattr(other, name) for name in names})


def unmarked(board: Board) -> Board:
    return replace(board, holes=frozenset(), optional=frozenset())


def on_lattice(board: Board, cell: Sequence[Any]) -> Coordinates:
    """A position in the board's picture, as the lattice and the tiles have it."""
    return *cell[:-1], cell[-1] + board._phase


def address(board: Board, cell: Sequence[Any]) -> Coordinates:
    return lattice_of(board).address(on_lattice(board, cell))


def surface_of(board: Board) -> Surface:
    return board._surface


def wrapped(board: Board, cell: Sequence[Any]) -> Coordinates:
    return board._surface.wrapped(cell)


def values_at(board: Board, array: Any, cells: Sequence[Any], outside: int = -1) -> Any:
    """What an array shaped like the board holds at arrays of positions, after wrapping."""
    cells = wrapped(board, cells)
    inside = [(x >= 0) & (x < side) for x, side in zip(cells, board.shape, strict=True)]
    found = array.take(np.ravel_multi_index(cells, board.shape, mode="clip"))
    return np.where(functools.reduce(np.logical_and, inside), found, outside)


def _is_inside(outline: Outline, row: Any, col: Any) -> Any:
    first, last = outline.span(row)
    inside = (first <= col) & (col <= last)
    return (
        inside & (row % 2 == (col + outline.phase) % 2) if outline.lattice == HEXAGONS else inside
    )


def is_family(board: Board) -> bool:
    return OPEN in board.shape


def require_finite(board: Board) -> None:
    if is_family(board):
        raise InputError(
            f"{size_text(board)} is a family of boards; give N a value, or ask for its sequence"
        )


def require_listable(board: Board) -> int:
    """The size of the bounding box, if an array of that size is within the limits."""
    require_finite(board)
    size = math.prod(board.shape)
    if size > MAX_CELLS:
        raise LimitError(
            f"this needs each cell of {size_text(board)} listed, "
            f"and the limit for that is {MAX_CELLS:,} cells"
        )
    need_memory(size, f"the cells of {size_text(board)}")
    return size


def has_cell(board: Board, cell: Cell) -> bool:
    sides = zip(cell, board.shape, strict=True)
    if cell in board.holes or not all(x >= 0 and (x < side or side == OPEN) for x, side in sides):
        return False
    if board._outline and (not is_family(board) or is_box(board)):
        sizes = tuple(cell[1] + 1 if side == OPEN else side for side in board._outline.sizes)
        return bool(_is_inside(board._outline._replace(sizes=sizes), *cell))
    return board._picture is None or bool(board.mask[cell])


def with_holes(board: Board, holes: list[Cell]) -> Board:
    _require_cells(replace(board, holes=frozenset()), holes, "hole")
    return replace(
        board, holes=board.holes | frozenset(holes), optional=board.optional - set(holes)
    )


def with_optional(board: Board, cells: list[Cell]) -> Board:
    _require_cells(board, cells, "optional cell")
    return replace(board, optional=board.optional | frozenset(cells))


def _require_cells(board: Board, cells: list[Cell], what: str) -> None:
    for cell in cells:
        if len(cell) != len(board.shape):
            form = "layer,row,column" if len(board.shape) == 3 else "row,column"
            raise InputError(f"{what} {show_cell(cell)} must be {form} on this board")
        if not has_cell(board, cell):
            raise InputError(f"{what} {','.join(map(brief, cell))} {why_no_cell(board, cell)}")


def why_no_cell(board: Board, cell: Cell) -> str:
    if all(
        x >= 0 and (x < side or side == OPEN) for x, side in zip(cell, board.shape, strict=True)
    ):
        return f"is not a cell of the {size_text(board)} board{_row_in_words(board, cell)}"
    if 0 in board.shape:
        return "is outside the board, which is empty"
    names = ("layers", "rows", "columns")[-len(board.shape) :]
    ranges = [
        f"{name} run from 0" + ("" if side == OPEN else f" to {brief(side - 1)}")
        for name, side in zip(names, board.shape, strict=True)
    ]
    if len(board.shape) == 2 and board.shape[0] == board.shape[1]:
        ranges = ["rows and " + ranges[1]]
    return f"is outside the {size_text(board)} board; {', '.join(ranges)}"


def _row_in_words(board: Board, cell: Cell) -> str:
    """Where the cells of a slanted row are, since that is hard to picture."""
    if lattice_of(board).fills_boxes:
        return ""
    near = range(max(cell[1] - 40, 0), cell[1] + 41)
    columns = [col for col in near if has_cell(board, (cell[0], col))]
    nearest = sorted(sorted(columns, key=lambda col: abs(col - cell[1]))[:2])
    named = " and ".join(f"{brief(cell[0])},{brief(col)}" for col in nearest)
    return f" of {lattice_of(board).name}" + (f"; nearest in that row: {named}" if named else "")


def with_lengths(family: Board, forms: Sequence[tuple[int, int]]) -> Board:
    return replace(family, _lengths=() if set(forms) <= {(1, 0)} else tuple(forms))


def has_linear_sides(family: Board) -> bool:
    return bool(family._lengths)


def length_forms(family: Board) -> tuple[tuple[int, int], ...]:
    return family._lengths or ((1, 0),) * outline_of(family).sizes.count(OPEN)


def open_lengths(family: Board, n: int) -> list[int]:
    return [times * n + more for times, more in length_forms(family)]


def with_tiles(board: Board, tiles: Sequence[Any]) -> Board:
    return replace(board, _tiles=tuple(tiles))


def own_tiles(board: Board) -> list[Any]:
    return list(board._tiles)


def board_at(family: Board, n: int) -> Board | None:
    """The board with N = n, or None if it has no place for some hole or optional cell."""
    lengths = iter(open_lengths(family, n))
    sizes = [next(lengths) if size == OPEN else size for size in outline_of(family).sizes]
    if min(sizes) < 0:
        return None
    whole = resized(family, sizes)
    fits = all(has_cell(unmarked(whole), cell) for cell in family.holes | family.optional)
    return whole if fits else None


def _side_text(times: int, more: int) -> str:
    multiple = "N" if times == 1 else f"{times}N"
    return f"({multiple}{more:+})" if more else multiple


def size_text(board: Board) -> str:
    name, sizes, _ = outline_of(board)
    forms = iter(length_forms(board))
    words = [_side_text(*next(forms)) if size == OPEN else brief(size) for size in sizes]
    if name in ("box", "picture"):
        return "x".join(words)
    return f"{name}:{','.join(words if len(set(words)) > 1 else words[:1])}"


def notation(board: Board) -> str:
    """The board without its holes, wrapping and grid, as `tilework.board` reads it."""
    if board._picture is None:
        return size_text(board)
    picture = picture_of(replace(board, holes=frozenset()).mask, lattice_of(board), board._phase)
    return picture + "//" if len(board.shape) == 3 and board.shape[0] == 1 else picture


def wrap_names(board: Board) -> list[str]:
    return [name for name, on in zip(lattice_of(board).axes, board.wrap, strict=True) if on]


def describe(board: Board) -> str:
    words = size_text(board)
    cells = lattice_of(board).cells_word
    if board._picture is not None:
        words += f" picture of {board.area} {cells}"
    elif cells != "cells":
        words += f" of {cells}"
    if len(board.holes) > 3:
        words += f" with {len(board.holes)} holes"
    elif board.holes:
        words += " without " + " and ".join(",".join(map(brief, h)) for h in sorted(board.holes))
    if board.optional:
        words += f", {plural(len(board.optional), 'cell')} optional"
    if any(board.wrap):
        words += ", wrapping " + " and ".join(wrap_names(board))
    return words
