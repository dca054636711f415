"""The layout of a picture file: titles, a size line, separators, spacing, or coordinates."""

import bisect
import csv
import itertools
import os
import re
from dataclasses import replace

from tilework.arrays import Cell
from tilework.errors import InputError
from tilework.formats.marks import BLANK, Picture
from tilework.formats.text import Line
from tilework.numbers import quoted

_NUMBER = r"-?[0-9]{1,18}"
_POSITION = rf"{_NUMBER}(?:[\s,;]+{_NUMBER}){{1,2}}"
_BRACKETED = re.compile(rf"[(\[]\s*({_POSITION})\s*[)\]]")
_SIZE = re.compile(r"[0-9]{1,9}(?:(?:[\s,;]+|\s*[xX×]\s*)[0-9]{1,9}){0,2}")
_AXIS_NAMES = {
    **dict.fromkeys(("layer", "l", "z"), 0),
    **dict.fromkeys(("row", "r", "i", "y"), 1),
    **dict.fromkeys(("column", "col", "c", "j", "x"), 2),
}
_FIELD_MARKS = {"": " ", "true": "1", "false": "0"}


def bare(line: Line) -> str:
    """A line without the padding that a spreadsheet puts round a lone field."""
    return line.text.strip(' \t,;"')


def setting(line: Line, name: str) -> str | None:
    """The value on a line such as `cell: X`."""
    key, colon, value = bare(line).partition(":")
    return value.strip(' \t,;"') if colon and key.strip().lower() == name else None


def take_cell_mark(lines: list[Line], source: str) -> tuple[list[Line], str | None]:
    """The mark that a `cell: X` line near the top names, and the other lines."""
    for index, line in enumerate(lines[:50]):
        if (mark := setting(line, "cell")) is not None:
            mark = mark.strip("'")
            if len(mark) != 1:
                raise InputError(f"{source}, line {line.number}: 'cell:' takes one character")
            return lines[:index] + lines[index + 1 :], mark
    return lines, None


def is_prose(line: Line) -> bool:
    """Whether a line is surely words, and no row of marks."""
    text = bare(line)
    words = re.findall(r"[^\W\d_]+", text[:1000])
    wordy = [word for word in words if len(set(word.lower())) >= 3]
    return (
        any(word.istitle() or not word.isascii() for word in wordy)
        or bool(wordy and re.search(r"[ :=]", text))
        or sum(len(set(word.lower())) >= 2 for word in words) >= 2
        and " " in text
        and "." not in text
    )


def without_title(lines: list[Line]) -> list[Line]:
    """Drop the words above a picture, and the empty lines round it."""
    filled = [index for index, line in enumerate(lines) if bare(line)]
    start = 0
    for index in filled[:50]:
        if not _is_title(lines[index], lines[filled[-1]], index == filled[-1]):
            break
        start = index + 1
    # A spreadsheet's empty rows at the top count for positions; its empty lines do not.
    while start < len(lines) and not lines[start].text.strip(" "):
        start += 1
    return lines[start : filled[-1] + 1] if filled else []


def _is_title(line: Line, last: Line, is_last: bool) -> bool:
    text = bare(line)[:1000]
    # A row with a remark beside it must not vanish as a title.
    marks = set(last.text[:1000].upper()) | {"."}
    words = re.split(r'[\s,;"]+', text.upper())
    if _axis_order(line) or (
        not is_last and sum(len(word) for word in words if set(word) <= marks) > 1
    ):
        return False
    if is_prose(line):
        return True
    # One plain word is a title only if it could not be a row of the picture below.
    shares_marks = set(text.upper()) & (set(last.text[:1000].upper()) | BLANK) - set(" -_")
    wordy = len({mark for mark in text.lower() if mark.isalpha()}) >= 3
    return wordy and not is_last and not shares_marks and len(bare(line)) != len(bare(last))


def _axis_order(line: Line) -> list[int] | None:
    """For a heading such as `row,col` or `x y`, the axis of each column."""
    axes = [_AXIS_NAMES.get(word) for word in re.split(r'[\s,;"]+', bare(line)[:40].lower())]
    known = [axis for axis in axes if axis is not None]
    return known if len(known) == len(axes) and sorted(known) in ([1, 2], [0, 1, 2]) else None


def coordinates(lines: list[Line], source: str) -> list[Cell] | None:
    """The cells of a list of positions, or None if the lines are a picture."""
    lines = [line for line in lines if bare(line)]
    axes = _axis_order(lines[0]) if len(lines) > 1 else None
    body = lines[1:] if axes else lines
    bracketed = bool(re.match(r"\s*[(\[{]", body[0].text))
    found = _bracketed(body, source) if bracketed else [Line(n, bare(Line(n, t))) for n, t in body]
    for number, text in found:
        if not re.fullmatch(_POSITION, text.replace('"', "")):
            if axes:
                raise InputError(f"{source}, line {number}: {quoted(text)} is not a position")
            return None
    cells = [tuple(map(int, re.findall(_NUMBER, text))) for _, text in found]
    if not axes and _may_be_grid(cells, body, source):
        return None
    seen = set()
    for (number, text), cell in zip(found, cells, strict=True):
        if len(cell) != len(axes or cells[0]) or cell in seen:
            fault = "is listed twice" if cell in seen else "has the wrong number of coordinates"
            raise InputError(f"{source}, line {number}: the position {text} {fault}")
        seen.add(cell)
    if axes:
        cells = [tuple(x for _, x in sorted(zip(axes, cell, strict=True))) for cell in cells]
    return cells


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


