"""A board's file, and a file of holes."""

import functools
import os
from collections.abc import Callable, Iterator

from tilework.arrays import Cell
from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.files import layout, positions
from tilework.formats.files.lines import Document, account, read_lines
from tilework.formats.files.text import read_file
from tilework.formats.pictures import OPTIONAL, Picture
from tilework.formats.readings import Ambiguous, Reading, the_reading
from tilework.geometry.board import Board
from tilework.geometry.cells import board_from, mask_from_cells, mixed, outlined
from tilework.geometry.lattice import Lattice

SETTINGS = ("cell", "optional", "positions", "grid", "wrap")


def read_holes(path: str | os.PathLike[str]) -> list[Cell]:
    data, source = read_file(path)
    document = account(read_lines(data, source), source, ("positions",))
    base = int(document.settings.get("positions") == "holes from 1")
    return positions.read_list(document, "hole|wall|blocked|x|1|yes|true").cells(base=base)


def read_board(
    document: Document, cell: str | None, grid: Lattice | None, wraps: bool, colours: str
) -> Board:
    if cell and cell.upper() != document.settings.setdefault("cell", cell).upper():
        raise InputError(f"{document.source} names another mark than {cell!r} for its cells")
    cell = document.settings.get("cell")
    if named := pictures.read_grid(document.settings.get("grid")):
        if grid and grid != named:
            raise mixed(document.source, named.name, grid)
        grid = named
    if not document.data:
        raise InputError(f"{document.source} has no picture of a board")

    def drawn(picture: Picture) -> Board:
        is_said = cell in (None, OPTIONAL) or "optional" in document.settings
        if OPTIONAL in picture.marks and not is_said:
            choices = {"a cell that may stay empty": "add a first line 'optional: ?'"}
            choices["no cell"] = "draw it as the other gaps are"
            raise Ambiguous(f"{picture.where(OPTIONAL)}: '?'", choices)
        return pictures.drawn_board(picture, grid, cell, colours)

    as_picture = functools.partial(layout.read_picture, document, grid, drawn)
    readings = positions.readings(document, as_picture, list(_as_lists(document, grid, wraps)))
    return the_reading(document.at(document.data[0]), readings)


def _as_lists(document: Document, grid: Lattice | None, wraps: bool) -> Iterator[Reading[Board]]:
    listed = functools.cache(lambda: positions.read_list(document))
    meaning = document.settings.get("positions", "").removesuffix(" from 0")

    def as_cells() -> Board:
        cells = listed().figure(grid)
        if wraps and max(map(min, zip(*cells, strict=True))) > 0:
            choices = {"an empty first line of cells": "draw the board, with dots there"}
            choices["cells counted from 1"] = "count them from 0"
            raise Ambiguous(f"{document.source}, as it wraps,", choices)
        return board_from(mask_from_cells(cells, "board", grid), grid, document.source)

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

    forms: dict[str, tuple[str, Callable[[], Board]]] = {
        "cells": ("a list of cells", as_cells),
        "holes": ("a size and then holes counted from 0", functools.partial(as_holes, 0)),
        "holes from 1": ("a size and then holes counted from 1", functools.partial(as_holes, 1)),
    }
    for name, (words, read) in forms.items():
        if meaning in ("", name):
            yield Reading(words, f"add a first line 'positions: {name}'", read)
