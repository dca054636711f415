"""Connecting to a Dask cluster, or starting one on this machine."""

import contextlib
import logging
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from tilework.errors import InputError
from tilework.runtime import spill_folders
from tilework.runtime.limits import memory_limit, thread_count
from tilework.runtime.workers import WORKER_BYTES, WORKER_SHARE

SPILL_SHARE = 0.25  # of the memory limit, for results that are not yet on disk
_CONNECT_SECONDS = 5
_QUIET = {
    "threads_per_worker": 1,
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    "silence_logs": logging.CRITICAL,
}


def _dask(option: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            f"{option} needs Dask; install tilework with its extra, 'tilework[cluster]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # which would print tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
    return distributed


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    distributed = _dask("a cluster")
    cluster = _local(distributed) if address == "local" else None
    try:
        client = distributed.Client(
            cluster or address, timeout=_CONNECT_SECONDS, set_as_default=False
        )
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    try:
        yield client
    finally:
        client.close()
        if cluster:
            # Workers that are still counting would hold up an orderly close.
            for nanny in list(cluster.workers.values()):
                nanny.status = distributed.Status.closing_gracefully  # so it starts no new worker
                if nanny.pid:
                    with contextlib.suppress(psutil.Error):
                        psutil.Process(nanny.pid).kill()
            cluster.close()


def _local(distributed: Any) -> Any:
    workers = thread_count()
    each = max(memory_limit() // workers, 2**29)
    return distributed.LocalCluster(
        n_workers=workers, host="127.0.0.1", memory_limit=each, **_QUIET
    )


@contextlib.contextmanager
def spilling(folder: Path) -> Iterator[Any]:
    """A client of one worker inside this process, which keeps most of its results in `folder`."""
    distributed = _dask("spilling to disk")
    import dask

    limit = (memory_limit() + WORKER_BYTES) / WORKER_SHARE
    # The process's own size is for `tick` to judge, so Dask goes by the size of the results alone.
    config = {"memory.target": SPILL_SHARE * memory_limit() / limit, "profile.enabled": False}
    config |= {"memory.spill": False, "memory.pause": False}
    spill_folders.remove_orphans(folder)
    with contextlib.ExitStack() as stack:
        scratch = spill_folders.fresh(folder)
        stack.callback(shutil.rmtree, scratch, ignore_errors=True)
        with dask.config.set({f"distributed.worker.{key}": value for key, value in config.items()}):
            options = _QUIET | {
                "local_directory": str(scratch),
                "worker_dashboard_address": "127.0.0.1:0",
            }
            options |= {"n_workers": 1, "processes": False, "memory_limit": int(limit)}
            cluster = distributed.LocalCluster(**options)
        stack.enter_context(cluster)
        yield stack.enter_context(distributed.Client(cluster, set_as_default=False))
