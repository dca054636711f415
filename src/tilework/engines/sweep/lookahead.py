"""Tables that show most dead profiles to be dead as soon as they are made.

A *window* is a few cells near the one being visited. If its open cells cannot all be covered by
moves that do not clash inside it, no solution is left. Outside the window anything is allowed.
"""

import numpy as np

from tilework.arrays import F64, I64
from tilework.engines.sweep import list_kernels, lookup_kernels
from tilework.engines.sweep.list_kernels import WINDOWS, Windows
from tilework.engines.sweep.profile_list import MAX_WORDS, Frame
from tilework.native.kernel import packed
from tilework.runtime import pages

NO_WINDOWS = packed(Windows(np.zeros(WINDOWS * MAX_WORDS, np.int64), 0, np.ones(1, np.int64)))
_MAX_PAIRS = 200_000


def window_size(edges: int) -> int:
    """The cells of a window, so that its table costs little beside so many edges."""
    return 0 if edges < 500 else 16 if edges < 500_000 else 20


def windows_for(
    frame: Frame, moves: I64, later: I64, masks: I64, touched: F64, size: int
) -> Windows:
    """For the profiles that `moves` make, and `later` moves must complete. Both are rows of bits.

    `masks` are all the ways to cover later cells.
    `touched` says how often each bit of the frame is covered. It is 0 for any that need not be.
    """
    size = min(size, int(np.count_nonzero(touched)))
    if size < 6:
        return NO_WINDOWS
    chosen = _choose(moves, later, touched, size)
    table_words = 1 << size - 6
    tables = pages.empty(len(chosen) * table_words, np.int64)
    windows = Windows(frame.masks(chosen), table_words, tables)
    parts = np.empty(len(masks), np.int64)
    for window in range(len(chosen)):
        list_kernels.project(windows, window, frame.bit_words, masks, len(masks), parts)
        falling = np.array(sorted(set(parts.tolist()) - {0}, reverse=True) * 2, np.int64)
        lookup_kernels.tabulate_window(windows, window, size, falling, len(falling) // 2)
    return packed(windows)


def _choose(moves: I64, later: I64, touched: F64, size: int) -> I64:
    """Each window is the cells most tied to one that the moves crowd.

    Two cells are tied by the moves that cover both. No product here uses BLAS, whose idle threads
    would spin on the cores that the listing needs.
    """
    cells = np.flatnonzero(touched)
    places = np.full(max(len(touched), later.max(initial=0) + 1) + 1, len(cells))
    places[cells], span = np.arange(len(cells)), len(cells) + 1
    ends = places[later[:: later.size * later.shape[1] // _MAX_PAIRS + 1]]
    pairs = np.bincount((ends[:, :, None] * span + ends[:, None]).ravel(), minlength=span**2)
    ties = pairs.reshape(span, span)[:-1, :-1] + 1e-9
    ties /= np.sqrt(np.outer(ties.diagonal(), ties.diagonal()))
    weights, placed = touched[cells] ** 0.25, np.bincount(places[moves].ravel(), minlength=span)
    crowded, chosen = (ties * placed[:-1]).sum(axis=1) * weights, []
    for _ in range(WINDOWS):
        near = (ties * ties[crowded.argmax()]).sum(axis=1)
        chosen.append(np.sort(np.argsort(-near * weights, kind="stable")[:size]))
        crowded *= (1 - near / near.max()) ** 2 + 1e-9
    return cells.take(np.array(chosen))
