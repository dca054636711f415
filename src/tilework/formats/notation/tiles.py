"""The tile notation."""

import contextlib
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from tilework.cover.counters import ANY_NUMBER, Copies
from tilework.errors import InputError, LimitError
from tilework.formats import pictures
from tilework.formats.cells import mask_from_data, text_of
from tilework.formats.files import text
from tilework.formats.notation import names
from tilework.formats.notation.boards import read_sides
from tilework.formats.pictures import Legend
from tilework.formats.readings import Ambiguous
from tilework.geometry import catalogue
from tilework.geometry.board import named
from tilework.geometry.cells import Cells, fitted, tile_of
from tilework.geometry.lattice import CUBES, GRIDS, SQUARES, TURNS, Lattice
from tilework.geometry.marks import joined
from tilework.geometry.outlines import Outline
from tilework.geometry.tile import Tile, as_member, require_few, require_small
from tilework.numbers import quoted, read_fraction, read_integer
from tilework.runtime.limits import tick

TileLike = Tile | str | os.PathLike[str] | Iterable[object]
Amount = Copies | Fraction  # the latter is a share of the board
_MAX_FILE_BYTES = 4 * 10**6
_MAX_COPIES = 10**18
_MARK = re.compile(r"[^\s,:=/@]|[-+~!#]?\w+([-.]\w+)*[-+'*]?")


class Context(NamedTuple):
    """What the reading of a tile's text depends on."""

    lattice: Lattice | None = None  # None lets each tile choose
    room: Sequence[int] = ()  # the board's sides
    is_family: bool = False
    colours: str = ""  # the characters that are colours


def tile(
    source: TileLike,
    *,
    name: str | None = None,
    turns: str | None = None,
    copies: int | str | tuple[int, int | None] | None = None,
    grid: str | None = None,
    edges: str | Iterable[str | int] | None = None,
    colors: str | None = None,
) -> Tile:
    """One tile from its notation, a path, a boolean array or a set of cells.

    `name` labels it, which keeps equal shapes apart. `turns` is "free", "one-sided" or "fixed".
    `copies` is a number, a pair (least, most), or text such as "0-1", "3-" or "40%".
    `grid` is "square", "triangle" or "hex". `edges` has a mark for each side, clockwise from the
    top of the first cell. `colors` names the characters of its picture that are colours.
    """
    lattice = pictures.read_grid(grid)
    source = text_of(source) or source
    if isinstance(source, Tile | str | os.PathLike):
        tiles = read_tiles(source, Context(lattice, colours=pictures.read_colours(colors)))
        tiles = [one.on_grid(lattice) for one in tiles] if lattice else tiles
    else:
        tiles = [tile_of(fitted(mask_from_data(source, "tile", lattice), lattice, "the tile"))]
    if len(tiles) > 1:
        raise InputError(f"{quoted(str(source))} is {len(tiles)} tiles; pass it as `tiles` instead")
    if colors is not None and not any(tiles[0].colors):
        raise InputError(f"the tile has no cell in any of the colours {colors!r}")
    one = tiles[0] if edges is None else _edged(tiles[0], _read_edges(edges), lattice)
    return _with(one, name, turns, None if copies is None else _read_copies(copies))


def _read_edges(edges: Any) -> list[str]:
    """Marks from a list, or from text that may be written as one. One word has a mark a letter."""
    if isinstance(edges, str):
        words = pictures.words_of(re.sub(r"^[(\[](.*[\w'\" ])[)\]]$", r"\1", edges.strip()))
        words = [re.sub(r"^['‘“](.+)['’”]$", r"\1", word) for word in words]
        return words if words[1:] else list("".join(words))
    if not isinstance(edges, Iterable) or isinstance(edges, bytes | Mapping | Set):
        raise InputError(f"edges must be text such as 'abcd', or a list of marks; not {edges!r}")
    return [one if isinstance(one, str) else str(one).removesuffix(".0") for one in edges]


def _edged(one: Tile, marks: list[str], grid: Lattice | None) -> Tile:
    """Until the grid is known, a monomino or a domino may have the marks for any."""
    if one.edges or not marks:
        raise InputError(f"tile {one.name} is given marks {'twice' if marks else 'but has none'}")
    for mark in (mark for mark in marks if not _MARK.fullmatch(mark)):
        raise InputError(f"{quoted(mark)} is no mark; a mark is a word, or a sign but , : = / @")
    edged = replace(one, edges=tuple(marks))
    if len(one.cells[0]) > 2 or not any(map(edged.fits_edges, [grid] if grid else GRIDS.values())):
        edged.orientations_on(grid or one.lattice)  # which says what is wrong
    return edged if one.label else replace(edged, name=f"{one.name}@{joined(marks)}")


def previewed(source: TileLike, colours: str = "") -> list[Tile]:
    """The tiles before the board is known, each on a grid of its choice. Faults wait for later."""
    tiles = list[Tile]()
    for item in _items(source):
        with contextlib.suppress(InputError):
            tiles += _from_item(item, Context(colours=colours))
    return tiles


