"""A vector whose shards lie on Dask workers. Dask moves the pieces, and spills them to disk."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.engines.sweep.diagrams import patterns as shards
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.patterns import Shard, agreeing, overlap
from tilework.engines.sweep.diagrams.sweep import Transition
from tilework.engines.sweep.protocol import Pattern
from tilework.engines.sweep.shards import tasks
from tilework.engines.sweep.shards.legs import Leg
from tilework.engines.sweep.shards.tasks import Cells, Summing
from tilework.runtime.checkpoint import Remote
from tilework.runtime.team import Future, Team

Pieces = dict[Pattern, tuple[list[Pattern], list[Future]]]  # for each shard to be made


class Held(NamedTuple):
    worker: int
    future: Future  # of a Shard


@dataclass
class ShardedVector:
    team: Team
    summing: Summing
    together: int  # how many shards one task may cut; Dask spends milliseconds on each task
    profiles: Diagram
    held: dict[Pattern, Held]

    def copy(self) -> "ShardedVector":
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

    def load(self, saved: dict[Pattern, I32], leg: Leg) -> None:
        """From shards of any size, one at a time, as those of the leg that comes next."""
        planes, places = self.summing.vector().planes, self._dealt(leg.sizes)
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

    def cross(self, transition: Transition, legs: list[Leg]) -> None:
        uses = min((transition.twin or transition).uses, 10**6)
        for leg in legs:
            self._start_leg(Cells(self.summing, transition.slice_, leg.first, leg.last, uses), leg)
            self.team.wait([shard.future for shard in self.held.values()])
        self.profiles = transition.exit
        self.held = {
            tuple((key - 1, bit) for key, bit in pattern): shard
            for pattern, shard in self.held.items()
        }

    def forget_history(self) -> None:
        """The scheduler remembers the tasks that led to a result, but none for data sent."""
        for pattern, (worker, future) in self.held.items():
            self.held[pattern] = Held(worker, self.team.send(worker, self.team.fetch(future)))

    def read(self) -> Rows:
        """As `passes.read`. The flush profiles have no key, so one shard has them all."""
        for pattern, (worker, future) in self.held.items():
            if not any(bit for _, bit in pattern):
                read = functools.partial(tasks.read, self.summing)
                rows: Rows = self.team.fetch(self.team.submit(worker, read, future))
                return rows
        return self.summing.vector().totals(self.profiles.flush, self.summing.counters)

    def dot(self, other: "ShardedVector") -> int:
        """As `halves.dot`. The other vector is used up."""
        theirs = {key: part for key in self.held if (part := other._agreeing(key)).size}
        sums = []
        for pattern, (patterns, pieces) in other._exchange(theirs).items():
            dot = functools.partial(tasks.dot, theirs[pattern], patterns)
            sums.append(
                self.team.submit(self.held[pattern].worker, dot, self.held[pattern].future, *pieces)
            )
        return sum(map(self.team.fetch, sums))

    def remote_counts(self) -> dict[Pattern, Remote]:
        planes = self.summing.vector().planes

        def fetching(future: Future) -> Callable[[], I32]:
            return lambda: self.team.fetch(future).counts

        sizes = {pattern: planes * int(self._agreeing(pattern).size) for pattern in self.held}
        word = np.dtype(np.int32)
        return {key: Remote(word, size, fetching(self.held[key][1])) for key, size in sizes.items()}
