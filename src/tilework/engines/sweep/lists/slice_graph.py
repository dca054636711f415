"""One slice as a graph on listed profiles. A profile is a node only at its first open cell.

Within a stretch a profile's pile depends on passive bits alone. So its successors are in the same
pile, and a pile goes through the whole stretch on one thread, and in that core's cache.
"""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from tilework.arrays import Mask
from tilework.engines.sweep.lists.graph_kernels import SHIFT, STARTS_PHASE, STARTS_SHARE, Graph
from tilework.engines.sweep.lists.lookahead import window_size
from tilework.engines.sweep.lists.profiles import ProfileIndex
from tilework.engines.sweep.lists.slice_tables import SliceTables
from tilework.engines.sweep.lists.stores import Shares, Stores
from tilework.runtime.limits import tick

_SPARE_BITS = 1  # passive bits besides those that number the piles, so that piles come out even


@dataclass
class _Layer:
    """What one listing added to a graph."""

    position: int  # in slices, from the start of the run
    runs: list[tuple[int, int, int, int]] = field(default_factory=list)  # with 1 if they leave


class GraphBuilder:
    """Lists one slice. Each later listing adds what the new entries lead to, on new inner nodes."""

    def __init__(
        self, stores: Stores, tables: SliceTables, entry: ProfileIndex, exit: ProfileIndex
    ) -> None:
        self.stores, self.tables, self.entry, self.exit = stores, tables, entry, exit
        self._done, self._inner = np.zeros_like(entry.sizes), np.zeros(1, np.int64)
        self._layers: list[_Layer] = []
        self._arrivals = {0: 0}  # the position at which the exits from each name on were first met

    @property
    def is_complete(self) -> bool:
        return bool((self._done == self.entry.sizes).all())

    def extend(self, position: int) -> None:
        self._arrivals[self.exit.size] = position + 1
        self._layers.append(_Layer(position))
        if not self.is_complete:
            self._list_new()

    def return_period(self) -> int:
        """The greatest common divisor of the slices after which the last layer met exits again."""
        if len(self._arrivals) == 1:
            return 0
        layer, is_met = self._layers[-1], np.zeros(self.exit.size + 1, dtype=bool)
        for start, end, leaves, _ in layer.runs:
            if leaves:
                is_met[self.stores.edges[start:end, 1].astype(np.intp)] = True
        are_met = np.logical_or.reduceat(is_met, list(self._arrivals)).tolist()
        arrivals = itertools.compress(self._arrivals.values(), are_met)
        return math.gcd(*(layer.position + 1 - arrival for arrival in arrivals))

    def exits_at(self, position: int, period: int) -> Mask:
        """[name] whether it was first met a multiple of `period` slices before this position."""
        are_due = [_divides(period, position - arrival) for arrival in self._arrivals.values()]
        return np.repeat(are_due, np.diff([*self._arrivals, self.exit.size]))

    def graph(self, position: int = 0, period: int = 1) -> Graph:
        """Of the layers listed a multiple of `period` slices from this position."""
        layers = (layer for layer in self._layers if _divides(period, position - layer.position))
        runs = np.array([run for layer in layers for run in layer.runs], np.int64).reshape(-1, 4)
        runs[:, SHIFT] *= (inner := int(self._inner[0]))
        sizes = int(self._done.sum()), inner, self.exit.size, len(runs)
        return Graph(*sizes, runs, self.stores.edges, self.stores.moves, self.tables.scales)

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
        for shares in stores.leave(self.exit):
            self._add(shares, leaves=True)

    def _visit(self, first: int, end: int) -> int:
        """Go on in a stretch, and return the next step.

        Few profiles go a cell at a time, since they may soon need threads and larger windows.
        """
        tick()
        stores, tables = self.stores, self.tables
        loads = stores.waiting(tables.cells[first:end])
        if stores.is_little(sum(loads)):
            loads, end = stores.waiting([tables.cells[first]]), first + 1
        if size := sum(loads):
            window = window_size(size, tables.steps[0].moves.shape[1])
            cells = [tables.cell(step, window) for step in range(first, end)]
            self._add(stores.visit(cells, loads, self._inner), leaves=False)
        return end

    def _add(self, shares: Shares, leaves: bool) -> None:
        start = STARTS_PHASE
        for runs in filter(None, shares):
            self._layers[-1].runs += [
                (*run, leaves, 0 if at else start) for at, run in enumerate(runs)
            ]
            start = STARTS_SHARE


def _divides(period: int, slices: int) -> bool:
    """A period of 0 means that nothing has come again yet."""
    return slices % period == 0 if period else slices == 0
