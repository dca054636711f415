"""Any rectangle with one hole or none: peel off tileable strips until a small core is left.

Which ones can be tiled is known from Chu and Johnsonbaugh (1985, 1986) and Ash and Golomb (2004).
"""

from collections.abc import Callable

import numpy as np

from tilework.arrays import I32, Cell
from tilework.runtime.limits import tick

CoreSolver = Callable[[int, int, Cell | None], I32]
_BLOCK = np.array([[0, 0, 1], [0, 1, 1]], np.int32)


def obstacle(rows: int, cols: int, hole: Cell | None) -> str | None:
    """Why there is no tiling, or None if there is one."""
    area = rows * cols - (hole is not None)
    if rows > cols:
        rows, cols, hole = cols, rows, hole and hole[::-1]
    if not area:
        return None
    if area % 3:
        return "its area is no multiple of 3"
    if rows == 1:
        return "an L-tromino does not fit on a board one cell wide"
    if hole is None:
        odd = rows == 3 and cols % 2
        reason = "on a board 3 wide, L-trominoes pair up in 3x2 blocks, and its length is odd"
        return reason if odd else None
    if rows == 2 and hole[1] % 3 == 2:
        return "on a board 2 wide, this hole leaves two parts that L-trominoes cannot finish"
    if rows == cols == 5 and (hole[0] % 2 or hole[1] % 2):
        return "on a 5x5 board the hole must be in an even row and an even column"
    if rows == 5 and hole in ((2, 1), (2, cols - 2)):
        return "the piece on the cell between the hole and the near end leaves a corner uncovered"
    return None


def labels(rows: int, cols: int, hole: Cell | None, solve_core: CoreSolver) -> I32:
    """The tiling of a rectangle that has no `obstacle`."""
    grid = np.empty((rows, cols), np.int32)
    _fill(grid, hole, 0, solve_core)
    return grid


def _fill(view: I32, hole: Cell | None, label: int, solve_core: CoreSolver) -> int:
    """Returns the next free label."""
    tick()
    for grid in (view, view.T) if hole is None else ():
        if len(grid) % 2 == 0 and grid.shape[1] % 3 == 0:
            firsts = np.arange(label, label + grid.size // 3, 2, dtype=np.int32)
            for (row, col), piece in np.ndenumerate(_BLOCK):
                grid[row::2, col::3] = firsts.reshape(grid[::2, ::3].shape) + piece
            return label + grid.size // 3
    for turn in range(4):
        grid = (view, view[::-1], view.T, view.T[::-1])[turn]
        turned = hole and (hole if turn < 2 else hole[::-1])
        turned = turned and (len(grid) - 1 - turned[0], turned[1]) if turn % 2 else turned
        margin = turned[0] if turned else len(grid) - 1
        for strip in (margin // 6 * 6, margin // 6 * 6 - 6, 3, 2):
            rest = turned and (turned[0] - strip, turned[1])
            if 0 < strip <= margin and not (
                obstacle(strip, grid.shape[1], None)
                or obstacle(len(grid) - strip, grid.shape[1], rest)
            ):
                return _fill(
                    grid[strip:], rest, _fill(grid[:strip], None, label, solve_core), solve_core
                )
    core = solve_core(view.shape[0], view.shape[1], hole)
    view[:] = np.where(core < 0, -1, core + label)
    return label + view.size // 3
