"""A file of tiles: pictures with empty lines between, each under its own settings."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.cells import text_of, unwrapped
from tilework.formats.files import edge_tables, layout, positions
from tilework.formats.files.lines import Document, account, lines_of, setting_on, take_settings
from tilework.formats.files.titles import SHORT, is_short_heading, is_words, marks_in
from tilework.formats.pictures import BLANK, Line, Picture, bare, capital
from tilework.formats.readings import Ambiguous, Reading, the_reading
from tilework.geometry.catalogue import NAMED, named
from tilework.geometry.cells import Cells, coloured, fitted, mask_from_cells, tile_of
from tilework.geometry.lattice import CUBES, HEXAGONS, Lattice
from tilework.geometry.shapes import connected, extent
from tilework.geometry.tile import Tile, require_few
from tilework.runtime.limits import tick

_SHARED, _OWN = ("cell", "tiles", "positions", "grid"), ("name", "turns", "copies", "edges")
_SHAPE, _SIZE = {"cells", "shape", "picture"}, re.compile(r"[0-9]+ ?[ x] ?[0-9]+")
_OF_TILES = re.compile(r"[\[(]{2}([\[({]|'[^']{2})|\[\{[^}]*'(cells|shape|picture)'")
_SHORT_NAME = re.compile(r"([0-9]+|[^\W_]{1,2}|[^\W\d_][0-9]+) ?:")
_LAYER = re.compile(r"\b(level|floor|slice|top|middle|bottom|upper|lower|front|back|z)\b", re.I)
_SEPARATE = "add a first line 'tiles: separate'"
Drawing = tuple[Tile, str, dict[str, Any]]  # with its place, and its name, turns, copies and edges


def drawings(lines: list[Line], source: str, grid: Lattice | None, colours: str) -> list[Drawing]:
    if pieces := list(edge_tables.pieces(lines, source)):
        (square,) = named("monomino", None)
        return [(square, where, own | {"edges": marks}) for where, own, marks in pieces]
    shared = take_settings(lines, source, _SHARED)
    grid = pictures.read_grid(shared.settings.get("grid")) or grid
    if shared.settings.get("positions", "cells") != "cells":
        raise InputError(f"{source}: a tile's positions are its cells, and not holes")
    try:
        return list(_drawn(shared, grid, colours))
    except InputError as error:
        if edge_tables.is_like_table(list(filter(bare, lines))[-2:]):
            error.advise(edge_tables.ADVICE)
        raise


def _drawn(shared: Document, grid: Lattice | None, colours: str) -> Iterator[Drawing]:
    blocks = [(*block, account(block[0], shared.source, _OWN)) for block in _blocks(shared)]
    if not any(entry.data for *_, entry in blocks):
        raise InputError(f"{shared.source} has no picture of a tile")
    for index, (block, title, entry) in enumerate(blocks):
        tick()
        where = entry.at(next(filter(bare, block), block[0]))
        for line in (line for line in entry.titles if index and _LAYER.search(line.text)):
            raise Ambiguous(entry.at(line), {"a layer": "write //", "a title": "start it with %"})
        if not entry.data and (entry.settings or title):
            raise InputError(f"{where}: no picture follows this")
        others = [other.settings for *_, other in blocks[1:] if other.data] if not index else []
        shareable = entry.settings.keys() - {"edges"}
        if "name" not in entry.settings and any(shareable - other.keys() for other in others):
            choices = {"the first tile": "put a line 'name:' above it", "all": "repeat it for each"}
            raise Ambiguous(f"{where}: this setting", choices)
        document = entry._replace(settings=shared.settings)
        items = _items(unwrapped(document.value(), "tiles", "pieces"), grid) if entry.data else []
        tiles = [(one, own) for item, own in items for one in _tiles(item, document, grid, colours)]
        if (title or entry.settings.keys() & {"name", "edges"}) and tiles[1:]:
            raise InputError(f"{where}: a name or edges are for one tile, not {len(tiles)}")
        for one, own in tiles:
            one = replace(one, name=title or one.name, _colour_names=colours)
            yield one, where, entry.settings | own


def _items(value: Any, grid: Lattice | None) -> list[tuple[Any, dict[str, Any]]]:
    """Each tile's cells in a JSON value, with its own settings."""
    if isinstance(value, dict) and len(keys := value.keys() - _OWN) == 1 and keys <= _SHAPE:
        return [(value[keys.pop()], {name: value[name] for name in _OWN if name in value})]
    if isinstance(value, dict):
        return [
            (one, {"name": key} | own) for key in value for one, own in _items(value[key], grid)
        ]
    if not _OF_TILES.match(repr(value)):
        return [(value, {})]
    if grid == CUBES and set(repr(value)) <= set("01[](), "):
        raise Ambiguous("a list of grids", {"layers": "list the cells", "tiles": "name each"})
    return [pair for item in value for pair in _items(item, grid)]


