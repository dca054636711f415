"""The grounds for believing that a random walk can reach every tiling.

Tests of mixing cannot show that, since all the starts may lie in one class of tilings.

- A *filler* is a piece of one cell that may lie anywhere, or an optional cell. If each cell has
  one, every tiling can be taken apart piece by piece. That proves it, on any board.
- Without one, a hole, a seam or a corridor conserves a count across it, and rigid tiles make
  patterns that are larger than any window. So the board must be one room, and the tiles small or
  of every shape. For dominoes and lozenges that is Thurston's theorem. The rest are the kinds of
  problem on which the walk has matched exact chances in tests.
"""

import numpy as np

from tilework.engines.chain.mixing import unmixed
from tilework.geometry.given import moves_of
from tilework.geometry.lattice import CUBES, SQUARES, orientations, polyforms
from tilework.geometry.lowering import optional_cells
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import Shape

_ROOM = 2  # times the longest tile: the narrowest part that a room may have
_SMALL, _LARGEST_FAMILY = 4, 6  # in cells
_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))


def require_one_class(problem: Problem) -> bool:
    """Refuse a problem that has no such grounds. Returns whether it has fillers."""
    shapes = {problem.tiles.shapes[n] for n in np.flatnonzero(np.bincount(problem.lowering.shapes))}
    for rule in problem.rules:
        # Tatami mats alone form rigid rays, which end at a larger tile.
        is_loosened = rule.kind == "tatami" and _SQUARE in shapes and _has_all(problem, shapes, 2)
        if rule.is_rigid and not is_loosened:
            raise unmixed(f"a few pieces at a time cannot move freely under {rule.text}")
    if _has_fillers(problem):
        return True
    if not _is_one_room(problem):
        raise unmixed("with no free monomino, it keeps what passes a hole, a seam or a corridor")
    has_family = any(_has_all(problem, shapes, size) for size in range(2, _LARGEST_FAMILY + 1))
    is_plain = not (problem.rules or problem.tiles.is_marked or problem.tiles.lattice == CUBES)
    are_small = problem.tiles.lattice == SQUARES and _are_small(shapes)
    if not is_plain or not (has_family or are_small):
        raise unmixed("with no free monomino, these tiles may be too rigid")
    return False


def _has_fillers(problem: Problem) -> bool:
    lowering, tiles = problem.lowering, problem.tiles
    single = (n for n, shape in enumerate(tiles.shapes) if len(shape) == 1)
    fillers = [n for n in single if all(rule.spares(n, tiles) for rule in problem.rules)]
    cells = lowering.pieces[np.isin(lowering.shapes, fillers) | moves_of(lowering, problem.given)]
    is_filled = optional_cells(problem.board, problem.gaps, [])
    is_filled[cells[cells >= 0]] = True
    return bool(is_filled.all())


def _has_all(problem: Problem, shapes: set[Shape], size: int) -> bool:
    """Whether these are every connected shape of so many cells, in every orientation."""
    lattice = problem.tiles.lattice
    return size in map(len, shapes) and all(
        shapes.issuperset(orientations(lattice, form, "free")) for form in polyforms(lattice, size)
    )


def _are_small(shapes: set[Shape]) -> bool:
    """Whether they are whole polyominoes of a few cells, which may turn freely."""
    forms = (form for size in range(2, _SMALL + 1) for form in polyforms(SQUARES, size))
    turned = (set(orientations(SQUARES, form, "free")) for form in forms)
    return shapes == set().union(*(own for own in turned if own <= shapes))


def _is_one_room(problem: Problem) -> bool:
    """Whether the board is a whole named shape, or has no holes and no narrow parts."""
    board, side = problem.board, _ROOM * max(problem.tiles.reach) + 1
    if any(board.wrap) or board.colours or problem.given:
        return False
    if not board.lattice.fills_boxes or not (board.holes or board.outline.name == "picture"):
        return not board.holes and board.outline.name != "picture"
    from scipy import ndimage

    mask = np.pad(board.mask, 1)
    centres = ndimage.minimum_filter(mask, side, mode="constant")
    is_filled = (ndimage.maximum_filter(centres, side, mode="constant") == mask).all()
    return bool(is_filled and ndimage.label(centres)[1] == ndimage.label(~mask)[1] == 1)
