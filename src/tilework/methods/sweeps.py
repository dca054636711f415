"""Counts by the sweep: whole, in halves, in shards, at points or round a ring."""

import functools
import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from tilework.arithmetic.moduli import WORD
from tilework.cover.schedule import Schedule
from tilework.engines.sweep import choosing, passes
from tilework.engines.sweep.diagrams.rounding import rounded_up
from tilework.engines.sweep.diagrams.sweep import DiagramSweep
from tilework.engines.sweep.lists.profiles import Frame
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.protocol import Sweep
from tilework.engines.sweep.room import whole_room
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import planes_for
from tilework.errors import LimitError
from tilework.geometry import orders
from tilework.geometry.orders import Order
from tilework.geometry.values import Values
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part, Sharing
from tilework.methods.conditions import is_huge, is_long
from tilework.methods.counts import schedules_for
from tilework.runtime.checkpoint import Ledger, Store
from tilework.runtime.limits import memory_limit, memory_used, thread_count, working_clock
from tilework.runtime.settings import current
from tilework.runtime.workers import cluster_slots

if TYPE_CHECKING:
    from tilework.engines.sweep.shards.sweep import ShardedSweep

_LISTED_VISITS = 3e9  # that a list can check in under a minute
_TRIAL_SECONDS = 3.0
_TRIED_EFFORT = 5e8  # nanoseconds on diagrams, from which their plans are measured
_HALVED_NANOSECONDS = 2e7  # below this, joining the halves costs more than it saves
_LIMBS_AREA = 20_000  # of an exact count; past it, primes are quicker than limbs
_HALVED_BYTES = 13  # for each word: two buffers, a copy for the other half, and some to spare


class Prepared(NamedTuple):
    """The sweep that costs least, or the one that a checkpoint has begun."""

    sweep: Sweep
    saved: SavedPass
    saved_half: SavedPass
    role: str = "sweep"  # of its checkpoint of finished moduli


def planes_of(ask: Ask) -> float:
    return planes_for(ask.modulus) if ask.modulus else 3 + min(ask.problem.board.area, 10**9) / 40


def prepared(ask: Ask) -> Prepared:
    problem, store = ask.problem, Store(ask.problem.identity())
    if max(problem.board.sides) > 10**5 and problem.counters.tallies > 10**4:
        raise LimitError("on a board this long, limits on copies may multiply to 10,000 at most")
    saved, half = SavedPass(store, "sweep-pass"), SavedPass(store, "exact-half")
    if saved.order or half.order:
        return Prepared(_begun(ask, saved if saved.order else half), saved, half)
    limbs = planes_for(ask.modulus or 1)
    sweep = choosing.cheapest(
        orders.schedules(problem), planes_of(ask), limbs, may_shard=True, may_round=not is_long(ask)
    )
    if is_long(ask):
        sweep.find_size()
    return Prepared(sweep, saved, half)


def _begun(ask: Ask, saved: SavedPass) -> Sweep:
    schedules, limbs = (
        list(orders.schedules(ask.problem, only=Order(*saved.order))),
        planes_for(ask.modulus or 1),
    )
    if saved.is_listed:
        return choosing.listing(schedules, planes_of(ask))
    exact = DiagramSweep(schedules[0], planes_of(ask))
    rounded = rounded_up(exact, exact.follow(), whole_room(limbs))
    if rounded and saved.position(rounded, saved.moduli) and not is_long(ask):
        return rounded
    return choosing.by_diagrams(schedules, planes_of(ask), limbs, may_shard=True)


