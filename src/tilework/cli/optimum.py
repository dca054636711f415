"""The commands pack and cheapest."""

import functools
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal

from tilework.arithmetic.digits import decimal
from tilework.cli import answers
from tilework.cli.batches import Batch, OptionalBoard
from tilework.cli.declaring import option
from tilework.cli.options import Costed, Limits, Splitting, Valued, refuse_together
from tilework.cli.output import print_json, print_lines
from tilework.cli.showing import Showing, each_in_turn, explained
from tilework.errors import InputError, Refusal, warn
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.numbers import Number
from tilework.questions.posing import choices
from tilework.questions.posing.description import Description
from tilework.questions.tilings.optimum import (
    Optimum,
    Unproved,
    count_best,
    counts_cells,
    optimum,
    packing,
)
from tilework.runtime.settings import without_deadline


@dataclass
class CountingBest(Splitting):
    count: bool = option("--count", "Print the number of best tilings instead.")


def pack(
    described: Valued,
    counting: CountingBest,
    showing: Showing,
    limits: Limits,
    many: Batch,
    board: OptionalBoard = None,
) -> None:
    """Cover as many cells as possible, with gaps allowed.

    tilework pack 10x10 -t T4
    tilework pack 5x5 -t O4 --count
    tilework pack 8x8 -t domino:5 --values values.txt
    """
    pose = functools.partial(packing, values=described.values)
    _answer_all(pose, replace(described, gaps=True), counting, showing, limits, many, board)


def cheapest(
    described: Costed,
    counting: CountingBest,
    showing: Showing,
    limits: Limits,
    many: Batch,
    board: OptionalBoard = None,
) -> None:
    """Find a tiling of least cost. By default, that is one with the fewest pieces.

    tilework cheapest 11x13 -t squares
    tilework cheapest 5x5 -t monomino,L3 --cost monomino=5
    """
    costed = functools.partial(choices.costed, costs=described.costs)
    _answer_all(costed, described, counting, showing, limits, many, board)


def _answer_all(
    pose: Callable[[Problem], Problem],
    described: Description,
    counting: CountingBest,
    showing: Showing,
    limits: Limits,
    many: Batch,
    board: str | None,
) -> None:
    if not counting.count and any(vars(counting).values()):
        raise InputError("--mod, --by and the symmetries are for --count")
    refuse_together(count=counting.count, color_by=None if showing.output else showing.color_by)
    refuse_together(count=counting.count, parts=showing.parts and not showing.output)
    if not many.batch:
        problem = pose(described.finite(many.one_board(board)))
        with explained(problem, showing):
            _answer(problem, counting, showing, limits)
        return

    def answer(problem: Problem) -> None:
        if showing.as_json or counting.count:
            _answer(problem, counting, showing, limits)
        else:
            print_lines([decimal(optimum(problem).value)])

    refuse_together(batch=True, color_by=showing.color_by)
    refuse_together(batch=True, parts=showing.parts and not showing.as_json)
    each_in_turn(list(map(pose, many.problems(described, board))), showing, answer, "\n")


def _answer(problem: Problem, counting: CountingBest, showing: Showing, limits: Limits) -> None:
    question = counting.question(problem)
    if showing.output:  # JSON can hold a value without its tiling
        showing.require_room(problem)
    limits.tell_of(problem, "packing" if problem.gaps else "finding the least cost")
    try:
        best = optimum(problem)
    except Unproved as stop:
        with without_deadline():
            value = None if stop.value is None else decimal(stop.value)
            unproved: dict[str, object] = {
                "value": value,
                "bound": decimal(stop.bound),
                "proved": False,
            }
            _show(stop.tiling, showing, unproved)
        raise
    facts: dict[str, object] = {"value": decimal(best.value), "proved": True}
    if not counting.count:
        _show(_tiling(best, showing), showing, facts)
    elif showing.as_json:
        print_json(
            answers.about(question) | facts | answers.data(question, count_best(best, question))
        )
    else:
        print_lines(" ".join(row) for row in answers.rows(question, count_best(best, question)))
        if showing.output:
            showing.show([best.tiling])
    if not showing.as_json:
        area = decimal(problem.board.area)
        covers = f"covers {{}} of {area} cells" if counts_cells(problem) else "covers a sum of {}"
        words = covers if problem.gaps else "costs {}"
        print(words.format(decimal(best.value) + _in_decimals(best.value)), file=sys.stderr)


def _in_decimals(value: Number) -> str:
    """After a fraction, the price that it stands for."""
    if value.denominator == 1 or 10**20 % value.denominator or abs(value.numerator) > 10**20:
        return ""
    return f" = {Decimal(value.numerator) / value.denominator:f}"


def _tiling(best: Optimum, showing: Showing) -> Tiling | None:
    with Refusal() as refused:
        return best.tiling
    assert refused.error
    if showing.output:
        raise refused.error
    warn(f"no tiling is shown: {refused.error.args[0]}")
    return None


def _show(tiling: Tiling | None, showing: Showing, facts: dict[str, object]) -> None:
    if showing.as_json:
        print_json((showing.document(tiling) if tiling else {"tiling": None}) | facts)
    elif tiling:
        showing.show([tiling])
