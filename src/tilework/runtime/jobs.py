"""Independent pieces of work: in turn, on threads, or on a Dask cluster."""

import contextlib
import functools
import logging
import math
import queue
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tilework.errors import LimitError
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.limits import memory_limit, tick
from tilework.runtime.machine import private_bytes
from tilework.runtime.settings import Settings, current, using
from tilework.runtime.threads import spread

Item = TypeVar("Item")
_WORKER_SHARE = 0.8  # Dask pauses a worker at this share of its limit, and kills it at 0.95
_WORKER_BYTES = 130 * 10**6  # what a worker holds when idle, with the kernels loaded


def cluster_slots() -> int:
    """How many jobs the cluster runs at once; 0 without one."""
    return max(sum(worker["nthreads"] for worker in _workers()), 1) if current().client else 0


def job_memory() -> float:
    """What one job may take, here or on the cluster's smallest worker."""
    workers = _workers() if current().client else []
    return min([memory_limit(), *(_share(w["memory_limit"], w["nthreads"]) for w in workers)])


def _share(limit: int | None, threads: int) -> float:
    return max(_WORKER_SHARE * (limit or math.inf) - _WORKER_BYTES, 1e6) / threads


def _workers() -> list[dict[str, Any]]:
    client = current().client
    try:
        if client.status == "running":
            return list(client.sync(client.scheduler.identity, n_workers=-1)["workers"].values())
    except OSError:
        pass
    raise _lost_scheduler()


def _lost_scheduler() -> LimitError:
    return LimitError(
        "the connection to the cluster's scheduler is lost",
        "start it and run again; {checkpoint} keeps the jobs that finish",
    )


def run_jobs(
    work: Callable[[Item], Results],
    items: Sequence[Item],
    keep: Callable[[Results], None],
    stage: str,
    threaded: bool = False,
    local: bool = False,
) -> None:
    """Hand each item's results to `keep`. `work` must be pure, since a lost job runs again."""
    done = 0

    def finish(results: Results) -> None:
        nonlocal done
        keep(results)
        done += 1
        tick(stage, done / len(items))

    if current().client and items and not local:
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
    terms = (chosen.memory, chosen.timeout, time.time() + chosen.deadline - time.monotonic())
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    if not _workers():
        logging.getLogger("tilework").warning("the cluster has no workers; waiting for one")
    futures = [chosen.client.submit(_on_worker, work, item, *terms, pure=False) for item in items]
    try:
        for future in futures:
            future.add_done_callback(ended.put)
        for _ in futures:
            finish(_next_result(ended))
    except KilledWorker:
        raise LimitError("a job died with each worker it was given", "check their memory") from None
    except (CancelledError, OSError) as error:
        _workers()
        raise LimitError(f"the cluster dropped a job ({error})") from None
    finally:
        if chosen.client.status == "running":
            with contextlib.suppress(OSError):
                chosen.client.cancel(futures)


def _next_result(ended: "queue.SimpleQueue[Any]") -> Results:
    while True:
        tick()
        if current().client.status != "running":
            raise _lost_scheduler()
        try:
            future = ended.get(timeout=0.05)
            results: Results = future.result(timeout=0.5)
            return results
        except queue.Empty:
            continue
        except TimeoutError:  # its worker died with the result, which is being made again
            ended.put(future)


def _on_worker(
    work: Callable[[Item], Results],
    item: Item,
    memory: int | None,
    timeout: float | None,
    ends: float,
) -> Results:
    from distributed import get_worker

    worker = get_worker()
    threads = worker.state.nthreads
    share = min(_share(worker.memory_manager.memory_limit, threads), memory_limit() / threads)
    share = min(memory or math.inf, share)
    deadline = time.monotonic() + ends - time.time()
    # Jobs side by side share one process, so what the others take must not count against this one.
    before = private_bytes() + int(share * (threads - 1))
    with using(Settings(1, int(share), before, timeout, deadline)):
        return work(item)
