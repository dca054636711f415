"""The one forward loop. A *pass* takes one vector, for a batch of moduli, through every slice."""

import functools
import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.engines.sweep.protocol import Profiles, Sweep, Transition, Vector
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import bits_of, modulo
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots, job_memory

_BATCH_BYTES = 1 << 28  # more moduli at once gain nothing once the vectors are this large
_RUN_NANOSECONDS = 1e8  # of the equal slices that are crossed at once
_local = threading.local()


class Pass:
    """It starts from a checkpoint, if there is one for it."""

    def __init__(self, sweep: Sweep, vector: Vector, saved: SavedPass | None = None) -> None:
        self.sweep, self.vector, self._saved = sweep, vector, saved
        self.position, counts = saved.claim(sweep, list(vector.summed.moduli)) if saved else (0, {})
        vector.begin(sweep, self.position, counts)
        self.profiles: Profiles = sweep.first
        self._cycles, self._left = sweep.cycles_from(self.position), 0
        self._work = sweep.work * self.position / sweep.schedule.length if self.position else 0.0

    def advance(self, end: int | None = None) -> "Pass":
        """Go on until `end` slices are done, or all."""
        sweep, saved = self.sweep, self._saved
        end = sweep.schedule.length if end is None else end
        while self.position < end:
            is_due = saved and saved.store.due
            transitions, rounds = self._next(1 if is_due else end - self.position)
            self.vector.cross(transitions, rounds)
            self.position += len(transitions) * rounds
            self.profiles = transitions[-1].exit
            self._work += rounds * sum(transition.work for transition in transitions)
            if saved and self.position < sweep.schedule.length and saved.store.due:
                saved.save(sweep, self.position, self.profiles, self.vector)
            tick("counting", min(self._work / sweep.work, 1))
        return self

    def _next(self, most: int) -> tuple[Sequence[Transition], int]:
        """Up to so many slices: some whole rounds of a cycle, or else one."""
        if not self._left:
            self._cycle, rounds = next(self._cycles)
            self._left = len(self._cycle) * rounds
            time = len(self.vector.summed.words) * sum(one.nanoseconds for one in self._cycle)
            self._most_rounds = math.floor(_RUN_NANOSECONDS / time)
        cycle, at = self._cycle, -self._left % len(self._cycle)
        rounds = 0 if at else min(min(self._left, most) // len(cycle), self._most_rounds)
        self._left -= len(cycle) * rounds if rounds > 1 else 1
        return (cycle, rounds) if rounds > 1 else (cycle[at : at + 1], 1)

    def totals(self) -> Rows:
        """Of the profiles that end flush here."""
        return self.vector.totals(self.profiles, self.sweep.counters)


Finish = Callable[[Pass], Rows]  # which takes a pass on, and reads it


def batch_size(sweep: Sweep) -> int:
    """How many moduli go through at once."""
    return max(int(min(job_memory() / 3, _BATCH_BYTES) / (8 * sweep.peak)), 1)


def sums(sweep: Sweep) -> list[int]:
    """After each slice, the exact sum over all profiles."""

    def run(moduli: list[int]) -> Rows:
        forward, columns = Pass(sweep, vector := sweep.vector(modulo(moduli))), []
        for position in range(1, sweep.schedule.length + 1):
            forward.advance(position)
            if moduli:
                columns.append(list(map(int.__mod__, vector.sums(), moduli)))
            else:
                columns.append([bits_of(vector.greatest()) + vector.size.bit_length()])
        return list(map(list, zip(*columns, strict=True)))

    return ModularWork(run, batch_size(sweep), local=True).exactly()


def sendable(sweep: Sweep) -> Callable[[], Sweep]:
    """What gives this sweep to a job. A cluster's worker is sent the choice, and makes it again."""
    remade = functools.partial(_remade, type(sweep), sweep.recipe)
    return remade if cluster_slots() else lambda: sweep


def _remade(kind: Callable[..., Sweep], recipe: tuple[Any, ...]) -> Sweep:
    """Each of a worker's threads keeps its last one, for the next job."""
    if getattr(_local, "choice", None) != (kind, recipe):
        _local.choice, _local.sweep = None, kind(*recipe)
        _local.sweep.find_size()
        _local.choice = kind, recipe
    return _local.sweep  # type: ignore[no-any-return]
