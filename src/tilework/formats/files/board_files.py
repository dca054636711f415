"""A board's file, and a file of holes."""

import functools
import os
import re
from collections.abc import Iterator

from tilework.arrays import Cell, Mask
from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.cells import read_positions, text_of, unwrapped
from tilework.formats.files import layout, positions
from tilework.formats.files.lines import Document, account, lines_of, read_lines
from tilework.formats.files.text import read_file
from tilework.formats.pictures import OPTIONAL, Legend, Line, Picture, bare, capital
from tilework.formats.readings import Ambiguous, Reading, the_reading
from tilework.geometry.board import Board
from tilework.geometry.cells import board_from, mask_from_cells, mixed, outlined
from tilework.geometry.lattice import Lattice

SETTINGS = ("cell", "optional", "positions", "grid", "wrap")


def read_holes(path: str | os.PathLike[str]) -> list[Cell]:
    data, source = read_file(path)
    if not data.strip():  # as a failed export leaves it
        raise InputError(f"{source} lists no positions", "for no holes, write row,col in it")
    document = account(read_lines(data, source), source, ("positions",))
    base = int(document.settings.get("positions") == "holes from 1")
    if (value := document.value()) is not None:
        holes = read_positions(unwrapped(value, "holes"), f"{source}: a hole")
        return [tuple(x - base for x in hole) for hole in holes]
    return positions.read_list(document, "hole|wall|blocked|x|1|yes|true").cells(base=base)


def read_board(document: Document, legend: Legend, wraps: bool) -> Board:
    grid, said, colours = legend
    cell = document.settings.setdefault("cell", said) if said else document.settings.get("cell")
    if said and capital(said) != capital(str(cell)):
        raise InputError(f"{document.source} names another mark than {said!r} for its cells")
    named = pictures.read_grid(document.settings.get("grid"))
    if (grid := grid or named) and named and grid != named:
        raise mixed(document.source, named.name, grid)
    value = unwrapped(document.value(), "board", "cells", "grid")
    if rows := text_of(value):
        document = document._replace(data=lines_of(rows, document.source))
    elif value is not None:
        return _of_cells(positions.mask_of(value, document, "board", grid), document, grid, wraps)
    if not any(map(bare, document.data)):
        raise InputError(f"{document.source} has no picture of a board")

    def drawn(picture: Picture) -> Board:
        is_said = cell in (None, OPTIONAL) or "optional" in document.settings
        if OPTIONAL in picture.marks and not is_said:
            choices = {"a cell that may stay empty": "add a first line 'optional: ?'"}
            choices["no cell"] = "draw it as the other gaps are"
            raise Ambiguous(f"{picture.where(OPTIONAL)}: '?'", choices)
        return pictures.drawn_board(Legend(grid, cell, colours), picture)

    as_picture = functools.partial(layout.read_picture, document, layout.Known(grid), drawn)
    readings = positions.readings(document, as_picture, list(_as_lists(document, grid, wraps)))
    return the_reading(document.at(document.data[0]), readings)


def _of_cells(mask: Mask, document: Document, grid: Lattice | None, wraps: bool) -> Board:
    if wraps and not all(mask.take(0, axis).any() for axis in range(mask.ndim)):
        choices = {"an empty first line of cells": "draw the board, with dots there"}
        choices["cells counted from 1"] = "count them from 0"
        raise Ambiguous(f"{document.source}, as it wraps,", choices)
    return board_from(mask, grid, document.source)


def _as_lists(document: Document, grid: Lattice | None, wraps: bool) -> Iterator[Reading[Board]]:
    (number, size), *others = document.data
    sized = document._replace(data=[Line(number, re.sub("(?<=[0-9 ])[xX×]", " ", size)), *others])
    listed = functools.cache(lambda: positions.read_list(sized))
    meaning = document.settings.get("positions", "").removesuffix(" from 0")

    def as_cells() -> Board:
        mask = mask_from_cells(positions.read_list(document).figure(grid), "board", grid)
        return _of_cells(mask, document, grid, wraps)

    def as_holes(base: int) -> Board:
        """A size, perhaps with the number of holes beside it or under it, and then the holes."""
        (line, size), *others = listed().entries
        skip = 1 + (bool(others) and others[0][1] == (len(others) - 1,))
        holes = listed().cells(skip, base)
        size = size[:2] if size[2:] == (len(holes),) and all(len(h) == 2 for h in holes) else size
        if len(size) < 2 or min(size) < 0 or not (meaning or listed().is_bare):
            raise InputError(f"{document.at(line)} should be the board's size")
        whole = outlined("box", size, grid).with_holes(holes)
        if not (whole.area or meaning):
            raise InputError(f"{document.source} leaves no cell")
        return whole

    if meaning in ("", "cells"):
        yield Reading("a list of cells", "add a first line 'positions: cells'", as_cells)
    for base, name in enumerate(("holes", "holes from 1")):
        words, read = f"a size and holes counted from {base}", functools.partial(as_holes, base)
        if meaning in ("", name):
            yield Reading(words, f"add a first line 'positions: {name}'", read)
