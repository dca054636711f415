"""Many lengths of a strip from one sweep: read the flush profile after each slice."""

import functools
import math
from collections.abc import Collection
from dataclasses import replace

from tilework.arithmetic.moduli import Remainders, primes_for
from tilework.engines import reference
from tilework.engines.sweep.counting import batch_size, bits_of
from tilework.engines.sweep.course import Course, cheapest
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.plan import Vector, planes_for
from tilework.model.counters import Counters
from tilework.model.schedule import Schedule
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.jobs import cluster_slots, run_jobs
from tilework.runtime.limits import tick


def plain_terms(
    schedule: Schedule, lengths: Collection[int], modulus: int | None, budget: float = math.inf
) -> dict[int, int]:
    walker, last, found = reference.Walker(schedule, budget), max(lengths), {}
    for length, ways in zip(range(last + 1), reference.strip_ways(walker, modulus), strict=False):
        tick("counting", length / (last + 1))
        if length in lengths:
            found[length] = schedule.counters.totals(reference.flush(ways), modulus)[0]
    return found


def course_to(schedules: list[Schedule], last: int, modulus: int | None, area: int) -> Course:
    """The course over the first `last` slices, or over the holes if they lie further."""
    finite = [
        replace(own, runs=(*own.runs[:-1], (own.runs[-1][0], max(last - own.length + 1, 1))))
        for own in schedules
    ]
    limbs = planes_for(modulus or 1)
    return cheapest(finite, limbs if modulus else 3 + area / 40, limbs)


def read(vector: Vector, diagram: Diagram, counters: Counters) -> list[int]:
    """The tilings that end flush here: for each modulus, or as a bound on their bits."""
    found = [vector.at(rank) for tally, rank in diagram.flush.items() if counters.accepts(tally)]
    if not vector.moduli:
        return [max((bits_of(own[0]) for own in found), default=0) + len(found).bit_length()]
    return [sum(own[plane] for own in found) % m for plane, m in enumerate(vector.moduli)]


def swept_terms(
    course: Course, lengths: Collection[int], modulus: int | None, ledger: Ledger
) -> dict[int, int]:
    wanted = sorted(lengths)
    moduli = [modulus] if modulus else primes_for(max(_pass(course, wanted, [])[hex(0)]))
    missing = [own for own in moduli if hex(own) not in ledger.results]
    size = min(batch_size(course), -(-len(missing) // (cluster_slots() or 1)) or 1)
    batches = [missing[at : at + size] for at in range(0, len(missing), size)]
    work = functools.partial(_pass, course.schedule if cluster_slots() else course, wanted)
    run_jobs(work, batches, ledger.add, "counting")
    columns = [ledger.results[hex(own)] for own in moduli]
    if modulus:
        return dict(zip(wanted, columns[0], strict=True))
    remainders, found = Remainders(moduli), {}
    for length, residues in zip(wanted, zip(*columns, strict=True), strict=True):
        tick()
        found[length] = remainders.checked(residues)
    return found


def _pass(source: Course | Schedule, wanted: list[int], moduli: list[int]) -> Results:
    course = source if isinstance(source, Course) else cheapest([source], len(moduli))
    vector, lengths = course.vector(moduli), set(wanted)
    rows = [read(vector, Diagram.start(course.counters), course.counters)] * (0 in lengths)
    for length, crossing in zip(range(1, wanted[-1] + 1), course.crossings(), strict=False):
        tick("counting", length / wanted[-1])
        course.cross(vector, crossing)
        if length in lengths:
            rows.append(read(vector, crossing.exit, course.counters))
    return dict(zip(map(hex, moduli or [0]), map(list, zip(*rows, strict=True)), strict=True))
