"""The sum of a schedule's weights is a polynomial in x. Here are all its terms, or its lowest."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.passes import Pass, sendable, sweep_from
from tilework.engines.sweep.protocol import Sweep
from tilework.engines.sweep.sums import CheapestWays, Logarithms, Residues
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import as_part
from tilework.runtime.limits import tick


def coefficients(sweep: Sweep, degree: int, modulus: int | None, ledger: Ledger) -> list[int]:
    """From its values at 0, 1, ... `degree`. So it takes the memory of one count."""
    run = functools.partial(_interpolated, sendable(sweep), degree)
    work = ModularWork(run, 1, ledger=ledger, on_saved=lambda: None)
    if modulus and degree < modulus < WORD and is_prime(modulus):
        return work.answer(modulus)
    return [term % modulus if modulus else term for term in work.exactly()]


def _interpolated(source: Sweep | Schedule, degree: int, primes: list[int]) -> Rows:
    sweep, values = sweep_from(source, degree + 1), list[int]()
    if not primes:  # the value at 1 bounds each coefficient
        return Pass(sweep, sweep.vector(Logarithms())).advance().totals()
    while len(values) <= degree:
        points = range(len(values), min(len(values) + sweep.planes_at_once, degree + 1))
        vector = sweep.vector(Residues(primes * len(points), points))
        with as_part("counting", len(values) / len(points), (degree + 1) / len(points)):
            values += itertools.chain(*Pass(sweep, vector).advance().totals())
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
    done = Pass(sweep, sweep.vector(CheapestWays(*moduli) if moduli else Logarithms())).advance()
    if not moduli:
        return done.totals()
    found = {tally: done.vector.at(rank) for tally, rank in done.profiles.flush.items()}
    ways = {tally: count if least == cost else 0 for tally, (least, count) in found.items()}
    return [sweep.counters.totals(ways, moduli[0])]
