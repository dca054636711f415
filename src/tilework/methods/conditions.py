"""What rows ask besides traits: what a method needs of a problem, and which asks suit it."""

import math
import time
from dataclasses import replace

from tilework.engines import obstruction
from tilework.engines.obstruction import Obstruction, Stock
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import Problem
from tilework.geometry.tile import DOMINO, L_TROMINO
from tilework.geometry.traits import SURFACE, WEIGHTS, Trait
from tilework.methods.candidate import Ask
from tilework.runtime.settings import current

LONG = 1000  # from this length on, a recurrence may beat walking the board
MAX_OTHER_SLICES = 100_000  # that are walked, besides one long run
SMALL_AREA = 400  # up to here a search is quick, and a construction is not needed
_NARROW, _LARGE_TILE, _FOLLOWED_AREA = 12, 25, 50
_SEARCHED_AREA, _SEARCHED_PIECES, _LISTED_AREA, _SWEPT_AREA = 1000, 25, 2000, 100_000


def stocks(problem: Problem) -> list[Stock]:
    """One for each tile, and then one for the cells that may stay empty, if there are any."""
    gaps = problem.board.area if problem.gaps else len(problem.board.optional)
    of_tiles = [Stock(len(tile.cells), *tile.copies) for tile in problem.tiles.tiles]
    return [*of_tiles, Stock(1, 0, gaps)] if gaps else of_tiles


def wrong_area(problem: Problem) -> Obstruction | None:
    return obstruction.by_area(problem.board.area, stocks(problem))


# What a method needs.


def is_empty(problem: Problem) -> bool:
    return not problem.board.area


def is_dominoes(problem: Problem) -> bool:
    return problem.tiles.is_only(DOMINO)


def is_wrapped_dominoes(problem: Problem) -> bool:
    return is_dominoes(problem) and any(problem.board.wrap) and not is_empty(problem)


def is_dimers(problem: Problem) -> bool:
    return problem.tiles.are_dimers


def tracks_dimers(problem: Problem) -> bool:
    return is_dimers(problem) and bool(problem.tracked)


def is_lozenge_hexagon(problem: Problem) -> bool:
    shapes, (name, sides, _) = problem.tiles.shapes, problem.board.outline
    is_lozenges = is_dimers(problem) and len(shapes) == len(set(shapes)) == 3
    return is_lozenges and name == "hexagon" and len(sides) == 3


def is_domino_diamond(problem: Problem) -> bool:
    return is_dominoes(problem) and problem.board.is_diamond


def is_tromino_rectangle(problem: Problem) -> bool:
    board = problem.board
    return problem.tiles.is_only(L_TROMINO) and len(board.holes) <= 1 and 0 not in board.shape


def has_colours(problem: Problem) -> bool:
    return bool(problem.board.colours)


def has_edges(problem: Problem) -> bool:
    return any(rule.kind == "meet" for rule in problem.rules)


def has_pipes(problem: Problem) -> bool:
    return bool(problem.pipes)


def is_packing(problem: Problem) -> bool:
    return problem.gaps


def has_fitted_list(problem: Problem) -> bool:
    """Whether it is of the kind for which a list's time can be guessed."""
    return is_large_puzzle(Ask(problem))


def has_few_terms(problem: Problem) -> bool:
    """Joint counts are mostly zero, and then digits in the profile are quicker than points."""
    terms = math.prod(problem.counters.radices)
    return bool(problem.tracked) and terms <= (20_000 if len(problem.tracked) == 1 else 400)


def has_many_terms(problem: Problem) -> bool:
    return math.prod(problem.counters.radices) > 10**5


def has_too_many_terms(problem: Problem) -> bool:
    """Whether a list with a place for each would not fit."""
    return math.prod(problem.counters.radices) > 3 * 10**7


def is_ring(problem: Problem) -> bool:
    """Whether the longest side wraps, and is short enough to be listed."""
    sides = problem.board.sides
    return problem.board.wrap[sides.index(max(sides))] and max(sides) < LONG


def is_open_strip(problem: Problem) -> bool:
    """Whether one side is N, and does not wrap."""
    sides = problem.board.sides
    return sides.count(OPEN) == 1 and not problem.board.wrap[sides.index(OPEN)]


# What suits a method.


def never(_: Ask) -> bool:
    return False


def is_wide(ask: Ask) -> bool:
    """Narrower boards go through the sweep, whose time is linear in the length."""
    return _front(ask.problem) > _NARROW and ask.problem.board.area > 0


def _front(problem: Problem) -> int:
    return min(problem.board.sides) * (2 if all(problem.board.wrap) else 1)


def is_past_a_walk_back(ask: Ask) -> bool:
    """Whether a sweep's way back is slow. It takes exact counts, which grow with the area."""
    return is_wide(ask) or ask.problem.board.area << _front(ask.problem) > 4e6


def is_past_the_reference(ask: Ask) -> bool:
    return is_wide(ask) or ask.problem.board.area > 100


def suits_coupling(ask: Ask) -> bool:
    """Weights can make it slow, so with them it waits until a sweep would be."""
    return is_past_a_walk_back(ask) if ask.problem.weights else is_past_the_reference(ask)


def is_narrow(ask: Ask) -> bool:
    """Whether a short sweep has a chance, and a search is not plainly quicker."""
    board = ask.problem.board
    return 30 < board.area <= _LISTED_AREA and board.area <= _NARROW * max(board.sides)


def is_squat(ask: Ask) -> bool:
    """Whether a short sweep has a chance only if the tiles are rigid."""
    return ask.problem.board.area <= _LISTED_AREA and not is_narrow(ask)


def suits_the_reference(ask: Ask) -> bool:
    """Pipes are followed over the whole board, which is soon slower than a sweep."""
    return not ask.problem.pipes or ask.problem.board.area <= _FOLLOWED_AREA


