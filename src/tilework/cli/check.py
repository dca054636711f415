"""The command check."""

import itertools
from dataclasses import replace
from typing import Annotated

import numpy as np

from tilework.arithmetic.digits import decimal
from tilework.cli.declaring import argument, option
from tilework.cli.options import Json, Limits, Output, WeightedOptions, refuse_together
from tilework.cli.output import print_json, print_scenes
from tilework.cli.showing import Showing
from tilework.errors import CheckFailed, InputError, warn
from tilework.formats import boards, letter_grids, tiling_json
from tilework.formats.letter_grids import Grid
from tilework.geometry.board import Board, describe
from tilework.geometry.given import laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, gaps_of, tiles_of
from tilework.numbers import plural
from tilework.questions import check as checking
from tilework.questions import choices, grid_pieces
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
    content, source = checking.read(file)
    grid = None if tiling_json.is_json(content) else letter_grids.from_grid(content, source)
    if not grid and (
        board or gaps or replace(given, rules=(), weights=(), given=None) != WeightedOptions()
    ):
        raise InputError(
            "a saved tiling names its own board and tiles, so it takes no BOARD, -t or the like"
        )
    try:
        if grid:
            tilings = [_from_grid(grid, board, replace(given, given=None), gaps)]
        else:
            tilings = list(map(checking.validate, tiling_json.from_json(content, source)))
        for tiling in tilings:
            require_rules(tiling, choices.read_rules(tiles_of(tiling), given.rules))
            _require_given(tiling, given.given)
    except CheckFailed as fault:
        if as_json:
            print_json({"valid": False, "fault": str(fault)})
        if grid and (draw or output):
            _draw_grid(grid, output)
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


def _from_grid(grid: Grid, board: str | None, given: WeightedOptions, gaps: bool) -> Tiling:
    if board:
        problem = given.problem(board)
        options, tiles = [problem.board], problem.tiles
    else:
        frame = "x".join(map(str, grid.marks.shape))
        tiles = WeightedOptions(given.tiles, grid=given.grid).problem(frame).tiles
        options = [
            boards.board(own, **given.marks()) for own in grid_pieces.boards_under(grid, tiles)
        ]
    faults: list[CheckFailed] = []
    for own, as_halves in itertools.product(options, (False, True)):
        own = boards.board(own, optional=np.argwhere(own.mask).tolist()) if gaps else own
        try:
            if read := grid_pieces.from_halves(grid, own) if as_halves else grid:
                tiling = checking.validate(grid_pieces.claims_of(read, own, tiles))
                if tiles.are_dimers and not as_halves:
                    _warn_of_halves(grid, own)
                return tiling
        except CheckFailed as fault:
            faults.insert(0 if as_halves and tiles.are_dimers else len(faults), fault)
    raise faults[0]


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


def _warn_of_halves(grid: Grid, board: Board) -> None:
    """A wrong answer in LRUD can be a right one with a letter for each piece."""
    try:
        grid_pieces.from_halves(grid, board)
    except CheckFailed as fault:
        warn(f"each mark is read as a piece; if they are halves of dominoes, {fault}")
