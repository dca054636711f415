"""The one way to start a child process, and to hear from it.

Linux forks, which takes milliseconds. Windows cannot, and on macOS it is unsafe, so there a new
Python is sent the work. The command starts from here, so this imports little.
"""

import contextlib
import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

if TYPE_CHECKING:
    from subprocess import Popen

FORKS = sys.platform == "linux" and hasattr(os, "fork")
_PR_SET_PDEATHSIG = 1
_to_parent: int | None = None  # a pipe


class Process:
    """A child that runs `work`, which must end by exiting. It ignores Ctrl-C."""

    def __init__(self, work: Callable[[], NoReturn]) -> None:
        self._told: dict[str, bytes] = {}
        self._status: int | None = None
        self.has_ended = threading.Event()
        reading, writing = os.pipe()
        self._spawned = None if FORKS else _spawn(work, writing)
        self.pid = self._spawned.pid if self._spawned else _fork()
        if not self.pid:
            os.close(reading)
            _begin(writing)
            work()
        os.close(writing)
        threading.Thread(target=self._listen, args=(reading,), daemon=True).start()

    def _listen(self, reading: int) -> None:
        with open(reading, "rb") as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._told.update(pickle.load(pipe))
        self.has_ended.set()

    def told(self, name: str) -> Any:
        """What it last told under this name, or None."""
        return pickle.loads(self._told[name]) if name in self._told else None

    def end(self) -> int:
        """Kill it if it still runs. Gives its exit status, or minus the signal that ended it."""
        if self._status is None:
            self._status = 0  # where SIGCHLD is ignored, the system keeps none
            with contextlib.suppress(ChildProcessError, ProcessLookupError, PermissionError):
                if not self.has_ended.is_set():
                    os.kill(self.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
                self._status = self._spawned.wait() if self._spawned else _waited(self.pid)
        return self._status


def tell(name: str, value: object) -> None:
    """Pass a value to the parent's `told`, if this is a child."""
    if _to_parent is not None:
        with open(_to_parent, "wb", closefd=False) as pipe:
            pipe.write(pickle.dumps({name: pickle.dumps(value)}))


def python_running(module: str) -> tuple[list[str], dict[str, str]]:
    """The command and environment for a Python that imports what this one does, from any folder."""
    # Imports pass over entries that are not strings, such as a Path.
    folders = [os.path.abspath(entry) for entry in sys.path if isinstance(entry, str) and entry]
    home = os.path.abspath(os.path.join(__file__, *[os.pardir] * 3))
    python, added = sys.executable, {"PYTHONPATH": os.pathsep.join(dict.fromkeys([*folders, home]))}
    if sys.platform == "win32":  # a venv's python.exe is a launcher, whose memory tells nothing
        python, added["__PYVENV_LAUNCHER__"] = vars(sys)["_base_executable"], python
    return [python, "-P", *["-O"] * sys.flags.optimize, "-m", module], os.environ | added


def die_with_parent() -> None:
    """Leave no orphan computing after a `kill -9`. Off Linux, a deaf call first runs to its end."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    else:
        threading.Thread(target=_exit_after, args=(os.getppid(),), daemon=True).start()


def give_way(niceness: int) -> None:
    """Lower this process's priority."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(niceness)


def _exit_after(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


def _fork() -> int:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # the child uses no thread's locks
        return os.fork()


def _waited(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _spawn(work: Callable[[], NoReturn], writing: int) -> "Popen[bytes]":
    import subprocess

    import cloudpickle

    pickled, (receiving, sending) = cloudpickle.dumps(work), os.pipe()
    command, environment = python_running(__name__)
    ends = [receiving, writing]
    inherited: dict[str, Any] = {"pass_fds": ends}
    if sys.platform == "win32":
        import msvcrt

        ends = list(map(msvcrt.get_osfhandle, ends))
        for end in ends:
            os.set_handle_inheritable(end, True)
        inherited = {"close_fds": False}
    child = subprocess.Popen([*command, *map(str, ends)], env=environment, **inherited)
    os.close(receiving)
    with contextlib.suppress(OSError), open(sending, "wb") as pipe:  # a death is told later
        pipe.write(pickled)
    return child


def _begin(writing: int) -> None:
    global _to_parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.set_inheritable(writing, False)
    if _to_parent is not None:
        os.close(_to_parent)
    _to_parent = writing
    die_with_parent()


def _run_spawned() -> None:
    ends = list(map(int, sys.argv[1:]))
    if sys.platform == "win32":
        import msvcrt

        ends = [msvcrt.open_osfhandle(end, 0) for end in ends]
    _begin(ends[1])
    with open(ends[0], "rb") as pipe:
        pickled = pipe.read()  # all at once, so that the parent does not wait for imports
    pickle.loads(pickled)()


if __name__ == "__main__":
    from tilework.runtime import process  # the copy that the work will tell through

    process._run_spawned()
