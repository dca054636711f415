"""The command export."""

from tilework.cli.declaring import option
from tilework.cli.options import (
    JSON,
    OUTPUT,
    BoardWord,
    Limits,
    Weighted,
    check_output,
    refuse_together,
)
from tilework.cli.output import print_json
from tilework.errors import InputError
from tilework.render import export as exporting
from tilework.runtime.saving import save_file


def export(
    described: Weighted,
    limits: Limits,
    board: BoardWord,
    form: str | None = option("--format dlx|cnf", "The default is dlx, or cnf for -o *.cnf."),
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Write the problem for an exact-cover or SAT solver.

    tilework export 6x10 -t pentominoes:1 --format dlx
    tilework export 8x8 -o board.cnf
    """
    refuse_together(json=as_json, output=output)
    form = form or ("cnf" if (output or "").lower().endswith(".cnf") else "dlx")
    write = exporting.writer(form)
    if output is not None:
        check_output(output, f"{form.upper()} text", [f".{form}"])
        if output.lower().endswith(".cnf" if form == "dlx" else ".dlx"):
            raise InputError(f"{output} would hold {form.upper()} text; end its name with .{form}")
    problem = described.finite(board)
    limits.tell_of(problem, f"exporting as {form}")
    text = write(problem)
    if output is not None:
        save_file(output, text)
    elif as_json:
        print_json({"format": form, "text": text})
    else:
        print(text, end="")
