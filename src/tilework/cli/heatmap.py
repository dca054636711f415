"""The command heatmap."""

from tilework.arithmetic.digits import decimal
from tilework.cli.options import BoardWord, Json, Limits, Output, Weighted
from tilework.cli.output import print_json, print_scenes, summary
from tilework.cli.showing import Showing, explained
from tilework.questions.heatmap import heat_map, probabilities
from tilework.render import picture_files


def heatmap(
    described: Weighted,
    limits: Limits,
    board: BoardWord,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Show how likely each placement is. --json gives the exact fractions.

    \b
    Examples:
      tilework heatmap 4x4
      tilework heatmap 12x12 -o heat.png
    """
    problem = described.finite(board)
    if output is not None:
        picture_files.kind_of(output)
    limits.tell(summary(problem, "exact probabilities"))
    with explained(problem, Showing(output=output, as_json=as_json)):
        shares = probabilities(problem)
    if as_json:
        placements = [
            {
                "tile": placed.tile.name,
                "orientation": placed.orientation,
                "offset": placed.offset,
                "cells": placed.cells,
            }
            | {"probability": f"{decimal(share.numerator)}/{decimal(share.denominator)}"}
            for placed, share in shares.items()
        ]
        print_json({"placements": placements})
    elif output is not None:
        picture_files.save(heat_map(problem, shares), output)
    else:
        print_scenes(heat_map(problem, shares))
