"""Reading tilings: saved JSON, and grids of letters from other solvers. None is validated here."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from tilework.arithmetic.text import quoted
from tilework.errors import InputError, LimitError
from tilework.formats import boards, layout, text
from tilework.model import document
from tilework.model.board import Board
from tilework.model.shapes import TURNS, Cell, Shape, normal
from tilework.model.tile import Tile, TileSet, tile_set
from tilework.runtime.native import I32

MAX_BYTES = 500 * 10**6
_BLANKS = {".", "_", "-", "-1", "", " ", "·"}


class Claim(NamedTuple):
    """What a file says of one piece."""

    tile: int
    shape: Shape
    offset: Cell
    cells: tuple[Cell, ...]


class Saved(NamedTuple):
    board: Board
    tiles: TileSet
    claims: list[Claim]
    recursive: bool = False


def is_json(content: str) -> bool:
    return content.lstrip()[:1] == "{"


def from_json(content: str, source: str) -> Iterator[Saved]:
    """Each tiling of a file that holds one, or several in a row."""
    decoder, at = json.JSONDecoder(), 0
    while (start := re.compile(r"\S").search(content, at)) is not None:
        try:
            data, at = decoder.raw_decode(content, start.start())
        except (ValueError, RecursionError) as error:
            raise InputError(f"{source} is not valid JSON: {error}") from None
        if not isinstance(data, dict) or data.get("format") != document.FORMAT:
            raise InputError(f"{source} is not a saved tiling")
        if type(data.get("version")) is not int:
            raise InputError(f"{source} is not a well-formed tiling: its version is no number")
        if data["version"] != document.VERSION:
            raise InputError(
                f"{source} has format version {data['version']}, and this release "
                f"reads version {document.VERSION}; upgrade tilework"
            )
        try:
            yield _saved(data)
        except (KeyError, TypeError, ValueError, IndexError, AttributeError) as error:
            fault = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise InputError(f"{source} is not a well-formed tiling: {fault}") from None


def _number(value: Any, below: float = 10**19) -> int:
    if type(value) is not int or not 0 <= value < below:
        raise ValueError(f"{quoted(str(value))} is out of range")
    return value


def _cell(value: Any, dimensions: int) -> Cell:
    if len(value) != dimensions or not all(type(x) is int and abs(x) < 2**31 for x in value):
        raise ValueError(f"{quoted(str(value))} is not a position")
    return tuple(value)


def _tile(data: dict[str, Any]) -> Tile:
    cells = normal({_cell(cell, 3 if len(data["cells"][0]) == 3 else 2) for cell in data["cells"]})
    least, most = data["copies"]
    if (
        data["turns"] not in (*TURNS, None)
        or not isinstance(data["name"], str)
        or not isinstance(data["label"], str | None)
    ):
        raise ValueError("a tile's name or turns are not valid")
    copies = _number(least), None if most is None else _number(most)
    return Tile(str(data["name"]), cells, data["turns"], copies, data["label"])


def _saved(data: dict[str, Any]) -> Saved:
    whole = boards.from_word(
        data["board"]["notation"], boards.drawn_mark(data["board"]["notation"]), files=False
    )
    size = len(whole.shape)
    holes = [_cell(hole, size) for hole in data["board"]["holes"]]
    board = boards.adjusted(whole, holes, ",".join(data["board"]["wrap"]) or None)
    tiles = tile_set([_tile(tile) for tile in data["tiles"]], size)
    if len(tiles.tiles) != len(data["tiles"]):
        raise ValueError("it lists a tile twice")
    shapes = [
        [tuple(_cell(cell, size) for cell in shape) for shape in tile["orientations"]]
        for tile in data["tiles"]
    ]
    claims = []
    for own in data["placements"]:
        tile = _number(own["tile"], len(shapes))
        shape = shapes[tile][_number(own["orientation"], len(shapes[tile]))]
        cells = tuple(_cell(cell, size) for cell in own["cells"])
        claims.append(Claim(tile, shape, _cell(own["offset"], size), cells))
    return Saved(board, tiles, claims, data.get("recursive") is True)


class Grid(NamedTuple):
    marks: I32  # an index into `names`, or -1
    names: list[str]


def from_grid(content: str, source: str) -> Grid:
    """Letters side by side, or words between spaces, commas or tabs. `//` ends a layer."""
    lines = text.lines_of(content)
    while lines and (not layout.bare(lines[0]) or _is_heading(lines[0])):
        del lines[0]
    while lines and not layout.bare(lines[-1]):
        del lines[-1]
    if not lines:
        raise InputError(f"{source} holds no tiling")
    rows = [line for line in lines if layout.bare(line) != "//"]
    for line in rows:
        if not line.text.strip(" "):
            raise InputError(f"{source}, line {line.number}: give one grid, with // between layers")
    words = iter(layout.split_fields(rows, source) or _words([line.text.rstrip() for line in rows]))
    layers: list[list[list[str]]] = [[]]
    for line in lines:
        if layout.bare(line) == "//":
            layers.append([])
        else:
            layers[-1].append(next(words))
    layers = [layer for layer in layers if layer] or [[[]]]
    shape = len(layers), max(map(len, layers)), max(len(row) for own in layers for row in own)
    if math.prod(shape) > document.MAX_CELLS:
        raise LimitError(f"{source} has more than the limit of {document.MAX_CELLS:,} cells")
    marks, names = np.full(shape, -1, np.int32), dict[str, int]()
    for layer, own in zip(marks, layers, strict=True):
        for row, found in zip(layer, own, strict=False):
            row[: len(found)] = [
                -1 if w in _BLANKS else names.setdefault(w, len(names)) for w in found
            ]
    return Grid(marks if len(rows) < len(lines) else marks[0], list(names))


def _is_heading(line: text.Line) -> bool:
    """Rows may spell anything, so only a colon or several real words make a heading."""
    return (
        ":" in line.text or len(re.findall(r"\b[A-Za-z][a-z]*[aeiou][a-z]+\b", line.text[:200])) > 1
    )


def _words(rows: list[str]) -> list[list[str]]:
    split = [row.split() for row in rows]
    if len({len(row) for row in split}) == 1 and len(split[0]) > 1:
        words = [word for row in split for word in row]
        if all(len(word) == 1 or re.search("[0-9]", word) for word in words):
            return split
    if not any(row[1::2].strip() for row in rows):
        return [list(row[::2]) for row in rows]
    return [list(row) for row in rows]
