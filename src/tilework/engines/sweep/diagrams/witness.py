"""One solution of least cost from a sweep by diagrams: forward with costs, then back by search.

Only the vectors between stretches are known. Within a stretch, the moves are tried backwards until
they reach a profile whose cost, with theirs, is the one that was recorded.
"""

import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tilework.arrays import I32
from tilework.cover.counters import Tally
from tilework.engines.sweep.diagrams.backtrace import predecessors
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.stretches import Stretch
from tilework.engines.sweep.sums import Costs
from tilework.engines.sweep.vector import NARROWER
from tilework.runtime.limits import memory_limit, need_memory, tick

if TYPE_CHECKING:
    from tilework.engines.sweep.diagrams.sweep import DiagramSweep, Transition

Profile = tuple[frozenset[int], Tally]
_STRETCHES = 6  # a guess at how many a slice has


def cheapest(sweep: "DiagramSweep") -> list[int]:
    """As indices into the moves of a whole schedule."""
    transitions, size = list(sweep.transitions()), 4 * sweep.peak
    all_fit = size * len(transitions) * _STRETCHES < min(memory_limit() / 4, 2**29)
    block = len(transitions) if all_fit else math.isqrt(len(transitions) // _STRETCHES) + 1
    need_memory(
        size * (len(transitions) / block + block * _STRETCHES), "retracing the sweep", NARROWER
    )
    vector, starts = sweep.vector(Costs()), range(0, len(transitions), block)
    kept = [vector.counts.copy()]
    for start in starts[:-1]:
        for transition in transitions[start : start + block]:
            transition.cross(vector)
        kept.append(vector.counts.copy())
        tick("finding the least cost", (start + block) / len(transitions) / 2)
    firsts = [0, *itertools.accumulate(len(transition.slice_.scales) for transition in transitions)]
    chosen, profile, cost = [], None, 0
    for start in reversed(starts):
        tick("retracing", 1 - (start + block) / len(transitions) / 2)
        vector.load(kept.pop())
        trail: list[list[tuple[Stretch, I32]]] = []
        for transition in transitions[start : start + block]:
            trail.append([])
            for plan in transition.planned():
                tick()
                trail[-1].append((plan.stretch, vector.counts[0].copy()))
                plan.forward(vector, transition.slice_.weights)
        if profile is None:
            cost, tally = min((vector.at(rank)[0], tally) for tally, rank in sweep.ends.items())
            profile = frozenset[int](), tally
        for at in reversed(range(start, start + len(trail))):
            profile = frozenset(key + 1 for key in profile[0]), profile[1]
            search = _Search(sweep, transitions[at])
            for stretch, costs in reversed(trail.pop()):
                profile, cost, moves = search.back(stretch, costs, profile, cost)
                chosen += [firsts[at] + move for move in moves]
    return chosen


class _Search:
    def __init__(self, sweep: "DiagramSweep", transition: "Transition") -> None:
        self.counters, self.steps = sweep.counters, transition.slice_.steps
        self.diagrams: list[Diagram] = sweep.diagrams(transition)
        self.powers = [*(sweep.schedule.weights[n].power for n in transition.slice_.weights), 0]
        self.firsts = [0, *itertools.accumulate(len(step.moves) for step in self.steps)]

    def back(
        self, stretch: Stretch, costs: I32, profile: Profile, cost: int
    ) -> tuple[Profile, int, list[int]]:
        """The profile and the cost before a stretch, and its moves, from those after it."""
        floor, best = int(costs.min()), dict[tuple[int, Profile], int]()
        waiting: list[tuple[int, Profile, int, list[int]]] = [(stretch.last, profile, cost, [])]
        while True:
            tick()
            cell, profile, left, moves = waiting.pop()
            if left < floor or best.get((cell, profile), -1) >= left:
                continue
            best[cell, profile] = left
            if (rank := self.diagrams[cell].rank(*profile)) is None:
                continue
            if cell > stretch.first:
                waiting += reversed(list(self._earlier(cell - 1, profile, left, moves)))
            elif costs[rank] == left:
                return profile, left, moves

    def _earlier(
        self, cell: int, profile: Profile, left: int, moves: list[int]
    ) -> Iterator[tuple[int, Profile, int, list[int]]]:
        step = self.steps[cell]
        for move, earlier in predecessors(step, self.counters, *profile):
            if move < 0:
                yield cell, earlier, left, moves
            else:
                cost = self.powers[step.scales[move]]
                yield cell, earlier, left - cost, [*moves, self.firsts[cell] + move]
