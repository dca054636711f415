"""A largest matching; and where that leaves cells alone, some that forbid a perfect one."""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I64, Mask
from tilework.cover import Cover
from tilework.engines.dimer.blossoms import ALONE, Matcher
from tilework.runtime.child import killable
from tilework.runtime.limits import tick


class Matching(NamedTuple):
    moves: I64
    crowded: I64  # if it is not perfect: cells in more odd groups than they have other neighbours


def applies(cover: Cover) -> bool:
    """Whether every move covers two items, and nothing limits the copies."""
    return cover.moves.shape[1] == 2 and not cover.counters.limits and not (cover.moves < 0).any()


def largest(cover: Cover, black: Mask) -> Matching:
    if len(cover.moves) and (black[cover.moves].sum(axis=1) == 1).all():
        return killable(lambda: _by_flow(cover, black), cover.item_count > 300_000)
    matcher = Matcher(cover, np.argsort(cover.moves.max(axis=1), kind="stable").tolist())
    crowded: list[int] = []
    for cell in range(cover.item_count):
        if matcher.partners[cell] == ALONE:
            tick("matching", cell / cover.item_count)
            if tree := matcher.augment(cell):
                crowded = crowded or sorted(tree.outer)
                for passed in (*tree.outer, *tree.parents):  # no later path can use them
                    matcher.settled[passed] = True
    return Matching(np.array(matcher.moves, np.int64), np.array(crowded, np.int64))


def _by_flow(cover: Cover, black: Mask) -> Matching:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    size = cover.item_count
    larger = black if 2 * black.sum() >= size else ~black
    ends = np.where(larger[cover.moves[:, :1]], cover.moves, cover.moves[:, ::-1]).astype(np.int64)
    # A narrow torus has twin moves.
    _, moves = np.unique(ends[:, 0] * size + ends[:, 1], return_index=True)
    source, sink, cells = size, size + 1, np.arange(size)
    tails = np.concatenate([ends[moves, 0], np.where(larger, source, cells)]).astype(np.int32)
    heads = np.concatenate([ends[moves, 1], np.where(larger, cells, sink)]).astype(np.int32)
    # Flow, since SciPy's own bipartite matching stalls on large boards with many holes.
    network = csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(size + 2,) * 2)
    flow = maximum_flow(network, source, sink, method="dinic")
    taken = moves[flow.flow[tails, heads][: len(moves)] > 0]
    if 2 * len(taken) == size:
        return Matching(taken, cells[:0])
    # The cells that an unmatched one can reach by alternating paths break Hall's condition.
    residual = network - flow.flow
    residual.eliminate_zeros()
    start = int(residual[[source]].indices[0])
    reached = breadth_first_order(residual[:size, :size], start, return_predecessors=False)
    return Matching(taken, np.sort(reached[larger[reached]]).astype(np.int64))
