"""Tilings: an array of labels, with placements made only when they are asked for."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

import numpy as np

from tilework.model.board import Board, describe
from tilework.model.cover import Cover
from tilework.model.shapes import Cell
from tilework.model.tile import Tile, TileSet
from tilework.runtime.native import I32, I64


@dataclass(frozen=True)
class Placement:
    """A tile in one orientation at one offset. On a torus, two may cover the same cells."""

    tile: Tile
    cells: tuple[Cell, ...]
    orientation: int  # 0 is the tile as drawn
    offset: Cell  # of the orientation's bounding box


class Pieces(NamedTuple):
    """For each label: its index in TileSet.shapes, and where that shape's first cell lies."""

    shapes: I32
    firsts: I64  # [piece, axis]


def placement(board: Board, tiles: TileSet, index: int, first: Sequence[int]) -> Placement:
    shape, owner = tiles.shapes[index], tiles.owners[index]
    offset = tuple(
        (x - own) % side for x, own, side in zip(first, shape[0], board.shape, strict=True)
    )
    cells = (
        tuple((x + shift) % side for x, shift, side in zip(cell, offset, board.shape, strict=True))
        for cell in shape
    )
    return Placement(
        tiles.tiles[owner], tuple(sorted(cells)), index - tiles.owners.index(owner), offset
    )


class Tiling:
    """One way to tile a board.

    `labels` is a read-only array shaped like the board, with one number for each piece and -1 off
    the board. `placements[n]` is the piece labelled n.
    """

    def __init__(
        self, board: Board, tiles: TileSet, labels: I32, pieces: Pieces | None = None
    ) -> None:
        labels.flags.writeable = False
        self.board, self.labels = board, labels
        self._tiles, self._given = tiles, pieces
        self._recursive = False  # made by the divide-and-conquer construction

    @functools.cached_property
    def _pieces(self) -> Pieces:
        return self._given or _read_pieces(self.labels, self._tiles)

    @property
    def placements(self) -> Sequence[Placement]:
        return _Placements(self)

    def save(self, path: str | os.PathLike[str], *, color_by: str | None = None) -> None:
        """Save as .svg, .png, .tex, .txt or .json. A failed save leaves an existing file whole.

        `color_by` is "tile", "orientation", "depth" or "contrast".
        """
        from tilework.model import views

        views.save([self], path, color_by)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tiling) or self.labels.shape != other.labels.shape:
            return False
        return set(self.placements) == set(other.placements)

    def __hash__(self) -> int:
        return hash(frozenset(self.placements))

    def __str__(self) -> str:
        from tilework.model import views

        return views.letters(self)

    def __repr__(self) -> str:
        return f"<Tiling of {describe(self.board)} by {len(self.placements)} pieces>"

    def _repr_svg_(self) -> str | None:
        from tilework.model import views
        from tilework.render import svg

        return svg.draw([views.scene(self)]) if self.labels.size <= 20_000 else None

    def _repr_png_(self) -> bytes | None:
        from tilework.model import views
        from tilework.render import png

        return png.draw([views.scene(self)]) if self.labels.size > 20_000 else None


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
        tiling, pieces = self._tiling, self._tiling._pieces
        if isinstance(index, slice):
            return [self[own] for own in range(len(pieces.shapes))[index]]
        shape, first = int(pieces.shapes[index]), pieces.firsts[index].tolist()
        return placement(tiling.board, tiling._tiles, shape, first)


def from_moves(cover: Cover, tiles: TileSet, moves: Sequence[int] | I64) -> Tiling:
    """The tiling that uses these moves of a plain cover, labelled in reading order."""
    chosen = np.asarray(moves, np.int64)
    chosen = chosen[np.argsort(cover.moves[chosen, 0])]
    flat = np.empty(len(cover.cells) + 1, np.int32)
    flat[cover.moves[chosen]] = np.arange(len(chosen))[:, None]
    labels = np.full(cover.board.mask.shape, -1, np.int32)
    labels[cover.board.mask] = flat[:-1]
    pieces = Pieces(cover.shapes[chosen], cover.cells[cover.moves[chosen, 0]])
    return Tiling(cover.board, tiles, labels, pieces)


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
        own = flat[starts[:-1]]
        shapes[np.all([padded.take(at + step) == own for step in steps], axis=0)] = index
    return Pieces(shapes, firsts)
