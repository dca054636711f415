"""The limits, held from outside: a command runs in a child process, and its parent only watches.

Work that calls `tick` stops by itself first. This catches all the rest, whatever it is doing.
"""

import contextlib
import os
import select
import signal
import time

from tilework.runtime import limits
from tilework.runtime.child import death, die_with_parent, fork
from tilework.runtime.limits import LIBRARY_BYTES, memory_limit, memory_used
from tilework.runtime.saving import is_draft
from tilework.runtime.settings import current

_GRACE_SECONDS = 0.75  # for the work to stop by itself, and save its checkpoints
_PREPARING_SECONDS = 20
_GRACE_BYTES = 16 * 10**6
_FASTEST_GROWTH = 2e10  # bytes a second


def supervise() -> None:
    """Returns in the child alone. The parent exits as the child does, or raises past a limit."""
    if not hasattr(os, "fork"):
        return
    chosen, most = current(), memory_limit() + LIBRARY_BYTES + _GRACE_BYTES
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    # These often go to both processes, so the child takes them from its parent alone.
    endings = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    heard = [kind for kind in endings if signal.signal(kind, signal.SIG_IGN) != signal.SIG_IGN]
    signal.signal(signal.SIGUSR1, signal.default_int_handler)
    ending, held = os.pipe()  # it closes when the child ends, which wakes the parent at once
    if not (child := fork()):
        die_with_parent()
        return
    os.close(held)
    received, deadline = signal.SIGINT, chosen.deadline

    def pass_on(kind: int, _: object) -> None:
        nonlocal received, deadline
        if kind != signal.SIGINT:
            received, deadline = signal.Signals(kind), min(deadline, time.monotonic())
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, signal.SIGUSR1)

    for kind in heard:
        signal.signal(kind, pass_on)
    while (ended := os.waitpid(child, os.WNOHANG))[0] == 0:
        grace = _PREPARING_SECONDS if limits.IS_PREPARING[0] else _GRACE_SECONDS
        late = time.monotonic() > deadline + grace
        if (room := most - memory_used(child)) < 0 or late:
            _stop(child)
            if chosen.spill:
                from tilework.runtime.spill_folders import remove_orphans

                remove_orphans(chosen.spill)
            if received != signal.SIGINT:
                break
            raise limits.out_of_time() if late else limits.out_of_memory()
        select.select([ending], [], [], min(max(room / _FASTEST_GROWTH, 0.002), 0.1))
    if received != signal.SIGINT:  # the sender expects it to end by that signal
        signal.signal(received, signal.SIG_DFL)
        signal.raise_signal(received)
    if os.WIFSIGNALED(ended[1]):
        raise death(ended[1])
    os._exit(os.WEXITSTATUS(ended[1]))


def _stop(child: int) -> None:
    """End the child and its own children, and remove any file that it had half written."""
    os.kill(child, signal.SIGSTOP)
    import psutil

    with contextlib.suppress(psutil.Error, OSError):
        process = psutil.Process(child)
        for file in process.open_files():
            if is_draft(file.path, child):
                os.unlink(file.path)
        for descendant in process.children(recursive=True):
            descendant.kill()
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
