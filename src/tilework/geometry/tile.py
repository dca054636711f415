"""Tiles as they are given, and the tile set that they make on one board."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from tilework.cover.counters import ANY_NUMBER, Copies
from tilework.display import views
from tilework.errors import InputError, LimitError
from tilework.geometry.lattice import (
    CUBES,
    GRIDS,
    SQUARES,
    Lattice,
    lattice_named,
    orientations,
    polyforms,
)
from tilework.geometry.marks import marked, outline
from tilework.geometry.shapes import WILD, MarkedShape, Shape, extent
from tilework.geometry.traits import unknown_fields

MAX_TILE_CELLS = 10_000
MAX_TILES = 5_000
MAX_SET_CELLS = 100_000
_MAX_SPAN = 10**6  # positions in a tile's bounding box


@dataclass(frozen=True, repr=False)
class Tile:
    """A shape on offer. Make one with `tilework.tile`.

    `turns` is "free", "one-sided", "fixed", or None to move as a real piece does.
    `copies` is (least, most), where a most of None is no limit.
    `edges` has a mark for each side of its outline, and `colors` one for each cell, or "".
    """

    name: str
    cells: Shape
    turns: str | None = None
    copies: Copies = ANY_NUMBER
    label: str | None = None
    edges: tuple[str, ...] = ()
    colors: tuple[str, ...] = ()
    share: Fraction | None = None  # of the board, which sets its copies once that is known
    _colour_names: str = field(default="", compare=False)  # that were named when it was read
    _in_set: bool = field(default=False, compare=False)
    _grid: str = "square"
    _fits_any_grid: bool = field(default=False, compare=False)  # one cell, or two that share a side

    def labelled(self, label: str) -> "Tile":
        return replace(self, name=label, label=label.casefold())

    @property
    def lattice(self) -> Lattice:
        return lattice_named(self._grid, len(self.cells[0]))

    def on_grid(self, lattice: Lattice) -> "Tile":
        if self._grid == lattice.grid:
            return self
        if not self._fits_any_grid:
            raise InputError(
                f"tile {self.name} is made of {self.lattice.name}, but the board of "
                f"{lattice.name}; grids cannot be mixed"
            )
        (cells,) = polyforms(GRIDS[lattice.grid], len(self.cells))
        return replace(self, cells=cells, _grid=lattice.grid)

    def fits_edges(self, lattice: Lattice) -> bool:
        """Whether it has no marks, or one for each of its sides on this flat grid."""
        if not self.edges or (self._grid != lattice.grid and not self._fits_any_grid):
            return not self.edges
        return lattice != CUBES and len(self.edges) == len(
            outline(lattice, self.on_grid(lattice).cells)
        )

    @property
    def text(self) -> str:
        return self.name + suffixes(self)

    def turns_on(self, lattice: Lattice) -> str:
        return self.turns or ("one-sided" if self.edges else lattice.turns)

    def orientations_on(self, lattice: Lattice) -> tuple[Shape, ...]:
        return orientations(lattice, _on_lattice(self, lattice), self.turns_on(lattice))

    def __repr__(self) -> str:
        return f"<Tile {self.text}>"

    def _repr_svg_(self) -> str:
        return str(views().tile_svg(self))


def require_small(cells: int, span: int) -> None:
    if cells > MAX_TILE_CELLS or span > _MAX_SPAN:
        raise LimitError(f"a tile may have {MAX_TILE_CELLS:,} cells, in a box of {_MAX_SPAN:,}")


def require_few(tiles: int, cells: int) -> None:
    if tiles > MAX_TILES or cells > MAX_SET_CELLS:
        raise LimitError(f"a set may have {MAX_TILES:,} tiles and {MAX_SET_CELLS:,} cells at most")


def as_member(tile: Tile, of_a_set: bool) -> Tile:
    """A member of a set gives way to the same tile named by itself."""
    return replace(tile, _in_set=of_a_set)


def tile_on(lattice: Lattice, name: str, cells: Shape) -> Tile:
    return Tile(name, cells, _grid=lattice.grid)


def suffixes(tile: Tile) -> str:
    least, most = tile.copies
    copies = f":{least}" if least == most else f":{least}-{'' if most is None else most}"
    copies = "" if tile.copies == ANY_NUMBER else copies
    copies = copies if tile.share is None else f":{float(100 * tile.share):.10g}%"
    return (f":{tile.turns}" if tile.turns else "") + copies


@dataclass(frozen=True)
class TileSet:
    """Distinct tiles, each with its orientations on the board's lattice."""

    lattice: Lattice
    tiles: tuple[Tile, ...]
    orientations: tuple[tuple[Shape, ...], ...]
    dropped: tuple[Tile, ...] = field(default=(), compare=False)  # given with no copies
    edge_rules: tuple[str, ...] = field(default=(), compare=False)  # which its tilings keep to
    places: tuple[int, ...] = field(default=(), compare=False)  # as given, if some are dropped

    @functools.cached_property
    def shapes(self) -> list[Shape]:
        """Every orientation of every tile. Placements refer to these by index."""
        return [shape for shapes in self.orientations for shape in shapes]

    @functools.cached_property
    def owners(self) -> list[int]:
        """For each of `shapes`, the index of its tile."""
        return [index for index, shapes in enumerate(self.orientations) for _ in shapes]

    @functools.cached_property
    def ranges(self) -> list[range]:
        """For each tile, its indices in `shapes`."""
        ends = itertools.accumulate(map(len, self.orientations), initial=0)
        return list(itertools.starmap(range, itertools.pairwise(ends)))

    @functools.cached_property
    def reach(self) -> tuple[int, ...]:
        """The largest extent of any orientation in each direction."""
        return tuple(map(max, zip(*map(self.lattice.span, self.shapes), strict=True)))

    @functools.cached_property
    def edge_marks(self) -> tuple[str, ...]:
        marks = {mark for tile in (*self.tiles, *self.dropped) for mark in tile.edges}
        return tuple(sorted(marks - {WILD}))

    @functools.cached_property
    def colour_names(self) -> str:
        return "".join(
            dict.fromkeys("".join(t._colour_names for t in (*self.tiles, *self.dropped)))
        )

    @functools.cached_property
    def is_marked(self) -> bool:
        return any(isinstance(shape, MarkedShape) for shape in self.shapes)

    @property
    def unlimited(self) -> bool:
        return all(tile.copies == ANY_NUMBER for tile in self.tiles)

    def is_only(self, shape: Shape) -> bool:
        """Whether this is one shape of squares, in all its orientations."""
        return self.lattice == SQUARES and sorted(self.shapes) == sorted(
            orientations(SQUARES, shape, "free")
        )

    @functools.cached_property
    def are_dimers(self) -> bool:
        """Whether every tile is two cells that share a side."""
        return all(len(s) == 2 and s[1] in self.lattice.around(s[0]) for s in self.shapes)

    def __str__(self) -> str:
        names = [tile.text for tile in self.tiles]
        return ", ".join(names) if len(names) <= 7 else f"{len(names)} tiles"


