"""Whether something is a tiling. This trusts no engine: it works on plain sets of cells."""

import itertools
import math
import os
from collections import Counter

import numpy as np

from tilework.arrays import I32, Cell
from tilework.errors import CheckFailed, InputError
from tilework.formats import text, tiling_json
from tilework.formats.tiling_json import ClaimedTiling
from tilework.geometry.board import require_listable
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Pieces, Tiling, pieces_of
from tilework.geometry.values import Values
from tilework.numbers import Number
from tilework.questions.grid_pieces import keeps_sites, placed
from tilework.runtime.limits import tick


def validate(found: ClaimedTiling) -> Tiling:
    """The tiling that the claims make. Otherwise CheckFailed names the first fault."""
    board, tiles, claims, _ = found
    require_listable(board)
    owners: dict[Cell, int | None] = dict.fromkeys(map(tuple, np.argwhere(board.mask).tolist()))
    for number, (tile, shape, offset, cells) in enumerate(claims):
        tick()
        name = f"piece {number} ({tiles.tiles[tile].name})"
        if shape not in tiles.orientations[tile]:
            raise CheckFailed(f"{name} is in an orientation that its tile may not take")
        if placed(board, shape, offset) != sorted(cells) or not keeps_sites(board, offset):
            raise CheckFailed(f"{name} lists other cells than its orientation and offset cover")
        for cell in cells:
            if cell not in owners:
                raise CheckFailed(f"{name} covers {show_cell(cell)}, which is not on the board")
            if owners[cell] is not None:
                raise CheckFailed(
                    f"pieces {owners[cell]} and {number} both cover {show_cell(cell)}"
                )
            owners[cell] = number
    for cell, owner in owners.items():
        if owner is None and cell not in board.optional:
            raise CheckFailed(f"no piece covers {show_cell(cell)}")
    used = Counter(claim.tile for claim in claims)
    for index, kind in enumerate(tiles.tiles):
        least, most = kind.copies
        if used[index] < least or (most is not None and used[index] > most):
            bound = f"at least {least}" if used[index] < least else f"at most {most}"
            raise CheckFailed(
                f"{kind.name} is used {used[index]} times, but should be used {bound}"
            )
    labels = np.full(board.mask.shape, -1, np.int32)
    labels[board.mask] = [-1 if owner is None else owner for owner in owners.values()]
    return _as_tiling(found, labels)


def _as_tiling(found: ClaimedTiling, labels: I32) -> Tiling:
    board, tiles, claims, recursive = found
    numbers = {pair: n for n, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    shapes = np.array([numbers[claim.tile, claim.shape] for claim in claims], np.int32)
    firsts = np.array(
        [placed(board, claim.shape[:1], claim.offset)[0] for claim in claims], np.int64
    )
    return Tiling(board, tiles, labels, Pieces(shapes, firsts.reshape(-1, labels.ndim)), recursive)


def weight_of(tiling: Tiling, weights: Values) -> Number:
    return math.prod(weights.by_shape[shape] for shape in pieces_of(tiling).shapes.tolist())


def read(path: str | os.PathLike[str]) -> tuple[str, str]:
    """A file's text, and its name for messages."""
    source = "standard input" if path == "-" else str(path)
    return text.parsed(text.read_bytes(path, tiling_json.MAX_BYTES), source, str), source


def load(path: str | os.PathLike[str]) -> Tiling:
    """Read back a tiling that was saved as JSON. One that is not valid is an InputError."""
    return loaded(*read(path))


def loaded(content: str, source: str) -> Tiling:
    if not tiling_json.is_json(content):
        raise InputError(f"{source} is not a tiling saved as JSON")
    found = list(itertools.islice(tiling_json.from_json(content, source), 2))
    if len(found) > 1:
        raise InputError(f"{source} holds several tilings, one a line; load takes a file with one")
    try:
        return validate(found[0])
    except CheckFailed as fault:
        raise InputError(f"{source} is not a valid tiling: {fault}") from None
