"""Rounding a set of profiles up, to one that is quicker to plan for.

With some small tiles nearly every combination of patterns occurs, and the few that do not make the
diagram irregular. A sweep that starts from all combinations stays regular. The profiles that it
cannot really reach only hold a zero.
"""

import math

import numpy as np

from tilework.cover.schedule import DEPTH
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.diagram_kernels import LAST_KEY, Nodes
from tilework.engines.sweep.plans.sweep import DiagramSweep

Keys = tuple[int, ...]
LEAST_NODES = 1000  # a diagram with fewer is regular enough
# How many times as many combinations as profiles there may be, after each of the first slices.
MOST_RATIOS = (20_000, 600, 20)
_MOST_EFFORT = 3e8  # nanoseconds spent on the exact diagrams


def rounded_up(sweep: DiagramSweep, room: float) -> DiagramSweep | None:
    """A sweep for counting only, judged by the exact one's first slices. None if it cannot pay."""
    # Only while the first slice repeats is each of its keys an item from the very start.
    if sweep.counters.limits or sweep.schedule.runs[0][1] < len(MOST_RATIOS):
        return None
    for at, ratio in enumerate(MOST_RATIOS):
        while not (transition := next(sweep.transitions(at), None)):
            if sweep.peak > room or sweep.node_effort > _MOST_EFFORT or next(sweep.progress, True):
                return None
        places = _patterns_by_place(transition.exit)
        if math.prod(map(len, places)) > min(ratio * transition.exit.size, room):
            return None
    rounded = DiagramSweep(sweep.schedule, sweep.planes, start=_every_combination(places))
    fits = (rounded.peak <= room and rounded.node_effort < _MOST_EFFORT for _ in rounded.progress)
    return rounded if all(fits) else None


def _patterns_by_place(diagram: Diagram) -> list[set[Keys]]:
    """For each place across the front, the sets of its keys that some profile has, or none."""
    keys, low, high = (array.tolist() for array in diagram.nodes[:3])
    nodes, places = set(diagram.roots.tolist()), []
    for place in sorted({key // DEPTH for key in keys[2:]}):
        waiting, patterns, nodes = [(node, Keys()) for node in nodes], {Keys()}, set()
        for node, pattern in waiting:
            if keys[node] // DEPTH == place:
                waiting += (low[node], pattern), (high[node], (*pattern, keys[node]))
            elif node:
                nodes.add(node)
                patterns.add(pattern)
        places.append(patterns)
    return places


def _every_combination(places: list[set[Keys]]) -> Diagram:
    """Of one pattern for each place."""
    sets: list[tuple[int, int, int, float]] = [(LAST_KEY, 0, 0, 0), (LAST_KEY, 0, 0, 1)]
    rest = 1
    for patterns in reversed(places):
        # Each beginning of a pattern has a node so far, for what may follow it.
        after = dict.fromkeys(patterns, rest)
        for key in sorted({key for pattern in patterns for key in pattern}, reverse=True):
            for pattern in sorted(pattern for pattern in after if pattern[-1:] == (key,)):
                low, high = after.get(pattern[:-1], 0), after[pattern]
                after[pattern[:-1]] = len(sets)
                sets.append((key, low, high, sets[low][3] + sets[high][3]))
        rest = after[()]
    types = np.int64, np.int32, np.int32, np.float64
    nodes = Nodes._make(map(np.array, zip(*sets, strict=True), types))
    return Diagram(nodes, ((),), np.array([rest], np.int32))
