"""A child process for long FLINT and SAT calls, which hear neither Ctrl-C nor a timeout."""

import ctypes
import os
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn, TypeVar, cast

from tilework.errors import LimitError
from tilework.runtime.limits import memory_limit, show_bytes, tick
from tilework.runtime.settings import resident_bytes

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Result = TypeVar("Result")
_PR_SET_PDEATHSIG = 1


def killable(work: Callable[[], Result], slow: bool = True) -> Result:
    """The result of `work`, which must not use threads. Quick work runs in this process."""
    if not slow or not hasattr(os, "fork"):
        return work()
    from multiprocessing import Pipe

    import psutil

    limit = memory_limit()
    reader, writer = Pipe(duplex=False)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the child uses no thread's locks
        child = os.fork()
    if not child:
        _answer(work, writer)
    try:
        writer.close()
        inherited, watched = resident_bytes(), psutil.Process(child)
        while not reader.poll(0.05):
            tick()
            if watched.memory_info().rss - inherited > limit:
                raise EOFError
        succeeded, outcome = reader.recv()
    except (EOFError, psutil.NoSuchProcess):
        raise LimitError(
            f"the work outgrew the memory limit of {show_bytes(limit)}; try a smaller board"
        ) from None
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        reader.close()
    if not succeeded:
        raise outcome
    return cast(Result, outcome)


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
