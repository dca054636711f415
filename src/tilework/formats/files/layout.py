"""The ways that rows of marks are laid out: side by side, spaced apart, or as a table."""

import functools
import itertools
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tilework.errors import InputError
from tilework.formats.files.lines import Document
from tilework.formats.files.titles import TRUTH, is_words, marks_in
from tilework.formats.pictures import BLANK, Line, Picture, bare
from tilework.formats.readings import Ambiguous, Reading, Value, the_reading
from tilework.geometry.lattice import HEXAGONS, Lattice
from tilework.numbers import quoted

SIZE = re.compile(r'[0-9]{1,9}(?:(?:[\s,;"]+|\s*[xX×]\s*)[0-9]{1,9}){0,2}')
_FIELD_MARKS = {"": " ", "1,0": "1", "0,0": "0", "1,00": "1", "0,00": "0"} | TRUTH
_WRITTEN_BLANKS = BLANK - {" ", "0"}
Rows = Sequence[Sequence[str]]  # each is a string of marks, or a list of them; a space is no mark


class Known(NamedTuple):
    """What is known of a picture before it is read."""

    grid: Lattice | None = None
    width: int | None = None
    is_anchored: bool = False  # whether it lies on a board, so that a margin may be part of it
    has_marks: bool = False  # whether a piece may be written with its marks, as in A@abcd
    sides: tuple[int, ...] = ()  # that its first line gives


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
    if fields := document.fields(lines):
        rows = [list(map(_FIELD_MARKS.get, map(str.lower, row), row)) for row in fields]
        columns = itertools.zip_longest(*rows, fillvalue=" ")
        used = [at for at, column in enumerate(columns) if any(mark != " " for mark in column)]
        if used[1:] or all(len(mark) == 1 for row in rows for mark in row):
            left, end = used[0], used[-1] + 1
            if may_keep := known.is_anchored and _WRITTEN_BLANKS.isdisjoint(itertools.chain(*rows)):
                yield [row[:end] for row in rows]
            is_apart = top and (left or document.titles) and len(rows[0]) != known.width
            if not may_keep or is_apart or end > (known.width or end):
                yield [row[left:end] for row in rows[top:]]
            return
        texts = ["".join(row[used[0] : used[0] + 1]).rstrip() for row in fields]
    indent = min(len(text) - len(text.lstrip()) for text in texts if text)
    if known.is_anchored and indent and _WRITTEN_BLANKS.isdisjoint("".join(texts)):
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


def read_picture(document: Document, known: Known, interpret: Callable[[Picture], Value]) -> Value:
    """What `interpret` makes of rows of single marks, which must match any size line above."""
    marks, sides = marks_in(document.data), known.sides or _size_line(document.data)
    body = document._replace(data=document.data[bool(sides) :])
    is_named = "cell" in document.settings
    for line in body.data:  # under a named mark, a size line could pass for walls
        is_size = is_named and SIZE.fullmatch(bare(line)) and bare(line).strip("01 ,;\t")
        if is_words(line, marks) or (is_size and not re.search("[2-9]", body.data[0].text)):
            raise InputError(f"{document.at(line)}: {quoted(bare(line))} is no row of marks")

    def picture(layers: list[list[Line]], rows: Rows) -> Value:
        if not layers[1:]:
            heading = document.fields([line for line in document.titles if bare(line)][-1:])
            rows = _without_headings(rows, heading[0] if heading else [])
            layers = [layers[0][-len(rows) :]]
        lined = zip(itertools.chain(*layers), rows, strict=True)
        texts = (Line(line.number, _joined(document.at(line), row)) for line, row in lined)
        tidy = [[next(texts) for _ in layer] for layer in layers if layer]
        drawn = Picture(document.source, tidy, solid=len(layers) > 1)
        return interpret(_sized(drawn, sides, document.at(document.data[0])) if sides else drawn)

    return read_rows(body, known._replace(width=sides[-1] if sides else None), picture)


def _is_run(names: Sequence[str], least: int) -> bool:
    """Whether at least so many names count on from the first, as 0 1 2, V1 V2 or A B C do."""
    stem, steps = names[0].rstrip("0123456789") if names else "", range(len(names))
    runs = [[f"{stem}{n + first}" for n in steps] for first in (0, 1)]
    runs += ([chr(first + n) for n in steps[:26]] for first in b"Aa")
    is_long = len(names) >= least or bool(names[1:] and stem and stem != names[0])
    return is_long and (list(names) in runs or list(names[::-1]) in runs)


def _without_headings(rows: Rows, heading: list[str]) -> Rows:
    """A table less its row and its column of headings. The row may be a `heading` already."""
    top = [name for name in rows[0][1:] if name != " "]
    is_drawn = any(name in row[1:] for name in top[-1:] for row in rows[1:])
    if rows[1:] and (_is_run(rows[0], 3) or _is_run(top, 3)) and not is_drawn:
        heading, rows = list(rows[0]), rows[1:]
    firsts, width = [(row or " ")[0] for row in rows], max(map(len, rows))
    is_named = len(heading) == width and not _is_run(heading, 2)
    has_corner = is_named and (heading[0].strip() in ("", "id", "row") or _is_run(heading[1:], 2))
    is_drawn = any(row[0] in row[1:] for row in rows[2:] if row and row[0] not in ("0", "1"))
    has_side = width > 1 and _is_run(firsts, 1 if has_corner else 3) and not is_drawn
    return [row[1:] for row in rows] if has_side else rows


def _joined(where: str, row: Sequence[str]) -> str:
    if not isinstance(row, str) and (long := next((mark for mark in row if mark[1:]), None)):
        raise InputError(f"{where}: {quoted(long)} is not a single mark")
    return "".join(row)


def _size_line(lines: list[Line]) -> tuple[int, ...]:
    """The sides that the first line gives, unless it is a row of the digits below, or counts on."""
    if not lines or not SIZE.fullmatch(text := bare(lines[0])):
        return ()
    sides, below = tuple(map(int, re.findall("[0-9]+", text))), "".join(map(bare, lines[1:]))
    digits = set(re.findall("[0-9]", text)) - {"0"}
    is_like = not below or digits <= set(below) or (digits == {"1"} and bool({*"02"} & {*below}))
    is_row = len(digits) <= 1 and is_like and not len(lines) - 1 == max(sides) > 1
    if is_row or (sides in ((0, 1, 2), (1, 2, 3)) and "//" not in below):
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
    raise InputError(f"{where}: the size line says {said}, but below it is {seen}")
