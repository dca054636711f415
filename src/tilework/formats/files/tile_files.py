"""A file of tiles: pictures with empty lines between, each under its own settings."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.files import layout, positions
from tilework.formats.files.lines import (
    Document,
    account,
    bare,
    is_words,
    marks_in,
    setting_on,
    take_settings,
    with_colours,
)
from tilework.formats.pictures import BLANK, Line, Picture
from tilework.formats.readings import Ambiguous, Reading, the_reading
from tilework.geometry.catalogue import NAMED
from tilework.geometry.cells import Cells, coloured, fitted, mask_from_cells, tile_of
from tilework.geometry.lattice import HEXAGONS, Lattice
from tilework.geometry.tile import Tile, require_few
from tilework.runtime.limits import tick

_SHARED, _OWN = ("cell", "tiles", "positions", "grid"), ("name", "turns", "copies", "edges")
_SHORT_NAME = re.compile(r"([0-9]+|[^\W_]{1,2}|[^\W\d_][0-9]+) ?:")
_LIMIT = re.compile(r":(free|fixed|one-sided|[0-9]+$)|(?<!\w)[x×] ?[0-9]|[0-9] ?[x×](?!\w)|cop[yi]")
_SEPARATE = "add a first line 'tiles: separate'"


class Drawing(NamedTuple):
    tile: Tile
    heading: str  # its label, turns and copies, as in `A:fixed:2`
    where: str
    edges: str | None


def drawings(
    lines: list[Line], source: str, grid: Lattice | None, colours: str
) -> Iterator[Drawing]:
    lines, colours = with_colours(lines, source, colours)
    shared = take_settings(lines, source, _SHARED)
    grid = pictures.read_grid(shared.settings.get("grid")) or grid
    if shared.settings.get("positions", "cells") != "cells":
        raise InputError(f"{source}: a tile's positions are its cells, and not holes")
    blocks = [(*block, account(block[0], source, _OWN)) for block in _blocks(shared.data)]
    if not any(entry.data for *_, entry in blocks):
        raise InputError(f"{source} has no picture of a tile")
    for index, (block, title, entry) in enumerate(blocks):
        tick()
        where = entry.at(next(filter(bare, block), block[0]))
        for line in entry.titles:
            if _LIMIT.search(bare(line).lower()):
                raise InputError(f"{entry.at(line)}: turns and copies go on a line 'name: A:2'")
        if not entry.data and (entry.settings or title):
            raise InputError(f"{where}: no picture follows this")
        others = [other.settings for *_, other in blocks[1:] if other.data] if not index else []
        shareable = entry.settings.keys() - {"edges"}
        if "name" not in entry.settings and any(shareable - other.keys() for other in others):
            choices = {"the first tile": "put a line 'name:' above it", "all": "repeat it for each"}
            raise Ambiguous(f"{where}: this setting", choices)
        tiles = (
            _tiles(entry._replace(settings=shared.settings), grid, colours) if entry.data else []
        )
        if (title or entry.settings.keys() & {"name", "edges"}) and tiles[1:]:
            raise InputError(
                f"{where}: a name or edges are for one tile, and these are {len(tiles)}"
            )
        suffixes = [entry.settings[name] for name in _OWN[1:3] if name in entry.settings]
        heading = ":".join([entry.settings.get("name", ""), *suffixes])
        for one in tiles:
            named = replace(one, name=title or one.name, _colour_names=colours)
            yield Drawing(named, heading, where, entry.settings.get("edges"))


def _blocks(lines: list[Line]) -> Iterator[tuple[list[Line], str]]:
    """Each tile's lines, and any name from the catalogue above it, as `tilework tiles` prints."""
    block, title, has_picture, marks = list[Line](), "", False, marks_in(lines)
    for line, following in itertools.zip_longest(lines, lines[1:]):
        if short := _SHORT_NAME.fullmatch(bare(line)):
            line = Line(line.number, f"name: {short[1]}")
        setting, is_title = setting_on(line), bare(line) in NAMED
        near_break = "//" in [bare(near) for near in (*block[-1:], following) if near]
        is_name = is_title or (setting and setting[0] == "name")
        if has_picture and (is_name or not (bare(line) or near_break)):
            yield block, title
            block, title, has_picture = [], "", False
        if has_picture and setting:
            raise InputError(f"line {line.number}: a tile's settings go above its picture")
        title = bare(line) if is_title else title
        block.append(Line(line.number, "") if is_title else line)
        has_picture |= bool(bare(line)) and not (setting or is_title or is_words(line, marks))
    if block:
        yield block, title


