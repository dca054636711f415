"""The board notation."""

import functools
import operator
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from tilework.arrays import Cell, Mask
from tilework.errors import InputError, warn
from tilework.formats import grids, marks, text
from tilework.formats.cells import Position, mask_from_cells, mask_from_data, read_position
from tilework.geometry.board import (
    Board,
    from_mask,
    is_box,
    lattice_of,
    length_forms,
    named,
    open_grid,
    outline_of,
    size_text,
    with_holes,
    with_lengths,
    with_open_grid,
    with_optional,
    wrap_names,
)
from tilework.geometry.lattice import SQUARES, TRIANGLES, Lattice
from tilework.geometry.outlines import OPEN, Outline
from tilework.numbers import Integer, plural, quoted, read_integer

BoardLike = Board | str | os.PathLike[str] | Iterable[Any]
_SIZE_NAMES = {"aztec": "a diamond's order", "triangle": "a side", "hexagon": "a side"}
_LARGE_NUMBER = re.compile(r"(?<![\w.])[0-9][0-9.]*(?:[eE]|\^)[0-9]{1,2}(?:[-+][0-9]+)?(?![\w.])")
_LINEAR = re.compile(r"(?:([1-9][0-9]{0,8}) ?\*? ?)?n(?: ?([-+]) ?([0-9]{1,9}))?")
_SIDE = re.compile(r"[0-9][-0-9_^*+.,e ]*")


def board(
    source: BoardLike,
    *,
    holes: Iterable[Position] | os.PathLike[str] = (),
    wrap: str | None = None,
    cell: str | None = None,
    grid: str | None = None,
    optional: Iterable[Position] = (),
    problem: Integer | None = None,
) -> Board:
    """A board from its notation, a path, a boolean array or a set of cells.

    `holes` are positions to remove, counted from 0, and `optional` those that may stay empty.
    `wrap` is "rows", "cols" or "both".
    `cell` is the character that marks the cells of a picture. `grid` is "square", "triangle" or
    "hex"; without it, the board's marks or the tiles choose. `problem` picks one of the problems
    of a BurrTools file.
    `holes` may also be the path of a file of positions.
    """
    lattice = grids.read_grid(grid)
    if cell is not None and (not isinstance(cell, str) or len(cell) != 1 or cell in " /"):
        raise InputError(f"the cell mark must be one character, not {cell!r}")
    if problem is not None and not (
        isinstance(source, str | os.PathLike) and (source == "-" or text.exists(os.fspath(source)))
    ):
        raise InputError("only a BurrTools file has problems to choose from")
    if isinstance(source, os.PathLike) or (isinstance(source, str) and problem is not None):
        whole = from_file(source, cell, lattice, problem)
    elif isinstance(source, str):
        whole = from_word(source, cell, grid=lattice)
    else:
        _refuse_mark(cell)
        whole = (
            _regridded(source, lattice)
            if isinstance(source, Board)
            else _from_data(mask_from_data(source, "board"), lattice)
        )
    return adjusted(
        whole, holes_in(holes) if isinstance(holes, os.PathLike) else holes, wrap, optional
    )


def holes_in(path: str | os.PathLike[str]) -> list[Cell]:
    """The positions that a file lists, where numbers may be written as 5e17."""
    from tilework.formats import layout
    from tilework.formats.positions import positions

    def parse(content: str) -> list[Cell]:
        content = _LARGE_NUMBER.sub(
            lambda match: str(read_integer(match[0], "a position")), content
        )
        every, _ = layout.take_setting(text.lines_of(content), "positions", "cells")
        if not (lines := layout.without_title(every)):
            raise InputError(f"{source} lists no positions")
        for line in every[: every.index(lines[0])]:
            if re.search(r"[0-9][\s,;]+[0-9]", line.text):
                warn(f"{source}, line {line.number}: {quoted(line.text)} is taken as a title")
        listed = positions(lines, source, surely=True)
        return listed.cells if listed else []

    source = "standard input" if path == "-" else str(path)
    return text.parsed(text.read_bytes(path), source, parse)


def _of_cells(cells: grids.Cells, grid: Lattice | None) -> Board:
    whole = from_mask(*cells)
    return whole if grid or cells.lattice.slanted else with_open_grid(whole, "picture")


