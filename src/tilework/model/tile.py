"""Tiles as they are given, and the tile set that they make on one board."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tilework.errors import InputError, LimitError
from tilework.model.shapes import Shape, extent, mask_of, orientations

MAX_TILE_CELLS = 10_000
MAX_TILES = 5_000
MAX_SET_CELLS = 100_000
Copies = tuple[int, int | None]
ANY_NUMBER: Copies = (0, None)


@dataclass(frozen=True, repr=False)
class Tile:
    """A shape on offer. Make one with `tilework.tile`.

    `turns` is "free", "one-sided", "fixed", or None to move as a real piece does.
    `copies` is (least, most), where a most of None is no limit.
    """

    name: str
    cells: Shape
    turns: str | None = None
    copies: Copies = ANY_NUMBER
    _label: str | None = None
    _in_set: bool = field(default=False, compare=False)

    def __repr__(self) -> str:
        return f"<Tile {tile_text(self)}>"

    def _repr_svg_(self) -> str:
        from tilework.render import scenes, svg

        return svg.draw([scenes.of_shape(mask_of(self.cells))])


def tile_text(tile: Tile) -> str:
    return tile.name + suffixes(tile)


def suffixes(tile: Tile) -> str:
    least, most = tile.copies
    copies = f":{least}" if least == most else f":{least}-{'' if most is None else most}"
    return (f":{tile.turns}" if tile.turns else "") + (copies if tile.copies != ANY_NUMBER else "")


@dataclass(frozen=True)
class TileSet:
    """Distinct tiles, each with its orientations in the board's dimensions."""

    tiles: tuple[Tile, ...]
    orientations: tuple[tuple[Shape, ...], ...]

    @functools.cached_property
    def shapes(self) -> list[Shape]:
        """Every orientation of every tile. Placements refer to these by index."""
        return [shape for own in self.orientations for shape in own]

    @functools.cached_property
    def owners(self) -> list[int]:
        """For each of `shapes`, the index of its tile."""
        return [index for index, own in enumerate(self.orientations) for _ in own]

    @functools.cached_property
    def reach(self) -> tuple[int, ...]:
        """The largest extent of any orientation along each axis."""
        return tuple(map(max, zip(*map(extent, self.shapes), strict=True)))

    @property
    def unlimited(self) -> bool:
        return all(tile.copies == ANY_NUMBER for tile in self.tiles)

    def is_only(self, shape: Shape) -> bool:
        """Whether this is any number of one flat shape, in all its orientations."""
        return self.unlimited and sorted(self.shapes) == sorted(orientations(shape, "free"))

    def __str__(self) -> str:
        names = [tile_text(tile) for tile in self.tiles]
        return ", ".join(names) if len(names) <= 7 else f"{len(names)} tiles"


DOMINO: Shape = ((0, 0), (0, 1))
L_TROMINO: Shape = ((0, 0), (1, 0), (1, 1))


def tile_set(given: Sequence[Tile], dimensions: int) -> TileSet:
    """Merge the tiles that are the same, and refuse those that only overlap."""
    if not given:
        raise InputError("no tiles are given")
    if len(given) > MAX_TILES or sum(len(tile.cells) for tile in given) > MAX_SET_CELLS:
        raise LimitError(f"a set may have {MAX_TILES:,} tiles and {MAX_SET_CELLS:,} cells at most")
    groups: dict[tuple[str | None, frozenset[Shape]], list[Tile]] = {}
    claims: dict[tuple[str | None, Shape], tuple[frozenset[Shape], Tile]] = {}
    for tile in given:
        own = frozenset(tile_orientations(tile, dimensions))
        groups.setdefault((tile._label, own), []).append(tile)
        for shape in own:
            claimed, other = claims.setdefault((tile._label, shape), (own, tile))
            if claimed != own:
                raise InputError(
                    f"{tile_text(other)} and {tile_text(tile)} share only some orientations; "
                    "give them the same turns, or label one, as in red=L4"
                )
    tiles = [_merged(group, dimensions) for group in groups.values()]
    # A tile with no copies leaves the set, unless it is all there is.
    tiles = [tile for tile in tiles if tile.copies[1] != 0] or tiles
    return TileSet(tuple(tiles), tuple(tile_orientations(tile, dimensions) for tile in tiles))


def tile_orientations(tile: Tile, dimensions: int) -> tuple[Shape, ...]:
    turns = tile.turns or ("free" if dimensions == 2 else "one-sided")
    return orientations(_in_dimensions(tile, dimensions), turns)


def _in_dimensions(tile: Tile, dimensions: int) -> Shape:
    if len(tile.cells[0]) == dimensions:
        return tile.cells
    if dimensions == 3:
        return tuple((0, *cell) for cell in tile.cells)
    sides = extent(tile.cells)
    if 1 not in (sides[:1] if tile.turns == "fixed" else sides):
        raise InputError(f"tile {tile.name} has several layers, but the board is flat")
    thin = sides.index(1)
    return tuple(cell[:thin] + cell[thin + 1 :] for cell in tile.cells)


def _merged(same: list[Tile], dimensions: int) -> Tile:
    same = [tile for tile in same if not tile._in_set] or same
    first = same[0]
    if len(same) == 1:
        return first
    if any(tile.copies != ANY_NUMBER for tile in same):
        turned = orientations(_in_dimensions(first, dimensions), "one-sided")
        for tile in same:
            if _in_dimensions(tile, dimensions) not in turned:
                raise InputError(
                    f"{first.name} and {tile.name} are mirror images, so as free tiles they are "
                    "one tile; add :one-sided to limit each by itself"
                )
    mosts = [tile.copies[1] for tile in same]
    most = None if None in mosts else sum(filter(None, mosts))
    return replace(first, copies=(sum(tile.copies[0] for tile in same), most))


def find_tiles(tiles: TileSet, wanted: Tile) -> list[int]:
    """The tiles of the set that `wanted` means: its shape, under its label if it has one."""
    drawn = _in_dimensions(wanted, len(tiles.reach))
    own = set(tile_orientations(wanted, len(tiles.reach)))
    inside = [index for index, shapes in enumerate(tiles.orientations) if drawn in shapes]
    inside = inside or [i for i, shapes in enumerate(tiles.orientations) if own & set(shapes)]
    labelled = [index for index in inside if tiles.tiles[index]._label == wanted._label]
    return labelled if labelled or wanted._label else inside
