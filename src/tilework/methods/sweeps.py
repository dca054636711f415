"""Counts by the sweep: whole, in two halves, or round a ring. Given a `first` route, as a check."""

import functools
import math
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from tilework.arithmetic.moduli import WORD
from tilework.cover.schedule import Schedule
from tilework.engines.sweep import choosing, passes
from tilework.engines.sweep.choosing import Sweep
from tilework.engines.sweep.list_sweep import ListSweep
from tilework.engines.sweep.profile_list import Frame
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.vector import planes_for
from tilework.errors import LimitError, Refusal
from tilework.geometry import orders
from tilework.geometry.board import sides_of
from tilework.geometry.orders import Order
from tilework.geometry.problem import UNWEIGHTED, Problem
from tilework.geometry.values import Values
from tilework.methods import halving, sharding
from tilework.methods.conditions import is_long
from tilework.methods.counts import options
from tilework.methods.route import PLACEMENTS, SCHEDULES, Route
from tilework.runtime.checkpoint import Ledger, Store
from tilework.runtime.limits import memory_used, thread_count
from tilework.runtime.rivals import with_rival
from tilework.runtime.workers import cluster_slots

if TYPE_CHECKING:
    from tilework.methods.searches import Rival

DIAGRAMS, LISTS = "the sweep's diagrams and plans", "the sweep's lists"
_LISTED_VISITS = 3e9  # that a list can check in under a minute
_ESTIMATE_SECONDS = 3.0
_SEARCHED_AREA, _SEARCHED_PIECES, _SEARCHED_SECONDS = 1000, 25, 86_400


def trusted(sweep: Sweep) -> tuple[str, ...]:
    kind = LISTS if isinstance(sweep, ListSweep) else DIAGRAMS
    return PLACEMENTS, SCHEDULES, kind, "the sweep's vectors"


def _planes(problem: Problem, modulus: int | None) -> float:
    return planes_for(modulus) if modulus else 3 + min(problem.board.area, 10**9) / 40


def _saved_sweep(problem: Problem, modulus: int | None, saved: SavedPass) -> Sweep:
    begun, planes = orders.schedules(problem, only=Order(*saved.order)), _planes(problem, modulus)
    if saved.is_listed:
        return choosing.listing(begun, planes)
    return choosing.by_diagrams(begun, planes, planes_for(modulus or 1), may_shard=True)


def count_or_search(problem: Problem, modulus: int | None) -> Route:
    """A sweep of a small board gives way to a search, if it is slow or too large."""
    if problem.board.area > _SEARCHED_AREA or not problem.traits <= UNWEIGHTED:
        return count(problem, modulus)

    @functools.cache
    def rival() -> "Rival":
        from tilework.methods.searches import Rival

        return Rival(problem, modulus)

    with Refusal() as refused:
        route = count(problem, modulus)
    if refused.error:
        if (search := rival().route) and (search.seconds or 0) < _SEARCHED_SECONDS:
            return search
        raise refused.error
    if LISTS not in route.trusts:
        return route
    sweep, estimate = route.run, route.estimate

    def search_for(seconds: float) -> Iterable[int] | None:
        found, search = rival().attempt(seconds), rival().route
        if found is not None and search:
            vars(route).update(vars(search))  # so that the answer names what found it
        return found

    def run() -> Iterable[int]:
        with Refusal() as refused:
            return with_rival(sweep, search_for, _odds_against_search(problem))
        if (found := search_for(_SEARCHED_SECONDS / 8)) is None:
            assert refused.error
            raise refused.error
        return found

    def quicker_estimate() -> Route:
        listed, search = estimate() if estimate else route, rival().route
        is_quicker = search and (search.seconds or 0) < (listed.seconds or 0) * (
            30 if listed.at_least else 1
        )
        return search if search and is_quicker else listed

    route.run, route.estimate = run, quicker_estimate
    return route


def _odds_against_search(problem: Problem) -> float:
    """A search meets each tiling singly, and the more pieces one has, the more there tend to be."""
    pieces = problem.board.area / max(problem.cover.moves.shape[1], 1)
    return float(max(pieces / _SEARCHED_PIECES, 1) ** 2)


