"""The command recurrence."""

import dataclasses
from typing import Annotated

from tilework.cli.declaring import argument, option
from tilework.cli.options import Json, Resumable, WeightedOptions, check_output, refuse_together
from tilework.cli.output import print_json, summary
from tilework.errors import InputError
from tilework.questions import equations
from tilework.questions import recurrence as recurrences
from tilework.render import formulas
from tilework.runtime.saving import save_file


def recurrence(
    given: WeightedOptions,
    limits: Resumable,
    strip: Annotated[str, argument("STRIP", "3xN, Nx8 or 3x3xN.")],
    coupled: Annotated[
        bool, option("--coupled", help="Show the profiles and their equations too.")
    ] = False,
    matrix: Annotated[
        str | None, option("--matrix", metavar="FILE", help="Save the transfer matrix (.mtx).")
    ] = None,
    form: Annotated[
        str | None, option("--format", metavar="text|latex|python|json", help="How to print it.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find and prove the recurrence of a strip.

    \b
    Examples:
      tilework recurrence 3xN --coupled
      tilework recurrence 4xN -t mosaic --format python
    """
    refuse_together(json=as_json, format=None if form == "json" else form)
    form = "json" if as_json else form or "text"
    writers = {"text": formulas.as_text, "latex": formulas.as_latex, "python": formulas.as_python}
    if form not in (*writers, "json") or (coupled and form == "python"):
        raise InputError(
            "--coupled and --format python cannot be combined"
            if form == "python"
            else f"--format must be text, latex, python or json, not {form!r}"
        )
    if matrix is not None:
        check_output(matrix, "Matrix Market text", [".mtx"])
    problem = given.family(strip)
    system = (
        equations.coupled(equations.Strip(problem, equations.MAX_EQUATIONS)) if coupled else None
    )
    if matrix is not None:
        save_file(matrix, equations.matrix_market(equations.Strip(problem, equations.MAX_MATRIX)))
    found = recurrences.recurrence(problem)
    limits.tell(summary(problem, "a proved recurrence"))
    if form == "json":
        print_json(
            formulas.as_data(found) | ({"coupled": dataclasses.asdict(system)} if system else {})
        )
        return
    print(writers[form](found))
    if system:
        print("\n" + (system.as_latex() if form == "latex" else str(system)))
