"""Ways to one tiling, or to a proof that there is none; and ways to list every tiling."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from tilework.engines import obstruction, sat
from tilework.engines.dimer import matching
from tilework.engines.dimer.all_matchings import matchings
from tilework.engines.obstruction import Obstruction
from tilework.engines.obstruction.parts import Shortages
from tilework.engines.obstruction.weights import Weigher
from tilework.engines.search import beam, plain
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.narrowest import Narrowest
from tilework.engines.search.ordering import OrderedCover
from tilework.errors import CheckFailed
from tilework.geometry import colourings
from tilework.geometry.orders import lengthwise, positions
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, from_moves
from tilework.methods.conditions import stocks

Outcome = Tiling | Obstruction
QUICK_STEPS = 20_000
PLAIN_STEPS = 400_000
_NARROWEST_STEPS = 200_000_000
_BEAM_WIDTHS = (300, 1500, 6000, 20_000)
EXHAUSTED = Obstruction("search", "an exhaustive search found no tiling")


def in_search_order(problem: Problem) -> OrderedCover:
    """Going along the longest side keeps the front short, so dead ends show soonest."""
    return OrderedCover(problem.cover, positions(problem.lowering, lengthwise(problem)))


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


def by_plain_proof(problem: Problem) -> Obstruction | None:
    problem = _unruled(problem)
    lone = obstruction.by_lone_item(problem.cover, _cell_name(problem))
    return lone or weigher_of(problem).by_colouring(colourings.chessboards(problem.lowering))


def by_parts(problem: Problem) -> Obstruction | None:
    if problem.cover.moves.size > 10**6:
        return None
    weigher, names = weigher_of(_unruled(problem)), [tile.name for tile in problem.tiles.tiles]
    plain = Shortages(
        weigher.cover, weigher.stocks, weigher.owners, [*names, "empty cell"], _cell_name(problem)
    )
    return plain.by_unplaced() or plain.by_too_few() or plain.by_part()


def by_weights(problem: Problem) -> Obstruction | None:
    problem = _unruled(problem)
    weigher = weigher_of(problem)
    stripes = colourings.stripes(problem.lowering) if problem.cover.moves.size < 10**6 else ()
    proof = weigher.by_colouring(stripes) or weigher.by_parity(
        colourings.halvings(problem.lowering)
    )
    return proof or weigher.by_remainders() or weigher.by_program()


def by_short_search(problem: Problem, steps: int | None = None) -> Tiling | None:
    """Finding nothing is no answer here, since a proof is better than "the search found none"."""
    steps = steps or QUICK_STEPS + (0 if _is_matching(problem) else problem.cover.item_count)
    moves = next(plain.solutions(in_search_order(problem), steps), None)
    return None if moves is None else from_moves(problem.lowering, moves)


def by_matching(problem: Problem) -> Outcome | None:
    if not _is_matching(problem):
        return None
    cover, black = problem.cover, colourings.black_cells(problem.lowering)
    moves, crowded = matching.largest(cover, black)
    if not len(crowded):
        return from_moves(problem.lowering, moves)
    if proof := obstruction.by_neighbours(cover, crowded, _cell_name(problem)):
        return proof
    raise CheckFailed("the matching failed, but its certificate does not hold")


def by_narrowest(problem: Problem) -> Outcome | None:
    if not (search := Narrowest(in_search_order(problem))).usable:
        return None
    return _outcome(problem, next(search.solutions(budget=_NARROWEST_STEPS), None))


def by_beam(problem: Problem) -> Tiling | None:
    if (search := Narrowest(in_search_order(problem))).usable:
        for width in _BEAM_WIDTHS:
            if (moves := beam.solution(search, width)) is not None:
                return from_moves(problem.lowering, moves)
    return None


def by_plain_search(problem: Problem) -> Outcome:
    return _outcome(problem, next(plain.solutions(in_search_order(problem), PLAIN_STEPS), None))


def by_sat(problem: Problem) -> Outcome:
    return _outcome(problem, sat.solution(problem.cover))


def few_solutions(
    problem: Problem, most: int, generator: random.Random | None = None
) -> list[list[int]]:
    """Up to so many, as their moves. With a generator, the moves are tried in a random order."""
    cover, turns = problem.cover, list(range(len(problem.cover.moves)))
    if generator:
        generator.shuffle(turns)
    shuffled = replace(cover, moves=cover.moves[turns], uses=cover.uses[turns])
    ordered = OrderedCover(shuffled, positions(problem.lowering, lengthwise(problem)))
    search = Narrowest(ordered)
    found = search.solutions() if search.usable else plain.solutions(ordered)
    return [[turns[move] for move in moves] for moves in itertools.islice(found, most)]


def list_by_matching(problem: Problem, known: list[int]) -> Iterator[list[int]] | None:
    return matchings(problem.cover, known) if _is_matching(problem) else None


def list_by_kernel(problem: Problem, known: list[int]) -> Iterator[list[int]] | None:
    ordered = in_search_order(problem)
    if ordered.size <= 20:
        return None
    # In a box the first empty cell has many moves, and dead ends show late.
    bitboard, narrowest = Bitboard(ordered), Narrowest(ordered)
    if bitboard.usable and not ("cubes" in problem.traits and narrowest.usable):
        return bitboard.solutions()
    return narrowest.solutions() if narrowest.usable else None


def list_by_plain_search(problem: Problem, known: list[int]) -> Iterator[list[int]]:
    """With a known tiling's moves tried first, the search never strays before its first answer."""
    return plain.solutions(in_search_order(problem), first=set(known))
