"""A child process for long FLINT and SAT calls, which hear neither Ctrl-C nor a timeout."""

import ctypes
import os
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NoReturn, TypeVar, cast

from tilework.errors import LimitError, TileworkError
from tilework.runtime import machine
from tilework.runtime.limits import (
    LIBRARY_BYTES,
    memory_limit,
    memory_used,
    naming_memory,
    out_of_memory,
    out_of_room,
    tick,
)

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_PR_SET_PDEATHSIG = 1


class Child(Generic[Result]):
    """`work`, begun in a child process. Where there is no fork, it waits for `result`."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self._work, self.pid = work, 0
        if hasattr(os, "fork"):
            from multiprocessing import Pipe

            self._reader, writer = Pipe(duplex=False)
            if not (pid := fork()):
                _answer(work, writer)
            self.pid = pid
            writer.close()

    def is_ready(self, wait: float = 0) -> bool:
        if self.pid and memory_used(self.pid) > memory_limit() + LIBRARY_BYTES:
            raise out_of_memory()
        return bool(self.pid) and self._reader.poll(wait)

    def result(self) -> Result:
        if not hasattr(os, "fork"):
            return self._work()
        try:
            while not self.is_ready(0.01):
                tick()
            succeeded, outcome = self._reader.recv()
        except (EOFError, OSError):
            succeeded, outcome = False, None
        finally:
            status = self.end()
        if not succeeded:
            raise outcome or death(status)
        return cast(Result, outcome)

    def end(self) -> int | None:
        pid, self.pid = self.pid, 0
        if not pid:
            return None
        self._reader.close()
        return _end(pid)


def killable(work: Callable[[], Result], slow: bool = True) -> Result:
    """The result of `work`, which must not use our threads. Quick work runs in this process."""
    return Child(work).result() if slow else work()


def fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the child uses no thread's locks
        return os.fork()


def _end(child: int) -> int | None:
    """Its wait status. Where SIGCHLD is ignored, the system has thrown that away."""
    try:
        ended, status = os.waitpid(child, os.WNOHANG)
        if not ended:
            os.kill(child, signal.SIGKILL)
            status = os.waitpid(child, 0)[1]
    except (ChildProcessError, ProcessLookupError):
        return None
    return status


def death(status: int | None) -> TileworkError:
    """The error for a child process that ended with no answer."""
    cause = "a child process ended with no answer"
    if machine.ulimit_rooms():  # libraries abort when they are refused memory
        return out_of_room(cause)
    if status is None or not os.WIFSIGNALED(status):
        return TileworkError(cause)
    name = signal.Signals(os.WTERMSIG(status)).name
    if name == "SIGKILL":
        return LimitError(
            f"{cause}, on SIGKILL: someone stopped it, or the machine ran out of memory"
        )
    return TileworkError(f"{cause}, on {name}")


def child_environment() -> dict[str, str]:
    """For a child Python that must import what this one does, from any working folder."""
    # Imports pass over entries that are not strings, such as a Path.
    folders = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str) and entry]
    home = str(Path(__file__).parents[2])
    if home not in folders:
        folders.append(home)
    return os.environ | {"PYTHONPATH": os.pathsep.join(folders)}


def die_with_parent() -> None:
    """Leave no orphan computing after a `kill -9`."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _answer(work: Callable[[], object], writer: "Connection") -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        die_with_parent()
        try:
            with naming_memory():
                writer.send((True, work()))
        except Exception as error:
            writer.send((False, error))
    finally:
        os._exit(0)
