"""A file of tiles: pictures with empty lines between, each under an optional `name:` line."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from tilework.errors import InputError
from tilework.formats import layout, marks, text
from tilework.formats.cells import mask_from_cells, mask_from_data
from tilework.runtime.native import Mask


class Drawing(NamedTuple):
    mask: Mask
    heading: str  # what follows `name:`
    where: str


def drawings(data: bytes, source: str) -> Iterator[Drawing]:
    if data.startswith(text.NUMPY_MARK):
        yield Drawing(mask_from_data(text.array_from(data, source), "tile"), "", source)
        return
    lines, cell = layout.take_cell_mark(text.lines_of(text.decode(data, source)), source)
    for block in _blocks(lines):
        heading, where = layout.setting(block[0], "name"), f"{source}, line {block[0].number}"
        rows = layout.without_title(block if heading is None else block[1:])
        if not rows and heading is not None:
            raise InputError(f"{where}: no picture follows this name")
        if rows and not cell and (cells := layout.coordinates(rows, source)):
            yield Drawing(mask_from_cells(cells, "tile"), heading or "", where)
        elif rows:
            yield Drawing(marks.tile_mask(layout.picture(rows, source), cell), heading or "", where)


def _blocks(lines: list[text.Line]) -> Iterator[list[text.Line]]:
    """The lines of each tile. An empty line ends a picture, and so does a `name:` line."""
    block: list[text.Line] = []
    for line, following in itertools.zip_longest(lines, lines[1:]):
        is_name = layout.setting(line, "name") is not None
        if block and is_name:
            yield block
            block = []
        near_break = "//" in [layout.bare(own) for own in (*block[-1:], following) if own]
        if layout.bare(line):
            block.append(line)
        elif block and layout.setting(block[-1], "name") is None and not near_break:
            yield block
            block = []
    if block:
        yield block
