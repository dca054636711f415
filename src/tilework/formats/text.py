"""Files to text, whatever saved them."""

import codecs
import io
import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

from tilework.errors import InputError, LimitError

MAX_FILE_BYTES = 64 * 10**6
NUMPY_MARK = b"\x93NUMPY"
_MAX_SHEET_CELLS = 4 * 10**6
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_WHOLE_FLOAT = re.compile(r"(?<![^\s,;])([0-9]+)(?:\.0+)?(?:[eE]\+0+)?(?![^\s,;])")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\ufe0e\ufe0f\x1a")) | {0xA0: " ", 0x3000: " "}


class Line(NamedTuple):
    number: int
    text: str


def exists(word: str) -> bool:
    """Whether a word names something to read. Pictures such as `..` and `./.` name folders."""
    return os.path.exists(word) and not os.path.isdir(word)


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content; `-` is standard input."""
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


def decode(data: bytes, name: object) -> str:
    """The text of a file. A spreadsheet becomes lines of tab-separated fields."""
    if data.startswith(b"PK\x03\x04"):
        return _sheet_text(data, name)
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
    return [
        Line(number, _without_points(line))
        for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1)
        if not line.lstrip(' \t"').startswith("%")
    ]


def _without_points(line: str) -> str:
    """Numerical software writes 1 as 1.0 or 1.000e+00. A line of one word is left alone."""
    fields = re.split(r"[\s,;]+", line[:200].strip())[:2]
    if len(fields) < 2 or not re.search(r"[0-9](\.0|[eE]\+0)", line):
        return line
    return _WHOLE_FLOAT.sub(r"\1", line)


def _sheet_text(data: bytes, name: object) -> str:
    import warnings
    import zipfile

    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > 2 * MAX_FILE_BYTES:
                raise LimitError(f"{name} unpacks to more than {2 * MAX_FILE_BYTES // 10**6} MB")
            warnings.simplefilter("ignore")
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            sheets = {
                sheet.title: _sheet_lines(sheet, formulas[sheet.title], name)
                for sheet in values.worksheets
            }
    except (InputError, LimitError):
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise InputError(f"{name} is not a readable xlsx sheet ({error})") from None
    filled = [title for title, text in sheets.items() if text.strip()]
    if len(filled) > 1:
        raise InputError(f"{name} has several sheets in use ({', '.join(filled)}); keep one")
    return sheets[filled[0]] if filled else ""


def _sheet_lines(values: Any, formulas: Any, name: object) -> str:
    values.reset_dimensions()
    formulas.reset_dimensions()
    lines, size = [], 0
    rows = zip(values.iter_rows(), formulas.values, strict=False)
    for number, (row, typed) in enumerate(rows, start=1):
        size += len(row) + 1
        if size > _MAX_SHEET_CELLS:
            raise LimitError(f"{name} has more than the limit of {_MAX_SHEET_CELLS:,} sheet cells")
        for cell, source in zip(row, typed, strict=False):
            if source is not None and cell.value is None and cell.data_type == "n":
                raise InputError(f"{name}, line {number}: a formula has no saved value")
        fields = ["" if cell.value is None else " ".join(str(cell.value).split()) for cell in row]
        lines.append("\t".join(fields) + "\t")
    return "\n".join(lines)


def array_from(data: bytes, name: object) -> Any:
    """The array in a `.npy` file."""
    import numpy as np

    try:
        return np.load(io.BytesIO(data), allow_pickle=False)
    except Exception as error:  # a damaged header fails in many ways
        raise InputError(f"{name} is not a readable NumPy array ({error})") from None
