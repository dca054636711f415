"""A grid of integers that is shaped like a board."""

import os
import re
from typing import Any

import numpy as np

from tilework.arrays import Cell
from tilework.errors import InputError
from tilework.formats.files import lines, text
from tilework.formats.pictures import bare
from tilework.formats.readings import Ambiguous
from tilework.geometry.board import Board
from tilework.geometry.shapes import show_cell
from tilework.numbers import plural, read_integer

Row = tuple[str, list[Any]]  # where it stands, and its entries
_BLANKS = ("", ".", "_", "-", "#", None)
_ONE_OR_A_THOUSAND = re.compile(  # 2.000 and 2,000 are 2 in some countries, and 2000 in others
    r"(?<![\w.])[1-9][0-9]{0,2}\.000(?![\w.])|(?<![\w.,])[1-9][0-9]{0,2},000(?![\w.,])"
)


def read_numbers(source: Any, board: Board) -> dict[Cell, int]:
    """From a path, an array or nested lists. A row has an entry for each position, or each cell."""
    is_path = isinstance(source, str | os.PathLike)
    name, rows = _in_file(source) if is_path else _in_data(source, "the values")
    places = list(np.ndindex(board.mask.shape[:-1]))
    if len(rows) != len(places):
        count = plural(len(rows), "row")
        raise InputError(f"{name} has {count} of numbers, but the board has {len(places)}")
    values = {}
    for place, (where, row) in zip(places, rows, strict=True):
        columns, width = np.flatnonzero(board.mask[place]).tolist(), board.shape[-1]
        entries = [entry for entry in row if entry not in _BLANKS]
        if len(row) >= width and all(entry in _BLANKS for entry in row[width:]):
            entries = [row[col] for col in columns]
        if len(entries) != len(columns):
            numbers, cells = plural(len(entries), "number"), plural(len(columns), "cell")
            raise InputError(f"{where} has {numbers}, but that row has {cells}")
        for col, entry in zip(columns, entries, strict=True):
            what = f"{where}: the value of {show_cell((*place, col))}"
            is_whole = isinstance(entry, float) and entry.is_integer() and abs(entry) <= 2**53
            values[*place, col] = read_integer(int(entry) if is_whole else entry, what, least=None)
    return values


def _in_data(data: Any, name: str) -> tuple[str, list[Row]]:
    if (array := np.array(data, dtype=object)).ndim not in (2, 3):
        raise InputError(f"{name} must be a grid of integers, with rows of one length")
    rows = array.reshape(-1, array.shape[-1]).tolist() if array.size else []
    return name, [(f"{name}, row {number}", row) for number, row in enumerate(rows)]


def _in_file(path: str | os.PathLike[str]) -> tuple[str, list[Row]]:
    data, source = text.read_file(path)
    if data.startswith(text.NUMPY_MARK):
        return _in_data(text.array_from(data, source), source)
    is_typed = not data.startswith(text.ZIP_MARK)  # a workbook stores numbers, not their spelling
    for number, line in enumerate(text.decode(data, source).splitlines() if is_typed else (), 1):
        if match := _ONE_OR_A_THOUSAND.search(line.partition("%")[0]):
            choices = {value: f"write {value}" for value in (match[0][:-4], match[0][:-4] + "000")}
            raise Ambiguous(f"{source}, line {number}: {match[0]}", choices)
    document = lines.account(lines.read_lines(data, source), source, ())
    if (value := document.value()) is not None:
        return _in_data(value, source)
    used = [line for line in document.data if bare(line) not in ("", "//")]
    rows = [[word for one in row for word in one.split() or [""]] for row in document.entries(used)]
    return source, list(zip(map(document.at, used), rows, strict=True))
