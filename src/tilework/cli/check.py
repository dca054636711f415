"""The command check."""

import functools
from dataclasses import replace
from typing import Annotated

import numpy as np

from tilework.arithmetic.digits import decimal
from tilework.cli.declaring import argument, option
from tilework.cli.options import Json, Limits, Output, WeightedOptions, refuse_together
from tilework.cli.output import print_json, print_scenes
from tilework.cli.showing import Showing
from tilework.errors import CheckFailed, InputError
from tilework.formats.files import letter_grids
from tilework.formats.files.layout import Known
from tilework.formats.files.letter_grids import Grid
from tilework.formats.files.lines import Document
from tilework.formats.notation import boards
from tilework.formats.pictures import read_grid
from tilework.geometry.board import describe
from tilework.geometry.given import laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, gaps_of, tiles_of
from tilework.numbers import plural
from tilework.questions import arguments, choices, grid_pieces
from tilework.questions import check as checking
from tilework.questions.given import read_given
from tilework.questions.rule_checks import require_rules
from tilework.render import colours, picture_files, scenes


def check(
    given: WeightedOptions,
    limits: Limits,
    file: Annotated[
        str, argument("FILE", "A saved JSON tiling, a grid of letters, or - for input.")
    ],
    board: Annotated[
        str | None, argument("BOARD", "For a grid. The default is its marked cells.")
    ] = None,
    draw: Annotated[bool, option("--draw", help="Draw what was read.")] = False,
    gaps: Annotated[
        bool, option("--gaps", help="Let any cell stay empty, as in a packing.")
    ] = False,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Say whether a file holds a valid tiling.

    \b
    Examples:
      tilework check tiling.json
      tilework check letters.txt 6x10 -t pentominoes:1 --draw
    """
    refuse_together(json=as_json, draw=draw)
    Showing(output=output).check()
    content, grids = checking.read(file), list[Grid]()
    if not isinstance(content, Document) and (
        board or gaps or replace(given, rules=(), weights=(), given=None) != WeightedOptions()
    ):
        raise InputError(
            "a saved tiling names its own board and tiles, so it takes no BOARD, -t or the like"
        )
    try:
        if isinstance(content, Document):
            tilings = [_from_letters(content, board, replace(given, given=None), gaps, grids)]
        else:
            tilings = list(map(checking.validate, content))
        for tiling in tilings:
            require_rules(tiling, choices.read_rules(tiles_of(tiling), given.rules))
            _require_given(tiling, given.given)
    except CheckFailed as fault:
        if as_json:
            print_json({"valid": False, "fault": str(fault)})
        if grids and (draw or output):
            _draw_grid(grids[0], output)
        raise
    if output:
        Showing(output=output).show(tilings)
    weights = [_weight(tiling, given) for tiling in tilings]
    if as_json:
        print_json(
            {"valid": True, "tilings": len(tilings)}
            | ({"weights": weights} if given.weights else {})
        )
        return
    if draw:
        Showing().show(tilings)
    for tiling, weight in zip(tilings, weights, strict=True):
        ending = f", of weight {weight}" if given.weights else ""
        ending += f", covering {tiling.board.area - len(gaps_of(tiling))} cells" if gaps else ""
        pieces = plural(len(tiling.placements), "piece")
        shown = replace(tiling.board, optional=frozenset()) if gaps else tiling.board
        print(f"valid: {pieces} ({tiles_of(tiling)}) on {describe(shown)}{ending}")


def _weight(tiling: Tiling, given: WeightedOptions) -> str:
    weights = choices.weighted(Problem(tiling.board, tiles_of(tiling)), given.valuing()).weights
    return decimal(checking.weight_of(tiling, weights) if weights else 1)


def _from_letters(
    document: Document, word: str | None, given: WeightedOptions, gaps: bool, tried: list[Grid]
) -> Tiling:
    """Each way to read the rows is added to `tried`."""
    named = given.problem(word) if word else None

    def from_grid(grid: Grid) -> Tiling:
        tried.append(grid)
        frame = "x".join(map(str, grid.marks.shape))
        tiles = (named or WeightedOptions(given.tiles, grid=given.grid).problem(frame)).tiles
        faults = []
        for board in [named.board] if named else grid_pieces.boards_under(grid, tiles):
            board = board if named else boards.board(board, **given.marks())
            board = (
                boards.board(board, optional=np.argwhere(board.mask).tolist()) if gaps else board
            )
            take = functools.partial(checking.from_grid, board, tiles)
            try:
                return grid_pieces.interpreted(grid, board, tiles, take, is_answer=True)
            except CheckFailed as fault:
                faults.append(fault)
        raise faults[0]

    known = Known(read_grid(given.grid or arguments.slanted_grid(given.tiles or "domino")))
    if named:
        known = Known(named.tiles.lattice, named.board.shape[-1], is_anchored=True)
    return letter_grids.read(document, known, from_grid)


def _require_given(tiling: Tiling, given: str | None) -> None:
    problem = Problem(tiling.board, tiles_of(tiling))
    if missing := read_given(problem, given).keys() - set(laid_in(tiling)):
        raise CheckFailed(f"it lacks the given piece at {show_cell(min(missing).first)}")


def _draw_grid(grid: Grid, output: str | None) -> None:
    classes = colours.contrast(grid.marks)
    scene = scenes.of_labels(grid.marks, classes, colours.distinct(int(classes.max(initial=0)) + 1))
    if all(len(name) == 1 and name.isascii() for name in grid.names):
        scene = replace(scene, letters="".join(grid.names))
    if output is None:
        print_scenes([scene])
    elif picture_files.kind_of(output, also=("json", "txt")) in picture_files.PICTURES:
        picture_files.save([scene], output)