def picture(lines: list[Line], source: str) -> Picture:
    """The rows of marks, one character a position, in layers."""
    size_line = lines[0] if _is_size_line(lines) else None
    body = without_title(lines[1:]) if size_line else lines
    if all(bare(line) in ("", "//") for line in body):
        raise InputError(f"{source} has no picture" + (" under its size line" if size_line else ""))
    breaks = [bare(line) == "//" for line in body]
    rows = [line for line, is_break in zip(body, breaks, strict=True) if not is_break]
    fields = _from_fields(rows, source)
    tidy = iter(fields or _from_text(rows, source))
    layers: list[list[Line]] = [[]]
    for is_break in breaks:
        if is_break:
            layers.append([])
        else:
            layers[-1].append(next(tidy))
    layers = [_trimmed(layer) for layer in layers if any(line.text for line in layer)]
    if not layers:
        raise InputError(f"{source} has no picture")
    drawn = Picture(source, layers, solid=any(breaks))
    if size_line:
        return _sized(drawn, size_line)
    for line in (line for layer in layers for line in layer if not line.text):
        raise InputError(
            f"{source}, line {line.number}: an empty line inside the picture could be a row or "
            "a new layer; write a row of dots, or // to end a layer"
        )
    return drawn


def _trimmed(lines: list[Line]) -> list[Line]:
    filled = [index for index, line in enumerate(lines) if line.text]
    return lines[filled[0] : filled[-1] + 1]


def _is_size_line(lines: list[Line]) -> bool:
    text = bare(lines[0])
    if not _SIZE.fullmatch(text):
        return False
    digits_below = any(set("01") & set(line.text) for line in lines[1:])
    if set(text) & set("23456789") or (len(lines) > 1 and not digits_below):
        return True
    sides = re.findall("[0-9]+", text)
    return len(sides) == 2 and len(sides[0]) > 1 and int(sides[0]) == len(lines) - 1


def _sized(drawn: Picture, size_line: Line) -> Picture:
    sides = tuple(map(int, re.findall("[0-9]+", size_line.text)))
    sides = sides * 2 if len(sides) == 1 else sides
    rows = [line.text for layer in drawn.layers for line in layer]
    width = max(map(len, rows))
    actual = (len(drawn.layers), max(map(len, drawn.layers)), width)[0 if drawn.solid else 1 :]
    if sides in (actual, actual[::-1]):
        return drawn
    # Rows may be short only because their closing spaces were cut off.
    spaces_are_blanks = not (BLANK - {" "}) & set("".join(rows)) and len(set(rows)) > 1
    if spaces_are_blanks and sides[:-1] == actual[:-1] and sides[-1] > width:
        return replace(drawn, least_width=sides[-1])
    raise InputError(
        f"{drawn.source}, line {size_line.number}: the size line says "
        f"{'x'.join(map(str, sides))}, but the picture is {'x'.join(map(str, actual))}"
    )


def split_fields(lines: list[Line], source: str) -> list[list[str]] | None:
    """The fields of each line of a spreadsheet grid, or None if these lines are not one."""
    separator = next((s for s in ";,\t" if any(s in line.text for line in lines)), None)
    if separator is None and not all(line.text.startswith('"') for line in lines):
        return None
    try:
        rows = [next(csv.reader([line.text], delimiter=separator or ","), []) for line in lines]
    except csv.Error as error:
        raise InputError(f"{source} is not a readable grid: {error}") from None
    return [
        [field.strip() for field in row] if line.text.strip(" ") else []
        for line, row in zip(lines, rows, strict=True)
    ]


def _from_fields(lines: list[Line], source: str) -> list[Line] | None:
    rows = split_fields(lines, source)
    if rows is None:
        return None
    tidy = []
    for line, row in zip(lines, rows, strict=True):
        marks = [_FIELD_MARKS.get(field.lower(), field) for field in row]
        if long := next((mark for mark in marks if len(mark) > 1), None):
            if not any(re.search(r"[,;]|\S\t+\S", other.text) for other in lines):
                return None  # the tabs only indent or trail
            raise InputError(f"{source}, line {line.number}: {quoted(long)} is not a single mark")
        tidy.append(Line(line.number, "".join(marks)))
    width = max(len(line.text.rstrip()) for line in tidy)
    return [Line(number, text[:width]) for number, text in tidy]


def _from_text(lines: list[Line], source: str) -> list[Line]:
    texts = [line.text.rstrip() for line in lines]
    indent = os.path.commonprefix([text[: -len(text.lstrip())] for text in texts if text])
    texts = [text[len(indent) :] for text in texts]
    words = [text.split() for text in texts]
    single = [all(len(word) == 1 for word in row) for row in words]
    has_blanks = bool((BLANK - {" "}) & set("".join(texts)))
    if not any(text[1::2].strip() for text in texts):
        texts = [text[::2] for text in texts]
    elif all(single) and has_blanks and len({len(row) for row in words if row}) == 1:
        texts = ["".join(row) for row in words]
    else:
        for line, text, row, apart in zip(lines, texts, words, single, strict=True):
            if "\t" in text:
                raise InputError(f"{source}, line {line.number}: a tab has no fixed width")
            if apart and len(row) > 1 and has_blanks:
                raise InputError(
                    f"{source}, line {line.number}: its marks are spaced apart, but not as in "
                    "the other lines; space all rows alike"
                )
    return [Line(line.number, text) for line, text in zip(lines, texts, strict=True)]