def _tiles(document: Document, grid: Lattice | None, colours: str) -> list[Tile]:
    cell, where = document.settings.get("cell"), document.at(document.data[0])

    def as_cells() -> list[Tile]:
        mask = mask_from_cells(positions.read_list(document).figure(grid), "tile")
        return [tile_of(fitted(mask, grid, where))]

    split = functools.partial(_split, where, grid, cell, colours, document.settings.get("tiles"))
    as_picture = functools.partial(layout.read_picture, document, grid, split)
    listed = Reading("a list of cells", "add a first line 'positions: cells'", as_cells)
    return the_reading(where, positions.readings(document, as_picture, [listed]))


def _split(
    where: str,
    grid: Lattice | None,
    cell: str | None,
    colours: str,
    how: str | None,
    picture: Picture,
) -> list[Tile]:
    """The tiles of one picture. `how` is what the file's line `tiles:` says."""
    letters = [mark for mark in picture.disguised(colours).marks if mark not in BLANK]
    is_lettered = letters[1:] and all(map(str.isalpha, letters))
    if is_lettered and not cell and not pictures.shows_triangles(set(letters), grid):
        return _lettered(picture, letters, grid, how)
    whole = pictures.drawn_cells(picture, grid, cell, colours)
    require_few(1, int(np.count_nonzero(whole.mask)))
    if how == "in parts" or len(parts := whole.parts()) <= 1:
        return [tile_of(whole)]
    if how == "separate":
        return [_tile(part, whole) for part in parts]
    inked = whole.mask if how else picture.mask(*set(picture.marks) - {" "})
    columns = np.flatnonzero(inked.reshape(-1, inked.shape[-1]).any(axis=0))
    cuts = columns[1:][np.diff(columns) > (2 if grid == HEXAGONS else 1)] + whole.phase
    beside: dict[int, list[list[tuple[int, ...]]]] = {}
    for part in parts:
        beside.setdefault(int(cuts.searchsorted(part[0][-1], "right")), []).append(part)
    if (len(beside) > 1 and not how) or any(map(_are_stacked, beside.values())):
        choices = {f"{len(parts)} tiles": _SEPARATE}
        choices[f"one tile in {len(parts)} parts"] = "add a first line 'tiles: in parts'"
        raise Ambiguous(where, choices)
    return [_tile(sum(beside[place], []), whole) for place in sorted(beside)]


def _are_stacked(parts: list[list[tuple[int, ...]]]) -> bool:
    """Whether some lie wholly above the others, as pieces in frames of their own do."""
    spans = sorted((min(rows), max(rows)) for part in parts for rows in [[c[-2] for c in part]])
    lowest = itertools.accumulate((bottom for _, bottom in spans), max)
    is_cut = any(top > bottom for (top, _), bottom in zip(spans[1:], lowest, strict=False))
    return is_cut and max(map(len, parts)) > 1


def _lettered(
    picture: Picture, letters: list[str], grid: Lattice | None, how: str | None
) -> list[Tile]:
    """Pieces in letters of their own. Within one row, a second letter may be a slip."""
    drawn = [fitted(picture.mask(letter), grid, picture.source) for letter in letters]
    require_few(len(letters), sum(int(np.count_nonzero(cells.mask)) for cells in drawn))
    pieces = [
        (letter, part)
        for letter, cells in zip(letters, drawn, strict=True)
        for part in cells.parts()
    ]
    rows = (set(line.text.upper()) - BLANK for layer in picture.layers for line in layer)
    is_plain = len(pieces) == len(letters) and all(part[1:] for _, part in pieces)
    if how not in ("separate", "side by side") and not (is_plain and max(map(len, rows)) == 1):
        choices = {f"{len(pieces)} tiles": _SEPARATE, "one tile": "draw it with one mark"}
        raise Ambiguous(f"{picture.where(letters[1])}: the letter {letters[1]!r}", choices)
    return [replace(_tile(part, drawn[0]), name=letter) for letter, part in pieces]


def _tile(cells: list[tuple[int, ...]], whole: Cells) -> Tile:
    phase = sum(map(min, zip(*cells, strict=True))) % whole.lattice.stride
    tile = tile_of(Cells(mask_from_cells(cells, "tile"), whole.lattice, phase))
    named = {(*cell[:-1], cell[-1] + whole.phase): colour for cell, colour in whole.colours}
    return coloured(tile, [named.get(cell, "") for cell in sorted(cells)])