def read_tiles(source: TileLike, context: Context, known: Sequence[Tile] = ()) -> list[Tile]:
    """The tiles of a `tiles` argument: a tile, a notation, a path, or a list of those.

    An item such as `J:0` may name a labelled tile of the list, or of `known`, and change it.
    """
    items, groups = list(_items(source)), list[list[Tile] | InputError]()

    def read(item: Tile | str | os.PathLike[str]) -> list[Tile]:
        try:
            groups.append(tiles := _from_item(item, context))
            return tiles
        except InputError as error:
            groups.append(error)
            return []

    labels = {one.label: one for one in (*known, *_gather(map(read, items)))}
    tiles, changes = [], {}
    for item, group in zip(items, groups, strict=True):
        label, turns, copies = _reference(item)
        if label and label in labels and (isinstance(group, InputError) or copies == (0, 0)):
            changes[label] = turns, copies
        elif isinstance(group, InputError):
            raise group
        elif label and label in labels and not _is_just(group, labels[label]):
            choices = {"the tile with that label": "give it another label"}
            raise Ambiguous(quoted(str(item)), choices | {"the notation": "draw its shape"})
        else:
            tiles += group
    tiles += [one for one in known if one.label in changes]
    return [_with(one, None, *changes.get(one.label or "", (None, None))) for one in tiles]


def _is_just(group: list[Tile], labelled: Tile) -> bool:
    return [(one.cells, one.edges) for one in group] == [(labelled.cells, labelled.edges)]


def _items(source: TileLike) -> Iterator[Tile | str | os.PathLike[str]]:
    if isinstance(source, Tile | os.PathLike):
        yield source
    elif isinstance(source, str):
        if "\n" in source:
            yield source
        elif re.search("[,=:@]", source) and text.exists(source):
            yield Path(source)
        else:
            require_few(source.count(",") + 1, 0)
            yield from source.split(",")
    else:
        items = list(source) if isinstance(source, list | tuple | set | frozenset) else [source]
        if not all(isinstance(item, Tile | str | os.PathLike) for item in items):
            raise InputError("tiles must be notations or Tiles; make one with tilework.tile(...)")
        if isinstance(source, set | frozenset):
            items.sort(key=repr)
        for item in items:
            yield from _items(item)


def _reference(item: object) -> tuple[str | None, str | None, Amount | None]:
    """The label that an item could name, with its turns and copies."""
    if not isinstance(item, str) or "=" in item or "\n" in item:
        return None, None, None
    body, turns, copies = _split_suffixes(item)
    return body.strip().casefold(), turns, copies


def _gather(groups: Iterable[list[Tile]]) -> list[Tile]:
    tiles, cells = list[Tile](), 0
    for group in groups:
        tick()
        tiles += group
        require_few(len(tiles), cells := cells + sum(len(one.cells) for one in group))
    return tiles


def _from_item(item: Tile | str | os.PathLike[str], context: Context) -> list[Tile]:
    if isinstance(item, Tile):
        return [as_member(item, False)]
    if isinstance(item, os.PathLike):
        return _from_file(*text.read_file(item, _MAX_FILE_BYTES), context)
    if "\n" in item:
        return _from_file(item.encode(), "the tiles", context)
    if not item.strip():
        raise InputError("the tile list has an empty item")
    label, equals, rest = item.rpartition("=")
    body, turns, copies = _split_suffixes(rest)
    body, at, marks = body.partition("@")
    if not (name := names.canonical(body)):
        tiles = [_unsaid(one, turns, copies) for one in _from_body(body, context)]
    else:
        # In a box a flat piece can be turned over, so its mirror image is no other tile.
        flat_in_a_box = context.lattice == CUBES and not catalogue.grid_of(name)
        listed = None if flat_in_a_box and turns == "one-sided" else turns
        if name in catalogue.EVERY_SIZE:
            tiles = catalogue.every_size(name, turns, context.room)
            if isinstance(copies, tuple) and copies[0] and context.is_family:
                raise InputError(f"{name} differ through a family, so they take no least number")
        else:
            tiles = catalogue.named(name, listed, GRIDS[(context.lattice or SQUARES).grid])
        tiles = [as_member(one, name not in catalogue.NAMED) for one in tiles]
    if at:
        tiles = [_edged(one, list(marks.strip()), context.lattice) for one in tiles]
    return [_with(one, label if equals else None, turns, copies) for one in tiles]


def written_parts(item: str) -> tuple[str, str | None, list[str]]:
    """An item with no label as its body, its turns, and its other suffixes, which are unread."""
    body, *suffixes = item.split(":")
    words = [re.sub("^one[_ ]?sided$", "one-sided", word.strip().lower()) for word in suffixes]
    if turns := next((word for word in words if word in TURNS), None):
        words.remove(turns)
    return body, turns, words


