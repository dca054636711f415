"""Every tiling, one at a time."""

from collections.abc import Iterator

import numpy as np

from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import permutation
from tilework.geometry.tiling import Tiling, from_moves, to_moves
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.questions.burnside import group_of
from tilework.runtime.limits import need_memory


def tilings(problem: Problem, symmetry: str | None) -> Iterator[Tiling]:
    problem.board.require_listable()
    known = choose.answer(table.SOLVE, Ask(problem)).value
    if not isinstance(known, Tiling):
        return
    lowering = problem.lowering
    group = group_of(problem, symmetry) if len(lowering.shapes) else []
    need_memory(4 * len(group) * len(lowering.shapes), "telling symmetric tilings apart")
    images = np.array([permutation(lowering, member).moves for member in group], np.int32)
    seen: set[bytes] = set()
    for moves in choose.answer(table.LIST, Ask(problem, known=to_moves(lowering, known))).value:
        if group:
            pieces = [move for move in moves if move < len(lowering.pieces)]
            least = min(row.tobytes() for row in np.sort(images[:, pieces], axis=1))
            if least in seen:
                continue
            seen.add(least)
            need_memory(len(seen) * (len(least) + 100), "telling symmetric tilings apart")
        yield from_moves(lowering, moves)
