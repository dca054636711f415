"""Files that list positions: bare, under a heading, in brackets, or with notes beside them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tilework.arrays import Cell
from tilework.errors import InputError
from tilework.formats.cells import are_scattered
from tilework.formats.files.layout import split_fields
from tilework.formats.files.lines import Document, bare
from tilework.formats.pictures import Line
from tilework.formats.readings import Ambiguous, Reading, Value
from tilework.geometry.lattice import Lattice
from tilework.geometry.shapes import show_cell
from tilework.numbers import plural, quoted, read_integer

_NUMBER = r"-?[0-9]{1,100}(?:(?:\.[0-9]+)?[eE^][0-9]{1,2}(?:[-+][0-9]+)?)?"
_NOTED = re.compile(rf"({_NUMBER}(?:[\s,;]+{_NUMBER}){{0,2}})(?:[\s,;]+((?:[^\W\d_]|[#(]).*))?")
_BRACKETED = re.compile(
    rf"[(\[]\s*({_NUMBER}(?:[\s,;]+{_NUMBER}){{1,2}})\s*[)\]]|[^\s,;()\[\]{{}}]"
)
_FLAG = re.compile(r"\W|[01xyntf]|true|false|yes|no|wall|hole|blocked|open|free|floor|cell", re.I)
_AXES = {
    **dict.fromkeys(("layer", "l", "z"), 0),
    **dict.fromkeys(("row", "rows", "r", "i", "y"), 1),
    **dict.fromkeys(("column", "columns", "col", "cols", "c", "j", "x"), 2),
}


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
                raise InputError(
                    f"{self.document.at(line)}: the position {show_cell(cell)} {fault}"
                )
            seen[cell] = None
        return [tuple(x - base for x in cell) for cell in seen]

    def figure(self, grid: Lattice | None) -> list[Cell]:
        """The positions as the cells of a board or a tile."""
        cells, is_said = self.cells(), "positions" in self.document.settings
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


def read_list(document: Document, harmless: str = "cell") -> Listed:
    """`harmless` are the flags that only say what the list is known to hold."""
    heading, lines = _heading(document)
    if not lines:
        raise InputError(f"{document.source} lists no positions")
    names = _fields(document, [heading])[0] if heading else []
    axes = sorted((axis, at) for at, name in enumerate(names) if (axis := _axis(name)) is not None)
    if heading and [axis for axis, _ in axes] not in ([1, 2], [0, 1, 2]):
        raise InputError(
            f"{document.at(heading)}: {quoted(bare(heading))} could be a heading of columns",
            "name those row and col, or start the line with % to make it a comment",
        )
    columns = [at for _, at in axes]
    if re.match(r"\s*[(\[{]", lines[0].text):
        rows = _bracketed(document, lines)
    elif heading:
        rows = list(zip(lines, _fields(document, lines), strict=True))
    else:
        rows = [(line, _before_note(line)) for line in lines]
    entries, notes = [], dict[int, list[tuple[Line, str]]]()
    for line, fields in rows:
        used = columns or [at for at, field in enumerate(fields) if re.fullmatch(_NUMBER, field)]
        unnamed = fields[len(names) :] if heading else []
        are_numbers = (at < len(fields) and re.fullmatch(_NUMBER, fields[at]) for at in used)
        if (
            not used
            or not all(are_numbers)
            or any(re.fullmatch(_NUMBER, field) for field in unnamed)
        ):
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
    return Listed(
        document, entries, not (heading or notes or "(" in lines[0].text or "[" in lines[0].text)
    )


def _heading(document: Document) -> tuple[Line | None, list[Line]]:
    """The line above the first position, if it names an axis or has fields; and the lines below."""
    lines = [line for line in document.data if bare(line)]
    if not re.search(r"[0-9]\W+[0-9]", "\n".join(line.text for line in lines[:9])):
        return None, lines
    is_data = re.search(r"[0-9(\[{]", lines[0].text)
    above = [line for line in document.titles if bare(line)][-1:] if is_data else lines[:1]
    for line in above:
        if _names_axes(line) or (is_data and re.search(r'\w"?[,;\t]"?\w', line.text)):
            return line, lines if is_data else lines[1:]
    return None, lines


def _names_axes(line: Line) -> bool:
    return {1, 2} <= {_AXES.get(word) for word in re.findall("[a-z]+", line.text[:200].lower())}


def _axis(name: str) -> int | None:
    """The axis that a column's name such as `row` or `hole_x` stands for."""
    axes = {_AXES[word] for word in re.findall("[a-z]+", name.lower()) if word in _AXES}
    return axes.pop() if len(axes) == 1 else None


def _fields(document: Document, lines: list[Line]) -> list[list[str]]:
    rows = split_fields(lines, document.source) or [line.text.split() for line in lines]
    return [[field.strip(' "') for field in row] for row in rows]


def _before_note(line: Line) -> list[str]:
    match = _NOTED.fullmatch(bare(line).replace('"', ""))
    return [*re.split(r"[\s,;]+", match[1]), match[2] or ""] if match else []


def _bracketed(document: Document, lines: list[Line]) -> list[tuple[Line, list[str]]]:
    """Each position with the line it starts on. One may run over several, as in indented JSON."""
    whole, rows, index, counted = "\n".join(line.text for line in lines), [], 0, 0
    for match in _BRACKETED.finditer(whole):
        index, counted = index + whole.count("\n", counted, match.start()), match.start()
        if not match[1]:
            raise InputError(f"{document.at(lines[index])}: expected positions such as (0, 1)")
        rows.append((lines[index], re.split(r"[\s,;]+", match[1])))
    if not rows:
        raise InputError(f"{document.source} lists no positions")
    return rows
