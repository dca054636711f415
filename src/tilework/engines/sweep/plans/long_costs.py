"""The least cost on a board with one very long run of equal slices.

After a while, each c rounds add the same vector d to the costs. A cost is a least sum, so it is
concave in the multiple t of d that it starts from. Say that c rounds take v + t d to v + (t+1) d
for t = 0 and 1, and that rounds which cost nothing keep d as it is. Then each cost has the same
slope at both ends, so the first holds for every t.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tilework.arrays import I64
from tilework.cover import Weight
from tilework.engines.sweep.plans.sweep import DiagramSweep, Transition
from tilework.engines.sweep.protocol import in_turn
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import Costs
from tilework.engines.sweep.vector import MemoryVector
from tilework.errors import LimitError
from tilework.native.simd import LOG_CEILING
from tilework.runtime.limits import need_memory, tick


class _Costs:
    def __init__(self, sweep: DiagramSweep) -> None:
        self.paid = sweep.vector(Costs())
        weights = (Weight(),) * len(sweep.schedule.weights)
        self.free = MemoryVector(Costs(), weights, sweep.peak)

    def after(self, costs: I64, transitions: Iterable[Transition], is_free: bool = False) -> I64:
        vector = self.free if is_free else self.paid
        _require_small(costs)
        vector.load(costs.astype(np.int32))
        for transition in transitions:
            tick("finding the least cost")
            vector.cross([transition])
        costs = np.array(vector.read()[0], np.int64)
        _require_small(costs)
        return costs


def _require_small(costs: I64) -> None:
    if costs.max(initial=0) >= LOG_CEILING:
        raise LimitError("the costs are too large for a board this long")


def least_cost(sweep: Any) -> int | None:
    """For a sweep by diagrams. None if there is no solution."""
    ends = list(sweep.ends.values())
    if not ends:
        return None
    at = max(range(len(sweep.cycles)), key=lambda index: sweep.cycles[index][1])
    head, tail = (list(in_turn(part)) for part in (sweep.cycles[:at], sweep.cycles[at + 1 :]))
    (cycle, rounds), costs = sweep.cycles[at], _Costs(sweep)
    history = [costs.after(np.zeros(1, np.int64), head)]
    while len(history) <= rounds and not (period := _period(history, cycle, costs)):
        need_memory(8 * sweep.peak * len(history), "finding how the costs repeat", NARROWER)
        history.append(costs.after(history[-1], cycle))
    if len(history) > rounds:
        return int(costs.after(history[-1], tail)[ends].min())
    laps, rest = divmod(rounds - len(history) + 1, period)
    step, tail = history[-1] - history[-1 - period], [*cycle * rest, *tail]
    common, step = int(step.min()), step - step.min()
    near = min(laps, 2**29 // (int(step.max()) + 1))  # as many laps as the vector can hold
    value, onward = (
        int(costs.after(history[-1] + t * step, tail)[ends].min()) for t in (near, near + 1)
    )
    if near < laps and onward - value != costs.after(step, tail, is_free=True)[ends].min():
        raise LimitError("the costs are too large for a board this long")
    return int(value + (laps - near) * (onward - value) + laps * common)


def _period(history: list[I64], cycle: list[Transition], costs: _Costs) -> int:
    """Looked for each time that the history has doubled. 0 if there is none yet."""
    for period in range(1, len(history) // 2 if len(history).bit_count() == 1 else 0):
        step = history[-1] - history[-1 - period]
        if np.array_equal(step, history[-1 - period] - history[-1 - 2 * period]):
            step -= step.min()
            if np.array_equal(step, costs.after(step, cycle * period, is_free=True)):
                return period
    return 0
