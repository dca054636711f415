"""One solution of a large puzzle, where a full search would stay among the same dead ends for ever.

A beam of partial solutions grows piece by piece, keeping those that leave the most moves to the
rest. That uses awkward pieces early, and keeps the open region compact.
"""

import heapq

from tilework.engines.search.narrowest import Narrowest
from tilework.engines.search.ordering import Subtree
from tilework.runtime.limits import tick
from tilework.runtime.threads import spread


def solution(search: Narrowest, width: int) -> list[int] | None:
    """None says only that this beam found none. It widens to `width` as choices get cheaper."""
    beam: dict[Subtree, list[int]] = {Subtree(0, search.cover.counters.start): []}
    while beam:
        for subtree, moves in beam.items():
            is_full = subtree.filled.bit_count() == search.ordered.size
            if is_full and search.cover.counters.accepts(subtree.tally):
                return moves
        done = next(iter(beam)).filled.bit_count() / search.ordered.size
        tick("searching", done)
        parents = list(beam)
        scored = enumerate(spread(search.freest, parents))
        choices = [(score, at, move) for at, found in scored for score, move in found]
        grown: dict[Subtree, list[int]] = {}
        for _, at, move in heapq.nlargest(int(width * (0.03 + done**4)) + 1, choices):
            grown.setdefault(search.after(parents[at], move), [*beam[parents[at]], move])
        beam = grown
    return None
