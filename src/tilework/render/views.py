"""Tilings as scenes, letters and files, and what notebooks show."""

import itertools
import json
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32
from tilework.errors import InputError, LimitError
from tilework.formats import saved
from tilework.formats.files.letter_grids import BOXES
from tilework.geometry.board import Board
from tilework.geometry.given import Laid, laid_in
from tilework.geometry.lattice import TRIANGLES, orientations
from tilework.geometry.marks import sides_of, spelling
from tilework.geometry.rules import are_piped
from tilework.geometry.shapes import Shape
from tilework.geometry.tile import DOMINO, MAX_TILES, Tile, TileSet
from tilework.geometry.tiling import Batch, Tiling, cells_at, fits_colours
from tilework.render import arrays, colours, formulas, picture_files, pipes, scenes, svg, terminal
from tilework.render.patches import SPOT, Paints, Patch
from tilework.render.picture_files import AS_PICTURE, Cutting
from tilework.render.sheets import Sheet, above, arrange, in_rows
from tilework.runtime.saving import save_file

recurrence_text, recurrence_latex = formulas.as_text, formulas.as_latex
_MAX_SHEET = 10_000
DATA_KINDS = ("json", "txt", *arrays.KINDS)
COLOURINGS = ("tile", "orientation", "depth", "contrast")


def scene(tiling: Tiling, color_by: str | None = None) -> scenes.Scene:
    tiles = tiling.tiles
    is_bare = color_by is None and bool(tiles.edge_marks)  # so that the marks stand out
    if color_by is None:
        several = 1 < len(tiles.tiles) <= len(colours.DISTINCT) and tiling.labels.ndim == 2
        one_offs = all(tile.copies[1] == 1 for tile in tiles.tiles)
        plain = len(tiles.tiles) == 1 and len(tiles.shapes) > 1 and tiling.labels.ndim == 2
        color_by = "tile" if several or one_offs else "orientation" if plain else "contrast"
    classes = _classes(tiling, color_by)
    count = int(classes.max(initial=0)) + 1
    palette = colours.levels(count) if color_by == "depth" else colours.distinct(count)
    if color_by == "orientation" and tiles.lattice == TRIANGLES and tiles.are_dimers:
        lozenges = sorted(orientations(TRIANGLES, tiles.shapes[0], "free"), reverse=True)
        palette = [colours.CUBE_FACES[lozenges.index(shape)] for shape in tiles.shapes]
    palette = [colours.PAPER] * len(palette) if is_bare else palette
    labels, gap = tiling.labels, -1
    letters = _letters(tiling) if len(classes) <= len(terminal.LETTERS) else None
    if tiling.gaps:  # which are drawn as one more piece
        gap, letters = len(classes), None if letters is None else letters + "."
        labels = np.where(tiling.board.mask & (labels < 0), gap, labels)
        classes, palette = np.append(classes, np.int32(len(palette))), [*palette, colours.GROUND]
    drawn = scenes.of_labels(labels, classes, palette, sorted(tiling.board.holes)).on(tiling.board)
    return replace(drawn, letters=letters, gap=gap, has_solid_view=True, patches=_patches(tiling))


def _patches(tiling: Tiling) -> list[Patch]:
    """The pieces' marks, and the board's colours where no piece has one."""
    board, tiles, patches = tiling.board, tiling.tiles, list[Patch]()
    paints = Paints(tiles.tiles, board, are_piped(tiles))
    for index, first in laid_in(tiling) if tiles.is_marked else ():
        shape = tiles.shapes[index]
        patches += paints.on_shape(
            shape, cells_at(board, shape, board.surface.offset(shape[0], first)), board.surface
        )
    spotted = {patch.cell for patch in patches if patch.side == SPOT}
    return [*patches, *paints.spots(pair for pair in board.colours if pair[0] not in spotted)]


def _suffixes(tiling: Tiling) -> list[str]:
    """For each piece its marks as they lie, where its cells do not tell them."""
    board, tiles, suffixes = tiling.board, tiling.tiles, []
    alike: dict[Shape, set[Shape]] = {}
    for shape in tiles.shapes:
        alike.setdefault(tuple(shape), set()).add(shape)
    for index, first in laid_in(tiling):
        shape, offset = tiles.shapes[index], board.surface.offset(tiles.shapes[index][0], first)
        others = (other for other in alike[tuple(shape)] if other != shape)
        is_clear = not sides_of(shape) and not any(fits_colours(board, o, offset) for o in others)
        suffixes.append("" if is_clear else spelling(tiles.lattice, shape) or "@")
    return suffixes


def words(tiling: Tiling, kept: Mapping[Laid, str]) -> list[str]:
    """For each piece, a word that `--given` reads back. Those that are `kept` stay."""
    tiles, pieces = tiling.tiles, laid_in(tiling)
    kept = {laid: word for laid, word in kept.items() if word[:1] not in BOXES}  # which repeat
    words, taken = [], {word.partition("@")[0] for word in kept.values()}
    needs_names = len(set(tiles.shapes)) < len(tiles.shapes)  # as tiles of one shape differ by them
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: itertools.count(1))
    for laid, suffix in zip(pieces, _suffixes(tiling), strict=True):
        tile = tiles.tiles[tiles.owners[laid.shape]].name.partition("@")[0]
        stem = re.sub(r"[\s,;:/]", "_", tile) + "#" if needs_names else ""
        initial = tile[0] if re.fullmatch("[A-Za-z][0-9]?", tile) else "A"
        letters = "" if needs_names else initial + terminal.LETTERS
        options = itertools.chain(letters, (f"{stem}{n}" for n in numbers[stem]))
        words.append(kept.get(laid) or next(name for name in options if name not in taken) + suffix)
        taken.add(words[-1].partition("@")[0])
    return words


