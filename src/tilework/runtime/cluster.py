"""Connecting to a Dask cluster, or starting one on this machine."""

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

import psutil

from tilework.errors import InputError
from tilework.runtime.limits import memory_limit, thread_count

_CONNECT_SECONDS = 5


@contextlib.contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--cluster needs Dask; install tilework with its extra, 'tilework[cluster]'"
        ) from None
    for name in ("distributed", "distributed.client"):  # which would print tracebacks
        logging.getLogger(name).setLevel(logging.CRITICAL)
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
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        memory_limit=max(memory_limit() // workers, 2**29),
        silence_logs=logging.CRITICAL,
    )
