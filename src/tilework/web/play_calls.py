"""A player's moves. Each gives the pieces that are then laid, as the letters of `--given`."""

import math

import numpy as np

from tilework.errors import InputError, NoTiling
from tilework.formats.cells import read_position
from tilework.geometry.given import Laid, laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import cells_at, fits_colours, placement
from tilework.numbers import plural
from tilework.questions.posing.given import read_given, with_given
from tilework.questions.tilings import puzzles
from tilework.questions.tilings.challenges import challenges
from tilework.questions.tilings.solve import certificate_data
from tilework.render import views
from tilework.web.board_calls import MAX_SEED, reading
from tilework.web.messages import in_page_words
from tilework.web.requests import Data, fixed_pieces, number, problem_of, text

_LEVELS = {"easy": 0.4, "medium": 0.7, "hard": 1}  # of the most pieces that could be left to place


def move(request: Data) -> Data:
    plain = problem_of(request | {"given": "", "weights": ""})
    marks = read_given(plain, text(request, "given", "") or None)
    kind, start = text(request, "move"), text(request, "start", "")
    fixed = fixed_pieces(plain, request)
    said: Data = {}
    if kind == "hint":
        try:
            pieces = laid_in(
                puzzles.hint(with_given(plain, marks), dict.fromkeys(marks, ""), fixed)
            )
        except NoTiling as failure:
            blamed = np.array((marks and certificate_data(failure)["weights"]) or [])
            return {"error": in_page_words(failure), "marked": np.argwhere(blamed).tolist()}
        added = (placement(plain.board, plain.tiles, *laid) for laid in pieces if laid not in marks)
        said = {"remark": "the marked piece leads to a tiling"}
        said["marked"] = [cell for placed in added for cell in placed.cells]
    elif kind == "challenge":
        marks, (pieces, left) = {}, _challenge(plain, request)
        said = {"remark": f"there is just one way to lay the other {plural(left, 'piece')}"}
        said["pieces"] = len(pieces) + left
    else:
        pieces = _by_hand(plain, list(marks), fixed, request)
    kept = {laid: mark for laid, mark in marks.items() if laid in pieces}
    given = (
        views.in_words(puzzles.as_tiling(plain, pieces), kept).replace("\n", "/") if pieces else ""
    )
    laid = {"given": given, "start": given if kind == "challenge" else start}
    return said | laid | {"reading": reading(request | laid)}


def _challenge(problem: Problem, request: Data) -> tuple[list[Laid], int]:
    """Its pieces, and how many more there are to place."""
    seed, share = number(request, "seed", MAX_SEED), _LEVELS.get(text(request, "level", "hard"))
    if not share:
        raise InputError(f"the level must be one of {', '.join(_LEVELS)}")
    (made,) = challenges(problem, seed)
    if (leave := math.ceil(share * made.left)) < made.left:
        (made,) = challenges(problem, seed, leave=leave)
    return laid_in(made.start), made.left


def _by_hand(problem: Problem, pieces: list[Laid], fixed: set[Laid], request: Data) -> list[Laid]:
    """Lift the piece on a `cell`, or drop a `shape` at an `offset`, or both."""
    board, tiles = problem.board, problem.tiles
    if "cell" in request:
        cell = read_position(text(request, "cell"), "the cell", (2,))
        pieces = [p for p in pieces if p in fixed or cell not in placement(board, tiles, *p).cells]
    if text(request, "move") == "lift":
        return pieces
    index = number(request, "shape", len(tiles.shapes) - 1)
    shape, offset = tiles.shapes[index], read_position(text(request, "offset"), "the offset", (2,))
    cells, others = cells_at(board, shape, offset), [placement(board, tiles, *p) for p in pieces]
    free = set(filter(board.has_cell, cells)).difference(*(other.cells for other in others))
    dropped = placement(board, tiles, index, cells[0])
    if len(free) < len(shape) or free != {*dropped.cells} or not fits_colours(board, shape, offset):
        raise InputError(f"{dropped.tile.name} does not fit there")
    return list(read_given(problem, [*others, dropped]))
