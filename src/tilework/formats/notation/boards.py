"""The board notation."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.cells import Position, mask_from_data, read_positions, text_of
from tilework.formats.files import text
from tilework.formats.pictures import Legend
from tilework.formats.readings import Ambiguous
from tilework.geometry.board import Board
from tilework.geometry.cells import board_from, outlined, regridded, with_wrap
from tilework.geometry.lattice import Lattice
from tilework.geometry.outlines import OPEN
from tilework.numbers import Integer, quoted, read_integer

BoardLike = Board | str | os.PathLike[str] | Iterable[Any]
_SIZE_NAMES = {"aztec": "a diamond's order", "triangle": "a side", "hexagon": "a side"}
_LINEAR = re.compile(r"(?:([1-9][0-9]{0,8}) ?\*? ?)?n(?: ?([-+]) ?([0-9]{1,9}))?")
_TWISTED = dict.fromkeys(("mobius", "moebius", "möbius"), (False, True)) | {"klein": (True, True)}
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
    colors: str | None = None,
) -> Board:
    """A board from its notation, a path, a boolean array or a set of cells.

    `holes` are positions to remove, counted from 0, and `optional` those that may stay empty.
    `wrap` is "rows", "cols", "both", "mobius" or "klein".
    `cell` is the character that marks the cells of a picture, or for a PNG file "black" or "white".
    `grid` is "square", "triangle" or "hex"; without it, the board's marks or the tiles choose.
    `problem` picks one of the problems of a BurrTools file. `holes` may also be the path of a file
    of positions. `colors` names the characters of a picture that are colours.
    """
    lattice, colours = pictures.read_grid(grid), pictures.read_colours(colors)
    is_file = isinstance(source, str | os.PathLike) and text.exists(os.fspath(source))
    is_mark = isinstance(cell, str) and len(cell) == 1 and cell not in " /"
    if not (cell is None or is_mark or (is_file and cell in ("black", "white"))):
        raise InputError(f"the cell mark {cell!r} is not one character, nor a PNG's black or white")
    if problem is not None and not (is_file or isinstance(source, os.PathLike)):
        raise InputError("only a BurrTools file has problems to choose from")
    legend = Legend(lattice, cell, colours)
    if rows := text_of(source):
        whole = _from_file(rows.encode(), "the board", legend, wrap)
    elif isinstance(source, str) and problem is None:
        whole = from_word(source, legend, True, wrap)
    elif isinstance(source, str | os.PathLike):
        whole = _from_file(*text.read_file(source), legend, wrap, problem)
    else:
        _refuse_mark(cell)
        if not isinstance(source, Board):
            source = board_from(mask_from_data(source, "board", lattice), lattice)
        whole = regridded(source, lattice)
    whole = replace(whole, colour_names=pictures.read_colours(colours + whole.colour_names or None))
    if isinstance(holes, os.PathLike):
        from tilework.formats.files.board_files import read_holes

        holes = read_holes(holes)
    return adjusted(whole, holes, wrap, optional)


def adjusted(
    whole: Board, holes: Iterable[Position], wrap: str | None, optional: Iterable[Position] = ()
) -> Board:
    if wrap is not None:
        whole = with_wrap(whole, *_read_wrap(wrap, whole.lattice.axes))
    positions = read_positions(holes, "a hole", whole.shape)
    whole = whole.with_holes(positions) if positions else whole
    return whole.with_optional(read_positions(optional, "an optional cell", whole.shape))


def from_word(word: str, legend: Legend, files: bool, wrap: str | None = None) -> Board:
    """A size or a name, else a file, else an inline picture."""
    grid, cell, colours = legend
    as_drawn = word.replace(cell, "X").replace(cell.swapcase(), "X") if cell else word
    drawable = pictures.is_drawable(as_drawn.replace(pictures.OPTIONAL, "."), grid, colours)
    try:
        known = _named(word, grid)
    except InputError:
        if not drawable and not (files and text.exists(word)):
            raise
        known = None
    if known:
        _refuse_mark(cell)
        return known
    if files and text.exists(word):
        return _from_file(*text.read_file(word), legend, wrap)
    if re.fullmatch(r" *1[01]*([ _]+1[01]*)+ *|1[01]0*", word):
        raise Ambiguous(quoted(word), {"a size": "write it as 10x10", "a picture": "end it with /"})
    if drawable:
        return pictures.drawn_board(legend, pictures.inline(word))
    forms = "a size such as 8x8, an existing file," if files else "a size such as 8x8,"
    raise InputError(f"{quoted(word)} is not {forms} or a picture such as XXX/X.X or .A./AVA")


def drawn_mark(word: str) -> str | None:
    """The `cell` for a word that a program wrote: its pictures draw any cells with X."""
    return None if not word or set(word) - set("X./") else "X" if "X" in word else "#"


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
    return _sizes(parts, "a side") if (parts := _size_parts(word)) else None


def is_table(word: object) -> bool:
    return isinstance(word, str) and re.sub(r"\s", "", word.lower()) in ("mxn", "nxm", "m×n", "n×m")


def _named(word: str, grid: Lattice | None) -> Board | None:
    name, colon, rest = word.strip().lower().partition(":")
    if colon and name in _SIZE_NAMES:
        parts = [part.strip() for part in (rest.split(",") if name == "hexagon" else [rest])]
        if len(parts) not in (1, 3, 6):
            raise InputError(f"{quoted(word)} has {len(parts)} sides; give one, three or six")
        parts = _hexagon_sides(word, parts) if name == "hexagon" else parts
    elif parts := _size_parts(word) or []:
        name = "box"
    else:
        return None
    whole = outlined(name, _sizes(parts, _SIZE_NAMES.get(name, "a side")), grid)
    return whole.with_lengths(list(filter(None, map(_linear, parts))))


def _hexagon_sides(word: str, parts: list[str]) -> list[str]:
    """All six, or three if opposite sides are equal."""
    parts = (parts * 6)[:6]
    forms = [_linear(part) or (0, read_integer(part, "a side")) for part in parts]
    sides = [times * 10**30 + more for times, more in forms]
    if any(sides[at] + sides[at + 1] != sides[at + 3] + sides[at + 4] for at in (0, 1)):
        raise InputError(f"{quoted(word)} does not close; two sides must add up as their opposites")
    return parts[:3] if sides[:3] == sides[3:] else parts


def _refuse_mark(cell: str | None) -> None:
    if cell is not None:
        raise InputError("this board is no picture, so no mark names its cells", "leave out {cell}")


def _read_wrap(wrap: str, axes: tuple[str, ...]) -> tuple[tuple[bool, ...], bool]:
    """A flag for each axis, and whether there is a twist."""
    spellings = {"both": "rows,cols", "all": ",".join(axes), "columns": "cols", "none": ""}
    words = [word.strip() for word in str(wrap).lower().split(",")]
    if twisted := {_TWISTED[word] for word in words if word in _TWISTED}:
        if len(set(words)) > 1:
            raise InputError(f"a twisted board takes no other wrap, but this is {quoted(wrap)}")
        return twisted.pop(), True
    chosen = set(",".join(spellings.get(word, word) for word in words).split(",")) - {""}
    if not chosen <= set(axes) or not all(words):
        known = f"{', '.join(axes)}, both, mobius or klein"
        raise InputError(f"wrap must be {known}, not {quoted(str(wrap))}")
    return tuple(axis in chosen for axis in axes), False


def _from_file(
    data: bytes, source: str, legend: Legend, wrap: str | None, problem: Integer | None = None
) -> Board:
    from tilework.formats.files import board_files, burrtools, images, lines

    grid, cell, colours = legend
    if data.startswith(text.PNG_MARK) and problem is None:
        return board_from(images.read_cells(data, source, cell), grid, source)
    if cell in images.SHADES:
        raise InputError(f"{source} is no PNG file, so its cells are not {cell}")
    if burrtools.is_puzzle(data, source):
        _refuse_mark(cell)
        return regridded(burrtools.read(data, source, problem), grid)
    if problem is not None:
        raise InputError(f"{source} is no BurrTools file, so it has no problems to choose from")
    if data.startswith(text.NUMPY_MARK):
        _refuse_mark(cell)
        return board_from(mask_from_data(text.array_from(data, source), "board"), grid, source)
    rows, colours = lines.with_colours(lines.read_lines(data, source), source, colours)
    document = lines.account(rows, source, board_files.SETTINGS)
    own_wrap = document.settings.get("wrap")
    whole = board_files.read_board(document, Legend(grid, cell, colours), bool(wrap or own_wrap))
    whole = adjusted(whole, (), own_wrap)
    if own_wrap and adjusted(whole, (), wrap) != whole:
        raise InputError(f"{source} says 'wrap: {own_wrap}', but {wrap!r} is asked for")
    return replace(whole, colour_names=colours)
