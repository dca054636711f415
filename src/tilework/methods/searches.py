"""Counts by search."""

import functools
import math

import numpy as np

from tilework.arrays import I64
from tilework.cover.schedule import front_cost
from tilework.engines.search import subtrees
from tilework.engines.search.ordering import OrderedCover
from tilework.engines.search.subtrees import Jobs
from tilework.engines.sweep.costs import MODEL, Cost
from tilework.geometry.orders import Order, lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import permutation
from tilework.geometry.traits import EXACT, SYMMETRIC, Trait
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part
from tilework.methods.conditions import is_large_puzzle, is_puzzle
from tilework.methods.counts import schedules_for
from tilework.runtime.limits import memory_limit, running_threads

_LOADING = 5e7  # nanoseconds, for a list's kernels
_MEETING_FACTOR = 20  # times a count, which uses symmetry and never returns to Python


def in_search_order(ask: Ask) -> OrderedCover:
    """Going along the longest side keeps the front short, so dead ends show soonest."""
    problem = ask.problem
    return OrderedCover(problem.cover, positions(problem.lowering, lengthwise(problem)))


def at_first_cell(ask: Ask) -> Candidate[Counts] | None:
    jobs = subtrees.by_bitboard(ask.shared(in_search_order), _first_piece(ask.problem))
    return _offer(ask, jobs, "search", Part.FIRST_CELL, lengthwise(ask.problem)) if jobs else None


def at_fewest_choices(ask: Ask) -> Candidate[Counts] | None:
    jobs = subtrees.by_narrowest(ask.shared(in_search_order), _group(ask.problem))
    return _offer(ask, jobs, "narrowest", Part.FEWEST_CHOICES, None) if jobs else None


def serial_seconds(ask: Ask) -> float:
    """Of a count by search. It does not depend on the threads, so neither does a choice by it."""
    counting = at_first_cell(ask) or at_fewest_choices(ask)
    return (counting and counting.estimate.seconds or 0) * running_threads()


def _listing_time(problem: Problem) -> float:
    order = positions(problem.lowering, lengthwise(problem))
    return MODEL.puzzle_time(front_cost(problem.cover, order), math.log2(problem.counters.tallies))


def beats_a_list(ask: Ask) -> bool:
    """Whether to meet each tiling of a puzzle is quicker than to list its profiles."""
    if not (is_puzzle(ask) and is_large_puzzle(ask)) or Trait.CUBES in ask.problem.traits:
        return is_puzzle(ask)
    meeting = _MEETING_FACTOR * ask.shared(serial_seconds)
    return meeting < (_LOADING + _listing_time(ask.problem)) / 1e9


def by_listing(ask: Ask) -> Candidate[Counts]:
    """A puzzle's rival to a search. A list meets only once what different orders of pieces fill."""
    seconds = Cost(_LOADING, _listing_time(ask.problem), None).seconds
    guess = Estimate("sweep", "listing the profiles", seconds, bytes=None, is_rough=True)

    @functools.cache
    def listing() -> Candidate[Counts]:
        from tilework.methods import sweeps

        return sweeps.by_lists(ask)

    return Candidate(guess, lambda: listing().run(), lambda: listing().measured())


def in_python(ask: Ask) -> Candidate[Counts]:
    jobs = subtrees.in_python(ask.shared(in_search_order))
    return _offer(ask, jobs, "search", Part.FIRST_CELL, lengthwise(ask.problem))


def check(ask: Ask) -> Candidate[Counts] | None:
    """By the other search, or else in another order. Neither makes use of symmetry."""
    problem, first = ask.problem, ask.first
    if not first or (first.method != "search" and problem.board.area > 30):
        return None
    other = next(schedules_for(ask), None)
    order = Order(*other.order) if other else lengthwise(problem)
    ordered = OrderedCover(problem.cover, positions(problem.lowering, order))
    if Part.FEWEST_CHOICES not in first.rests_on:
        identity = np.arange(len(problem.cover.moves))[None]
        if jobs := subtrees.by_narrowest(ordered, identity):
            return _offer(ask, jobs, "narrowest-verify", Part.FEWEST_CHOICES, None)
    if not other:
        return None
    jobs = subtrees.by_bitboard(ordered, None) or subtrees.in_python(ordered)
    return _offer(ask, jobs, "search-verify", Part.FIRST_CELL, order)


def _offer(ask: Ask, jobs: Jobs, role: str, part: Part, order: Order | None) -> Candidate[Counts]:
    figures = Estimate(
        method="search",
        detail=part.removeprefix("the search "),
        seconds=jobs.seconds,
        bytes=2e7 + 200.0 * ask.problem.cover.moves.size,
        is_rough=True,
        order=order,
        rests_on=(Part.PLACEMENTS, part),
    )
    return Candidate(figures, ask.saving(role, jobs.run))


def _is_permuted(problem: Problem) -> bool:
    """Whether every move is one placement."""
    is_plain = problem.traits <= EXACT & SYMMETRIC | {Trait.EDGES}
    return is_plain and len(problem.cover.moves) == len(problem.lowering.pieces)


def _group(problem: Problem) -> I64:
    """[symmetry, move] its image."""
    moves = len(problem.cover.moves)
    group = problem.symmetries() if _is_permuted(problem) else []
    if not 0 < 100 * moves * len(group) < memory_limit():
        return np.arange(moves)[None]
    return np.array([permutation(problem.lowering, symmetry).moves for symmetry in group])


def _first_piece(problem: Problem) -> I64 | None:
    """The images of a one-off tile's placements. It is placed first, once for each class."""
    one_offs = [index for index, tile in enumerate(problem.tiles.tiles) if tile.copies == (1, 1)]
    if not _is_permuted(problem) or not one_offs:
        return None
    owners, group = problem.lowering.owners, problem.symmetries()
    tile = min(one_offs, key=lambda t: (owners == t).sum() / sum(g.tiles[t] == t for g in group))
    group = [symmetry for symmetry in group if symmetry.tiles[tile] == tile]
    if len(group) == 1:
        return None
    return np.array([permutation(problem.lowering, g).moves[owners == tile] for g in group])
