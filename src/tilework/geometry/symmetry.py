"""The symmetries of a board that keep its tile set."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64, Cell
from tilework.cover.quotient import Permutation, quotient
from tilework.geometry.board import Board
from tilework.geometry.lattice import Coordinates, moved
from tilework.geometry.lowering import Lowering, Selection, cell_numbers
from tilework.geometry.shapes import Motion
from tilework.geometry.tile import TileSet
from tilework.runtime.limits import need_memory, tick


class Symmetry(NamedTuple):
    """An address goes to motion(address) + shift, modulo the sides that wrap."""

    motion: Motion
    shift: Cell
    tiles: tuple[int, ...]  # the tile that each tile becomes
    shapes: tuple[int, ...]  # and the orientation that each orientation becomes


def symmetries(
    board: Board, tiles: TileSet, kept: Sequence[Selection] = (), shifts: bool = True
) -> list[Symmetry]:
    """The whole group, identity first. Without `shifts`, one member for each motion."""
    group: list[Symmetry] = []
    if shifts:
        sides = math.prod(
            side for side, wraps in zip(board.sides, board.wrap, strict=True) if wraps
        )
        need_memory(min(2000 * sides, 10**100), "the symmetries")
    numbers = {pair: n for n, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    for motion in tiles.lattice.motions:
        tick()
        if (images := _tile_images(tiles, motion)) is None:
            continue
        shapes = tuple(
            numbers[images[tile], moved(tiles.lattice, shape, motion)] for tile, shape in numbers
        )
        if any({shapes[index] for index in selection} != set(selection) for selection in kept):
            continue
        fitting = (Symmetry(motion, shift, images, shapes) for shift in _shifts(board, motion))
        fitting = (symmetry for symmetry in fitting if _keeps_board(symmetry, board))
        group += itertools.islice(fitting, None if shifts else 1)
    return group


def _tile_images(tiles: TileSet, motion: Motion) -> tuple[int, ...] | None:
    kinds = list(map(frozenset, tiles.orientations))
    sharing, by_kind = Counter(kinds), {kind: index for index, kind in enumerate(kinds)}
    by_label = {(kinds[index], tile.label): index for index, tile in enumerate(tiles.tiles)}
    images = []
    for tile, kind in zip(tiles.tiles, kinds, strict=True):
        turned = frozenset(moved(tiles.lattice, shape, motion) for shape in kind)
        # Labels must match only where they have work to do: keeping equal shapes apart.
        if sharing[kind] > 1 or sharing[turned] > 1:
            image = by_label.get((turned, tile.label))
        else:
            image = by_kind.get(turned)
        if image is None or tiles.tiles[image].copies != tile.copies:
            return None
        images.append(image)
    return tuple(images)


def _shifts(board: Board, motion: Motion) -> Iterator[Cell]:
    """The shifts that could bring the moved board back onto itself."""
    if not board.surface.is_kept_by(motion):
        return iter(())
    low, high = _corners(board)
    choices: list[range] = []
    for axis, (wraps, source, sign) in enumerate(zip(board.wrap, *motion, strict=False)):
        if wraps:
            choices.append(range(board.sides[axis]))
        elif high[axis] - low[axis] != high[source] - low[source]:
            choices.append(range(0))
        else:
            shift = low[axis] - low[source] if sign > 0 else low[axis] + high[source]
            choices.append(range(shift, shift + 1))
    return _each_choice(choices)


def _each_choice(choices: list[range]) -> Iterator[Cell]:
    """As itertools.product, which would list each range first, however long."""
    if not choices:
        yield ()
    elif all(choices):
        yield from ((first, *rest) for first in choices[0] for rest in _each_choice(choices[1:]))


def _fills_its_box(board: Board) -> bool:
    """Whether holes leave a box its outline. Then no cell need be listed, however long it is."""
    if not board.is_box or not board.lattice.fills_boxes:
        return board.is_box and not board.holes
    size = math.prod(board.shape)
    return not any(
        sum(hole[axis] == end for hole in board.holes) * side == size
        for axis, side in enumerate(board.shape)
        for end in (0, side - 1)
    )


def _corners(board: Board) -> tuple[list[int], list[int]]:
    """The first and last address in use in each direction. Blank margins do not count."""
    lattice = board.lattice
    if board.area and not _fills_its_box(board):
        used = board.address(board.mask.nonzero())
        return [int(line.min()) for line in used], [int(line.max()) for line in used]
    return lattice.box_lines(board.sides)


def cell_images(symmetry: Symmetry, board: Board, cells: I64) -> Coordinates:
    return image_of(symmetry, board, tuple(cells.T))


def image_of(symmetry: Symmetry, board: Board, cell: Coordinates) -> Coordinates:
    *others, col = board.lattice.image(board.on_lattice(cell), *symmetry[:2])
    return board.wrapped((*others, col - board.phase))


def _keeps_board(symmetry: Symmetry, board: Board) -> bool:
    tick()

    def keeps(cells: frozenset[Cell]) -> bool:
        return all(image_of(symmetry, board, cell) in cells for cell in cells)

    colours = {colour for _, colour in board.colours}
    alike = (frozenset(cell for cell, own in board.colours if own == colour) for colour in colours)
    if not keeps(board.optional) or not all(map(keeps, alike)):
        return False
    if not board.area or _fills_its_box(board):
        return not board.area or keeps(board.holes)
    images = cell_images(symmetry, board, np.argwhere(board.mask))
    return bool(board.values_at(board.mask, images, outside=False).all())


def conjugacy_classes(group: list[Symmetry], board: Board) -> list[tuple[Symmetry, int]]:
    """The first member of each class, and its size. Conjugates fix equally many tilings."""
    matrices = np.array([_as_matrix(member, board) for member in group])
    # Each is a signed permutation and a shift, so it is inverted exactly, however large the shift.
    inverses = matrices.copy()
    inverses[:, :-1, :-1] = matrices[:, :-1, :-1].transpose(0, 2, 1)
    inverses[:, :-1, -1:] = -inverses[:, :-1, :-1] @ matrices[:, :-1, -1:]
    classes, seen = [], set[tuple[int, ...]]()
    for member, matrix in zip(group, matrices, strict=True):
        tick()
        if tuple(matrix.flat) not in seen:
            conjugates = _reduced(matrices @ matrix @ inverses, board)
            members = set(map(tuple, conjugates.reshape(len(group), -1).tolist()))
            classes.append((member, len(members)))
            seen |= members
    return classes


def _as_matrix(symmetry: Symmetry, board: Board) -> I64:
    """It acts on an address, followed by a 1. With no seam, the motion alone tells it apart."""
    size = len(symmetry.motion.axes)
    matrix = np.eye(size + 1, dtype=np.int64 if max(board.shape) < 2**40 else object)
    matrix[:size, :size] = np.transpose(list(map(symmetry.motion.apply, matrix[:size, :size])))
    if any(board.wrap):
        matrix[:size, size] = board.lattice.completed(*symmetry[:2])
    return _reduced(matrix, board)


def _reduced(matrices: I64, board: Board) -> I64:
    shifts = matrices[..., :-1, -1]
    for axis, _, _, period in board.surface.seams:
        shifts -= shifts[..., axis, None] // period[axis] * np.array(period)
    return matrices


def permutation(lowering: Lowering, symmetry: Symmetry) -> Permutation:
    """Where a symmetry sends each cell and each placement."""
    board, moves, shapes = lowering.board, lowering.pieces, lowering.shapes
    new_cells = cell_numbers(board)[cell_images(symmetry, board, lowering.cells)]
    # A leader is the cell of a shape that becomes its first.
    image = functools.partial(lowering.tiles.lattice.image, motion=symmetry.motion)
    leaders = [shape.index(min(shape, key=image)) for shape in lowering.tiles.shapes]
    leading = moves[np.arange(len(moves)), np.array(leaders)[shapes]]
    keys = shapes.astype(np.int64) * len(new_cells) + moves[:, 0]
    wanted = np.array(symmetry.shapes)[shapes] * len(new_cells) + new_cells[leading]
    return Permutation(new_cells, np.searchsorted(keys, wanted))


def shortened(symmetry: Symmetry, board: Board, shorter: Board) -> Symmetry:
    """The same on a board with its middle cut out."""
    sides = zip(symmetry.shift, symmetry.motion.signs, board.sides, shorter.sides, strict=False)
    return symmetry._replace(
        shift=tuple(x - (old - new) * (sign < 0) for x, sign, old, new in sides)
    )


def fixed_part(placements: Lowering, symmetry: Symmetry) -> tuple[Lowering, I64]:
    """Its solutions are the tilings that `symmetry` leaves as they are. Then each piece's move."""
    cover, items, leaders, of_piece = quotient(placements.cover, permutation(placements, symmetry))
    shapes = placements.shapes[leaders]
    fixed = replace(placements, cover=cover, items=items, shapes=shapes, pieces=cover.moves)
    return fixed, of_piece
