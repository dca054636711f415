"""One domino tiling, as a perfect matching found by maximum flow; or the cells that forbid it."""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I64, Mask
from tilework.cover import Cover


class Matching(NamedTuple):
    moves: I64 | None
    crowded: I64  # when there is none: cells of one colour with fewer neighbours than their number


def applies(cover: Cover, black: Mask) -> bool:
    """Whether every move covers one black and one white cell, and nothing limits the copies."""
    if cover.moves.shape[1] != 2 or cover.counters.limits or (cover.moves < 0).any():
        return False
    return bool((black[cover.moves].sum(axis=1) == 1).all())


def match(cover: Cover, black: Mask) -> Matching:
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
    found = maximum_flow(network, source, sink, method="dinic")
    if 2 * found.flow_value == size:
        return Matching(moves[found.flow[tails, heads][: len(moves)] > 0], cells[:0])
    # The cells that an unmatched one can reach by alternating paths break Hall's condition.
    residual = network - found.flow
    residual.eliminate_zeros()
    start = int(residual[[source]].indices[0])
    reached = breadth_first_order(residual[:size, :size], start, return_predecessors=False)
    return Matching(None, np.sort(reached[larger[reached]]).astype(np.int64))
