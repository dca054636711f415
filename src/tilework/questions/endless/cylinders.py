"""How fast the count grows along cylinders, for each cell. A problem is on a family of boxes."""

import itertools
import math
from dataclasses import replace

import numpy as np

from tilework.arithmetic.extrapolation import Limit, growth_rate
from tilework.cover.schedule import merged_runs
from tilework.engines.sweep import passes
from tilework.geometry.board import Board
from tilework.geometry.orders import Order, schedules
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.methods import sweeps
from tilework.questions.counts.count import Question
from tilework.questions.counts.sequence import sequence


def _cylinder(problem: Problem, length: int, width: int) -> Board:
    return replace(problem.board.resized((length, width)), wrap=(False, True))


def _for_each_cell(problem: Problem, width: int, terms: list[int]) -> Limit | None:
    """The terms are under the cover's weights, which are whole."""
    cells, rate = width * problem.tiles.lattice.sites, growth_rate(terms)
    return rate and Limit(rate.value / cells - math.log(problem.scales.unit), rate.error / cells)


def with_ragged_ends(problem: Problem, width: int, length: int) -> Limit | None:
    """This has every kind of profile, and so the greatest rate."""
    reach, cells = problem.tiles.reach[0], width * problem.tiles.lattice.sites
    board = _cylinder(problem, length + 3 * reach + 2, width)
    ragged = board.with_optional(list(map(tuple, np.argwhere(board.mask[:reach]).tolist())))
    (schedule,) = schedules(replace(problem, board=ragged), only=Order((0, 1), (1, 1)))
    runs = merged_runs(
        (slice_, 1) for slice_ in itertools.islice(schedule.slices(), length + reach)
    )
    offer = sweeps.best(
        [replace(schedule, runs=tuple(runs))], 2 + length * cells / 40, kind="diagrams"
    )
    return _for_each_cell(problem, width, passes.sums(offer.sweep))


def with_flat_ends(problem: Problem, width: int, length: int) -> Limit | None:
    """This has far fewer profiles, but may miss the kinds that grow fastest."""
    cells, size = width * problem.tiles.lattice.sites, math.gcd(*map(len, problem.tiles.shapes))
    lengths = range(length * max(size // math.gcd(size, cells), min(size, 2)))
    answers = sequence(Question(replace(problem, board=_cylinder(problem, OPEN, width))), lengths)
    unit = problem.scales.unit
    terms = [int(answer.total * unit ** (cells * n)) for n, answer in enumerate(answers)]
    return _for_each_cell(problem, width, terms)
