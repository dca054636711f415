"""One slice as a graph on listed profiles. A profile is a node only at its first open cell.

Within a stretch a profile's pile depends on passive bits alone. So its successors are in the same
pile, and a pile goes through the whole stretch on one thread, and in that core's cache.
"""

import itertools
import math

import numpy as np

from tilework.engines.sweep import graphs, list_stores
from tilework.engines.sweep.graph_kernels import Graph
from tilework.engines.sweep.list_stores import Shares, Stores
from tilework.engines.sweep.lookahead import window_size
from tilework.engines.sweep.profile_list import ProfileIndex
from tilework.engines.sweep.slice_tables import SliceTables
from tilework.runtime.limits import tick

_SPARE_BITS = 1  # passive bits besides those that number the piles, so that piles come out even


class GraphBuilder:
    """Lists one slice. Each later listing adds what the new entries lead to, on new inner nodes."""

    def __init__(
        self, stores: Stores, tables: SliceTables, entry: ProfileIndex, exit: ProfileIndex
    ) -> None:
        self.stores, self.tables, self.entry, self.exit = stores, tables, entry, exit
        self._done, self._inner = np.zeros_like(entry.sizes), 0
        self._runs: list[tuple[int, int, bool]] = []  # and whether they leave the slice
        self._forks: list[list[int]] = []

    @property
    def is_complete(self) -> bool:
        return bool((self._done == self.entry.sizes).all())

    def extend(self) -> Graph:
        inputs, stores = self.entry.size, self.stores
        if not self.is_complete:
            self._list_new()
        runs = [(start, end, self._inner if leaves else 0) for start, end, leaves in self._runs]
        return Graph(
            *(inputs, self._inner, self.exit.size, len(runs)),
            np.array(runs, np.int64).reshape(-1, 3),
            np.array(self._forks, np.int64).reshape(-1, len(stores.lanes) + 1),
            *(stores.edges, stores.moves, self.tables.scales),
        )

    def _list_new(self) -> None:
        stores, tables = self.stores, self.tables
        # Each place across the front has about an equal share of a profile's bits.
        share = (math.log2(stores.piles) + _SPARE_BITS) / math.log2(self.entry.size + 1)
        firsts, deciding = tables.stretches(math.ceil(share * len(tables.cells)))
        stores.open_boxes(deciding)
        stores.enter(tables.entering, self.entry, self._done)
        self._done = self.entry.sizes.copy()
        for first, end in itertools.pairwise([*firsts, len(tables.cells)]):
            while first < end:
                first = self._visit(first, end)
        self._add(stores.leave(self.exit), leaves=True)

    def _visit(self, first: int, end: int) -> int:
        """Go on in a stretch, and return the next step.

        Few profiles go a cell at a time, since they may soon need threads and larger windows.
        """
        tick()
        stores, tables = self.stores, self.tables
        loads = stores.waiting(tables.cells[first:end])
        if sum(loads) < list_stores.THREAD_WORK:
            loads, end = stores.waiting([tables.cells[first]]), first + 1
        if size := sum(loads):
            cells = [tables.cell(step, window_size(size)) for step in range(first, end)]
            shares, named = stores.visit(cells, loads, self._inner)
            self._add(shares, leaves=False)
            self._inner += named
        return end

    def _add(self, shares: Shares, leaves: bool) -> None:
        runs = list(itertools.chain(*shares))
        if sum(end - start for start, end in runs) >= graphs.FORK_EDGES:
            counts = [*map(len, shares), *[0] * (len(self.stores.lanes) - len(shares))]
            self._forks.append(list(itertools.accumulate(counts, initial=len(self._runs))))
        self._runs += [(*run, leaves) for run in runs]
