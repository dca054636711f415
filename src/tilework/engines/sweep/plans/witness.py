"""One solution of least cost from a sweep by diagrams: forward with costs, then back by search.

Only the vectors between stretches are known. Within a stretch, the moves are tried backwards until
they reach a profile whose cost, with theirs, is the one that was recorded.
"""

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.plans.plan import Weighted
from tilework.engines.sweep.plans.stretches import Stretch
from tilework.engines.sweep.plans.walk_back import Profile, predecessors, walk_back
from tilework.engines.sweep.sums import Costs
from tilework.engines.sweep.vector import MemoryVector
from tilework.runtime.limits import tick

if TYPE_CHECKING:
    from tilework.engines.sweep.plans.sweep import DiagramSweep, Transition

_STRETCHES = 6  # a guess at how many a slice has


def cheapest(sweep: "DiagramSweep") -> list[int]:
    """As indices into the moves of a whole schedule."""
    transitions, vector = list(sweep.transitions()), sweep.vector(Costs())
    firsts = [0, *itertools.accumulate(len(transition.slice_.scales) for transition in transitions)]

    trail = walk_back(vector, sweep.peak, transitions, _plans_of, _STRETCHES)
    cost, tally = min((vector.at(rank)[0], tally) for tally, rank in sweep.ends.items())
    chosen, profile, position = [], (frozenset[int](), tally), len(transitions)
    for at, (plan, _), before in trail:
        if at < position:
            profile = frozenset(key + position - at for key in profile[0]), profile[1]
            position, search = at, _Search(sweep, transitions[at])
        profile, cost, moves = search.back(plan.stretch, before, profile, cost)
        chosen += [firsts[at] + move for move in moves]
    return chosen


def _plans_of(transition: "Transition") -> list[Weighted]:
    return [Weighted(plan, transition.slice_.weights) for plan in transition.planned()]


class _Search:
    def __init__(self, sweep: "DiagramSweep", transition: "Transition") -> None:
        self.counters, self.steps = sweep.counters, transition.slice_.steps
        self.diagrams: list[Diagram] = sweep.diagrams(transition)
        self.powers = [*(sweep.schedule.weights[n].power for n in transition.slice_.weights), 0]
        self.firsts = transition.slice_.first_moves

    def back(
        self, stretch: Stretch, costs: MemoryVector, profile: Profile, cost: int
    ) -> tuple[Profile, int, list[int]]:
        """The profile and the cost before a stretch, and its moves, from those after it."""
        floor, best = costs.least(), dict[tuple[int, Profile], int]()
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
            elif costs.at(rank) == [left]:
                return profile, left, moves

    def _earlier(
        self, cell: int, profile: Profile, left: int, moves: list[int]
    ) -> Iterator[tuple[int, Profile, int, list[int]]]:
        step = self.steps[cell]
        for move, earlier in predecessors(step, self.counters, profile):
            if move < 0:
                yield cell, earlier, left, moves
            else:
                cost = self.powers[step.scales[move]]
                yield cell, earlier, left - cost, [*moves, self.firsts[cell] + move]
