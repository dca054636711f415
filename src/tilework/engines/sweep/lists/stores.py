"""The memory that listing uses over and over, and the threads that share its work.

Profiles are sorted into *piles* by a hash, and each thread, or *worker*, takes some piles.
"""

import contextlib
import gc
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from tilework.arrays import I64
from tilework.engines.sweep.lists import list_kernels as kernels
from tilework.engines.sweep.lists.list_kernels import (
    BATCH,
    BLOCK_END,
    LISTED,
    NAME_BLOCK,
    NAMED,
    NEXT_EDGE,
    Cell,
    Edges,
    PendingEdges,
    Task,
)
from tilework.engines.sweep.lists.profiles import Frame, ProfileIndex
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime import machine
from tilework.runtime.limits import memory_limit, memory_used, out_of_memory, thread_count
from tilework.runtime.threads import abandoned, spread

THREAD_WORK = 6000  # profiles or edges; fewer are done before a second thread wakes
CACHED_WORK = 4000  # profiles, whose successors stay in one core's cache
EDGE_BLOCK = 1 << 20
_BRIEF_WORK = 4_000_000
_MAX_WORKERS = 8
_in_use: "weakref.WeakSet[Stores]" = weakref.WeakSet()

Run = tuple[int, int]  # of edges
Shares = list[list[Run]]  # [worker]; no worker's edges depend on another's


