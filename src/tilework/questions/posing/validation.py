"""Whether something is a tiling. This trusts no engine: it works on plain sets of cells."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from typing import Any

import numpy as np

from tilework.arrays import I32, Cell
from tilework.errors import CheckFailed, InputError
from tilework.formats import saved
from tilework.formats.files import letter_grids, lines, text
from tilework.formats.files.lines import Document
from tilework.formats.saved import ClaimedTiling
from tilework.geometry.board import Board
from tilework.geometry.rules import require_rules
from tilework.geometry.rules.pipes import Pipes
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Pieces, Tiling, fits_colours
from tilework.questions.posing.choices import read_rules
from tilework.questions.posing.grid_pieces import keeps_sites, placed, tiling_of
from tilework.render import arrays
from tilework.runtime.limits import tick


def validate(claimed: ClaimedTiling, may_be_start: bool = False) -> Tiling:
    """The tiling that the claims make. Otherwise CheckFailed names the first fault.

    A start, as `hint` saves it, leaves cells empty and may lack pieces that must be used.
    """
    board, tiles, claims, *_ = claimed
    board.require_listable()
    owners: dict[Cell, int | None] = dict.fromkeys(map(tuple, np.argwhere(board.mask).tolist()))
    for number, (tile, shape, offset, cells) in enumerate(claims):
        tick()
        name = f"piece {number} ({tiles.tiles[tile].name})"
        if shape not in tiles.orientations[tile]:
            raise CheckFailed(f"{name} is in an orientation that its tile may not take")
        if placed(board, shape, offset) != sorted(cells) or not keeps_sites(board, offset):
            raise CheckFailed(f"{name} lists other cells than its orientation and offset cover")
        if board.twist and not 0 <= offset[1] < board.shape[1]:
            raise CheckFailed(f"{name} has an offset beyond the seam")
        if not fits_colours(board, shape, offset):
            raise CheckFailed(f"{name} has a colour on a cell that does not admit it")
        for cell in cells:
            if cell not in owners:
                raise CheckFailed(f"{name} covers {show_cell(cell)}, which is not on the board")
            if owners[cell] is not None:
                raise CheckFailed(
                    f"pieces {owners[cell]} and {number} both cover {show_cell(cell)}"
                )
            owners[cell] = number
    labels = np.full(board.mask.shape, -1, np.int32)
    labels[board.mask] = [-1 if owner is None else owner for owner in owners.values()]
    return _whole(_as_tiling(claimed, labels), may_be_start)


def _whole(tiling: Tiling, may_be_start: bool = False) -> Tiling:
    """The same pieces, if they cover what they must, in the right numbers, with matching marks."""
    tiles, gaps = tiling.tiles, tiling.gaps
    for cell in (cell for cell in gaps if cell not in tiling.board.optional):
        raise CheckFailed(f"no piece covers {show_cell(cell)}")
    for tile, used in zip(tiles.tiles, tiling.copies, strict=True):
        least, most = 0 if may_be_start and gaps else tile.copies[0], tile.copies[1]
        if used < least or (most is not None and used > most):
            bound = f"at least {least}" if used < least else f"at most {most}"
            raise CheckFailed(f"{tile.name} is used {used} times, but should be used {bound}")
    rules, is_start = read_rules(tiles, ()), may_be_start and gaps
    require_rules(tiling, (rule for rule in rules if not (is_start and isinstance(rule, Pipes))))
    return tiling


def from_grid(board: Board, tiles: TileSet, grid: letter_grids.Grid) -> Tiling:
    board.require_listable()
    return _whole(tiling_of(grid, board, tiles))


def _as_tiling(claimed: ClaimedTiling, labels: I32) -> Tiling:
    board, tiles, claims, recursive, _ = claimed
    numbers = {pair: n for n, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    shapes = np.array([numbers[claim.tile, claim.shape] for claim in claims], np.int32)
    firsts = np.array(
        [placed(board, claim.shape[:1], claim.offset)[0] for claim in claims], np.int64
    )
    return Tiling(board, tiles, labels, Pieces(shapes, firsts.reshape(-1, labels.ndim)), recursive)


def read(path: str | os.PathLike[str]) -> Iterator[ClaimedTiling] | Document:
    """The tilings that a file has saved as JSON, or else its grid of letters."""
    data, source = text.read_file(path, saved.MAX_BYTES)
    if data.startswith(text.NUMPY_MARK):
        return of_labels(text.array_from(data, source), source)
    if data.startswith(text.ZIP_MARK):
        return letter_grids.saved(lines.read_lines(data, source), source)
    if saved.is_json(content := text.decode(data, source)):
        return saved.from_json(content, source)
    return letter_grids.saved(lines.lines_of(content, source), source)


def of_labels(value: Any, source: str) -> Document:
    """An array or nested lists with a number for each piece, as a grid of letters."""
    with contextlib.suppress(ValueError):  # which says that its rows differ in length
        if (labels := np.asarray(value)).dtype.kind in "iu" and labels.ndim in (2, 3):
            return letter_grids.typed(arrays.as_csv(labels).replace("\n", ",\n"), source)
    raise InputError(f"{source} must hold whole numbers, along 2 or 3 axes")


def load(path: str | os.PathLike[str]) -> Tiling:
    """Read back a tiling that was saved as JSON. One that is not valid is an InputError."""
    data, source = text.read_file(path, saved.MAX_BYTES)
    if not saved.is_json(content := text.decode(data, source)):
        raise InputError(f"{source} is not a tiling saved as JSON")
    return only_tiling(saved.from_json(content, source), source)


def only_tiling(claimed: Iterator[ClaimedTiling], source: object) -> Tiling:
    first_two = list(itertools.islice(claimed, 2))
    if len(first_two) > 1:
        raise InputError(f"{source} holds several tilings, one a line; give a file with one")
    try:
        return validate(first_two[0], may_be_start=True)
    except CheckFailed as fault:
        raise InputError(f"{source} is not a valid tiling: {fault}") from None
