"""The command trace."""

import dataclasses

from tilework.arithmetic.digits import decimal
from tilework.cli.options import BoardWord, Json, Limits, Output, WeightedOptions, refuse_together
from tilework.cli.output import print_json, summary
from tilework.questions.trace import Trace
from tilework.render import picture_files
from tilework.runtime.saving import require_writable


def trace(
    given: WeightedOptions,
    limits: Limits,
    board: BoardWord,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Show the profile DP cell by cell.

    \b
    Examples:
      tilework trace 3x4
      tilework trace 2x3 -t L3 -o steps.svg
    """
    refuse_together(json=as_json, output=output)
    if output is not None:
        picture_files.kind_of(output)
        require_writable(output)
    problem = given.problem(board)
    limits.tell(summary(problem, "tracing"))
    found = Trace(problem)
    if output is not None:
        found.save(output)
    elif as_json:
        steps = [dataclasses.asdict(step) for step in found.steps]
        for profile in (profile for step in steps for profile in step["profiles"]):
            profile["count"] = decimal(profile["count"])
        print_json({"steps": steps, "count": decimal(found.count)})
    else:
        print(found)
