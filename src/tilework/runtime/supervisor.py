"""The limits, held from outside: a command runs in a child process, and its parent only watches.

Work that calls `tick` stops by itself first. This catches all the rest, whatever it is doing. The
parent imports little until it must act, so that the command starts as soon as it would alone.
"""

import contextlib
import functools
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import NoReturn

from tilework.runtime.process import Process, tell

_GRACE_SECONDS = 0.75  # for the work to stop by itself, and save its checkpoints
_PREPARING_SECONDS = 20
_GRACE_BYTES = 16 * 10**6
_FASTEST_GROWTH = 2e10  # bytes a second
# Endings often go to both processes, so the child takes them from its parent alone, as this
# signal. Windows has none to spare, and its console gives Ctrl-C to both.
_HALT = getattr(signal, "SIGUSR1", signal.SIGINT)
_ENDINGS = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def supervise(command: Callable[[], NoReturn]) -> int:
    """The command's exit status. Past a limit that it has declared, this raises."""
    if hasattr(signal, "SIGCHLD"):
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    heard = [kind for kind in _ENDINGS if signal.signal(kind, signal.SIG_IGN) != signal.SIG_IGN]
    child = Process(functools.partial(_hearing, command, signal.SIGINT in heard))
    received: int = 0
    ending_since = math.inf

    def pass_on(kind: int, _: object) -> None:
        nonlocal received, ending_since
        if kind != signal.SIGINT:
            ending_since = min(ending_since, time.monotonic())
        received = kind if received in (0, signal.SIGINT) else received
        if _HALT != signal.SIGINT:
            with contextlib.suppress(ProcessLookupError):
                os.kill(child.pid, _HALT)

    for kind in heard:
        signal.signal(kind, pass_on)
    try:
        _watch(child, lambda: ending_since)
    finally:
        status = child.end()
        if received not in (0, signal.SIGINT):  # the sender expects it to end by that signal
            signal.signal(received, signal.SIG_DFL)
            signal.raise_signal(received)
    if status < 0 and not received:
        from tilework.runtime.child import death

        raise death(status)
    return 130 if status < 0 else status


def declare_limits() -> None:
    """Have the parent hold this process to the limits that are now set."""
    from tilework.runtime import limits
    from tilework.runtime.settings import current

    chosen, room = current(), limits.memory_limit() + limits.LIBRARY_BYTES + _GRACE_BYTES
    tell("too large", limits.out_of_memory())
    tell("too late", chosen.timeout and limits.out_of_time())
    tell("spill", chosen.spill)
    tell("limits", (chosen.deadline, (chosen.memory_before or 0) + room))


def _hearing(command: Callable[[], NoReturn], hears_ctrl_c: bool) -> NoReturn:
    if hears_ctrl_c or _HALT != signal.SIGINT:
        signal.signal(_HALT, signal.default_int_handler)
    command()


def _watch(child: Process, ending_since: Callable[[], float]) -> None:
    """Returns once the child has ended."""
    pause = 0.1
    while not child.has_ended.wait(pause):
        from tilework.runtime.machine import private_bytes

        deadline, most = child.told("limits") or (math.inf, math.inf)
        grace = _PREPARING_SECONDS if child.told("preparing") else _GRACE_SECONDS
        is_late = time.monotonic() > min(deadline, ending_since()) + grace
        if (room := most - private_bytes(child.pid)) < 0 or is_late:
            _stop(child)
            raise child.told("too late" if is_late else "too large") or KeyboardInterrupt
        pause = min(max(room / _FASTEST_GROWTH, 0.002), 0.1 if most < math.inf else 0.01)


def _stop(child: Process) -> None:
    """End the child and its own children, and remove what it had half written."""
    if sys.platform != "win32":  # or it would grow during the import
        os.kill(child.pid, signal.SIGSTOP)
    import psutil

    with contextlib.suppress(psutil.Error):
        for descendant in psutil.Process(child.pid).children(recursive=True):
            descendant.kill()
    child.end()
    if draft := child.told("draft"):
        with contextlib.suppress(OSError):
            os.unlink(draft)
    if spill := child.told("spill"):
        from tilework.runtime.spill_folders import remove_orphans

        remove_orphans(spill)
