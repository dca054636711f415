"""Ways to one tiling, or to a proof that there is none."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilework.arrays import I64
from tilework.engines import obstruction, sat
from tilework.engines.dimer import matching
from tilework.engines.obstruction import Obstruction
from tilework.engines.obstruction.parts import Shortages
from tilework.engines.obstruction.weights import Weigher
from tilework.engines.search import beam, plain
from tilework.engines.search.narrowest import Narrowest
from tilework.errors import CheckFailed
from tilework.geometry import colourings
from tilework.geometry.orders import schedules
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods.candidate import Ask
from tilework.methods.conditions import stocks
from tilework.methods.searches import in_search_order
from tilework.runtime.child import killable
from tilework.runtime.limits import tick
from tilework.runtime.rivals import within

if TYPE_CHECKING:
    from tilework.engines.sweep.lists.backtrace import ListBacktrace

Outcome = Tiling | Obstruction
QUICK_STEPS = 20_000
PLAIN_STEPS = 400_000
NARROWEST_STEPS = 200_000_000
_SHORT_SWEEP_EDGES, _SHORT_SECONDS = 10_000_000, 1.5
_BEAM_WIDTHS = (300, 1500, 6000, 20_000)
EXHAUSTED = Obstruction("search", "an exhaustive search found no tiling")


def weigher_of(problem: Problem) -> Weigher:
    owners, gaps = problem.lowering.owners, len(problem.cover.moves) - len(problem.lowering.pieces)
    return Weigher(
        problem.cover, stocks(problem), np.append(owners, np.full(gaps, len(problem.tiles.tiles)))
    )


def _unruled(problem: Problem) -> Problem:
    """What has no tiling has none under rules."""
    return replace(problem, rules=()) if problem.rules else problem


def _is_matching(problem: Problem) -> bool:
    return matching.applies(problem.cover)


def _cell_name(problem: Problem) -> Callable[[int], str]:
    return lambda item: show_cell(problem.lowering.cells[item])


def _outcome(problem: Problem, moves: list[int] | None) -> Outcome:
    return EXHAUSTED if moves is None else from_moves(problem.lowering, moves)


def by_plain_proof(ask: Ask) -> Obstruction | None:
    problem = _unruled(ask.problem)
    lone = obstruction.by_lone_item(problem.cover, _cell_name(problem))
    return lone or weigher_of(problem).by_colouring(colourings.chessboards(problem.lowering))


def by_parts(ask: Ask) -> Obstruction | None:
    problem = ask.problem
    if problem.cover.moves.size > 10**6:
        return None
    weigher, names = weigher_of(_unruled(problem)), [tile.name for tile in problem.tiles.tiles]
    plain = Shortages(
        weigher.cover, weigher.stocks, weigher.owners, [*names, "empty cell"], _cell_name(problem)
    )
    return plain.by_unplaced() or plain.by_too_few() or plain.by_part()


def by_weights(ask: Ask) -> Obstruction | None:
    problem = _unruled(ask.problem)
    weigher = weigher_of(problem)
    stripes = colourings.stripes(problem.lowering) if problem.cover.moves.size < 10**6 else ()
    proof = weigher.by_colouring(stripes) or weigher.by_parity(
        colourings.halvings(problem.lowering)
    )
    return proof or weigher.by_remainders() or weigher.by_program()


def by_short_search(ask: Ask, steps: int | None = None) -> Tiling | None:
    """Finding nothing is no answer here, since a proof is better than "the search found none"."""
    problem = ask.problem
    steps = steps or QUICK_STEPS + (0 if _is_matching(problem) else problem.cover.item_count)
    moves = next(plain.solutions(ask.shared(in_search_order), steps), None)
    return None if moves is None else from_moves(problem.lowering, moves)


def by_matching(ask: Ask) -> Outcome | None:
    problem = ask.problem
    if not _is_matching(problem):
        return None
    cover, black = problem.cover, colourings.black_cells(problem.lowering)
    moves, crowded = matching.largest(cover, black)
    if not len(crowded):
        return from_moves(problem.lowering, moves)
    if proof := obstruction.by_neighbours(cover, crowded, _cell_name(problem)):
        return proof
    raise CheckFailed("the matching failed, but its certificate does not hold")


def by_narrowest(ask: Ask) -> Outcome | None:
    problem = ask.problem
    if not (search := Narrowest(ask.shared(in_search_order))).usable:
        return None
    return _outcome(problem, next(search.solutions(budget=NARROWEST_STEPS), None))


def by_beam(ask: Ask) -> Tiling | None:
    problem = ask.problem
    if (search := Narrowest(ask.shared(in_search_order))).usable:
        for width in _BEAM_WIDTHS:
            if (moves := beam.solution(search, width)) is not None:
                return from_moves(problem.lowering, moves)
    return None


def by_plain_search(ask: Ask) -> Outcome:
    problem = ask.problem
    return _outcome(problem, next(plain.solutions(ask.shared(in_search_order), PLAIN_STEPS), None))


def by_sat(ask: Ask) -> Outcome:
    tick("asking the SAT solver")
    return _outcome(ask.problem, killable(lambda: sat.solution(ask.problem.cover)))


def short_backtrace(ask: Ask) -> tuple[I64, "ListBacktrace | None"]:
    """It lists the profiles for about a second. First comes the cover's number for each move."""
    from tilework.engines.sweep.choosing import listing

    sweep = listing(schedules(ask.problem, whole=True), 1, whole=True)
    sweep.budget = _SHORT_SWEEP_EDGES
    return sweep.schedule.sources, sweep.backtrace()


def by_short_sweep(ask: Ask) -> Outcome | None:
    if not (found := within(_SHORT_SECONDS, lambda: short_backtrace(ask))):
        return None
    sources, backtrace = found
    return _outcome(ask.problem, sources[backtrace.cheapest()].tolist() if backtrace else None)


def by_sweep(ask: Ask) -> Outcome:
    from tilework.engines.sweep.choosing import cheapest

    sweep = cheapest(schedules(ask.problem, whole=True), 2, whole=True)
    moves = sweep.cheapest()
    return _outcome(ask.problem, moves and sweep.schedule.sources[moves].tolist())
