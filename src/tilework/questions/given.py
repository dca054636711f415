"""From what a user has already laid, as letters or as a tiling, to a problem's given pieces."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tilework.arrays import Cell
from tilework.errors import CheckFailed, InputError
from tilework.formats import letter_grids, text, tiling_json
from tilework.geometry.board import Board, has_cell, is_family, member, sides_of, wrapped
from tilework.geometry.given import Laid
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Placement, Tiling
from tilework.questions import check
from tilework.questions.grid_pieces import matches, parts_of

Given = str | os.PathLike[str] | Tiling | Iterable[Placement] | None


class Marked(NamedTuple):
    mark: str  # its letter or word, or its tile's name
    cells: tuple[Cell, ...]
    offset: Cell | None = None


def read_given(problem: Problem, given: Given, files: bool = True) -> dict[Laid, str]:
    """Each piece with its mark, if it has one of its own."""
    board, tiles = problem.board, problem.tiles
    if is_family(board):
        if any(wraps and side < 0 for wraps, side in zip(board.wrap, sides_of(board), strict=True)):
            raise InputError("given pieces cannot be combined with a side N that wraps")
        board = member(board, 10**30) or board
    found, owners = {}, dict[Cell, str]()
    for piece in _pieces(given, board, tiles, files):
        for cell in piece.cells:
            if len(cell) != len(board.shape) or not has_cell(board, cell):
                raise InputError(
                    f"the given piece {piece.mark} covers {show_cell(cell)}, "
                    "which is not on the board"
                )
            if cell in owners:
                raise InputError(
                    f"the given pieces {owners[cell]} and {piece.mark} both cover {show_cell(cell)}"
                )
            owners[cell] = piece.mark
        found[_identified(piece, board, tiles)] = piece.mark if piece.offset is None else ""
    for index, used in Counter(tiles.owners[laid.shape] for laid in found).items():
        if (most := tiles.tiles[index].copies[1]) is not None and used > most:
            raise InputError(
                f"{used} of the given pieces are {tiles.tiles[index].name}, "
                f"but it may be used {most} at most"
            )
    return found


def with_given(problem: Problem, pieces: Iterable[Laid]) -> Problem:
    return replace(problem, given=tuple(sorted(pieces)))


def _pieces(given: Given, board: Board, tiles: TileSet, files: bool) -> Iterator[Marked]:
    if isinstance(given, str | os.PathLike):
        if (
            isinstance(given, str)
            and not (files and (given == "-" or text.exists(given)))
            and _is_drawn(given)
        ):
            content, source = (
                given.replace("//", "\0").replace("/", "\n").replace("\0", "\n//\n"),
                "the given pieces",
            )
            content = given if "\n" in given else content
        elif files:
            content, source = check.read(given)
        else:
            raise InputError("the given pieces must be letters, with / between the rows")
        if not tiling_json.is_json(content):
            yield from _from_letters(letter_grids.from_grid(content, source), board, tiles)
            return
        given = check.loaded(content, source)
    for placed in given.placements if isinstance(given, Tiling) else _placements(given):
        yield Marked(placed.tile.name, placed.cells, placed.offset)


def _is_drawn(word: str) -> bool:
    """A word that names no file is letters, unless it looks like a file's name."""
    return "\n" in word or not re.search(r"\w\.(txt|json|csv|tsv|xlsx|md)$", word)


def _placements(given: object) -> list[Placement]:
    pieces = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    placements = [piece for piece in pieces if isinstance(piece, Placement)]
    if len(placements) < len(pieces):
        raise InputError("given pieces are letters, a path, a Tiling or a list of Placements")
    return placements


def _from_letters(grid: letter_grids.Grid, board: Board, tiles: TileSet) -> Iterator[Marked]:
    try:
        yield from (Marked(mark, tuple(cells)) for mark, cells in parts_of(grid, board, tiles))
    except CheckFailed as fault:
        raise InputError(f"in the given pieces, {fault}") from None


def _identified(piece: Marked, board: Board, tiles: TileSet) -> Laid:
    """Where several tiles have its shape, its mark must name one, or start as only one does."""
    options = matches(board, tiles, piece.cells)
    if not options:
        raise InputError(
            f"the given piece {piece.mark} at {show_cell(piece.cells[0])} "
            f"is none of the tiles ({tiles})"
        )
    names = {claim.tile: tiles.tiles[claim.tile].name.casefold() for claim in options}
    mark = piece.mark.casefold()
    tests = mark.__eq__, re.sub(r"#?[0-9]+$", "", mark).__eq__, lambda name: name.startswith(mark)
    chosen = next(
        filter(None, ([tile for tile in names if test(names[tile])] for test in tests)), list(names)
    )
    if len(chosen) > 1:
        either = " or ".join(tiles.tiles[tile].name for tile in chosen[:4])
        raise InputError(
            f"the given piece {piece.mark} at {show_cell(piece.cells[0])} could be {either}; "
            "mark it with its tile's first letter, or with its name and a number"
        )
    claim = min(
        (own for own in options if own.tile == chosen[0]),
        key=lambda own: own.offset != piece.offset,
    )
    shape = tiles.ranges[claim.tile][tiles.orientations[claim.tile].index(claim.shape)]
    return Laid(
        shape,
        wrapped(board, [x + shift for x, shift in zip(claim.shape[0], claim.offset, strict=True)]),
    )
