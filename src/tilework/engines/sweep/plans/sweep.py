"""A schedule followed through its diagrams: all that is known before any count is made."""

import collections
import functools
import itertools
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tilework.cover.counters import Tally
from tilework.cover.schedule import DEPTH, Schedule, Slice
from tilework.engines.sweep.costs import MODEL, TRIAL_SECONDS, Cost
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.plans import record_kernels, replay_kernels, table_kernels
from tilework.engines.sweep.plans import stretches as cuts
from tilework.engines.sweep.plans.plan import Plan
from tilework.engines.sweep.plans.planner import plan
from tilework.engines.sweep.plans.stretches import Stretch, fitting_moves, rests
from tilework.engines.sweep.protocol import Backtrace, Pattern, in_turn
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import Sum
from tilework.engines.sweep.vector import MemoryVector
from tilework.errors import Refusal
from tilework.native import crew_kernels
from tilework.native.crew import Call
from tilework.native.kernel import prepare
from tilework.runtime.checkpoint import Arrays
from tilework.runtime.limits import (
    memory_limit,
    memory_used,
    need_memory,
    tick,
    weakly,
    working_clock,
)
from tilework.runtime.threads import spread

_KEPT_NODES = 2_000_000  # diagrams inside slices are kept up to here, and made again after
_TRIED_EFFORT = 5e8  # nanoseconds on diagrams, from which their plans are measured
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

    def calls(self, vector: MemoryVector) -> list[Call]:
        if not self.exit.size:
            vector.fill(0)
        return [plan.call(vector, self.slice_.weights) for plan in self.planned()]

    def planned(self) -> list[Plan]:
        """The plans are kept, if there is room and they may serve again."""
        first, sweep = self.twin or self, self.sweep
        if (plans := first.plans) is None:
            plans = sweep.plans(first)
            size = sum(part.bytes for part in plans)
            if (sweep.planes > 1 or sweep.endless or first.uses > 1) and size <= sweep.plan_room:
                first.plans, sweep.plan_room = plans, sweep.plan_room - size
        return plans