DOMINO: Shape = ((0, 0), (0, 1))
L_TROMINO: Shape = ((0, 0), (1, 0), (1, 1))


def tile_set(given: Sequence[Tile], lattice: Lattice) -> TileSet:
    """Merge the tiles that are the same, and refuse those that only overlap."""
    if not given:
        raise InputError("no tiles are given")
    require_few(len(given), sum(len(tile.cells) for tile in given))
    groups: dict[tuple[object, frozenset[Shape]], list[Tile]] = {}
    claims: dict[tuple[object, Shape], tuple[frozenset[Shape], Tile]] = {}
    for tile in (tile.on_grid(lattice) for tile in given):
        turned = frozenset(tile.orientations_on(lattice))
        kind = tile.label, repr(unknown_fields(tile))
        groups.setdefault((kind, turned), []).append(tile)
        for shape in turned:
            claimed, other = claims.setdefault((kind, shape), (turned, tile))
            if claimed != turned:
                raise InputError(
                    f"{other.text} and {tile.text} share only some orientations; "
                    "give them the same turns, or label one, as in red=L4"
                )
    tiles = [_merged(group, lattice) for group in groups.values()]
    # A tile with no copies leaves the set, unless it is all there is.
    dropped = tuple(tile for tile in tiles if tile.copies[1] == 0)
    places = tuple(n for n, tile in enumerate(tiles) if tile.copies[1] != 0) if dropped else ()
    tiles = [tiles[n] for n in places] or tiles
    held = tuple(tile.orientations_on(lattice) for tile in tiles)
    for gone in (tile for tile in dropped if not tile.label and tile not in tiles):
        if (shapes := set(gone.orientations_on(lattice))) in map(set, held):
            kept = tiles[list(map(set, held)).index(shapes)].name
            raise InputError(
                f"{gone.text} may or may not mean {kept}, which has its shape and a label",
                f"say {kept}:0 to drop that, or leave out {gone.text} to keep it",
            )
    return TileSet(lattice, tuple(tiles), held, dropped, places=places)


