"""Counts by search: by itself, as a check, or in place of a sweep that is slow or too large."""

import functools
from collections.abc import Iterable

import numpy as np

from tilework.arrays import I64
from tilework.engines.search import subtrees
from tilework.engines.search.ordering import OrderedCover
from tilework.engines.search.subtrees import Jobs
from tilework.geometry.orders import Order, lengthwise, positions
from tilework.geometry.problem import EXACT, Problem
from tilework.geometry.symmetry import permutation
from tilework.methods.counts import options
from tilework.methods.route import PLACEMENTS, Route
from tilework.runtime.checkpoint import Ledger, Store
from tilework.runtime.limits import memory_limit
from tilework.runtime.rivals import within

_BITBOARD, _NARROWEST = "at the first empty cell", "at the cell or piece with the fewest choices"
_PERMUTED = EXACT - {"fixed_by"}  # under which every move is one placement
_QUICK_SECONDS = 0.15  # a search this short is not worth a second estimate


def count(problem: Problem, modulus: int | None) -> Route:
    store, order = Store(problem.identity()), lengthwise(problem)
    ordered = OrderedCover(problem.cover, positions(problem.lowering, order))
    first = None if store.has("narrowest") else subtrees.by_bitboard(ordered, _first_piece(problem))
    settled = first and (store.has("search") or (first.seconds or 0) < _QUICK_SECONDS)
    second = None if settled else subtrees.by_narrowest(ordered, _group(problem))
    if second and not (first and (first.seconds or 0) < (second.seconds or 0)):
        return _route(problem, modulus, second, "narrowest", _NARROWEST, None)
    return _route(
        problem, modulus, first or subtrees.in_python(ordered), "search", _BITBOARD, order
    )


def check(problem: Problem, modulus: int, first: Route) -> Route | None:
    """By the other search, or else in another order. Neither makes use of symmetry."""
    if first.method != "search" and problem.board.area > 30:
        return None
    other = next(options(problem, first), None)
    order = Order(*other.order) if other else lengthwise(problem)
    ordered = OrderedCover(problem.cover, positions(problem.lowering, order))
    if first.detail != _NARROWEST:
        identity = np.arange(len(problem.cover.moves))[None]
        if jobs := subtrees.by_narrowest(ordered, identity):
            return _route(problem, modulus, jobs, "narrowest-verify", _NARROWEST, None)
    if not other:
        return None
    jobs = subtrees.by_bitboard(ordered, None) or subtrees.in_python(ordered)
    return _route(problem, modulus, jobs, "search-verify", _BITBOARD, order)


def _route(
    problem: Problem, modulus: int | None, jobs: Jobs, name: str, detail: str, order: Order | None
) -> Route:
    ledger = Ledger(problem.identity(), name)  # so a run that is cut short goes on when run again

    def run() -> list[int]:
        with ledger:
            return [total % modulus if modulus else total for total in jobs.run(ledger)]

    trusts = (PLACEMENTS, f"the search {detail}")
    size = 2e7 + 200.0 * problem.cover.moves.size
    return Route("search", run, jobs.seconds, size, detail, order, trusts=trusts)


def _group(problem: Problem) -> I64:
    """[symmetry, move] its image."""
    moves, group = (
        len(problem.cover.moves),
        problem.symmetries() if problem.traits <= _PERMUTED else [],
    )
    if not 0 < 100 * moves * len(group) < memory_limit():
        return np.arange(moves)[None]
    return np.array([permutation(problem.lowering, symmetry).moves for symmetry in group])


def _first_piece(problem: Problem) -> I64 | None:
    """The images of a one-off tile's placements. It is placed first, once for each class."""
    one_offs = [index for index, tile in enumerate(problem.tiles.tiles) if tile.copies == (1, 1)]
    if not problem.traits <= _PERMUTED or not one_offs:
        return None
    owners, group = problem.lowering.owners, problem.symmetries()
    tile = min(one_offs, key=lambda t: (owners == t).sum() / sum(g.tiles[t] == t for g in group))
    group = [symmetry for symmetry in group if symmetry.tiles[tile] == tile]
    if len(group) == 1:
        return None
    return np.array([permutation(problem.lowering, g).moves[owners == tile] for g in group])


class Rival:
    """A search that takes over from a sweep, if its estimate allows. That can be far too low."""

    def __init__(self, problem: Problem, modulus: int | None) -> None:
        self.problem, self.modulus = problem, modulus

    @functools.cached_property
    def route(self) -> Route | None:
        found = within(5, lambda: count(self.problem, self.modulus))
        return found if found and found.seconds is not None else None

    def attempt(self, seconds: float) -> Iterable[int] | None:
        horizon = 8 * seconds
        if not self.route or (self.route.seconds or 0) > horizon:
            return None
        return within(2 * seconds, self.route.run, horizon)
