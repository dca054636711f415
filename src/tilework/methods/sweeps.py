"""Counts by the sweep: from its offers, at points, or round a ring."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from tilework.arithmetic.moduli import WORD
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.costs import Cost
from tilework.engines.sweep.needs import Needs
from tilework.engines.sweep.offers import Offer, offers
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import planes_for
from tilework.errors import LimitError
from tilework.geometry import orders
from tilework.geometry.orders import Order
from tilework.geometry.problem import Problem
from tilework.geometry.traits import WEIGHTS, Trait
from tilework.geometry.values import Values
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part, Sharing
from tilework.methods.conditions import is_huge, is_long
from tilework.methods.counts import schedules_for
from tilework.runtime.checkpoint import Store
from tilework.runtime.settings import current

_Count = tuple[Offer, Callable[[], Counts]]
_LISTED_VISITS = 3e9  # that a list can check in under a minute
_LIMBS_AREA = 20_000  # of an exact count; past it, primes are quicker than limbs


def best(schedules: Iterable[Schedule], planes: float, **needs: Any) -> Offer:
    return next(offers(schedules, Needs(planes, **needs)))


def whole(problem: Problem, planes: float, **needs: Any) -> Any:
    """The best sweep that has the ways back."""
    return best(orders.schedules(problem, whole=True), planes, whole=True, **needs).sweep


def planes_of(ask: Ask) -> float:
    return planes_for(ask.modulus) if ask.modulus else 3 + min(ask.problem.board.area, 10**9) / 40


def _figures(cost: Cost | None) -> dict[str, Any]:
    if not cost:
        return {"seconds": None, "bytes": None}
    return {"seconds": cost.seconds, "bytes": cost.bytes, "at_least": cost.at_least}


def estimate_of(offer: Offer, is_measured: bool = False, **changes: Any) -> Estimate:
    order, shards, sharing = Order(*offer.sweep.schedule.order), offer.shards, None
    if shards:
        workers = shards.worker_count if current().client else 0
        sharing = Sharing(workers, shards.worker_bytes, shards.disk_bytes, shards.slice_bytes)
    kind = Part.LISTS if offer.is_listed else Part.DIAGRAMS
    figures = _figures(offer.cost(is_measured))
    figures.update(order=order, visits=offer.sweep.visits, sharing=sharing)
    figures.update({"detail": f"{order}, {offer.detail}"} | changes)
    rests_on = Part.PLACEMENTS, Part.SCHEDULES, Part.VECTORS, kind
    return Estimate(method="sweep", rests_on=rests_on, **figures)


def _is_mirrored(problem: Problem, schedule: Schedule) -> bool:
    """The symmetries of a huge board with marked cells would need all its cells listed."""
    is_plain = not is_huge(Ask(problem)) or problem.traits <= {Trait.WRAP, Trait.CUBES} | WEIGHTS
    return is_plain and orders.is_own_mirror_image(problem, Order(*schedule.order))


def _counting(
    ask: Ask, schedules: Iterable[Schedule], role: str = "sweep", **more: Any
) -> Iterator[_Count]:
    """Each offer, with its count. A sweep that a checkpoint has begun goes on in its own order."""
    problem, store = ask.problem, Store(ask.problem.identity())
    saved = SavedPass(store, f"{role}-pass")
    half = SavedPass(Store("") if ask.first else store, "exact-half")
    is_fresh = not (ask.modulus or saved.order or store.has("sweep"))
    needs = Needs(planes_of(ask), planes_for(ask.modulus or 1), may_shard=True)._replace(**more)
    needs = needs._replace(may_widen=is_fresh and problem.board.area <= _LIMBS_AREA)
    if (begun := saved if saved.order else half).order:
        schedules = orders.schedules(problem, only=Order(*begun.order))
        needs = needs._replace(saved=begun, kind="lists" if begun.is_listed else "any")
    for offer in offers(schedules, needs):
        if is_long(ask) and not offer.guess:
            offer.sweep.find_size()
        own_role, own_pass = ("halves", half) if offer.is_widened else (role, saved)
        yield offer, ask.saving(own_role, functools.partial(offer.count, ask.modulus, own_pass))


def _candidate(first: _Count, others: Iterator[_Count]) -> Candidate[Counts]:
    def otherwise(_: Ask) -> Candidate[Counts] | None:
        return _candidate(following, others) if (following := next(others, None)) else None

    measure = functools.partial(estimate_of, first[0], is_measured=True)
    return Candidate(measure(is_measured=False), first[1], measure, otherwise)


def _prepared(ask: Ask) -> tuple[_Count, Iterator[_Count]]:
    problem = ask.problem
    if max(problem.board.sides) > 10**5 and problem.counters.tallies > 10**4:
        raise LimitError("on a board this long, limits on copies may multiply to 10,000 at most")
    needs = {"may_round": not is_long(ask), "is_mirrored": functools.partial(_is_mirrored, problem)}
    # The ask will hold these, so they take a copy of it, and are freed as soon as it is.
    counts = _counting(replace(ask), orders.schedules(problem), "sweep", **needs)
    return next(counts), counts


def first_offer(ask: Ask) -> Offer:
    return ask.shared(_prepared)[0][0]


def count(ask: Ask) -> Candidate[Counts]:
    return _candidate(*ask.shared(_prepared))


def by_lists(ask: Ask) -> Candidate[Counts]:
    counts = _counting(ask, orders.schedules(ask.problem), kind="lists")
    return _candidate(next(counts), counts)


def at_points(ask: Ask) -> Candidate[Counts]:
    """Each tracked piece weighs a power of x, and the counts are the terms of the sum."""
    from tilework.engines.sweep import powers

    problem, terms = ask.problem, math.prod(ask.problem.counters.radices)
    marked = replace(problem, tracked=(), costs=Values(problem.tracked_indices()))
    is_mirrored = functools.partial(_is_mirrored, marked)
    offer = best(orders.schedules(marked), terms * planes_of(ask), is_mirrored=is_mirrored)
    run = functools.partial(powers.coefficients, offer, terms - 1, ask.modulus)
    detail = f"{Order(*offer.sweep.schedule.order)}, at {terms:,} points"
    figures = estimate_of(offer, detail=detail, visits=offer.sweep.visits * terms)
    return Candidate(figures, ask.saving("points", run))


def round_a_ring(ask: Ask) -> Candidate[Counts] | None:
    from tilework.engines.sweep.rings import Ring

    problem, modulus, schedule = ask.problem, ask.modulus, orders.ring_schedule(ask.problem)
    if not any(slice_.moves.size for slice_, _ in schedule.runs):
        return None
    ring = Ring(schedule, orders.front_symmetries(problem, order := Order(*schedule.order)))
    figures = _figures(ring.cost(1 if modulus and modulus < WORD else planes_of(Ask(problem))))
    seam, visits = ring.sweep.first.size, ring.sweep.visits * ring.turns
    figures["detail"] = f"{order}, round the ring from each of {seam:,.0f} profiles"
    run = ask.saving("ring", lambda ledger: [ring.count(modulus, ledger)])
    return Candidate(estimate_of(Offer(ring.sweep), order=None, visits=visits, **figures), run)


def check_by_other_kind(ask: Ask) -> Candidate[Counts] | None:
    """Lists check diagrams, and diagrams check lists."""
    assert ask.first
    if Part.DIAGRAMS in ask.first.rests_on and 0 < ask.first.visits <= _LISTED_VISITS:
        return _check(ask, "lists")
    is_small_list = Part.LISTS in ask.first.rests_on and ask.first.visits <= _LISTED_VISITS / 100
    return _check(ask, "diagrams") if is_small_list else None


def check(ask: Ask) -> Candidate[Counts] | None:
    """In another order."""
    assert ask.first
    is_large = Part.DIAGRAMS in ask.first.rests_on and ask.first.visits > _LISTED_VISITS
    return _check(ask, "diagrams" if is_large else "any")


def _check(ask: Ask, kind: str) -> Candidate[Counts] | None:
    """Of the orders that a list could take, the first is the least like the count's."""
    schedules = list(schedules_for(ask))[: None if kind == "diagrams" else 1]
    counts = _counting(ask, schedules, "verify", kind=kind)
    return _candidate(next(counts), counts) if schedules else None
