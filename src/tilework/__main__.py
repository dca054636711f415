"""The `tilework` command."""

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import TextIO


def main() -> None:
    # No engine uses BLAS, whose threads take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdin = sys.stdin or _failing("r")
    sys.stdout, sys.stderr = _whole(sys.stdout), _whole(sys.stderr)
    try:
        status = _imported()(sys.argv[1:], may_fork=True)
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


def _whole(stream: TextIO | None) -> TextIO:
    """A stream that writes all of a text, or raises. An unbuffered one may drop the end."""
    stream = stream or _failing("w")
    if isinstance(stream, io.TextIOWrapper):
        if isinstance(stream.buffer, io.RawIOBase):
            stream = open(stream.fileno(), "w", 1, stream.encoding, closefd=False)  # noqa: SIM115
        # A label may hold letters that the terminal's encoding lacks.
        stream.reconfigure(errors="backslashreplace")
    return stream


if __name__ == "__main__":
    main()
