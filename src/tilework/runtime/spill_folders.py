"""The folder in which one process keeps its shards, inside the one that the user names."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

from tilework.errors import InputError


def _prefix() -> str:
    return f"tilework-shards-{socket.gethostname()}-"  # other machines may share the folder


def checked(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep shards in {folder}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot keep shards in {folder}: it is read-only")
    return folder


def fresh(folder: Path) -> Path:
    return Path(tempfile.mkdtemp(prefix=f"{_prefix()}{os.getpid()}-", dir=checked(folder)))


def remove_orphans(folder: Path) -> None:
    """A process that is killed cannot remove its own."""
    import psutil

    for path in folder.glob(f"{_prefix()}*-*"):
        pid = path.name.removeprefix(_prefix()).partition("-")[0]
        if pid.isdecimal() and not psutil.pid_exists(int(pid)):
            shutil.rmtree(path, ignore_errors=True)
