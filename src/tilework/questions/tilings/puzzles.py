"""The completions of some given pieces, and hints."""

import itertools
import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tilework.engines.obstruction import Obstruction
from tilework.errors import NoTiling
from tilework.geometry.given import Laid, laid_in, moves_of
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, from_moves, placement
from tilework.geometry.values import Values
from tilework.methods import choose, pipes, table
from tilework.methods.candidate import Ask
from tilework.numbers import plural
from tilework.questions.posing.given import with_given
from tilework.questions.tilings import listing
from tilework.questions.tilings.optimum import optimum
from tilework.questions.tilings.solve import solve
from tilework.runtime.limits import tick

_MAX_TRIALS = 400  # ways to take back so many pieces; past that, the cheapest tiling is sought


def as_tiling(problem: Problem, pieces: list[Laid] | tuple[Laid, ...]) -> Tiling:
    placements = problem.placements
    return from_moves(placements, np.flatnonzero(moves_of(placements, tuple(pieces))))


def completions(problem: Problem, most: int) -> list[Tiling]:
    if outcome := choose.attempt(table.FEW, Ask(problem, most=most)):
        return [from_moves(problem.lowering, moves) for moves in outcome.value]
    return list(itertools.islice(listing.tilings(problem, None), most))


def hint(
    problem: Problem, marks: dict[Laid, str] | None = None, fixed: Collection[Laid] = ()
) -> Tiling:
    """The given pieces and one more, on the cell with the fewest ways to cover it.

    If there is no completion, it blames none of the `fixed` pieces.
    """
    if not (completed := completions(problem, 1)):
        raise _dead_end(problem, marks or {}, fixed)
    others, pieces = set(laid_in(completed[0])) - set(problem.given), problem.placements.pieces
    ways = np.zeros(problem.board.shape, np.int64)
    ways[problem.board.mask] = np.bincount(pieces[pieces >= 0], minlength=problem.board.area)

    def fewest_ways(laid: Laid) -> tuple[int, Laid]:
        cells = placement(problem.board, problem.tiles, *laid).cells
        return min(ways[cell] for cell in cells), laid

    return as_tiling(problem, [*problem.given, *sorted(others, key=fewest_ways)[:1]])


def _dead_end(problem: Problem, marks: dict[Laid, str], fixed: Collection[Laid]) -> NoTiling:
    solve(with_given(problem, fixed))  # which says why, if there is no tiling at all
    wrong = _fewest_to_take_back(problem, fixed)
    names = ", ".join(
        f"{marks.get(laid) or problem.tiles.tiles[problem.tiles.owners[laid.shape]].name} "
        f"at {show_cell(laid.first)}"
        for laid in wrong
    )
    count = plural(len(wrong), "piece")
    reason = f"the given pieces have no completion; take back {count}: {names}"
    marked = (as_tiling(problem, wrong).labels >= 0).astype(np.int64)
    return NoTiling(reason, Obstruction("search", reason, marked))


def _fewest_to_take_back(problem: Problem, fixed: Collection[Laid]) -> list[Laid]:
    given = tuple(laid for laid in problem.given if laid not in fixed)
    numbers = range(1, len(given) + 1)
    for number in itertools.takewhile(lambda n: math.comb(len(given), n) <= _MAX_TRIALS, numbers):
        for wrong in itertools.combinations(given, number):
            tick(f"trying without {plural(number, 'piece')}")
            if completions(with_given(problem, set(problem.given) - set(wrong)), 1):
                return list(wrong)
    if problem.pipes:  # which no method for costs takes
        return sorted({*given} - {*laid_in(pipes.keeping_most(with_given(problem, fixed), given))})
    kept = {placement(problem.board, problem.tiles, *laid) for laid in given}
    costs = Values(function=lambda placed: -(placed in kept))
    best = optimum(replace(with_given(problem, fixed), costs=costs))
    return sorted(set(given) - set(laid_in(best.tiling)))
