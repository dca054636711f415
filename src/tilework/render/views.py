"""Tilings as scenes, letters and files, and what notebooks show."""

import itertools
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32
from tilework.errors import InputError, LimitError
from tilework.formats.saved import document
from tilework.geometry.board import Board
from tilework.geometry.lattice import TRIANGLES, orientations
from tilework.geometry.tile import DOMINO, Tile, TileSet
from tilework.geometry.tiling import Batch, Tiling
from tilework.render import colours, formulas, picture_files, scenes, svg, terminal
from tilework.render.picture_files import AS_PICTURE, Cutting
from tilework.render.sheets import arrange
from tilework.runtime.saving import save_file

recurrence_text, recurrence_latex = formulas.as_text, formulas.as_latex
_MAX_SHEET = 10_000
COLOURINGS = ("tile", "orientation", "depth", "contrast")


def scene(tiling: Tiling, color_by: str | None = None) -> scenes.Scene:
    tiles = tiling.tiles
    if color_by is None:
        several = 1 < len(tiles.tiles) <= len(colours.DISTINCT) and tiling.labels.ndim == 2
        one_offs = all(tile.copies[1] == 1 for tile in tiles.tiles)
        plain = len(tiles.tiles) == 1 and len(tiles.shapes) > 1 and tiling.labels.ndim == 2
        color_by = "tile" if several or one_offs else "orientation" if plain else "contrast"
    classes = _classes(tiling, color_by)
    count = int(classes.max(initial=0)) + 1
    palette = colours.ramp(count) if color_by == "depth" else colours.distinct(count)
    if color_by == "orientation" and tiles.lattice == TRIANGLES and tiles.are_dimers:
        lozenges = sorted(orientations(TRIANGLES, tiles.shapes[0], "free"), reverse=True)
        palette = [colours.CUBE_FACES[lozenges.index(shape)] for shape in tiles.shapes]
    labels, gap = tiling.labels, -1
    letters = _letters(tiling) if len(classes) <= len(terminal.LETTERS) else None
    if tiling.gaps:  # which are drawn as one more piece
        gap, letters = len(classes), None if letters is None else letters + "."
        labels = np.where(tiling.board.mask & (labels < 0), gap, labels)
        classes, palette = np.append(classes, np.int32(len(palette))), [*palette, colours.GROUND]
    drawn = scenes.of_labels(labels, classes, palette, sorted(tiling.board.holes)).on(tiling.board)
    return replace(drawn, letters=letters, gap=gap, has_solid_view=True)


def _classes(tiling: Tiling, color_by: str) -> I32:
    if color_by not in COLOURINGS:
        raise InputError(
            f"color_by must be {', '.join(COLOURINGS[:-1])} or contrast, not {color_by!r}"
        )
    if color_by == "contrast":
        return colours.contrast(tiling.labels, tiling.board)
    tiles, (shapes, firsts) = tiling.tiles, tiling.pieces
    if color_by == "tile":
        return np.array(tiles.owners, np.int32)[shapes]
    if color_by == "orientation":
        # A domino's square colour splits each orientation in two, which shows the frozen regions.
        parity = firsts.sum(axis=1) % 2
        return (2 * shapes + parity).astype(np.int32) if tiles.is_only(DOMINO) else shapes
    if not tiling.is_recursive:
        raise InputError("colour by depth is for L3 on a 2^k square with one hole, from solve")
    # A piece sits at the centre of its square, whose side shows in the low bits of that row.
    centres = firsts[:, 0] + 1
    return np.array(len(tiling.labels).bit_length() - 2 - np.log2(centres & -centres), np.int32)


def _letter_codes(tiles: TileSet, shapes: I32) -> NDArray[np.uint8]:
    """[tiling, label] a letter, for shapes that end with -1s.

    Where all of a tiling's pieces have letters of their own, like the pentominoes, they keep them.
    """
    names = (tile.name for tile in tiles.tiles)
    of_tile = [ord(name[0]) if re.fullmatch("[A-Za-z][0-9]?", name) else 0 for name in names]
    initials = np.take(np.take(of_tile, tiles.owners), shapes)
    ranked = np.sort(np.where(shapes < 0, 256 + np.arange(shapes.shape[1]), initials), axis=1)
    are_distinct = np.diff(ranked, axis=1, prepend=0).all(axis=1, keepdims=True)
    return np.where(are_distinct, initials, terminal.CODES[: shapes.shape[1]]).astype(np.uint8)


def _letters(tiling: Tiling) -> str:
    return _letter_codes(tiling.tiles, tiling.pieces.shapes[None]).tobytes().decode()


def letters(tiling: Tiling) -> str:
    labels = tiling.labels
    if labels.max(initial=-1) < len(terminal.LETTERS):
        return terminal.plain(labels, _letters(tiling))
    return terminal.plain(labels, None, tiling.board)


def letters_of_batch(batch: Batch) -> str:
    """The `letters` of each, with empty lines between."""
    lowering, pieces = batch.lowering, batch.pieces
    if not 0 < pieces.shape[1] <= len(terminal.LETTERS) or batch.labels.ndim > 3:
        return "\n\n".join(map(letters, batch))
    codes = _letter_codes(lowering.tiles, np.where(pieces < 0, -1, lowering.shapes[pieces]))
    return terminal.plain_grids(batch.labels, codes)


def few_enough(tilings: Iterable[Tiling]) -> list[Tiling]:
    found = list(itertools.islice(tilings, _MAX_SHEET + 1))
    if len(found) > _MAX_SHEET:
        raise LimitError(
            f"a file holds {_MAX_SHEET:,} tilings at most", "choose fewer with {limit}"
        )
    return found


def save(
    tilings: Sequence[Tiling],
    path: str | os.PathLike[str],
    color_by: str | None = None,
    cutting: Cutting = AS_PICTURE,
) -> None:
    kind = picture_files.kind_of(path, also=("json", "txt"))
    cutting.check(kind)
    if kind in picture_files.PICTURES:
        picture_files.save([scene(tiling, color_by) for tiling in tilings], path, cutting)
    elif color_by:
        raise InputError(f"a .{kind} file has no colours, so it cannot be coloured")
    elif kind == "txt":
        save_file(path, "\n\n".join(map(letters, tilings)) + "\n")
    else:
        lines = (json.dumps(document(tiling), separators=(",", ":")) + "\n" for tiling in tilings)
        save_file(path, "".join(lines))


def board_svg(board: Board) -> str:
    return svg.draw(arrange([scenes.of_board(board)]))


def tile_svg(tile: Tile) -> str:
    return svg.draw(arrange([scenes.of_tile(tile)]))


def tiling_svg(tiling: Tiling) -> str:
    return svg.draw(arrange([scene(tiling)]))


def tiling_png(tiling: Tiling) -> bytes:
    return picture_files.encode([scene(tiling)], "png")