def is_strip_of_pipes(ask: Ask) -> bool:
    """Whether the reference can hold every way in which their strands lie."""
    board = ask.problem.board
    return board.area <= min(8 * max(board.sides), _SEARCHED_AREA)


def is_narrow_floor(ask: Ask) -> bool:
    """Whether profiles merge so often that a sweep will beat a search."""
    return is_narrow(ask) and Trait.COPIES not in ask.problem.traits


def has_large_tiles(ask: Ask) -> bool:
    """Whether a compact board has so few pieces that a solver tends to beat a sweep."""
    largest = max(map(len, ask.problem.tiles.shapes), default=0)
    return is_wide(ask) and largest > _LARGE_TILE and ask.problem.board.area <= _SEARCHED_AREA


def has_start(ask: Ask) -> bool:
    return ask.known is not None


def is_long(ask: Ask) -> bool:
    return max(ask.problem.board.sides) >= LONG


def is_huge(ask: Ask) -> bool:
    """Whether a long board is better not walked, or its tiling not built unless it is wanted."""
    board = ask.problem.board
    return 200_000 < board.area < 200 * max(board.sides)


def _is_corridor(problem: Problem) -> bool:
    board, sides = problem.board, problem.board.sides
    width = min(sides) * (2 if board.wrap[sides.index(max(sides))] else 1)
    return board.is_box and width <= 16 and board.area > 100_000


def beats_a_sweep(ask: Ask) -> bool:
    """Whether Kasteleyn's method does. A tiny board is swept before FLINT has loaded."""
    has_formula = ask.problem.traits <= {Trait.WRAP} and is_dominoes(ask.problem)
    return ask.problem.board.area > 100 and (has_formula or not _is_corridor(ask.problem))


def rivals_a_sweep(ask: Ask) -> bool:
    """Modulo a number, a corridor is swept sooner than its determinant's cost is known."""
    return not (ask.modulus and _is_corridor(ask.problem))


def is_puzzle(ask: Ask) -> bool:
    """Whether most pieces differ, so that profiles would seldom merge."""
    tiles, board = ask.problem.tiles.tiles, ask.problem.board
    limited = [tile for tile in tiles if tile.copies[1] is not None]
    pieces = sum(tile.copies[1] or 0 for tile in limited)
    is_varied = len(limited) >= 5 and pieces <= 2 * len(limited)
    # Beside a tile with no limit, only the pieces that must be used are sure to be.
    bound = 1 if len(limited) == len(tiles) else 0
    covered = sum(len(tile.cells) * (tile.copies[bound] or 0) for tile in limited)
    return is_varied and board.area - len(board.optional) - covered <= 8


def has_many_pieces(ask: Ask) -> bool:
    return ask.problem.board.area > 100 and not is_puzzle(ask)


def has_loose_limits(ask: Ask) -> bool:
    """Whether copies are limited, among so many pieces that their numbers can drift."""
    return Trait.COPIES in ask.problem.traits and has_many_pieces(ask)


def is_large_puzzle(ask: Ask) -> bool:
    """For a count, a few large pieces of any kinds are a puzzle too."""
    mosts, area = [tile.copies[1] for tile in ask.problem.tiles.tiles], ask.problem.board.area
    is_few = None not in mosts and 5 * sum(filter(None, mosts)) <= min(area, 5 * _SEARCHED_PIECES)
    return (is_few or is_puzzle(ask)) and area > 30


def is_searchable(ask: Ask) -> bool:
    """With monominoes to spare, there are no dead ends, and a search would meet every tiling."""
    tiles, area = ask.problem.tiles.tiles, ask.problem.board.area
    has_filler = any(len(t.cells) == 1 and not t.edges and t.copies[1] is None for t in tiles)
    return area <= (100 if has_filler else _SEARCHED_AREA) and not is_puzzle(ask)


def is_swept_puzzle(ask: Ask) -> bool:
    """Whether a whole sweep for one tiling is worth its memory."""
    return ask.problem.board.area <= _SWEPT_AREA and (is_narrow(ask) or not is_puzzle(ask))


def shares_work(ask: Ask) -> bool:
    """Whether a strip's terms are quicker together than each by itself."""
    problem, lengths = ask.problem, ask.lengths
    width = max(side for side in problem.board.sides if side != OPEN)
    last = problem.board.at(lengths[-1])
    if not last or lengths[-1] < width or len(lengths) < 3:
        return False
    alone = replace(problem, board=last)
    has_formula = alone.traits <= SURFACE | WEIGHTS and is_dimers(alone)
    is_far = width > 14 or lengths[-1] > 10**5 + 50 * len(lengths)
    return not is_puzzle(Ask(alone)) and not (has_formula and is_far)


def shares_a_sweep(ask: Ask) -> bool:
    return shares_work(ask) and ask.lengths[-1] <= 20 * len(ask.lengths) + 100_000


# How long a leader runs alone, in seconds.


def lead_over_search(problem: Problem) -> float:
    """A search meets each tiling singly, and the more pieces one has, the more there tend to be."""
    pieces = min(problem.board.area, 10**9) / max(map(len, problem.tiles.shapes))
    return 0.5 * max(pieces / _SEARCHED_PIECES, 1) ** 2


def lead_over_solver(problem: Problem) -> float:
    """On a narrow board the sweep is sure to win, and the solver would only slow it."""
    seconds = 0.1 + problem.board.area * (2e-3 if min(problem.board.sides) <= 12 else 2e-4)
    return min(seconds, (current().deadline - time.monotonic()) / 4)


def lead_of_the_chain(problem: Problem) -> float:
    """Where the walk reaches the right numbers at all, it does so well within this."""
    return 0.3 + problem.board.area / 1e4
