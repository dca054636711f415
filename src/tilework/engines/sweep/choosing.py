"""The choice of an order, and of diagrams or lists, by following the diagrams a little way."""

import math
import time
from collections.abc import Iterable, Iterator
from itertools import chain

from tilework.cover.schedule import Schedule, merged_runs
from tilework.engines.sweep.diagrams import rounding
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.sweep import DiagramSweep
from tilework.engines.sweep.lists.profiles import Frame
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.protocol import Sweep
from tilework.engines.sweep.room import has_shards, sharded_room, whole_room
from tilework.engines.sweep.vector import NARROWER
from tilework.errors import LimitError, Refusal, TooLarge
from tilework.runtime import machine
from tilework.runtime.limits import memory_limit, show_bytes
from tilework.runtime.workers import job_memory

_TRIAL_SHARE = 0.4  # of the best sweep's cost, which may go on trying others
_ESTIMATE_SECONDS = 1.5
_LEAST_NODES = 300
_QUICK_LIST = 5e6  # profiles; a longer list costs more for each
_LEAST_EVIDENCE = 1.5e6  # nanoseconds spent on nodes


def cheapest(
    schedules: Iterable[Schedule],
    planes: float,
    limbs: int = 1,
    endless: bool = False,
    whole: bool = False,
    may_shard: bool = False,
    may_round: bool = False,
) -> Sweep:
    """The sweep that fits in memory and costs least, for about `planes` passes in all.

    With `may_shard`, the caller can run one that fits only in shards. With `may_round`, it
    only counts, so the sweep may hold profiles that cannot be reached.
    """
    trials = list(_trials(schedules, planes, endless))
    sweep, progress = max(trials, key=lambda trial: _longest_run(trial[0].schedule))
    if Frame(sweep.schedule).usable:
        room = _room(limbs, may_shard)
        for _ in progress:
            if sweep.peak > room or _is_hopeless(sweep):
                break
            is_irregular = _is_irregular(sweep, whole)
            if may_round and (is_irregular or sweep.widest > rounding.LEAST_NODES):
                if rounded := rounding.rounded_up(sweep, progress, whole_room(limbs)):
                    return rounded
                may_round = False
            if is_irregular:
                return ListSweep(sweep.schedule, planes, endless, whole)
    return _cheapest_of(trials, limbs, may_shard)


def _room(limbs: int, may_shard: bool) -> float:
    return sharded_room(limbs) if may_shard and has_shards() else whole_room(limbs)


def _is_irregular(sweep: DiagramSweep, whole: bool) -> bool:
    """Plans cost by the node, and lists by the profile. The constants are fitted to measurements.

    Early diagrams hold few profiles however regular they are, so it takes more to judge them.
    """
    evidence = sweep.node_effort / _LEAST_EVIDENCE
    if sweep.widest < _LEAST_NODES or evidence < (1 if sweep.cycles else 30):
        return False
    # Where the moves span most of the front, a plan has no passive keys to serve many profiles by.
    ratio = min(0.8 * evidence**0.7, 5) * (15 if sweep.span > 0.7 else 1)
    if evidence > 10 and len(sweep.cycles) > 4 and sweep.peak < _QUICK_LIST:
        ratio = max(ratio, 10)  # by now most of the growth is over, so no huge list can come
    # Lists gain by dropping dead profiles, which conditions hide. With none to drop, as in a
    # packing, a whole sweep must list and keep every profile of every slice.
    if sweep.schedule.has_conditions or (whole and not sweep.schedule.has_dead_ends):
        ratio /= 40
    return _is_too_wide(sweep) or bool(sweep.distinct_visits < sweep.node_effort * ratio)


def _is_too_wide(sweep: DiagramSweep) -> bool:
    """Where the diagram grows as fast as the profiles, reaching the memory limit takes minutes."""
    return sweep.cell_effort > max(2e8, memory_limit() / 40)


