"""Every tiling, one at a time."""

import itertools
from collections.abc import Iterator

import numpy as np

from tilework.arrays import I64
from tilework.geometry.lowering import Lowering
from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import Symmetry, permutation
from tilework.geometry.tiling import Batch, Tiling
from tilework.methods import choose, solving, table
from tilework.methods.candidate import Ask
from tilework.questions.counts.burnside import group_of
from tilework.runtime.limits import need_memory


def tilings(problem: Problem, symmetry: str | None, skipped: int = 0) -> Iterator[Tiling]:
    return itertools.chain.from_iterable(batches(problem, symmetry, skipped))


def batches(problem: Problem, symmetry: str | None, skipped: int = 0) -> Iterator[Batch]:
    problem.board.require_listable()
    if not isinstance(known := solving.solution(problem), Tiling):
        return
    lowering = (laid := solving.with_forced_pieces(problem)).lowering
    group = group_of(problem, symmetry) if len(lowering.shapes) else []
    batches = choose.answer(
        table.LIST, Ask(laid, known=known, skipped=0 if group else skipped)
    ).value
    if group:
        batches = itertools.islice(_unlike(lowering, group, batches), skipped, None)
    yield from (Batch(lowering, moves) for moves in batches)


def _unlike(lowering: Lowering, group: list[Symmetry], batches: Iterator[I64]) -> Iterator[I64]:
    """The first of each class, as a batch by itself."""
    need_memory(4 * len(group) * len(lowering.shapes), "telling symmetric tilings apart")
    images = np.array([permutation(lowering, member).moves for member in group], np.int32)
    seen: set[bytes] = set()
    for moves in itertools.chain.from_iterable(batches):
        pieces = moves[(moves >= 0) & (moves < len(lowering.pieces))]
        least = min(row.tobytes() for row in np.sort(images[:, pieces], axis=1))
        if least not in seen:
            seen.add(least)
            need_memory(len(seen) * (len(least) + 100), "telling symmetric tilings apart")
            yield moves[None]
