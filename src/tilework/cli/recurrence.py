"""The command recurrence."""

import dataclasses
import functools
import json
import sys
from collections.abc import Callable
from typing import Annotated

from tilework.arithmetic.digits import decimal
from tilework.arithmetic.recurrence import Recurrence
from tilework.cli.declaring import argument, option, output
from tilework.cli.options import JSON, Alike, Resumable, Weighted, check_output, refuse_together
from tilework.cli.output import print_json
from tilework.cli.showing import require_picture_file
from tilework.errors import InputError
from tilework.numbers import read_modulus
from tilework.questions.counts import recurrence as recurrences
from tilework.questions.counts.two_variables import TwoVariables, in_two_variables
from tilework.questions.lessons import equations
from tilework.questions.lessons.transfer import Transfer
from tilework.questions.posing import choices
from tilework.render import formulas, picture_files, programs


def recurrence(
    described: Weighted,
    alike: Alike,
    limits: Resumable,
    strip: Annotated[str, argument("STRIP", "3xN, Nx8 or 3x3xN.")],
    coupled: bool = option("--coupled", "Show the profiles and their equations too."),
    matrix: str | None = output(
        "--matrix", "Save the transfer matrix: .mtx, or a picture such as .tex."
    ),
    graph: str | None = output("--graph", "Draw which profile leads to which."),
    by: tuple[str, ...] = option("--by TILE", "Add a variable for the number of these."),
    form: str | None = option("--format NAME", "text, latex, json, python, cpp, pari or oeis."),
    mod: str | None = option("--mod M", "For cpp. The default is 1e9+7."),
    as_json: bool = JSON,
) -> None:
    """Find and prove the recurrence of a strip.

    tilework recurrence 3xN --coupled
    tilework recurrence 4xN -t mosaic --format cpp --mod 1e6
    tilework recurrence 2xN --by 1x2:fixed
    """
    refuse_together(json=as_json, format=None if form == "json" else form)
    form, symmetry = "json" if as_json else form or "text", alike.symmetry()
    writers = _writers(read_modulus(mod) or programs.USUAL_MODULUS)
    if form not in writers:
        raise InputError(f"--format must be one of {', '.join(writers)}; not {form!r}")
    if coupled and form not in ("text", "latex", "json"):
        raise InputError(f"--coupled and --format {form} cannot be combined")
    if mod is not None and form != "cpp":
        raise InputError("a recurrence holds for every modulus, so --mod is only for --format cpp")
    shown = {"coupled, --matrix or --graph": coupled or matrix or graph}
    refuse_together(by=by or None, up_to_symmetry=symmetry, **shown)
    if matrix is not None:
        check_output(matrix, "a matrix", [".mtx", *(f".{kind}" for kind in picture_files.PICTURES)])
    if graph is not None:
        require_picture_file(graph)
    problem = described.family(strip)
    if by:
        _print_in_two(in_two_variables(choices.tracking(problem, *by), by[0]), form)
        return
    most = equations.MAX_EQUATIONS if coupled else equations.MAX_MATRIX
    profiles = Transfer(equations.Strip(problem, most)) if coupled or matrix or graph else None
    if profiles and matrix:
        profiles.save_matrix(matrix)
    if profiles and graph:
        profiles.save(graph)
    law = recurrences.recurrence(problem, symmetry)
    limits.tell_of(problem, "a proved recurrence")
    if form == "json" and profiles and coupled:
        print_json(formulas.as_data(law) | {"coupled": dataclasses.asdict(profiles.equations)})
        return
    print(writers[form](law))
    if profiles and coupled:
        print(
            "\n" + (profiles.equations.as_latex() if form == "latex" else str(profiles.equations))
        )
    if form == "cpp" and mod is None:
        usual = programs.USUAL_MODULUS
        print(f"the function counts modulo {usual}; --mod sets another", file=sys.stderr)


def _writers(modulus: int) -> dict[str, Callable[[Recurrence], str]]:
    return {
        "text": formulas.as_text,
        "latex": formulas.as_latex,
        "json": lambda law: json.dumps(formulas.as_data(law)),
        "python": formulas.as_python,
        "cpp": functools.partial(programs.as_cpp, modulus=modulus),
        "pari": programs.as_pari,
        "oeis": programs.as_oeis,
    }


def _print_in_two(law: TwoVariables, form: str) -> None:
    parts = {"numerator": law.numerator, "denominator": law.denominator}
    if form == "json":
        rows = {name: [list(map(decimal, row)) for row in part] for name, part in parts.items()}
        print_json({"meaning": law.meaning, "step": law.step} | rows)
    elif form == "pari":
        above, below = (formulas.polynomial_in_two(part, "*") for part in parts.values())
        print(f"\\\\ {law.meaning}.\nF = ({above})/({below});")
    elif form in ("text", "latex"):
        print(law if form == "text" else formulas.two_as_latex(law.meaning, *parts.values()))
    else:
        raise InputError(f"--by and --format {form} cannot be combined")
