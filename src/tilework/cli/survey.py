"""The command survey."""

from typing import Annotated

import click

from tilework.cli.declaring import STATUS, argument, option
from tilework.cli.options import JSON, OUTPUT, Limits, Plain, refuse_together
from tilework.cli.output import print_json
from tilework.cli.showing import require_picture_file
from tilework.questions.tilings import survey as surveys
from tilework.runtime.settings import without_deadline


def survey(
    described: Plain,
    limits: Limits,
    boards: Annotated[str, argument("BOARD", "MxN for all rectangles; or one board, with --each.")],
    to: str | None = option("--to N", f"The longest side. The default is {surveys.USUAL_SIDE}."),
    each: str | None = option("--each hole", "Try the board without each cell in turn."),
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Show which rectangles can be tiled, or which single cells may be missing.

    tilework survey MxN -t L3 --to 12
    tilework survey 8x8 -t I3 --each hole -o holes.svg
    """
    refuse_together(json=as_json, output=output)
    if output is not None:
        require_picture_file(output)
    surveyed = surveys.survey(described, boards, to, each)
    with without_deadline():
        if as_json:
            print_json({name: value for name, value in vars(surveyed).items() if name[0] != "_"})
        else:
            print(surveyed)
        if output is not None:
            surveyed.save(output)
    click.get_current_context().meta[STATUS] = 3 if surveyed.unknown else 0