def _split_suffixes(item: str) -> tuple[str, str | None, Amount | None]:
    body, turns, others = written_parts(item)
    for suffix in (word for at, word in enumerate(others) if at or not word[:1].isdigit()):
        known = "one of :free, :one-sided and :fixed, and copies such as :2, :0-1, :3- or :40%"
        raise InputError(f"tile {quoted(item)} has the suffix {quoted(suffix)}; use {known}")
    return body, turns, _read_copies(others[0]) if others else None


def _read_copies(copies: Any) -> Amount:
    if isinstance(copies, str) and copies.strip().endswith("%"):
        share = Fraction(read_fraction(copies.strip()[:-1], "a share in percent")) / 100
        if not 0 <= share <= 1:
            raise InputError(f"a share must be from 0% to 100%, not {copies.strip()}")
        return share
    if isinstance(copies, str) and "-" in copies:
        first, _, last = copies.partition("-")
        copies = (first, last.strip() or None)
    elif isinstance(copies, range) and copies.step == 1:
        copies = (copies.start, copies.stop - 1)
    if not isinstance(copies, tuple | list) or len(copies) != 2:
        copies = (copies, copies)
    least = read_integer(copies[0], "the number of copies")
    most = None if copies[1] is None else read_integer(copies[1], "the number of copies")
    if max(least, most or 0) > _MAX_COPIES:
        raise LimitError("the number of copies is past the limit of 10^18")
    if most is not None and most < least:
        raise InputError(f"the range of copies {least}-{most} runs backwards")
    return least, most


def _with(one: Tile, label: str | None, turns: str | None, copies: Amount | None) -> Tile:
    if turns not in (None, *TURNS):
        raise InputError(f"turns must be free, one-sided or fixed, not {turns!r}")
    if label is not None:
        if not isinstance(label, str) or not label.strip() or not label.isprintable():
            raise InputError(f"a tile's label must be printable text, not {label!r}")
        one = one.labelled(label.strip())
    if isinstance(copies, Fraction):
        one = replace(one, copies=ANY_NUMBER, share=copies)
    elif copies:
        one = replace(one, copies=copies, share=None)
    return replace(one, turns=turns or one.turns)


def _from_body(body: str, context: Context) -> list[Tile]:
    lattice = context.lattice
    drawable = pictures.is_drawable(body, lattice, context.colours)
    try:
        sides = read_sides(body)
    except InputError:
        if not drawable:
            raise
        sides = None
    if sides:
        if min(sides) < 1:
            raise InputError(f"tile {quoted(body)} has no cells; each side must be 1 or more")
        require_small(math.prod(sides), math.prod(sides))
        if len(sides) == 3 or not lattice or lattice == CUBES:
            lattice = SQUARES
        block = tile_of(Cells(named(Outline("box", sides, lattice)).mask, lattice))
        return [replace(block, name="x".join(map(str, sides)))]
    if text.exists(body.strip()):
        return _from_file(*text.read_file(body.strip(), _MAX_FILE_BYTES), context)
    if lattice in (None, SQUARES, CUBES) and body not in context.colours:
        names.refuse_bare_letter(body)
    if drawable:
        cells = pictures.drawn_cells(Legend(lattice, None, context.colours), pictures.inline(body))
        return [replace(tile_of(cells), _colour_names=context.colours)]
    raise names.unknown(body.strip())


def _unsaid(one: Tile, turns: str | None, copies: Amount | None) -> Tile:
    """The tile, unless its file has given it other turns or copies than these."""
    own = one.share or (None if one.copies == ANY_NUMBER else one.copies)
    if len({turns, one.turns} - {None}) > 1 or len({copies, own} - {None}) > 1:
        raise InputError(f"{one.text} is given other turns or copies too", "give them in one place")
    return one


def _from_file(data: bytes, source: str, context: Context) -> list[Tile]:
    from tilework.formats.files import lines, tile_files

    grid = context.lattice
    if data.startswith(text.NUMPY_MARK):
        mask = mask_from_data(text.array_from(data, source), "tile")
        return [tile_of(fitted(mask, grid, source))]
    rows, colours = lines.with_colours(lines.read_lines(data, source), source, context.colours)
    drawings = tile_files.drawings(rows, source, grid, colours)
    tiles = _gather([_headed(*drawing)] for drawing in drawings)
    return [as_member(one, len(tiles) > 1) for one in tiles]


def _headed(one: Tile, where: str, settings: dict[str, Any]) -> Tile:
    try:
        one = _edged(one, _read_edges(settings["edges"]), None) if "edges" in settings else one
        name, turns, copies = _split_suffixes(str(settings.get("name", "")))
        one = _with(one, name.strip() or None, turns, copies)
        turns = re.sub("[_ ]", "-", str(settings["turns"]).lower()) if "turns" in settings else None
        copies = _read_copies(settings["copies"]) if "copies" in settings else None
        return _with(_unsaid(one, turns, copies), None, turns, copies)
    except InputError as error:
        raise InputError(f"{where}: {error.args[0]}", drawing=error.drawing) from None
