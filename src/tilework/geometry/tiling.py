"""Tilings: an array of labels, with placements made only when they are asked for."""

import functools
import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from tilework.arrays import I32, I64, Cell
from tilework.display import views
from tilework.geometry.board import Board
from tilework.geometry.lowering import Lowering
from tilework.geometry.marks import colours_of, edges_of
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import Tile, TileSet
from tilework.runtime.limits import tick
from tilework.runtime.saving import Place, destination


@dataclass(frozen=True)
class Placement:
    """A tile in one orientation at one offset. On a torus, two may cover the same cells."""

    tile: Tile
    cells: tuple[Cell, ...]
    orientation: int  # 0 is the tile as drawn
    offset: Cell  # of the orientation's bounding box

    @property
    def edges(self) -> tuple[str, ...]:
        """The marks as they lie, clockwise from the first cell's top. A bare tile has none."""
        lattice = self.tile.lattice
        shapes = self.tile.orientations_on(lattice) if self.tile.edges else ()
        return edges_of(lattice, shapes[self.orientation]) if shapes else ()


class Pieces(NamedTuple):
    """For each label: its index in TileSet.shapes, and where that shape's first cell lies."""

    shapes: I32
    firsts: I64  # [piece, axis]


def placement(board: Board, tiles: TileSet, index: int, first: Sequence[int]) -> Placement:
    shape, owner = tiles.shapes[index], tiles.owners[index]
    offset = board.surface.offset(shape[0], first)
    cells = cells_at(board, shape, offset)
    orientation = index - tiles.ranges[owner].start
    return Placement(tiles.tiles[owner], tuple(sorted(cells)), orientation, offset)


def cells_at(board: Board, shape: Shape, offset: Cell) -> list[Cell]:
    """Where each cell of a shape lies, in the shape's order."""
    return [board.wrapped(list(map(operator.add, cell, offset))) for cell in shape]


def fits_colours(board: Board, shape: Shape, offset: Cell) -> bool:
    pairs = zip(cells_at(board, shape, offset), colours_of(shape), strict=False)
    return all(board.admits(board.colour_at.get(cell, ""), colour) for cell, colour in pairs)


def all_placements(lowering: Lowering) -> Iterator[Placement]:
    firsts = lowering.cells[lowering.pieces[:, 0]].tolist()
    for shape, first in zip(lowering.shapes.tolist(), firsts, strict=True):
        tick()
        yield placement(lowering.board, lowering.tiles, shape, first)


class Tiling:
    """One way to tile a board.

    `labels` is a read-only array shaped like the board, with one number for each piece and -1 off
    the board or on an empty cell. `placements[n]` is the piece labelled n.
    """

    def __init__(
        self,
        board: Board,
        tiles: TileSet,
        labels: I32,
        pieces: Pieces | None = None,
        recursive: bool = False,
    ) -> None:
        labels.flags.writeable = False
        self.board, self.labels = board, labels
        self.tiles, self._pieces, self.is_recursive = tiles, pieces, recursive

    @property
    def placements(self) -> Sequence[Placement]:
        return _Placements(self)

    @property
    def pieces(self) -> Pieces:
        if self._pieces is None:
            self._pieces = _read_pieces(self.labels, self.tiles)
        return self._pieces

    @property
    def gaps(self) -> list[Cell]:
        """The cells that it leaves empty."""
        if np.count_nonzero(self.labels >= 0) == self.board.area:
            return []
        return list(map(tuple, np.argwhere(self.board.mask & (self.labels < 0)).tolist()))

    @property
    def tile_labels(self) -> I32:
        """Like `labels`, with the index of each cell's tile among the tiles as they were given."""
        places = np.take(self.tiles.places or range(len(self.tiles.tiles)), self.tiles.owners)
        labels = np.append(places[self.pieces.shapes], -1).astype(np.int32)[self.labels]
        labels.flags.writeable = False
        return labels

    @property
    def copies(self) -> list[int]:
        """The number of pieces of each of `tiles`."""
        owners = np.take(self.tiles.owners, self.pieces.shapes)
        return list(np.bincount(owners, minlength=len(self.tiles.tiles)).tolist())

    @property
    def parts(self) -> Counter[str]:
        """The number of pieces of each tile that is used, by its label or else its name."""
        parts = Counter[str]()
        for tile, copies in zip(self.tiles.tiles, self.copies, strict=True):
            parts[tile.name] += copies
        return +parts

    def save(
        self,
        path: Place,
        format: str | None = None,
        *,
        color_by: str | None = None,
        cell_size: float | None = None,
        outlines: bool = False,
        parts: bool = False,
        labels: str | None = None,
    ) -> None:
        """Save to a name or an open binary file, as svg, png, pdf, tex, txt, json, csv or npy.

        A failed save leaves an existing file whole.
        `color_by` is "tile", "orientation", "depth" or "contrast". An SVG file can take a
        `cell_size` in millimetres, and hold `outlines` alone. `parts` gives a picture a legend.
        With `labels="tile"`, a csv or npy file holds `tile_labels`.
        """
        cutting = views().Cutting(cell_size, outlines)
        views().save([self], destination(path, format), color_by, cutting, parts, labels)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tiling) or self.labels.shape != other.labels.shape:
            return False
        return set(self.placements) == set(other.placements)

    def __hash__(self) -> int:
        return hash(frozenset(self.placements))

    def __str__(self) -> str:
        return str(views().letters(self))

    def __repr__(self) -> str:
        return f"<Tiling of {self.board.description} by {len(self.placements)} pieces>"

    def _repr_svg_(self) -> str | None:
        return views().tiling_svg(self) if self.labels.size <= 20_000 else None

    def _repr_png_(self) -> bytes | None:
        return views().tiling_png(self) if self.labels.size > 20_000 else None


