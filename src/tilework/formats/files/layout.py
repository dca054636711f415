"""The ways that rows of marks are laid out: side by side, spaced apart, or as a table."""

import csv
import functools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilework.errors import InputError
from tilework.formats.files.lines import Document, bare, is_words, marks_in
from tilework.formats.pictures import BLANK, Line, Picture
from tilework.formats.readings import Ambiguous, Reading, Value, the_reading
from tilework.geometry.lattice import HEXAGONS, Lattice
from tilework.numbers import quoted

SIZE = re.compile(r'[0-9]{1,9}(?:(?:[\s,;"]+|\s*[xX×]\s*)[0-9]{1,9}){0,2}')
_FIELD_MARKS = {"": " ", "true": "1", "false": "0"}
Rows = Sequence[Sequence[str]]  # each is a string of marks, or a list of them; a space is no mark


class Known(NamedTuple):
    """What is known of a picture before it is read."""

    grid: Lattice | None = None
    width: int | None = None
    is_anchored: bool = False  # whether it lies on a board, so that a margin may be part of it
    has_marks: bool = False  # whether a piece may be written with its marks, as in A@abcd


def split_fields(lines: Sequence[Line], source: str) -> list[list[str]] | None:
    """The fields of each line of a table, or None if these lines are not one."""
    separator = next((s for s in ";,\t" if any(s in line.text for line in lines)), None)
    if separator is None and not all(line.text.startswith('"') for line in lines):
        return None
    try:
        return [next(csv.reader([line.text], delimiter=separator or ","), []) for line in lines]
    except csv.Error as error:
        raise InputError(f"{source} is not a readable table: {error}") from None


def read_rows(
    document: Document, known: Known, interpret: Callable[[list[list[Line]], Rows], Value]
) -> Value:
    """What `interpret` makes of the one layout that fits, given each layer's lines and all rows."""
    layers: list[list[Line]] = [[]]
    for line in document.data:
        if bare(line) == "//":
            layers.append([])
        else:
            layers[-1].append(line)
    for layer in layers:
        while layer and not bare(layer[-1]):
            layer.pop()
        while layer and not (layer[0].text.strip(" ") if len(layers) == 1 else bare(layer[0])):
            del layer[0]
    if not (lines := [line for layer in layers for line in layer]):
        raise InputError(f"{document.source} has no picture")
    top = next(index for index, line in enumerate(lines) if bare(line))
    for line in (line for line in lines[top:] if not bare(line)):
        if not (known.is_anchored and line.text.strip(" ")):
            choices = {"a row without cells": "put a dot in it", "a new layer": "write //"}
            raise Ambiguous(f"{document.at(line)}: an empty line", choices | {"a slip": "drop it"})

    def reading(rows: Rows) -> Reading[Value]:
        shown = quoted("/".join("".join(row[:60]) for row in rows[:9]).replace(" ", "."))
        kept = layers if layers[1:] else [lines[len(lines) - len(rows) :]]
        return Reading(shown, "write it so", functools.partial(interpret, kept, rows))

    return the_reading(document.at(lines[top]), map(reading, _layouts(document, lines, top, known)))


def _layouts(document: Document, lines: list[Line], top: int, known: Known) -> Iterator[Rows]:
    texts = [line.text.rstrip() for line in lines]
    if fields := split_fields(lines, document.source):
        rows = [[_FIELD_MARKS.get(f.strip().lower(), f.strip()) for f in row] for row in fields]
        used = sorted({at for row in rows for at, mark in enumerate(row) if mark != " "})
        if used[1:] or all(len(mark) == 1 for row in rows for mark in row):
            left, end = used[0], used[-1] + 1
            has_blanks = any(mark in BLANK - {" ", "0"} for row in rows for mark in row)
            if may_keep := known.is_anchored and not has_blanks:
                yield [row[:end] for row in rows]
            is_apart = top and (left or document.titles) and len(rows[0]) != known.width
            if not may_keep or is_apart or end > (known.width or end):
                yield [row[left:end] for row in rows[top:]]
            return
        texts = ["".join(row[used[0] : used[0] + 1]).rstrip() for row in fields]
    indent = min(len(text) - len(text.lstrip()) for text in texts if text)
    has_blanks = bool((BLANK - {" ", "0"}) & set("".join(texts)))
    if known.is_anchored and not has_blanks and indent:
        yield from _spacings(document, lines, texts, known)
    yield from _spacings(document, lines[top:], [text[indent:] for text in texts[top:]], known)


