"""Parts of the divide-and-conquer tiling: one piece, a window, or the first levels."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tilework.arrays import I32, Cell
from tilework.engines.tromino import square
from tilework.errors import InputError, LimitError
from tilework.formats.cells import Position, read_position
from tilework.geometry.board import box, why_no_cell
from tilework.geometry.problem import Problem
from tilework.methods import table
from tilework.methods.constructions import recursion_order
from tilework.numbers import Integer, brief, read_integer
from tilework.render import colours, scenes
from tilework.runtime.limits import need_memory

MAX_ORDER = 10_000
MAX_WINDOW = 2**24


def tromino_at(order: Integer, hole: Position, cell: Position) -> tuple[Cell, Cell, Cell]:
    """The piece on `cell` in the L-tromino tiling of the 2^order square without `hole`.

    It is the tiling that `solve` builds. This takes `order` steps, and builds nothing.
    """
    order = _checked(read_integer(order, "the order"))
    missing, wanted = read_position(hole, "the hole", (2,)), read_position(cell, "the cell", (2,))
    board = box(2**order, 2**order).with_holes([missing])
    if wanted == missing:
        raise InputError(f"cell {','.join(map(brief, wanted))} is the hole, so no piece covers it")
    if not board.has_cell(wanted):
        raise InputError(f"cell {','.join(map(brief, wanted))} {why_no_cell(board, wanted)}")
    return square.piece_at(order, missing, wanted)


def _checked(order: int) -> int:
    if order > MAX_ORDER:
        raise LimitError(f"the board may be 2^{MAX_ORDER} wide at most")
    return order


@dataclass(frozen=True, eq=False)
class Patch:
    """A window on the tiling. Cells whose piece lies too deep are still bare, with the label -1."""

    order: int
    hole: Cell
    corner: Cell
    labels: I32
    depths: I32  # [piece]
    orientations: I32  # [piece] the quadrant of its 2x2 block that it leaves out

    def scene(self, color_by: str | None) -> scenes.Scene:
        """The bare cells are pieces too, in grey."""
        if color_by in (None, "depth"):
            classes, palette = self.depths, colours.levels(self.order)
        else:
            chosen = {"orientation": self.orientations, "tile": 0 * self.depths}
            classes = chosen[color_by] if color_by in chosen else colours.contrast(self.labels)
            palette = colours.distinct(int(classes.max(initial=0)) + 1)
        row, col = self.hole[0] - self.corner[0], self.hole[1] - self.corner[1]
        bare, holes = self.labels < 0, []
        if 0 <= row < bare.shape[0] and 0 <= col < bare.shape[1]:
            bare[row, col], holes = False, [(row, col)]
        labels = np.where(bare, len(classes), self.labels)
        classes = np.append(classes, len(palette)).astype(np.int32)
        return scenes.of_labels(labels, classes, [*palette, colours.GROUND], holes)

    def data(self) -> dict[str, Any]:
        """Positions are strings, since they may be past what JSON readers hold exactly."""
        return {
            "order": self.order,
            "hole": list(map(str, self.hole)),
            "top_left": list(map(str, self.corner)),
            "labels": self.labels.tolist(),
            "depths": self.depths.tolist(),
        }


def patch_of(problem: Problem, window: Position | None, depth: int | None) -> Patch:
    order = recursion_order(problem) if table.TROMINOES.supports(problem) else None
    if order is None:
        option = "{depth}" if window is None else "{window}"
        raise InputError("this is no 2^k square with one hole, tiled by L3", f"leave out {option}")
    side = 2 ** _checked(order)
    top, left, rows, cols = (
        (0, 0, side, side) if window is None else read_position(window, "the window", (4,))
    )
    if min(top, left) < 0 or min(rows, cols) < 1 or max(top + rows, left + cols) > side:
        raise InputError(
            f"the window must have cells, and lie inside rows and columns 0 to {brief(side - 1)}"
        )
    return patch(order, min(problem.board.holes), (top, left, rows, cols), depth)


def patch(order: int, hole: Cell, window: Cell, depth: int | None) -> Patch:
    top, left, rows, cols = window
    if rows * cols > MAX_WINDOW:
        raise LimitError(
            f"a window may have {MAX_WINDOW:,} cells at most", "choose one with {window}"
        )
    need_memory(60 * (rows + 2) * (cols + 2), "the window")
    # A margin of one cell completes the pieces at the edge, which shows how they are turned.
    above, before = min(top, 1), min(left, 1)
    wide = min(rows + 1, 2**order - top) + above, min(cols + 1, 2**order - left) + before
    labels, depths = square.window(order, hole, top - above, left - before, *wide)
    labels = np.where(depths < (order if depth is None else min(depth, order)), labels, -1)
    turned = np.zeros(int(labels.max()) + 2, np.int32)
    blocks = [labels[:-1, :-1], labels[:-1, 1:], labels[1:, :-1], labels[1:, 1:]]
    for quadrant in range(4):
        one, two, three = blocks[:quadrant] + blocks[quadrant + 1 :]
        turned[one[(one == two) & (two == three)]] = quadrant
    inside = np.s_[above : above + rows, before : before + cols]
    used, firsts, renumbered = np.unique(labels[inside], return_index=True, return_inverse=True)
    bare = int(used[0] < 0)
    shown = (renumbered.reshape(rows, cols) - bare).astype(np.int32)
    return Patch(
        order, hole, (top, left), shown, depths[inside].ravel()[firsts[bare:]], turned[used[bare:]]
    )
