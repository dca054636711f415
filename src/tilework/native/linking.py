"""Object code as a shared library, which the system loads far sooner than LLVM can be imported.

It takes Linux and a C compiler. Wherever a step fails, LLVM loads the object code instead.
"""

import contextlib
import ctypes
import functools
import itertools
import sys
from pathlib import Path

# The code has absolute addresses, as LLVM's loader wants. `notext` lets the system fill them in.
_LINK = ["cc", "-shared", "-Wl,-z,notext", "-Wl,-z,noexecstack"]
_FEATURES = ("flags", "Features")
_MODEL = ("vendor_id", "cpu family", "model", "model name", "CPU implementer", "CPU part")


def link(code: Path) -> None:
    """Leave a library beside a file of object code, if one can be made."""
    import subprocess

    library, is_made = code.with_suffix(".so"), False
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            is_made = not subprocess.run([*_LINK, "-o", library, code]).returncode
    if not is_made:
        library.unlink(missing_ok=True)


def opened(library: Path) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(str(library.absolute()))
    except OSError:
        return None


@functools.cache
def processor_description() -> list[str] | None:
    """The system's lines on the model and its features, so that LLVM need not be asked."""
    try:
        with open("/proc/cpuinfo") as file:
            first_core = list(itertools.takewhile(str.strip, file))
    except OSError:
        return None
    lines = {line.split(":")[0].strip(): line for line in first_core}
    if not any(name in lines for name in _FEATURES):
        return None
    return [lines[name] for name in (*_MODEL, *_FEATURES) if name in lines]
