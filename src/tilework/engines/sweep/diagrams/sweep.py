"""A schedule followed through its diagrams: all that is known before any count is made."""

import functools
import itertools
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tilework.arrays import I32
from tilework.cover.counters import Tally
from tilework.cover.schedule import DEPTH, Schedule, Slice
from tilework.engines.sweep.diagrams import record_kernels, replay_kernels, table_kernels
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.plan import Plan
from tilework.engines.sweep.diagrams.planner import plan
from tilework.engines.sweep.diagrams.stretches import Stretch, cell_stretch, cut_slice
from tilework.engines.sweep.protocol import Backtrace, Pattern
from tilework.engines.sweep.sums import Sum
from tilework.engines.sweep.vector import NARROWER, Vector
from tilework.errors import Refusal
from tilework.native.kernel import prepare
from tilework.runtime.checkpoint import Arrays
from tilework.runtime.limits import memory_limit, need_memory, tick
from tilework.runtime.threads import spread

_KEPT_NODES = 2_000_000  # diagrams inside slices are kept up to here, and made again after
_THREAD_SIZE = 200_000  # profiles; smaller plans are made mostly in Python, under the GIL


@dataclass(eq=False)
class Transition:
    """One slice, entered with one set of profiles."""

    sweep: "DiagramSweep" = field(repr=False)
    slice_: Slice
    entry: Diagram
    exit: Diagram
    inside: list[Diagram] | None
    work: float  # estimated nanoseconds for one plane
    visits: float  # profiles, summed over the cells
    uses: int = 0
    plans: list[Plan] | None = field(default=None, repr=False)
    twin: "Transition | None" = field(default=None, repr=False)  # the first of the same structure

    @property
    def nanoseconds(self) -> float:
        return self.work

    def cross(self, vector: Vector, again: bool = True) -> None:
        """Take a vector through. The plans are kept, if there is room and they will serve again."""
        if not self.exit.size:
            vector.size = 0
        for part in self.planned(again):
            tick()
            part.forward(vector, self.slice_.weights)

    def planned(self, again: bool = True) -> list[Plan]:
        first = self.twin or self
        if (plans := first.plans) is None:
            plans = self.sweep.plans(first)
            size = sum(part.bytes for part in plans)
            if (again or first.uses > 1) and size <= self.sweep.plan_room:
                first.plans, self.sweep.plan_room = plans, self.sweep.plan_room - size
        return plans


