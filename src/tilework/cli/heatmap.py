"""The command heatmap."""

from tilework.arithmetic.digits import decimal
from tilework.cli.options import JSON, OUTPUT, BoardWord, Limits, Weighted
from tilework.cli.output import print_json, print_scenes, summary
from tilework.cli.showing import explained, shown_plainly
from tilework.questions.heatmap import heat_map, probabilities
from tilework.render import picture_files


def heatmap(
    described: Weighted,
    limits: Limits,
    board: BoardWord,
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Show how likely each placement is. --json gives the exact fractions.

    tilework heatmap 4x4
    tilework heatmap 12x12 -o heat.png
    """
    problem = described.finite(board)
    if output is not None:
        picture_files.kind_of(output)
    limits.tell(summary(problem, "exact probabilities"))
    with explained(problem, shown_plainly(output=output, as_json=as_json)):
        shares = probabilities(problem)
    if as_json:
        placements = [
            vars(placed)
            | {"tile": placed.tile.name, "probability": f"{decimal(above)}/{decimal(below)}"}
            for placed, share in shares.items()
            for above, below in [share.as_integer_ratio()]
        ]
        print_json({"placements": placements})
    elif output is not None:
        picture_files.save(heat_map(problem, shares), output)
    else:
        print_scenes(heat_map(problem, shares))
