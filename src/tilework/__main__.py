"""The `tilework` command."""

import io
import os
import sys


def main() -> None:
    # No engine uses BLAS, whose threads take a while to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        from tilework.cli import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if status in (3, 130):
        sys.stderr.flush()
        os._exit(status)  # a kernel may still be running, and freeing gigabytes takes time
    sys.exit(status)


if __name__ == "__main__":
    main()
