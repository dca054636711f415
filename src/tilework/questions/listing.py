"""Every tiling, one at a time."""

from collections.abc import Iterator

import numpy as np

from tilework.engines import obstruction
from tilework.engines.dimer import matching
from tilework.engines.dimer.listing import matchings
from tilework.engines.search import plain
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.layout import Layout
from tilework.model.board import require_listable
from tilework.model.problem import Problem
from tilework.model.symmetry import permutations
from tilework.model.tiling import Tiling, from_moves
from tilework.questions.count import group_of
from tilework.questions.routes import is_puzzle
from tilework.questions.solve import tiling_or_obstruction
from tilework.runtime.limits import need_memory


def tilings(problem: Problem, symmetry: str | None) -> Iterator[Tiling]:
    require_listable(problem.board)
    if obstruction.by_area(problem.board, problem.tiles):
        return
    cover, tiles = problem.cover, problem.tiles
    group = group_of(problem, symmetry) if len(cover.moves) else []
    images = np.array([permutations(cover, tiles, own)[1] for own in group], np.int32)
    seen: set[bytes] = set()
    for moves in solutions(problem):
        if group:
            least = min(row.tobytes() for row in np.sort(images[:, moves], axis=1))
            if least in seen:
                continue
            seen.add(least)
            need_memory(len(seen) * (len(least) + 100), "telling symmetric tilings apart")
        yield from_moves(cover, tiles, moves)


def solutions(problem: Problem) -> Iterator[list[int]]:
    layout = Layout(problem.cover)
    known = tiling_or_obstruction(problem)
    if not isinstance(known, Tiling):
        return iter(())
    if matching.applies(problem.cover):
        return matchings(problem.cover, _moves_of(problem, known))
    if is_puzzle(problem) and layout.size > 20 and (bitboard := Bitboard(layout)).usable:
        return bitboard.solutions()
    # With a known tiling's moves tried first, the search never strays before its first answer.
    return plain.solutions(layout, first=set(_moves_of(problem, known)))


def _moves_of(problem: Problem, tiling: Tiling) -> list[int]:
    cover, (shapes, firsts) = problem.cover, tiling._pieces
    if not len(shapes):
        return []
    size, sides = cover.board.mask.size, cover.board.shape
    keys = cover.shapes * np.int64(size) + np.ravel_multi_index(
        cover.cells[cover.moves[:, 0]].T, sides
    )
    wanted = shapes * np.int64(size) + np.ravel_multi_index(firsts.T, sides)
    return [int(move) for move in np.searchsorted(keys, wanted)]
