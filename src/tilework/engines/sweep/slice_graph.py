"""One slice as a graph on listed profiles. A profile is a node only at its first open cell."""

from collections.abc import Callable

import numpy as np

from tilework.arrays import I64
from tilework.engines.sweep import list_kernels as kernels
from tilework.engines.sweep.graph_kernels import Graph
from tilework.engines.sweep.list_kernels import PAGE, Branches, Delivery, Mail, Task, Windows
from tilework.engines.sweep.lookahead import NO_WINDOWS, window_size
from tilework.engines.sweep.profile_list import Frame, ProfileIndex
from tilework.engines.sweep.slice_tables import SliceTables
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime import machine
from tilework.runtime.limits import memory_limit, memory_used, out_of_memory, tick
from tilework.runtime.threads import spread

MAX_SHARDS = 32
_BRIEF_WORK = 500_000
THREAD_WORK = 6000  # profiles or edges; fewer are done before a second thread wakes


class Stores:
    """The memory that listing uses over and over. It is reserved at once, and taken as touched."""

    def __init__(self, frame: Frame, lanes: int, with_moves: bool, budget: float) -> None:
        """`budget` is the most edges that may be made."""
        words = int(min(memory_limit(), machine.free_bytes()) / 2.5 / 8) + (1 << 20)
        self.frame, self.lanes, self.with_moves = frame, lanes, with_moves
        self.edges, self.used = np.empty((words, 2), np.int32), 0
        self.moves = np.empty(words if with_moves else 0, np.int32)
        self._budget = budget
        self.scratch = ProfileIndex(frame.words, 1)
        self._pages = np.empty(words, np.int64)
        self._made = np.empty((lanes, (PAGE + 512) * (frame.words + 1)), np.int64)
        self._spare = np.zeros((lanes, 8), np.int64)
        self._spare[:, 1] = np.arange(lanes) * (words // lanes) + 1
        self._spare[:, 2] = self._spare[:, 1] + words // lanes - 1
        self.open_boxes(1)

    def open_boxes(self, shards: int) -> None:
        # Eight more than the boxes, so that lanes share no cache line.
        boxes = np.zeros((3, self.lanes, (self.frame.breadth + 1) * shards + 8), np.int64)
        self.shards, self._counts = shards, boxes[2, :, :-8].reshape(self.lanes, -1, shards)
        self.mail = packed(
            Mail(
                self.lanes,
                shards,
                boxes.shape[2],
                self._pages,
                boxes[0],
                boxes[1],
                boxes[2],
                self._spare,
            )
        )

    def _on_lanes(self, work: Callable[[int], int], size: int) -> list[int]:
        lanes = range(self.lanes)
        if size < THREAD_WORK:
            return list(map(work, lanes))
        if memory_used() + 16 * size > memory_limit():
            raise out_of_memory()
        return spread(work, lanes, brief=size < _BRIEF_WORK)

    def expand(
        self, index: ProfileIndex, done: I64, branches: Branches, windows: Windows, first_move: int
    ) -> None:
        view = packed(index.view)

        def work(lane: int) -> int:
            if lane >= len(done):
                return 1
            task = Task(lane, done, first_move, self._made[lane])
            return kernels.expand(self.frame.packing, branches, windows, view, self.mail, task)

        if not all(self._on_lanes(work, index.size - int(done.sum()))):
            raise out_of_memory()

    def deliver(self, cell: int, index: ProfileIndex, first_name: int) -> tuple[int, int]:
        """Add the profiles that wait at a cell to `index`. Returns where their edges lie."""
        counts, known, start = self._counts[:, cell].sum(axis=0), index.sizes.copy(), self.used
        starts = np.cumsum([start, *counts.tolist()])
        if (end := int(starts[-1])) == start:
            return start, end
        if end > self._budget:
            raise OverBudget
        if end > len(self.edges) or first_name + end - start >= 2**31:
            raise out_of_memory()
        fresh = int(index.reserve(counts))
        delivery = packed(
            Delivery(cell, fresh, starts, self.edges, int(self.with_moves), self.moves)
        )
        view, words = packed(index.view), self.frame.words

        def work(lane: int) -> int:
            return (
                kernels.number(view, self.mail, delivery, lane, words) if lane < self.shards else 0
            )

        self._on_lanes(work, end - start)
        kernels.name(view, self.mail, delivery, known, first_name, words)
        self.used = end
        return start, end


class GraphBuilder:
    """Lists one slice. If it is to `repeat`, each later listing adds what new entries lead to."""

    def __init__(
        self,
        stores: Stores,
        tables: SliceTables,
        entry: ProfileIndex,
        exit: ProfileIndex,
        repeat: bool,
    ) -> None:
        self.stores, self.tables, self.entry, self.exit = stores, tables, entry, exit
        self._done, self._inner = np.zeros_like(entry.sizes), 0
        self._indexes = [
            ProfileIndex(entry.words, stores.shards) if repeat else stores.scratch
            for _ in tables.cells
        ]
        self._runs: list[list[tuple[int, int]]] = [[] for _ in range(len(tables.cells) + 1)]

    @property
    def is_complete(self) -> bool:
        return bool((self._done == self.entry.sizes).all())

    def extend(self) -> Graph:
        stores, tables, inputs = self.stores, self.tables, self.entry.size
        stores.expand(self.entry, self._done, tables.entering, NO_WINDOWS, -1)
        self._done = self.entry.sizes.copy()
        for step, (cell, index) in enumerate(zip(tables.cells, self._indexes, strict=True)):
            tick()
            if index is stores.scratch:
                index.clear(stores.shards)
            known = index.sizes.copy()
            self._runs[step].append(stores.deliver(cell, index, self._inner))
            if fresh := index.size - int(known.sum()):
                self._inner += fresh
                windows = tables.windows(step, window_size(index.size))
                stores.expand(
                    index, known, tables.branches(step), windows, tables.first_moves[step]
                )
        self._runs[-1].append(stores.deliver(stores.frame.breadth, self.exit, self.exit.size))
        runs = [(*run, 0) for runs in self._runs[:-1] for run in runs]
        runs += [(*run, self._inner) for run in self._runs[-1]]
        table = np.array([run for run in runs if run[0] < run[1]], np.int64).reshape(-1, 3)
        return Graph(
            inputs,
            self._inner,
            self.exit.size,
            len(table),
            table,
            stores.edges,
            stores.moves,
            tables.scales,
        )
