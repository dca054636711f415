"""A file of tiles: pictures with empty lines between, each under an optional `name:` line."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tilework.arrays import Mask
from tilework.errors import InputError
from tilework.formats import layout, marks, text
from tilework.formats.cells import mask_from_cells, mask_from_data


class Drawing(NamedTuple):
    mask: Mask
    heading: str  # what follows `name:`
    where: str


def drawings(data: bytes, source: str) -> Iterator[Drawing]:
    if data.startswith(text.NUMPY_MARK):
        yield Drawing(mask_from_data(text.array_from(data, source), "tile"), "", source)
        return
    lines, cell = layout.take_cell_mark(text.lines_of(text.decode(data, source)), source)
    blocks = list(_blocks(lines))
    for index, block in enumerate(blocks):
        if (
            index == 0
            and len(block) == 1
            and len(blocks) > 1
            and _is_title(block[0], blocks[1][-1])
        ):
            continue
        heading, where = layout.setting(block[0], "name"), f"{source}, line {block[0].number}"
        rows = layout.without_title(block if heading is None else block[1:])
        for line in block[heading is not None : len(block) - len(rows)]:
            if re.search(r":(free|fixed|one-sided|[0-9])", line.text):
                raise InputError(
                    f"{source}, line {line.number}: turns and copies go on a line 'name: A:2'"
                )
        if not rows and heading is not None:
            raise InputError(f"{where}: no picture follows this name")
        if rows and not cell and (cells := layout.coordinates(rows, source)):
            yield Drawing(mask_from_cells(cells, "tile"), heading or "", where)
        elif rows:
            yield Drawing(marks.tile_mask(layout.picture(rows, source), cell), heading or "", where)


def _is_title(line: text.Line, row: text.Line) -> bool:
    """For a word alone at the top, which only a picture below can show to be no row."""
    return ":" not in line.text and layout.without_title([line, row]) == [row]


def _blocks(lines: list[text.Line]) -> Iterator[list[text.Line]]:
    """The lines of each tile. An empty line ends a picture, and so does a `name:` line."""
    block: list[text.Line] = []
    for line, following in itertools.zip_longest(lines, lines[1:]):
        is_name = layout.setting(line, "name") is not None
        if block and is_name:
            yield block
            block = []
        near_break = "//" in [layout.bare(near) for near in (*block[-1:], following) if near]
        if layout.bare(line):
            block.append(line)
        elif block and layout.setting(block[-1], "name") is None and not near_break:
            yield block
            block = []
    if block:
        yield block