def from_picture(picture: marks.Picture, grid: Lattice | None, cell: str | None) -> Board:
    optional = (
        picture.mask({marks.OPTIONAL})
        if cell != marks.OPTIONAL and marks.OPTIONAL in picture.marks()
        else None
    )
    read = functools.partial(marks.board_mask, is_sparse=bool(grid and grid.slanted))
    if optional is None:
        return _of_cells(grids.cells_of(picture, grid, cell, read), grid)
    # It is read as the picture's own mark for a cell; or among triangles, as the one that fits.
    drawn = [mark for mark in picture.marks() if mark not in marks.BLANK | {marks.OPTIONAL}]
    has_triangles = not cell and grids.shows_triangles(set(drawn), grid)
    plain = picture.replaced(marks.OPTIONAL, " " if has_triangles else cell or [*drawn, "X"][0])
    cells = grids.cells_of(plain, grid, cell, read)
    whole = _of_cells(cells._replace(mask=cells.mask | optional), grid)
    return with_optional(whole, list(map(tuple, np.argwhere(optional).tolist())))


def _from_data(mask: Mask, grid: Lattice | None, source: str = "the board") -> Board:
    return _of_cells(grids.fitted(mask, grid, source), grid)


def _regridded(whole: Board, grid: Lattice | None) -> Board:
    """A board that was made before its tiles were known is read again, on their grid."""
    if not grid or grid.grid == lattice_of(whole).grid:
        return with_open_grid(whole, "") if grid else whole
    if not open_grid(whole):
        raise grids.mixed("the board", lattice_of(whole).name, grid)
    if open_grid(whole) == "picture":
        again, holes = _from_data(whole.mask, grid), []
    else:
        again = with_lengths(_outlined(*outline_of(whole)[:2], grid), length_forms(whole))
        holes = sorted(whole.holes)
    return adjusted(again, holes, ",".join(wrap_names(whole)) or None, sorted(whole.optional))


def adjusted(
    whole: Board, holes: Iterable[Position], wrap: str | None, optional: Iterable[Position] = ()
) -> Board:
    for name, cells in (("holes", holes), ("optional", optional)):
        if isinstance(cells, str) or not isinstance(cells, Iterable):
            raise InputError(f"{name} must be a list of positions, such as [(0, 0)]")
    if wrap is not None:
        whole = replace(whole, wrap=_read_wrap(wrap, lattice_of(whole).axes))
    if any(whole.wrap) and lattice_of(whole).slanted and not is_box(whole):
        raise InputError(
            f"of {lattice_of(whole).name}, only a parallelogram such as 4x9 can wrap",
            "give any gaps in it as holes",
        )
    positions = [read_position(hole, "a hole") for hole in holes]
    whole = with_holes(whole, positions) if positions else whole
    return with_optional(whole, [read_position(cell, "an optional cell") for cell in optional])


def from_word(
    word: str, cell: str | None = None, files: bool = True, grid: Lattice | None = None
) -> Board:
    """A size or a name, else a file, else an inline picture."""
    as_drawn = word.replace(cell, "X").replace(cell.swapcase(), "X") if cell else word
    drawable = grids.is_inline(as_drawn.replace(marks.OPTIONAL, "."), grid)
    try:
        known = _named(word, grid)
    except InputError:
        if not drawable and not (files and text.exists(word)):
            raise
        known = None
    if known:
        _refuse_mark(cell)
        return known
    if files and (word == "-" or text.exists(word)):
        return from_file(word, cell, grid)
    if drawable:
        return from_picture(marks.inline(word), grid, cell)
    forms = "a size such as 8x8, an existing file," if files else "a size such as 8x8,"
    raise InputError(f"{quoted(word)} is not {forms} or a picture such as XXX/X.X or .A./AVA")


def drawn_mark(word: str) -> str | None:
    """The `cell` for a word that a program wrote: its pictures draw any cells with X."""
    if word and set(word) <= set("X./"):
        return "X" if "X" in word else "#"
    return None


def _linear(part: str) -> tuple[int, int] | None:
    """The a and b of a side aN + b."""
    match = _LINEAR.fullmatch(part[1:-1].strip() if part[:1] + part[-1:] == "()" else part)
    return match and (int(match[1] or 1), int(f"{match[2] or ''}{match[3] or 0}"))


def _size_parts(word: str) -> list[str] | None:
    parts = [part.strip() for part in re.split("[x×]", word.lower())]
    if len(parts) < 2 or not all(_SIDE.fullmatch(part) or _linear(part) for part in parts):
        return None
    if len(parts) > 3:
        raise InputError(f"{quoted(word)} has {len(parts)} sides; a size has 2 or 3")
    return parts


def _sizes(parts: list[str], what: str) -> tuple[int, ...]:
    return tuple(OPEN if _linear(part) else read_integer(part, what) for part in parts)


def read_sides(word: str) -> tuple[int, ...] | None:
    """The sides of `8x8` or `3x3xN`, or None if the word is no size."""
    parts = _size_parts(word)
    return _sizes(parts, "a side") if parts else None