def _blocks(document: Document) -> Iterator[tuple[list[Line], str]]:
    """Each tile's lines, and any name from the catalogue above it, as `tilework tiles` prints."""
    lines, marks = document.data, marks_in(document.data)
    block, title, has_picture, depth = list[Line](), "", False, 0
    for line, following in itertools.zip_longest(lines, lines[1:], fillvalue=Line(0, "")):
        if short := _SHORT_NAME.fullmatch(bare(line)):
            line = Line(line.number, f"name: {short[1]}")
        text, setting, last = bare(line), setting_on(line), bare(block[-1]) if block else ""
        is_name = text in NAMED or is_short_heading(line, following, marks)
        is_title = is_name or (not setting and is_words(line, marks))
        is_size = _SIZE.fullmatch(text) and not re.search(r"\d\W+\d", last) and text.strip("01 ")
        starts_tile = is_title or is_size or (setting and setting[0] == "name")
        is_break = starts_tile or not (text or "//" in (last, bare(following)))
        if has_picture and is_break and not depth:
            yield block, title
            block, title, has_picture = [], "", False
        if has_picture and setting:
            raise InputError(f"{document.at(line)}: a tile's settings go above its picture")
        title = text if is_name else title
        block.append(Line(line.number, "") if is_name else line)
        has_picture |= bool(text) and not (setting or is_title)
        depth += 0 if setting else sum(map(text.count, "[{")) - sum(map(text.count, "]}"))
    if block:
        yield block, title


def _tiles(value: Any, document: Document, grid: Lattice | None, colours: str) -> list[Tile]:
    """Those of a JSON value, or with None those of the document's lines."""
    where = document.at(document.data[0])
    if typed := text_of(value):
        document = document._replace(data=lines_of(typed, document.source))
    elif value is not None:
        return [tile_of(fitted(positions.mask_of(value, document, "tile", grid), grid, where))]

    def as_cells() -> list[Tile]:
        mask = mask_from_cells(positions.read_list(document).figure(grid), "tile")
        return [tile_of(fitted(mask, grid, where))]

    split = functools.partial(_split, document, grid, colours)
    as_picture = functools.partial(layout.read_picture, document, layout.Known(grid), split)
    listed = Reading("a list of cells", "add a first line 'positions: cells'", as_cells)
    first, *rows = map(bare, document.data)
    is_padded = len(set(map(len, rows))) == 1 and any(row[-1:] in BLANK - {" "} for row in rows)
    if SHORT.fullmatch(first) and is_padded:
        raise Ambiguous(where, {"a name": "end it with :", "a row": "fill it up with dots"})
    tiles = the_reading(where, positions.readings(document, as_picture, [listed]))
    is_table = edge_tables.is_like_table(document.data) and not document.settings
    if is_table and "0" in "".join((first, *rows)):
        shape = tiles[0].cells  # which may stand in a square frame, as in Tetris
        is_tight = len(rows) == 3 or extent(shape) == (len(rows) + 1, 4)
        if tiles[1:] or not is_tight or len(list(connected(shape, tiles[0].lattice.around))) > 1:
            raise InputError(f"{where} may be no picture", "if it is, add a first line 'cell: 1'")
    return tiles


def _split(document: Document, grid: Lattice | None, colours: str, picture: Picture) -> list[Tile]:
    """The tiles of one picture."""
    cell, how = document.settings.get("cell"), document.settings.get("tiles")
    letters = [mark for mark in picture.disguised(colours).marks if mark not in BLANK]
    is_lettered = letters[1:] and ("".join(letters).isalpha() or "".join(letters).isdigit())
    if is_lettered and not cell and not pictures.shows_triangles(set(letters), grid):
        return _lettered(picture, letters, grid, how)
    whole = pictures.drawn_cells(pictures.Legend(grid, cell, colours), picture)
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
        raise Ambiguous(document.at(document.data[0]), choices)
    return [_tile(sum(beside[place], []), whole) for place in sorted(beside)]


def _are_stacked(parts: list[list[tuple[int, ...]]]) -> bool:
    """Whether some lie wholly above the others, as pieces in frames of their own do."""
    spans = sorted((min(rows), max(rows)) for part in parts for rows in [[c[-2] for c in part]])
    lowest = itertools.accumulate((bottom for _, bottom in spans), max)
    is_cut = any(top > bottom for (top, _), bottom in zip(spans[1:], lowest, strict=False))
    return is_cut and max(map(len, parts)) > 1


def _lettered(picture: Picture, letters: list[str], grid: Lattice | None, how: Any) -> list[Tile]:
    """Pieces in letters of their own. Within one row, a second letter may be a slip."""
    drawn = [fitted(picture.mask(letter), grid, picture.source) for letter in letters]
    require_few(len(letters), sum(int(np.count_nonzero(cells.mask)) for cells in drawn))
    pieces = [(one, part) for one, own in zip(letters, drawn, strict=True) for part in own.parts()]
    rows = (set(map(capital, line.text)) - BLANK for layer in picture.layers for line in layer)
    is_plain = len(pieces) == len(letters) and all(part[1:] for _, part in pieces)
    if how not in ("separate", "side by side") and not (is_plain and max(map(len, rows)) == 1):
        choices = {f"{len(pieces)} tiles": _SEPARATE, "one tile": "draw it with one mark"}
        doubt = Ambiguous(f"{picture.where(letters[1])}: the letter {letters[1]!r}", choices)
        raise doubt if letters[0].isalpha() else InputError(doubt)  # as digits may be positions
    return [replace(_tile(part, drawn[0]), name=letter) for letter, part in pieces]


def _tile(cells: list[tuple[int, ...]], whole: Cells) -> Tile:
    phase = sum(map(min, zip(*cells, strict=True))) % whole.lattice.stride
    tile = tile_of(Cells(mask_from_cells(cells, "tile"), whole.lattice, phase))
    named = {(*cell[:-1], cell[-1] + whole.phase): colour for cell, colour in whole.colours}
    return coloured(tile, [named.get(cell, "") for cell in sorted(cells)])
