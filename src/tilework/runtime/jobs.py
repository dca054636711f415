"""Independent pieces of work: in turn, on threads, or on a Dask cluster."""

import functools
import math
import queue
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, TypeVar

from tilework.errors import LimitError
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.limits import memory_limit, tick
from tilework.runtime.settings import Settings, current, resident_bytes, using
from tilework.runtime.threads import spread

Item = TypeVar("Item")


def cluster_slots() -> int:
    """How many jobs the cluster runs at once; 0 without one."""
    client = current().client
    return max(sum(client.nthreads().values()), 1) if client else 0


def on_this_machine() -> AbstractContextManager[None]:
    """For jobs that share too much to be sent to a cluster."""
    return using(replace(current(), client=None))


def run_jobs(
    work: Callable[[Item], Results],
    items: Sequence[Item],
    keep: Callable[[Results], None],
    stage: str,
    threaded: bool = False,
) -> None:
    """Hand each item's results to `keep`. `work` must be pure, since a lost job runs again."""
    done = 0

    def finish(results: Results) -> None:
        nonlocal done
        keep(results)
        done += 1
        tick(stage, done / len(items))

    if current().client and items:
        _on_cluster(work, items, finish)
    elif threaded:
        spread(lambda item: finish(work(item)), items)
    else:
        for item in items:
            with using(_as_part(stage, done, len(items))):
                results = work(item)
            finish(results)


def complete(
    ledger: Ledger, work: Callable[[Item], list[int]], jobs: Mapping[str, Item], stage: str
) -> list[list[int]]:
    """The result of each named job. Those that the ledger lacks are run, side by side."""
    missing = [job for job in jobs.items() if job[0] not in ledger.results]
    run_jobs(functools.partial(_named, work), missing, ledger.add, stage, threaded=True)
    return [ledger.results[name] for name in jobs]


def _named(work: Callable[[Item], list[int]], job: tuple[str, Item]) -> Results:
    return {job[0]: work(job[1])}


def _as_part(stage: str, done: int, total: int) -> Settings:
    """Settings under which one item's progress shows as a part of the whole."""
    report = current().progress
    if not report:
        return current()
    return replace(current(), progress=lambda _, part: report(stage, (done + (part or 0)) / total))


def _on_cluster(
    work: Callable[[Item], Results], items: Sequence[Item], finish: Callable[[Results], None]
) -> None:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    chosen = current()
    ends = time.time() + chosen.deadline - time.monotonic()
    terms = (chosen.memory, chosen.timeout, ends)
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    futures = [chosen.client.submit(_on_worker, work, item, *terms, pure=False) for item in items]
    try:
        for future in futures:
            future.add_done_callback(ended.put)
        left = len(futures)
        while left:
            try:
                future = ended.get(timeout=0.05)
                results = future.result(timeout=0.5)
            except queue.Empty:
                tick()
            except TimeoutError:  # its worker died with the result, which is being made again
                ended.put(future)
                tick()
            else:
                finish(results)
                left -= 1
    except (KilledWorker, CancelledError) as error:
        raise LimitError(f"the cluster lost a job for good ({error}); check its memory") from None
    finally:
        chosen.client.cancel(futures)


def _on_worker(
    work: Callable[[Item], Results],
    item: Item,
    memory: int | None,
    timeout: float | None,
    ends: float,
) -> Results:
    from distributed import get_worker

    worker = get_worker()
    share = min(worker.memory_manager.memory_limit or math.inf, memory_limit())
    share = min(memory or math.inf, share / worker.state.nthreads)
    deadline = time.monotonic() + ends - time.time()
    with using(Settings(1, int(share), resident_bytes(), timeout, deadline)):
        return work(item)