def in_words(tiling: Tiling, kept: Mapping[Laid, str]) -> str:
    if boxes := pipes.in_boxes(tiling):
        return boxes
    names = words(tiling, kept)
    width = max(map(len, names), default=1)
    cells = np.array([name.ljust(width) for name in (*names, ".")])[tiling.labels]
    layers = [
        "\n".join((" " if width > 1 else "").join(row).rstrip() for row in layer)
        for layer in (cells if cells.ndim == 3 else [cells])
    ]
    return "\n//\n".join(layers) + ("\n//" if cells.ndim == 3 and len(cells) == 1 else "")


def needs_words(tiling: Tiling) -> bool:
    """Whether letters would not show how its marks lie."""
    return tiling.tiles.is_marked and any(_suffixes(tiling))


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
    if needs_words(tiling):
        return in_words(tiling, {})
    if labels.max(initial=-1) < len(terminal.LETTERS):
        return terminal.plain(labels, _letters(tiling))
    return terminal.plain(labels, None, tiling.board)


def letters_of_batch(batch: Batch) -> str:
    """The `letters` of each, with empty lines between."""
    lowering, pieces = batch.lowering, batch.pieces
    is_plain = batch.labels.ndim == 3 and not lowering.tiles.is_marked
    if not is_plain or not 0 < pieces.shape[1] <= len(terminal.LETTERS):
        return "\n\n".join(map(letters, batch))
    codes = _letter_codes(lowering.tiles, np.where(pieces < 0, -1, lowering.shapes[pieces]))
    return terminal.plain_grids(batch.labels, codes)


def few_enough(tilings: Iterable[Tiling]) -> list[Tiling]:
    kept = list(itertools.islice(tilings, _MAX_SHEET + 1))
    require_few(len(kept), "")
    return kept


def require_few(tilings: int, kind: str) -> None:
    if tilings > 1 and kind in arrays.KINDS:
        raise InputError(f"a .{kind} file holds one tiling; save several as .json or .txt")
    if tilings > _MAX_SHEET:
        raise LimitError(f"a file holds {_MAX_SHEET:,} tilings at most", "ask for fewer")


def require_room(shape: Sequence[int], kind: str) -> None:
    """Refuse a board that is too large for this kind of output."""
    if kind == "json":
        saved.require_small(math.prod(shape))
    elif kind in picture_files.PICTURES and kind != "png":
        scenes.require_outlined(math.prod(shape))


def with_legend(tiling: Tiling, color_by: str | None) -> Sheet:
    """Its picture, above each tile that it uses and the number of those."""
    tiles, is_by_tile = tiling.tiles, color_by in (None, "tile") and not tiling.tiles.edge_marks
    picture = arrange([scene(tiling, "tile" if is_by_tile else color_by)])
    palette = colours.distinct(len(tiles.tiles)) if is_by_tile else [colours.GROUND] * MAX_TILES
    entries = [
        replace(scenes.of_tile(tile, f"{tile.name}: {copies}", 0, tiles.tiles), palette=[colour])
        for tile, copies, colour in zip(tiles.tiles, tiling.copies, palette, strict=False)
        if copies
    ]
    return above(picture, entries)


def require_labels(labels: str | None, kind: str | None) -> None:
    if labels not in (None, "piece", "tile"):
        raise InputError(f"labels must be piece or tile, not {labels!r}")
    if labels and kind not in arrays.KINDS:
        raise InputError("labels are what a .csv or .npy file holds", "leave out {labels}")


def save(
    tilings: Sequence[Tiling],
    path: str | os.PathLike[str],
    color_by: str | None = None,
    cutting: Cutting = AS_PICTURE,
    legend: bool = False,
    labels: str | None = None,
) -> None:
    kind = picture_files.kind_of(path, also=DATA_KINDS)
    cutting.check(kind)
    require_labels(labels, kind)
    if legend and (cutting.outlines or kind not in picture_files.PICTURES):
        raise InputError("only a picture in colour has a legend", "leave out {parts}")
    if legend:
        picture_files.save(in_rows([with_legend(one, color_by) for one in tilings]), path, cutting)
    elif kind in picture_files.PICTURES:
        picture_files.save([scene(tiling, color_by) for tiling in tilings], path, cutting)
    elif color_by:
        raise InputError(f"a .{kind} file has no colours, so it cannot be coloured")
    elif kind in arrays.KINDS:
        require_few(len(tilings), kind)
        numbers = tilings[0].tile_labels if labels == "tile" else tilings[0].labels
        save_file(path, (arrays.as_csv if kind == "csv" else arrays.as_npy)(numbers))
    elif kind == "txt":
        save_file(path, "\n\n".join(map(letters, tilings)) + "\n")
    else:
        lines = (
            json.dumps(saved.document(tiling), separators=(",", ":")) + "\n" for tiling in tilings
        )
        save_file(path, "".join(lines))


def board_svg(board: Board) -> str:
    return svg.draw(arrange([scenes.of_board(board)]))


def tile_svg(tile: Tile) -> str:
    return svg.draw(arrange([scenes.of_tile(tile)]))


def tiling_svg(tiling: Tiling) -> str:
    return svg.draw(arrange([scene(tiling)]))


def tiling_png(tiling: Tiling) -> bytes:
    return picture_files.encode([scene(tiling)], "png")
