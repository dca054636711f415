"""A file of tiles: pictures with empty lines between, each under an optional `name:` line."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.errors import InputError, warn
from tilework.formats import grids, layout, marks, text
from tilework.formats.catalogue import NAMED
from tilework.formats.cells import mask_from_cells, mask_from_data
from tilework.formats.positions import positions
from tilework.geometry.lattice import HEXAGONS, Lattice
from tilework.runtime.limits import tick


class Drawing(NamedTuple):
    cells: grids.Cells
    heading: str  # what follows `name:`
    where: str
    title: str = ""  # a name from the catalogue, as `tilework tiles` prints it


def drawings(data: bytes, source: str, grid: Lattice | None) -> list[Drawing]:
    if data.startswith(text.NUMPY_MARK):
        mask = mask_from_data(text.array_from(data, source), "tile")
        return [Drawing(grids.fitted(mask, grid, source), "", source)]
    return text.parsed(
        data, source, lambda content: _drawings(text.lines_of(content), source, grid)
    )


def _drawings(lines: list[text.Line], source: str, grid: Lattice | None) -> list[Drawing]:
    lines, cell = layout.take_cell_mark(lines, source)
    lines, side_by_side = layout.take_setting(lines, "tiles", "side by side")
    blocks = list(_blocks(lines))
    if len(blocks) > 1 and len(blocks[0]) == 1 and _is_title(blocks[0][0], blocks[1][-1]):
        del blocks[0]
    found = []
    for block in blocks:
        tick()
        heading, where = _heading(block[0]), f"{source}, line {block[0].number}"
        title = layout.bare(block[0]) if layout.bare(block[0]) in NAMED else ""
        body = block[1:] if heading is not None or title else block
        rows = layout.without_title(body)
        for line in body[: len(body) - len(rows)]:
            if re.search(r":(free|fixed|one-sided|[0-9])", line.text):
                raise InputError(
                    f"{source}, line {line.number}: turns and copies go on a line 'name: A:2'"
                )
        if not rows and (heading is not None or title):
            raise InputError(f"{where}: no picture follows this name")
        parts = _parts(rows, source, cell, bool(side_by_side), grid) if rows else []
        if heading and len(parts) > 1:
            raise InputError(f"{where}: a name is for one tile, and these stand side by side")
        found += [Drawing(part, heading or "", where, title) for part in parts]
    if not found:
        raise InputError(f"{source} has no picture of a tile")
    return found


def _parts(
    rows: list[text.Line], source: str, cell: str | None, side_by_side: bool, grid: Lattice | None
) -> list[grids.Cells]:
    where = f"{source}, line {rows[0].number}"
    if not cell and (listed := positions(rows, source)):
        return [grids.fitted(mask_from_cells(listed.cells, "tile"), grid, where)]
    picture = layout.picture(rows, source, bool(grid and grid.slanted))
    if side_by_side:
        return [
            grids.cells_of(part, grid, cell, marks.tile_mask)
            for part in _apart(picture, _cell_marks(picture, cell), grid)
        ]
    whole = grids.cells_of(picture, grid, cell, marks.tile_mask)
    parts = _apart(picture, set(picture.marks()) - {" "}, grid)
    if len(parts := [part for part in parts if part.mask(_cell_marks(picture, cell)).any()]) > 1:
        warn(
            f"{where}: this is read as one tile in {len(parts)} parts, but could be {len(parts)} "
            "tiles; draw the gaps with dots for one, or put a first line 'tiles: side by side' "
            "for several"
        )
    return [whole]


def _cell_marks(picture: marks.Picture, cell: str | None) -> set[str]:
    return {cell.upper()} if cell else set(picture.marks()) - marks.BLANK


def _apart(picture: marks.Picture, ink: set[str], grid: Lattice | None) -> list[marks.Picture]:
    """The parts of a picture between the columns that have no ink. A hexagon is two wide."""
    inked = picture.mask(ink)
    columns = np.flatnonzero(inked.reshape(-1, inked.shape[-1]).any(axis=0))
    gaps = np.flatnonzero(np.diff(columns) > (2 if grid == HEXAGONS else 1)) + 1

    def within(part: slice) -> marks.Picture:
        layers = [[text.Line(number, row[part]) for number, row in rows] for rows in picture.layers]
        return replace(picture, layers=layers)

    return [within(slice(run[0], run[-1] + 1)) for run in np.split(columns, gaps) if len(run)]


def _heading(line: text.Line) -> str | None:
    """What follows `name:`; or a short label before a colon, as in `0:` or `A:`."""
    short = re.fullmatch(r"([0-9]+|[^\W_]{1,2}|[^\W\d_][0-9]+) ?:", layout.bare(line))
    return short[1] if short else layout.setting(line, "name")


def _is_title(line: text.Line, row: text.Line) -> bool:
    """For a word alone at the top, which only a picture below can show to be no row."""
    return ":" not in line.text and layout.without_title([line, row]) == [row]


def _blocks(lines: list[text.Line]) -> Iterator[list[text.Line]]:
    """The lines of each tile. An empty line ends a picture, and so does a `name:` line."""
    block: list[text.Line] = []
    for line, following in itertools.zip_longest(lines, lines[1:]):
        is_name = _heading(line) is not None
        if block and (is_name or layout.bare(line) in NAMED):
            yield block
            block = []
        near_break = "//" in [layout.bare(near) for near in (*block[-1:], following) if near]
        if layout.bare(line):
            block.append(line)
        elif block and _heading(block[-1]) is None and not near_break:
            yield block
            block = []
    if block:
        yield block
