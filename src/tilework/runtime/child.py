"""A child process for long FLINT and SAT calls, which hear neither Ctrl-C nor a timeout."""

import ctypes
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar, cast

from tilework.errors import LimitError, TileworkError
from tilework.runtime.limits import LIBRARY_BYTES, memory_limit, memory_used, out_of_memory, tick

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_PR_SET_PDEATHSIG = 1
_awaited: ContextVar[tuple["Connection", ...]] = ContextVar("awaited children", default=())


def awaited_children() -> tuple["Connection", ...]:
    """Where the answers will come that callers further up are waiting for."""
    return _awaited.get()


def killable(work: Callable[[], Result], slow: bool = True) -> Result:
    """The result of `work`, which must not use threads. Quick work runs in this process."""
    if not slow or not hasattr(os, "fork"):
        return work()
    from multiprocessing import Pipe

    limit = memory_limit() + LIBRARY_BYTES
    reader, writer = Pipe(duplex=False)
    if not (child := fork()):
        _answer(work, writer)
    token = _awaited.set((*_awaited.get(), reader))
    try:
        writer.close()
        while not reader.poll(0.01):
            tick()
            if memory_used(child) > limit:
                raise out_of_memory()
        succeeded, outcome = reader.recv()
    except (EOFError, OSError):
        succeeded, outcome = False, None
    finally:
        _awaited.reset(token)
        reader.close()
        status = _end(child)
    if not succeeded:
        raise outcome or death(status)
    return cast(Result, outcome)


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
            writer.send((True, work()))
        except Exception as error:
            writer.send((False, error))
    finally:
        os._exit(0)
