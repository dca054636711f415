"""Ways to one tiling, or to a proof that there is none."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tilework.engines import obstruction, sat
from tilework.engines.dimer import matching
from tilework.engines.obstruction import Obstruction
from tilework.engines.obstruction.parts import Shortages
from tilework.engines.obstruction.weights import Weigher
from tilework.engines.search import plain
from tilework.engines.search.narrowest import Narrowest
from tilework.engines.search.ordering import OrderedCover
from tilework.errors import CheckFailed, OverBudget
from tilework.geometry import colourings
from tilework.geometry.orders import lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods.candidate import Ask
from tilework.methods.conditions import stocks
from tilework.methods.searches import in_search_order
from tilework.runtime.child import killable
from tilework.runtime.limits import tick

Outcome = Tiling | Obstruction
QUICK_STEPS = 20_000
PLAIN_STEPS = 400_000
NARROWEST_STEPS = 200_000_000
_TILES_ALONE = 8  # the most that are tried
EXHAUSTED = Obstruction("search", "an exhaustive search found no tiling")


def weigher_of(problem: Problem) -> Weigher:
    owners, gaps = problem.lowering.owners, len(problem.cover.moves) - len(problem.lowering.pieces)
    owners = np.pad(owners, (0, gaps), constant_values=len(problem.tiles.tiles))
    return Weigher(problem.cover, stocks(problem), owners)


def _unruled(problem: Problem) -> Problem:
    """What has no tiling has none under rules."""
    return replace(problem, rules=()) if problem.rules else problem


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
    names.append("empty cell")
    plain = Shortages(weigher.cover, weigher.stocks, weigher.owners, names, _cell_name(problem))
    return plain.by_unplaced() or plain.by_too_few() or plain.by_part()


def by_colouring(ask: Ask) -> Obstruction | None:
    problem = _unruled(ask.problem)
    weigher, lowering = weigher_of(problem), problem.lowering
    stripes = colourings.stripes(lowering) if problem.cover.moves.size < 10**6 else ()
    return weigher.by_colouring(stripes) or weigher.by_parity(colourings.halvings(lowering))


def by_weights(ask: Ask) -> Obstruction | None:
    """Weights that no person would try, and that take up to a few seconds to find."""
    weigher = weigher_of(_unruled(ask.problem))
    return weigher.by_remainders() or weigher.by_program()


def by_short_search(ask: Ask, steps: int | None = None) -> Tiling | None:
    """Finding nothing is no answer here, since a proof is better than "the search found none"."""
    problem = ask.problem
    steps = steps or QUICK_STEPS + (
        0 if matching.applies(problem.cover) else problem.cover.item_count
    )
    moves = next(plain.solutions(ask.shared(in_search_order), steps), None)
    return None if moves is None else from_moves(problem.lowering, moves)


def by_one_tile(ask: Ask) -> Tiling | None:
    """A short search with each tile alone, largest first. A mixture can hide so plain a tiling."""
    problem, cover, tiles = ask.problem, ask.problem.cover, ask.problem.tiles.tiles
    if len(tiles) == 1 or any(tile.copies[0] for tile in tiles):
        return None
    slack = len(cover.moves) - len(problem.lowering.pieces)
    owners = np.pad(problem.lowering.owners, (0, slack), constant_values=-1)
    fitting = [at for at, tile in enumerate(tiles) if problem.board.area % len(tile.cells) == 0]
    order = positions(problem.lowering, lengthwise(problem))
    for tile in sorted(fitting, key=lambda at: -len(tiles[at].cells))[:_TILES_ALONE]:
        kept = np.flatnonzero(np.isin(owners, (tile, -1)))
        alone = OrderedCover(replace(cover, moves=cover.moves[kept], uses=cover.uses[kept]), order)
        with contextlib.suppress(OverBudget):
            for moves in plain.solutions(alone, cover.item_count):
                return from_moves(problem.lowering, kept[moves])
    return None


def by_matching(ask: Ask) -> Outcome | None:
    problem = ask.problem
    if not matching.applies(problem.cover):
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


def by_plain_search(ask: Ask) -> Outcome:
    problem = ask.problem
    return _outcome(problem, next(plain.solutions(ask.shared(in_search_order), PLAIN_STEPS), None))


def by_sat(ask: Ask) -> Outcome:
    tick("asking the SAT solver")
    return _outcome(ask.problem, killable(lambda: sat.solution(ask.problem.cover)))


def by_sweep(ask: Ask) -> Outcome:
    from tilework.methods import sweeps

    moves = (sweep := sweeps.whole(ask.problem, 2)).cheapest()
    return _outcome(ask.problem, moves and sweep.schedule.sources[moves].tolist())
