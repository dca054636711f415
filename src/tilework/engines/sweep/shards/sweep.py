"""A sweep whose vector does not fit in one place.

Within a *leg*, which is some cells of a slice, profiles with different passive keys never mix. So
the vector is cut into shards by those keys, and cut again by others before the next leg.
"""

import functools
import itertools
from collections.abc import Callable, Sequence

from tilework.arithmetic.exact import Rows
from tilework.engines.sweep import halves
from tilework.engines.sweep.diagrams.sweep import DiagramSweep, Transition
from tilework.engines.sweep.room import TASK_BYTES, shard_bytes
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.shards.legs import Leg, legs_of
from tilework.engines.sweep.shards.tasks import Summing
from tilework.engines.sweep.shards.vector import ShardedVector
from tilework.runtime.checkpoint import Saved, Store
from tilework.runtime.cluster import SPILL_SHARE
from tilework.runtime.limits import memory_limit, thread_count, tick
from tilework.runtime.settings import current
from tilework.runtime.team import Team, with_team
from tilework.runtime.workers import WORKER_BYTES, cluster_slots, job_memory, workers

REMEMBERED_TASKS = 100_000  # past this, the shards go round by the client to spare the scheduler
_LEAST_SHARD = 10**6  # profiles; smaller ones are not worth a task, unless memory is short
_BYTE_NANOSECONDS = 4  # on one core, to cut, send and join


class ShardedSweep:
    def __init__(self, sweep: DiagramSweep, limbs: int, halved: bool = False) -> None:
        """With `halved`, the schedule must be one that `halves.py` applies to."""
        self.sweep, self.limbs, self.halved = sweep, limbs, halved
        self.slots, self.worker_count = max(cluster_slots(), 1), max(len(workers()), 1)
        self._room = shard_bytes() / (4 * limbs)
        # What a job's share of memory holds of results, before Dask spills them.
        self._kept = job_memory() / 2 if current().client else SPILL_SHARE * memory_limit()
        self.together = max(int(0.75 * self._kept / shard_bytes()), 1)
        self._legs = functools.cache(self._cut)
        self.shards, self.slice_bytes, self._exchanged = 1, 0.0, 0.0  # the most; a whole pass
        for cycle, repeats in sweep.cycles:
            for legs in map(self.legs, cycle):
                size = 4 * limbs * sum(part.size for leg in legs for part in leg.entries.values())
                self.shards = max(self.shards, *(len(leg.entries) for leg in legs))
                self.slice_bytes = max(self.slice_bytes, size)
                self._exchanged += size * min(repeats, 10**100)

    def legs(self, transition: Transition) -> list[Leg]:
        return self._legs(transition.twin or transition)

    def _cut(self, transition: Transition) -> list[Leg]:
        shared_out = max(self.sweep.peak / self.slots, _LEAST_SHARD)
        return legs_of(transition, min(self._room, shared_out))

    @property
    def held_bytes(self) -> float:
        """At most: the pieces before an exchange and their copies after it, and the other half."""
        return (12 if self.halved else 8) * self.limbs * self.sweep.peak

    @property
    def worker_bytes(self) -> float:
        """Dask spills what would pass a worker's share."""
        jobs = self.slots / self.worker_count
        wanted = self.held_bytes / self.worker_count + 4 * shard_bytes() * jobs
        if not current().client:
            return min(wanted, self._kept + 5 * shard_bytes())
        return min(wanted, job_memory() * jobs) + WORKER_BYTES

    @property
    def client_bytes(self) -> float:
        """A checkpoint passes through the client a shard at a time."""
        return 2 * shard_bytes()

    @property
    def disk_bytes(self) -> float:
        return max(self.held_bytes - self._kept * self.slots, 0)

    @property
    def seconds(self) -> float:
        """For all passes. Each machine is taken to have as many cores as this one."""
        machines = len({worker["host"] for worker in workers().values()})
        cores = min(self.slots, thread_count() * machines) if machines else thread_count()
        moving = self._exchanged / self.limbs * self.sweep.planes * _BYTE_NANOSECONDS
        return (self.sweep.nanoseconds + moving) / 1e9 / cores * (0.55 if self.halved else 1)

    def count(self, saved: SavedPass, moduli: list[int]) -> Rows:
        """One pass, as `ModularWork` asks for it."""
        return self._run(saved, moduli, _Pass.count)

    def terms(self, lengths: Sequence[int], moduli: list[int]) -> Rows:
        return self._run(SavedPass(Store(""), ""), moduli, lambda vector: vector.terms(lengths))

    def _run(self, saved: SavedPass, moduli: list[int], work: Callable[["_Pass"], Rows]) -> Rows:
        def go_back() -> int:
            saved.reload()
            return saved.position(self.sweep, moduli)

        return with_team(
            lambda team: work(_Pass(self, team, saved, moduli)), self.disk_bytes, go_back
        )


class _Pass:
    """It starts from the checkpoint, if there is one."""

    def __init__(
        self, sharded: ShardedSweep, team: Team, saved: SavedPass, moduli: list[int]
    ) -> None:
        self.sharded, self.sweep, self.saved, self.moduli = sharded, sharded.sweep, saved, moduli
        summing = Summing(moduli, self.sweep.schedule.weights, self.sweep.counters)
        self.position, counts = saved.claim(self.sweep, moduli)
        self.transitions = self.sweep.transitions(self.position)
        first = next(self.sweep.transitions(self.position))
        self.vector = ShardedVector(team, summing, sharded.together, first.entry, {})
        self.vector.load(counts or {(): summing.vector().counts}, sharded.legs(first)[0])

    def _cross(self, transition: Transition) -> None:
        self.vector.cross(transition, self.sharded.legs(transition))

    def _walk(self, until: int, end: int) -> None:
        vector, team = self.vector, self.vector.team
        while self.position < until:
            self._cross(next(self.transitions))
            self.position += 1
            if self.position < self.sweep.schedule.length and self.saved.store.due:
                counts = vector.remote_counts()
                shards = {f"shard {at}": remote for at, remote in enumerate(counts.values())}
                arrays: Saved = {**vector.profiles.arrays(), **shards}
                self.saved.save(self.sweep, self.position, self.moduli, arrays, shards=list(counts))
            if team.tasks > min(REMEMBERED_TASKS, memory_limit() / 10 / TASK_BYTES):
                vector.forget_history()
                team.tasks = 0
            tick("counting", self.position / end)

    def count(self) -> Rows:
        length = self.sweep.schedule.length
        if not (self.sharded.halved and halves.can_finish(self.sweep, self.moduli, self.position)):
            return self.terms([length])
        self._walk(halves.shared_slices(self.sweep), length // 2 + 1)
        near = self.vector.copy()
        for transition in halves.last_transitions(self.sweep, self.transitions):
            self._cross(transition)
        return [[near.dot(self.vector) % self.moduli[0]]]

    def terms(self, lengths: Sequence[int]) -> Rows:
        found = []
        for length in lengths:
            self._walk(length, lengths[-1])
            found.append(self.vector.read())
        return [list(itertools.chain(*rows)) for rows in zip(*found, strict=True)]