def _on_lattice(tile: Tile, lattice: Lattice) -> Shape:
    if tile.edges and len(tile.cells[0]) > 2:
        lattice = CUBES  # which has no marks
    return marked(lattice, _cells_on(tile, lattice), tile.edges, tile.colors, tile.name)


def _cells_on(tile: Tile, lattice: Lattice) -> Shape:
    tile, dimensions = tile.on_grid(lattice), len(lattice.axes)
    if len(tile.cells[0]) == dimensions:
        return tile.cells
    if dimensions == 3:
        return tuple((0, *cell) for cell in tile.cells)
    sides = extent(tile.cells)
    if 1 not in (sides[:1] if tile.turns == "fixed" else sides):
        raise InputError(f"tile {tile.name} has several layers, but the board is flat")
    thin = sides.index(1)
    return tuple(cell[:thin] + cell[thin + 1 :] for cell in tile.cells)


def _merged(same: list[Tile], lattice: Lattice) -> Tile:
    same = [tile for tile in same if not tile._in_set] or same
    first = same[0]
    if len(same) == 1:
        return first
    for tile in (tile for tile in same if tile.label and tile.name != first.name):
        raise InputError(
            f"{first.name} and {tile.name} may be one tile or two, as only their case differs",
            "write them alike, or give them other labels",
        )
    if any(tile.copies != ANY_NUMBER for tile in same):
        turned = orientations(lattice, _on_lattice(first, lattice), "one-sided")
        for tile in same:
            if _on_lattice(tile, lattice) not in turned:
                raise InputError(
                    f"{first.name} and {tile.name} are mirror images, so as free tiles they are "
                    "one tile; add :one-sided to limit each by itself"
                )
    mosts = [tile.copies[1] for tile in same]
    most = None if None in mosts else sum(filter(None, mosts))
    return replace(first, copies=(sum(tile.copies[0] for tile in same), most))


def find_shapes(tiles: TileSet, wanted: Tile) -> list[int]:
    """The orientations that `wanted` picks, as indices into `shapes`; under its label, if any."""
    turned = set(wanted.orientations_on(tiles.lattice))
    drawn = _on_lattice(wanted, tiles.lattice)
    if turned.isdisjoint(tiles.shapes) and not isinstance(drawn, MarkedShape):
        # A bare shape that is no tile itself picks those that have marks on it.
        bare = tuple(tuple(map(tuple, shapes)) for shapes in tiles.orientations)
        tiles = replace(tiles, orientations=bare)
    holders = [n for n, held in enumerate(tiles.orientations) if turned & set(held)]
    same_label = [n for n in holders if tiles.tiles[n].label == wanted.label]
    if same_label or wanted.label:
        holders = same_label
    if wanted.turns:
        return [n for tile in holders for n in tiles.ranges[tile] if tiles.shapes[n] in turned]
    # Named alone, L4 is the tile that holds L4 as drawn, and not its mirror tile too.
    as_drawn = [n for n in holders if drawn in tiles.orientations[n]]
    if as_drawn and as_drawn != holders and not wanted._in_set:
        picked, other = (tiles.tiles[n].name for n in (as_drawn[0], min({*holders} - {*as_drawn})))
        if picked != wanted.name:
            raise InputError(
                f"{wanted.name} may pick {picked} alone, or {other} of the same shape too",
                "add :free for all of that shape, or :one-sided or :fixed for some",
            )
        holders = as_drawn
    return [n for tile in holders for n in tiles.ranges[tile]]
