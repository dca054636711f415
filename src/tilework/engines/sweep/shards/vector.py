"""A vector whose shards lie on Dask workers. Dask moves the pieces, and spills them to disk."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.cover.counters import Counters
from tilework.engines.sweep.diagrams import patterns as shards
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.patterns import Shard, agreeing, overlap
from tilework.engines.sweep.plans.sweep import Transition
from tilework.engines.sweep.protocol import Pattern, Profiles, Sweep, in_turn
from tilework.engines.sweep.room import TASK_BYTES
from tilework.engines.sweep.shards import tasks
from tilework.engines.sweep.shards.legs import Leg
from tilework.engines.sweep.shards.tasks import Cells, Summing
from tilework.runtime.checkpoint import Remote, Saved
from tilework.runtime.limits import memory_limit
from tilework.runtime.team import Future, Team

REMEMBERED_TASKS = 100_000  # past this, the shards go round by the client to spare the scheduler
Pieces = dict[Pattern, tuple[list[Pattern], list[Future]]]  # for each shard to be made


class Held(NamedTuple):
    worker: int
    future: Future  # of a Shard


@dataclass
class ShardedVector:
    team: Team
    summing: Summing
    together: int  # how many shards one task may cut; Dask spends milliseconds on each task
    legs: Callable[[Transition], list[Leg]]
    profiles: Diagram
    held: dict[Pattern, Held]

    def __post_init__(self) -> None:
        self.summed = self.summing.summed

    def copy(self) -> Self:
        """Shards never change, so the two share them."""
        return replace(self, held=dict(self.held))

    def _agreeing(self, pattern: Pattern) -> Diagram:
        return agreeing(self.profiles, pattern, self.summing.counters)

    def _dealt(self, sizes: dict[Pattern, float]) -> dict[Pattern, int]:
        """A worker for each shard: the largest first, each to the one that has least."""
        loads, places = [0.0] * self.team.size, {}
        for pattern in sorted(sizes, key=lambda key: -sizes[key]):
            places[pattern] = loads.index(min(loads))
            loads[places[pattern]] += sizes[pattern]
        return places

    def begin(self, sweep: Sweep, position: int, counts: Mapping[Pattern, I32]) -> None:
        """From shards of any size, one at a time, as those of the leg that comes next."""
        first = next(in_turn(sweep.cycles_from(position)))
        self.profiles, leg = first.entry, self.legs(first)[0]
        planes, places = len(self.summed.words), self._dealt(leg.sizes)
        saved = counts or {(): self.summing.vector().read()}
        sources = {
            pattern: Shard(self._agreeing(pattern), counts.reshape(planes, -1))
            for pattern, counts in saved.items()
        }
        for pattern, entry in leg.entries.items():
            pieces = (
                (overlap(pattern, old) or (), shards.take([(source, wanted)])[0])
                for old, source in sources.items()
                if (wanted := overlap(old, pattern)) is not None
            )
            shard = shards.fill(Shard(entry, np.empty((planes, int(entry.size)), np.int32)), pieces)
            self.held[pattern] = Held(places[pattern], self.team.send(places[pattern], shard))

    def _exchange(self, patterns: Iterable[Pattern]) -> Pieces:
        """Cut the shards where they lie. They are let go, so Dask frees each once it is cut."""
        pieces: Pieces = {pattern: ([], []) for pattern in patterns}
        held, self.held = self.held, {}
        for worker in range(self.team.size):
            local = [pattern for pattern in held if held[pattern].worker == worker]
            for first in range(0, len(local), self.together):
                sources = {
                    old: held.pop(old).future for old in local[first : first + self.together]
                }
                self._cut(worker, sources, pieces)
        return pieces

    def _cut(self, worker: int, sources: dict[Pattern, Future], pieces: Pieces) -> None:
        wanted = {new: [overlap(old, new) for old in sources] for new in pieces}
        wanted = {new: row for new, row in wanted.items() if any(part is not None for part in row)}
        take = functools.partial(tasks.take, list(wanted.values()))
        columns = ([future] * len(wanted) for future in sources.values())
        futures = self.team.map(worker, take, range(len(wanted)), *columns)
        for new, future in zip(wanted, futures, strict=True):
            pieces[new][0].extend(
                part for old in sources if (part := overlap(new, old)) is not None
            )
            pieces[new][1].append(future)

    def _start_leg(self, cells: Cells, leg: Leg) -> None:
        places = self._dealt(leg.sizes)
        for pattern, (patterns, pieces) in self._exchange(leg.entries).items():
            cross = functools.partial(tasks.cross, cells, leg.entries[pattern], patterns)
            self.held[pattern] = Held(
                places[pattern], self.team.submit(places[pattern], cross, *pieces)
            )

    def cross(self, transitions: Sequence[Transition], rounds: int = 1) -> None:
        for transition in [*transitions] * rounds:
            self._cross(transition)
            if self.team.tasks > min(REMEMBERED_TASKS, memory_limit() / 10 / TASK_BYTES):
                self._forget_history()

    def _cross(self, transition: Transition) -> None:
        uses = min((transition.twin or transition).uses, 10**6)
        for leg in self.legs(transition):
            self._start_leg(Cells(self.summing, transition.slice_, leg.first, leg.last, uses), leg)
            self.team.wait([shard.future for shard in self.held.values()])
        self.profiles = transition.exit
        self.held = {
            tuple((key - 1, bit) for key, bit in pattern): shard
            for pattern, shard in self.held.items()
        }

    def _forget_history(self) -> None:
        """The scheduler remembers the tasks that led to a result, but none for data sent."""
        for pattern, (worker, future) in self.held.items():
            self.held[pattern] = Held(worker, self.team.send(worker, self.team.fetch(future)))
        self.team.tasks = 0

    def totals(self, profiles: Profiles, counters: Counters) -> Rows:
        """The flush profiles have no key, so one shard has them all."""
        for pattern, (worker, future) in self.held.items():
            if not any(bit for _, bit in pattern):
                read = functools.partial(tasks.read, self.summing)
                rows: Rows = self.team.fetch(self.team.submit(worker, read, future))
                return rows
        return self.summing.vector().totals(profiles, counters)

    def dot(self, profiles: Diagram, other: Self, its_profiles: Diagram) -> list[int]:
        """The other vector is used up."""
        theirs = {key: part for key in self.held if (part := other._agreeing(key)).size}
        sums = []
        for pattern, (patterns, pieces) in other._exchange(theirs).items():
            dot = functools.partial(tasks.dot, self.summing, theirs[pattern], patterns)
            sums.append(
                self.team.submit(self.held[pattern].worker, dot, self.held[pattern].future, *pieces)
            )
        return list(
            map(sum, zip([0] * len(self.summed.moduli), *map(self.team.fetch, sums), strict=True))
        )

    def saved(self) -> tuple[Saved, dict[str, object]]:
        """Each shard is fetched only when it is written."""

        def remote(pattern: Pattern) -> Remote:
            size = len(self.summed.words) * self._agreeing(pattern).size
            future = self.held[pattern].future
            return Remote(np.dtype(np.int32), int(size), lambda: self.team.fetch(future).counts)

        shards = {f"shard {at}": remote(pattern) for at, pattern in enumerate(self.held)}
        return shards, {"shards": list(self.held)}
