"""Where to exchange shards within a slice, and which keys divide the vector in between."""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.cover.counters import Counters
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.patterns import agreeing
from tilework.engines.sweep.plans.sweep import Transition
from tilework.engines.sweep.protocol import Pattern
from tilework.engines.sweep.room import NARROWER, most_shards
from tilework.errors import LimitError


class Leg(NamedTuple):
    """Cells first to last - 1 of a slice, which each shard crosses alone."""

    first: int
    last: int
    entries: dict[Pattern, Diagram]  # the shards' profiles before the first cell
    sizes: dict[Pattern, float]  # and their numbers where there are most


def legs_of(transition: Transition, room: float) -> list[Leg]:
    """The fewest equal legs in which no shard has more than `room` profiles."""
    cells, diagrams = len(transition.slice_.steps), transition.sweep.diagrams(transition)
    count = 1
    while count < 2 * max(cells, 1):
        ends = sorted({cells * leg // count for leg in range(count + 1)})
        legs = []
        for first, last in zip(ends, ends[1:] or ends, strict=False):
            if not (leg := _leg(transition, diagrams, first, last, room)):
                break
            legs.append(leg)
        else:
            return legs
        count += count // 3 + 1
    raise LimitError(
        f"the sweep's vector cannot be cut into {most_shards()} shards of {room:,.0f} profiles",
        f"{NARROWER}, or more memory for each worker",
    )


def _leg(
    transition: Transition, diagrams: list[Diagram], first: int, last: int, room: float
) -> Leg | None:
    steps, counters = transition.slice_.steps[first:last], transition.sweep.counters
    active = np.concatenate([[-1], *(np.append(step.moves, step.key) for step in steps)])
    widest = max(diagrams[first : last + 1], key=lambda diagram: diagram.size)
    if not (sizes := _divided(widest, active, counters, room)):
        return None
    entries = {pattern: agreeing(diagrams[first], pattern, counters) for pattern in sizes}
    return Leg(first, last, {key: part for key, part in entries.items() if part.size}, sizes)


def _divided(
    profiles: Diagram, active: I64, counters: Counters, room: float
) -> dict[Pattern, float] | None:
    """Halve each shard that is too large. The patterns leave out no profile, and share none."""
    waiting: list[tuple[Pattern, Diagram]] = [((), profiles)]
    sizes = {}
    while waiting:
        pattern, part = waiting.pop()
        if part.size <= room:
            sizes[tuple(sorted(pattern))] = part.size
            continue
        is_full = len(sizes) + len(waiting) + 2 > most_shards()
        if is_full or (key := _halving_key(part, active)) is None:
            return None
        for bit in (1, 0):
            waiting.append(((*pattern, (key, bit)), agreeing(part, ((key, bit),), counters)))
    return sizes


def _halving_key(profiles: Diagram, active: I64) -> int | None:
    """A passive key that about half have. The first is best: its shards are long runs of ranks."""
    keys, _, high, sizes = profiles.nodes
    levels, level_of = np.unique(keys[2:], return_inverse=True)
    reaching = profiles.survey(levels)[1]
    having = np.bincount(level_of, reaching[2:] * sizes[high[2:]] / sizes[2:])
    evenness = np.minimum(having, 1 - having) * ~np.isin(levels, active)
    if evenness.max(initial=0) < 0.01:
        return None
    return int(levels[np.argmax(evenness > 0.7 * evenness.max())])
