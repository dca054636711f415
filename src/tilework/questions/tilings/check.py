"""Whether someone's answer is a tiling of a problem."""

import functools
import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tilework.errors import CheckFailed, InputError
from tilework.formats.boards import BoardLike
from tilework.formats.files import letter_grids
from tilework.formats.files.layout import Known
from tilework.formats.files.letter_grids import Grid
from tilework.formats.files.lines import Document
from tilework.formats.pictures import read_grid
from tilework.formats.saved import document, from_data
from tilework.geometry.given import laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling
from tilework.geometry.traits import LOWERED
from tilework.numbers import Number
from tilework.questions.posing import choices, grid_pieces, validation
from tilework.questions.posing.description import Description
from tilework.questions.posing.given import content_of, read_given


def check(
    answer: object,
    board: BoardLike | None,
    described: Description,
    gaps: bool,
    tried: list[Grid] | None = None,
) -> list[Tiling]:
    """The tilings of an answer, or else CheckFailed. `tried` gains each way to read letters."""
    content = [from_data(document(answer))] if isinstance(answer, Tiling) else content_of(answer)
    plain = replace(described, given=None, weights=(), rules=())
    if isinstance(content, Document):
        ruled = replace(plain, rules=described.rules, gaps=gaps)
        tried = [] if tried is None else tried
        tilings: Iterable[Tiling] = [_from_letters(content, board, ruled, gaps, tried)]
    elif board is not None or gaps or replace(plain, tiles=plain.tiles or ()) != Description():
        raise InputError("a saved tiling names its own board and tiles, so it takes no others")
    else:
        tilings = map(validation.validate, content)
    for tiling in (tilings := list(tilings)):
        (problem := Problem(tiling.board, tiling.tiles)).require(LOWERED, "a check")
        require_rules(tiling, choices.read_rules(problem.tiles, described.rules))
        given = read_given(problem, described.given)
        if missing := given and given.keys() - set(laid_in(tiling)):
            raise CheckFailed(f"it lacks the given piece at {show_cell(min(missing).first)}")
    return tilings


def weight_of(tiling: Tiling, described: Description) -> Number:
    weights = choices.weighted(Problem(tiling.board, tiling.tiles), described.weights).weights
    return math.prod(weights.by_shape[n] for n in tiling.pieces.shapes.tolist()) if weights else 1


def _from_letters(
    letters: Document,
    source: BoardLike | None,
    described: Description,
    gaps: bool,
    tried: list[Grid],
) -> Tiling:
    named = None if source is None else described.finite(source)

    def from_grid(grid: Grid) -> Tiling:
        tried.append(grid)
        frame = "x".join(map(str, grid.marks.shape))
        bare = Description(
            described.tiles, grid=described.grid, colors=described.colors, rules=described.rules
        )
        tiles, faults = (named or bare.finite(frame)).tiles, []
        for board in (
            [named.board] if named else map(described.board, grid_pieces.boards_under(grid, tiles))
        ):
            if gaps:
                board = board.with_optional(list(map(tuple, np.argwhere(board.mask).tolist())))
            take = functools.partial(validation.from_grid, board, tiles)
            try:
                return grid_pieces.interpreted(grid, board, tiles, take, is_answer=True)
            except CheckFailed as fault:
                faults.append(fault)
        raise faults[0]

    known = Known(read_grid(described.chosen_grid), has_marks=described.has_marks)
    if named:
        known = Known(named.tiles.lattice, named.board.shape[-1], True, named.tiles.is_marked)
    return letter_grids.read(letters, known, from_grid)
