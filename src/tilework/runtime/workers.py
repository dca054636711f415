"""A cluster's workers: what they have, and how a call runs on one under the caller's limits."""

import contextlib
import functools
import hashlib
import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tilework.errors import InputError, LimitError
from tilework.runtime import pages
from tilework.runtime.limits import memory_limit, tick
from tilework.runtime.machine import private_bytes
from tilework.runtime.settings import Settings, current, using

Result = TypeVar("Result")
WORKER_SHARE = 0.8  # Dask pauses a worker at this share of its limit, and kills it at 0.95
WORKER_BYTES = 130 * 10**6  # what a worker holds when idle, with the kernels loaded


def workers() -> dict[str, dict[str, Any]]:
    """By address. There are none without a cluster."""
    if not (client := current().client):
        return {}
    try:
        if client.status == "running":
            return dict(client.sync(client.scheduler.identity, n_workers=-1)["workers"])
    except OSError:
        pass
    raise lost_scheduler()


def wait_for_a_worker() -> None:
    """Wait until the cluster has one, and refuse any that runs another tilework."""
    if not workers():
        logging.getLogger("tilework").warning("the cluster has no workers; waiting for one")
    while not workers():
        tick()
        time.sleep(0.1)
    # A worker with another tilework may fail even to read the question.
    with contextlib.suppress(OSError):
        for address, digest in current().client.run(source_digest, on_error="return").items():
            if not isinstance(digest, OSError):  # which is a lost worker
                _require_same_source(digest, source_digest(), address)


@functools.cache
def source_digest() -> str:
    """A hash of this package's Python files."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()


def _require_same_source(theirs: object, ours: str, address: str) -> None:
    if theirs != ours:
        raise InputError(
            f"the worker at {address} does not run the same tilework as this program",
            "install one version everywhere, and start the workers again",
        )


def lost_scheduler() -> LimitError:
    return LimitError(
        "the connection to the cluster's scheduler is lost",
        "start it and run again; {checkpoint} keeps the work that is done",
    )


def cluster_slots() -> int:
    """How many jobs the cluster runs at once; 0 without one."""
    return (
        max(sum(worker["nthreads"] for worker in workers().values()), 1) if current().client else 0
    )


def job_memory() -> float:
    """What one job may take, here or on the cluster's smallest worker."""
    shares = (_share(worker["memory_limit"], worker["nthreads"]) for worker in workers().values())
    return min([memory_limit(), *shares])


def _share(limit: int | None, threads: int) -> float:
    return max(WORKER_SHARE * (limit or math.inf) - WORKER_BYTES, 1e6) / threads


class _Cancelled(Exception):
    """Nobody waits for the job any more."""


@dataclass(frozen=True)
class JobLimits:
    """The caller's limits, in a form that a worker can be sent."""

    threads: int
    memory: int | None
    timeout: float | None
    ends: float  # on the calendar's clock
    source: str  # the caller's digest, for a worker that has joined since the others were checked

    @classmethod
    def now(cls, threads: int = 1) -> "JobLimits":
        chosen = current()
        ends = time.time() + chosen.deadline - time.monotonic()
        return cls(threads, chosen.memory, chosen.timeout, ends, source_digest())

    def run_job(self, work: Callable[..., Result], *arguments: object) -> Result:
        """Call `work` on this worker, within these limits."""
        from distributed import get_worker

        worker = get_worker()
        _require_same_source(source_digest(), self.source, worker.address)
        if private_bytes() > (worker.memory_manager.memory_limit or math.inf) / 2:
            pages.give_back()
        jobs, task = worker.state.nthreads, worker.state.tasks.get(worker.get_current_task())
        share = min(_share(worker.memory_manager.memory_limit, jobs), memory_limit() / jobs)
        share = min(self.memory or math.inf, share)
        deadline = time.monotonic() + self.ends - time.time()
        # Jobs side by side share one process, so what the others take must not count against this.
        before = private_bytes() + int(share * (jobs - 1))

        def stop_if_cancelled() -> None:  # Dask marks a running job, but cannot end it
            if task and task.state == "cancelled":
                raise _Cancelled

        limits = self.threads, int(share), before, self.timeout, deadline
        with using(Settings(*limits, on_tick=stop_if_cancelled)):
            return work(*arguments)
