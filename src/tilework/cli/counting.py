"""The commands count, sequence and recurrence."""

import dataclasses
import io
import sys
from collections.abc import Iterable
from typing import Annotated

from tilework.arithmetic.text import decimal
from tilework.cli.commands import argument, option
from tilework.cli.options import Counting, Json, LongRun, Resumable, Shape, refuse_together
from tilework.cli.output import print_json, summary
from tilework.errors import InputError
from tilework.model.board import OPEN, describe, is_family
from tilework.questions import count as counts
from tilework.questions.count import Answer, Question
from tilework.runtime.limits import show_bytes, show_seconds


def count(
    shape: Shape,
    counting: Counting,
    limits: LongRun,
    board: Annotated[
        str | None, argument("BOARD", "8x8, 8x1e18, 3x4x5, aztec:20, XXX/X.X, or a file.")
    ] = None,
    batch: Annotated[
        bool, option("--batch", help="Read 'rows cols', or N for a strip, from each input line.")
    ] = False,
    skip: Annotated[
        int | None, option("--skip", metavar="LINES", help="With --batch, pass over these first.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Count the tilings of a board.

    \b
    Examples:
      tilework count 8x8
      tilework count 9x12 -t trominoes
      tilework count 8x1e18 --mod 1e9+7
      tilework count 6x10 -t pentominoes:1 --up-to-symmetry
      tilework count 4x4 -t monomino,O4 --by O4
    """
    refuse_together(batch=batch, dry_run=counting.dry_run)
    if batch:
        return _batch(
            counting.question(shape.family(board or "NxN")), bool(board), skip or 0, limits, as_json
        )
    if skip is not None or board is None:
        raise InputError("--skip needs --batch" if board else "name a board, such as 8x8")
    question = counting.question(shape.problem(board))
    if counting.dry_run:
        return _dry_run(question, as_json)
    answer = counts.count(question)
    _report(question, [answer], limits)
    if as_json:
        print_json(_about(question) | _data(question, answer))
    elif question.problem.tracked:
        print("\n".join(f"{used} {decimal(own)}" for used, own in enumerate(answer.counts or [0])))
    else:
        print(decimal(answer.counts[0]))
    return None


def _about(question: Question) -> dict[str, object]:
    modulus = question.modulus and decimal(question.modulus)
    return {
        "board": describe(question.problem.board),
        "tiles": str(question.problem.tiles),
        "mod": modulus,
    }


def _data(question: Question, answer: Answer) -> dict[str, object]:
    values = list(map(decimal, answer.counts))
    found: dict[str, object] = (
        {"counts": values} if question.problem.tracked else {"count": values[0]}
    )
    return (
        found
        | {"method": answer.method}
        | ({"verified": answer.verified} if question.verify else {})
    )


def _line(answer: Answer) -> str:
    return " ".join(map(decimal, answer.counts or [0]))


def _report(question: Question, answers: list[Answer], limits: LongRun) -> None:
    if answers:
        limits.tell(summary(question.problem, answers[-1].method, question.modulus))
    real = [own for own in answers if own.method != "the empty board"] or answers
    if question.verify and real:
        checked = all(own.verified for own in real)
        verdict = (
            f"verified by {real[-1].verified}"
            if checked
            else "not verified: no independent route is in reach"
        )
        print(verdict, file=sys.stderr)


def _stream(
    question: Question, lines: Iterable[tuple[str, Answer]], limits: LongRun, as_json: bool
) -> list[Answer]:
    """Print each answer as it comes, so that an interrupted run has shown all it had."""
    answers = []
    for prefix, answer in lines:
        answers.append(answer)
        if not as_json:
            print(prefix + _line(answer), flush=len(answers) < 1000)
    _report(question, answers, limits)
    return answers


def _dry_run(question: Question, as_json: bool) -> None:
    routes = counts.estimate(question)
    seconds = None if routes[0].seconds is None else sum(own.seconds or 0 for own in routes)
    size = None if routes[0].bytes is None else 6e7 + max(own.bytes or 0 for own in routes)
    if as_json:
        print_json(
            _about(question)
            | {"method": str(routes[0]), "seconds": seconds, "bytes": size and int(size)}
        )
        return
    print(f"method: {routes[0]}")
    print("time:", "not known in advance" if seconds is None else f"about {show_seconds(seconds)}")
    print("memory:", "not known in advance" if size is None else f"about {show_bytes(size)}")


def _batch(question: Question, has_board: bool, skip: int, limits: LongRun, as_json: bool) -> None:
    from tilework.formats import text
    from tilework.questions import batch
    from tilework.questions.sequence import sequence as terms_of

    if not is_family(question.problem.board) or skip < 0:
        raise InputError("--batch takes no board or a strip such as 3xN, and a --skip of 0 or more")
    # A person at a terminal ends with `0 0`, so their lines are read as they come.
    lines = (
        sys.stdin
        if sys.stdin.isatty()
        else io.StringIO(text.decode(text.read_bytes("-"), "the input"), None)
    )
    sizes = batch.read_sizes(lines, 1 if has_board else 2, skip)
    found = (
        terms_of(question, [n for (n,) in sizes]) if has_board else batch.of_pairs(question, sizes)
    )
    answers = _stream(question, (("", own) for own in found), limits, as_json)
    for size, answer in zip(sizes, answers, strict=True) if as_json else ():
        print_json({"size": list(map(decimal, size))} | _data(question, answer))


def sequence(
    shape: Shape,
    counting: Counting,
    limits: LongRun,
    boards: Annotated[str, argument("FAMILY", "4xN, 3x3xN, NxN or aztec:N.")],
    terms: Annotated[
        str | None,
        option("--terms", metavar="COUNT", help="The default is 20 for a strip, else 10."),
    ] = None,
    start: Annotated[
        str, option("--start", metavar="K", help="The first k. The default is 0.")
    ] = "0",
    step: Annotated[str, option("--step", metavar="STEP", help="a(k) counts N = STEP * k.")] = "1",
    bfile: Annotated[
        bool, option("--bfile", help="Print 'k a(k)' lines, as in an OEIS b-file.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Count each board of a family, one a line.

    \b
    Examples:
      tilework sequence 4xN --terms 20
      tilework sequence 3xN --step 2 --bfile
      tilework sequence NxN -t mosaic --terms 12
    """
    from tilework.questions import sequence as sequences

    refuse_together(bfile=bfile, json=as_json)
    refuse_together(bfile=bfile, by=counting.by)
    refuse_together(bfile=bfile, dry_run=counting.dry_run)
    question = counting.question(shape.family(boards))
    usual = 20 if question.problem.board.shape.count(OPEN) == 1 else 10
    lengths = sequences.lengths_of(question, usual if terms is None else terms, start, step)
    if counting.dry_run:
        if not lengths or not (last := sequences.member_question(question, lengths[-1])):
            raise InputError("--dry-run estimates the last term, and that has no board")
        return _dry_run(last, as_json)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")
    prefixes = (f"{decimal(n // lengths.step)} " * bfile for n in lengths)
    answers = _stream(
        question, zip(prefixes, sequences.sequence(question, lengths), strict=True), limits, as_json
    )
    if as_json:
        values = [_data(question, own)["counts" if counting.by else "count"] for own in answers]
        first = {"start": decimal(lengths.start // lengths.step), "step": decimal(lengths.step)}
        print_json(_about(question) | first | {"terms": values})
    return None


def recurrence(
    shape: Shape,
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
    from tilework.questions import coupled as systems
    from tilework.questions import laws
    from tilework.render import formulas
    from tilework.runtime.files import save_file

    refuse_together(json=as_json, format=None if form == "json" else form)
    form = "json" if as_json else form or "text"
    writers = {"text": formulas.as_text, "latex": formulas.as_latex, "python": formulas.as_python}
    if form not in (*writers, "json") or (coupled and form == "python"):
        raise InputError(
            "--coupled and --format python cannot be combined"
            if form == "python"
            else f"--format must be text, latex, python or json, not {form!r}"
        )
    problem = shape.family(strip)
    system = systems.coupled(systems.system_of(problem, systems.MAX_EQUATIONS)) if coupled else None
    if matrix is not None:
        save_file(matrix, systems.matrix_market(systems.system_of(problem, systems.MAX_MATRIX)))
    law = laws.recurrence(problem)
    limits.tell(summary(problem, "a proved recurrence"))
    if form == "json":
        print_json(
            formulas.as_data(law) | ({"coupled": dataclasses.asdict(system)} if system else {})
        )
        return
    print(writers[form](law))
    if system:
        print("\n" + (system.as_latex() if form == "latex" else str(system)))
