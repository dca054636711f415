"""The command count."""

import io
import sys
from collections.abc import Iterable
from typing import Annotated

from tilework.arithmetic.digits import decimal
from tilework.cli import answers
from tilework.cli.declaring import argument, option
from tilework.cli.options import Counting, Json, LongRun, WeightedOptions, refuse_together
from tilework.cli.output import print_json, print_lines
from tilework.errors import InputError
from tilework.geometry.board import is_family
from tilework.questions import count as counts
from tilework.questions.count import Answer, Question


def count(
    given: WeightedOptions,
    counting: Counting,
    limits: LongRun,
    board: Annotated[
        str | None,
        argument("BOARD", "8x8, 8x1e18, 3x4x5, aztec:20, hexagon:3, XXX/X.X, or a file."),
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
        sizes = _read_sizes(1 if board else 2, skip or 0)
        longest = max(map(max, sizes), default=0)
        _batch(counting.question(given.family(board or "NxN", longest)), sizes, limits, as_json)
        return
    if skip is not None or board is None:
        raise InputError("--skip needs --batch" if board else "name a board, such as 8x8")
    question = counting.question(given.problem(board))
    if counting.dry_run:
        answers.print_estimate(question, counts.estimate(question), as_json)
        return
    (answer,) = answers.reported(question, [counts.count(question)], limits)
    if as_json:
        print_json(answers.about(question) | answers.data(question, answer))
    else:
        print_lines(" ".join(row) for row in answers.rows(question, answer))


def _read_sizes(numbers: int, skip: int) -> list[tuple[int, ...]]:
    from tilework.formats import text
    from tilework.questions import batch

    if skip < 0:
        raise InputError("--batch takes a --skip of 0 or more")
    # A person at a terminal ends with `0 0`, so their lines are read as they come.
    lines = (
        sys.stdin
        if sys.stdin.isatty()
        else io.StringIO(text.parsed(text.read_bytes("-"), "the input", str), None)
    )
    return batch.read_sizes(lines, numbers, skip)


def _batch(
    question: Question, sizes: list[tuple[int, ...]], limits: LongRun, as_json: bool
) -> None:
    from tilework.questions import batch
    from tilework.questions.sequence import in_any_order

    if not is_family(question.problem.board):
        raise InputError("--batch takes no board, or a strip such as 3xN")
    if all(len(size) == 1 for size in sizes):
        found: Iterable[Answer] = in_any_order(question, [length for (length,) in sizes])
    else:
        found = batch.of_pairs(question, sizes)
    found = answers.reported(question, found, limits)
    if not as_json:
        print_lines(answers.line(question, answer) for answer in found)
        return
    for size, answer in zip(sizes, found, strict=True):
        print_json({"size": list(map(decimal, size))} | answers.data(question, answer))
