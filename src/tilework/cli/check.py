"""The command check."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from tilework.arithmetic.digits import decimal
from tilework.cli.declaring import argument, option
from tilework.cli.options import JSON, OUTPUT, Limits, Weighted, refuse_together
from tilework.cli.output import print_json, print_scenes
from tilework.cli.showing import shown_plainly
from tilework.errors import CheckFailed
from tilework.formats.files.letter_grids import Grid
from tilework.numbers import plural
from tilework.questions.tilings import check as checking
from tilework.render import colours, picture_files, scenes, views


def check(
    described: Weighted,
    limits: Limits,
    file: Annotated[
        str, argument("FILE", "A saved JSON tiling, a grid of letters, or - for input.")
    ],
    board: Annotated[
        str | None, argument("BOARD", "For a grid. The default is its marked cells.")
    ] = None,
    draw: bool = option("--draw", "Draw what was read."),
    gaps: bool = option("--gaps", "Let any cell stay empty, as in a packing."),
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Say whether a file holds a valid tiling.

    tilework check tiling.json
    tilework check letters.txt 6x10 -t pentominoes:1 --draw
    """
    refuse_together(json=as_json, draw=draw)
    shown_plainly(output=output).check()
    grids = list[Grid]()
    try:
        tilings = checking.check(file if file == "-" else Path(file), board, described, gaps, grids)
    except CheckFailed as fault:
        if as_json:
            print_json({"valid": False, "fault": str(fault)})
        if grids and (draw or output):
            _draw_grid(grids[0], output)
        raise
    if output:
        shown_plainly(output=output).show(tilings)
    weights = [decimal(checking.weight_of(tiling, described)) for tiling in tilings]
    if as_json:
        weighed = {"weights": weights} if described.weights else {}
        print_json({"valid": True, "tilings": len(tilings)} | weighed)
        return
    if draw:
        shown_plainly().show(tilings)
    for tiling, weight in zip(tilings, weights, strict=True):
        ending = f", of weight {weight}" if described.weights else ""
        ending += f", covering {tiling.board.area - len(tiling.gaps)} cells" if gaps else ""
        pieces = plural(len(tiling.placements), "piece")
        shown = replace(tiling.board, optional=frozenset()) if gaps else tiling.board
        print(f"valid: {pieces} ({tiling.tiles}) on {shown.description}{ending}")


def _draw_grid(grid: Grid, output: str | None) -> None:
    classes = colours.contrast(grid.marks)
    scene = scenes.of_labels(grid.marks, classes, colours.distinct(int(classes.max(initial=0)) + 1))
    if all(len(name) == 1 and name.isascii() for name in grid.names):
        scene = replace(scene, letters="".join(grid.names))
    if output is None:
        print_scenes([scene])
    elif picture_files.kind_of(output, views.DATA_KINDS) in picture_files.PICTURES:
        picture_files.save([scene], output)
