"""What every picture is made from: labelled pieces on a grid, and a colour for each."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32, I64
from tilework.errors import LimitError
from tilework.geometry.board import Board
from tilework.geometry.lattice import GRIDS, SQUARES, Lattice
from tilework.geometry.marks import marked
from tilework.geometry.pictures import drawn
from tilework.geometry.surface import Surface
from tilework.geometry.tile import Tile
from tilework.render import colours
from tilework.render.patches import BAND, SPOT, Paints, Patch
from tilework.render.pipes import bands
from tilework.runtime.limits import tick

Point = tuple[int, int]
Place = tuple[float, float]  # down and right, where a cell is 1 wide
Loops = tuple[tuple[Place, ...], ...]
_MAX_NOTES = 1000  # cells; past this, numbers would be too small to read
_MAX_OUTLINED = 2 * 10**6
_SPOT_REACH, _WEDGE_REACH = 0.5, 0.92  # of the way from a cell's centre to its corners
_PIPE_WIDTH = 0.24


@dataclass(frozen=True, eq=False)
class Scene:
    labels: I32  # [row, column], -1 where there is no piece
    classes: I32  # [piece] an index into `palette`
    palette: list[str]
    holes: list[Point] = field(default_factory=list)  # marked with a dot
    values: NDArray[Any] | None = None  # [piece] what to write on it
    layers: int = 0  # of a box, which stand side by side with a column between them
    caption: str = ""
    letters: str | None = None  # one for each piece, in a terminal; none at all draws the notation
    lattice: Lattice = SQUARES  # which stands for cubes too
    phase: int = 0
    gap: int = -1  # the label of the empty cells, which get no letter
    has_solid_view: bool = False  # whether a box is also shown whole
    is_transposed: bool = False  # its rows run down the page
    has_grid: bool = False  # whether lines part the empty cells
    patches: Sequence[Patch] = ()  # at positions of the board, which may have layers

    @property
    def size(self) -> Place:
        """Its height and width."""
        rows, cols = self.labels.shape
        if self.lattice.fills_boxes or not self.labels.size:
            return rows, cols
        lowest = max(down for down, _ in self.lattice.polygons[0])
        return self.turned(
            _scaled(self.lattice, (rows - 1) * self.lattice.row_height + lowest, cols + 1)
        )

    def turned(self, place: Place) -> Place:
        return (place[1], place[0]) if self.is_transposed else place

    @property
    def room(self) -> float:
        """How large a mark fits in a cell, where 1 is as for a square."""
        return 0.6 if self.lattice.sites > 1 else 1.0

    def centre(self, cell: Point) -> Place:
        corners = self.lattice.corners((cell[0], cell[1] + self.phase))
        down, right = (sum(part) / len(corners) for part in zip(*corners, strict=True))
        return _scaled(self.lattice, down, right - self.phase)

    def on(self, board: Board) -> "Scene":
        """The same, on a board's grid."""
        return replace(self, lattice=board.lattice, phase=board.phase)

    @functools.cached_property
    def notes(self) -> dict[Point, str]:
        """The values, where the picture is small enough for them to be read."""
        if self.values is None or self.labels.size > _MAX_NOTES:
            return {}
        cells = np.argwhere(self.labels >= 0).tolist()
        return {(row, col): str(self.values[self.labels[row, col]]) for row, col in cells}

    @property
    def dividers(self) -> range:
        """The columns between layers."""
        stride = (self.labels.shape[1] + 1) // max(self.layers, 1)
        return range(stride - 1, self.labels.shape[1], stride)

    def point_of(self, cell: Sequence[int]) -> Point:
        """Where a position of the board stands, with the layers side by side."""
        return cell[-2], cell[-1] + (cell[0] * self.dividers.step if self.layers else 0)

    def grid_lines(self) -> Iterator[list[Place]]:
        lattice = SQUARES if self.layers else self.lattice
        empty = {
            (row, col + self.phase) for row, col in np.argwhere(self.labels == self.gap).tolist()
        }
        for cell in sorted(empty):
            for side, near in enumerate(lattice.around(cell)):
                if near > cell and near in empty:
                    yield [_scaled(lattice, y, x - self.phase) for y, x in lattice.ends(cell, side)]

    def painted(self) -> Iterator[tuple[list[Place], Patch, Place, float]]:
        """Each patch's polygon, with the place and the height of its name. Small ones have none."""
        lattice = SQUARES if self.layers else self.lattice
        bends = []
        for patch in self.patches:
            tick()
            row, col = self.point_of(patch.cell)
            cell, (y, x) = (row, col + self.phase), self.centre((row, col))
            if patch.bend:
                middles = (np.mean(lattice.ends(cell, side), axis=0) for side in patch.bend)
                places = (_scaled(lattice, down, right - self.phase) for down, right in middles)
                bends.append(tuple(itertools.starmap(complex, ((y, x), *places))))
                continue
            ends = lattice.corners(cell) if patch.side == SPOT else lattice.ends(cell, patch.side)
            rays = [_scaled(lattice, down, right - self.phase) for down, right in ends]
            reach = _SPOT_REACH if patch.side == SPOT else _WEDGE_REACH
            corners = [(y + reach * (down - y), x + reach * (right - x)) for down, right in rays]
            corners += [] if patch.side == SPOT else [(y, x)]
            down, right = (sum(part) / len(corners) for part in zip(*corners, strict=True))
            height = self.room * min(0.27, 0.7 / len(patch.name)) * (self.labels.size <= _MAX_NOTES)
            yield corners, patch, (down, right), height
        for band in bands(bends, _PIPE_WIDTH * self.room):
            yield [(place.real, place.imag) for place in band], BAND, (0, 0), 0

    def colour_at(self, cell: Point) -> str:
        label = self.labels[cell]
        return self.palette[self.classes[label]] if label >= 0 else colours.PAPER


