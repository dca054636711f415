"""Uniformly random tilings, and the exact probability of each placement."""

import random
from fractions import Fraction
from typing import TYPE_CHECKING

from tilework.arithmetic.text import Integer, read_integer
from tilework.engines import obstruction, reference
from tilework.engines.dimer import sampling
from tilework.engines.reference import retrace
from tilework.errors import CheckFailed, LimitError
from tilework.model.board import is_diamond, require_listable
from tilework.model.orders import schedules
from tilework.model.problem import Problem
from tilework.model.schedule import Schedule
from tilework.model.tiling import Placement, Tiling, from_moves, placement
from tilework.questions.route import PLAIN_BUDGET
from tilework.questions.routes import is_dimer, is_puzzle
from tilework.questions.solve import solve
from tilework.runtime.limits import need_memory

if TYPE_CHECKING:
    from tilework.engines.sweep.retrace import Retrace

MAX_SAMPLES = 100_000
_MAX_COUPLED_CELLS = 10**6
_NARROW = 12  # dominoes up to this width go through the sweep, whose time is linear in the length


def samples(problem: Problem, number: int, seed: Integer | None) -> list[Tiling]:
    """The first of several samples is the one that the same seed gives alone."""
    if number > MAX_SAMPLES:
        raise LimitError(f"the limit is {MAX_SAMPLES:,} samples at once")
    master = random.Random(
        None if seed is None else hex(read_integer(seed, "the seed", least=None))
    )
    generators = [random.Random(master.getrandbits(128)) for _ in range(number)]
    board, tiles = problem.board, problem.tiles
    if obstruction.by_area(board, tiles):
        solve(problem)
    need_memory(20 * require_listable(board) * number, "the samples")
    if is_dimer(problem) and is_diamond(board):
        found = [sampling.shuffle(board.shape[0] // 2, own) for own in generators]
    elif is_dimer(problem) and min(board.shape) > _NARROW and sampling.is_hole_free(board.mask):
        if board.mask.size > _MAX_COUPLED_CELLS:
            raise LimitError(
                f"random tilings reach {_MAX_COUPLED_CELLS:,} cells, except on diamonds"
            )
        start = solve(problem).labels
        found = [sampling.couple_from_the_past(start, own) for own in generators]
    elif is_puzzle(problem):
        return [
            from_moves(problem.cover, tiles, moves) for moves in _by_search(problem, generators)
        ]
    else:
        schedule, walk = _retrace(problem)
        return [
            from_moves(problem.cover, tiles, schedule.sources[own])
            for own in walk.sample(generators)
        ]
    return [Tiling(board, tiles, sampling.labels_of(dominoes)) for dominoes in found]


def probabilities(problem: Problem) -> dict[Placement, Fraction]:
    """Every placement that fits on the board, even if no tiling holds it."""
    if obstruction.by_area(problem.board, problem.tiles):
        solve(problem)
    cover = problem.cover
    uses = [0] * len(cover.moves)
    if is_puzzle(problem):
        solutions = _all_solutions(problem)
        total = len(solutions)
        for moves in solutions:
            for move in moves:
                uses[move] += 1
    else:
        schedule, walk = _retrace(problem)
        counts, total = walk.uses()
        for move, count in zip(schedule.sources.tolist(), counts, strict=True):
            uses[move] = count
    places = zip(cover.shapes.tolist(), cover.cells[cover.moves[:, 0]].tolist(), uses, strict=True)
    return {
        placement(problem.board, problem.tiles, shape, first): Fraction(count, total)
        for shape, first, count in places
    }


def _retrace(problem: Problem) -> tuple[Schedule, "Retrace | retrace.Retrace"]:
    options = list(schedules(problem, whole=True))
    try:
        plain = retrace.Retrace(reference.Walker(options[0], 3 * PLAIN_BUDGET))
        if plain.totals:
            return options[0], plain
    except reference.OverBudget:
        from tilework.engines.sweep.course import cheapest
        from tilework.engines.sweep.retrace import Retrace

        course = cheapest(options, 20)
        if any(map(problem.counters.accepts, course.last.flush)):
            return course.schedule, Retrace(course)
    solve(problem)
    raise CheckFailed("the sweep found no tiling, but the solver found one")


def _all_solutions(problem: Problem) -> list[list[int]]:
    from tilework.questions.listing import solutions

    found = []
    for moves in solutions(problem):
        found.append(moves)
        need_memory(len(found) * (100 + 40 * len(moves)), "holding every tiling of this puzzle")
    if not found:
        solve(problem)
    return found


def _by_search(problem: Problem, generators: list[random.Random]) -> list[list[int]]:
    found = _all_solutions(problem)
    return [own.choice(found) for own in generators]
