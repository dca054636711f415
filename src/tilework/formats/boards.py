"""The board notation."""

import operator
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tilework.errors import InputError, warn
from tilework.formats import marks, text
from tilework.formats.cells import Position, mask_from_cells, mask_from_data, read_position
from tilework.geometry.board import OPEN, Board, box, diamond, from_mask, lattice_of, with_holes
from tilework.numbers import plural, quoted, read_integer

BoardLike = Board | str | os.PathLike[str] | Iterable[Any]
_SIDE = re.compile(r"[0-9][-0-9_^*+.,e ]*|n")


def board(
    source: BoardLike,
    *,
    holes: Iterable[Position] = (),
    wrap: str | None = None,
    cell: str | None = None,
) -> Board:
    """A board from its notation, a path, a boolean array or a set of cells.

    `holes` are positions to remove, counted from 0. `wrap` is "rows", "cols" or "both".
    `cell` is the character that marks the cells of a picture.
    """
    if cell is not None and (not isinstance(cell, str) or len(cell) != 1 or cell in " /"):
        raise InputError(f"the cell mark must be one character, not {cell!r}")
    if isinstance(source, os.PathLike):
        whole = from_file(source, cell)
    elif isinstance(source, str):
        whole = from_word(source, cell)
    else:
        _refuse_mark(cell)
        whole = source if isinstance(source, Board) else from_mask(mask_from_data(source, "board"))
    return adjusted(whole, holes, wrap)


def adjusted(whole: Board, holes: Iterable[Position], wrap: str | None) -> Board:
    if isinstance(holes, str) or not isinstance(holes, Iterable):
        raise InputError("holes must be a list of positions, such as [(0, 0)]")
    if wrap is not None:
        whole = replace(whole, wrap=_read_wrap(wrap, lattice_of(whole).axes))
    positions = [read_position(hole, "a hole") for hole in holes]
    return with_holes(whole, positions) if positions else whole


def from_word(word: str, cell: str | None = None, files: bool = True) -> Board:
    """A size or a name, else a file, else an inline picture."""
    drawable = bool(word.strip()) and set(word) <= marks.INLINE | set(
        (cell or "").swapcase() + (cell or "")
    )
    try:
        named = _named(word)
    except InputError:
        if not drawable and not (files and text.exists(word)):
            raise
        named = None
    if named:
        _refuse_mark(cell)
        return named
    if files and (word == "-" or text.exists(word)):
        return from_file(word, cell)
    if drawable:
        return from_mask(marks.board_mask(marks.inline(word), cell))
    forms = "a size such as 8x8, an existing file," if files else "a size such as 8x8,"
    raise InputError(f"{quoted(word)} is not {forms} or a picture such as XXX/X.X")


def drawn_mark(word: str) -> str | None:
    """The `cell` for a word that a program wrote: its pictures draw any cells with X."""
    if word and set(word) <= set("X./"):
        return "X" if "X" in word else "#"
    return None


def read_sides(word: str) -> tuple[int, ...] | None:
    """The sides of `8x8` or `3x3xN`, or None if the word is no size."""
    parts = [part.strip() for part in re.split("[x×]", word.lower())]
    if len(parts) < 2 or not all(map(_SIDE.fullmatch, parts)):
        return None
    if len(parts) > 3:
        raise InputError(f"{quoted(word)} has {len(parts)} sides; a size has 2 or 3")
    return tuple(OPEN if part == "n" else read_integer(part, "a side") for part in parts)


def _named(word: str) -> Board | None:
    name, colon, order = word.strip().lower().partition(":")
    if name == "aztec" and colon:
        return diamond(OPEN if order.strip() == "n" else read_integer(order, "a diamond's order"))
    sides = read_sides(word)
    return box(*sides) if sides else None


def _refuse_mark(cell: str | None) -> None:
    if cell is not None:
        raise InputError("--cell names the cells of a picture, and this board is not one")


def _read_wrap(wrap: str, axes: tuple[str, ...]) -> tuple[bool, ...]:
    spellings = {"both": "rows,cols", "all": ",".join(axes), "columns": "cols", "none": ""}
    words = [word.strip() for word in str(wrap).lower().split(",")]
    chosen = set(",".join(spellings.get(word, word) for word in words).split(",")) - {""}
    if not chosen <= set(axes) or not all(words):
        raise InputError(f"wrap must be {', '.join(axes)} or both, not {quoted(str(wrap))}")
    return tuple(axis in chosen for axis in axes)


def from_file(path: str | os.PathLike[str], cell: str | None = None) -> Board:
    source = "standard input" if path == "-" else str(path)
    data = text.read_bytes(path)
    if data.startswith(text.NUMPY_MARK):
        _refuse_mark(cell)
        return from_mask(mask_from_data(text.array_from(data, source), "board"))
    return text.parsed(data, source, lambda content: _drawn(text.lines_of(content), source, cell))


def _drawn(lines: list[text.Line], source: str, cell: str | None) -> Board:
    from tilework.formats import layout
    from tilework.formats.positions import positions

    lines, named = layout.take_cell_mark(lines, source)
    if cell and named and cell.upper() != named.upper():
        raise InputError(f"{source} says that {named!r} marks its cells, but --cell says {cell!r}")
    lines, meaning = layout.take_setting(lines, "positions", "cells", "holes", "holes from 1")
    lines = layout.without_title(lines)
    if not lines:
        raise InputError(f"{source} has no picture of a board")
    if meaning:
        _refuse_mark(cell or named)
    if cell or named or not (listed := positions(lines, source, surely=bool(meaning))):
        return from_mask(marks.board_mask(layout.picture(lines, source), cell or named))
    size, *others = listed.cells
    if meaning in ("holes", "holes from 1"):
        if min(size) < 0:
            raise InputError(f"{source}: its first line is the board's size, and is negative")
        first = 1 if meaning == "holes from 1" else 0
        return with_holes(box(*size), [tuple(x - first for x in hole) for hole in others])
    could_be_size = min(size) > 0 and all(all(map(operator.le, hole, size)) for hole in others)
    if listed.bare and could_be_size and not meaning:
        warn(
            f"{source} is read as {plural(len(listed.cells), 'cell')}, but could be the size "
            f"{'x'.join(map(str, size))} and {plural(len(others), 'hole')}; say which with a "
            "first line 'positions: cells', 'positions: holes' or 'positions: holes from 1'"
        )
    return from_mask(mask_from_cells(listed.cells, "board"))