class Worker:
    def __init__(self, frame: Frame, number: int) -> None:
        self.number, self.scratch = number, ProfileIndex(frame.words, 1)
        self.cursors = np.zeros(16, np.int64)  # so long that workers share no cache line
        batches = np.zeros((4, (2 * BATCH + 8) * frame.words), np.int64)
        self.task: Task = packed(Task._make([number, *batches, self.cursors]))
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

    def __init__(self, frame: Frame, with_moves: bool, is_repeatable: bool, budget: float) -> None:
        """`budget` is the most edges that may be made.

        Which rank a profile gets depends on the workers, unless the listing `is_repeatable`.
        """
        if _in_use:  # perhaps only as garbage, whose reserved addresses `ulimit -v` counts
            gc.collect()
        _in_use.add(self)
        workers = 2 if is_repeatable else min(thread_count(), _MAX_WORKERS)
        self._is_repeatable = is_repeatable
        words = int(min(memory_limit(), machine.free_bytes()) / 2.5 / 8) + (1 << 20)
        self.frame, self.with_moves, self._budget = frame, with_moves, budget
        self.edges = np.empty((words, 2), np.int32)
        self.moves = np.empty(words if with_moves else 0, np.int32)
        self.workers = [Worker(frame, number) for number in range(workers)]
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
        workers, share = len(self.workers), len(self._pages) // len(self.workers)
        # 8 words more than the boxes, so that workers share no cache line.
        boxes = np.zeros((3, workers, len(deciding) * self.piles + 8), np.int64)
        self._counts = boxes[2, :, :-8].reshape(workers, -1, self.piles)
        spare = np.zeros((workers, 8), np.int64)
        spare[:, 1] = np.arange(workers) * share + 1
        spare[:, 2] = spare[:, 1] + share - 1
        sizes = workers, self.piles, boxes.shape[2], self.frame.breadth
        self._pending = packed(PendingEdges._make([*sizes, deciding, self._pages, *boxes, spare]))

    def waiting(self, cells: list[int]) -> list[int]:
        """[pile] the records at some cells."""
        counts: list[int] = self._counts[:, cells].sum(axis=(0, 1)).tolist()
        return counts

    def _deal(self, loads: list[int]) -> list[list[int]]:
        """The piles of each worker: the heaviest first, each to the worker that has least."""
        piles = [pile for pile, load in enumerate(loads) if load]
        if sum(loads) < THREAD_WORK:
            return [piles]
        hands = [list[int]() for _ in self.workers[: len(piles)]]
        totals = [0] * len(hands)
        for pile in sorted(piles, key=lambda pile: -loads[pile]):
            worker = totals.index(min(totals))
            hands[worker].append(pile)
            totals[worker] += loads[pile]
        return list(map(sorted, hands))

    def _on_workers(
        self, work: Callable[[Worker, list[int]], object], hands: list[list[int]], size: int
    ) -> None:
        is_brief = size < _BRIEF_WORK
        if len(hands) == 1 and is_brief:
            work(self.workers[0], hands[0])
        else:
            spread(lambda at: work(self.workers[at], hands[at]), range(len(hands)), is_brief)

    def _make_room(self, worker: Worker, count: int) -> None:
        """For so many more edges. A worker fills a block at a time."""
        if worker.cursors[NEXT_EDGE] + count <= worker.cursors[BLOCK_END]:
            return
        self._require_budget()
        block = count + min(EDGE_BLOCK, len(self.edges) // (16 * len(self.workers)))
        with self._giving:
            start, self.used = self.used, self.used + block
        is_large = count >= THREAD_WORK
        if start + block > len(self.edges) or (
            is_large and memory_used() + 16 * count > memory_limit()
        ):
            raise out_of_memory()
        worker.move_to(start, start + block)

    def _require_budget(self) -> None:
        if self.listed > self._budget:
            raise OverBudget

    def _edges(self, first_name: int, workers: int) -> Edges:
        return packed(Edges(self.edges, int(self.with_moves), self.moves, first_name, workers))

    def enter(self, entering: Cell, index: ProfileIndex, done: I64) -> None:
        view, loads = packed(index.view), (index.sizes - done).tolist()

        def work(worker: Worker, hand: list[int]) -> None:
            if not kernels.enter(entering, view, done, self._pending, worker.task, _as_bits(hand)):
                raise out_of_memory()

        self._on_workers(work, self._deal(loads), sum(loads))

    def visit(self, cells: Sequence[Cell], loads: list[int], first_name: int) -> tuple[Shares, int]:
        """Returns the edges into the profiles at a stretch's cells, and the names they took."""
        hands = self._deal(loads)
        edges, pending = self._edges(first_name, len(hands)), self._pending
        handfuls = [deque(_handfuls(hand, loads)) for hand in hands]

        def work(worker: Worker, _: list[int]) -> None:
            worker.cursors[NAMED], scratch = 0, packed(worker.scratch.view)
            for piles in self._taken(worker, handfuls):
                for cell in cells:
                    if abandoned():
                        return
                    while wanted := kernels.visit(
                        cell, scratch, pending, edges, worker.task, piles
                    ):
                        if wanted < 0:
                            raise out_of_memory()
                        self._make_room(worker, wanted)
                        worker.scratch.reserve(np.array([2 * wanted]))
                        scratch = packed(worker.scratch.view)

        self._on_workers(work, hands, sum(loads) * len(cells))
        self._require_budget()
        workers = self.workers[: len(hands)]
        named = max(int(worker.cursors[NAMED]) for worker in workers)
        if len(workers) > 1:
            named = -(-named // NAME_BLOCK) * NAME_BLOCK * len(workers)
        return [worker.take_runs() for worker in workers], named

    def _taken(self, worker: Worker, handfuls: list[deque[int]]) -> Iterator[int]:
        """A worker's own piles, and then the last of those that slower workers have not begun."""
        others = [] if self._is_repeatable else handfuls
        for take in (handfuls[worker.number].popleft, *(other.pop for other in others)):
            with contextlib.suppress(IndexError):
                while True:
                    yield take()

    def leave(self, index: ProfileIndex) -> Iterator[Shares]:
        """Add the profiles that have crossed the slice to `index`. Yields the edges into them.

        Most are known already, or come several times. So it first tries the room that there is.
        """
        for may_grow in (False, True) if index.size else (True,):
            if any(loads := self.waiting([self.frame.breadth])):
                yield self._leave(index, loads, np.array(loads) * may_grow)

    def _leave(self, index: ProfileIndex, loads: list[int], more: I64) -> Shares:
        known = index.sizes.copy()
        # If the slots must be filled again, even a pile with no records has work.
        fresh, starts = int(index.reserve(more)), {}
        hands = self._deal([load + fresh for load in loads])
        view, edges, words = packed(index.view), self._edges(0, 1), self.frame.words

        def number(worker: Worker, hand: list[int]) -> None:
            self._make_room(worker, sum(loads[pile] for pile in hand))
            starts[worker] = int(worker.cursors[NEXT_EDGE])
            kernels.leave(view, fresh, self._pending, edges, worker.task, _as_bits(hand), words)

        def name(worker: Worker, hand: list[int]) -> None:
            kernels.name_outer(
                view, known, firsts, edges, worker.task, _as_bits(hand), starts[worker]
            )

        self._on_workers(number, hands, sum(loads))
        added = index.sizes - known
        firsts = known.sum() + added.cumsum() - added
        self._on_workers(name, hands, sum(loads))
        return [worker.take_runs() for worker in self.workers[: len(hands)]]


def _as_bits(piles: list[int]) -> int:
    return sum(1 << pile for pile in piles)


def _handfuls(hand: list[int], loads: list[int]) -> Iterator[int]:
    """A few piles at a time go through a whole stretch."""
    piles = load = 0
    for pile in hand:
        piles, load = piles | 1 << pile, load + loads[pile]
        if load >= CACHED_WORK or pile == hand[-1]:
            yield piles
            piles = load = 0
