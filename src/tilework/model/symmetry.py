"""The symmetries of a board that keep its tile set, and the problem that each one leaves."""

import itertools
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.model.board import Board, is_box
from tilework.model.cover import Cover
from tilework.model.shapes import Cell, Motion, motions, moved
from tilework.model.tile import TileSet
from tilework.runtime.limits import tick
from tilework.runtime.native import I32, I64


class Symmetry(NamedTuple):
    """A cell goes to motion(cell) + shift, modulo the sides that wrap."""

    motion: Motion
    shift: Cell
    tiles: tuple[int, ...]  # the tile that each tile becomes


def symmetries(
    board: Board, tiles: TileSet, kept: Collection[int] = (), shifts: bool = True
) -> list[Symmetry]:
    """The whole group, identity first. Without `shifts`, one member for each motion."""
    found = []
    for motion in motions(len(board.shape)):
        images = _tile_images(tiles, motion)
        if images is None or {images[index] for index in kept} != set(kept):
            continue
        fitting = (Symmetry(motion, shift, images) for shift in _shifts(board, motion))
        fitting = (symmetry for symmetry in fitting if _keeps_board(symmetry, board))
        found += list(itertools.islice(fitting, None if shifts else 1))
    return found


def _tile_images(tiles: TileSet, motion: Motion) -> tuple[int, ...] | None:
    alike = defaultdict(list)
    for index, shapes in enumerate(tiles.orientations):
        alike[frozenset(shapes)].append(index)
    images = []
    for tile, shapes in zip(tiles.tiles, tiles.orientations, strict=True):
        matches = alike.get(frozenset(moved(shape, motion) for shape in shapes), [])
        # Labels must match only where they have work to do: keeping equal shapes apart.
        if len(matches) > 1 or len(alike[frozenset(shapes)]) > 1:
            matches = [index for index in matches if tiles.tiles[index]._label == tile._label]
        if not matches or tiles.tiles[matches[0]].copies != tile.copies:
            return None
        images.append(matches[0])
    return tuple(images)


def _shifts(board: Board, motion: Motion) -> "itertools.product[Cell]":
    """The shifts that could bring the moved board back onto itself."""
    low, high = _corners(board)
    choices: list[range] = []
    for axis, (source, sign) in enumerate(zip(*motion, strict=True)):
        alike = high[axis] - low[axis] == high[source] - low[source]
        if not alike or board.wrap[axis] != board.wrap[source]:
            choices.append(range(0))
        elif board.wrap[axis]:
            choices.append(range(board.shape[axis]))
        else:
            shift = low[axis] - low[source] if sign > 0 else low[axis] + high[source]
            choices.append(range(shift, shift + 1))
    return itertools.product(*choices)


def _corners(board: Board) -> tuple[list[int], list[int]]:
    """The first and last position in use along each axis. Blank margins do not count."""
    low, high = [0] * len(board.shape), [side - 1 for side in board.shape]
    if board.area and (board.holes or not is_box(board)):
        for axis, wraps in enumerate(board.wrap):
            others = tuple(other for other in range(len(low)) if other != axis)
            used = np.flatnonzero(board.mask.any(axis=others))
            if not wraps:
                low[axis], high[axis] = int(used[0]), int(used[-1])
    return low, high


def cell_images(symmetry: Symmetry, board: Board, cells: I64) -> tuple[I64, ...]:
    image = cells[:, symmetry.motion.axes] * symmetry.motion.signs + symmetry.shift
    return tuple((image % board.shape).T)


def _keeps_board(symmetry: Symmetry, board: Board) -> bool:
    if not board.area or (is_box(board) and not board.holes):
        return True
    tick()
    return bool(board.mask[cell_images(symmetry, board, np.argwhere(board.mask))].all())


def permutations(cover: Cover, tiles: TileSet, symmetry: Symmetry) -> tuple[I32, I64]:
    """Where a symmetry sends each cell and each placement of a plain cover."""
    numbers = np.full(cover.board.shape, -1, np.int32)
    numbers[cover.board.mask] = cover.items
    new_cells = numbers[cell_images(symmetry, cover.board, cover.cells)]
    index_of = {pair: i for i, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    shape_images, leaders = [], []  # a leader is the cell of a shape that becomes its first
    for owner, shape in zip(tiles.owners, tiles.shapes, strict=True):
        shape_images.append(index_of[symmetry.tiles[owner], moved(shape, symmetry.motion)])
        leaders.append(shape.index(min(shape, key=symmetry.motion.apply)))
    leading = cover.moves[np.arange(len(cover.moves)), np.array(leaders)[cover.shapes]]
    keys = cover.shapes.astype(np.int64) * len(cover.cells) + cover.moves[:, 0]
    wanted = np.array(shape_images)[cover.shapes] * len(cover.cells) + new_cells[leading]
    return new_cells, np.searchsorted(keys, wanted)


def quotient(cover: Cover, tiles: TileSet, symmetry: Symmetry) -> Cover:
    """The cover whose solutions are the tilings that `symmetry` fixes. Orbits act as one."""
    new_cells, new_moves = permutations(cover, tiles, symmetry)
    _, items, item_sizes = np.unique(
        _orbit_leaders(new_cells), return_inverse=True, return_counts=True
    )
    leaders, orbits, lengths = np.unique(
        _orbit_leaders(new_moves), return_inverse=True, return_counts=True
    )
    uses = np.zeros((len(leaders), cover.uses.shape[1]), np.int32)
    np.add.at(uses, orbits, cover.uses)
    own = cover.moves[leaders]
    moves = np.sort(np.where(own < 0, -1, items[own]), axis=1)
    moves[:, 1:][moves[:, 1:] == moves[:, :-1]] = -1
    moves = np.sort(moves, axis=1)[:, ::-1]
    # The placements of an orbit are disjoint when they cover as many cells as they have.
    covered = np.where(moves < 0, 0, item_sizes[moves]).sum(axis=1)
    keep = covered == lengths * (own >= 0).sum(axis=1)
    for digit, (_, most) in enumerate(cover.counters.limits):
        keep &= most is None or uses[:, digit] <= most
    return replace(
        cover,
        items=items.astype(np.int32),
        moves=moves[keep].astype(np.int32),
        shapes=cover.shapes[leaders[keep]],
        uses=uses[keep],
    )


def _orbit_leaders(images: I32 | I64) -> I64:
    """The least member of each element's orbit, by repeated doubling."""
    leaders, jump = np.arange(len(images)), images.astype(np.int64)
    for _ in range(len(images).bit_length()):
        leaders, jump = np.minimum(leaders, leaders[jump]), jump[jump]
    return leaders
