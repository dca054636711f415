"""One slice as a graph on listed profiles. A profile is a node only at its first open cell.

Profiles are sorted into *piles* by a hash, and each thread, or *lane*, takes some piles. Within a
stretch the hash is of passive bits alone, so a profile's successors stay in that core's cache.
"""

import itertools
import math
from collections.abc import Callable

import numpy as np

from tilework.arrays import I64
from tilework.engines.sweep import list_kernels as kernels
from tilework.engines.sweep.graph_kernels import Graph
from tilework.engines.sweep.list_kernels import BATCH, NAME_BLOCK, Edges, Mail, Task
from tilework.engines.sweep.lookahead import window_size
from tilework.engines.sweep.profile_list import Frame, ProfileIndex
from tilework.engines.sweep.slice_tables import SliceTables
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime import machine
from tilework.runtime.limits import memory_limit, memory_used, out_of_memory, tick
from tilework.runtime.threads import spread

MAX_PILES = 32
THREAD_WORK = 6000  # profiles or edges; fewer are done before a second thread wakes
_BRIEF_WORK = 500_000
_SPARE_BITS = 1  # passive bits besides those that number the piles, so that piles come out even
_EDGE_BLOCK = 1 << 21

Run = tuple[int, int]  # of edges


class Stores:
    """The memory that listing uses over and over. It is reserved at once, and taken as touched."""

    def __init__(self, frame: Frame, lanes: int, with_moves: bool, budget: float) -> None:
        """`budget` is the most edges that may be made."""
        words = int(min(memory_limit(), machine.free_bytes()) / 2.5 / 8) + (1 << 20)
        self.frame, self.lanes, self.with_moves, self._budget = frame, lanes, with_moves, budget
        self.edges = np.empty((words, 2), np.int32)
        self.moves = np.empty(words if with_moves else 0, np.int32)
        self._scratch = [ProfileIndex(frame.words, 1) for _ in range(lanes)]
        self._pages = np.empty(words, np.int64)
        self._batches = np.zeros((lanes, 4, (2 * BATCH + 8) * frame.words), np.int64)
        # Rows of 16 words, and 8 more than the boxes, so that lanes share no cache line.
        self._cursors = np.zeros((lanes, 16), np.int64)
        self.listed, self.piles = 0, 1
        self.forget_edges()

    def forget_edges(self) -> None:
        self.used, self._cursors[:], self._block_ends = 0, 0, [0] * self.lanes

    def open_boxes(self, deciding: I64) -> None:
        lanes, share = self.lanes, len(self._pages) // self.lanes
        boxes = np.zeros((3, lanes, len(deciding) * self.piles + 8), np.int64)
        self._counts = boxes[2, :, :-8].reshape(lanes, -1, self.piles)
        spare = np.zeros((lanes, 8), np.int64)
        spare[:, 1] = np.arange(lanes) * share + 1
        spare[:, 2] = spare[:, 1] + share - 1
        sizes = lanes, self.piles, boxes.shape[2]
        self._mail = packed(Mail._make([*sizes, deciding, self._pages, *boxes, spare]))

    def waiting(self, cells: list[int]) -> I64:
        """[pile] the records at some cells."""
        counts: I64 = self._counts[:, cells].sum(axis=(0, 1))
        return counts

    def deal(self, loads: I64) -> list[I64]:
        """The piles of each lane: the heaviest first, each to the lane that has least."""
        lanes = min(self.lanes, len(loads)) if loads.sum() >= THREAD_WORK else 1
        hands, totals = [list[int]() for _ in range(lanes)], [0] * lanes
        for pile in np.argsort(-loads, kind="stable").tolist():
            lane = totals.index(min(totals))
            hands[lane].append(pile)
            totals[lane] += int(loads[pile]) + 1
        return [np.array(sorted(hand), np.int64) for hand in hands]

    def _tasks(self, cell: int, hands: list[I64]) -> list[Task]:
        return [
            Task._make([lane, cell, len(hand), hand, *self._batches[lane], cursors])
            for (lane, hand), cursors in zip(enumerate(hands), self._cursors, strict=False)
        ]

    def _on_lanes(self, work: Callable[[Task], int], tasks: list[Task], size: int) -> list[int]:
        if size < THREAD_WORK:
            return list(map(work, tasks))
        if memory_used() + 16 * size > memory_limit():
            raise out_of_memory()
        return spread(work, tasks, brief=size < _BRIEF_WORK)

    def _room_for_edges(self, counts: I64, hands: list[I64], first_name: int) -> list[int]:
        """Where each lane's edges will start. A lane fills a block at a time."""
        self.listed += int(counts.sum())
        if self.listed > self._budget:
            raise OverBudget
        for lane, hand in enumerate(hands):
            if self._cursors[lane, 0] + (count := int(counts[hand].sum())) > self._block_ends[lane]:
                block = count + min(_EDGE_BLOCK, len(self.edges) // (16 * self.lanes))
                self._cursors[lane, 0], self.used = self.used, self.used + block
                self._block_ends[lane] = self.used
        if (
            self.used > len(self.edges)
            or first_name + len(hands) * int(counts.sum()) >= 2**31 - 2**16
        ):
            raise out_of_memory()
        starts: list[int] = self._cursors[: len(hands), 0].tolist()
        return starts

    def _edges(self, first_name: int, lanes: int) -> Edges:
        return packed(Edges(self.edges, int(self.with_moves), self.moves, first_name, lanes))

    def _runs(self, starts: list[int]) -> list[Run]:
        return list(zip(starts, self._cursors[:, 0].tolist(), strict=False))

    def enter(self, tables: SliceTables, index: ProfileIndex, done: I64) -> None:
        view, loads = packed(index.view), index.sizes - done

        def work(task: Task) -> int:
            return kernels.enter(tables.entering, view, done, self._mail, task)

        if not all(self._on_lanes(work, self._tasks(0, self.deal(loads)), int(loads.sum()))):
            raise out_of_memory()

    def visit(
        self, tables: SliceTables, step: int, hands: list[I64], first_name: int
    ) -> tuple[list[Run], int]:
        """Returns the edges into the profiles at one cell, and how many names those took."""
        counts = self.waiting([tables.cells[step]])
        if not (size := int(counts.sum())):
            return [], 0
        starts = self._room_for_edges(counts, hands, first_name)
        cell, edges = tables.cell(step, window_size(size)), self._edges(first_name, len(hands))
        for scratch, hand in zip(self._scratch, hands, strict=False):
            scratch.reserve(np.array([2 * counts[hand].max()]))
        self._cursors[:, 1] = 0

        def work(task: Task) -> int:
            return kernels.visit(cell, self._scratch[task.lane].view, self._mail, edges, task)

        if not all(self._on_lanes(work, self._tasks(tables.cells[step], hands), size)):
            raise out_of_memory()
        named = int(self._cursors[:, 1].max())
        if len(hands) > 1:
            named = -(-named // NAME_BLOCK) * NAME_BLOCK * len(hands)
        return self._runs(starts), named

    def leave(self, index: ProfileIndex) -> list[Run]:
        """Add the profiles that have crossed the slice to `index`. Returns the edges into them."""
        counts, known = self.waiting([self.frame.breadth]), index.sizes.copy()
        if not (size := int(counts.sum())):
            return []
        hands, fresh = self.deal(counts), int(index.reserve(counts))
        starts, edges = self._room_for_edges(counts, hands, index.size), self._edges(0, 1)
        view, tasks = packed(index.view), self._tasks(self.frame.breadth, hands)

        def number(task: Task) -> int:
            return kernels.leave(view, fresh, self._mail, edges, task, self.frame.words)

        def name(task: Task) -> int:
            return kernels.name_outer(view, known, firsts, edges, task, starts[task.lane])

        self._on_lanes(number, tasks, size)
        added = index.sizes - known
        firsts = known.sum() + added.cumsum() - added
        self._on_lanes(name, tasks, size)
        return self._runs(starts)


class GraphBuilder:
    """Lists one slice. Each later listing adds what the new entries lead to, on new inner nodes."""

    def __init__(
        self, stores: Stores, tables: SliceTables, entry: ProfileIndex, exit: ProfileIndex
    ) -> None:
        self.stores, self.tables, self.entry, self.exit = stores, tables, entry, exit
        self._done, self._inner = np.zeros_like(entry.sizes), 0
        self._runs: list[tuple[int, int, bool]] = []  # and whether they leave the slice

    @property
    def is_complete(self) -> bool:
        return bool((self._done == self.entry.sizes).all())

    def extend(self) -> Graph:
        inputs = self.entry.size
        if not self.is_complete:
            self._list_new()
        runs = [(start, end, self._inner if leaves else 0) for start, end, leaves in self._runs]
        table = np.array([run for run in runs if run[0] < run[1]], np.int64).reshape(-1, 3)
        sizes = inputs, self._inner, self.exit.size, len(table)
        return Graph(*sizes, table, self.stores.edges, self.stores.moves, self.tables.scales)

    def _list_new(self) -> None:
        stores, tables = self.stores, self.tables
        # Each place across the front has about an equal share of a profile's bits.
        share = (math.log2(stores.piles) + _SPARE_BITS) / math.log2(self.entry.size + 1)
        firsts, deciding = tables.stretches(math.ceil(share * len(tables.cells)))
        stores.open_boxes(deciding)
        stores.enter(tables, self.entry, self._done)
        self._done = self.entry.sizes.copy()
        for first, end in itertools.pairwise([*firsts, len(tables.cells)]):
            hands = stores.deal(stores.waiting(tables.cells[first:end]))
            for step in range(first, end):
                tick()
                runs, named = stores.visit(tables, step, hands, self._inner)
                self._runs += [(*run, False) for run in runs]
                self._inner += named
        self._runs += [(*run, True) for run in stores.leave(self.exit)]
