"""From what a user has already laid, as letters or as a tiling, to a problem's given pieces."""

import operator
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import Cell
from tilework.errors import CheckFailed, InputError
from tilework.formats.cells import text_of
from tilework.formats.files import letter_grids, text
from tilework.formats.files.layout import Known
from tilework.formats.files.lines import Document
from tilework.formats.files.titles import is_word
from tilework.formats.saved import ClaimedTiling
from tilework.geometry.board import Board
from tilework.geometry.given import Laid
from tilework.geometry.marks import spelling
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Placement, Tiling
from tilework.questions.posing import validation
from tilework.questions.posing.grid_pieces import as_marked, interpreted, matches, parts_of
from tilework.runtime.settings import current

Given = str | os.PathLike[str] | Tiling | Iterable[Placement] | None


class Marked(NamedTuple):
    mark: str  # its letter or word, or its tile's name
    cells: tuple[Cell, ...]
    offset: Cell | None = None
    marks: str = ""  # of a placement, as they lie


def read_given(problem: Problem, given: Given) -> dict[Laid, str]:
    """Each piece with its mark, if it has one of its own."""
    board, tiles = problem.board, problem.tiles
    if board.is_family:
        if any(wraps and side < 0 for wraps, side in zip(board.wrap, board.sides, strict=True)):
            raise InputError("given pieces cannot be combined with a side N that wraps")
        board = board.largest
    if isinstance(given, str | os.PathLike | np.ndarray):
        content = content_of(given)
        if isinstance(content, Document):
            return _from_letters(content, board, tiles)
        given = validation.only_tiling(content, given)
    pieces = given.placements if isinstance(given, Tiling) else _placements(given)
    return _laid((_of_placement(piece, tiles) for piece in pieces), board, tiles)


def _of_placement(piece: Placement, tiles: TileSet) -> Marked:
    marks = ""
    if tiles.is_marked:
        shape = piece.tile.orientations_on(tiles.lattice)[piece.orientation]
        marks = spelling(tiles.lattice, shape) or "@"
    return Marked(piece.tile.name, piece.cells, piece.offset, marks)


def _laid(pieces: Iterable[Marked], board: Board, tiles: TileSet) -> dict[Laid, str]:
    laid_marks, owners = {}, dict[Cell, str]()
    for piece in pieces:
        for cell in piece.cells:
            if len(cell) != len(board.shape) or not board.has_cell(cell):
                raise InputError(
                    f"the given piece {piece.mark} covers {show_cell(cell)}, "
                    "which is not on the board"
                )
            if cell in owners:
                raise InputError(
                    f"the given pieces {owners[cell]} and {piece.mark} both cover {show_cell(cell)}"
                )
            owners[cell] = piece.mark
        laid_marks[_identified(piece, board, tiles)] = piece.mark if piece.offset is None else ""
    for index, used in Counter(tiles.owners[laid.shape] for laid in laid_marks).items():
        if (most := tiles.tiles[index].copies[1]) is not None and used > most:
            raise InputError(
                f"{used} of the given pieces are {tiles.tiles[index].name}, "
                f"but it may be used {most} at most"
            )
    return laid_marks


def with_given(problem: Problem, pieces: Iterable[Laid]) -> Problem:
    return replace(problem, given=tuple(sorted(pieces)))


def content_of(given: object) -> Iterator[ClaimedTiling] | Document:
    """A word that names no file is letters, unless it could be the name of one."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and text.exists(given)):
        return validation.read(given)
    if not isinstance(given, str):
        typed = text_of(given)
        if typed:
            return letter_grids.typed(typed, "the rows")
        return validation.of_labels(given, "the labels")
    rows = given.split("/")
    has_ending = re.search(r"\w\.(?!(\w)\1*$)[a-z][a-z0-9]{1,3}$", given, re.I)
    is_block = (
        rows[1:] and len(set(map(len, rows))) == 1 or re.search(r"\s", given) and not has_ending
    )
    has_word = any(len(word) > 3 and is_word(word) for word in re.findall("[A-Za-z][a-z]+", given))
    if current().files and rows[-1] and not is_block and (has_ending or has_word):
        raise InputError(f"there is no file {given}", "if these are pieces, end them with /")
    return letter_grids.typed(given, "the letters")


def _placements(given: object) -> list[Placement]:
    pieces = [] if given is None else list(given) if isinstance(given, Iterable) else [given]
    placements = [piece for piece in pieces if isinstance(piece, Placement)]
    if len(placements) < len(pieces):
        raise InputError("given pieces are letters, a path, a Tiling or a list of Placements")
    return placements


def _from_letters(document: Document, board: Board, tiles: TileSet) -> dict[Laid, str]:
    def take(grid: letter_grids.Grid) -> dict[Laid, str]:
        pieces = map((parts := parts_of(grid, board, tiles)[0]).cells, range(len(parts.sizes)))
        return _laid(
            (Marked(grid.names[grid.marks[one[0]]], tuple(one)) for one in pieces), board, tiles
        )

    known = Known(tiles.lattice, board.shape[-1], True, tiles.is_marked)
    try:
        return letter_grids.read(
            document, known, lambda grid: interpreted(grid, board, tiles, take, is_answer=False)
        )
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
    mark = piece.mark.casefold()
    if tiles.is_marked:
        word = piece.mark.partition("@")[0] + piece.marks if piece.marks else piece.mark
        options, mark = as_marked(board, tiles, word, options), mark.partition("@")[0]
    names = {
        claim.tile: tiles.tiles[claim.tile].name.casefold().partition("@")[0] for claim in options
    }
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
    options = [claim for claim in options if claim.tile == chosen[0]]
    claim = min(options, key=lambda claim: claim.offset != piece.offset)
    shape = tiles.ranges[claim.tile][tiles.orientations[claim.tile].index(claim.shape)]
    return Laid(shape, board.wrapped(list(map(operator.add, claim.shape[0], claim.offset))))
