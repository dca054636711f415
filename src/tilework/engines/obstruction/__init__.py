"""Proofs that no tiling exists. Each is found by any means, and then checked in integers."""

import math
from dataclasses import dataclass

import numpy as np

from tilework.arithmetic.text import brief, plural
from tilework.model.board import Board
from tilework.model.cover import Cover
from tilework.model.shapes import show_cell
from tilework.model.tile import TileSet
from tilework.runtime.native import I64


@dataclass(frozen=True, eq=False)
class Obstruction:
    kind: str  # "area", "cell", "neighbours", "weights", "search" or "theorem"
    reason: str
    weights: I64 | None = None  # shaped like the board
    modulus: int | None = None


def on_board(cover: Cover, values: I64) -> I64:
    array = np.zeros(cover.board.shape, np.int64)
    array[cover.board.mask] = values
    return array


def by_area(board: Board, tiles: TileSet) -> Obstruction | None:
    """Needs no list of cells, so it serves boards of any size."""
    sizes = [(len(tile.cells), *tile.copies) for tile in tiles.tiles]
    least = sum(size * low for size, low, _ in sizes)
    most = sum(math.inf if high is None else size * high for size, _, high in sizes)
    step = math.gcd(*(size for size, low, high in sizes if low != high))
    area = board.area
    if least > area or most < area:
        bound = "" if least == most else "at least " if least > area else "at most "
        covered = plural(least if least > area else int(most), "cell")
        return Obstruction(
            "area", f"the pieces cover {bound}{covered}, but the board has {brief(area)}"
        )
    if step and (area - least) % step:
        rest = f", which leaves {brief(area - least)} after the pieces that must be used" * bool(
            least
        )
        return Obstruction(
            "area",
            f"the board has {plural(area, 'cell')}{rest}, but the "
            f"{'other ' * bool(least)}pieces cover a multiple of {step}",
        )
    return None


def by_lone_cell(cover: Cover) -> Obstruction | None:
    covered = np.zeros(len(cover.cells) + 1, dtype=bool)
    covered[cover.moves] = True
    if covered[:-1].all():
        return None
    cell = int(covered.argmin())
    marks = on_board(cover, (np.arange(len(cover.cells)) == cell).astype(np.int64))
    return Obstruction(
        "cell", f"no placement covers the cell {show_cell(cover.cells[cell])}", marks
    )


def by_neighbours(cover: Cover, crowded: I64) -> Obstruction | None:
    """Hall's condition, for tiles of two cells."""
    marks = np.zeros(len(cover.cells), np.int64)
    marks[cover.moves[np.isin(cover.moves, crowded).any(axis=1)]] = -1
    marks[crowded] = 1
    if marks.sum() <= 0 or (marks[cover.moves].sum(axis=1) > 0).any():
        return None
    named = ", ".join(f"({show_cell(cell)})" for cell in cover.cells[crowded[:4]])
    reason = (
        f"the {len(crowded)} cells {named}{', ...' * (len(crowded) > 4)} each need a partner, "
        f"but have only {plural(int((marks < 0).sum()), 'neighbour')} between them"
    )
    return Obstruction("neighbours", reason, on_board(cover, marks))
