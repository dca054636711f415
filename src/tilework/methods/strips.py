"""Many terms of a strip at once."""

import hashlib
import math
from collections.abc import Iterable
from dataclasses import replace

from tilework.arithmetic.digits import MAX_ANSWER_DIGITS
from tilework.arithmetic.recurrence import Recurrence, digits_at, terms_at
from tilework.engines import reference
from tilework.engines.sweep.offers import Offer
from tilework.engines.sweep.sums import planes_for
from tilework.errors import LimitError, Unanswerable
from tilework.geometry.orders import strip_schedules
from tilework.methods import candidate, recurrences, sweeps
from tilework.methods.candidate import Ask, Candidate, Estimate
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import need_memory

Terms = Candidate[Iterable[int]]


def by_reference(ask: Ask) -> Terms:
    _require_near(ask)
    schedule = next(strip_schedules(ask.problem))
    figures = Estimate(method="reference", seconds=None, bytes=None)
    return Candidate(figures, lambda: reference.terms(schedule, ask.lengths, ask.modulus))


def by_short_reference(ask: Ask) -> Terms:
    schedule = next(strip_schedules(ask.problem))
    counts = list(reference.terms(schedule, ask.lengths, ask.modulus, candidate.PLAIN_BUDGET))
    return Candidate(Estimate(method="reference"), lambda: counts)


def _prepared(ask: Ask) -> Offer:
    _require_near(ask)
    last, limbs = ask.lengths[-1], planes_for(ask.modulus or 1)
    planes = limbs if ask.modulus else 3 + last * -math.prod(ask.problem.board.sides) / 40
    options = [schedule.up_to(last) for schedule in strip_schedules(ask.problem)]
    offer = sweeps.best(options, planes, limbs=limbs, may_shard=True)
    offer.sweep.find_size()
    return offer


def by_sweep(ask: Ask) -> Terms:
    offer, lengths = ask.shared(_prepared), ask.lengths
    figures, residues = sweeps.estimate_of(offer), offer.sweep.planes * len(lengths)

    def run() -> list[int]:
        need_memory(40 * residues, "the terms", "ask for fewer, or use {mod}")
        digest = hashlib.sha256(repr(list(lengths)).encode()).hexdigest()
        with Ledger(f"{ask.problem.identity()} at {digest}", "terms") as ledger:
            return offer.terms(lengths, ask.modulus, ledger)

    seconds, size = (figures.seconds or 0) + 2e-6 * residues, (figures.bytes or 0) + 40 * residues
    whole = replace(figures, detail="", seconds=seconds, bytes=size)
    return Candidate(figures if offer.shards else whole, run)


def by_plain_recurrence(ask: Ask) -> Terms:
    return _from_recurrence(ask, recurrences.of_strip_by_reference(ask))


def by_recurrence(ask: Ask) -> Terms:
    return _from_recurrence(ask, recurrences.of_strip_by_sweep(ask))


def by_recurrence_if_shorter(ask: Ask) -> Terms | None:
    """Exact terms take a sweep once for each 30 bits of the last, so this may be quicker."""
    if ask.modulus or ask.lengths[-1] <= max(2 * ask.shared(_prepared).sweep.steady_size, 300):
        return None
    return by_recurrence(ask)


def _from_recurrence(ask: Ask, recurrence: Recurrence) -> Terms:
    lengths, modulus = ask.lengths, ask.modulus
    if modulus:
        digits = len(lengths) * (modulus.bit_length() // 3 + 1)
    else:
        digits = digits_at(recurrence, sum(n for n in lengths if n % (recurrence.step or 1) == 0))
    if digits > MAX_ANSWER_DIGITS and len(lengths) > 1:
        raise Unanswerable(
            f"the terms have more digits in all than the limit of {MAX_ANSWER_DIGITS:,}",
            "ask for fewer, or use {mod}",
        )
    order, digits = len(recurrence.signature), min(digits, 10**100)
    seconds = len(lengths) * (5e-6 + 1e-7 * order) + digits * (1.5e-8 + 5e-10 * order)
    figures = Estimate("recurrence", seconds=seconds, bytes=(order + 8) * digits / len(lengths))
    return Candidate(figures, lambda: terms_at(recurrence, lengths, modulus))


def _require_near(ask: Ask) -> None:
    if ask.lengths[-1] > 10**9:
        raise LimitError("a sweep reaches lengths of 10^9 at most", "try {method} recurrence")
