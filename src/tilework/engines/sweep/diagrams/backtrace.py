"""Sampling and placement counts: forward through the cells, then back.

Only about 2 sqrt(cells) vectors are held. The others are made again from the last one kept.
"""

import itertools
import math
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilework.arithmetic.choice import weighted_choice
from tilework.arithmetic.moduli import Remainders, primes_for
from tilework.arrays import I32, I64
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.plan import Plan
from tilework.engines.sweep.diagrams.stretches import all_keys, cell_stretch
from tilework.engines.sweep.diagrams.tables import StretchTables, branch, number_rows
from tilework.engines.sweep.sums import Logarithms, Residues
from tilework.engines.sweep.vector import NARROWER, Vector
from tilework.runtime.limits import need_memory, tick

if TYPE_CHECKING:
    from tilework.engines.sweep.diagrams.sweep import DiagramSweep, Transition


class _Visit(NamedTuple):
    step: Step
    before: Diagram
    after: Diagram
    plan: Plan
    weights: tuple[int, ...]  # of its slice
    first_move: int  # in the schedule's list of moves
    shift: int  # slices passed between this cell and the next


class DiagramBacktrace:
    """Needs a sweep over a whole schedule, on which at least one tiling exists."""

    def __init__(self, sweep: "DiagramSweep") -> None:
        self.sweep, self.counters = sweep, sweep.counters
        self.weights, bound = sweep.schedule.weights, sweep.vector(Logarithms())
        self.visits = self._visits()
        self.ends = sweep.ends
        # A count that lies on the way to a tiling is at most the total, so these primes hold it.
        self.primes = primes_for(self._bound(bound))
        self.remainders = Remainders(self.primes)
        self.block = math.isqrt(len(self.visits)) + 1
        vector_bytes = 4 * len(self.primes) * sweep.peak
        need_memory(vector_bytes * (2 * self.block + 8), "retracing the sweep", NARROWER)
        self.vector, self.kept = sweep.vector(Residues(self.primes)), []
        for index, visit in enumerate(self.visits):
            tick("counting", index / len(self.visits))
            if index % self.block == 0:
                self.kept.append(self.vector.counts.copy())
            visit.plan.forward(self.vector, visit.weights)
        self.totals = {t: self.remainders.checked(self.vector.at(r)) for t, r in self.ends.items()}

    def _bound(self, bound: Vector) -> int:
        for visit in self.visits:
            tick("bounding the count")
            visit.plan.forward(bound, visit.weights)
        return bound.totals(self.ends, self.counters)[0][0]

    def _visits(self) -> list[_Visit]:
        plans: dict[Transition, tuple[list[Diagram], list[Plan]]] = {}
        visits: list[_Visit] = []
        first_move = size = 0
        for transition in self.sweep.transitions():
            steps = transition.slice_.steps
            if (first := transition.twin or transition) not in plans:
                diagrams = self.sweep.diagrams(transition)
                stretches = [cell_stretch(steps, diagrams, cell) for cell in range(len(steps))]
                plans[first] = diagrams, [self.sweep.plan(first, diagrams, c) for c in stretches]
                size += sum(plan.bytes for plan in plans[first][1])
                need_memory(2 * size, "retracing the sweep", NARROWER)
            diagrams, cell_plans = plans[first]
            for cell, step in enumerate(steps):
                tick("planning")
                between = diagrams[cell], diagrams[cell + 1], cell_plans[cell]
                visits.append(_Visit(step, *between, transition.slice_.weights, first_move, 0))
                first_move += len(step.moves)
            if visits:
                visits[-1] = visits[-1]._replace(shift=visits[-1].shift + 1)
        return visits

    def _backwards(self) -> Iterator[tuple[_Visit, I32]]:
        """Each cell from last to first, with the counts before it."""
        for index in reversed(range(len(self.kept))):
            tick("retracing", 1 - (index + 1) / len(self.kept))
            visits = self.visits[index * self.block : (index + 1) * self.block]
            counts = [self.kept[index]]
            self.vector.load(counts[0])
            for visit in visits[:-1]:
                visit.plan.forward(self.vector, visit.weights)
                counts.append(self.vector.counts.copy())
            yield from zip(reversed(visits), reversed(counts), strict=True)

    def _factors(self, visit: _Visit) -> list[int]:
        """For each of a cell's moves, and then for no move."""
        factors = [*(self.weights[n].factor for n in visit.weights), 1]
        return [factors[scale] for scale in (*visit.step.scales.tolist(), -1)]

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        """A tiling by weight for each generator, as indices into the schedule's moves."""
        ends = list(self.totals.items())
        states = [(frozenset[int](), weighted_choice(ends, generator)) for generator in generators]
        chosen: list[list[int]] = [[] for _ in generators]
        for visit, counts in self._backwards():
            factors = self._factors(visit)
            for index, (keys, tally) in enumerate(states):
                keys = frozenset(key + visit.shift for key in keys)
                options = []
                for move, earlier in predecessors(visit.step, self.counters, keys, tally):
                    if (rank := visit.before.rank(*earlier)) is not None:
                        ways = self.remainders.checked(counts[:, rank].tolist())
                        options.append(((move, earlier), factors[move] * ways))
                move, states[index] = weighted_choice(options, generators[index])
                if move >= 0:
                    chosen[index].append(visit.first_move + move)
        return chosen

    def uses(self) -> tuple[list[int], int]:
        """For each of the schedule's moves, the tilings that hold it; then all tilings."""
        primes = np.array(self.primes)[:, None]
        onward = np.zeros((len(primes), int(self.sweep.last.size)), np.int64)
        onward[:, list(self.ends.values())] = 1
        found: list[list[int]] = []
        for visit, counts in self._backwards():
            sources, targets, moves = _edges(visit, self.counters)
            earlier = np.zeros(counts.shape, np.int64)
            sums = np.zeros((len(primes), len(visit.step.moves) + 1), np.int64)
            for plane, prime in enumerate(self.primes):
                tick()
                ahead = onward[plane, targets]
                if visit.weights:
                    ahead = (
                        ahead * np.array([n % prime for n in self._factors(visit)])[moves] % prime
                    )
                np.add.at(earlier[plane], sources, ahead)
                np.add.at(sums[plane], moves, counts[plane, sources] * ahead % prime)
            onward = earlier % primes
            found += reversed((sums % primes).T[:-1].tolist())
        return [self.remainders.checked(row) for row in reversed(found)], sum(self.totals.values())


