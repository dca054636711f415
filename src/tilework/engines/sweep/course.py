"""A schedule followed through its diagrams: all that is known before any count is made."""

import math
import time
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field

from tilework.engines.sweep import diagram_kernels, record_kernels, replay_kernels, table_kernels
from tilework.engines.sweep.diagram import NARROWER, Diagram
from tilework.engines.sweep.plan import Plan, Vector
from tilework.engines.sweep.planner import plan
from tilework.engines.sweep.stretches import Cut, cut_slice
from tilework.errors import LimitError, OutOfTime
from tilework.model.schedule import Schedule, Slice
from tilework.runtime import native
from tilework.runtime.limits import memory_limit, need_memory, show_bytes, tick
from tilework.runtime.threads import spread

_KEPT_NODES = 2_000_000  # diagrams inside slices are kept up to here, and made again after
_THREAD_SIZE = 200_000  # profiles; smaller plans are made mostly in Python, under the GIL
_ALWAYS_FOLLOWED = 2e7  # nodes times moves at one cell
_TRIAL_SHARE = 0.4  # of the best course's cost, which may go on trying others
_ESTIMATE_SECONDS = 1.5


@dataclass(eq=False)
class Crossing:
    """One slice, entered with one set of profiles."""

    piece: Slice
    entry: Diagram
    exit: Diagram
    inside: list[Diagram] | None
    work: float  # estimated nanoseconds for one plane
    visits: float  # profiles, summed over the cells
    uses: int = 0
    plans: list[Plan] | None = field(default=None, repr=False)


class Course:
    """`laps` is the schedule as (crossings, repeats). An endless course repeats its last lap."""

    def __init__(
        self, schedule: Schedule, planes: float, endless: bool = False, start: Diagram | None = None
    ) -> None:
        self.schedule, self.planes, self.endless = schedule, planes, endless
        self.counters = schedule.counters
        self.laps: list[tuple[list[Crossing], int]] = []
        self.last = start or Diagram.start(schedule.counters)
        self.peak, self.work, self.effort, self.visits = max(self.last.size, 1.0), 0.0, 0.0, 0.0
        self.plan_room = 0.0  # bytes that kept plans may still take
        self._known: dict[tuple[Slice, Diagram], Crossing] = {}
        self._nodes = self._held = 0

    @property
    def nanoseconds(self) -> float:
        """Estimated time on one thread. Plans take several times as long as diagrams."""
        return self.work * self.planes + 5 * self.effort

    def follow(self) -> Iterator[None]:
        """Work out the laps, pausing after each cell."""
        for index, (piece, repeats) in enumerate(self.schedule.runs):
            forever = self.endless and index == len(self.schedule.runs) - 1
            seen: dict[Crossing, int] = {}
            while forever or len(seen) < repeats:
                crossing = yield from self._crossing(piece)
                if crossing in seen:
                    cycle = list(seen)[seen[crossing] :]
                    del self.laps[-len(cycle) :]
                    turns, rest = (0, 0) if forever else divmod(repeats - len(seen), len(cycle))
                    self.laps.append((cycle, 1))
                    self._add_turns(cycle, turns)
                    if rest:
                        self.laps.append((cycle[:rest], 0))
                        self._add_turns(cycle[:rest], 1)
                    break
                seen[crossing] = len(seen)
                self.laps.append(([crossing], 0))
                self._add_turns([crossing], 1)
            yield

    def _add_turns(self, crossings: list[Crossing], turns: int) -> None:
        self.laps[-1] = (crossings, self.laps[-1][1] + turns)
        self.last = crossings[-1].exit
        for crossing in crossings:
            crossing.uses += turns
            self.work += crossing.work * min(turns, 10**100)
            self.visits += crossing.visits * min(turns, 10**100)

    def _crossing(self, piece: Slice) -> Generator[None, None, Crossing]:
        if known := self._known.get((piece, self.last)):
            return known
        inside, work, visits = [self.last], 1e4, 0.0
        for step in piece.steps:
            inside.append(diagram := inside[-1].after(step, self.counters))
            self.peak = max(self.peak, diagram.size)
            self.effort += 3e4 + (len(diagram) + 30 * len(diagram.roots)) * (
                100 + 10 * len(step.moves)
            )
            work += diagram.size * (0.15 + 0.035 * len(step.moves))
            visits += diagram.size
            _require_regular(diagram, len(step.moves))
            self._nodes += len(diagram)
            tick("following the profiles")
            yield
        self._held += len(inside[-1]) + 50
        need_memory(48 * self._held, "the diagrams of the profiles", NARROWER)
        kept = inside if self._nodes < _KEPT_NODES else None
        crossing = Crossing(piece, self.last, inside[-1].shifted(), kept, work, visits)
        return self._known.setdefault((piece, self.last), crossing)

    def crossings(self, start: int = 0) -> Iterator[Crossing]:
        """The crossings in turn, from the one at position `start`."""
        for lap, repeats in self.laps:
            for position in range(start, len(lap) * repeats):
                yield lap[position % len(lap)]
            start = max(start - len(lap) * repeats, 0)

    def diagrams(self, crossing: Crossing) -> list[Diagram]:
        """The diagram before each cell of a crossing, and after the last."""
        if crossing.inside:
            return crossing.inside
        inside = [crossing.entry]
        for step in crossing.piece.steps:
            tick()
            inside.append(inside[-1].after(step, self.counters))
        return inside

    def cuts(self, crossing: Crossing, diagrams: list[Diagram]) -> list[Cut]:
        uses = 1000 if self.endless else min(crossing.uses, 10**6)
        return cut_slice(crossing.piece.steps, diagrams, uses * self.planes)

    def plan(self, crossing: Crossing, diagrams: list[Diagram], cut: Cut) -> Plan:
        steps = crossing.piece.steps[cut.first : cut.last]
        return plan(diagrams[cut.first], diagrams[cut.last], steps, self.counters, cut)

    def cross(self, vector: Vector, crossing: Crossing, keep: bool = True) -> None:
        """Take a vector through a crossing. With `keep`, its plans are kept if there is room."""
        plans = crossing.plans
        if plans is None:
            plans = self._plans(crossing)
            size = sum(one.bytes for one in plans)
            if keep and size <= self.plan_room:
                crossing.plans, self.plan_room = plans, self.plan_room - size
        if not crossing.exit.size:
            vector.size = 0
        for one in plans:
            tick()
            one.forward(vector)

    def _plans(self, crossing: Crossing) -> list[Plan]:
        if not crossing.piece.steps or not crossing.exit.size:
            return []
        diagrams = self.diagrams(crossing)
        cuts = self.cuts(crossing, diagrams)
        if max(diagram.size for diagram in diagrams) < _THREAD_SIZE:
            return [self.plan(crossing, diagrams, cut) for cut in cuts]
        return spread(lambda cut: self.plan(crossing, diagrams, cut), cuts)

    def vector(self, moduli: list[int]) -> Vector:
        """The count 1, for the empty profile. Plans may keep half the memory that it leaves."""
        vector = Vector(moduli, int(self.peak))
        kept = sum(one.bytes for crossing in self._known.values() for one in crossing.plans or ())
        self.plan_room = (memory_limit() - 8 * self.peak * vector.planes) / 2 - kept
        return vector


