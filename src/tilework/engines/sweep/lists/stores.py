"""The memory that listing uses over and over, and the threads that share its work.

Profiles are sorted into *piles* by a hash, and a thread takes a *handful* of piles at a time.
Which rank a profile gets depends on the threads, so no answer may depend on that.
"""

import itertools
import threading
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tilework.arrays import I64
from tilework.engines.sweep.lists import list_kernels as kernels
from tilework.engines.sweep.lists.list_kernels import BLOCK_END, LISTED, NEXT_EDGE, Cell, Job, Piles
from tilework.engines.sweep.lists.profiles import Frame, ProfileIndex
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime import limits, machine
from tilework.runtime.threads import abandoned, spread

THREAD_WORK = 6000  # profiles or edges; fewer are done before a second thread wakes
CACHED_WORK = 4000  # profiles, whose successors stay in one core's cache
EDGE_BLOCK = 1 << 20
_BRIEF_WORK = 4_000_000
_LEAST_HANDFULS = 16

Run = tuple[int, int]  # of edges
Shares = list[list[Run]]  # [handful]; no handful's edges depend on another's


class Worker:
    """What a thread works in, while it has a handful."""

    def __init__(self, frame: Frame, number: int) -> None:
        self.scratch = ProfileIndex(frame.words, 1)
        self.cursors = np.zeros(16, np.int64)  # so long that workers share no cache line
        batches = np.zeros((4, (2 * kernels.BATCH + 8) * frame.words), np.int64)
        self.task = packed(kernels.Task._make([number, *batches, self.cursors]))
        self._runs, self._start = list[Run](), 0

    def move_to(self, start: int, end: int) -> None:
        """Write the next edges in another block."""
        self._runs = self.take_runs()
        self.cursors[NEXT_EDGE], self.cursors[BLOCK_END], self._start = start, end, start

    def take_runs(self) -> list[Run]:
        """The edges that it has written since it was last asked."""
        runs, end = self._runs, int(self.cursors[NEXT_EDGE])
        if end > self._start:
            runs.append((self._start, end))
        self._runs, self._start = [], end
        return runs


