"""Tasks whose results stay on the workers that made them, and the watch over those workers."""

import contextlib
import functools
import itertools
import logging
import shutil
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any, TypeVar

from tilework.errors import LimitError
from tilework.runtime import cluster
from tilework.runtime.limits import show_bytes, thread_count
from tilework.runtime.settings import current, using
from tilework.runtime.threads import abandoned, spread
from tilework.runtime.workers import JobLimits, wait_for_a_worker, workers

Result = TypeVar("Result")
Future = Any  # Dask's
WATCH_SECONDS = 0.5
STALL_SECONDS = 120  # that a worker may stay paused for lack of memory
_LEAST_DISK = 2**26
_MAX_LOSSES = 4
_MORE_DISK = "make room there and run again; {checkpoint} keeps the work that is done"


class WorkerLost(Exception):
    """Results are gone with it."""


class Team:
    """The workers that were there when it began. Each task is given to one, by its number."""

    def __init__(self, threads: int, disk: float) -> None:
        """Each task takes `threads`, and the results may need `disk` bytes in all."""
        wait_for_a_worker()
        self._client, self._addresses = current().client, sorted(workers())
        self.size, self.tasks = len(self._addresses), 0
        self._terms, self._disk = JobLimits.now(threads), disk / self.size
        self._calls = itertools.count()
        self._futures: weakref.WeakSet[Future] = weakref.WeakSet()
        self._watched, self._outer_tick = time.monotonic(), current().on_tick
        self._running_at = dict.fromkeys(self._addresses, self._watched)

    def map(
        self, worker: int, work: Callable[..., object], *columns: Sequence[Any]
    ) -> list[Future]:
        """As the built-in `map`. A future among the arguments stands for its result."""
        run, place = functools.partial(self._terms.run_job, work), self._addresses[worker]
        name = getattr(work, "func", work).__name__  # under which Dask shows and times it
        # First come, first served. Dask would mix the calls, and so read spilled inputs often.
        options = {"workers": place, "key": name, "pure": False, "priority": -next(self._calls)}
        futures = self._kept(lambda: self._client.map(run, *columns, **options))
        self.tasks += len(futures)
        return futures

    def _kept(self, make: Callable[[], list[Future]]) -> list[Future]:
        """The caller may leave while they are being made, and then nobody else would free them."""

        def keep() -> list[Future]:
            self._futures.update(futures := make())
            if abandoned():
                self.release()
            return futures

        return self._call(keep)

    def submit(self, worker: int, work: Callable[..., object], *futures: Future) -> Future:
        return self.map(worker, work, *([future] for future in futures))[0]

    def wait(self, futures: Sequence[Future]) -> None:
        def check() -> None:
            for future in futures:
                if failure := future.exception():
                    raise failure
                if future.status != "finished":
                    raise WorkerLost

        self._call(check)

    def fetch(self, future: Future) -> Any:
        return self._call(future.result)

    def send(self, worker: int, value: object) -> Future:
        places = [self._addresses[worker]]
        return self._kept(lambda: self._client.scatter([value], workers=places, hash=False))[0]

    def _call(self, work: Callable[[], Result]) -> Result:
        """On another thread, so that this one keeps the watch."""
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            return spread(lambda _: work(), [None])[0]
        except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
            self.require_disk(_LEAST_DISK)
            raise WorkerLost from error

    def watch(self) -> None:
        """Called at each tick."""
        if self._outer_tick:
            self._outer_tick()
        if time.monotonic() < self._watched + WATCH_SECONDS:
            return
        self._watched, present = time.monotonic(), workers()
        for address in self._addresses:
            if address not in present:
                raise WorkerLost
            if present[address]["status"] != "paused":
                self._running_at[address] = self._watched
            elif self._running_at[address] < self._watched - STALL_SECONDS:
                raise LimitError(
                    f"the worker at {address} is out of memory, and cannot spill to its disk",
                    "use more or larger workers",
                )
        if self._disk or min(self._running_at.values()) < self._watched:
            self.require_disk(_LEAST_DISK)

    def require_disk(self, size: float | None = None) -> None:
        """By default, each worker's share of what the results may need."""
        size = self._disk if size is None else size
        workers()  # which tells if the scheduler is lost
        disks = self._client.run(_disk_of, on_error="ignore") if size else {}
        for folder, free in disks.values():
            if free < size:
                raise LimitError(
                    f"the disk of {folder} is too full for the shards: it has {show_bytes(free)} "
                    f"free, and they need {show_bytes(max(size, self._disk))}",
                    _MORE_DISK,
                )

    def release(self) -> None:
        """Dask then stops the tasks. Its `cancel` fails on a chain with released links."""
        for future in list(self._futures):
            future.release()


def _disk_of(dask_worker: Any) -> tuple[str, int]:
    folder = dask_worker.local_directory
    return folder, shutil.disk_usage(folder).free


@contextlib.contextmanager
def _gathered(disk: float) -> Iterator[Team]:
    """The cluster's workers, or else one here that spills to the folder in the settings."""
    outer = current()
    with contextlib.ExitStack() as stack:
        if outer.spill and not outer.client:
            client = stack.enter_context(cluster.spilling(outer.spill))
            stack.enter_context(using(replace(outer, client=client)))
        team = Team(1 if outer.client else thread_count(), disk)
        stack.callback(team.release)
        team.require_disk()
        with using(replace(current(), on_tick=team.watch)):
            yield team


def with_team(work: Callable[[Team], Result], disk: float, go_back: Callable[[], int]) -> Result:
    """When a worker is lost, `go_back` returns to the last checkpoint, and says how far that is."""
    losses: list[int] = []
    while not losses or losses.count(losses[-1]) < _MAX_LOSSES:
        with contextlib.suppress(WorkerLost), _gathered(disk) as team:
            return work(team)
        losses.append(go_back())
        where = "the last checkpoint" if losses[-1] else "the start"
        logging.getLogger("tilework").warning("a worker was lost; the pass goes back to %s", where)
    raise LimitError(
        f"workers were lost {_MAX_LOSSES} times with no progress kept",
        "check their memory, and use {checkpoint}",
    )
