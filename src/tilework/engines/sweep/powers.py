"""The sum of a schedule's weights is a polynomial in x. Here are all its terms, or its lowest."""

import functools
import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arithmetic.moduli import WORD, is_prime
from tilework.engines.sweep.offers import Offer
from tilework.engines.sweep.passes import Pass
from tilework.engines.sweep.sums import CheapestWays, Logarithms, Residues
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import as_part
from tilework.runtime.limits import tick


def coefficients(offer: Offer, degree: int, modulus: int | None, ledger: Ledger) -> list[int]:
    """From its values at 0, 1, ... `degree`. So it takes the memory of one count."""
    run = functools.partial(_interpolated, degree)
    work = offer.work(run, batch=1, ledger=ledger, on_saved=lambda: None)
    is_field = modulus and degree < modulus < WORD and is_prime(modulus)
    return work.answer(modulus, None if is_field else 1)


def _interpolated(degree: int, offer: Offer, primes: list[int]) -> Rows:
    if not primes:  # the value at 1 bounds each coefficient
        return offer.passing(Logarithms())
    values = list[int]()
    while len(values) <= degree:
        points = range(len(values), min(len(values) + offer.sweep.planes_at_once, degree + 1))
        with as_part("counting", len(values) / len(points), (degree + 1) / len(points)):
            values += itertools.chain(*offer.passing(Residues(primes * len(points), points)))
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
    return list(terms[:-1].tolist())


def count_at_cost(offer: Offer, cost: int, modulus: int | None, ledger: Ledger) -> list[int]:
    """The solutions of this cost, where none has less."""
    work = offer.work(functools.partial(_cheapest, cost), batch=1, ledger=ledger)
    return work.answer(modulus, WORD)


def _cheapest(cost: int, offer: Offer, moduli: list[int]) -> Rows:
    if not moduli:
        return offer.passing(Logarithms())
    vector = offer.sweep.vector(CheapestWays(*moduli))
    flush = Pass(offer.sweep, vector).advance().profiles.flush
    ends = {tally: vector.at(rank) for tally, rank in flush.items()}
    ways = {tally: count if least == cost else 0 for tally, (least, count) in ends.items()}
    return [offer.sweep.counters.totals(ways, moduli[0])]
