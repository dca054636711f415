"""The page's list of tiles. The page reads no notation: it is told here what each row is."""

import contextlib
import string
from dataclasses import replace

from tilework.errors import InputError, LimitError
from tilework.formats.files import edge_tables
from tilework.formats.files.lines import lines_of
from tilework.formats.notation.tiles import Context, read_tiles, tile, written_parts
from tilework.formats.pictures import Line, read_grid
from tilework.geometry import catalogue
from tilework.geometry.lattice import GRIDS, SQUARES, Lattice
from tilework.geometry.marks import outline
from tilework.geometry.shapes import WILD, MarkedShape, Shape
from tilework.geometry.tile import Tile, suffixes
from tilework.render import colours
from tilework.render.patches import Paints
from tilework.web.requests import MAX_SIDE, Data, text, words
from tilework.web.tile_calls import shape_patches

_MAX_DRAWN = 200  # cells
_LETTERS = string.ascii_lowercase + "αβγδεζηθλμξπστφχψω"
_USUAL_SIDES = Line(0, "sides: top right bottom left")


def tile_names(_: Data) -> Data:
    """For each grid, the cells of its named tiles, and the names of its sets."""

    def offered(lattice: Lattice) -> Data:
        def is_own(name: str) -> bool:
            return (catalogue.grid_of(name) or SQUARES) == lattice

        names = [name for name in catalogue.NAMED if name == "monomino" or is_own(name)]
        tiles = {name: catalogue.named(name, None)[0].on_grid(lattice).cells for name in names}
        sets = [name for name in catalogue.SETS if name in ("pipes", "blank") or is_own(name)]
        return {"tiles": tiles, "sets": sets}

    return {grid: offered(lattice) for grid, lattice in GRIDS.items()}


def _lattice(request: Data) -> Lattice:
    return read_grid(text(request, "grid")) or SQUARES


def _tiles(item: str, lattice: Lattice, known: list[Tile] | None = None) -> list[Tile]:
    """None if the item is at fault, which the reading of the whole list will report."""
    context = Context(lattice, (MAX_SIDE, MAX_SIDE))
    with contextlib.suppress(InputError):
        return [one.on_grid(lattice) for one in read_tiles(item, context, known or ())]
    return []


def _parts(item: str) -> tuple[str, str, str]:
    """Its label and body, its turns, and its copies, as they are written."""
    label, equals, rest = item.rpartition("=")
    body, turns, others = written_parts(rest)
    return (label + equals + body).strip(), turns or "", ":".join(others)


def rows(request: Data) -> Data:
    """A row for each item of `tiles`, and the colour of each mark."""
    lattice, items = _lattice(request), text(request, "tiles").split(",")
    parts = list(map(_parts, items))
    bare = [_tiles(name, lattice) for name, _, _ in parts]
    every = [one for group in bare for one in group]
    bare = [group or _tiles(own[0], lattice, every) for group, own in zip(bare, parts, strict=True)]
    paints, marks = Paints(every), {mark for one in every for mark in one.edges} - {WILD}
    return {
        "rows": {
            item: _row(*own, group, lattice)
            for item, own, group in zip(items, parts, bare, strict=True)
        },
        "paints": {mark: paints.on_side((0, 0), 0, mark).colour for mark in marks},
    }


def _row(name: str, turns: str, copies: str, tiles: list[Tile], lattice: Lattice) -> Data:
    """`tiles` are what the name stands for without its suffixes."""
    row: Data = {"name": name, "turns": turns, "copies": copies, "isSet": len(tiles) > 1}
    if not tiles:
        return row
    first, (unmarked, at, _) = tiles[0], name.rpartition("@")
    row["usualTurns"] = first.turns_on(lattice)
    row["usualCopies"] = suffixes(replace(first, turns=None)).lstrip(":")
    row["marks"] = first.edges
    if tiles[1:] or len(first.cells) > _MAX_DRAWN or len(first.cells[0]) > 2:
        return row
    row["cells"] = first.cells
    if at and first.edges:
        row |= {"unmarked": unmarked, "sides": _sides(first, lattice)}
    return row


def _sides(one: Tile, lattice: Lattice) -> list[Data]:
    """A patch for each side, in the order of the marks."""
    paints, sides = Paints([replace(one, edges=("a",))]), outline(lattice, one.cells)
    shapes = (MarkedShape(one.cells, [(*side, "a")], ()) for side in sides)
    return [
        shape_patches(lattice, shape, paints)[0] | {"colour": colours.PAPER} for shape in shapes
    ]


def added(request: Data) -> Data:
    """The list `tiles` with the items `added`, and its rows."""
    lattice = _lattice(request)
    items = before = text(request, "tiles").split(",") if text(request, "tiles") else []
    for item in words(request, "added"):
        items = _with_item(items, item, lattice)
    tiles = ",".join(items)
    remark = "that shape is in the list already" if items == before else ""
    return {"tiles": tiles, "remark": remark} | rows(request | {"tiles": tiles})


def _with_item(items: list[str], item: str, lattice: Lattice) -> list[str]:
    """Copies add up. A row with no limit takes the new suffixes, and a bare shape adds nothing."""

    def shapes(tiles: list[Tile]) -> set[tuple[str | None, Shape]]:
        offered = (one for one in tiles if one.copies[1] != 0)
        return {(one.label, shape) for one in offered for shape in one.orientations_on(lattice)}

    (name, turns, copies), listed = _parts(item), [_tiles(own, lattice) for own in items]
    drawn = shapes([replace(one, turns="fixed") for one in _tiles(name, lattice)])
    if drawn and not turns and not copies and drawn <= set().union(*map(shapes, listed)):
        return items
    for at, (own, tiles) in enumerate(zip(items, listed, strict=True)):
        is_same = drawn and len(tiles) == len(drawn) and drawn <= shapes(tiles)
        if is_same and not _parts(own)[2]:
            return [*items[:at], item, *items[at + 1 :]]
    return [*items, item]


def edge_table(request: Data) -> Data:
    """The list for a pasted `table` of pieces. In a list, each mark is one character."""
    lines = lines_of(text(request, "table"), source := "the table")
    pieces = list(edge_tables.pieces(lines, source))
    pieces = pieces or list(edge_tables.pieces([_USUAL_SIDES, *lines], source))
    marks = dict.fromkeys(mark for _, _, own in pieces for mark in own)
    long = [mark for mark in marks if len(mark) > 1]
    spare = [letter for letter in _LETTERS if not {letter, letter.upper()} & marks.keys()]
    if len(long) > len(spare):
        raise LimitError(f"a table may have {len(_LETTERS)} marks here; the command line takes any")
    letters = dict(zip(long, spare, strict=False))
    tiles = ",".join(
        _item(where, settings, [letters.get(mark, mark) for mark in own])
        for where, settings, own in pieces
    )
    written = ", ".join(f"{letter} is {mark}" for mark, letter in letters.items())
    remark = f"in the list, {written}" if written else ""
    return {"tiles": tiles, "remark": remark} | rows(request | {"tiles": tiles})


def _item(where: str, settings: dict[str, str], marks: list[str]) -> str:
    """A piece with no number of copies is there once, as in a box of puzzle pieces."""
    name, turns = settings.get("name"), settings.get("turns", "").lower() or None
    try:
        one = tile("monomino", turns=turns, copies=settings.get("copies", 1), edges=marks)
        if name and "," in name:
            raise InputError("a name in the list cannot have a comma")
    except InputError as error:
        raise InputError(f"{where}: {error.args[0]}") from None
    return f"{name}={one.text}" if name else one.text
