"""A tiling problem with the geometry worked out: cells to cover once, and moves that cover them."""

import math
from dataclasses import dataclass

import numpy as np

from tilework.errors import LimitError
from tilework.model.board import Board, require_listable, size_text
from tilework.model.counters import Counters
from tilework.model.shapes import Shape, extent
from tilework.model.tile import TileSet
from tilework.runtime.limits import need_memory, tick
from tilework.runtime.native import I32, I64

MAX_ENTRIES = 10**8  # cells of all placements together


@dataclass(frozen=True, eq=False)
class Cover:
    """An *item* is a cell, or under a symmetry an orbit of cells. A *move* covers items."""

    board: Board
    counters: Counters
    cells: I64  # [cell, axis]
    items: I32  # [cell] its item
    moves: I32  # [move, k] its items, then -1s
    shapes: I32  # [move] an index into TileSet.shapes
    uses: I32  # [move, digit]

    @property
    def item_count(self) -> int:
        return int(self.items.max(initial=-1)) + 1


def cover_of(board: Board, tiles: TileSet, counters: Counters) -> Cover:
    """Every placement as a move, in order of shape and then of first cell."""
    require_listable(board)
    usable = [
        index
        for index, shape in enumerate(tiles.shapes)
        if tiles.tiles[tiles.owners[index]].copies[1] != 0 and _can_fit(shape, board)
    ]
    width = max((len(tiles.shapes[index]) for index in usable), default=1)
    entries = sum(min(board.area, _offsets(tiles.shapes[i], board)) for i in usable) * width
    if max(entries, board.area) > MAX_ENTRIES:
        raise LimitError(f"{size_text(board)} has too many placements to list; try a smaller board")
    need_memory(40 * entries + 64 * board.area, f"the placements on {size_text(board)}")
    cells = np.argwhere(board.mask)
    numbers = np.full(board.mask.shape, -1, dtype=np.int32)
    numbers[board.mask] = np.arange(len(cells))
    blocks = [_placements(tiles.shapes[index], board, cells, numbers, width) for index in usable]
    shapes = np.repeat(np.array(usable, np.int32), [len(block) for block in blocks])
    uses = np.array([counters.uses[owner] for owner in tiles.owners], np.int32)
    moves = np.concatenate([np.empty((0, width), np.int32), *blocks])
    items = np.arange(len(cells), dtype=np.int32)
    return Cover(board, counters, cells, items, moves, shapes, uses[shapes])


def _offsets(shape: Shape, board: Board) -> int:
    sides = zip(board.shape, extent(shape), board.wrap, strict=True)
    return math.prod(side if wraps else max(side - size + 1, 0) for side, size, wraps in sides)


def _can_fit(shape: Shape, board: Board) -> bool:
    """On a narrow cylinder a long tile would overlap itself."""
    if not _offsets(shape, board):
        return False
    return not any(board.wrap) or len(np.unique(np.mod(shape, board.shape), axis=0)) == len(shape)


def _placements(shape: Shape, board: Board, cells: I64, numbers: I32, width: int) -> I32:
    tick()
    steps = np.array(shape) - shape[0]
    fits = (cells + steps.min(0) >= 0) & (cells + steps.max(0) < board.shape) | board.wrap
    firsts = cells[fits.all(1)]
    covered = numbers[
        tuple((firsts[:, i, None] + steps[:, i]) % side for i, side in enumerate(board.shape))
    ]
    covered = covered[covered.min(1) >= 0]
    block = np.full((len(covered), width), -1, np.int32)
    block[:, : len(shape)] = covered
    return block