def count(problem: Problem, modulus: int | None) -> Route:
    if max(sides_of(problem.board)) > 10**5 and problem.counters.tallies > 10**4:
        raise LimitError("on a board this long, limits on copies may multiply to 10,000 at most")
    store = Store(problem.identity())
    saved, half_saved = SavedPass(store, "sweep-pass"), SavedPass(store, "exact-half")
    planes, limbs = _planes(problem, modulus), planes_for(modulus or 1)
    if saved.order or half_saved.order:
        sweep = _saved_sweep(problem, modulus, saved if saved.order else half_saved)
    else:
        sweep = choosing.cheapest(orders.schedules(problem), planes, limbs, may_shard=True)
    if isinstance(sweep, ListSweep):
        return _route(problem, modulus, sweep, "sweep", saved)
    has_halves = halving.applies(problem, sweep)
    whole = _route(problem, modulus, sweep, "sweep", saved, has_halves)
    if whole.sharing:
        return whole
    if has_halves and not cluster_slots():
        halved = None
        if not modulus and not saved.order:
            halved = halving.exactly(problem, sweep, half_saved, whole)
        if halved := halved or halving.by_moduli(problem, modulus, sweep, saved, whole):
            detail, run = f"{whole.detail}, in halves", _or_else(halved.run, whole.run)
            whole = replace(halved, run=run, detail=detail)

    def listed() -> list[int]:
        lists = choosing.listing(orders.schedules(problem), sweep.planes)
        return list(_route(problem, modulus, lists, "sweep", saved).run())

    # Only plans can still outgrow the memory, and they do so where the profiles are irregular.
    return (
        replace(whole, run=_or_else(whole.run, listed)) if Frame(sweep.schedule).usable else whole
    )


def _or_else(
    first: Callable[[], Iterable[int]], second: Callable[[], Iterable[int]]
) -> Callable[[], Iterable[int]]:
    def run() -> Iterable[int]:
        with Refusal():
            return first()
        return second()

    return run


def _route(
    problem: Problem,
    modulus: int | None,
    sweep: Sweep,
    name: str,
    saved: SavedPass,
    has_halves: bool = False,
) -> Route:
    sharded = sharding.if_needed(sweep, planes_for(modulus or 1), has_halves)
    alone = functools.partial(sharded.count, saved) if sharded else None

    def run() -> list[int]:
        with Ledger(problem.identity(), name) as ledger:
            totals = passes.count(sweep, modulus, ledger, saved, alone)
        if isinstance(sweep, ListSweep):  # whose size is known only now
            route.visits, route.seconds = 100 * sweep.listed_edges, sweep.nanoseconds / 1e9
        return totals

    order, trusts = Order(*sweep.schedule.order), trusted(sweep)
    if isinstance(sweep, ListSweep):
        route = Route(
            "sweep", run, None, None, f"{order}, listing the profiles", order, trusts=trusts
        )
        route.estimate = lambda: _listed_estimate(sweep, route)
        if is_long(problem):
            sweep.list_all()
            route.seconds, route.profiles = sweep.nanoseconds / 1e9, sweep.steady_size
        return route
    seconds = sweep.nanoseconds / 1e9 / thread_count() * (1 if (modulus or 0) < WORD else 2)
    size = (
        8 * sweep.peak * (sweep.planes if modulus else min(passes.batch_size(sweep), sweep.planes))
    )
    detail = f"{order}, {sweep.peak:,.0f} profiles"
    seconds = seconds if sweep.last.flush else 0.0
    route = Route("sweep", run, seconds, size, detail, order, sweep.peak, sweep.visits, trusts)
    return sharding.described(route, sharded) if sharded else route


def _listed_estimate(sweep: ListSweep, route: Route) -> Route:
    """Lists for a few seconds. If that does not reach the end, it gives what is sure."""
    began, before = time.monotonic(), memory_used()
    done = all(time.monotonic() < began + _ESTIMATE_SECONDS for _ in sweep.all_cycles())
    seconds = time.monotonic() - began + sweep.replay_nanoseconds / 1e9
    return replace(route, seconds=seconds, bytes=memory_used() - before, at_least=not done)