def is_table(word: object) -> bool:
    return isinstance(word, str) and bool(
        re.fullmatch(r"\s*(m\s*[x×]\s*n|n\s*[x×]\s*m)\s*", word.lower())
    )


def _named(word: str, grid: Lattice | None) -> Board | None:
    name, colon, rest = word.strip().lower().partition(":")
    if colon and name in _SIZE_NAMES:
        parts = [part.strip() for part in (rest.split(",") if name == "hexagon" else [rest])]
        if len(parts) not in (1, 3):
            raise InputError(
                f"{quoted(word)} has {len(parts)} sides; give one, or three from the top"
            )
        parts = (parts * 3)[:3] if name == "hexagon" else parts
    elif not (parts := _size_parts(word) or []):
        return None
    else:
        name = "box"
    whole = _outlined(name, _sizes(parts, _SIZE_NAMES.get(name, "a side")), grid)
    return with_lengths(whole, list(filter(None, map(_linear, parts))))


def _outlined(name: str, sizes: tuple[int, ...], grid: Lattice | None) -> Board:
    usual = TRIANGLES if name in ("triangle", "hexagon") else SQUARES
    whole = named(Outline(name, sizes, usual))
    if not grid:
        return with_open_grid(whole, "name")
    if grid.slanted != usual.slanted and (name != "box" or len(sizes) == 3):
        raise grids.mixed(f"the board {size_text(whole)}", lattice_of(whole).name, grid)
    return named(Outline(name, sizes, grid))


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


def from_file(
    path: str | os.PathLike[str],
    cell: str | None,
    grid: Lattice | None,
    problem: Integer | None = None,
) -> Board:
    source = "standard input" if path == "-" else str(path)
    data = text.read_bytes(path)
    if (
        data.startswith(b"\x1f\x8b")
        or b"<puzzle" in data[:400]
        or source.lower().endswith(".xmpuzzle")
    ):
        from tilework.formats import burrtools

        _refuse_mark(cell)
        return _regridded(burrtools.read(data, source, problem), grid)
    if problem is not None:
        raise InputError(f"{source} is no BurrTools file, so it has no problems to choose from")
    if data.startswith(text.NUMPY_MARK):
        _refuse_mark(cell)
        return _from_data(mask_from_data(text.array_from(data, source), "board"), grid, source)
    return text.parsed(
        data, source, lambda content: _drawn(text.lines_of(content), source, cell, grid)
    )


def _drawn(lines: list[text.Line], source: str, cell: str | None, grid: Lattice | None) -> Board:
    from tilework.formats import layout
    from tilework.formats.positions import positions

    lines, mark = layout.take_cell_mark(lines, source)
    if cell and mark and cell.upper() != mark.upper():
        raise InputError(f"{source} says that {mark!r} marks its cells, but --cell says {cell!r}")
    lines, meaning = layout.take_setting(lines, "positions", "cells", "holes", "holes from 1")
    lines = layout.without_title(lines)
    if not lines:
        raise InputError(f"{source} has no picture of a board")
    if meaning:
        _refuse_mark(cell or mark)
    if cell or mark or not (listed := positions(lines, source, surely=bool(meaning))):
        picture = layout.picture(lines, source, bool(grid and grid.slanted))
        if (
            cell or mark or marks.OPTIONAL
        ) == marks.OPTIONAL or marks.OPTIONAL not in picture.marks():
            return from_picture(picture, grid, cell or mark)
        warn(
            f"in {source} only {cell or mark!r} marks a cell, so '?' is none; for cells that may "
            "stay empty, draw the others as X and name no mark"
        )
        return from_picture(picture.replaced(marks.OPTIONAL, " "), grid, cell or mark)
    size, *others = listed.cells
    if meaning in ("holes", "holes from 1"):
        if min(size) < 0:
            raise InputError(f"{source}: its first line is the board's size, and is negative")
        first = 1 if meaning == "holes from 1" else 0
        holes = [tuple(x - first for x in hole) for hole in others]
        return with_holes(_outlined("box", size, grid), holes)
    could_be_size = min(size) > 0 and all(all(map(operator.le, hole, size)) for hole in others)
    if listed.bare and could_be_size and not meaning:
        warn(
            f"{source} is read as {plural(len(listed.cells), 'cell')}, but could be the size "
            f"{'x'.join(map(str, size))} and {plural(len(others), 'hole')}; say which with a "
            "first line 'positions: cells', 'positions: holes' or 'positions: holes from 1'"
        )
    return _from_data(mask_from_cells(listed.cells, "board"), grid, source)
