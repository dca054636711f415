"""The command count."""

import json
from collections.abc import Iterable

from tilework.arithmetic.digits import decimal
from tilework.cli import answers
from tilework.cli.batches import Batch, OptionalBoard, problems_of
from tilework.cli.options import JSON, Counting, LongRun, Weighted, refuse_together
from tilework.cli.output import print_json, print_lines
from tilework.errors import InputError
from tilework.questions.counts import count as counts
from tilework.questions.counts.count import Answer


def count(
    described: Weighted,
    counting: Counting,
    limits: LongRun,
    many: Batch,
    board: OptionalBoard = None,
    as_json: bool = JSON,
) -> None:
    """Count the tilings of a board.

    tilework count 8x8
    tilework count 9x12 -t trominoes
    tilework count 8x1e18 --mod 1e9+7
    tilework count 6x10 -t pentominoes:1 --up-to-symmetry
    tilework count 4x4 -t monomino,O4 --by O4
    """
    refuse_together(batch=many.batch, dry_run=counting.dry_run)
    if many.batch:
        _batch(described, counting, many, board, limits, as_json)
        return
    question = counting.question(described.finite(many.one_board(board)))
    if counting.dry_run:
        answers.print_estimate(question, counts.estimates(question), as_json)
        return
    (answer,) = answers.reported(question, [counts.count(question)], limits)
    if as_json:
        print_json(answers.about(question) | answers.data(question, answer))
    else:
        print_lines(" ".join(row) for row in answers.rows(question, answer))


def _batch(
    described: Weighted,
    counting: Counting,
    many: Batch,
    board: str | None,
    limits: LongRun,
    as_json: bool,
) -> None:
    from tilework.questions.counts import batch
    from tilework.questions.counts.sequence import in_any_order

    cases = many.cases(described, 1 if board else 2)
    sizes = [case for case in cases if isinstance(case, tuple)]
    if len(sizes) < len(cases):
        for question in map(counting.question, problems_of(described, cases)):
            for answer in answers.reported(question, [counts.count(question)], limits):
                data = answers.about(question) | answers.data(question, answer)
                print_lines([json.dumps(data) if as_json else answers.line(question, answer)])
        return
    question = counting.question(described.family(board or "NxN", max(map(max, sizes), default=0)))
    if not question.problem.board.is_family:
        raise InputError("--batch takes no board, or a strip such as 3xN")
    if board:
        counted: Iterable[Answer] = in_any_order(question, [length for (length,) in sizes])
    else:
        counted = batch.of_pairs(question, sizes)
    counted = answers.reported(question, counted, limits)
    if not as_json:
        print_lines(answers.line(question, answer) for answer in counted)
        return
    for size, answer in zip(sizes, list(counted), strict=True):
        print_json({"size": list(map(decimal, size))} | answers.data(question, answer))