def _spacings(
    document: Document, lines: list[Line], texts: list[str], known: Known
) -> Iterator[Rows]:
    """Where blanks are written out, spaces only set marks apart. Otherwise they may be gaps."""
    words = [text.split() for text in texts]
    is_column = known.width == 1 and all(re.fullmatch("-?[0-9]+", text) for text in texts)
    if is_column or (known.has_marks and any("@" in text for text in texts)):
        yield words
        return
    marks, width = set("".join(texts)), max(map(len, texts))
    has_blanks = bool((BLANK - {" "}) & marks)
    is_spaced = [len(row) > 1 and all(len(word) == 1 for word in row) for row in words]
    if len({len(row) for row in words}) == 1 and len(words[0]) > 1:
        if all(is_spaced) and has_blanks:
            yield words
            return
        longer = [word for row in words for word in row if word[1:]]
        if longer and all(re.search("[0-9]", word) for word in longer):
            yield words
            is_spaced = [False] * len(lines)
    pitch = 0
    for text in texts:
        for run in re.finditer(r"\S+", text) if pitch != 1 else ():
            pitch = math.gcd(pitch, run.start(), len(run[0]) > 1)
    if pitch <= 1 or (known.grid == HEXAGONS and not has_blanks):
        for line in (line for line, spaced in zip(lines, is_spaced, strict=True) if spaced):
            if has_blanks and not known.is_anchored:
                raise InputError(f"{document.at(line)} is spaced apart, and others are not")
        yield texts
        return
    pitches = {pitch} if has_blanks or known.width in (None, width // pitch + 1) else set()
    if not has_blanks:
        is_known = known.width or (known.grid and known.grid.stride > 1)
        pitches |= {2 - pitch % 2, 1 if is_known else 0}
    yield from ([text[::step] for text in texts] for step in sorted(pitches - {0}, reverse=True))


def read_picture(
    document: Document,
    grid: Lattice | None,
    interpret: Callable[[Picture], Value],
    sides: tuple[int, ...] = (),
) -> Value:
    """What `interpret` makes of rows of single marks, which must match any size line above."""
    marks, sides = marks_in(document.data), sides or _size_line(document.data)
    for line in document.data:
        if is_words(line, marks):
            raise InputError(f"{document.at(line)}: {quoted(bare(line))} is no row of marks")

    def picture(layers: list[list[Line]], rows: Rows) -> Value:
        texts = (
            Line(line.number, _joined(document.at(line), row))
            for line, row in zip((line for layer in layers for line in layer), rows, strict=True)
        )
        tidy = [[next(texts) for _ in layer] for layer in layers if layer]
        drawn = Picture(document.source, tidy, solid=len(layers) > 1)
        return interpret(_sized(drawn, sides, document.at(document.data[0])) if sides else drawn)

    body = document._replace(data=document.data[bool(sides) :])
    return read_rows(body, Known(grid, sides[-1] if sides else None), picture)


def _joined(where: str, row: Sequence[str]) -> str:
    if not isinstance(row, str) and (long := next((mark for mark in row if mark[1:]), None)):
        raise InputError(f"{where}: {quoted(long)} is not a single mark")
    return "".join(row)


def _size_line(lines: list[Line]) -> tuple[int, ...]:
    """The sides that the first line gives. One of 0 and 1 is a row, or counts the rows."""
    if not lines or not SIZE.fullmatch(text := bare(lines[0])):
        return ()
    sides = tuple(map(int, re.findall("[0-9]+", text)))
    is_row = not set(text) & set("23456789") and not len(lines) - 1 == max(sides) > 1
    if is_row and (not lines[1:] or any(set("01") & set(line.text) for line in lines[1:])):
        return ()
    return sides * 2 if len(sides) == 1 else sides


def _sized(drawn: Picture, sides: tuple[int, ...], where: str) -> Picture:
    if sides in (drawn.shape, drawn.shape[::-1]):
        return drawn
    # Rows may be short only because their closing spaces were cut off.
    rows = {line.text for layer in drawn.layers for line in layer}
    may_be_cut = not (BLANK - {" "}) & set(drawn.marks) and len(rows) > 1
    if may_be_cut and sides[:-1] == drawn.shape[:-1] and sides[-1] > drawn.shape[-1]:
        return replace(drawn, least_width=sides[-1])
    said, seen = ("x".join(map(str, shape)) for shape in (sides, drawn.shape))
    first = drawn.layers[0][0].number
    raise InputError(
        f"{where}: the size line says {said}, but the picture at line {first} is {seen}"
    )
