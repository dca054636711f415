"""A board from whatever stands for one: a notation, a file, an array or a set of cells."""

import os
from collections.abc import Iterable
from dataclasses import replace

from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.cells import Position, mask_from_data, text_of
from tilework.formats.files import text
from tilework.formats.notation.boards import adjusted, from_word, is_named, refuse_mark
from tilework.formats.pictures import Legend
from tilework.geometry.board import Board
from tilework.geometry.cells import board_from, regridded
from tilework.numbers import Integer

BoardLike = Board | str | os.PathLike[str] | Iterable[object]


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
    is_file = isinstance(source, str | os.PathLike) and text.exists(source)
    is_mark = isinstance(cell, str) and len(cell) == 1 and cell not in " /"
    if not (cell is None or is_mark or (is_file and cell in ("black", "white"))):
        raise InputError(f"the cell mark {cell!r} is not one character, nor a PNG's black or white")
    if problem is not None and not (is_file or isinstance(source, os.PathLike)):
        raise InputError("only a BurrTools file has problems to choose from")
    legend = Legend(lattice, cell, colours)
    if rows := text_of(source):
        whole = _from_file(rows.encode(), "the board", legend, wrap)
    elif isinstance(source, str) and problem is None and (not is_file or is_named(source, lattice)):
        whole = from_word(source, legend)
    elif isinstance(source, str | os.PathLike):
        whole = _from_file(*text.read_file(source), legend, wrap, problem)
    else:
        refuse_mark(cell)
        if not isinstance(source, Board):
            source = board_from(mask_from_data(source, "board", lattice), lattice)
        whole = regridded(source, lattice)
    whole = replace(whole, colour_names=pictures.read_colours(colours + whole.colour_names or None))
    if isinstance(holes, os.PathLike):
        from tilework.formats.files.board_files import read_holes

        holes = read_holes(holes)
    return adjusted(whole, holes, wrap, optional)


def _from_file(
    data: bytes, source: str, legend: Legend, wrap: str | None, problem: Integer | None = None
) -> Board:
    from tilework.formats import saved
    from tilework.formats.files import board_files, burrtools, images, lines

    grid, cell, colours = legend
    if data.startswith(text.PNG_MARK) and problem is None:
        return board_from(images.read_cells(data, source, cell), grid, source)
    if cell in images.SHADES:
        raise InputError(f"{source} is no PNG file, so its cells are not {cell}")
    if burrtools.is_puzzle(data, source):
        refuse_mark(cell)
        return regridded(burrtools.read(data, source, problem), grid)
    if problem is not None:
        raise InputError(f"{source} is no BurrTools file, so it has no problems to choose from")
    if data.startswith(text.NUMPY_MARK):
        refuse_mark(cell)
        return board_from(mask_from_data(text.array_from(data, source), "board"), grid, source)
    if f'"{saved.FORMAT}"'.encode() in data.replace(b"\0", b""):  # in UTF-16 too
        refuse_mark(cell)
        return regridded(saved.board_of(text.decode(data, source), source), grid)
    rows, colours = lines.with_colours(lines.read_lines(data, source), source, colours)
    document = lines.account(rows, source, board_files.SETTINGS)
    own_wrap = document.settings.get("wrap")
    whole = board_files.read_board(document, Legend(grid, cell, colours), bool(wrap or own_wrap))
    whole = adjusted(whole, (), own_wrap)
    if own_wrap and adjusted(whole, (), wrap) != whole:
        raise InputError(f"{source} says 'wrap: {own_wrap}', but {wrap!r} is asked for")
    return replace(whole, colour_names=colours)
