"""One tiling, and the questions whose rows start from one. No row asks the table: this does."""

import itertools
from dataclasses import replace

from tilework.cover.forced import forced_moves
from tilework.engines.obstruction import Obstruction
from tilework.errors import Refusal
from tilework.geometry.given import laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods import choose, table
from tilework.methods.candidate import Answer, Ask
from tilework.methods.choose import Outcome, Rows
from tilework.methods.conditions import has_loose_limits, has_many_pieces
from tilework.runtime.rivals import within

_START_SECONDS = 5


def solution(problem: Problem) -> Tiling | Obstruction:
    """Where the numbers of copies can drift, a tiling with any numbers is a start for a walk."""
    if outcome := choose.attempt(table.SOLVE_AT_ONCE, Ask(problem)):
        return outcome.value
    start = None
    if has_loose_limits(Ask(problem)) and (free := problem.without_limits()) is not problem:
        start = within(_START_SECONDS + problem.board.area / 2e4, lambda: solution(free))
    known = start if isinstance(start, Tiling) else None
    return choose.answer(table.SOLVE, Ask(problem, known=known)).value


def with_forced_pieces(problem: Problem) -> Problem:
    """For a problem that has a tiling: the same, with the pieces given that every tiling has."""
    if not has_many_pieces(Ask(problem)) or not (moves := forced_moves(problem.cover)):
        return problem
    forced = laid_in(from_moves(problem.lowering, moves))
    return replace(problem, given=tuple(sorted({*problem.given, *forced})))


def answer(rows: Rows[Answer], ask: Ask) -> Outcome[Answer]:
    """By the best row. A tiling to start from is sought only once a row that walks is next."""
    before = list(itertools.takewhile(lambda row: not row.walks, rows))
    if len(before) == len(rows):
        return choose.answer(rows, ask)
    with Refusal():
        if outcome := choose.attempt(before, ask):
            return outcome
    start = solution(replace(ask.problem, weights=None) if ask.problem.weights else ask.problem)
    known = start if isinstance(start, Tiling) else None
    return choose.answer(rows[len(before) :], replace(ask, known=known))
