"""The sweep for irregular sets of profiles: it lists them, and drops those that it sees are dead.

Slices are listed as a pass reaches them. On a long run of equal slices, each profile is expanded
once, and when no new one comes, only those that can still be completed are kept.
"""

import bisect
import collections
import functools
import itertools
import math
from collections.abc import Generator, Iterator, Mapping

import numpy as np

from tilework.arithmetic.spans import least_multiple
from tilework.arrays import I64, Mask
from tilework.cover.schedule import DEPTH, Schedule, Slice
from tilework.engines.sweep.costs import MODEL, TRIAL_SECONDS, Cost
from tilework.engines.sweep.lists import graph_kernels, graphs, list_kernels, lookup_kernels
from tilework.engines.sweep.lists.backtrace import ListBacktrace
from tilework.engines.sweep.lists.graph_kernels import Graph
from tilework.engines.sweep.lists.graphs import MAX_PILES
from tilework.engines.sweep.lists.profiles import Frame, ProfileIndex, ProfileList
from tilework.engines.sweep.lists.slice_graph import GraphBuilder
from tilework.engines.sweep.lists.slice_tables import SliceTables
from tilework.engines.sweep.lists.stores import Stores
from tilework.engines.sweep.protocol import Pattern
from tilework.engines.sweep.sums import Sum
from tilework.engines.sweep.vector import MemoryVector
from tilework.errors import OverBudget
from tilework.native import crew_kernels
from tilework.native.kernel import prepare
from tilework.runtime.checkpoint import Arrays
from tilework.runtime.limits import memory_used, running_threads, tick, weakly, working_clock

PILE_SIZE = 600  # entry profiles
TRIM_ROUNDS = 12  # trimming costs about as much as this many passes through the graphs
_SURE_TRIM = 20  # with so many times more rounds, it costs little even if it gains nothing
KEPT_SHARE = 0.5  # of the room for edges; past it, each pass lists the slices again
_SETTLED = 6  # below this growth in a period, enough profiles have been met before
_SETTLING, _FEW_ROUNDS = 50, 15  # the same, for graphs that will be used only so many times
_MAX_PLACES, _MAX_PERIOD = 100, 60


class ListedTransition(graphs.Push):
    work = 1.0  # each slice counts alike towards the progress shown

    def __init__(
        self, graph: Graph, entry: ProfileList, exit: ProfileList, weights: tuple[int, ...]
    ) -> None:
        super().__init__(graph, weights)
        self.entry, self.exit = entry, exit
        self.nanoseconds = MODEL.slice_time + MODEL.edge_time * graphs.edge_count(graph)


Cycle = tuple[list[ListedTransition], int]