def count_by_points(problem: Problem, modulus: int | None) -> Route | None:
    """Each tracked piece weighs a power of x, and the counts are the terms of the sum."""
    from tilework.engines.sweep import powers

    store = Store(problem.identity())
    if store.has("sweep") or store.has("sweep-pass"):
        return None
    radices = problem.counters.radices
    terms, strides = (
        math.prod(radices),
        [math.prod(radices[at + 1 :]) for at in range(len(radices))],
    )
    costs = tuple(
        sum(
            stride
            for stride, chosen in zip(strides, problem.tracked, strict=True)
            if shape in chosen
        )
        for shape in range(len(problem.tiles.shapes))
    )
    marked, primes = replace(problem, tracked=(), costs=Values(costs)), _planes(problem, modulus)
    with Refusal() as refused:
        sweep = choosing.cheapest(orders.schedules(marked), terms * primes)
    if refused.error:
        return None

    def run() -> list[int]:
        with Ledger(problem.identity(), "points") as ledger:
            return powers.coefficients(sweep, terms - 1, modulus, ledger)

    order, is_listed = Order(*sweep.schedule.order), isinstance(sweep, ListSweep)
    seconds = None if is_listed else sweep.nanoseconds / 1e9 / thread_count()
    visits = 0 if isinstance(sweep, ListSweep) else sweep.visits * terms
    detail, size = f"{order}, at {terms:,} points", None if is_listed else 8 * sweep.peak
    return Route("sweep", run, seconds, size, detail, order, sweep.peak, visits, trusted(sweep))


def check_by_other_kind(problem: Problem, modulus: int, first: Route) -> Route | None:
    """Lists check diagrams, and diagrams check lists."""
    if DIAGRAMS in first.trusts and 0 < first.visits <= _LISTED_VISITS:
        return _check(problem, modulus, first, lambda schedules: choosing.listing(schedules[:1], 1))
    if LISTS in first.trusts and first.visits <= _LISTED_VISITS / 100:
        return _check(problem, modulus, first, lambda schedules: choosing.by_diagrams(schedules, 1))
    return None


def check(problem: Problem, modulus: int, first: Route) -> Route | None:
    def choose(schedules: list[Schedule]) -> Sweep:
        limbs = planes_for(modulus)
        if DIAGRAMS in first.trusts and first.visits > _LISTED_VISITS:
            return choosing.by_diagrams(schedules, limbs, limbs, may_shard=True)
        sweep = choosing.cheapest(schedules, limbs, limbs, may_shard=True)
        # A list takes the order with the longest run, but the first is the least like the count's.
        return choosing.listing(schedules[:1], 1) if isinstance(sweep, ListSweep) else sweep

    return _check(problem, modulus, first, choose)


def _check(
    problem: Problem, modulus: int, first: Route, choose: Callable[[list[Schedule]], Sweep]
) -> Route | None:
    saved = SavedPass(Store(problem.identity()), "verify-pass")
    if not (schedules := list(options(problem, first))):
        return None
    sweep = _saved_sweep(problem, modulus, saved) if saved.order else choose(schedules)
    if isinstance(sweep, ListSweep) and not sweep.frame.usable:
        return None
    return _route(problem, modulus, sweep, "verify", saved)


def round_a_ring(problem: Problem, modulus: int | None) -> Route | None:
    from tilework.engines.sweep.rings import Ring

    store = Store(problem.identity())
    if store.has("sweep") or store.has("sweep-pass"):
        return None
    schedule = orders.ring_schedule(problem)
    order = Order(*schedule.order)
    if not any(step.moves.size for slice_, _ in schedule.runs for step in slice_.steps):
        return None
    symmetries = orders.front_symmetries(problem, order)
    with Refusal() as refused:
        ring = Ring(schedule, symmetries)
    if refused.error:
        return None

    def run() -> list[int]:
        with Ledger(problem.identity(), "ring") as ledger:
            return [ring.count(modulus, ledger)]

    sweep, planes = ring.sweep, 1 if modulus and modulus < WORD else _planes(problem, None)
    turns = math.ceil(sweep.first.size / len(symmetries))
    seconds = (sweep.work * turns * planes + 5 * sweep.effort) / 1e9 / thread_count()
    size = (
        8 * sweep.peak * min(passes.batch_size(sweep), 32 * thread_count()) + 80 * sweep.first.size
    )
    detail = f"{order}, round the ring from each of {sweep.first.size:,.0f} profiles"
    return Route(
        "sweep", run, seconds, size, detail, None, sweep.peak, sweep.visits * turns, trusted(sweep)
    )
