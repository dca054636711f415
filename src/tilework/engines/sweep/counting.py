"""Counts by the sweep: one pass for a modulus, or a bound and enough primes for the exact count."""

import functools
import itertools

from tilework.arithmetic.moduli import Remainders, primes_for, word_primes
from tilework.engines.sweep.course import Course, cheapest
from tilework.engines.sweep.plan import planes_for
from tilework.engines.sweep.saved import SavedPass
from tilework.errors import LimitError
from tilework.model.orders import schedules
from tilework.model.problem import Problem
from tilework.model.schedule import Order
from tilework.runtime.checkpoint import Ledger, Results, Store
from tilework.runtime.jobs import cluster_slots, run_jobs
from tilework.runtime.lanes import LOG_CEILING, LOG_UNIT
from tilework.runtime.limits import memory_limit, tick

_BATCH_BYTES = 1 << 28  # more moduli at once gain nothing once the vectors are this large


class Sweep:
    """One count, followed through its diagrams and ready to run.

    With `avoid` it is a check: in another cell order than that, with checkpoints of its own.
    """

    def __init__(self, problem: Problem, modulus: int | None, avoid: Order | None = None) -> None:
        self.problem, self.modulus = problem, modulus
        self._name = "check" if avoid else "sweep"
        self._saved = SavedPass(Store(problem.identity()), self._name + "-pass")
        limbs = planes_for(modulus or 1)
        planes = limbs if modulus else 3 + min(problem.board.area, 10**9) / 40
        begun = self._saved.order if self._saved.order != avoid else None
        self.course = cheapest(schedules(problem, avoid=avoid, only=begun), planes, limbs)
        self.bytes = (
            8 * self.course.peak * (limbs if modulus else min(batch_size(self.course), planes))
        )

    def count(self) -> list[int]:
        if not self.course.last.flush:
            return [0]
        with Ledger(self.problem.identity(), self._name) as ledger:
            if self.modulus:
                return self._totals(ledger, [self.modulus])[0]
            primes = primes_for(self._totals(ledger, [])[0][0])
            residues = self._totals(ledger, primes)
        remainders = Remainders(primes)
        return [remainders.checked(own) for own in zip(*residues, strict=True)]

    def _totals(self, ledger: Ledger, moduli: list[int]) -> list[list[int]]:
        """The totals for each modulus. With no moduli, a bound on their bits."""
        course, saved = self.course, self._saved
        missing = [modulus for modulus in moduli if _name(modulus) not in ledger.results]
        size, first = batch_size(course), []
        if slots := cluster_slots():
            size = min(size, -(-len(missing) // slots) or 1)
            work = functools.partial(
                _remote_pass, self.problem, course.schedule.order, course.planes
            )
        else:
            work = functools.partial(_pass, course, saved=saved, keep=not self.modulus)
            first = saved.moduli if set(saved.moduli) <= set(missing) else []
        rest = [modulus for modulus in missing if modulus not in first]
        batches = [first] * bool(first) + [rest[at : at + size] for at in range(0, len(rest), size)]
        if not moduli and _name(None) not in ledger.results:
            # Workers would stand idle beside the bound, so they start on the first primes.
            early = itertools.islice(word_primes(), max(slots - 1, 0))
            batches = [[], *([prime] for prime in early)]

        def keep(results: Results) -> None:
            ledger.add(results)
            if ledger.flush():
                saved.finish()

        run_jobs(work, batches, keep, "counting" if moduli else "bounding the count")
        return [ledger.results[name] for name in list(map(_name, moduli)) or [_name(None)]]


def batch_size(course: Course) -> int:
    """How many moduli go through at once."""
    return max(int(min(memory_limit() / 3, _BATCH_BYTES) / (8 * course.peak)), 1)


def bits_of(logarithm: int) -> int:
    if logarithm >= LOG_CEILING:
        raise LimitError("the count has too many digits for the sweep; use --mod")
    return logarithm // LOG_UNIT + 1


def _name(modulus: int | None) -> str:
    return f"mod {modulus:#x}" if modulus else "bits"


def _pass(course: Course, moduli: list[int], saved: SavedPass | None, keep: bool) -> Results:
    vector = course.vector(moduli)
    start = saved.resume(course, vector) if saved else 0
    work = sum(crossing.work for crossing in itertools.islice(course.crossings(), start))
    for position, crossing in enumerate(course.crossings(start), start):
        if saved and position > start and saved.store.due:
            saved.save(course.schedule.order, position, crossing.entry, vector)
        course.cross(vector, crossing, keep or crossing.uses > 1)
        work += crossing.work
        tick("counting", work / course.work)
    found = {tally: vector.at(rank) for tally, rank in course.last.flush.items()}
    if not moduli:
        bits = max(bits_of(logarithm) for (logarithm,) in found.values())
        return {_name(None): [bits + (len(found) - 1).bit_length()]}
    return {
        _name(modulus): course.counters.totals({t: own[plane] for t, own in found.items()}, modulus)
        for plane, modulus in enumerate(moduli)
    }


@functools.lru_cache(maxsize=1)
def _remote_course(problem: Problem, order: Order, planes: float) -> Course:
    return cheapest(schedules(problem, only=order), planes)


def _remote_pass(problem: Problem, order: Order, planes: float, moduli: list[int]) -> Results:
    return _pass(_remote_course(problem, order, planes), moduli, None, keep=True)
