"""Files that list positions: bare, under a heading, in brackets, or with notes beside them."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from tilework.arrays import Cell, Mask
from tilework.errors import InputError
from tilework.formats.cells import AXES, are_scattered, mask_from_data, read_positions
from tilework.formats.files.lines import Document
from tilework.formats.files.titles import GAPS
from tilework.formats.pictures import Line, bare, words_of
from tilework.formats.readings import Ambiguous, Reading, Value
from tilework.geometry.lattice import Lattice
from tilework.geometry.shapes import show_cell
from tilework.numbers import plural, quoted, read_integer

_NUMBER = r"-?[0-9]{1,100}(?:(?:\.[0-9]+)?[eE^][0-9]{1,2}(?:[-+][0-9]+)?)?"
_NOTED = re.compile(rf"({_NUMBER}(?:[\s,;]+{_NUMBER}){{0,2}})(?:[\s,;]+((?:[^\W\d_]|[#(]).*))?")
_BRACKETED = re.compile(rf"[(\[]\s*({_NUMBER}(?:[\s,;]+{_NUMBER}){{1,2}})\s*[)\]]|[^\s,;]")
_FLAG = re.compile(r"\W|[01xyntf]|true|false|yes|no|wall|hole|blocked|open|free|floor|cell", re.I)


class Listed(NamedTuple):
    document: Document
    entries: list[tuple[Line, Cell]]
    is_bare: bool  # with no heading, brackets or notes, so that it could be something else

    def cells(self, skip: int = 0, base: int = 0) -> list[Cell]:
        """The positions after the first `skip`, which must all differ."""
        seen: dict[Cell, None] = {}
        for line, cell in self.entries[skip:]:
            if len(cell) != max(len(self.entries[skip][1]), 2) or cell in seen:
                fault = "is listed twice" if cell in seen else "has the wrong number of coordinates"
                raise InputError(f"{self.document.at(line)}: {show_cell(cell)} {fault}")
            seen[cell] = None
        return [tuple(x - base for x in cell) for cell in seen]

    def figure(self, grid: Lattice | None) -> list[Cell]:
        """The positions as the cells of a board or a tile."""
        cells, is_said = self.cells(), "positions" in self.document.settings
        for line in self.document.titles if not is_said else ():
            if re.search(rf"\b{GAPS}\b|[0-9] ?(x|×|by) ?[0-9]", line.text, re.I):
                choices = {"cells": "add a first line 'positions: cells'"}
                raise Ambiguous(self.document.at(line), choices | {"holes": "give them to {holes}"})
        if self.is_bare and not is_said and are_scattered(cells, grid):
            choices = {plural(len(cells), "cell"): "add a first line 'positions: cells'"}
            choices["a grid of numbers"] = "draw its cells as X"
            raise Ambiguous(self.document.at(self.entries[0][0]), choices)
        return cells


def readings(
    document: Document, as_picture: Callable[[], Value], as_lists: list[Reading[Value]]
) -> list[Reading[Value]]:
    """The readings of data that may be a picture or positions, with the likelier first."""
    drawn = Reading("a grid", "add a first line 'cell: 1'", as_picture)
    if "cell" in document.settings and "positions" in document.settings:
        raise InputError(f"{document.source} lists positions, so no mark can name its cells")
    texts = [text for line in document.data[:20] if (text := bare(line).replace('"', ""))]
    listed = sum(bool(re.search(r"[0-9][\s,;]+-?[0-9]", text)) for text in texts)
    heading = None if "cell" in document.settings else _heading(document)[0]
    is_bracketed = "cell" not in document.settings and texts[0][0] in "([{"
    if "positions" in document.settings or is_bracketed or (heading and _names_axes(heading)):
        return as_lists
    if "cell" in document.settings or 2 * listed <= len(texts):
        return [drawn]
    is_binary = set("".join(texts[1:] or texts)) <= set("01 ,;\t")
    return [drawn, *as_lists] if is_binary else [*as_lists, drawn]


def mask_of(value: Any, document: Document, what: str, grid: Lattice | None) -> Mask:
    """The cells of a value in a file, as in Python unless a setting says that they are listed."""
    if (said := document.settings.get("positions", document.settings.get("cell"))) == "cells":
        value = set(read_positions(value, "a cell"))
    elif said not in (None, "1"):
        raise InputError(f"{document.source}: a list in brackets has no use for {said!r}")
    try:
        return mask_from_data(value, what, grid)
    except InputError as error:
        error.args = (f"{document.source}: {error.args[0]}",)
        raise


def read_list(document: Document, harmless: str = "cell") -> Listed:
    """`harmless` are the flags that only say what the list is known to hold."""
    heading, lines = _heading(document)
    if not lines and (harmless == "cell" or (any(map(bare, document.titles)) and not heading)):
        raise InputError(f"{document.source} lists no positions")
    names, *table = document.entries([heading, *lines]) if heading else [[]]
    axes = sorted((axis, at) for at, name in enumerate(names) if (axis := _axis(name)) is not None)
    if heading and [axis for axis, _ in axes] not in ([1, 2], [0, 1, 2]):
        cause = f"{document.at(heading)}: {quoted(bare(heading))} could be a heading of columns"
        raise InputError(cause, "name those row and col, or start a comment with %")
    columns = [at for _, at in axes]
    if is_bracketed := any(bare(line)[0] in "([" for line in lines[:1]):
        rows = [(line, words_of(one)) for line in lines for one in _BRACKETED.findall(line.text)]
    else:
        rows = list(zip(lines, table or map(_before_note, lines), strict=True))
    entries, notes = [], dict[int, list[tuple[Line, str]]]()
    for line, fields in rows:
        used = columns or [at for at, field in enumerate(fields) if re.fullmatch(_NUMBER, field)]
        unnamed = fields[len(names) :] if heading else []
        are_numbers = all(at < len(fields) and re.fullmatch(_NUMBER, fields[at]) for at in used)
        if not (used and are_numbers) or any(re.fullmatch(_NUMBER, field) for field in unnamed):
            raise InputError(f"{document.at(line)}: {quoted(bare(line))} is not a position")
        entries.append((line, tuple(read_integer(fields[at], "a position", None) for at in used)))
        for at in (at for at, field in enumerate(fields) if field and at not in used):
            notes.setdefault(at, []).append((line, fields[at]))
    for at, column in notes.items():
        is_index = at < len(names) and names[at].lower() in ("", "id", "index", "n", "no", "#")
        are_flags = not is_index and all(_FLAG.fullmatch(note) for _, note in column)
        is_unanimous = len(column) == len(rows) and len({note for _, note in column}) == 1
        if are_flags and not (is_unanimous and re.fullmatch(harmless, column[0][1].lower())):
            choices = {"a note": "drop its column", "a flag": "keep only the lines that count"}
            raise Ambiguous(f"{document.at(column[0][0])}: {quoted(column[0][1])}", choices)
    return Listed(document, entries, not (heading or notes or is_bracketed))


def _heading(document: Document) -> tuple[Line | None, list[Line]]:
    """The line above the first position, if it could name the columns; and the lines below."""
    above, lines = (list(filter(bare, part)) for part in (document.titles, document.data))
    if lines and _names_axes(lines[0]) and not re.search(r"[0-9(\[{]", lines[0].text):
        above, lines = lines[:1], lines[1:]
    for line in above[-1:] if not lines or re.search(r"[0-9]\W+[0-9]", lines[0].text) else ():
        is_title = re.search(rf"\b(my|the|{GAPS}|cells|list)\b|[0-9:]", line.text, re.I)
        is_as_long = lines and len(bare(line).split()) == len(bare(lines[0]).split()) > 1
        has_fields = re.search(r'\w"?[,;\t]"?\w', line.text)
        if _names_axes(line) or has_fields or (is_as_long and not is_title):
            return line, lines
    return None, list(filter(bare, document.data))


def _names_axes(line: Line) -> bool:
    return {1, 2} <= {AXES.get(word) for word in re.findall("[a-z]+", line.text[:200].lower())}


def _axis(name: str) -> int | None:
    """The axis that a column's name such as `row` or `hole_x` stands for."""
    axes = {AXES[word] for word in re.findall("[a-z]+", name.lower()) if word in AXES}
    return axes.pop() if len(axes) == 1 else None


def _before_note(line: Line) -> list[str]:
    match = _NOTED.fullmatch(bare(line).replace('"', ""))
    return [*words_of(match[1]), match[2] or ""] if match else []