class Stores:
    """Its arrays are reserved at once, and taken as they are touched."""

    def __init__(self, frame: Frame, with_moves: bool, budget: float) -> None:
        """`budget` is the most edges that may be made."""
        words = int(min(limits.memory_limit(), machine.free_bytes()) / 2.5 / 8) + (1 << 20)
        self.frame, self.with_moves, self._budget = frame, with_moves, budget
        self.edges = np.empty((words, 2), np.int32)
        self.moves = np.empty(words if with_moves else 0, np.int32)
        self.workers = [Worker(frame, number) for number in range(limits.running_threads())]
        self._pages, self._giving = np.empty(words, np.int64), threading.Lock()
        self.used, self.piles = 0, 1

    @property
    def listed(self) -> int:
        return sum(int(worker.cursors[LISTED]) for worker in self.workers)

    def is_little(self, records: int) -> bool:
        return records < THREAD_WORK

    def forget_edges(self) -> None:
        self.used = 0
        for worker in self.workers:
            worker.move_to(0, 0)

    def open_boxes(self, deciding: I64) -> None:
        workers = len(self.workers)
        # 8 words more than the boxes, so that workers share no cache line.
        boxes = np.zeros((3, workers, len(deciding) * self.piles + 8), np.int64)
        self._counts = boxes[2, :, :-8].reshape(workers, -1, self.piles)
        spare = np.zeros((workers + 1, 8), np.int64)
        spare[-1, :2] = 1, len(self._pages)
        sizes = workers, self.piles, boxes.shape[2], self.frame.breadth
        fields = *sizes, deciding, self._pages, *boxes, spare
        self._pending = packed(kernels.PendingEdges._make(fields))

    def waiting(self, cells: list[int]) -> list[int]:
        """[pile] the records at some cells."""
        counts: list[int] = self._counts[:, cells].sum(axis=(0, 1)).tolist()
        return counts

    def _share_out(
        self, work: Callable[[Worker, Piles], object], loads: list[int], cells: int = 1
    ) -> Shares:
        """`work` on each handful, for so many cells. Returns the edges that each has written."""
        idle, size = list(self.workers), sum(loads) * cells

        def take(piles: Piles) -> list[Run]:
            work(worker := idle.pop(), piles)
            runs = worker.take_runs()
            idle.append(worker)
            return runs

        if self.is_little(sum(loads)):
            return [take(Piles(0, len(loads)))]
        most = min(len(self.workers), 1 + size // THREAD_WORK)
        return spread(take, list(_handfuls(loads)), size < _BRIEF_WORK, most)

    def _make_room(self, worker: Worker, count: int) -> None:
        """For so many more edges. A worker fills a block at a time."""
        if worker.cursors[NEXT_EDGE] + count <= worker.cursors[BLOCK_END]:
            return
        self._require_budget()
        block = count + min(EDGE_BLOCK, len(self.edges) // (16 * len(self.workers)))
        with self._giving:
            start, self.used = self.used, self.used + block
        is_full = count >= THREAD_WORK and limits.memory_used() + 16 * count > limits.memory_limit()
        if is_full or start + block > len(self.edges):
            raise limits.out_of_memory()
        worker.move_to(start, start + block)

    def _require_budget(self) -> None:
        if self.listed > self._budget:
            raise OverBudget

    def _edges(self, named: I64) -> kernels.Edges:
        return packed(kernels.Edges(self.edges, int(self.with_moves), self.moves, named))

    def enter(self, entering: Cell, index: ProfileIndex, done: I64) -> None:
        shared = packed(index.view), self._pending, self._edges(done)

        def work(worker: Worker, piles: Piles) -> None:
            if not kernels.enter(entering, Job(*shared, worker.task, piles), done):
                raise limits.out_of_memory()

        self._share_out(work, (index.sizes - done).tolist())

    def visit(self, cells: Sequence[Cell], loads: list[int], named: I64) -> Shares:
        """Returns the edges into the profiles at a stretch's cells. `named` counts their names."""
        edges, pending = self._edges(named), self._pending

        def work(worker: Worker, piles: Piles) -> None:
            job = packed(Job(worker.scratch.view, pending, edges, worker.task, piles))
            for cell in itertools.takewhile(lambda _: not abandoned(), cells):
                while wanted := kernels.visit(cell, job):
                    if wanted < 0:
                        raise limits.out_of_memory()
                    self._make_room(worker, wanted)
                    worker.scratch.reserve(np.array([2 * wanted]))
                    job = packed(Job(worker.scratch.view, pending, edges, worker.task, piles))

        shares = self._share_out(work, loads, len(cells))
        self._require_budget()
        return shares

    def leave(self, index: ProfileIndex) -> Iterator[Shares]:
        """Add the profiles that have crossed the slice to `index`. Yields the edges into them.

        Most are known already, or come several times. So it first tries the room that there is.
        """
        for may_grow in (False, True) if index.size else (True,):
            if any(loads := self.waiting([self.frame.breadth])):
                yield self._leave(index, loads, np.array(loads) * may_grow)

    def _leave(self, index: ProfileIndex, loads: list[int], more: I64) -> Shares:
        known, fresh, written = index.sizes.copy(), int(index.reserve(more)), dict[Piles, Run]()
        shared = packed(index.view), self._pending, self._edges(known)

        def number(worker: Worker, piles: Piles) -> None:
            self._make_room(worker, sum(loads[piles.first : piles.end]))
            start = int(worker.cursors[NEXT_EDGE])
            kernels.leave(Job(*shared, worker.task, piles), fresh, self.frame.words)
            written[piles] = start, int(worker.cursors[NEXT_EDGE])

        def name(worker: Worker, piles: Piles) -> None:
            kernels.name_outer(Job(*shared, worker.task, piles), known, firsts, *written[piles])

        shares, added = self._share_out(number, loads), index.sizes - known
        firsts = known.sum() + added.cumsum() - added
        self._share_out(name, loads)
        return shares


def _handfuls(loads: list[int]) -> Iterator[Piles]:
    """A few piles at a time go through a whole stretch."""
    first, load, enough = 0, 0, min(CACHED_WORK, max(sum(loads) / _LEAST_HANDFULS, CACHED_WORK / 4))
    for end, more in enumerate(loads, 1):
        if (load := load + more) >= enough or end == len(loads):
            yield Piles(first, end)
            first, load = end, 0
