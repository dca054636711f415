"""BurrTools' .xmpuzzle files, on the cube grid. An assembly there is a tiling here."""

import gzip
import io
import math
import re
import zlib
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from tilework.errors import InputError, LimitError
from tilework.formats.files.text import MAX_FILE_BYTES, decode
from tilework.geometry.board import Board, from_mask, with_tiles
from tilework.geometry.cells import coloured
from tilework.geometry.lattice import CUBES
from tilework.geometry.pictures import shape_in
from tilework.geometry.tile import MAX_TILE_CELLS, Tile
from tilework.numbers import Integer, plural, read_integer

_GZIP = b"\x1f\x8b"
_GRIDS = {"1": "triangular prisms", "2": "spheres", "3": "rhombic tetrahedra"}
_GRIDS["4"] = "tetrahedra and octahedra"


def is_puzzle(data: bytes, source: str) -> bool:
    is_named = source.lower().endswith(".xmpuzzle")
    return is_named or data.startswith(_GZIP) or b"<puzzle" in data[:400]


def read(data: bytes, source: str, number: Integer | None) -> Board:
    """One problem's result shape, holding its pieces as tiles."""
    puzzle = _parsed(data, source)
    grid = next((tag.get("type", "0") for tag in puzzle.iterfind("gridType")), "0")
    if grid != "0":
        kind = _GRIDS.get(grid, "another kind")
        raise InputError(f"{source} is on BurrTools' grid of {kind}; only cubes are read")
    problems, shapes = puzzle.findall("problems/problem"), puzzle.findall("shapes/voxel")
    index = read_integer(0 if number is None else number, "the problem's number")
    if index >= len(problems) or (number is None and len(problems) > 1):
        choices = f"choose one from 0 to {len(problems) - 1} with {{problem}}" if problems else ""
        raise InputError(f"{source} holds {plural(len(problems), 'problem')}", choices)
    try:
        return _problem(problems[index], shapes)
    except InputError as error:
        raise InputError(f"{source}, problem {index}: {error}") from None


def _parsed(data: bytes, source: str) -> ElementTree.Element:
    try:
        if data.startswith(_GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise LimitError(f"{source} unpacks past the limit of {MAX_FILE_BYTES // 10**6} MB")
        if "<!ENTITY" in (content := decode(data, source)):  # which could unpack further
            raise ValueError("it defines entities")
        root = ElementTree.fromstring(content.lstrip())
    except (OSError, EOFError, zlib.error, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"{source} is not a readable BurrTools file ({error})") from None
    if root.tag != "puzzle":
        raise InputError(f"{source} is not a BurrTools file")
    return root


def _problem(problem: ElementTree.Element, shapes: list[ElementTree.Element]) -> Board:
    def index_of(entry: ElementTree.Element | None, what: str) -> int:
        index = len(shapes) if entry is None else read_integer(entry.get("id", ""), f"{what}'s id")
        if index >= len(shapes):
            raise InputError(f"{what} is missing")
        return index

    if problem.get("maxHoles") is not None:
        raise InputError("a limit on the number of holes is not supported")
    result, tints = _voxels(shapes, index_of(problem.find("result"), "the result shape"))
    tiles, names = [], _names(shapes)
    for entry in problem.iterfind("shapes/shape"):
        voxels, colours = _voxels(shapes, index := index_of(entry, "a piece's shape"))
        name, what = names[index], f"the copies of {names[index]}"
        if (voxels == "+").any() or not 0 < (voxels == "#").sum() <= MAX_TILE_CELLS:
            raise InputError(f"{name} must have 1 to {MAX_TILE_CELLS:,} cells, and no variable one")
        unsaid = "" if entry.get("min") or entry.get("max") else "1"
        texts = (entry.get("count", entry.get(key, unsaid)) for key in ("min", "max"))
        least, most = (read_integer(text, what) for text in texts)
        if most < least:
            raise InputError(f"{what} run backwards")
        tile = Tile(name, shape_in(voxels == "#", CUBES), copies=(least, most))
        tiles.append(coloured(tile, colours[voxels == "#"].tolist()).labelled(name))
    if not tiles:
        raise InputError("it has no pieces")
    optional = list(map(tuple, np.argwhere(result == "+").tolist()))
    whole = from_mask(result != "_").with_optional(optional)
    cells = np.argwhere(whole.mask & (tints != "")).tolist()
    # Its table numbers the colours from 0, where a shape has 0 for none.
    pairs = (
        [str(read_integer(pair.get(key, ""), "a colour") + 1) for key in ("result", "piece")]
        for pair in problem.iterfind("bitmap/pair")
    )
    table = tuple(sorted((own, laid) for own, laid in pairs)) if cells else None
    tinted = tuple((tuple(cell), str(tints[*cell])) for cell in cells)
    return with_tiles(replace(whole, colours=tinted, colour_pairs=table), tiles)


def _names(shapes: list[ElementTree.Element]) -> list[str]:
    """A label for each shape that no other has: its name, or its number as BurrTools gives it."""
    numbers = [f"S{index + 1}" for index in range(len(shapes))]
    names = [shape.get("name", "").strip() for shape in shapes]
    uses = Counter(name.casefold() for name in names + numbers)
    usable = {name for name in names if name and name.isprintable() and uses[name.casefold()] == 1}
    return [name if name in usable else own for name, own in zip(names, numbers, strict=True)]


def _voxels(shapes: list[ElementTree.Element], index: int) -> tuple[NDArray[np.str_], ...]:
    """[z, y, x]: `#` is a cell, `+` one that may stay empty, and `_` none. Then the colours."""
    shape, name = shapes[index], f"shape S{index + 1}"
    sides = [read_integer(shape.get(axis, ""), f"a side of {name}") for axis in "zyx"]
    text = "".join((shape.text or "").split())
    marks = re.sub("[0-9]", "", text)
    if len(marks) != math.prod(sides) or not set(marks) <= set("#+_"):
        raise InputError(f"the cells of {name} do not match its size")
    parts = list(marks), re.findall("[#+_]0*([0-9]*)", text)
    return tuple(np.array(part, str).reshape(sides if marks else (0, 0, 0)) for part in parts)
