"""BurrTools' .xmpuzzle files, on the cube grid. An assembly there is a tiling here."""

import gzip
import io
import math
import re
import zlib
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from tilework.errors import InputError, LimitError
from tilework.formats.text import MAX_FILE_BYTES
from tilework.geometry.board import Board, from_mask, with_optional, with_tiles
from tilework.geometry.lattice import CUBES
from tilework.geometry.pictures import shape_in
from tilework.geometry.tile import MAX_TILE_CELLS, Tile, labelled
from tilework.numbers import Integer, plural, read_integer

_GZIP = b"\x1f\x8b"
_GRIDS = {
    "1": "triangular prisms",
    "2": "spheres",
    "3": "rhombic tetrahedra",
    "4": "tetrahedra and octahedra",
}


def read(data: bytes, source: str, number: Integer | None) -> Board:
    """One problem's result shape, holding its pieces as tiles."""
    puzzle = _parsed(data, source)
    grid = next((own.get("type", "0") for own in puzzle.iterfind("gridType")), "0")
    if grid != "0":
        raise InputError(
            f"{source} is on BurrTools' grid of {_GRIDS.get(grid, 'another kind')}; "
            "only cubes are read"
        )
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
            raise LimitError(
                f"{source} unpacks to more than the limit of {MAX_FILE_BYTES // 10**6} MB"
            )
        if b"<!ENTITY" in data.replace(b"\0", b""):  # which could unpack further
            raise ValueError("it defines entities")
        root = ElementTree.fromstring(data.lstrip())
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        LookupError,
        ElementTree.ParseError,
    ) as error:
        raise InputError(f"{source} is not a readable BurrTools file ({error})") from None
    if root.tag != "puzzle":
        raise InputError(f"{source} is not a BurrTools file")
    return root


def _problem(problem: ElementTree.Element, shapes: list[ElementTree.Element]) -> Board:
    def shape_of(
        entry: ElementTree.Element | None, what: str
    ) -> tuple[int, NDArray[np.str_], bool]:
        if entry is None or (
            index := read_integer(entry.get("id", ""), f"the id of {what}")
        ) >= len(shapes):
            raise InputError(f"{what} is missing")
        return index, *_voxels(shapes[index], index)

    if problem.get("maxHoles") is not None:
        raise InputError("a limit on the number of holes is not supported")
    _, result, has_colours = shape_of(problem.find("result"), "the result shape")
    tiles, names = [], [shape.get("name", "").strip() for shape in shapes]
    for entry in problem.iterfind("shapes/shape"):
        index, voxels, is_coloured = shape_of(entry, "a piece's shape")
        name = names[index] if names[index].isprintable() and names.count(names[index]) == 1 else ""
        name = name or f"S{index + 1}"  # as BurrTools numbers them
        if has_colours and is_coloured:
            raise InputError(
                f"colours limit where the piece {name} may lie, and colours are not supported"
            )
        if (voxels == "+").any() or not 0 < (voxels == "#").sum() <= MAX_TILE_CELLS:
            raise InputError(
                f"the piece {name} must have from 1 to {MAX_TILE_CELLS:,} cells, "
                "and no variable one"
            )
        least, most = (
            read_integer(entry.get("count", entry.get(key, "")), f"the copies of {name}")
            for key in ("min", "max")
        )
        if most < least:
            raise InputError(f"the range of copies of {name} runs backwards")
        tiles.append(
            labelled(Tile(name, shape_in(voxels == "#", CUBES), copies=(least, most)), name)
        )
    if not tiles:
        raise InputError("it has no pieces")
    optional = list(map(tuple, np.argwhere(result == "+").tolist()))
    return with_tiles(with_optional(from_mask(result != "_"), optional), tiles)


def _voxels(shape: ElementTree.Element, index: int) -> tuple[NDArray[np.str_], bool]:
    """[z, y, x]: `#` is a cell, `+` one that may stay empty, `_` none. And any colour."""
    sides = [read_integer(shape.get(axis, ""), f"a side of shape S{index + 1}") for axis in "zyx"]
    text = "".join((shape.text or "").split())
    marks = re.sub("[0-9]", "", text)
    if len(marks) != math.prod(sides) or not set(marks) <= set("#+_"):
        raise InputError(f"the cells of shape S{index + 1} do not match its size")
    return np.array(list(marks), "U1").reshape(sides if marks else (0, 0, 0)), bool(
        re.search("[#+]0*[1-9]", text)
    )
