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
_STALE = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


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
            # A writer that cannot compute stores zeros, and asks for all to be computed on opening.
            is_stale = bool(_STALE.search(archive.read("xl/workbook.xml")))
            texts = {}
            for sheet in (sheet for sheet in values.worksheets if sheet.title[:1] != "%"):
                rows = _rows(sheet, formulas[sheet.title], name, is_stale)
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


def _rows(values: Any, formulas: Any, name: str, is_stale: bool) -> list[list[str]]:
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows, size = [], 0
    for row, typed_row in zip(values.iter_rows(), formulas.iter_rows(), strict=False):
        _require_small(size := size + len(row) + 1, name)
        for cell, typed in zip(row, typed_row, strict=False):
            is_missing = is_stale or (cell.value is None and cell.data_type == "n")
            if cell.data_type == "e" or (typed.data_type == "f" and is_missing):
                fault = f"holds {cell.value}" if cell.data_type == "e" else "is not computed"
                advice = "open the file in a spreadsheet, put that right, and save it"
                raise InputError(f"{name}: the cell {typed.coordinate} {fault}", advice)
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
