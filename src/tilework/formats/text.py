"""Files to text, whatever saved them."""

import codecs
import contextlib
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tilework.errors import InputError, LimitError, warn

Content = TypeVar("Content")
MAX_FILE_BYTES = 64 * 10**6
NUMPY_MARK = b"\x93NUMPY"
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WHOLE_FLOAT = re.compile(r"(?<![^\s,;])([0-9]+)(?:\.0+)?(?:[eE]\+0+)?(?![^\s,;])")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\ufe0e\ufe0f\x1a")) | {0xA0: " ", 0x3000: " "}
_remembered: ContextVar[dict[object, bytes]] = ContextVar("files read")


class Line(NamedTuple):
    number: int
    text: str


def exists(word: str) -> bool:
    """Whether a word names something to read. Pictures such as `..` and `./.` name folders."""
    return os.path.exists(word) and not os.path.isdir(word)


@contextlib.contextmanager
def rereading() -> Iterator[None]:
    """Within this, a pipe or standard input gives the same bytes each time that it is read."""
    token = _remembered.set(_remembered.get({}))
    try:
        yield
    finally:
        _remembered.reset(token)


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content; `-` is standard input."""
    remembered = _remembered.get({})
    if (path, limit) not in remembered:
        remembered[path, limit] = _read(path, limit)
    return remembered[path, limit]


def _read(path: str | os.PathLike[str], limit: int) -> bytes:
    too_large = LimitError(f"{path} is larger than the limit of {limit // 10**6} MB")
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        elif Path(path).stat().st_size > limit:
            raise too_large
        else:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise too_large
    return data


def parsed(data: bytes, name: str, parse: Callable[[str], Content]) -> Content:
    """What `parse` makes of a file's text. Of a workbook, it is the one sheet that can be read."""
    if not data.startswith(b"PK\x03\x04"):
        return parse(decode(data, name))
    from tilework.formats.workbooks import sheet_texts

    sheets = sheet_texts(data, name, 2 * MAX_FILE_BYTES)
    if len(sheets) <= 1:
        return parse("".join(sheets.values()))
    read, faults = {}, []
    for title, content in sheets.items():
        try:
            read[title] = parse(content)
        except InputError as error:
            faults.append(f"sheet {title!r} ({error})")
    if len(read) != 1:
        found = f"several sheets in use ({', '.join(read)}); keep one"
        raise InputError(f"{name} has {found if read else 'nothing to read in ' + faults[0]}")
    warn(f"{name} is read from its sheet {min(read)!r}, passing over {' and '.join(faults)}")
    return read[min(read)]


def decode(data: bytes, name: object) -> str:
    encoding = next((code for mark, code in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    for attempt in [encoding] if encoding else ["utf-8", "cp1252"]:
        try:
            text = data.decode(attempt).translate(_INVISIBLE)
        except UnicodeDecodeError:
            continue
        if not re.search(r"[\x00-\x08\x0e-\x1f]", text):
            return text
    raise InputError(f"{name} is not a text file or an xlsx sheet; save it as UTF-8 text")


def lines_of(text: str) -> list[Line]:
    """The numbered lines, without those that `%` makes comments."""
    if max(text.count("\n"), text.count("\r")) > 2 * 10**6:
        raise LimitError("the file has more lines than the limit of 2,000,000")
    lines = [
        Line(number, _without_points(line))
        for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1)
        if not line.lstrip(' \t"').startswith("%")
    ]
    return _inside_fences(lines) if "```" in text else lines


def _inside_fences(lines: list[Line]) -> list[Line]:
    """Of Markdown, the fenced lines and the settings. Each fence becomes an empty line."""
    fences = {line.number for line in lines if line.text.lstrip().startswith("```")}
    kept, inside = [], not fences
    for line in lines:
        if line.number in fences:
            inside = not inside
            kept.append(Line(line.number, ""))
        elif inside or re.match(r"\s*(cell|name|tiles|positions)\s*:", line.text, re.I):
            kept.append(line)
    return kept


def _without_points(line: str) -> str:
    """Numerical software writes 1 as 1.0 or 1.000e+00. A line of one word is left alone."""
    fields = re.split(r"[\s,;]+", line[:200].strip())[:2]
    if len(fields) < 2 or not re.search(r"[0-9](\.0|[eE]\+0)", line):
        return line
    return _WHOLE_FLOAT.sub(r"\1", line)


def array_from(data: bytes, name: object) -> Any:
    """The array in a `.npy` file."""
    import numpy as np

    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header fails in many ways
        raise InputError(f"{name} is not a readable NumPy array ({error})") from None
