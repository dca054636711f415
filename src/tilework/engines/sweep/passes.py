"""Counts by a sweep. A *pass* takes one vector, for a batch of moduli, through every slice."""

import functools
import itertools
from collections.abc import Callable, Sequence

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.choosing import cheapest
from tilework.engines.sweep.protocol import Profiles, Sweep, Transition
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import modulo
from tilework.engines.sweep.vector import Vector, bits_of
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots, job_memory

Other = Callable[[list[int]], Rows] | None  # a pass that takes one modulus, and runs from here
_BATCH_BYTES = 1 << 28  # more moduli at once gain nothing once the vectors are this large


class Pass:
    """The forward loop. It starts from a checkpoint, if there is one for it."""

    def __init__(
        self, sweep: Sweep, vector: Vector, saved: SavedPass | None = None, again: bool = True
    ) -> None:
        """With `again`, other passes will follow."""
        self.sweep, self.vector, self._saved, self._again = sweep, vector, saved, again
        self.position = saved.resume(sweep, vector) if saved else 0
        if not self.position and vector.size < sweep.first.size:
            vector.pad(int(sweep.first.size))
        self.profiles: Profiles = sweep.first
        self._ahead = sweep.transitions(self.position)
        self._work = sweep.work * self.position / sweep.schedule.length if self.position else 0.0

    def advance(
        self, end: int | None = None, before: Callable[[Transition], None] | None = None
    ) -> "Pass":
        """Go on until `end` slices are done, or all. `before` is called for each."""
        sweep, saved = self.sweep, self._saved
        for transition in itertools.islice(self._ahead, end and end - self.position):
            if before:
                before(transition)
            transition.cross(self.vector, self._again)
            self.position, self.profiles = self.position + 1, transition.exit
            self._work += transition.work
            if saved and self.position < sweep.schedule.length and saved.store.due:
                arrays = self.profiles.arrays() | {"counts": self.vector.counts}
                saved.save(sweep, self.position, self.vector.moduli, arrays)
            tick("counting", min(self._work / sweep.work, 1))
        return self

    def totals(self) -> Rows:
        """Of the profiles that end flush here."""
        return self.vector.totals(self.profiles.flush, self.sweep.counters)


def batch_size(sweep: Sweep) -> int:
    """How many moduli go through at once."""
    return max(int(min(job_memory() / 3, _BATCH_BYTES) / (8 * sweep.peak)), 1)


def count(
    sweep: Sweep, modulus: int | None, ledger: Ledger, saved: SavedPass, other: Other = None
) -> list[int]:
    if not sweep.may_end:
        return [0]
    run = functools.partial(
        count_pass, sendable(sweep), None if cluster_slots() else saved, not modulus
    )
    size = 1 if other else batch_size(sweep)
    work = ModularWork(other or run, size, ledger=ledger, key="mod {:#x}", local=bool(other))
    work.begun, work.on_saved = saved.moduli, saved.finish
    return _answer(work, sweep, modulus)


def _answer(work: ModularWork, sweep: Sweep, modulus: int | None) -> list[int]:
    """Limbs cannot be weighed, so then a large modulus takes the exact count."""
    if modulus and modulus >= WORD and sweep.schedule.weights:
        return [total % modulus for total in work.exactly()]
    return work.answer(modulus)


def terms(
    sweep: Sweep, lengths: Sequence[int], modulus: int | None, ledger: Ledger, other: Other = None
) -> list[int]:
    """The count after each of some numbers of slices, which rise."""
    run = other or functools.partial(_terms_pass, sendable(sweep), lengths)
    work = ModularWork(run, 1 if other else batch_size(sweep), ledger=ledger, local=bool(other))
    return _answer(work, sweep, modulus)


def sums(sweep: Sweep) -> list[int]:
    """After each slice, the exact sum over all profiles."""

    def run(moduli: list[int]) -> Rows:
        forward, columns = Pass(sweep, sweep.vector(modulo(moduli))), []
        for position in range(1, sweep.schedule.length + 1):
            counts = forward.advance(position).vector.counts
            if moduli:
                columns.append((counts.sum(axis=1) % moduli).tolist())
            else:
                columns.append([bits_of(int(counts.max(initial=0))) + counts.size.bit_length()])
        return list(map(list, zip(*columns, strict=True)))

    return ModularWork(run, batch_size(sweep), local=True).exactly()


def sendable(sweep: Sweep) -> Sweep | Schedule:
    """A cluster's worker is sent the schedule alone."""
    return sweep.schedule if cluster_slots() else sweep


def sweep_from(source: Sweep | Schedule, planes: int) -> Sweep:
    return _followed(source, max(planes, 1)) if isinstance(source, Schedule) else source


@functools.lru_cache(maxsize=1)
def _followed(schedule: Schedule, planes: int) -> Sweep:
    return cheapest([schedule], planes)


def count_pass(
    source: Sweep | Schedule, saved: SavedPass | None, again: bool, moduli: list[int]
) -> Rows:
    sweep = sweep_from(source, len(moduli))
    again = again or sweep is not source  # a worker keeps its sweep for the next job
    return Pass(sweep, sweep.vector(modulo(moduli)), saved, again).advance().totals()


def _terms_pass(source: Sweep | Schedule, lengths: Sequence[int], moduli: list[int]) -> Rows:
    sweep = sweep_from(source, len(moduli))
    forward = Pass(sweep, sweep.vector(modulo(moduli)))
    totals = [forward.advance(length).totals() for length in lengths]
    return [list(itertools.chain(*rows)) for rows in zip(*totals, strict=True)]