class DiagramSweep:
    """`cycles` is the schedule as (transitions, repeats). If `endless`, the last never ends."""

    def __init__(
        self, schedule: Schedule, planes: float, endless: bool = False, start: Diagram | None = None
    ) -> None:
        self.schedule, self.planes, self.endless = schedule, planes, endless
        self.counters, self.recipe = schedule.counters, (schedule, planes, endless, start)
        self.cycles: list[tuple[list[Transition], int]] = []
        self.first = self.last = start or Diagram.start(schedule.counters)
        self.peak, self.work, self.effort, self.visits = max(self.last.size, 1.0), 0.0, 0.0, 0.0
        self.node_effort = self.distinct_visits = 0.0  # the parts of those that do not repeat
        self.plan_room = 0.0  # bytes that kept plans may still take
        self.serial_work, self.has_run = 0.0, False
        self.progress = weakly(self._follow)()  # works out the cycles, pausing after each cell
        self._onward: dict[tuple[Schedule, Diagram], DiagramSweep] = {}
        self._known: dict[tuple[Slice, Diagram], Transition] = {}
        self._twins: dict[tuple[object, Diagram], Transition] = {}
        self.cells = self.widest = self.cell_effort = self._nodes = self._held = 0

    @property
    def nanoseconds(self) -> float:
        """Estimated time on one thread."""
        return self.work * self.planes + MODEL.planning * self.effort

    def cost(self, is_measured: bool = False) -> Cost:
        """Irregular diagrams can take far longer to plan than is guessed, which a trial shows."""
        serial = self.serial_work * self.planes + MODEL.planning * self.effort
        cost = Cost(serial, (self.work - self.serial_work) * self.planes, 0)
        if not self.may_end and not self.endless:
            return Cost(0, 0, 0)
        if not is_measured or self.has_run or self.effort < _TRIED_EFFORT:
            return cost
        sizes = {transition: len(transition.exit) for transition in self._twins.values()}
        largest, began, kept = max(sizes, key=sizes.__getitem__), working_clock(), 0
        for stretch in self.stretches(largest, diagrams := self.diagrams(largest)):
            kept += sum(part.bytes for part in self._plans_of(largest, diagrams, stretch))
            if working_clock() > began + TRIAL_SECONDS:
                break
        times = sum(sizes.values()) / sizes[largest] * len(diagrams) / (stretch.last + 1)
        planning, size = 1e9 * (working_clock() - began) * times, kept * times
        return Cost(serial, cost.parallel + planning, memory_used() + min(size, memory_limit() / 2))

    @property
    def steady_size(self) -> float:
        return self.peak

    @functools.cached_property
    def span(self) -> float:
        """The largest share of the front that one cell's moves touch, in the longest run."""
        steps = self.schedule.runs[self.schedule.longest][0].steps
        places = (set((step.moves[step.moves >= 0] // DEPTH).tolist()) for step in steps)
        repeats = self.schedule.length > len(self.schedule.runs)
        return max(map(len, places), default=0) / max(len(steps), 1) if repeats else 0

    def find_size(self) -> None:
        collections.deque(self.progress, maxlen=0)

    def _follow(self) -> Iterator[None]:
        for index, (slice_, repeats) in enumerate(self.schedule.runs):
            forever = self.endless and index == len(self.schedule.runs) - 1
            seen: dict[Transition, int] = {}
            while forever or len(seen) < repeats:
                transition = yield from weakly(self._transition)(slice_)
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
            self.work += (work := transition.work * min(rounds, 10**100))
            self.serial_work += work * (transition.work < MODEL.shared_slice)
            self.visits += transition.visits * min(rounds, 10**100)

    def _transition(self, slice_: Slice) -> Generator[None, None, Transition]:
        if known := self._known.get((slice_, self.last)):
            return known
        if twin := self._twins.get((slice_.structure, self.last)):
            other = replace(twin, slice_=slice_, twin=twin, plans=None)
            return self._known.setdefault((slice_, self.last), other)
        inside, work, visits = [self.last], MODEL.slice_time, 0.0
        firsts = {last: first for first, last in itertools.pairwise(rests(slice_.steps))}
        for step in slice_.steps:
            inside.append(diagram := inside[-1].after(step, self.counters))
            node_effort = MODEL.node_time(len(diagram), len(diagram.roots), len(step.moves))
            self.effort += MODEL.cell_time + node_effort
            self.node_effort += node_effort
            self.widest, self.cell_effort = max(self.widest, len(diagram)), node_effort
            self.cells += 1
            self.distinct_visits += diagram.size
            if (last := len(inside) - 1) in firsts:
                moves = fitting_moves(slice_.steps[firsts[last] : last])
                self.peak = max(self.peak, diagram.size)
                work += diagram.size * MODEL.visit_time(moves, len(diagram.tallies))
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

    def cycles_from(self, start: int = 0) -> Iterator[tuple[list[Transition], int]]:
        for cycle, repeats in self.cycles:
            rounds, skipped = divmod(start, len(cycle))
            if skipped and rounds < repeats:
                yield cycle[skipped:], 1
            if (left := repeats - rounds - bool(skipped)) > 0:
                yield cycle, left
            start = max(start - len(cycle) * repeats, 0)

    def transitions(self, start: int = 0) -> Iterator[Transition]:
        return in_turn(self.cycles_from(start))

    def onward(self, schedule: Schedule, profiles: Diagram) -> "DiagramSweep":
        """A sweep of other slices, which starts from some of this one's profiles."""
        if (key := (schedule, profiles)) not in self._onward:
            self._onward[key] = DiagramSweep(schedule, max(self.planes, 2), start=profiles)
        self._onward[key].plan_room = self.plan_room / 4
        return self._onward[key]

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

    def take_up(self, position: int, arrays: Arrays, sizes: Mapping[Pattern, float]) -> bool:
        from tilework.engines.sweep.diagrams.patterns import agreeing

        profiles = next(self.transitions(position)).entry
        if not profiles.is_saved_in(arrays) or sum(sizes.values()) != profiles.size:
            return False
        return all(agreeing(profiles, one, self.counters).size == sizes[one] for one in sizes)

    def backtrace(self) -> Backtrace | None:
        from tilework.engines.sweep.plans.backtrace import DiagramBacktrace

        return DiagramBacktrace(self) if self.may_end else None

    def cheapest(self) -> list[int] | None:
        from tilework.engines.sweep.plans import witness

        return witness.cheapest(self) if self.may_end else None

    def diagrams(self, transition: Transition) -> list[Diagram]:
        """The diagram before each cell of a transition, and after the last."""
        if transition.inside:
            return transition.inside
        return transition.entry.through(transition.slice_.steps, self.counters)

    def stretches(self, transition: Transition, diagrams: list[Diagram]) -> list[Stretch]:
        uses = 1000 if self.endless else min(transition.uses, 10**6)
        return cuts.cut_slice(transition.slice_.steps, diagrams, uses * self.planes)

    def plan(self, transition: Transition, diagrams: list[Diagram], stretch: Stretch) -> Plan:
        return plan(diagrams, transition.slice_.steps, self.counters, stretch)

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
        steps = transition.slice_.steps[: stretch.last]
        parts = cuts.least_stretches(steps, diagrams, stretch.first)
        if refused.error and len(parts) == 1:
            raise refused.error
        return [self.plan(transition, diagrams, part) for part in parts]

    def vector(self, summed: Sum) -> MemoryVector:
        return MemoryVector(summed, self.schedule.weights, self.make_ready(summed))

    def make_ready(self, summed: Sum) -> float:
        """For a vector, whose capacity it returns. Plans may keep half the memory that is left."""
        prepare(crew_kernels, replay_kernels, table_kernels, record_kernels)
        kept = sum(plan.bytes for one in self._known.values() for plan in one.plans or ())
        self.plan_room = (memory_limit() - 8 * self.peak * len(summed.words)) / 2 - kept
        self.has_run = True
        return self.peak