def predecessors(
    step: Step, counters: Counters, keys: frozenset[int], tally: Tally
) -> Iterator[tuple[int, tuple[frozenset[int], Tally]]]:
    yield -1, (keys | {step.key}, tally)
    for move, (covered, use) in enumerate(zip(step.moves.tolist(), step.uses, strict=True)):
        cells = set(covered) - {-1, step.key}
        if cells <= keys:
            digits = (range(max(d - more, 0), d + 1) for d, more in zip(tally, use, strict=True))
            for earlier in itertools.product(*digits):
                if counters.step(earlier, use) == tally:
                    yield move, (keys - cells, earlier)


def _edges(visit: _Visit, counters: Counters) -> tuple[I64, I32, I32]:
    """Every transition at one cell: its ranks before and after, and its move."""
    keys = all_keys([visit.step], [visit.before])
    stretch = StretchTables(visit.before, visit.after, [visit.step], counters, keys)
    patterns, size = stretch.extend(stretch.roots)[0].patterns, int(visit.before.size)
    edges = branch(patterns[:size], stretch.choices[0])
    numbers, _ = number_rows(np.concatenate([patterns[size:], edges.patterns]))
    sources = np.arange(size).repeat(np.diff(edges.starts))
    return sources, numbers[len(patterns) - size :], edges.moves
