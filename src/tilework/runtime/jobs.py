"""Independent pieces of work: in turn, on threads, or on a Dask cluster."""

import contextlib
import functools
import queue
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tilework.errors import LimitError
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.limits import tick
from tilework.runtime.settings import current, using
from tilework.runtime.threads import spread
from tilework.runtime.workers import JobLimits, lost_scheduler, wait_for_a_worker, workers

Item = TypeVar("Item")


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
            with as_part(stage, done, len(items)):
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


def as_part(stage: str, done: float, total: float) -> contextlib.AbstractContextManager[None]:
    """Within this, progress shows as one more part of a whole."""
    if not (report := current().progress):
        return contextlib.nullcontext()
    return using(
        replace(current(), progress=lambda _, part: report(stage, (done + (part or 0)) / total))
    )


def _on_cluster(
    work: Callable[[Item], Results], items: Sequence[Item], finish: Callable[[Results], None]
) -> None:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    chosen = current()
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    wait_for_a_worker()
    futures = [
        chosen.client.submit(JobLimits.now().run_job, work, item, pure=False) for item in items
    ]
    try:
        for future in futures:
            future.add_done_callback(ended.put)
        for _ in futures:
            finish(_next_result(ended))
    except KilledWorker:
        raise LimitError("a job died with each worker it was given", "check their memory") from None
    except (CancelledError, OSError) as error:
        workers()
        raise LimitError(f"the cluster dropped a job ({error})") from None
    finally:
        if chosen.client.status == "running":
            with contextlib.suppress(OSError):
                chosen.client.cancel(futures)


def _next_result(ended: "queue.SimpleQueue[Any]") -> Results:
    while True:
        tick()
        if current().client.status != "running":
            raise lost_scheduler()
        try:
            future = ended.get(timeout=0.05)
            results: Results = future.result(timeout=0.5)
            return results
        except queue.Empty:
            continue
        except TimeoutError:  # its worker died with the result, which is being made again
            ended.put(future)