def _is_hopeless(sweep: DiagramSweep) -> bool:
    """Whether the first slice is multiplying its profiles at a rate that no list could follow."""
    if sweep.cycles or sweep.node_effort < 10 * _LEAST_EVIDENCE:
        return False
    return math.log10(sweep.peak) * len(sweep.schedule.runs[0][0].steps) > 13 * sweep.cells


def _longest_run(schedule: Schedule) -> int:
    return max(n for _, n in merged_runs((slice_.structure, n) for slice_, n in schedule.runs))


def listing(
    schedules: Iterable[Schedule], planes: float, endless: bool = False, whole: bool = False
) -> ListSweep:
    """In the order with the longest run of equal slices: those share their tables and graphs."""
    return ListSweep(max(schedules, key=_longest_run), planes, endless, whole)


def by_diagrams(
    schedules: Iterable[Schedule],
    planes: float,
    limbs: int = 1,
    endless: bool = False,
    start: Diagram | None = None,
    may_shard: bool = False,
) -> DiagramSweep:
    return _cheapest_of(_trials(schedules, planes, endless, start), limbs, may_shard)


Trial = tuple[DiagramSweep, Iterator[None]]


def _trials(
    schedules: Iterable[Schedule], planes: float, endless: bool, start: Diagram | None = None
) -> Iterator[Trial]:
    for schedule in schedules:
        sweep = DiagramSweep(schedule, planes, endless, start)
        yield sweep, sweep.follow()


def _cheapest_of(trials: Iterable[Trial], limbs: int, may_shard: bool) -> DiagramSweep:
    """Later schedules are followed only while that is cheap beside the count itself."""
    room = _room(limbs, may_shard)
    best: DiagramSweep | None = None
    too_large: list[Trial] = []
    refusal, spent = None, 0.0
    for sweep, progress in trials:
        with Refusal() as refused:
            for _ in chain([None], progress):
                if sweep.peak > room:
                    too_large.append((sweep, progress))
                    break
                _require_regular(sweep)
                if best and _is_beaten(sweep, best, spent):
                    break
            else:
                best = sweep
        refusal = refused.error or refusal
        if sweep is not best:
            spent += sweep.effort
        if best and (spent > best.nanoseconds * _TRIAL_SHARE or best.nanoseconds < 2e7):
            break
    if best:
        return best
    raise _out_of_memory(too_large, limbs, may_shard) if too_large or not refusal else refusal


def _require_regular(sweep: DiagramSweep) -> None:
    if _is_too_wide(sweep):
        limit = show_bytes(memory_limit())
        cause = f"the profiles are too irregular to plan for, and too many to list, in {limit}"
        raise TooLarge(f"{cause} of memory", NARROWER)


def _is_beaten(sweep: DiagramSweep, best: DiagramSweep, spent: float) -> bool:
    is_worse = sweep.nanoseconds >= best.nanoseconds or sweep.peak > 4 * best.peak
    return is_worse or spent + sweep.effort > best.nanoseconds * _TRIAL_SHARE


def _out_of_memory(sweeps: list[Trial], limbs: int, may_shard: bool) -> LimitError:
    """Follow each sweep a little further, to say how much memory would do."""
    estimates = []
    for sweep, progress in sweeps:
        stop, word = time.monotonic() + _ESTIMATE_SECONDS / len(sweeps), "at least"
        with Refusal():
            if all(time.monotonic() < stop for _ in progress):
                word = "about"
        estimates.append((sweep.peak, word))
    peak, word = min(estimates, default=(math.inf, ""))
    limit = show_bytes(job_memory())
    advice = [NARROWER]
    if job_memory() < memory_limit():
        advice.append("larger workers")
    elif 8 * limbs * peak < machine.free_bytes():
        advice.append("a higher {memory}")
    if may_shard and has_shards():
        limit += f", or {show_bytes(8 * limbs * sharded_room(limbs))} in shards"
    elif may_shard and peak <= sharded_room(limbs):
        advice.append("name a folder with {spill} to use the disk")
    return TooLarge(
        f"the sweep would need {word} {show_bytes(8 * limbs * peak)} of memory for {peak:.3g} "
        f"profiles, and the limit is {limit}",
        ", or ".join(advice),
    )
