"""Writing a file so that it is either whole and new, or untouched."""

import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO

from tilework.errors import InputError
from tilework.runtime.process import tell

Place = str | os.PathLike[str] | IO[bytes]
_outputs: ContextVar[tuple[str, ...]] = ContextVar("files to be written", default=())


@contextmanager
def reserved(paths: Iterable[str]) -> Iterator[None]:
    """Within this, the files are outputs: no two are the same, and none is read as input."""
    outputs = _outputs.get()
    for path in (path for path in paths if not _is_special(path)):
        if os.path.realpath(path) in map(os.path.realpath, outputs):
            raise InputError(f"two outputs would be saved as {path}", "give each its own name")
        outputs += (path,)
    token = _outputs.set(outputs)
    try:
        yield
    finally:
        _outputs.reset(token)


def refuse_output(file: BinaryIO) -> None:
    """Refuse to read a file that an output would replace."""
    for path in _outputs.get():
        with suppress(OSError):  # which means that one of them is no file yet
            if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
                raise InputError(
                    f"{path} is an input, and would be lost", "save under another name"
                )


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on disk."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name[:50]}.{os.getpid()}-{os.urandom(4).hex()}.draft")
    tell("draft", draft)  # a parent that has to kill this process removes it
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


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now what could not be saved after the work."""
    target = Path(os.path.realpath(path))
    try:
        if target.is_dir():
            fault = "it is a folder"
        elif target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            fault = "it is read-only"
        elif _is_special(path):
            return
        elif not target.parent.is_dir():
            fault = f"there is no folder {Path(path).parent}"
        elif not os.access(target.parent, os.W_OK):
            fault = "its folder is read-only"
        else:
            return
    except OSError as error:
        fault = str(error.strerror)
    raise InputError(f"cannot write {path}: {fault}")


def _is_special(path: str | os.PathLike[str]) -> bool:
    """A device or a pipe is written to, never replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


@dataclass(frozen=True)
class _InFormat:
    """A place to save to, which poses as a name with the ending of its format."""

    place: Place
    format: str

    def __fspath__(self) -> str:
        return f"a file.{self.format}"

    __str__ = __fspath__


def destination(place: Place, format: str | None) -> str | os.PathLike[str]:
    """For `save_file`, which then takes an open file, or a name with no ending, too."""
    if isinstance(place, str | os.PathLike) and format is None:
        return place
    if isinstance(place, io.TextIOBase) or not (
        isinstance(place, str | os.PathLike) or hasattr(place, "write")
    ):
        raise InputError("save needs a name, or a file that is open for binary writing")
    name = place if isinstance(place, str | os.PathLike) else str(getattr(place, "name", ""))
    ending = Path(name).suffix.lower()[1:]
    if not (format := (format or ending).lower().removeprefix(".")):
        raise InputError("this file's name does not tell its format", "give {format}")
    if name is place and ending not in ("", format):
        raise InputError(f"{name} would hold {format}; end its name so, or leave out the format")
    return _InFormat(place, format)


def save_file(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Save a file that a user asked for."""
    data = content.encode() if isinstance(content, str) else content
    place = path.place if isinstance(path, _InFormat) else path
    if not isinstance(place, str | os.PathLike):
        place.write(data)
        return
    require_writable(place)
    try:
        with open(place, "wb") if _is_special(place) else replacing(Path(place)) as file:
            file.write(data)
    except OSError as error:
        raise InputError(f"cannot write {place}: {error.strerror}") from None
