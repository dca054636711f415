"""Writing a file so that it is either whole and new, or untouched."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tilework.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.draft")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save_file(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Save a file that a user asked for."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(path)
    try:
        # A device or a pipe is written to, never replaced.
        special = target.exists() and not target.is_file()
        with target.open("wb") if special else replacing(target) as file:
            file.write(data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
