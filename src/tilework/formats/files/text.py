"""From a path to bytes, and from bytes to text."""

import contextlib
import io
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from tilework.errors import InputError, LimitError
from tilework.numbers import quoted
from tilework.runtime.saving import refuse_output
from tilework.runtime.settings import current

MAX_FILE_BYTES = 64 * 10**6
NUMPY_MARK, ZIP_MARK, PNG_MARK = b"\x93NUMPY", b"PK\x03\x04", b"\x89PNG"
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\ufe0e\ufe0f\x1a"))
_remembered: ContextVar[dict[object, bytes]] = ContextVar("files read")


def exists(word: str | os.PathLike[str]) -> bool:
    """Whether a word names something to read. Pictures such as `..` and `./.` name folders."""
    if isinstance(word, str) and not current().files:
        return False
    return word == "-" or (os.path.exists(word) and not os.path.isdir(word))


@contextlib.contextmanager
def rereading() -> Iterator[None]:
    """Within this, a pipe or standard input gives the same bytes each time that it is read."""
    token = _remembered.set(_remembered.get({}))
    try:
        yield
    finally:
        _remembered.reset(token)


def read_file(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> tuple[bytes, str]:
    """A file's content, and its name for messages. `-` is standard input."""
    if isinstance(path, str) and not current().files:
        raise InputError(f"text such as {quoted(path)} names no file here; give a Path")
    remembered, source = _remembered.get({}), "standard input" if path == "-" else str(path)
    try:
        if (path, limit) not in remembered:
            with contextlib.ExitStack() as stack:
                file = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
                refuse_output(file)
                remembered[path, limit] = file.read(limit + 1)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {source}: {getattr(error, 'strerror', error)}") from None
    if len(remembered[path, limit]) > limit:
        raise LimitError(f"{source} is larger than the limit of {limit // 10**6} MB")
    return remembered[path, limit], source


def decode(data: bytes, source: str) -> str:
    import ftfy

    with contextlib.suppress(UnicodeError):
        text = unicodedata.normalize("NFC", ftfy.guess_bytes(data)[0].translate(_INVISIBLE))
        if not re.search(r"[\x00-\x08\x0e-\x1f]", text):
            return re.sub(r"[^\S\t\r\n ]", " ", text)
    raise InputError(f"{source} is not a text file or an xlsx sheet; save it as UTF-8 text")


def array_from(data: bytes, source: str) -> Any:
    """The array in a `.npy` file."""
    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header fails in many ways
        raise InputError(f"{source} is not a readable NumPy array ({error})") from None