def _require_regular(diagram: Diagram, moves: int) -> None:
    """Where the diagram grows as fast as the profiles, reaching the memory limit takes minutes."""
    work = len(diagram) * (10 + moves)
    if work > _ALWAYS_FOLLOWED and work > memory_limit() / 400:
        raise LimitError(
            f"the profiles are too irregular to plan for in {show_bytes(memory_limit())} "
            f"of memory: the first {diagram.size:.3g} already take {len(diagram):,} nodes; "
            f"{NARROWER}, or --method search"
        )


def cheapest(
    schedules: Iterable[Schedule], planes: float, limbs: int = 1, endless: bool = False
) -> Course:
    """The course that fits in memory and costs least, for about `planes` passes in all.

    Later schedules are followed only while that is cheap beside the count itself.
    """
    native.load(
        *(k.__name__ for k in (replay_kernels, diagram_kernels, table_kernels, record_kernels))
    )
    room = memory_limit() / (8 * limbs)
    best: Course | None = None
    too_large: list[tuple[Course, Iterator[None]]] = []
    refusal, spent = None, 0.0
    for schedule in schedules:
        course = Course(schedule, planes, endless)
        progress = course.follow()
        try:
            for _ in progress:
                if course.peak > room:
                    too_large.append((course, progress))
                    break
                if best and _is_beaten(course, best, spent):
                    break
            else:
                best = course
        except OutOfTime:
            raise
        except LimitError as error:
            refusal = error
        spent += course.effort * (course is not best)
        if best and (spent > best.nanoseconds * _TRIAL_SHARE or best.nanoseconds < 2e7):
            break
    if best:
        return best
    raise _out_of_memory(too_large, limbs) if too_large or not refusal else refusal


def _is_beaten(course: Course, best: Course, spent: float) -> bool:
    return (
        course.nanoseconds >= best.nanoseconds
        or course.peak > 4 * best.peak
        or spent + course.effort > best.nanoseconds * _TRIAL_SHARE
    )


def _out_of_memory(courses: list[tuple[Course, Iterator[None]]], limbs: int) -> LimitError:
    """Follow each course a little further, to say how much memory would do."""
    estimates = []
    for course, progress in courses:
        stop, word = time.monotonic() + _ESTIMATE_SECONDS / len(courses), "at least"
        try:
            if all(time.monotonic() < stop for _ in progress):
                word = "about"
        except OutOfTime:
            raise
        except LimitError:
            pass
        estimates.append((course.peak, word))
    peak, word = min(estimates, default=(math.inf, ""))
    return LimitError(
        f"the sweep would need {word} {show_bytes(8 * limbs * peak)} of memory for {peak:.3g} "
        f"profiles, and the limit is {show_bytes(memory_limit())}; {NARROWER}, or a higher --memory"
    )
