"""Ways to list every tiling, as its moves."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tilework.arrays import I64
from tilework.engines import sat
from tilework.engines.dimer import matching
from tilework.engines.dimer.all_matchings import matchings
from tilework.engines.search import plain
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.narrowest import Narrowest
from tilework.engines.search.ordering import OrderedCover
from tilework.geometry.given import Laid
from tilework.geometry.orders import lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import to_moves
from tilework.geometry.traits import Trait
from tilework.methods.candidate import Ask, Candidate, Counts
from tilework.methods.searches import at_first_cell, in_search_order, serial_seconds
from tilework.methods.tilings import NARROWEST_STEPS, QUICK_STEPS

Solutions = Iterator[list[int]]
Batches = Iterator[I64]  # [solution, k] its moves, then -1s
Avoiding = Callable[[Collection[Laid], Laid], bool]  # can a tiling keep these, and not that?
_SHORT_LIST_EDGES = 10_000_000
_QUICK_SECONDS = 120  # on one thread
_DENSE_TILINGS = 100


def singly(ask: Ask, solutions: Solutions) -> Batches:
    """A search cannot tell when its next solution will come, so each is handed on at once."""
    return (np.array([moves], np.int64) for moves in itertools.islice(solutions, ask.skipped, None))


def by_matching(ask: Ask) -> Batches | None:
    cover = ask.problem.cover
    return singly(ask, matchings(cover, _known_moves(ask))) if matching.applies(cover) else None


def by_kernel(ask: Ask) -> Batches | None:
    return singly(ask, solutions) if (solutions := _compiled_search(ask)) else None


def _compiled_search(ask: Ask) -> Solutions | None:
    ordered = ask.shared(in_search_order)
    # In a box the first empty cell has many moves, and dead ends show late.
    bitboard, narrowest = Bitboard(ordered), Narrowest(ordered)
    if bitboard.usable and not (Trait.CUBES in ask.problem.traits and narrowest.usable):
        return bitboard.solutions()
    return narrowest.solutions() if narrowest.usable else None


def by_quick_search(ask: Ask) -> Batches | None:
    """It declines if its probes show that the whole search is long."""
    if ask.shared(in_search_order).size <= 20:  # which is over before a kernel has loaded
        return by_plain_search(ask)
    return by_kernel(ask) if ask.shared(serial_seconds) < _QUICK_SECONDS else None


def short_list(problem: Problem) -> Any:
    """A whole sweep that gives up after about a second. It counts edges, so that a seed repeats."""
    from tilework.methods import sweeps

    return sweeps.whole(problem, 1, kind="lists", budget=_SHORT_LIST_EDGES)


def by_sweep(ask: Ask) -> Batches:
    backtrace = (sweep := short_list(ask.problem)).backtrace()
    batches = backtrace.solutions(ask.skipped) if backtrace else ()
    return map(np.append(sweep.schedule.sources, -1).take, batches)


def _known_moves(ask: Ask) -> list[int]:
    return list(to_moves(ask.problem.lowering, ask.known)) if ask.known else []


def by_plain_search(ask: Ask) -> Batches:
    """With a known tiling's moves tried first, the search never strays before its first answer."""
    return singly(ask, plain.solutions(ask.shared(in_search_order), first=set(_known_moves(ask))))


def by_dense_search(ask: Ask) -> Batches | None:
    """The plain search, if it meets its first tilings with hardly a dead end."""
    ordered = ask.shared(in_search_order)
    trial = plain.solutions(ordered, QUICK_STEPS + ordered.size, set(_known_moves(ask)))
    return by_plain_search(ask) if list(itertools.islice(trial, _DENSE_TILINGS)) else None


def few(ask: Ask, generator: random.Random | None = None) -> list[list[int]] | None:
    """As many as are asked for. With a generator, the moves are tried in a random order."""
    problem, cover = ask.problem, ask.problem.cover
    turns = list(range(len(cover.moves)))
    if generator:
        generator.shuffle(turns)
    shuffled = replace(cover, moves=cover.moves[turns], uses=cover.uses[turns])
    search = Narrowest(OrderedCover(shuffled, positions(problem.lowering, lengthwise(problem))))
    if not search.usable:
        return None
    solutions = itertools.islice(search.solutions(budget=NARROWEST_STEPS), ask.most)
    return [[turns[move] for move in moves] for moves in solutions]


def few_in_python(ask: Ask) -> list[list[int]]:
    return list(itertools.islice(plain.solutions(in_search_order(ask), QUICK_STEPS), ask.most))


def avoiding_by_sat(ask: Ask, solver: sat.Asker | None = None) -> Avoiding:
    lowering, asker = ask.problem.lowering, solver or sat.Asker(ask.problem.cover)
    firsts = map(tuple, lowering.cells[lowering.pieces[:, 0]].tolist())
    moves = {laid: move for move, laid in enumerate(map(Laid, lowering.shapes.tolist(), firsts))}
    return lambda kept, other: bool(asker.solution(map(moves.__getitem__, kept), [moves[other]]))


def one_by_one(ask: Ask) -> Candidate[Counts] | None:
    """List the solutions, and note the tally of each. That gives only the counts that are not 0."""
    problem = ask.problem
    untracked = Ask(replace(problem, tracked=()))
    if not (counting := at_first_cell(untracked)) or not (solutions := _compiled_search(untracked)):
        return None

    def run() -> Counts:
        ends = (tuple(problem.cover.uses[moves].sum(axis=0).tolist()) for moves in solutions)
        return problem.counters.by_index(Counter(ends), ask.modulus)

    return Candidate(replace(counting.estimate, detail="one tiling at a time"), run)
