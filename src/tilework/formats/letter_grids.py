"""Reading grids of letters, such as other solvers print. None is validated here."""

import math
import re
from typing import NamedTuple

import numpy as np

from tilework.arrays import I32
from tilework.errors import InputError, LimitError
from tilework.formats import layout, text
from tilework.formats.tiling_json import MAX_CELLS

_BLANKS = {".", "_", "-", "-1", "", " ", "·"}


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
    shape = len(layers), max(map(len, layers)), max(len(row) for layer in layers for row in layer)
    if math.prod(shape) > MAX_CELLS:
        raise LimitError(f"{source} has more than the limit of {MAX_CELLS:,} cells")
    marks, names = np.full(shape, -1, np.int32), dict[str, int]()
    for layer, written in zip(marks, layers, strict=True):
        for row, found in zip(layer, written, strict=False):
            row[: len(found)] = [
                -1 if w in _BLANKS else names.setdefault(w, len(names)) for w in found
            ]
    return Grid(marks if len(rows) < len(lines) else marks[0], list(names))


def _is_heading(line: text.Line) -> bool:
    """Rows may spell anything, so only a colon or several real words make a heading."""
    return (
        ":" in line.text
        or len(re.findall(r"\b[A-Za-z][a-z]*[aeiou][a-z]+\b(?!#)", line.text[:200])) > 1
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