class ListSweep:
    """If its last slice sticks out, the board may end anywhere."""

    may_end, planes_at_once = True, 8

    def __init__(
        self,
        schedule: Schedule,
        planes: float,
        endless: bool = False,
        whole: bool = False,
        budget: float = math.inf,
    ) -> None:
        """With `whole`, each slice has its own graph, which names its moves and folds nothing."""
        self.recipe, self._budget = (schedule, planes, endless, whole), budget
        self.schedule, self.planes, self.endless, self.whole = schedule, planes, endless, whole
        self.counters, self.frame = schedule.counters, Frame(schedule, may_fold=not whole)
        if not self.frame.usable:
            raise OverBudget
        prepare(crew_kernels, list_kernels, lookup_kernels, graph_kernels)
        self.work, self.peak = float(min(max(schedule.length, 1), 10**100)), 1.0
        last = self.frame.bits(schedule.runs[-1][0].moves)
        self._is_open = endless or bool((last >= self.frame.breadth).any())
        self._tables = functools.lru_cache(2)(functools.partial(SliceTables, self.frame))
        self._is_final = functools.cache(
            functools.partial(_is_final, self.frame, schedule, self._is_open)
        )
        self._period = functools.cache(_period)
        self._ends = list(itertools.accumulate(repeats for _, repeats in schedule.runs))
        self._origin = np.zeros((1, self.frame.words), np.int64)
        self.first = ProfileList(self.frame, ProfileIndex.of(self._origin))
        self.cycles: list[Cycle] = []
        self.keeps = planes > 1 or endless or whole  # whether graphs are kept for later passes
        self._restored, self.listed_edges = self._origin, 0
        self.is_listed = False  # whether some pass has reached the end
        self._listing: Iterator[Cycle] | None = None

    def cost(self, is_measured: bool = False) -> Cost | None:
        """Of what has been listed. To measure it, it lists for up to a few seconds."""
        began, listing = working_clock(), MODEL.listing_time * self.listed_edges
        if is_measured and not self.is_listed:
            all(working_clock() < began + TRIAL_SECONDS for _ in self.cycles_from())
            listing = 1e9 * (working_clock() - began) * running_threads()
        times = [(one.nanoseconds, min(n, 10**100)) for cycle, n in self.cycles for one in cycle]
        planes, least = 1 + (self.planes - 1) / 4, MODEL.edge_time * graphs.SHARED_EDGES
        serial, shared = (
            sum(t * n for t, n in times if (t > least) == big) for big in (False, True)
        )
        size, at_least = memory_used() if is_measured else None, is_measured and not self.is_listed
        cost = Cost(serial * planes, shared * planes + listing, size, at_least)
        return cost if self.listed_edges or is_measured else None

    @property
    def visits(self) -> float:
        return 100.0 * self.listed_edges

    @property
    def steady_size(self) -> float:
        """The profiles in the longest run that is kept."""
        longest = max(self.cycles, key=lambda cycle: cycle[1], default=None)
        return longest[0][0].entry.size if longest else self.peak

    def find_size(self) -> None:
        """List every slice now, and keep the graphs, so that the size and cost are known."""
        self.keeps = True
        collections.deque(self.cycles_from(), maxlen=0)

    def vector(self, summed: Sum) -> MemoryVector:
        return MemoryVector(summed, self.schedule.weights)

    def take_up(self, position: int, arrays: Arrays, sizes: Mapping[Pattern, float]) -> bool:
        words = arrays.get("profiles")
        if words is None or sizes != {(): words.size / self.frame.words}:
            return False
        self._restored = words.reshape(-1, self.frame.words).copy()  # off the file
        return self.frame.holds(self._restored)

    def backtrace(self) -> ListBacktrace | None:
        return ListBacktrace(self) or None

    def cheapest(self) -> list[int] | None:
        return backtrace.cheapest() if (backtrace := self.backtrace()) else None

    def cycles_from(self, start: int = 0) -> Iterator[Cycle]:
        """Those that are kept, and then the rest as they are listed."""
        if start or not self.keeps:
            self.cycles, self._listing, self.stores = [], None, self._new_stores()
            self.keeps = False
            yield from self._list(start, self._restored if start else self._origin)
            return
        if self._listing is None:
            self.stores = self._new_stores()
            self._listing = weakly(self._list)(0, self._origin)
        yield from list(self.cycles)
        for cycle in self._listing:
            if self.keeps:
                self.cycles.append(cycle)
            yield cycle

    def _new_stores(self) -> Stores:
        return Stores(self.frame, self.whole or bool(self.schedule.weights), self._budget)

    def _stage(self, position: int) -> tuple[tuple[Slice, ...], float]:
        """A slice with those that it can reach, and how many times in a row that comes."""
        runs, depth = self.schedule.runs, self.frame.depth
        at = bisect.bisect(self._ends, position)
        slice_, left = runs[at][0], self._ends[at] - position
        slices = [slice_] * min(left, depth)
        slices += (
            later for later, times in runs[at + 1 : at + depth] for _ in range(min(times, depth))
        )
        if self._is_open:
            slices += [runs[-1][0]] * depth
        return tuple(slices[:depth]), max(left - depth + 1, 1)

    def _list(self, position: int, profiles: I64) -> Iterator[Cycle]:
        self._index = ProfileIndex.of(profiles)
        self._listed = ProfileList(self.frame, self._index)
        length = math.inf if self.endless else self.schedule.length
        for cycle, rounds in weakly(self._slices)(position, length):
            position += len(cycle) * rounds
            self.is_listed |= position >= self.schedule.length
            yield cycle, rounds

    def _slices(self, position: int, length: float) -> Iterator[Cycle]:
        earlier = 1e-9
        while position < length:
            if not (size := self._index.size):
                yield [self._nothing()], 1 if self.endless else int(length - position)
                return
            slices, left = self._stage(min(position, self.schedule.length - 1))
            run = min(bisect.bisect(self._ends, position), len(self._ends) - 1)
            exit, growth, earlier = self._open(), size / earlier, size
            is_ready = not self.whole and len(self._index.sizes) == self.stores.piles
            # No period could pass the tests below without these, and finding it takes time.
            is_ready = is_ready and growth < _SETTLING and length - position > 1 + len(slices)
            period = self._period(slices[0]) if is_ready else 1
            is_final = is_ready and length - position > period + len(slices) and self._is_final(run)
            left = length - position if is_final else left
            if is_ready and left > period + len(slices) and self._is_settled(growth, period, left):
                # Near the end, moves that stick out do no harm: they reach no flush profile.
                tables = self._tables((slices[0],) * self.frame.depth, is_final or self._is_open)
                repeated = weakly(self._repeated)(tables, period, left, is_final)
                if not (done := (yield from repeated)):
                    return
                position += done
            else:
                tables = self._tables(slices, self._is_open)
                builder = GraphBuilder(self.stores, tables, self._index, exit)
                self._extend(builder, 0)
                yield [self._across(builder)], 1
                position += 1

    def _is_settled(self, growth: float, period: int, left: float) -> bool:
        """Whether to start on the graphs that will repeat.

        The sooner that is, the fewer profiles are listed twice, but the larger those graphs get.
        """
        is_short = left * max(self.planes / 4, 1) < _FEW_ROUNDS * period
        return bool(growth < (_SETTLING if is_short else _SETTLED) ** (1 / period))

    def _open(self) -> ProfileIndex:
        """Make ready for a new graph, and return an index for its exit."""
        is_full = self.stores.used > KEPT_SHARE * len(self.stores.edges)
        if self.keeps and is_full and not (self.endless or self.whole):
            self.keeps, self.cycles = False, []
        if not self.keeps:
            self.stores.forget_edges()
        wanted = min(1 << (self._index.size // PILE_SIZE).bit_length(), MAX_PILES)
        self.stores.piles = max(wanted, len(self._index.sizes))  # so that the number settles
        return ProfileIndex(self.frame.words, self.stores.piles)

    def _extend(self, builder: GraphBuilder, position: int) -> None:
        before = self.stores.listed
        builder.extend(position)
        self.listed_edges += self.stores.listed - before

    def _across(
        self, builder: GraphBuilder, position: int = 0, period: int = 1
    ) -> ListedTransition:
        graph = builder.graph(position, period)
        return self._transition(graph, builder.exit, builder.tables.weights)

    def _transition(
        self, graph: Graph, exit: ProfileIndex, weights: tuple[int, ...] = ()
    ) -> ListedTransition:
        entry, self._index, self._listed = self._listed, exit, ProfileList(self.frame, exit)
        self.peak = max(self.peak, exit.size)
        return ListedTransition(graph, entry, self._listed, weights)

    def _nothing(self) -> ListedTransition:
        runs, none = np.zeros((0, 4), np.int64), np.zeros(0, np.int32)
        return self._transition(Graph(0, 0, 0, 0, runs, self.stores.edges, none, none), self._index)

    def _repeated(
        self, tables: SliceTables, forced: int, wanted: float, may_trim: bool
    ) -> Generator[Cycle, None, int]:
        """Go through a run with one graph for each slice of a period.

        The true period may be a multiple of that which colourings force. So long as profiles have
        come again only after multiples of a longer one, a slice needs only a part of its graph.

        Returns how many slices that did, or 0 if they never end.
        """
        others = (ProfileIndex(self.frame.words, self.stores.piles) for _ in range(forced - 1))
        ends = itertools.pairwise([self._index, *others, self._index])
        builders = [GraphBuilder(self.stores, tables, entry, exit) for entry, exit in ends]
        left, done, first_size, period = wanted, 0, self._index.size, 0
        while left and not all(builder.is_complete for builder in builders):
            tick("listing the profiles")
            self._extend(builder := builders[done % forced], done)
            if period != forced:
                period = math.gcd(period, builder.return_period())
            step, left, done = self._across(builder, done, period), left - 1, done + 1
            if self._index.size > 8 * max(first_size, PILE_SIZE) and self.stores.piles < MAX_PILES:
                # It is still growing, so start again with more piles.
                yield [self._narrowed(step, builder.exits_at(done, period))], 1
                return done
            yield [step], 1
        if not left:
            return done
        period = period if 0 < period <= _MAX_PERIOD else forced
        # Earlier graphs were made when their exits were smaller.
        positions = range(done, done + period)
        cycle = [self._across(builders[at % forced], at, period) for at in positions]
        indexes = [builders[at % forced].exit for at in positions]
        if may_trim and self._is_worth_trimming(cycle, left * max(self.planes / 4, 1) / period):
            lead_in, cycle, indexes = self._trimmed(cycle, indexes)
            yield [lead_in], 1
            cycle, indexes, left = [*cycle[1:], cycle[0]], [*indexes[1:], indexes[0]], left - 1
        rounds, rest = (1, 0) if left == math.inf else divmod(int(left), period)
        if rounds:
            yield cycle, rounds
        if rest:
            yield cycle[:rest], 1
        self._index, self._listed = indexes[rest - 1], cycle[rest - 1].exit
        return 0 if wanted == math.inf else int(wanted)

    def _narrowed(self, step: ListedTransition, kept: Mask) -> ListedTransition:
        """The latest transition, into only some of its exits."""
        if kept.all():
            return step
        rows = np.append(np.ones(step.graph.inputs + step.graph.inner, dtype=bool), kept)
        self._listed, exit = step.entry, ProfileIndex.of(self._index.in_order()[kept])
        return self._transition(graphs.trimmed(step.graph, rows), exit, step.weights)

    def _is_worth_trimming(self, cycle: list[ListedTransition], rounds: float) -> bool:
        """Where few profiles die in one round, few die at all."""
        if not TRIM_ROUNDS < rounds < _SURE_TRIM * TRIM_ROUNDS:
            return rounds > TRIM_ROUNDS
        live = np.ones(cycle[-1].graph.outputs, dtype=bool)
        for step in reversed(cycle):
            live = graphs.live_inputs(step.graph, graphs.live_rows(step.graph, live))
        return bool(np.count_nonzero(live) < 0.95 * len(live))

    def _trimmed(
        self, cycle: list[ListedTransition], exits: list[ProfileIndex]
    ) -> tuple[ListedTransition, list[ListedTransition], list[ProfileIndex]]:
        """The cycle on its live profiles, and a form of its first slice that takes in all."""
        accepts = self.counters.accepts
        ends = [
            [rank for tally, rank in step.entry.flush.items() if accepts(tally)] for step in cycle
        ]
        lives = graphs.live_in_cycle([step.graph for step in cycle], ends)
        exits = [
            ProfileIndex.of(index.in_order()[live[len(live) - index.size :]])
            for index, live in zip(exits, lives, strict=True)
        ]
        lists = [ProfileList(self.frame, index) for index in exits]
        parts = [graphs.trimmed(step.graph, live) for step, live in zip(cycle, lives, strict=True)]
        weights = (step.weights for step in cycle)
        smaller = list(map(ListedTransition, parts, [lists[-1], *lists], lists, weights))
        lives[0][: cycle[0].graph.inputs] = True
        lead_in = ListedTransition(
            graphs.trimmed(cycle[0].graph, lives[0]), cycle[0].entry, lists[0], cycle[0].weights
        )
        return lead_in, smaller, exits


def _is_final(frame: Frame, schedule: Schedule, is_open: bool, run: int) -> bool:
    """Whether all that follows a run is like it, less only moves that would pass the end."""
    (slice_, _), *later = schedule.runs[run:]
    if len(later) > frame.depth:
        return False
    moves, left = frame.moves(slice_), sum(repeats for _, repeats in later)
    for other, repeats in later:
        inside = frame.moves(slice_, within=frame.depth if is_open else min(left, frame.depth))
        if not np.array_equal(other.keys, slice_.keys) or not inside <= frame.moves(other) <= moves:
            return False
        left -= repeats
    return True


def _period(slice_: Slice) -> int:
    """A profile can come again only after a multiple of this many slices.

    In between, the moves cover each place across the front equally often. So that multiple of all
    ones is a whole combination of the moves, when each is counted by places.
    """
    places = slice_.keys // DEPTH
    if not 0 < len(places) <= _MAX_PLACES:
        return 1
    covers = ((step.moves[:, :, None] // DEPTH == places).sum(axis=1) for step in slice_.steps)
    rows = {tuple(row) for cover in covers for row in cover.tolist()}
    period = least_multiple([1] * len(places), sorted(rows))
    return period if 0 < period <= _MAX_PERIOD else 1
