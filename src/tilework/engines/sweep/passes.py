"""Counts by a sweep. A *pass* takes one vector, for a batch of moduli, through every slice."""

import functools
from collections.abc import Callable, Iterator, Sequence

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD
from tilework.cover.counters import Counters
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.choosing import AnyTransition, Sweep, cheapest
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.diagram_sweep import DiagramSweep
from tilework.engines.sweep.profile_list import ProfileList
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.vector import Vector
from tilework.errors import LimitError
from tilework.native.simd import LOG_CEILING, LOG_UNIT
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots, job_memory

Pass = Callable[[list[int]], Rows]
_BATCH_BYTES = 1 << 28  # more moduli at once gain nothing once the vectors are this large


def batch_size(sweep: Sweep) -> int:
    """How many moduli go through at once."""
    return max(int(min(job_memory() / 3, _BATCH_BYTES) / (8 * sweep.peak)), 1)


def bits_of(logarithm: int) -> int:
    if logarithm >= LOG_CEILING:
        raise LimitError("the count has too many digits for the sweep", "use {mod}")
    return logarithm // LOG_UNIT + 1


def read(vector: Vector, profiles: Diagram | ProfileList, counters: Counters) -> Rows:
    """The totals that end flush here, for each modulus; or a bound on their bits."""
    found = {t: vector.at(rank) for t, rank in profiles.flush.items() if counters.accepts(t)}
    if not vector.moduli:
        bits = max((bits_of(logarithm) for (logarithm,) in found.values()), default=0)
        return [[bits + max(len(found) - 1, 0).bit_length()]]
    return [
        counters.totals({tally: residues[plane] for tally, residues in found.items()}, modulus)
        for plane, modulus in enumerate(vector.moduli)
    ]


def count(
    sweep: Sweep, modulus: int | None, ledger: Ledger, saved: SavedPass, alone: Pass | None = None
) -> list[int]:
    """`alone` is another way to make a pass. It is run from here, on one modulus at a time."""
    if isinstance(sweep, DiagramSweep) and not sweep.last.flush:
        return [0]
    if cluster_slots():
        run = functools.partial(count_pass, sweep.schedule, None, True)
    else:
        run = functools.partial(count_pass, sweep, saved, not modulus)
    work = ModularWork(
        alone or run,
        1 if alone else batch_size(sweep),
        ledger=ledger,
        key="mod {:#x}",
        begun=saved.moduli,
        local=bool(alone),
        on_saved=saved.finish,
    )
    return _answer(work, sweep, modulus)


def _answer(work: ModularWork, sweep: Sweep, modulus: int | None) -> list[int]:
    """Limbs cannot be weighed, so then a large modulus takes the exact count."""
    if modulus and modulus >= WORD and sweep.schedule.weights:
        return [total % modulus for total in work.exactly()]
    return work.answer(modulus)


def terms(
    sweep: Sweep,
    lengths: Sequence[int],
    modulus: int | None,
    ledger: Ledger,
    alone: Pass | None = None,
) -> list[int]:
    """The count after each of some numbers of slices, which rise."""
    run = functools.partial(_terms_pass, sweep.schedule if cluster_slots() else sweep, lengths)
    work = ModularWork(
        alone or run, 1 if alone else batch_size(sweep), ledger=ledger, local=bool(alone)
    )
    return _answer(work, sweep, modulus)


def at_hand(source: Sweep | Schedule, planes: int) -> Sweep:
    """A cluster's worker is sent the schedule alone."""
    return _followed(source, max(planes, 1)) if isinstance(source, Schedule) else source


@functools.lru_cache(maxsize=1)
def _followed(schedule: Schedule, planes: int) -> Sweep:
    return cheapest([schedule], planes)


def count_pass(
    source: Sweep | Schedule, saved: SavedPass | None, keep_plans: bool, moduli: list[int]
) -> Rows:
    sweep = at_hand(source, len(moduli))
    vector = sweep.vector(moduli)
    start = saved.resume(sweep, vector) if saved else 0
    work, profiles = (
        sweep.work * start / max(sweep.schedule.length, 1) if start else 0.0,
        sweep.first,
    )
    transitions: Iterator[AnyTransition] = sweep.transitions(start)
    for position, transition in enumerate(transitions, start + 1):
        transition.cross(vector, keep_plans)
        work, profiles = work + transition.work, transition.exit
        if saved and position < sweep.schedule.length and saved.store.due:
            saved.save(sweep, position, profiles, vector)
        tick("counting", min(work / sweep.work, 1))
    return read(vector, profiles, sweep.counters)


def _terms_pass(source: Sweep | Schedule, lengths: Sequence[int], moduli: list[int]) -> Rows:
    sweep = at_hand(source, len(moduli))
    transitions: Iterator[AnyTransition] = sweep.transitions()
    vector, profiles, done = sweep.vector(moduli), sweep.first, 0
    rows: Rows = [[] for _ in moduli or [0]]
    for length in lengths:
        while done < length:
            transition = next(transitions)
            transition.cross(vector)
            profiles, done = transition.exit, done + 1
            tick("counting", done / lengths[-1])
        for row, totals in zip(rows, read(vector, profiles, sweep.counters), strict=True):
            row += totals
    return rows
