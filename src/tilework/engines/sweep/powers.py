"""The sum of a schedule's weights is a polynomial in x. Here are all its terms, or its lowest."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.choosing import Sweep
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.list_sweep import ListSweep
from tilework.engines.sweep.passes import at_hand, read
from tilework.engines.sweep.profile_list import ProfileList
from tilework.engines.sweep.vector import Vector
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots

_BATCH_BYTES = 1 << 22  # of one vector; a few planes at once are quicker only while they are small


def _through(
    sweep: Sweep, vector: Vector, done: float = 0, share: float = 1
) -> Diagram | ProfileList:
    profiles, work = sweep.first, 0.0
    for transition in sweep.transitions():
        transition.cross(vector)
        profiles, work = transition.exit, work + transition.work
        tick("counting", done + share * min(work / sweep.work, 1))
    return profiles


def coefficients(sweep: Sweep, degree: int, modulus: int | None, ledger: Ledger) -> list[int]:
    """From its values at 0, 1, ... `degree`. So it takes the memory of one count."""
    run = functools.partial(_interpolated, sweep.schedule if cluster_slots() else sweep, degree)
    work = ModularWork(run, 1, ledger=ledger, on_saved=lambda: None)
    if modulus and degree < modulus < WORD and is_prime(modulus):
        return work.answer(modulus)
    return [term % modulus if modulus else term for term in work.exactly()]


def _interpolated(source: Sweep | Schedule, degree: int, primes: list[int]) -> Rows:
    sweep, values = at_hand(source, degree + 1), list[int]()
    if not primes:  # the value at 1 bounds each coefficient
        vector = sweep.vector([])
        return read(vector, _through(sweep, vector), sweep.counters)
    while len(values) <= degree:
        most = 8 if isinstance(sweep, ListSweep) else int(_BATCH_BYTES / (4 * sweep.peak)) + 1
        points = range(len(values), min(len(values) + most, degree + 1))
        vector = sweep.vector(primes * len(points), points)
        last = _through(sweep, vector, len(values) / (degree + 1), len(points) / (degree + 1))
        values += itertools.chain(*read(vector, last, sweep.counters))
    return [interpolate(values, primes[0])]


def interpolate(values: Sequence[int], prime: int) -> list[int]:
    """The polynomial with these values at 0, 1, 2, ..., by Newton's differences."""
    differences, terms = np.array(values, np.int64), np.zeros(len(values) + 1, np.int64)
    for k in range(1, len(values)):
        tick()
        differences[k:] = np.diff(differences[k - 1 :]) * pow(k, -1, prime) % prime
    for k in reversed(range(len(values))):
        terms[1:] = (terms[:-1] - k * terms[1:]) % prime
        terms[0] = (differences[k] - k * terms[0]) % prime
    found: list[int] = terms[:-1].tolist()
    return found


def count_at_cost(sweep: Sweep, cost: int, modulus: int | None, ledger: Ledger) -> list[int]:
    """The solutions of this cost, where none has less."""
    work = ModularWork(functools.partial(_cheapest, sweep, cost), 1, ledger=ledger, local=True)
    if modulus and modulus < WORD:
        return work.answer(modulus)
    return [total % modulus if modulus else total for total in work.exactly()]


def _cheapest(sweep: Sweep, cost: int, moduli: list[int]) -> Rows:
    vector = sweep.vector(moduli, by_cost=bool(moduli))
    last = _through(sweep, vector)
    if not moduli:
        return read(vector, last, sweep.counters)
    found = {tally: vector.at(rank) for tally, rank in last.flush.items()}
    ways = {tally: count if own == cost else 0 for tally, (own, count) in found.items()}
    return [sweep.counters.totals(ways, moduli[0])]
