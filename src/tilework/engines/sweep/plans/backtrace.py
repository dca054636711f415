"""Sampling and placement counts: forward through the cells, then back."""

import random
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilework.arithmetic.choice import weighted_choice
from tilework.arithmetic.moduli import Remainders, primes_for
from tilework.arrays import I32, I64
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.plans.plan import Plan, Weighted
from tilework.engines.sweep.plans.stretches import all_keys, least_stretches
from tilework.engines.sweep.plans.tables import StretchTables, branch, number_rows
from tilework.engines.sweep.plans.walk_back import Profile, Trail, predecessors, walk_back
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import Logarithms, Residues
from tilework.engines.sweep.vector import MemoryVector
from tilework.runtime.limits import need_memory, tick

if TYPE_CHECKING:
    from tilework.engines.sweep.plans.sweep import DiagramSweep, Transition


_State = dict[Profile, int]  # where the moves chosen so far may start, with the sum of their signs


class _Visit(NamedTuple):
    steps: list[Step]  # of which only the first has moves
    before: Diagram
    after: Diagram
    plan: Weighted
    first_move: int  # in the schedule's list of moves
    shift: int  # slices passed between this cell and the next


class DiagramBacktrace:
    """Needs a sweep over a whole schedule, on which at least one tiling exists."""

    def __init__(self, sweep: "DiagramSweep") -> None:
        self.sweep, self.counters = sweep, sweep.counters
        self.weights, bound = sweep.schedule.weights, sweep.vector(Logarithms())
        self.visits = self._visits()
        for visit in self.visits:
            tick("bounding the count")
            bound.cross([visit.plan])
        # A count that lies on the way to a tiling is at most the total, so these primes hold it.
        self.primes = primes_for(bound.totals(sweep.last, self.counters)[0][0])
        self.remainders = Remainders(self.primes)

    def _visits(self) -> list[_Visit]:
        plans: dict[Transition, tuple[list[Diagram], list[Plan]]] = {}
        visits: list[_Visit] = []
        first_move = size = 0
        for transition in self.sweep.transitions():
            steps = transition.slice_.steps
            if (first := transition.twin or transition) not in plans:
                diagrams = self.sweep.diagrams(transition)
                stretches = least_stretches(steps, diagrams)
                plans[first] = diagrams, [self.sweep.plan(first, diagrams, c) for c in stretches]
                size += sum(plan.bytes for plan in plans[first][1])
                need_memory(2 * size, "retracing the sweep", NARROWER)
            diagrams, cell_plans = plans[first]
            for plan in cell_plans:
                tick("planning")
                start, end = plan.stretch[:2]
                between = diagrams[start], diagrams[end], Weighted(plan, transition.slice_.weights)
                visits.append(_Visit(steps[start:end], *between, first_move, 0))
                first_move += len(steps[start].moves)
            if visits:
                visits[-1] = visits[-1]._replace(shift=visits[-1].shift + 1)
        return visits

    def _walk(self) -> tuple[dict[Tally, int], Trail]:
        """The count at each end, and the counts before each cell, from last to first."""
        vector, ends = self.sweep.vector(Residues(self.primes)), self.sweep.ends
        trail = walk_back(vector, self.sweep.peak, self.visits, lambda visit: [visit.plan], 1)
        return {tally: self.remainders.checked(vector.at(ends[tally])) for tally in ends}, trail

    def _factors(self, visit: _Visit) -> list[int]:
        """For each of a cell's moves, and then for no move."""
        factors = [*(self.weights[n].factor for n in visit.plan.weights), 1]
        return [factors[scale] for scale in (*visit.steps[0].scales.tolist(), -1)]

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        """A tiling by weight for each generator, as indices into the schedule's moves."""
        totals, trail = self._walk()
        if not any(totals.values()):
            return []
        ends = list(totals.items())
        states = [{(frozenset[int](), weighted_choice(ends, one)): 1} for one in generators]
        chosen: list[list[int]] = [[] for _ in generators]
        for at, _, before in trail:
            for index, generator in enumerate(generators):
                options = self._ways_back(visit := self.visits[at], states[index], before)
                move, states[index] = weighted_choice(options, generator)
                if move >= 0:
                    chosen[index].append(visit.first_move + move)
        return chosen

    def _ways_back(
        self, visit: _Visit, state: _State, before: MemoryVector
    ) -> list[tuple[tuple[int, _State], int]]:
        """Each move at a cell, with the state before it and the weight of its tilings.

        Moves of one source are chosen together, since only their sum need be positive.
        """
        factors, sources = self._factors(visit), self.sweep.schedule.sources[visit.first_move :]
        options, weights = dict[int, tuple[int, _State]](), Counter[int]()
        dropped = frozenset(step.key for step in visit.steps[1:])
        for (keys, tally), signs in state.items():
            keys = dropped.union(key + visit.shift for key in keys)
            for move, earlier in predecessors(visit.steps[0], self.counters, (keys, tally)):
                if (rank := visit.before.rank(*earlier)) is not None:
                    source = int(sources[move]) if move >= 0 else -1
                    _, behind = options.setdefault(source, (move, Counter()))
                    behind[earlier] += signs if factors[move] > 0 else -signs
                    ways = self.remainders.checked(before.at(rank))
                    weights[source] += signs * factors[move] * ways
        return [(options[source], weight) for source, weight in weights.items()]

    def uses(self) -> tuple[list[int], int]:
        """For each of the schedule's moves, the tilings that hold it; then all tilings."""
        primes = np.array(self.primes)[:, None]
        onward = np.zeros((len(primes), int(self.sweep.last.size)), np.int64)
        onward[:, list(self.sweep.ends.values())] = 1
        (totals, trail), residues = self._walk(), list[list[int]]()
        for at, _, before in trail:
            sources, targets, moves = _edges(visit := self.visits[at], self.counters)
            behind, factors = before.release(), self._factors(visit)
            earlier = np.zeros(behind.shape, np.int64)
            sums = np.zeros((len(primes), len(visit.steps[0].moves) + 1), np.int64)
            for plane, prime in enumerate(self.primes):
                tick()
                ahead = onward[plane, targets]
                if visit.plan.weights:
                    ahead = ahead * np.array([n % prime for n in factors])[moves] % prime
                np.add.at(earlier[plane], sources, ahead)
                np.add.at(sums[plane], moves, behind[plane, sources] * ahead % prime)
            onward = earlier % primes
            residues += reversed((sums % primes).T[:-1].tolist())
        return [self.remainders.checked(row) for row in reversed(residues)], sum(totals.values())


def _edges(visit: _Visit, counters: Counters) -> tuple[I64, I32, I32]:
    """Every transition at one cell: its ranks before and after, and its move."""
    keys = all_keys(visit.steps, [visit.before])
    stretch = StretchTables(visit.before, visit.after, visit.steps, counters, keys)
    patterns, size = stretch.extend(stretch.roots)[0].patterns, int(visit.before.size)
    edges = branch(patterns[:size], stretch.choices[0])
    sources, moves = np.arange(size).repeat(np.diff(edges.starts)), edges.moves
    for choices in stretch.choices[1:]:
        kept = np.diff((edges := branch(edges.patterns, choices)).starts) > 0
        sources, moves = sources[kept], moves[kept]
    numbers, _ = number_rows(np.concatenate([patterns[size:], edges.patterns]))
    return sources, numbers[len(patterns) - size :], moves
