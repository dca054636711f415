"""The sheets of an xlsx workbook, as lines of tab-separated fields."""

import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from tilework.errors import InputError, LimitError
from tilework.runtime.limits import tick

_MAX_CELLS, _MAX_BYTES = 4 * 10**6, 128 * 10**6
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z0-9:]+)""")


def sheet_texts(data: bytes, name: str) -> dict[str, str]:
    """The text of each sheet that is neither blank nor a comment, by title."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise LimitError(f"{name} unpacks to more than {_MAX_BYTES // 10**6} MB")
            warnings.simplefilter("ignore")
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            texts = {}
            for sheet in (sheet for sheet in values.worksheets if sheet.title[:1] != "%"):
                rows = _rows(sheet, formulas[sheet.title], name)
                # Read-only sheets do not list their merged ranges, and the others list every cell.
                for cells in _MERGED.findall(archive.read(sheet._worksheet_path)):
                    _fill_merged(rows, cells.decode(), name)
                texts[sheet.title] = "\n".join("\t".join(row) + "\t" for row in rows)
    except (InputError, LimitError):
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise
        raise InputError(f"{name} is not a readable xlsx sheet ({error})") from None
    return {title: text for title, text in texts.items() if text.strip()}


def _require_small(cells: int, name: str) -> None:
    tick()
    if cells > _MAX_CELLS:
        raise LimitError(f"{name} has more than the limit of {_MAX_CELLS:,} sheet cells")


def _rows(values: Any, formulas: Any, name: str) -> list[list[str]]:
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows, size = [], 0
    both = zip(values.iter_rows(), formulas.values, strict=False)
    for number, (row, typed) in enumerate(both, 1):
        _require_small(size := size + len(row) + 1, name)
        for cell, source in zip(row, typed, strict=False):
            if source is not None and cell.value is None and cell.data_type == "n":
                raise InputError(f"{name}, line {number}: a formula has no saved value")
        rows.append([" ".join(str("" if c.value is None else c.value).split()) for c in row])
    return rows


def _fill_merged(rows: list[list[str]], cells: str, name: str) -> None:
    """A merged range keeps its value at the top left. A mark fills it, and a title does not."""
    left, top, right, bottom = range_boundaries(cells)
    value = rows[top - 1][left - 1] if top <= len(rows) and left <= len(rows[top - 1]) else ""
    if re.fullmatch(r"\S|[0-9.]+|\w[0-9]+|True|False", value):
        _require_small(bottom * right, name)
        rows += ([] for _ in range(bottom - len(rows)))
        for row in rows[top - 1 : bottom]:
            row += [""] * (right - len(row))
            row[left - 1 : right] = [value] * (right - left + 1)