def _scaled(lattice: Lattice, down: float, right: float) -> Place:
    return down * lattice.corner_unit[0], right * lattice.corner_unit[1]


def side_by_side(array: NDArray[Any], gap: object) -> NDArray[Any]:
    """A box's layers in a row, with one column of `gap` between them."""
    if array.ndim == 2:
        return array
    layers, rows, cols = array.shape
    spread = np.full((rows, layers, cols + 1), gap, array.dtype)
    spread[:, :, :cols] = array.transpose(1, 0, 2)
    return spread.reshape(rows, layers * (cols + 1))[:, :-1]


def of_labels(
    labels: I32, classes: I32, palette: list[str], holes: Sequence[Sequence[int]] = ()
) -> Scene:
    stride = labels.shape[-1] + 1
    marks = [(hole[-2], hole[-1] + (hole[0] * stride if len(hole) == 3 else 0)) for hole in holes]
    layers = len(labels) if labels.ndim == 3 else 0
    return Scene(side_by_side(labels, -1), classes, palette, marks, layers=layers)


def of_cells(
    board: Board, classes: I64, palette: list[str], values: NDArray[Any] | None = None
) -> Scene:
    """Each cell by itself. `classes` and `values` are shaped like the board."""
    mask = board.mask
    labels = np.where(mask, mask.cumsum().reshape(mask.shape) - 1, -1).astype(np.int32)
    scene = of_labels(labels, classes[mask].astype(np.int32), palette).on(board)
    return scene if values is None else replace(scene, values=values[mask])


def of_board(board: Board) -> Scene:
    scene = of_cells(board, np.zeros(board.shape, np.int64), [colours.GROUND])
    return replace(scene, patches=list(Paints((), board).spots(board.colours)))


