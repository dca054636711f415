"""Many lengths of a strip from one sweep: read the flush profile after each slice."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tilework.cover.schedule import Schedule
from tilework.engines import reference
from tilework.runtime.limits import tick


def plain_terms(
    schedule: Schedule, lengths: Sequence[int], modulus: int | None, budget: float = math.inf
) -> Iterator[int]:
    """The count at each of some lengths, which rise."""
    tables = enumerate(reference.strip_ways(reference.Walker(schedule, budget), modulus))
    for wanted in lengths:
        for length, ways in tables:
            tick("counting", length / (lengths[-1] + 1))
            if length == wanted:
                yield schedule.counters.totals(reference.flush(ways), modulus)[0]
                break


def up_to(schedule: Schedule, last: int) -> Schedule:
    """An endless schedule cut after `last` slices, or after the holes if they lie further."""
    steady = schedule.runs[-1][0], max(last - schedule.length + 1, 1)
    return replace(schedule, runs=(*schedule.runs[:-1], steady))
