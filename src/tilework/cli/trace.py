"""The command trace."""

from tilework.arithmetic.digits import decimal
from tilework.cli.options import JSON, OUTPUT, BoardWord, Limits, Weighted, refuse_together
from tilework.cli.output import print_json
from tilework.cli.showing import require_picture_file
from tilework.questions.lessons.trace import Trace, steps_as_data


def trace(
    described: Weighted,
    limits: Limits,
    board: BoardWord,
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Show the profile DP cell by cell.

    tilework trace 3x4
    tilework trace 2x3 -t L3 -o steps.svg
    """
    refuse_together(json=as_json, output=output)
    if output is not None:
        require_picture_file(output)
    problem = described.finite(board)
    limits.tell_of(problem, "tracing")
    traced = Trace(problem)
    if output is not None:
        traced.save(output)
    elif as_json:
        print_json({"steps": steps_as_data(traced), "count": decimal(traced.count)})
    else:
        print(traced)
