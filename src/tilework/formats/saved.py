"""Saved tilings, written and read. `docs/files.md` gives the format. None is validated here."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tilework.arrays import Cell
from tilework.errors import InputError, LimitError
from tilework.formats.files.letter_grids import MAX_CELLS
from tilework.formats.notation import boards
from tilework.formats.pictures import Legend, read_grid
from tilework.geometry.board import Board, notation, wrap_names
from tilework.geometry.lattice import TURNS, Lattice
from tilework.geometry.marks import colours_of, edges_of, marked
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import Tile, TileSet, tile_set
from tilework.geometry.tiling import Placement, Tiling
from tilework.numbers import quoted
from tilework.runtime.limits import tick
from tilework.stored import upgraded_tiling

MAX_BYTES = 500 * 10**6
_TILE_KEYS = "name", "label", "cells", "turns", "copies"
_PLACEMENT_KEYS = "orientation", "offset", "cells"
FORMAT, VERSION = "tilework tiling", 3


def require_small(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(f"JSON holds tilings of up to {MAX_CELLS:,} cells; save this one as PNG")


def document(tiling: Tiling) -> dict[str, Any]:
    board, tiles = tiling.board, tiling.tiles
    require_small(tiling.labels.size)
    numbers = {id(tile): index for index, tile in enumerate(tiles.tiles)}
    placements = [_entry(placed, numbers[id(placed.tile)]) for placed in tiling.placements]
    entries = [
        {key: getattr(tile, key) for key in _TILE_KEYS} | {"orientations": shapes}
        for tile, shapes in zip(tiles.tiles, tiles.orientations, strict=True)
    ]
    named = {"notation": notation(board), "holes": sorted(board.holes), "wrap": wrap_names(board)}
    named |= {"optional": sorted(board.optional)} if tiling.gaps else {}
    data = {"format": FORMAT, "version": 2, "grid": tiles.lattice.grid, "board": named}
    data |= {"tiles": entries, "optional": sorted(board.optional.union(tiling.gaps))}
    data |= {"places": tiles.places} if tiles.places else {}
    if tiles.is_marked or board.colours or board.twist:  # else an earlier release can read it
        data |= {"version": VERSION, "rules": tiles.edge_rules, "colors": board.colours}
        data["color_pairs"] = board.colour_pairs
        for entry, tile in zip(entries, tiles.tiles, strict=True):
            entry |= {"edges": tile.edges, "colors": tile.colors}
        for entry, index in zip(placements, tiling.pieces.shapes.tolist(), strict=True):
            shape = tiles.shapes[index]
            entry |= {"edges": edges_of(tiles.lattice, shape), "colors": colours_of(shape)}
    return data | {"recursive": tiling.is_recursive, "placements": placements}


def _entry(placed: Placement, tile: int) -> dict[str, Any]:
    tick()
    return {"tile": tile} | {key: getattr(placed, key) for key in _PLACEMENT_KEYS}


class Claim(NamedTuple):
    """What a file says of one piece."""

    tile: int
    shape: Shape
    offset: Cell
    cells: tuple[Cell, ...]


class ClaimedTiling(NamedTuple):
    board: Board
    tiles: TileSet
    claims: list[Claim]
    recursive: bool = False
    optional: frozenset[Cell] | None = None  # the board's own, if it says so and has empty cells


def is_json(content: str) -> bool:
    return content.lstrip()[:1] == "{" or f'"{FORMAT}"' in content


def from_json(content: str, source: str) -> Iterator[ClaimedTiling]:
    """Each tiling of a file that holds one, or several in a row."""
    content = re.sub(r"(?m)^```\w*\s*$", "", content)  # a Markdown fence
    decoder, at = json.JSONDecoder(), 0
    while (start := re.compile(r"\S").search(content, at)) is not None:
        try:
            data, at = decoder.raw_decode(content, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source} is not valid JSON: {error}") from None
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{source} is not a saved tiling")
        if type(data.get("version")) is not int:
            raise InputError(f"{source} is not a well-formed tiling: its version is no number")
        if not 1 <= data["version"] <= VERSION:
            cause = f"{source} has format version {data['version']}, and this release reads"
            raise InputError(f"{cause} versions 1 to {VERSION}; upgrade tilework")
        try:
            yield from_data(data)
        except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{source} is not a well-formed tiling: {fault}") from None


def board_of(content: str, source: str) -> Board:
    """The board that a file's tilings lie on, with their tiles."""
    problems = set()
    for board, tiles, claims, _, optional in from_json(content, source):
        if optional is None and board.optional.difference(*(claim.cells for claim in claims)):
            raise InputError(f"{source} has empty cells, and does not say which may stay so")
        if optional is not None:
            board = replace(board, optional=optional & board.optional)
        problems.add((board, tiles.tiles, tiles.edge_rules))
    if len(problems) != 1:
        raise InputError(f"the tilings in {source} differ in their boards or their tiles")
    ((board, listed, rules),) = problems
    return replace(board, own_tiles=listed, own_rules=rules)


