"""Boards. A rectangle or a diamond stays symbolic until its cells are needed."""

import functools
import math
from dataclasses import dataclass, field, replace

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.display import views
from tilework.errors import InputError, LimitError
from tilework.geometry.lattice import BY_DIMENSIONS, Lattice
from tilework.geometry.shapes import inline_picture, show_cell
from tilework.numbers import brief
from tilework.runtime.limits import need_memory

OPEN = -1  # the side written N
MAX_CELLS = 2**28  # the most that are ever listed


@dataclass(frozen=True, repr=False)
class Board:
    """A set of cells to cover. Make one with `tilework.board`.

    `shape` is the size of its bounding box, with -1 for a side written N. `wrap` has a flag for
    each axis. `holes` are the cells removed by position.
    """

    shape: tuple[int, ...]
    wrap: tuple[bool, ...]
    holes: frozenset[Cell] = frozenset()
    _diamond: bool = False
    _picture: bytes | None = field(default=None)  # packed bits; None when the box is full

    @functools.cached_property
    def area(self) -> int:
        """The number of cells."""
        require_finite(self)
        if self._picture is not None:
            return int(self.mask.sum())
        side = self.shape[0]
        whole = side * (side + 2) // 2 if self._diamond else math.prod(self.shape)
        return whole - len(self.holes)

    @functools.cached_property
    def mask(self) -> Mask:
        """A read-only boolean array that is true on the cells."""
        size = require_listable(self)
        if not size:
            mask = np.zeros([min(side, MAX_CELLS) for side in self.shape], dtype=bool)
        elif self._picture is not None:
            bits = np.unpackbits(np.frombuffer(self._picture, np.uint8), count=size)
            mask = bits.view(bool).reshape(self.shape)
        elif self._diamond:
            distance = np.abs(2 * np.arange(self.shape[0]) + 1 - self.shape[0])
            mask = distance[:, None] <= self.shape[0] - distance
        else:
            mask = np.ones(self.shape, dtype=bool)
        for hole in self.holes:
            mask[hole] = False
        mask.flags.writeable = False
        return mask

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


def diamond(order: int) -> Board:
    side = OPEN if order == OPEN else 2 * order
    return replace(box(side, side), _diamond=True)


def from_mask(mask: Mask) -> Board:
    """A picture with few gaps becomes a box with holes, which every fast method understands."""
    if mask.size - np.count_nonzero(mask) <= 1:
        holes = frozenset(map(tuple, np.argwhere(~mask).tolist()))
        return replace(box(*mask.shape), holes=holes)
    return replace(box(*mask.shape), _picture=np.packbits(mask, axis=None).tobytes())


def lattice_of(board: Board) -> Lattice:
    return BY_DIMENSIONS[len(board.shape)]


def is_box(board: Board) -> bool:
    """Whether the board is a rectangle or a box, apart from `holes`."""
    return board._picture is None and not board._diamond


def is_diamond(board: Board) -> bool:
    """Whether the board is an Aztec diamond, apart from `holes`."""
    return board._diamond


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
    if board._diamond and not is_family(board):
        return sum(abs(2 * x + 1 - board.shape[0]) for x in cell) <= board.shape[0]
    return board._picture is None or bool(board.mask[cell])


def with_holes(board: Board, holes: list[Cell]) -> Board:
    whole = replace(board, holes=frozenset())
    for hole in holes:
        if len(hole) != len(board.shape):
            form = "layer,row,column" if len(board.shape) == 3 else "row,column"
            raise InputError(f"hole {show_cell(hole)} must be {form} on this board")
        if not has_cell(whole, hole):
            raise InputError(f"hole {','.join(map(brief, hole))} {why_no_cell(whole, hole)}")
    return replace(board, holes=board.holes | frozenset(holes))


def why_no_cell(board: Board, cell: Cell) -> str:
    if all(0 <= x < side for x, side in zip(cell, board.shape, strict=True)):
        return f"is not a cell of the {size_text(board)} board"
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


def member(family: Board, n: int) -> Board | None:
    """The board with N = n, or None if it is too small for the holes."""
    side = 2 * n if family._diamond else n
    shape = tuple(side if length == OPEN else length for length in family.shape)
    whole = replace(family, shape=shape, holes=frozenset())
    fits = all(has_cell(whole, hole) for hole in family.holes)
    return replace(whole, holes=family.holes) if fits else None


def size_text(board: Board) -> str:
    if board._diamond:
        return "aztec:" + ("N" if is_family(board) else brief(board.shape[0] // 2))
    return "x".join("N" if side == OPEN else brief(side) for side in board.shape)


def notation(board: Board) -> str:
    """The board without its holes and wrapping, as `tilework.board` reads it."""
    if board._picture is None:
        return size_text(board)
    picture = inline_picture(replace(board, holes=frozenset()).mask)
    return picture + "//" if len(board.shape) == 3 and board.shape[0] == 1 else picture


def wrap_names(board: Board) -> list[str]:
    return [name for name, on in zip(lattice_of(board).axes, board.wrap, strict=True) if on]


def describe(board: Board) -> str:
    words = size_text(board)
    if board._picture is not None:
        words += f" picture of {board.area} cells"
    if len(board.holes) > 3:
        words += f" with {len(board.holes)} holes"
    elif board.holes:
        words += " without " + " and ".join(",".join(map(brief, h)) for h in sorted(board.holes))
    if any(board.wrap):
        words += ", wrapping " + " and ".join(wrap_names(board))
    return words
