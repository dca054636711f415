"""The `tilework` command as a process: its streams, its supervisor and its exit."""

import contextlib
import errno
import functools
import gc
import io
import os
import sys
from collections.abc import Callable
from typing import Any, NoReturn, TextIO


def main() -> NoReturn:
    """Run the command in a child process, and hold it to its limits."""
    # No engine uses BLAS, whose threads take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _mend_streams()
    work = functools.partial(_run, sys.argv[1:])
    if sys.argv[1:2] == ["serve"]:  # which watches its own workers
        work()
    try:
        from tilework.runtime.supervisor import supervise

        status = supervise(work)
    except KeyboardInterrupt:
        status = 130
    except Exception as error:
        from tilework.cli import ending

        message, status = ending(error)
        with contextlib.suppress(OSError):
            print(message, file=sys.stderr, flush=True)
    os._exit(status)


def _run(arguments: list[str]) -> NoReturn:
    _mend_streams()
    try:
        status = _imported()(arguments)
    except KeyboardInterrupt:
        status = 130
    except OSError:  # even the error's message could not be written
        status = 2
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            status = status or 2
    if status or "distributed" not in sys.modules:
        os._exit(status)  # a kernel may still be running, and freeing gigabytes takes time
    sys.exit()


def _mend_streams() -> None:
    sys.stdin = sys.stdin or _failing("r")
    sys.stdout, sys.stderr = _whole(sys.stdout), _whole(sys.stderr)


def _imported() -> Callable[..., int]:
    """Imports make no garbage, and looking for it would add a tenth to their time."""
    gc.disable()
    import tilework.cli.options

    gc.freeze()
    gc.enable()
    return tilework.cli.run


def _failing(mode: str) -> TextIO:
    """In place of a closed stream, one on which each use is an error."""
    return open(os.open(os.devnull, os.O_WRONLY if mode == "r" else os.O_RDONLY), mode)  # type: ignore[return-value]


class _WindowsPipe(io.FileIO):
    """Windows calls a write to a pipe with no reader an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            raise BrokenPipeError() if error.errno == errno.EINVAL else error from None


def _whole(stream: TextIO | None) -> TextIO:
    """A stream that writes all of a text, or raises. An unbuffered one may drop the end."""
    stream = stream or _failing("w")
    if isinstance(stream, io.TextIOWrapper):
        is_pipe = sys.platform == "win32" and not stream.isatty()
        if is_pipe or isinstance(stream.buffer, io.RawIOBase):
            raw = (_WindowsPipe if is_pipe else io.FileIO)(stream.fileno(), "w", closefd=False)
            # Windows would write to a pipe in a code page that has no box-drawing characters.
            is_unset = is_pipe and not os.environ.get("PYTHONIOENCODING")
            encoding = "utf-8" if is_unset else stream.encoding
            stream = io.TextIOWrapper(io.BufferedWriter(raw), encoding, line_buffering=True)
        # A label may hold letters that the terminal's encoding lacks.
        stream.reconfigure(errors="backslashreplace")
    return stream
