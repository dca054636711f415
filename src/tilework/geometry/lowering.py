"""From a board and tiles to a cover: cells become items, and placements become moves."""

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tilework.arrays import I32, I64, Cell, Mask
from tilework.cover import Cover
from tilework.cover.counters import ANY_NUMBER, Copies, Counters
from tilework.errors import LimitError
from tilework.geometry.board import Board
from tilework.geometry.marks import colours_of
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import TileSet
from tilework.runtime.limits import need_memory, tick

MAX_ENTRIES = 10**8  # cells of all placements together
Selection = tuple[int, ...]  # some orientations, as indices into TileSet.shapes


class Digit(NamedTuple):
    """A digit of the tally counts the pieces of some orientations."""

    shapes: Selection
    limits: Copies


@dataclass(frozen=True, eq=False)
class Lowering:
    """A cover, and what its items and moves stand for."""

    board: Board
    tiles: TileSet
    cover: Cover
    cells: I64  # [cell, axis]
    items: I32  # [cell] its item; under a symmetry, an item is an orbit of cells
    shapes: I32  # [piece] an index into TileSet.shapes
    pieces: I32  # [piece, k] its cells' items, then -1s; these are the first of the moves
    homes: I32 | None = None  # [item of a rule] the cells that it is about, then -1s

    def without(self, pieces: I64) -> "Lowering":
        def cut(rows: Any) -> Any:
            return rows if rows is None or not len(pieces) else np.delete(rows, pieces, axis=0)

        cover = self.cover
        cover = replace(
            cover, moves=cut(cover.moves), uses=cut(cover.uses), weight_of=cut(cover.weight_of)
        )
        return replace(self, cover=cover, shapes=cut(self.shapes), pieces=cut(self.pieces))

    @functools.cached_property
    def addresses(self) -> I64:
        """[direction, cell]"""
        return np.array(self.board.address(tuple(self.cells.T)))

    @property
    def owners(self) -> I64:
        """For each piece, the index of its tile."""
        return np.array(self.tiles.owners, np.int64)[self.shapes]