class DiagramSweep:
    """`cycles` is the schedule as (transitions, repeats). If `endless`, the last never ends."""

    def __init__(
        self, schedule: Schedule, planes: float, endless: bool = False, start: Diagram | None = None
    ) -> None:
        self.schedule, self.planes, self.endless = schedule, planes, endless
        self.counters = schedule.counters
        self.cycles: list[tuple[list[Transition], int]] = []
        self.first = self.last = start or Diagram.start(schedule.counters)
        self.peak, self.work, self.effort, self.visits = max(self.last.size, 1.0), 0.0, 0.0, 0.0
        self.node_effort = self.distinct_visits = 0.0  # the parts of those that do not repeat
        self.plan_room = 0.0  # bytes that kept plans may still take
        self.has_run = False
        self._known: dict[tuple[Slice, Diagram], Transition] = {}
        self._twins: dict[tuple[object, Diagram], Transition] = {}
        self.cells = self.widest = self.cell_effort = self._nodes = self._held = 0

    @property
    def nanoseconds(self) -> float:
        """Estimated time on one thread. Plans take several times as long as diagrams."""
        return self.work * self.planes + 5 * self.effort

    @property
    def steady_size(self) -> float:
        return self.peak

    @functools.cached_property
    def span(self) -> float:
        """The largest share of the front that one cell's moves touch, in the longest run."""
        steps = max(self.schedule.runs, key=lambda run: run[1])[0].steps
        places = (set((step.moves[step.moves >= 0] // DEPTH).tolist()) for step in steps)
        repeats = self.schedule.length > len(self.schedule.runs)
        return max(map(len, places), default=0) / max(len(steps), 1) if repeats else 0

    def find_size(self) -> None:
        """Following the diagrams has found it."""

    def follow(self) -> Iterator[None]:
        """Work out the cycles, pausing after each cell."""
        for index, (slice_, repeats) in enumerate(self.schedule.runs):
            forever = self.endless and index == len(self.schedule.runs) - 1
            seen: dict[Transition, int] = {}
            while forever or len(seen) < repeats:
                transition = yield from self._transition(slice_)
                if transition in seen:
                    cycle = list(seen)[seen[transition] :]
                    del self.cycles[-len(cycle) :]
                    rounds, rest = (0, 0) if forever else divmod(repeats - len(seen), len(cycle))
                    self.cycles.append((cycle, 1))
                    self._add_rounds(cycle, rounds)
                    if rest:
                        self.cycles.append((cycle[:rest], 0))
                        self._add_rounds(cycle[:rest], 1)
                    break
                seen[transition] = len(seen)
                self.cycles.append(([transition], 0))
                self._add_rounds([transition], 1)
            yield

    def _add_rounds(self, transitions: list[Transition], rounds: int) -> None:
        self.cycles[-1] = (transitions, self.cycles[-1][1] + rounds)
        self.last = transitions[-1].exit
        for transition in transitions:
            (transition.twin or transition).uses += rounds
            self.work += transition.work * min(rounds, 10**100)
            self.visits += transition.visits * min(rounds, 10**100)

    def _transition(self, slice_: Slice) -> Generator[None, None, Transition]:
        if known := self._known.get((slice_, self.last)):
            return known
        if twin := self._twins.get((slice_.structure, self.last)):
            other = replace(twin, slice_=slice_, twin=twin, plans=None)
            return self._known.setdefault((slice_, self.last), other)
        inside, work, visits = [self.last], 1e4, 0.0
        for step in slice_.steps:
            inside.append(diagram := inside[-1].after(step, self.counters))
            self.peak = max(self.peak, diagram.size)
            node_effort = (len(diagram) + 30 * len(diagram.roots)) * (100 + 10 * len(step.moves))
            self.effort += 3e4 + node_effort
            self.node_effort += node_effort
            self.widest, self.cell_effort = max(self.widest, len(diagram)), node_effort
            self.cells += 1
            self.distinct_visits += diagram.size
            # Each tally has its own rows in a plan, so with many they outgrow the cache.
            crowding = min(1 + (len(diagram.tallies) - 1) / 16, 6)
            work += diagram.size * (0.15 + 0.035 * len(step.moves)) * crowding
            visits += diagram.size
            self._nodes += len(diagram)
            tick("following the profiles")
            yield
        self._held += len(inside[-1]) + 50
        need_memory(48 * self._held, "the diagrams of the profiles", NARROWER)
        kept = inside if self._nodes < _KEPT_NODES else None
        transition = Transition(self, slice_, self.last, inside[-1].shifted(), kept, work, visits)
        self._twins[slice_.structure, self.last] = transition
        return self._known.setdefault((slice_, self.last), transition)

    def transitions(self, start: int = 0) -> Iterator[Transition]:
        """The transitions in turn, from the one at position `start`."""
        for cycle, repeats in self.cycles:
            for position in range(start, len(cycle) * repeats):
                yield cycle[position % len(cycle)]
            start = max(start - len(cycle) * repeats, 0)

    def periodic(self) -> tuple[list[Transition], list[Transition]]:
        cycle = self.cycles[-1][0]
        return list(self.transitions())[: -len(cycle)], cycle

    @property
    def planes_at_once(self) -> int:
        return int(2**20 / self.peak) + 1  # several are quicker only while they are small

    @property
    def may_end(self) -> bool:
        return bool(self.ends)

    @property
    def ends(self) -> dict[Tally, int]:
        """The ranks of the last profiles that complete a solution."""
        return {t: rank for t, rank in self.last.flush.items() if self.counters.accepts(t)}

    def can_resume(self, position: int, arrays: Arrays, sizes: Mapping[Pattern, float]) -> bool:
        from tilework.engines.sweep.diagrams.patterns import agreeing

        profiles = next(self.transitions(position)).entry
        if not profiles.is_saved_in(arrays) or sum(sizes.values()) != profiles.size:
            return False
        return all(agreeing(profiles, one, self.counters).size == sizes[one] for one in sizes)

    def resume(
        self, position: int, arrays: Arrays, counts: Mapping[Pattern, I32], vector: Vector
    ) -> None:
        if () in counts:
            vector.load(counts[()])
            return
        from tilework.engines.sweep.diagrams.patterns import Shard, fill

        profiles = next(self.transitions(position)).entry
        vector.turn(int(profiles.size))
        pieces = ((pattern, flat.reshape(vector.planes, -1)) for pattern, flat in counts.items())
        fill(Shard(profiles, vector.counts), pieces)

    def backtrace(self) -> Backtrace | None:
        from tilework.engines.sweep.diagrams.backtrace import DiagramBacktrace

        return DiagramBacktrace(self) if self.may_end else None

    def cheapest(self) -> list[int] | None:
        from tilework.engines.sweep.diagrams import witness

        return witness.cheapest(self) if self.may_end else None

    def diagrams(self, transition: Transition) -> list[Diagram]:
        """The diagram before each cell of a transition, and after the last."""
        if transition.inside:
            return transition.inside
        inside = [transition.entry]
        for step in transition.slice_.steps:
            tick()
            inside.append(inside[-1].after(step, self.counters))
        return inside

    def stretches(self, transition: Transition, diagrams: list[Diagram]) -> list[Stretch]:
        uses = 1000 if self.endless else min(transition.uses, 10**6)
        return cut_slice(transition.slice_.steps, diagrams, uses * self.planes)

    def plan(self, transition: Transition, diagrams: list[Diagram], stretch: Stretch) -> Plan:
        steps = transition.slice_.steps[stretch.first : stretch.last]
        return plan(diagrams[stretch.first], diagrams[stretch.last], steps, self.counters, stretch)

    def plans(self, transition: Transition) -> list[Plan]:
        if not transition.slice_.steps or not transition.exit.size:
            return []
        diagrams = self.diagrams(transition)
        stretches = self.stretches(transition, diagrams)
        planned = functools.partial(self._plans_of, transition, diagrams)
        is_small = max(diagram.size for diagram in diagrams) < _THREAD_SIZE
        parts = map(planned, stretches) if is_small else spread(planned, stretches)
        return list(itertools.chain(*parts))

    def _plans_of(
        self, transition: Transition, diagrams: list[Diagram], stretch: Stretch
    ) -> list[Plan]:
        """One plan; or one for each cell, where that proves far larger than was estimated."""
        with Refusal() as refused:
            return [self.plan(transition, diagrams, stretch)]
        if refused.error and stretch.last == stretch.first + 1:
            raise refused.error
        cells, steps = range(stretch.first, stretch.last), transition.slice_.steps
        return [self.plan(transition, diagrams, cell_stretch(steps, diagrams, c)) for c in cells]

    def plan_largest(self) -> Iterator[tuple[float, float]]:
        """Plan its largest transition as a trial, pausing after each stretch.

        Each pause gives how many times that work the whole sweep plans, and the bytes of the plan.
        """
        sizes = {transition: len(transition.exit) for transition in self._twins.values()}
        largest = max(sizes, key=sizes.__getitem__)
        diagrams = self.diagrams(largest)
        for stretch in self.stretches(largest, diagrams):
            size = sum(part.bytes for part in self._plans_of(largest, diagrams, stretch))
            yield sum(sizes.values()) / sizes[largest] * len(diagrams) / (stretch.last + 1), size

    def vector(self, summed: Sum) -> Vector:
        """Plans may keep half the memory that it leaves."""
        prepare(replay_kernels, table_kernels, record_kernels)
        vector, self.has_run = Vector(summed, self.schedule.weights, self.peak), True
        kept = sum(
            part.bytes for transition in self._known.values() for part in transition.plans or ()
        )
        self.plan_room = (memory_limit() - 8 * self.peak * vector.planes) / 2 - kept
        return vector
