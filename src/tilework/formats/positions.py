"""Files that list positions: bare, under a heading, in brackets, or with notes beside them."""

import bisect
import csv
import itertools
import re
from typing import NamedTuple

from tilework.arrays import Cell
from tilework.errors import InputError, warn
from tilework.formats.layout import axis_columns, bare
from tilework.formats.text import Line
from tilework.numbers import quoted

_NUMBER = r"-?[0-9]{1,100}"
_POSITION = rf"{_NUMBER}(?:[\s,;]+{_NUMBER}){{1,2}}"
_BRACKETED = re.compile(rf"[(\[]\s*({_POSITION})\s*[)\]]")
_NOTED = re.compile(rf"({_POSITION})[\s,;]+((?:[^\W\d_]|[#(]).*)")
_FLAG = re.compile(r"[\W\d]+|x|true|false|yes|no|wall|hole|blocked", re.I)


class Positions(NamedTuple):
    cells: list[Cell]
    bare: bool  # with neither a heading nor brackets, so that the first could be a size


def positions(lines: list[Line], source: str, surely: bool = False) -> Positions | None:
    """None if the lines are a picture. With `surely`, the file has said that they are not."""
    lines = [line for line in lines if bare(line)]
    columns = axis_columns(lines[0]) if len(lines) > 1 else None
    body = lines[1:] if columns else lines
    bracketed = bool(re.match(r"\s*[(\[{]", body[0].text))
    if bracketed:
        found, notes = _bracketed(body, source), list[Line]()
    else:
        found, notes = _by_heading(lines[0], body, columns) if columns else _before_notes(body)
    for (number, text), line in zip(found, found if bracketed else body, strict=True):
        if not re.fullmatch(_POSITION, text):
            if columns or surely:
                raise InputError(f"{source}, line {number}: {quoted(bare(line))} is not a position")
            return None
    cells = [tuple(map(int, re.findall(_NUMBER, text))) for _, text in found]
    if not (columns or notes or surely) and _may_be_grid(cells, body, source):
        return None
    if flags := [note for note in notes if _FLAG.fullmatch(note.text)]:
        number, text = flags[0]
        warn(f"{source}, line {number}: {quoted(text)} is taken as a note, and changes nothing")
    _require_distinct(found, cells, len(columns or cells[0]), source, skip=int(surely))
    if columns and bracketed:
        cells = [tuple(cell[sorted(columns).index(at)] for at in columns) for cell in cells]
    return Positions(cells, not columns and not bracketed)


def _require_distinct(
    found: list[Line], cells: list[Cell], size: int, source: str, skip: int
) -> None:
    """The first `skip` may be a size, and so may equal a position."""
    seen = set()
    for index, ((number, text), cell) in enumerate(zip(found, cells, strict=True)):
        if len(cell) != size or cell in seen:
            fault = "is listed twice" if cell in seen else "has the wrong number of coordinates"
            raise InputError(f"{source}, line {number}: the position {text} {fault}")
        if index >= skip:
            seen.add(cell)


def _fields(line: Line) -> list[str]:
    text = line.text.strip()
    if separator := re.search(r"[,;\t]", text):
        return [
            field.strip() for field in next(csv.reader([text[:10_000]], delimiter=separator[0]))
        ]
    return text.replace('"', "").split()


def _by_heading(
    heading: Line, body: list[Line], columns: list[int]
) -> tuple[list[Line], list[Line]]:
    """Each line's position, and the notes in the other columns."""
    found, notes = [], []
    has_notes = len(list(filter(None, _fields(heading)))) > len(columns)
    for line in body:
        fields = _fields(line)
        others = [field for at, field in enumerate(fields) if field and at not in columns]
        if max(columns) >= len(fields):
            found.append(Line(line.number, ""))
            continue
        # A further number that no heading names is a coordinate too many.
        extra = [] if has_notes else [field for field in others if re.fullmatch(_NUMBER, field)]
        found.append(Line(line.number, ",".join([*(fields[at] for at in columns), *extra[:1]])))
        notes += [Line(line.number, field) for field in others]
    return found, notes


def _before_notes(body: list[Line]) -> tuple[list[Line], list[Line]]:
    """Notes must hold a word somewhere, or else the lines may be rows of marks."""
    texts = [Line(line.number, bare(line).replace('"', "")) for line in body]
    matches = [_NOTED.fullmatch(line.text) for line in texts]
    pairs = list(zip(texts, matches, strict=True))
    notes = [Line(line.number, match[2]) for line, match in pairs if match]
    if not any(re.search(r"[^\W\d_]{2}", note.text) for note in notes):
        return texts, []
    return [Line(line.number, match[1]) if match else line for line, match in pairs], notes


def _bracketed(lines: list[Line], source: str) -> list[Line]:
    """Each position with the line it starts on. One may run over several, as in indented JSON."""
    whole = "\n".join(line.text for line in lines)
    starts = list(itertools.accumulate(len(line.text) + 1 for line in lines))

    def line_at(offset: int) -> int:
        return lines[bisect.bisect_right(starts, offset)].number

    blanked = _BRACKETED.sub(lambda match: " " * len(match[0]), whole)
    stray = re.search(r"[^\s,;()\[\]{}]", blanked)
    if stray or blanked == whole:
        number = line_at(stray.start() if stray else 0)
        raise InputError(f"{source}, line {number}: expected positions such as (0, 1)")
    return [
        Line(line_at(match.start()), " ".join(match[1].split()))
        for match in _BRACKETED.finditer(whole)
    ]


def _may_be_grid(cells: list[Cell], lines: list[Line], source: str) -> bool:
    """Rows of 0 and 1, perhaps under a size line, look like positions too."""
    if any("(" in line.text for line in lines[:3]):
        return False
    sized = len(cells[0]) == 2 and cells[0] == (len(cells) - 1, len(cells[-1]))
    rows = cells[1:] if sized else cells
    if not {x for row in rows for x in row} <= {0, 1}:
        return False
    gaps = any(re.search(r"^\s*[,;]|[,;]\s*[,;]|^\t|\t\t", line.text) for line in lines)
    if gaps or len(set(cells)) < len(cells) or len(set(map(len, cells))) > 1:
        return True
    raise InputError(
        f"{source}, line {lines[0].number}: this could be a grid of 0 and 1, or a list of "
        "positions; put a line 'cell: 1' above a grid, or write positions as (0, 1)"
    )
