"""A sweep whose vector does not fit in one place.

Within a *leg*, which is some cells of a slice, profiles with different passive keys never mix. So
the vector is cut into shards by those keys, and cut again by others before the next leg.
"""

import functools

from tilework.arithmetic.exact import Rows
from tilework.engines.sweep.costs import Cost
from tilework.engines.sweep.passes import Finish, Pass
from tilework.engines.sweep.plans.sweep import DiagramSweep, Transition
from tilework.engines.sweep.room import shard_bytes
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.shards.legs import Leg, legs_of
from tilework.engines.sweep.shards.tasks import Summing
from tilework.engines.sweep.shards.vector import ShardedVector
from tilework.engines.sweep.sums import Sum
from tilework.runtime.cluster import SPILL_SHARE
from tilework.runtime.limits import memory_limit, running_threads, weakly
from tilework.runtime.settings import current
from tilework.runtime.team import Team, with_team
from tilework.runtime.workers import WORKER_BYTES, cluster_slots, job_memory, workers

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
        self._legs = functools.cache(weakly(self._cut))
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
    def disk_bytes(self) -> float:
        return max(self.held_bytes - self._kept * self.slots, 0)

    def cost(self, whole: Cost) -> Cost:
        """For all passes. Each machine is taken to have as many cores as this one."""
        machines, here = len({worker["host"] for worker in workers().values()}), running_threads()
        cores = min(self.slots, here * machines) if machines else here
        moving = self._exchanged / self.limbs * self.sweep.planes * _BYTE_NANOSECONDS
        # A checkpoint passes through the client a shard at a time.
        size = 2 * shard_bytes() if current().client else self.worker_bytes
        return Cost(whole.serial, (whole.parallel + moving) * here / cores, size)

    def passing(self, summed: Sum, finish: Finish, saved: SavedPass | None) -> Rows:
        """When a worker is lost, the pass starts again from its checkpoint."""

        def work(team: Team) -> Rows:
            summing = Summing(summed, self.sweep.schedule.weights, self.sweep.counters)
            vector = ShardedVector(team, summing, self.together, self.legs, self.sweep.first, {})
            return finish(Pass(self.sweep, vector, saved))

        def go_back() -> int:
            if saved:
                saved.reload()
            return saved.position(self.sweep, list(summed.moduli)) if saved else 0

        return with_team(work, self.disk_bytes, go_back)