class _Placements(Sequence[Placement]):
    def __init__(self, tiling: Tiling) -> None:
        self._tiling = tiling

    def __len__(self) -> int:
        return int(self._tiling.labels.max(initial=-1)) + 1

    @overload
    def __getitem__(self, index: int) -> Placement: ...
    @overload
    def __getitem__(self, index: slice) -> list[Placement]: ...
    def __getitem__(self, index: int | slice) -> Placement | list[Placement]:
        tiling, pieces = self._tiling, self._tiling.pieces
        if isinstance(index, slice):
            return [self[label] for label in range(len(pieces.shapes))[index]]
        shape, first = int(pieces.shapes[index]), pieces.firsts[index].tolist()
        return placement(tiling.board, tiling.tiles, shape, first)


@dataclass(frozen=True)
class Batch:
    """Some tilings as their moves. Arrays for all of them are far quicker to make than each one."""

    lowering: Lowering
    moves: I64  # [tiling, k], then -1s

    @functools.cached_property
    def pieces(self) -> I64:
        """[tiling, label] the placement, in reading order; then -1s."""
        covered = self.lowering.pieces
        is_piece = (self.moves >= 0) & (self.moves < len(covered))
        firsts = np.full(is_piece.shape, len(self.lowering.cells))
        firsts[is_piece] = covered[self.moves[is_piece], 0]
        order = firsts.argsort(axis=1)[:, : is_piece.sum(axis=1).max()]
        return np.take_along_axis(np.where(is_piece, self.moves, -1), order, axis=1)

    @functools.cached_property
    def labels(self) -> I32:
        """[tiling] its labels."""
        lowering, (tilings, labels) = self.lowering, np.nonzero(self.pieces >= 0)
        flat = np.full((len(self.moves), len(lowering.cells) + 1), -1, np.int32)
        flat[tilings[:, None], lowering.pieces[self.pieces[tilings, labels]]] = labels[:, None]
        on_board = np.full((len(flat), *lowering.board.mask.shape), -1, np.int32)
        on_board[:, lowering.board.mask] = flat[:, :-1]
        return on_board

    def __iter__(self) -> Iterator[Tiling]:
        lowering = self.lowering
        for labels, padded in zip(self.labels, self.pieces, strict=True):
            chosen = padded[padded >= 0]
            pieces = Pieces(lowering.shapes[chosen], lowering.cells[lowering.pieces[chosen, 0]])
            yield Tiling(lowering.board, lowering.tiles, labels.copy(), pieces)


def from_moves(lowering: Lowering, moves: Sequence[int] | I64) -> Tiling:
    """The tiling that uses these moves, labelled in reading order."""
    (tiling,) = Batch(lowering, np.asarray(moves, np.int64)[None])
    return tiling


def to_moves(lowering: Lowering, tiling: Tiling) -> list[int]:
    shapes, firsts = tiling.pieces
    if not len(shapes):
        return []
    size, sides = np.int64(tiling.labels.size), tiling.labels.shape
    starts = lowering.cells[lowering.pieces[:, 0]]
    keys = lowering.shapes * size + np.ravel_multi_index(starts.T, sides)
    wanted = shapes * size + np.ravel_multi_index(firsts.T, sides)
    return list(np.searchsorted(keys, wanted).tolist())


def _read_pieces(labels: I32, tiles: TileSet) -> Pieces:
    """For pieces of one tile that cross no seam, which is all that constructions make."""
    flat = labels.ravel()
    starts = np.full(int(flat.max(initial=-1)) + 2, flat.size)
    np.minimum.at(starts, flat, np.arange(flat.size))
    firsts = np.array(np.unravel_index(starts[:-1], labels.shape)).T
    margin = max(tiles.reach)
    padded = np.pad(labels, margin, constant_values=-1)
    strides = np.array(padded.strides) // padded.itemsize
    at, shapes = (firsts + margin) @ strides, np.zeros(len(firsts), np.int32)
    for index, shape in enumerate(tiles.shapes):
        steps = (np.array(shape[1:]) - shape[0]) @ strides
        matches = [padded.take(at + step) == flat[starts[:-1]] for step in steps]
        shapes[np.all(matches, axis=0)] = index
    return Pieces(shapes, firsts)