def digits_for(
    tiles: TileSet, area: int | None, tracked: tuple[Selection, ...], has_gaps: bool
) -> list[Digit]:
    """One digit for each limit that can bind on this area (None: any), then the tracked ones."""
    digits = []
    for tile, shapes in zip(tiles.tiles, tiles.ranges, strict=True):
        least, most = tile.copies
        if area is not None:
            room = area // len(tile.cells)
            is_alone = len(tiles.tiles) == 1 and not has_gaps
            if is_alone and least <= room <= (room if most is None else most):
                continue  # the area alone decides how many are used
            least, most = min(least, room + 1), None if most is None or most > room else most
        if (least, most) not in (ANY_NUMBER, (0, 0)):
            digits.append(Digit(tuple(shapes), (least, most)))
    for selection in tracked:
        smallest = min((len(tiles.shapes[index]) for index in selection), default=(area or 0) + 1)
        digits.append(Digit(selection, (0, (area or 0) // smallest)))
    return digits


def lower(board: Board, tiles: TileSet, digits: list[Digit], counters: Counters) -> Lowering:
    """Every placement as a move, in order of shape and then of first cell."""
    board.require_listable()
    has_copies = [tiles.tiles[owner].copies[1] != 0 for owner in tiles.owners]
    usable = [n for n, shape in enumerate(tiles.shapes) if has_copies[n] and _offsets(shape, board)]
    width = max((len(tiles.shapes[index]) for index in usable), default=1)
    entries = sum(min(board.area, _offsets(tiles.shapes[i], board)) for i in usable) * width
    if max(entries, board.area) > MAX_ENTRIES:
        raise LimitError(
            f"{board.size_text} has too many placements to list", "try a smaller board"
        )
    need_memory(40 * entries + 64 * board.area, f"the placements on {board.size_text}")
    cells = np.argwhere(board.mask)
    numbers = cell_numbers(board)
    blocks = list(_placements([tiles.shapes[i] for i in usable], board, cells, numbers, width))
    shapes = np.repeat(np.array(usable, np.int32), [len(block) for block in blocks])
    need_memory(4 * (len(tiles.shapes) + len(shapes)) * len(digits), "the limits on copies")
    uses = np.zeros((len(tiles.shapes), len(digits)), np.int32)
    for column, digit in zip(uses.T, digits, strict=True):
        column[list(digit.shapes)] = 1
    moves = np.concatenate([np.empty((0, width), np.int32), *blocks])
    cover = Cover(len(cells), moves, uses[shapes], counters)
    items = np.arange(len(cells), dtype=np.int32)
    lowering = Lowering(board, tiles, cover, cells, items, shapes, moves)
    return lowering.without(_miscoloured(lowering)) if board.colours else lowering


def _miscoloured(lowering: Lowering) -> I64:
    """The placements that have a colour on a cell which does not admit it."""
    board, pieces = lowering.board, lowering.pieces
    colours, is_wrong = board.colour_at, np.zeros(len(pieces), bool)
    names, kinds = np.unique(
        [colours.get(cell, "") for cell in map(tuple, lowering.cells.tolist())], return_inverse=True
    )
    for index in np.unique(lowering.shapes).tolist():
        own = np.flatnonzero(lowering.shapes == index)
        for cell, laid in enumerate(colours_of(lowering.tiles.shapes[index])):
            refuses = np.array([not board.admits(name, laid) for name in names.tolist()])
            is_wrong[own] |= refuses[kinds[pieces[own, cell]]]
    return np.flatnonzero(is_wrong)


def cell_numbers(board: Board) -> I32:
    """Shaped like the board: each cell's number in reading order, and -1 elsewhere."""
    numbers = np.full(board.mask.shape, -1, dtype=np.int32)
    numbers[board.mask] = np.arange(board.area)
    return numbers


def optional_cells(board: Board, every_cell: bool, covered: list[Cell]) -> Mask:
    """[cell] whether it may stay empty."""
    marked = np.full_like(board.mask, every_cell)
    for value, cells in ((True, board.optional), (False, covered)):
        for cell in cells:
            marked[cell] = value
    return marked[board.mask]


def _offsets(shape: Shape, board: Board) -> int:
    """At least as many as the places where it fits."""
    lattice = board.lattice
    if not (lattice.fills_boxes or board.is_box):
        return board.area // lattice.sites + 1
    sides = zip(board.sides, lattice.span(shape), board.wrap, strict=False)
    return math.prod(side if wraps else max(side - size + 1, 0) for side, size, wraps in sides)


def _placements(
    shapes: list[Shape], board: Board, cells: I64, numbers: I32, width: int
) -> Iterator[I32]:
    """A block of moves for each shape."""
    lattice, strides = board.lattice, np.array(numbers.strides) // numbers.itemsize
    sites = lattice.site(board.on_lattice(tuple(cells.T)))

    # Many shapes have one bounding box. Few are kept, as each is as large as the board.
    @functools.lru_cache(16)
    def first_cells(site: int, reaches: tuple[tuple[int, int], ...]) -> I64:
        fits = sites == site
        for column, side, (back, on) in zip(cells.T, board.shape, reaches, strict=True):
            fits &= (column >= back) & (column < side - on)
        return np.flatnonzero(fits)

    for shape in shapes:
        tick()
        steps, site = np.array(shape) - shape[0], lattice.site(shape[0])
        if any(board.wrap):
            offsets = np.array(board.surface.offset(shape[0], cells[sites == site].T))
            covered = board.values_at(numbers, offsets[:, :, None] + np.transpose(shape)[:, None])
            # On a narrow cylinder a long tile would overlap itself.
            covered = covered[np.diff(np.sort(covered), axis=1).all(axis=1)]
        else:
            reaches = tuple((-min(line), max(line)) for line in steps.T.tolist())
            firsts = cells[first_cells(site, reaches)]
            covered = numbers.take((firsts @ strides)[:, None] + steps @ strides)
        covered = covered[covered.min(1) >= 0]
        block = np.full((len(covered), width), -1, np.int32)
        block[:, : len(shape)] = covered
        yield block
