"""Many terms of a strip at once. Each route gives the counts at some lengths, which rise."""

import functools
import hashlib
import math
from collections.abc import Sequence

from tilework.arithmetic.digits import MAX_ANSWER_DIGITS
from tilework.arithmetic.recurrence import Recurrence, digits_at, terms_at
from tilework.engines.strip import terms
from tilework.errors import LimitError, OverBudget
from tilework.geometry.board import sides_of
from tilework.geometry.orders import strip_schedules
from tilework.geometry.problem import Problem
from tilework.methods import route
from tilework.methods.route import Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import need_memory, thread_count

Lengths = Sequence[int]


def by_reference(problem: Problem, lengths: Lengths, modulus: int | None) -> Route:
    _require_near(lengths)
    schedule = next(strip_schedules(problem))
    return Route("reference", lambda: terms.plain_terms(schedule, lengths, modulus), None, None)


def by_short_reference(problem: Problem, lengths: Lengths, modulus: int | None) -> Route:
    schedule = next(strip_schedules(problem))
    found = list(terms.plain_terms(schedule, lengths, modulus, route.PLAIN_BUDGET))
    return Route("reference", lambda: found)


def by_sweep(problem: Problem, lengths: Lengths, modulus: int | None) -> Route:
    from tilework.engines.sweep import passes
    from tilework.engines.sweep.choosing import cheapest
    from tilework.engines.sweep.list_sweep import ListSweep
    from tilework.engines.sweep.vector import planes_for
    from tilework.methods import sharding

    _require_near(lengths)
    limbs = planes_for(modulus or 1)
    planes = limbs if modulus else 3 + lengths[-1] * -math.prod(sides_of(problem.board)) / 40
    options = [terms.up_to(schedule, lengths[-1]) for schedule in strip_schedules(problem)]
    sweep = cheapest(options, planes, limbs, may_shard=True)
    if isinstance(sweep, ListSweep):
        sweep.list_all()
    sharded = sharding.if_needed(sweep, limbs)
    alone = functools.partial(sharded.terms, lengths) if sharded else None
    residues = 40 * planes * len(lengths)

    def run() -> list[int]:
        need_memory(residues, "the terms", "ask for fewer, or use {mod}")
        digest = hashlib.sha256(repr(list(lengths)).encode()).hexdigest()
        with Ledger(f"{problem.identity()} at {digest}", "terms") as ledger:
            return passes.terms(sweep, lengths, modulus, ledger, alone)

    seconds = sweep.nanoseconds / 1e9 / thread_count() + 2e-6 * planes * len(lengths)
    size = 8 * sweep.peak * limbs + residues
    found = Route("sweep", run, seconds, size, profiles=sweep.steady_size)
    return sharding.described(found, sharded) if sharded else found


def by_recurrence(problem: Problem, lengths: Lengths, modulus: int | None) -> Route:
    from tilework.methods import recurrences

    try:
        recurrence = recurrences.by_reference(problem)
    except OverBudget:
        recurrence = recurrences.by_sweep(problem)
    return _from_recurrence(recurrence, lengths, modulus)


def by_the_quicker(problem: Problem, lengths: Lengths, modulus: int | None) -> Route:
    """A sweep walks every length, and exact terms take it once for each 30 bits of the last."""
    from tilework.methods import recurrences

    try:
        return _from_recurrence(recurrences.by_reference(problem), lengths, modulus)
    except OverBudget:
        pass
    if lengths[-1] <= 20 * len(lengths) + 100_000:
        sweep = by_sweep(problem, lengths, modulus)
        if modulus or lengths[-1] <= max(2 * sweep.profiles, 300):
            return sweep
    return _from_recurrence(recurrences.by_sweep(problem), lengths, modulus)


def _from_recurrence(recurrence: Recurrence, lengths: Lengths, modulus: int | None) -> Route:
    if modulus:
        digits = len(lengths) * (modulus.bit_length() // 3 + 1)
    else:
        nonzero = (length for length in lengths if length % (recurrence.step or 1) == 0)
        digits = digits_at(recurrence, sum(nonzero))
    if digits > MAX_ANSWER_DIGITS and len(lengths) > 1:
        raise LimitError(
            f"the terms have more digits in all than the limit of {MAX_ANSWER_DIGITS:,}",
            "ask for fewer, or use {mod}",
        )
    order, digits = len(recurrence.signature), min(digits, 10**100)
    seconds = len(lengths) * (5e-6 + 1e-7 * order) + digits * (1.5e-8 + 5e-10 * order)
    size = (order + 8) * digits / len(lengths)
    return Route("recurrence", lambda: terms_at(recurrence, lengths, modulus), seconds, size)


def _require_near(lengths: Lengths) -> None:
    if lengths[-1] > 10**9:
        raise LimitError("a sweep reaches lengths of 10^9 at most", "try {method} recurrence")
