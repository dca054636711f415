"""The choice of an order, and of diagrams or lists, by following the diagrams a little way.

It is private to the sweep. Everything else takes what `offers.py` makes of it.
"""

import math
import time
from collections.abc import Iterable
from itertools import chain

from tilework.cover.schedule import Schedule, merged_runs
from tilework.engines.sweep.costs import MODEL
from tilework.engines.sweep.lists.profiles import Frame
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.needs import Needs
from tilework.engines.sweep.plans import rounding
from tilework.engines.sweep.plans.sweep import DiagramSweep
from tilework.engines.sweep.room import NARROWER, has_shards, sharded_room, whole_room
from tilework.errors import LimitError, Refusal, TooLarge
from tilework.runtime import machine
from tilework.runtime.limits import memory_limit, show_bytes
from tilework.runtime.workers import job_memory

_ESTIMATE_SECONDS = 1.5


def cheapest(schedules: Iterable[Schedule], needs: Needs) -> DiagramSweep | ListSweep:
    """The sweep that fits in memory and costs least, or the one that a checkpoint has begun."""
    if needs.kind == "lists":
        return listing(schedules, needs)
    sweeps = (DiagramSweep(schedule, needs.planes, needs.endless) for schedule in schedules)
    if needs.kind == "diagrams" and not needs.saved:
        return by_diagrams(sweeps, needs)
    trials = list(sweeps)
    sweep, may_round = max(trials, key=lambda one: _longest_run(one.schedule)), needs.may_round
    if needs.saved:
        rounded = may_round and rounding.rounded_up(sweep, whole_room(needs.limbs))
        if rounded and needs.saved.position(rounded, needs.saved.moduli):
            return rounded
    elif Frame(sweep.schedule).usable:
        room = _room(needs)
        for _ in sweep.progress:
            if sweep.peak > room or _is_hopeless(sweep):
                break
            is_irregular = _is_irregular(sweep, needs.whole)
            if may_round and (is_irregular or sweep.widest > rounding.LEAST_NODES):
                if rounded := rounding.rounded_up(sweep, whole_room(needs.limbs)):
                    return rounded
                may_round = False
            if is_irregular:
                return listing([sweep.schedule], needs)
    return by_diagrams(trials, needs)


def _room(needs: Needs) -> float:
    return (sharded_room if needs.may_shard and has_shards() else whole_room)(needs.limbs)


def _is_irregular(sweep: DiagramSweep, whole: bool) -> bool:
    """Whether a list is quicker. Plans cost by the node, and lists by the profile."""
    evidence = sweep.node_effort / MODEL.least_evidence
    least = 1 if sweep.cycles else MODEL.first_slice_evidence
    if sweep.widest < MODEL.least_nodes or evidence < least:
        return False
    ratio = MODEL.profiles_a_node(evidence)
    ratio *= MODEL.wide_factor if sweep.span > MODEL.wide_span else 1
    if evidence > MODEL.late_evidence and len(sweep.cycles) > 4 and sweep.peak < MODEL.quick_list:
        ratio = max(ratio, MODEL.late_profiles)
    # Conditions hide dead profiles. With none at all, a whole sweep must keep every profile.
    if sweep.schedule.has_conditions or (whole and not sweep.schedule.has_dead_ends):
        ratio /= MODEL.no_pruning_factor
    return _is_too_wide(sweep) or bool(sweep.distinct_visits < sweep.node_effort * ratio)


def _is_too_wide(sweep: DiagramSweep) -> bool:
    """Where the diagram grows as fast as the profiles, reaching the memory limit takes minutes."""
    return sweep.cell_effort > max(MODEL.slowest_cell, memory_limit() / 40)


def _is_hopeless(sweep: DiagramSweep) -> bool:
    """Whether the first slice is multiplying its profiles at a rate that no list could follow."""
    if sweep.cycles or sweep.node_effort < MODEL.late_evidence * MODEL.least_evidence:
        return False
    digits = math.log10(sweep.peak) * len(sweep.schedule.runs[0][0].steps) / sweep.cells
    return digits > MODEL.hopeless_digits


def _longest_run(schedule: Schedule) -> int:
    return max(n for _, n in merged_runs((slice_.structure, n) for slice_, n in schedule.runs))


def listing(schedules: Iterable[Schedule], needs: Needs) -> ListSweep:
    """In the order with the longest run of equal slices: those share their tables and graphs."""
    schedule = max(schedules, key=_longest_run)
    return ListSweep(schedule, needs.planes, needs.endless, needs.whole, needs.budget)


def by_diagrams(trials: Iterable[DiagramSweep], needs: Needs) -> DiagramSweep:
    """Later sweeps are followed only while that is cheap beside the count itself."""
    best: DiagramSweep | None = None
    room, too_large, refusal, spent = _room(needs), list[DiagramSweep](), None, 0.0
    for sweep in trials:
        with Refusal() as refused:
            for _ in chain([None], sweep.progress):
                if sweep.peak > room:
                    too_large.append(sweep)
                    break
                _require_regular(sweep)
                if best and _is_beaten(sweep, best, spent):
                    break
            else:
                best = sweep
        refusal = refused.error or refusal
        spent += 0 if sweep is best else sweep.effort
        if best and best.nanoseconds < max(spent / MODEL.trial_share, MODEL.quick_sweep):
            break
    if best:
        return best
    raise _out_of_memory(too_large, needs) if too_large or not refusal else refusal


def _require_regular(sweep: DiagramSweep) -> None:
    if _is_too_wide(sweep):
        limit = show_bytes(memory_limit())
        cause = f"the profiles are too irregular to plan for, and too many to list, in {limit}"
        raise TooLarge(f"{cause} of memory", NARROWER)


def _is_beaten(sweep: DiagramSweep, best: DiagramSweep, spent: float) -> bool:
    is_worse = sweep.nanoseconds >= best.nanoseconds or sweep.peak > 4 * best.peak
    return is_worse or spent + sweep.effort > best.nanoseconds * MODEL.trial_share


def _out_of_memory(sweeps: list[DiagramSweep], needs: Needs) -> LimitError:
    """Follow each sweep a little further, to say how much memory would do."""
    estimates, limbs = [], needs.limbs
    for sweep in sweeps:
        stop, word = time.monotonic() + _ESTIMATE_SECONDS / len(sweeps), "at least"
        with Refusal():
            if all(time.monotonic() < stop for _ in sweep.progress):
                word = "about"
        estimates.append((sweep.peak, word))
    peak, word = min(estimates, default=(math.inf, ""))
    limit, advice = show_bytes(job_memory()), [NARROWER]
    if job_memory() < memory_limit():
        advice.append("larger workers")
    elif 8 * limbs * peak < machine.free_bytes():
        advice.append("a higher {memory}")
    if needs.may_shard and has_shards():
        limit += f", or {show_bytes(8 * limbs * sharded_room(limbs))} in shards"
    elif needs.may_shard and peak <= sharded_room(limbs):
        advice.append("name a folder with {spill} to use the disk")
    cause = f"the sweep would need {word} {show_bytes(8 * limbs * peak)} of memory for {peak:.3g}"
    error = TooLarge(f"{cause} profiles, and the limit is {limit}", ", or ".join(advice))
    return error.by(peak / _room(needs))
