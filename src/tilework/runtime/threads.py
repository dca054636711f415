"""Work on several threads, while the caller stays awake for Ctrl-C and the timeout."""

import contextvars
import os
import queue
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from tilework.runtime.limits import running_threads, tick

Item = TypeVar("Item")
Result = TypeVar("Result")

_idle: list["queue.SimpleQueue[Callable[[], None]]"] = []
_local = threading.local()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def spread(
    work: Callable[[Item], Result], items: Sequence[Item], brief: bool = False, most: int = 0
) -> list[Result]:
    """`work` on each item, on as many threads as the settings and `most` allow.

    The caller takes a share of `brief` work, and is deaf meanwhile. Nested calls run in line.
    """
    if not items or getattr(_local, "stop", None):
        return [work(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = iter(range(len(items)))
    stop = threading.Event()
    ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def drain() -> None:
        _local.stop = stop
        for index in waiting:
            if stop.is_set():
                return
            results[index] = work(items[index])

    running = min(running_threads(), len(items), most or len(items)) - (1 if brief else 0)
    try:
        for _ in range(running):
            _start(drain, ended.put)
        if brief:
            drain()
        while running:
            try:
                failure = ended.get(timeout=0.05)
            except queue.Empty:
                tick()
                continue
            if failure:
                raise failure
            running -= 1
    finally:
        stop.set()
        _local.stop = None
    return results


def off_the_main_thread(work: Callable[[], Result]) -> Result:
    """The result of a short call, for python-sat, which takes over Ctrl-C on the main thread."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as executor:  # which waits, so no solver is freed while it runs
        return executor.submit(work).result()


def abandoned() -> bool:
    """Whether the caller of the `spread` that runs this thread has left."""
    stop: threading.Event | None = getattr(_local, "stop", None)
    return stop is not None and stop.is_set()


def _start(job: Callable[[], None], report: Callable[[BaseException | None], None]) -> None:
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = queue.SimpleQueue()
        # Daemons, unlike an executor's threads, do not hold up an interrupted program.
        threading.Thread(target=_serve, args=(inbox,), daemon=True).start()
    context = contextvars.copy_context()

    def run() -> None:
        failure = None
        try:
            context.run(job)
        except BaseException as error:
            failure = error
        _idle.append(inbox)
        report(failure)

    inbox.put(run)


def _serve(inbox: "queue.SimpleQueue[Callable[[], None]]") -> None:
    while True:
        inbox.get()()