def estimate_of(sweep: Sweep, **figures: Any) -> Estimate:
    """For all its planes, one at a time."""
    order, rests_on = Order(*sweep.schedule.order), (Part.PLACEMENTS, Part.SCHEDULES, Part.VECTORS)
    usual = Estimate(method="sweep", order=order, visits=sweep.visits)
    if isinstance(sweep, ListSweep):
        seconds = sweep.nanoseconds / 1e9 if sweep.listed_edges else None
        usual = replace(usual, detail=f"{order}, listing the profiles", seconds=seconds, bytes=None)
        return replace(usual, rests_on=(*rests_on, Part.LISTS), **figures)
    seconds = sweep.nanoseconds / 1e9 / thread_count() if sweep.may_end else 0.0
    usual = replace(usual, detail=f"{order}, {sweep.peak:,.0f} profiles", seconds=seconds)
    return replace(
        replace(usual, bytes=8 * sweep.peak, rests_on=(*rests_on, Part.DIAGRAMS)), **figures
    )


def _counting(ask: Ask, ready: Prepared, other: passes.Other = None) -> Callable[[], Counts]:
    def run() -> Counts:
        with Ledger(ask.problem.identity(), ready.role) as ledger:
            return passes.count(ready.sweep, ask.modulus, ledger, ready.saved, other)

    return run


def _whole(ask: Ask, ready: Prepared) -> Candidate[Counts]:
    sweep, figures = ready.sweep, estimate_of(ready.sweep)
    if isinstance(sweep, ListSweep):
        return Candidate(figures, _counting(ask, ready), functools.partial(_measured, sweep))
    planes = sweep.planes if ask.modulus else min(passes.batch_size(sweep), sweep.planes)
    seconds = (figures.seconds or 0) * (1 if (ask.modulus or 0) < WORD else 2)
    figures = replace(figures, seconds=seconds, bytes=8 * sweep.peak * planes)
    return _planned(sweep, figures, _counting(ask, ready))


def _planned(sweep: Sweep, figures: Estimate, run: Callable[[], Counts]) -> Candidate[Counts]:
    """Irregular diagrams can take far longer to plan than was guessed, so a trial measures it."""

    def measure() -> Estimate:
        if not isinstance(sweep, DiagramSweep) or sweep.has_run or sweep.effort < _TRIED_EFFORT:
            return figures
        began, kept, times = working_clock(), 0.0, 1.0
        for times, size in sweep.plan_largest():  # noqa: B007
            kept += size
            if working_clock() > began + _TRIAL_SECONDS:
                break
        seconds = (figures.seconds or 0) + (working_clock() - began) * times / thread_count()
        plans = min(kept * times, memory_limit() / 2)
        return replace(figures, seconds=seconds, bytes=(figures.bytes or 0) + memory_used() + plans)

    return Candidate(figures, run, measure)


def _measured(sweep: ListSweep) -> Estimate:
    """Unless it has run, it lists for a few seconds. If that does not end it, this gives bounds."""
    if sweep.is_listed:
        return estimate_of(sweep, bytes=memory_used())
    began = time.monotonic()
    done = all(time.monotonic() < began + _TRIAL_SECONDS for _ in sweep.all_cycles())
    seconds = time.monotonic() - began + sweep.replay_nanoseconds / 1e9
    return estimate_of(sweep, seconds=seconds, bytes=memory_used(), at_least=not done)


def _diagrams(ask: Ask) -> DiagramSweep | None:
    """The prepared sweep, if it is by diagrams and fits in one place."""
    sweep = ask.shared(prepared).sweep
    fits = sweep.peak <= whole_room(planes_for(ask.modulus or 1))
    return sweep if isinstance(sweep, DiagramSweep) and fits else None


def by_diagrams(ask: Ask) -> Candidate[Counts] | None:
    return _whole(ask, ask.shared(prepared)) if _diagrams(ask) else None


def by_lists(ask: Ask) -> Candidate[Counts] | None:
    """After diagrams too: their plans can outgrow the memory, where the profiles are irregular."""
    ready = ask.shared(prepared)
    if isinstance(ready.sweep, ListSweep):
        return _whole(ask, ready)
    if not Frame(ready.sweep.schedule).usable or not _diagrams(ask):
        return None

    def run() -> Counts:
        sweep = choosing.listing(orders.schedules(ask.problem), ready.sweep.planes)
        return _counting(ask, ready._replace(sweep=sweep))()

    slower = 10 * (estimate_of(ready.sweep).seconds or 0)
    return Candidate(estimate_of(ready.sweep, seconds=slower, detail="listing the profiles"), run)


