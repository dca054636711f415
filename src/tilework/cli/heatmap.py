"""The command heatmap."""

from fractions import Fraction

from tilework.arithmetic.digits import decimal
from tilework.cli.options import APPROX, JSON, OUTPUT, SEED, BoardWord, Limits, Weighted
from tilework.cli.output import print_json, print_scenes
from tilework.cli.showing import explained, shown_plainly
from tilework.geometry.tiling import Placement
from tilework.questions.tilings.heatmap import Probabilities, heat_of
from tilework.render import arrays, picture_files, views


def heatmap(
    described: Weighted,
    limits: Limits,
    board: BoardWord,
    approx: bool = APPROX,
    seed: str | None = SEED,
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Show how likely each placement is. --json gives the exact fractions.

    tilework heatmap 4x4
    tilework heatmap 12x12 -o heat.png
    """
    problem = described.finite(board)
    if output is not None:
        views.require_room(problem.board.shape, kind := picture_files.kind_of(output, arrays.KINDS))
        picture_files.require_letters((tile.name for tile in problem.tiles.tiles), kind)
    limits.tell_of(problem, "probabilities" if approx else "exact probabilities")
    with explained(problem, shown_plainly(output=output, as_json=as_json)):
        heat = heat_of(problem, approx, seed)
    if as_json:
        shares = Probabilities(heat)
        entries = [_entry(placed, share) for placed, share in shares.items()]
        for entry, error in zip(entries, shares.errors.values(), strict=True) if approx else ():
            entry["error"] = str(error)
        print_json({"placements": entries})
    elif output is not None:
        heat.save(output)
    else:
        print_scenes(heat.scenes())


def _entry(placed: Placement, share: Fraction | float) -> dict[str, object]:
    above, below = share.as_integer_ratio()
    chance = str(share) if isinstance(share, float) else f"{decimal(above)}/{decimal(below)}"
    return vars(placed) | {"tile": placed.tile.name, "probability": chance}
