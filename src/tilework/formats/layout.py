"""The layout of a picture file: titles, a size line, separators and spacing."""

import csv
import os
import re
from dataclasses import replace

from tilework.errors import InputError, warn
from tilework.formats.marks import BLANK, OPTIONAL, POINTING, Picture
from tilework.formats.text import Line
from tilework.numbers import quoted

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


def take_setting(lines: list[Line], name: str, *choices: str) -> tuple[list[Line], str | None]:
    """The other lines, and the choice that a line such as `positions: holes` near the top makes."""
    for index, line in enumerate(lines[:50]):
        if (value := (setting(line, name) or "").lower()) in choices:
            return lines[:index] + lines[index + 1 :], value
    return lines, None


def take_cell_mark(lines: list[Line], source: str) -> tuple[list[Line], str | None]:
    """The other lines, and the mark that a `cell: X` line near the top names."""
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
    if set(text.upper()) <= POINTING | BLANK | {OPTIONAL}:
        return False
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
    is_heading = axis_columns(line) and re.search("[0-9]", last.text)
    if is_heading or (not is_last and sum(len(word) for word in words if set(word) <= marks) > 1):
        return False
    if is_prose(line):
        return True
    # One plain word is a title only if it could not be a row of the picture below.
    shares_marks = set(text.upper()) & (set(last.text[:1000].upper()) | BLANK) - set(" -_")
    wordy = len({mark for mark in text.lower() if mark.isalpha()}) >= 3
    return wordy and not is_last and not shares_marks and len(bare(line)) != len(bare(last))


def axis_columns(line: Line) -> list[int] | None:
    """For a heading such as `row,col` or `name x y`, the column of each axis in turn."""
    text = line.text[:200].lower()
    words = re.split(r"[,;\t]" if re.search(r"[,;\t]", text.strip()) else " +", text.strip())
    named = [(_AXIS_NAMES.get(word.strip(' "')), at) for at, word in enumerate(words)]
    axes = sorted((axis, at) for axis, at in named if axis is not None)
    return [at for _, at in axes] if [axis for axis, _ in axes] in ([1, 2], [0, 1, 2]) else None


def picture(lines: list[Line], source: str, slanted: bool = False) -> Picture:
    """The rows of marks, one character a position, in layers. Slanted cells may stand apart."""
    size_line = lines[0] if _is_size_line(lines) else None
    body = without_title(lines[1:]) if size_line else lines
    if all(bare(line) in ("", "//") for line in body):
        raise InputError(f"{source} has no picture" + (" under its size line" if size_line else ""))
    breaks = [bare(line) == "//" for line in body]
    rows = [line for line, is_break in zip(body, breaks, strict=True) if not is_break]
    fields = _from_fields(rows, source)
    tidy = iter(fields or _from_text(rows, source, slanted))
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
    if fields:
        _warn_of_empty_rows(drawn)
        return drawn
    for line in (line for layer in layers for line in layer if not line.text):
        raise InputError(
            f"{source}, line {line.number}: an empty line inside the picture could be a row or "
            "a new layer; write a row of dots, or // to end a layer"
        )
    return drawn


def _warn_of_empty_rows(drawn: Picture) -> None:
    for layer in drawn.layers:
        filled = [index for index, line in enumerate(layer) if line.text.strip()] or [0]
        if empty := [line for line in layer[filled[0] : filled[-1]] if not line.text.strip()]:
            warn(
                f"{drawn.source}, line {empty[0].number}: an empty row is read as a row without "
                "cells; put a 0 in it to say so, or // to end a layer there"
            )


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


def _from_text(lines: list[Line], source: str, slanted: bool) -> list[Line]:
    texts = [line.text.rstrip() for line in lines]
    indent = os.path.commonprefix([text[: -len(text.lstrip())] for text in texts if text])
    texts = [text[len(indent) :] for text in texts]
    words = [text.split() for text in texts]
    single = [all(len(word) == 1 for word in row) for row in words]
    has_blanks = bool((BLANK - {" "}) & set("".join(texts)))
    spaced = has_blanks or not slanted or any({"A", "V"} <= set(text.upper()) for text in texts)
    if spaced and not any(text[1::2].strip() for text in texts):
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