def _has_halves(ask: Ask) -> bool:
    sweep = ask.shared(prepared).sweep
    # The symmetries of a huge board may need its cells listed.
    if not isinstance(sweep, DiagramSweep) or is_huge(ask):
        return False
    if sweep.work * sweep.planes < _HALVED_NANOSECONDS:
        return False
    from tilework.engines.sweep import halves

    order = Order(*sweep.schedule.order)
    return orders.is_own_mirror_image(ask.problem, order) and halves.applies(sweep)


def _halved(ask: Ask, words: float, share: float) -> tuple[DiagramSweep, Estimate] | None:
    """With so many words for each profile, it takes this share of the whole sweep's time."""
    if not (sweep := _diagrams(ask)) or cluster_slots() or not ask.shared(_has_halves):
        return None
    whole, size = _whole(ask, ask.shared(prepared)).estimate, _HALVED_BYTES * sweep.peak * words
    figures = replace(whole, seconds=(whole.seconds or 0) * share, bytes=size)
    figures = replace(figures, detail=f"{whole.detail}, in halves")
    return (sweep, figures) if size <= memory_limit() else None


def in_exact_halves(ask: Ask) -> Candidate[Counts] | None:
    """Count exactly by meeting in the middle. It declines weights, since limbs have no multiply."""
    ready, identity = ask.shared(prepared), ask.problem.identity()
    has_moduli = ready.saved.order or Store(identity).has("sweep")
    if ask.modulus or has_moduli or ready.sweep.schedule.weights:
        return None
    if ask.problem.board.area > _LIMBS_AREA or not (
        halved := _halved(ask, planes_of(ask) / 2, 0.2)
    ):
        return None

    def run() -> Counts:
        from tilework.engines.sweep import halves

        with Ledger(identity, "halves") as ledger:
            if "0x0" not in ledger.results:
                ledger.add({"0x0": [halves.count(halved[0], None, ready.saved_half)]})
            if ledger.save():
                ready.saved_half.finish()
        return ledger.results["0x0"]

    return _planned(*halved, run)


def in_halves(ask: Ask) -> Candidate[Counts] | None:
    """Meet in the middle, a modulus at a time. It declines primes that could go in batches."""
    ready = ask.shared(prepared)
    if not ask.modulus and passes.batch_size(ready.sweep) > 1:
        return None
    if not (halved := _halved(ask, planes_for(ask.modulus or 1), 0.55)):
        return None
    from tilework.engines.sweep import halves

    one_pass = functools.partial(halves.one_pass, halved[0], ready.saved)
    return _planned(*halved, _counting(ask, ready, one_pass))


def in_shards(ask: Ask) -> Candidate[Counts] | None:
    ready = ask.shared(prepared)
    return None if _diagrams(ask) else _sharded(ask, ready, ask.shared(_has_halves))


def _sharded(ask: Ask, ready: Prepared, halved: bool) -> Candidate[Counts] | None:
    if not (found := shards_for(ready.sweep, planes_for(ask.modulus or 1), halved)):
        return None
    return Candidate(
        found[1], _counting(ask, ready, functools.partial(found[0].count, ready.saved))
    )


def shards_for(
    sweep: Sweep, limbs: int, halved: bool = False
) -> tuple["ShardedSweep", Estimate] | None:
    """The sweep in shards, if it does not fit in one place."""
    if not isinstance(sweep, DiagramSweep) or sweep.peak <= whole_room(limbs):
        return None
    from tilework.engines.sweep.shards.sweep import ShardedSweep

    sharded, on_cluster = ShardedSweep(sweep, limbs, halved), bool(current().client)
    workers, halves = sharded.worker_count if on_cluster else 0, ", in halves" if halved else ""
    return sharded, estimate_of(
        sweep,
        seconds=sharded.seconds,
        bytes=sharded.client_bytes if on_cluster else sharded.worker_bytes,
        detail=f"{estimate_of(sweep).detail}{halves}, in {sharded.shards} shards",
        sharing=Sharing(workers, sharded.worker_bytes, sharded.disk_bytes, sharded.slice_bytes),
    )


