"""Which pieces a grid of letters shows."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from tilework.arrays import I64, Cell
from tilework.errors import CheckFailed, InputError
from tilework.formats.files.letter_grids import BOXES, Grid
from tilework.formats.readings import Ambiguous, Reading, Value, the_reading
from tilework.formats.saved import Claim
from tilework.geometry.board import Board, from_mask
from tilework.geometry.cells import fitted
from tilework.geometry.lattice import SQUARES
from tilework.geometry.marks import spelling
from tilework.geometry.parts import Parts, joined_up
from tilework.geometry.pictures import shape_picture
from tilework.geometry.rules import are_piped
from tilework.geometry.rules.pipes import pipe_sides
from tilework.geometry.shapes import Shape, show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Pieces, Tiling, cells_at, fits_colours
from tilework.runtime.limits import tick

_WALLS = ("#", "*", "█", "■")
_AS_PIECES = "add a first line 'marks: pieces'"
_HALVES = ("LRUD", "<>^v", "<>^V", "lrud")  # of dominoes: left, right, upper and lower


def placed(board: Board, shape: Shape, offset: Cell) -> list[Cell]:
    return sorted(cells_at(board, shape, offset))


def keeps_sites(board: Board, offset: Cell) -> bool:
    """Slid by one column, a triangle would point the other way."""
    return bool(board.lattice.site(board.on_lattice(offset)) == 0)


def as_marked(board: Board, tiles: TileSet, mark: str, options: list[Claim]) -> list[Claim]:
    """Of the ways to lay some cells, those that fit the colours, and the marks after any `@`.

    A bare `@` picks a tile that has none.
    """
    _, at, marks = mark.partition("@")
    spelt = [
        claim
        for claim in options
        if not at or spelling(tiles.lattice, claim.shape) == (marks and at + marks)
    ]
    fitting = [claim for claim in spelt if fits_colours(board, claim.shape, claim.offset)]
    where = f"the piece {mark} at {show_cell(options[0].cells[0])}"
    if not fitting:
        raise CheckFailed(
            f"{where} "
            + ("does not fit the colours there" if spelt else "has marks that no tile has")
        )
    if len(ways := {spelling(tiles.lattice, claim.shape) for claim in fitting}) > 1:
        raise InputError(
            f"{where} could lie with several marks; put spaces between the cells, and write "
            f"each of its own with the marks as they lie, such as {mark}{max(ways)}"
        )
    return fitting


def boards_under(grid: Grid, tiles: TileSet) -> list[Board]:
    """Its marked cells; as triangles, pointing each way.

    Tutorials mark the hole with a 0, so a lone 0 that is no tile is a hole. Contests mark
    walls with # or *.
    """
    mask = grid.marks >= 0
    if "0" in grid.names and all(len(tile.cells) > 1 for tile in tiles.tiles):
        zeros = grid.marks == grid.names.index("0")
        mask &= ~zeros if zeros.sum() == 1 else mask
    walls = np.isin(grid.marks, [grid.names.index(wall) for wall in _WALLS if wall in grid.names])
    if (mask & ~walls).any() and grid.meaning != "pieces":
        mask &= ~walls
    if tiles.lattice.sites > 1 and mask.ndim == 2:
        return [from_mask(mask, tiles.lattice, phase) for phase in (0, 1)]
    return [from_mask(*fitted(mask, tiles.lattice, "the grid")[:3])]


def parts_of(grid: Grid, board: Board, tiles: TileSet) -> tuple[Parts, I64]:
    """With models. Cells with one mark are a piece if they form a tile, or else its parts."""
    if grid.marks.ndim != len(board.shape):
        raise CheckFailed(f"the grid and the {board.size_text} board differ in their dimensions")
    marks, largest = grid.marks.copy(), max(map(len, tiles.shapes))
    for mark in {"0", *_WALLS}.intersection(grid.names):
        cells = list(map(tuple, np.argwhere(is_marked := marks == grid.names.index(mark)).tolist()))
        is_hole = len(cells) == 1 and cells[0] in board.holes
        marks[is_marked & (is_hole if mark == "0" else not any(map(board.has_cell, cells)))] = -1
    models = (parts := Parts(marks)).models(board, largest)
    loose = [
        one for one in np.unique(models).tolist() if not matches(board, tiles, parts.cells(one))
    ]
    if not loose:
        return parts, models
    roots = joined_up(marks, board) * (parts.painted(np.isin(models, loose)) > 0)
    parts = Parts(np.where(marks < 0, -1, marks.astype(np.int64) * marks.size + roots))
    return parts, parts.models(board, largest)


def tiling_of(grid: Grid, board: Board, tiles: TileSet) -> Tiling:
    """Its pieces, if each is one of the tiles. A copy of a model with one reading needs no look."""
    (parts, models), used = parts_of(grid, board, tiles), Counter[int]()
    numbers = {pair: n for n, pair in enumerate(zip(tiles.owners, tiles.shapes, strict=True))}
    shapes, firsts = np.full(len(models), -1, np.int32), parts.firsts.copy()
    for model in () if tiles.is_marked else np.unique(models).tolist():
        ways = matches(board, tiles, cells := parts.cells(model))
        if len(ways) == 1 and _first_cell(board, ways[0]) == cells[0]:
            shapes[model] = numbers[ways[0][:2]]
    for part in np.flatnonzero((shapes := shapes[models]) < 0).tolist():
        cells = parts.cells(part)
        ways = _ways(board, tiles, grid.names[grid.marks[cells[0]]], cells)
        claim = min(ways, key=lambda claim: _reluctance(tiles, claim.tile, used))
        used[claim.tile] += 1
        shapes[part], firsts[part] = numbers[claim[:2]], _first_cell(board, claim)
    labels, painted = np.full(board.shape, -1, np.int32), parts.painted(np.arange(len(models)))
    shared = tuple(map(slice, map(min, board.shape, parts.shape)))
    labels[shared] = np.where(board.mask[shared], painted[shared], -1)
    on_board = np.bincount(labels[labels >= 0], minlength=len(models))
    for part in np.flatnonzero(on_board < parts.sizes).tolist():
        cell = next(cell for cell in parts.cells(part) if not board.has_cell(cell))
        name = f"piece {part} ({tiles.tiles[tiles.owners[shapes[part]]].name})"
        raise CheckFailed(f"{name} covers {show_cell(cell)}, which is not on the board")
    return Tiling(board, tiles, labels, Pieces(shapes, firsts))


def _first_cell(board: Board, claim: Claim) -> Cell:
    return placed(board, claim.shape[:1], claim.offset)[0]


def _ways(board: Board, tiles: TileSet, mark: str, cells: list[Cell]) -> list[Claim]:
    tick()
    if ways := matches(board, tiles, cells):
        return as_marked(board, tiles, mark, ways) if tiles.is_marked else ways
    shape = tiles.lattice.normal(map(board.on_lattice, cells))
    picture = shape_picture(shape, tiles.lattice) if len(cells) < 30 else f"{len(cells)} cells"
    where = f"the piece {mark} at {show_cell(cells[0])} ({picture})"
    raise CheckFailed(f"{where} is none of the tiles ({tiles})")


def _reluctance(tiles: TileSet, tile: int, used: Counter[int]) -> tuple[bool, bool]:
    """A grid does not show colours, so among equal shapes take one that is needed, or allowed."""
    least, most = tiles.tiles[tile].copies
    return used[tile] >= least, most is not None and used[tile] >= most


def matches(board: Board, tiles: TileSet, cells: Sequence[Cell]) -> list[Claim]:
    claims, wanted = [], sorted(cells)
    for tile, shape in zip(tiles.owners, tiles.shapes, strict=True):
        for first in (
            (wanted if any(board.wrap) else wanted[:1]) if len(shape) == len(cells) else ()
        ):
            offset = board.surface.offset(shape[0], first)
            if keeps_sites(board, offset) and placed(board, shape, offset) == wanted:
                claims.append(Claim(tile, shape, offset, tuple(wanted)))
    return claims


def interpreted(
    grid: Grid, board: Board, tiles: TileSet, take: Callable[[Grid], Value], is_answer: bool
) -> Value:
    """What `take` makes of the pieces. A mark may name a piece, half a domino, or a wall.

    An answer may be wrong, so a way to read it that shows a fault is a reading too.
    """
    if are_piped(tiles) and tiles.lattice == SQUARES and BOXES.keys() & grid.names:
        grid = _from_boxes(grid, tiles)
    fitting = (signs for signs in _HALVES if {*signs, *_WALLS}.issuperset(grid.names))
    halves = "" if set(_WALLS).issuperset(grid.names) else next(fitting, "")
    has_domino = any(len(shape) == 2 for shape in tiles.shapes)
    if grid.meaning == "halves" and not (halves and grid.marks.ndim == 2):
        raise InputError("halves of dominoes are written LRUD or <>^v, on a flat board")
    as_pieces = Reading("a mark for each piece", _AS_PIECES, functools.partial(take, grid))
    if grid.meaning == "pieces":
        return as_pieces.read()
    readings = [as_pieces]
    if halves and has_domino and grid.marks.ndim == 2:
        choice = "add a first line 'marks: halves'"
        as_halves = Reading(
            "halves of dominoes", choice, lambda: take(_from_halves(grid, board, halves))
        )
        readings = [as_halves] if grid.meaning else [as_halves, as_pieces]
        if tiles.are_dimers and not grid.meaning:
            try:
                _from_halves(grid, board, halves)
                readings = [as_halves]
            except CheckFailed as fault:
                if is_answer:
                    doubt = as_halves._replace(meaning=f"halves of dominoes, where {fault}")
                    readings = [as_halves, as_pieces._replace(read=_doubted(as_pieces, doubt))]
    value = the_reading("the grid", readings)
    for wall in (wall for wall in _WALLS if wall in grid.names):
        cells = np.argwhere(grid.marks == grid.names.index(wall)).tolist()
        if any(board.has_cell(tuple(cell)) for cell in cells):
            choices = {"a piece": _AS_PIECES, "a wall": "take its cells off the board"}
            raise Ambiguous(f"{wall!r} on a cell of the board", choices)
    return value


def _from_boxes(grid: Grid, tiles: TileSet) -> Grid:
    """The same with a word for each box-drawing character, which spells the marks that it shows."""
    spellings = defaultdict(set)
    for shape in (shape for shape in tiles.shapes if len(shape) == 1):
        steps = frozenset(SQUARES.neighbours[0][side] for _, side in pipe_sides(shape))
        spellings[steps].add(spelling(SQUARES, shape) or "@")
    marks, names = grid.marks.copy(), list(grid.names)
    for cell in map(tuple, np.argwhere(grid.marks >= 0).tolist()):
        if (sign := names[marks[cell]]) in BOXES:
            spelt, *others = spellings[frozenset(BOXES[sign])] or ["@?"]
            marks[cell] = len(names)
            names.append(sign if others else sign + spelt)
    return grid._replace(marks=marks, names=names)


def _doubted(reading: Reading[Value], other: Reading[Value]) -> Callable[[], Value]:
    def read() -> Value:
        reading.read()
        raise Ambiguous("the grid", {way.meaning: way.choice for way in (reading, other)})

    return read


def _from_halves(grid: Grid, board: Board, halves: str) -> Grid:
    """The same with a mark for each domino. Some write where the other half lies, as in `RL`."""
    cells = map(tuple, np.argwhere(grid.marks >= 0).tolist())
    written = {cell: grid.names[grid.marks[cell]] for cell in cells}
    names = {cell: halves.index(name) for cell, name in written.items() if name in halves}
    faults = []
    for way in (1, -1):
        numbers = np.full_like(grid.marks, -1)
        for number, (cell, half) in enumerate(names.items()):
            sign = -way if half % 2 else way
            other = board.wrapped((cell[0] + sign * (half > 1), cell[1] + sign * (half < 2)))
            if names.get(other) != half ^ 1:
                lone, missing = f"the {halves[half]} at {show_cell(cell)}", halves[half ^ 1]
                faults.append((number, f"{lone} has no {missing} as its other half"))
                break
            numbers[cell] = numbers[other] = number
        else:
            return Grid(numbers, [f"domino{number}" for number in range(len(names))])
    raise CheckFailed(max(faults)[1])