def _number(value: Any, below: float = 10**19) -> int:
    if type(value) is not int or not 0 <= value < below:
        raise ValueError(f"{quoted(str(value))} is out of range")
    return value


def _cell(value: Any, dimensions: int) -> Cell:
    if len(value) != dimensions or not all(type(x) is int and abs(x) < 2**31 for x in value):
        raise ValueError(f"{quoted(str(value))} is not a position")
    return tuple(value)


def _tile(data: dict[str, Any], lattice: Lattice) -> Tile:
    dimensions = 3 if len(data["cells"][0]) == 3 else 2
    cells = lattice.normal({_cell(cell, dimensions) for cell in data["cells"]})
    least, most = data["copies"]
    is_named = isinstance(data["name"], str) and isinstance(data["label"], str | None)
    if not is_named or data["turns"] not in (*TURNS, None):
        raise ValueError("a tile's name or turns are not valid")
    copies = _number(least), None if most is None else _number(most)
    if not lattice.holds(cells):
        raise ValueError(f"a tile's cells are no {lattice.name}")
    named = data["name"], cells, data["turns"], copies, data["label"]
    return Tile(*named, *_marks(data, len(cells)), _grid=lattice.grid)


def _words(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) or not all(isinstance(word, str) for word in value):
        raise ValueError(f"{quoted(str(value))} is no list of marks")
    return tuple(value)


def _marks(data: dict[str, Any], cells: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The edges and the colours of a tile or a piece."""
    if len(colours := _words(data.get("colors", ()))) not in (0, cells):
        raise ValueError("a tile has not one colour for each cell")
    return _words(data.get("edges", ())), colours


def _coloured(board: Board, data: dict[str, Any]) -> Board:
    colours = {_cell(cell, len(board.shape)): _words([name])[0] for cell, name in data["colors"]}
    if not all(board.has_cell(cell) for cell in colours):
        raise ValueError("a colour is on no cell")
    pairs = data["color_pairs"]
    table = None if pairs is None else tuple((own, laid) for own, laid in map(_words, pairs))
    return replace(board, colours=tuple(sorted(colours.items())), colour_pairs=table)


def from_data(data: dict[str, Any]) -> ClaimedTiling:
    data = upgraded_tiling(data)
    word, grid = data["board"]["notation"], read_grid(data["grid"])
    whole = boards.from_word(word, Legend(grid, boards.drawn_mark(word)))
    whole.require_finite()
    size = len(whole.shape)
    holes = [_cell(hole, size) for hole in data["board"]["holes"]]
    optional = [_cell(cell, size) for cell in data["optional"]]
    board = boards.adjusted(whole, holes, ",".join(data["board"]["wrap"]) or None, optional)
    tiles = tile_set([_tile(tile, board.lattice) for tile in data["tiles"]], board.lattice)
    board, tiles = _coloured(board, data), replace(tiles, edge_rules=_words(data["rules"]))
    tiles = replace(tiles, places=tuple(_number(n, 2**31) for n in data.get("places", ())))
    if len(tiles.tiles) != len(data["tiles"]) or len(tiles.places) not in (0, len(tiles.tiles)):
        raise ValueError("it lists a tile twice, or has not one place for each")
    shapes = [
        [tuple(_cell(cell, size) for cell in shape) for shape in tile["orientations"]]
        for tile in data["tiles"]
    ]
    claims = []
    for entry in data["placements"]:
        tile = _number(entry["tile"], len(shapes))
        shape = shapes[tile][_number(entry["orientation"], len(shapes[tile]))]
        shape = marked(board.lattice, shape, *_marks(entry, len(shape)), tiles.tiles[tile].name)
        cells = tuple(_cell(cell, size) for cell in entry["cells"])
        claims.append(Claim(tile, shape, _cell(entry["offset"], size), cells))
    own = data["board"].get("optional")
    own = None if own is None else frozenset(_cell(cell, size) for cell in own)
    return ClaimedTiling(board, tiles, claims, data.get("recursive") is True, own)