def of_tile(tile: Tile, caption: str = "", colour: int = 0, others: Sequence[Tile] = ()) -> Scene:
    """Its marks have the colours that they have among the `others`."""
    tile = tile.on_grid(next(filter(tile.fits_edges, (tile.lattice, *GRIDS.values()))))
    (mask, phase), palette = drawn(tile.cells), [colours.DISTINCT[colour % len(colours.DISTINCT)]]
    shape = marked(tile.lattice, tile.cells, tile.edges, tile.colors, tile.name)
    cells = [(*cell[:-1], cell[-1] - phase) for cell in shape]
    ground = [colours.GROUND] if tile.edges else palette
    scene = of_labels(mask.astype(np.int32) - 1, np.zeros(1, np.int32), ground)
    patches = Paints([tile, *others]).on_shape(shape, cells, Surface(tile.lattice, ()))
    scene = replace(scene, patches=list(patches))
    return replace(
        scene, caption=caption, letters="", lattice=tile.lattice, phase=phase, has_solid_view=True
    )


def of_probabilities(board: Board, ways: NDArray[Any], total: int, caption: str) -> Scene:
    """The chances are `ways` in `total`. Rare differs from never, and likely from sure."""
    percents = np.rint((100 * ways / total).astype(float)).astype(np.int64)
    notes = np.where((percents == 0) & (ways > 0), "<1", percents.astype("U3"))
    notes[(percents == 100) & (ways < total)] = ">99"
    return replace(of_cells(board, percents, colours.ramp(101), notes), caption=caption)


def colour_scale(panel: Scene) -> Scene:
    """The key to a panel of probabilities, as wide as that is."""
    width = max(round(panel.size[1]), 21)
    labels = np.tile(np.arange(width, dtype=np.int32) * 21 // width, (width // 20 + 1, 1))
    scale = of_labels(labels, np.arange(21, dtype=np.int32), colours.ramp(21))
    return replace(scale, caption="from 0% to 100%, in steps of 5")


def of_weights(board: Board, weights: I64, modular: bool) -> Scene:
    if modular:
        palette = [colours.GROUND, *colours.ramp(int(weights.max(initial=1)))]
        return of_cells(board, weights, palette, weights)
    return of_cells(board, np.sign(weights) + 1, ["#56b4e9", colours.GROUND, "#e69f00"], weights)


def require_outlined(cells: int) -> None:
    if cells > _MAX_OUTLINED:
        raise LimitError(f"outlines are drawn for up to {_MAX_OUTLINED:,} cells; save this as PNG")


def outlines(scene: Scene) -> Iterator[tuple[int, Place, Loops]]:
    """Each piece's class, a place by its first cell, and its boundary relative to that place."""
    require_outlined(scene.labels.size)
    flat, lattice = scene.labels.ravel(), scene.lattice
    order = np.argsort(flat, kind="stable")
    starts = np.flatnonzero(np.diff(flat[order], prepend=-1, append=-2)).tolist()
    rows, cols = (part.tolist() for part in np.divmod(order, max(scene.labels.shape[1], 1)))
    for start, end in zip(starts, starts[1:], strict=False):
        tick()
        top, left = rows[start], cols[start]
        left -= lattice.site((top, left + scene.phase))  # so that each cell keeps its site
        cells = tuple((rows[at] - top, cols[at] - left) for at in range(start, end))
        place = _scaled(lattice, top * lattice.row_height, left)
        loops = _trace(lattice, cells)
        if scene.is_transposed:
            loops = tuple(tuple(map(scene.turned, loop)) for loop in loops)
        yield int(scene.classes[flat[order[start]]]), scene.turned(place), loops


@functools.lru_cache(maxsize=4096)
def _trace(lattice: Lattice, cells: tuple[Point, ...]) -> Loops:
    edges: set[tuple[Point, Point]] = set()
    for corners in map(lattice.corners, cells):
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            edges ^= {(end, start)} if (end, start) in edges else {(start, end)}
    onward: dict[Point, list[Point]] = {}
    for start, end in sorted(edges):
        onward.setdefault(start, []).append(end)
    loops = []
    for first, ends in onward.items():
        while ends:
            path = [first, ends.pop()]
            while path[-1] != first:
                path.append(onward[path[-1]].pop())
            turns = zip([path[-2], *path], path, path[1:], strict=False)
            loops.append(tuple(_scaled(lattice, *b) for a, b, c in turns if _bends(a, b, c)))
    return tuple(loops)


def _bends(a: Point, b: Point, c: Point) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])
