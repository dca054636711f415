"""The command sequence."""

import io
import sys
from collections.abc import Iterable, Iterator
from typing import Annotated

from tilework.arithmetic.digits import decimal
from tilework.cli import answers
from tilework.cli.declaring import argument, option
from tilework.cli.options import JSON, Counting, LongRun, Weighted, refuse_together
from tilework.cli.output import print_json, print_lines
from tilework.errors import InputError, warn
from tilework.formats.notation.boards import is_table, read_sides
from tilework.geometry.outlines import OPEN
from tilework.geometry.traits import Trait
from tilework.numbers import brief
from tilework.questions.counts import batch
from tilework.questions.counts import sequence as sequences

_BFILE_DIGITS = 1000


def sequence(
    described: Weighted,
    counting: Counting,
    limits: LongRun,
    boards: Annotated[str, argument("FAMILY", "4xN, 3x2N, Nx(N+1), hexagon:N, or the table MxN.")],
    terms: str | None = option("--terms COUNT", "The default is 20 for a strip, else 10."),
    start: str = option("--start K", "The first k. The default is 0.", "0"),
    step: str = option("--step STEP", "a(k) counts N = STEP * k.", "1"),
    bfile: bool = option("--bfile", "Print 'k a(k)' lines, as in an OEIS b-file."),
    as_json: bool = JSON,
) -> None:
    """Count each board of a family, one a line.

    tilework sequence 4xN --terms 20
    tilework sequence 3xN --step 2 --bfile
    tilework sequence NxN -t mosaic --terms 12
    """
    refuse_together(bfile=bfile, json=as_json)
    if bfile and len(counting.by) > 1:
        raise InputError("--bfile flattens the rows of one --by, and not of several")
    refuse_together(bfile=bfile, dry_run=counting.dry_run)
    usual = 20 if (read_sides(boards) or ()).count(OPEN) == 1 else 10
    lengths = sequences.lengths_of(usual if terms is None else terms, start, step)
    if counting.dry_run and is_table(boards):
        raise InputError("--dry-run is not for a table; ask it of one board")
    word = "NxN" if is_table(boards) else boards
    question = counting.question(described.family(word, batch.longest(boards, lengths)))
    if bfile and Trait.FRACTIONS in question.problem.traits and not question.modulus:
        raise InputError("a b-file holds integers, so --bfile takes no weights that are fractions")
    if counting.dry_run:
        answers.print_estimate(question, sequences.estimate_terms(question, lengths), as_json)
        return
    counts = answers.reported(question, batch.terms(question, boards, lengths), limits)
    if as_json:
        counted = list(counts)
        values = [
            answers.data(question, one)["counts" if counting.by else "count"] for one in counted
        ]
        first = {"start": decimal(lengths.start // lengths.step), "step": decimal(lengths.step)}
        verdict = answers.verdict_data(question, counted)
        print_json(answers.about(question) | first | {"terms": values} | verdict)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="\n")
    lines = (answers.line(question, answer) for answer in counts)
    if bfile and counting.by:
        lines = (count for line in lines for count in line.split())
    print_lines(_as_bfile(lines, lengths.start // lengths.step) if bfile else lines)


def _as_bfile(lines: Iterable[str], first: int) -> Iterator[str]:
    warned = False
    for index, line in enumerate(lines, first):
        if len(line) > _BFILE_DIGITS and not warned:
            warned = True
            warn(
                f"term {brief(index)} has {len(line):,} digits, and the OEIS asks that a b-file "
                f"stop before a term passes {_BFILE_DIGITS:,}"
            )
        yield f"{decimal(index)} {line}"