def at_points(ask: Ask) -> Candidate[Counts]:
    """Each tracked piece weighs a power of x, and the counts are the terms of the sum."""
    from tilework.engines.sweep import powers

    problem, terms = ask.problem, math.prod(ask.problem.counters.radices)
    marked = replace(problem, tracked=(), costs=Values(problem.tracked_indices()))
    sweep = choosing.cheapest(orders.schedules(marked), terms * planes_of(ask))

    def run() -> Counts:
        with Ledger(problem.identity(), "points") as ledger:
            return powers.coefficients(sweep, terms - 1, ask.modulus, ledger)

    detail = f"{Order(*sweep.schedule.order)}, at {terms:,} points"
    return Candidate(estimate_of(sweep, detail=detail, visits=sweep.visits * terms), run)


def round_a_ring(ask: Ask) -> Candidate[Counts] | None:
    from tilework.engines.sweep.rings import Ring

    problem, modulus, schedule = ask.problem, ask.modulus, orders.ring_schedule(ask.problem)
    if not any(slice_.moves.size for slice_, _ in schedule.runs):
        return None
    order = Order(*schedule.order)
    ring = Ring(schedule, symmetries := orders.front_symmetries(problem, order))

    def run() -> Counts:
        with Ledger(problem.identity(), "ring") as ledger:
            return [ring.count(modulus, ledger)]

    sweep, seam = ring.sweep, ring.sweep.first.size
    planes = 1 if modulus and modulus < WORD else planes_of(Ask(problem))
    turns = math.ceil(seam / len(symmetries))
    figures = estimate_of(
        sweep,
        detail=f"{order}, round the ring from each of {seam:,.0f} profiles",
        seconds=(sweep.work * turns * planes + 5 * sweep.effort) / 1e9 / thread_count(),
        bytes=8 * sweep.peak * min(passes.batch_size(sweep), 32 * thread_count()) + 80 * seam,
        order=None,
        visits=sweep.visits * turns,
    )
    return Candidate(figures, run)


def check_by_other_kind(ask: Ask) -> Candidate[Counts] | None:
    """Lists check diagrams, and diagrams check lists."""
    assert ask.first
    if Part.DIAGRAMS in ask.first.rests_on and 0 < ask.first.visits <= _LISTED_VISITS:
        return _check(ask, lambda schedules: choosing.listing(schedules[:1], 1))
    if Part.LISTS in ask.first.rests_on and ask.first.visits <= _LISTED_VISITS / 100:
        return _check(ask, lambda schedules: choosing.by_diagrams(schedules, 1))
    return None


def check(ask: Ask) -> Candidate[Counts] | None:
    """In another order."""
    first, limbs = ask.first, planes_for(ask.modulus or 1)

    def sweep_of(schedules: list[Schedule]) -> Sweep:
        if first and Part.DIAGRAMS in first.rests_on and first.visits > _LISTED_VISITS:
            return choosing.by_diagrams(schedules, limbs, limbs, may_shard=True)
        sweep = choosing.cheapest(schedules, limbs, limbs, may_shard=True)
        # A list takes the order with the longest run, but the first is the least like the count's.
        return choosing.listing(schedules[:1], 1) if isinstance(sweep, ListSweep) else sweep

    return _check(ask, sweep_of)


def _check(ask: Ask, sweep_of: Callable[[list[Schedule]], Sweep]) -> Candidate[Counts] | None:
    saved = SavedPass(Store(ask.problem.identity()), "verify-pass")
    if not (schedules := list(schedules_for(ask))):
        return None
    ready = Prepared(
        _begun(ask, saved) if saved.order else sweep_of(schedules), saved, saved, "verify"
    )
    if is_long(ask):
        ready.sweep.find_size()
    return _sharded(ask, ready, halved=False) or _whole(ask, ready)
