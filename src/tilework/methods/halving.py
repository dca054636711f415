"""When a sweep may stop at the middle of the board, and its route then."""

import functools
from dataclasses import replace

from tilework.engines.sweep import passes
from tilework.engines.sweep.diagram_sweep import DiagramSweep
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.vector import planes_for
from tilework.geometry.orders import Order, is_own_mirror_image
from tilework.geometry.problem import Problem
from tilework.methods.conditions import is_huge
from tilework.methods.route import Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import memory_limit

_HALVED_NANOSECONDS = 2e7  # below this, joining the halves costs more than it saves
_LIMBS_AREA = 20_000  # of an exact count; past it, primes are quicker than limbs
_WORD_BYTES = 13  # for each profile: two buffers, a copy for the other half, and some to spare


def applies(problem: Problem, sweep: DiagramSweep) -> bool:
    # The symmetries of a huge board may need its cells listed.
    if sweep.work * sweep.planes < _HALVED_NANOSECONDS or is_huge(problem):
        return False
    from tilework.engines.sweep import halves

    order = Order(*sweep.schedule.order)
    return is_own_mirror_image(problem, order) and halves.applies(sweep)


def exactly(problem: Problem, sweep: DiagramSweep, saved: SavedPass, whole: Route) -> Route | None:
    """In limbs, which cannot be weighed."""
    from tilework.engines.sweep import halves

    size = _WORD_BYTES * sweep.peak * sweep.planes / 2
    if size > memory_limit() or problem.board.area > _LIMBS_AREA or sweep.schedule.weights:
        return None
    if Ledger(problem.identity(), "sweep").results:  # passes have done some moduli
        return None

    def run() -> list[int]:
        with Ledger(problem.identity(), "halves") as ledger:
            if "0x0" not in ledger.results:
                ledger.add({"0x0": [halves.count(sweep, None, saved)]})
            if ledger.save():
                saved.finish()
        return ledger.results["0x0"]

    return replace(whole, run=run, seconds=(whole.seconds or 0) * 0.2, bytes=size)


def by_moduli(
    problem: Problem, modulus: int | None, sweep: DiagramSweep, saved: SavedPass, whole: Route
) -> Route | None:
    """A modulus at a time, so it is not for an exact count whose primes could go in batches."""
    from tilework.engines.sweep import halves

    size = _WORD_BYTES * sweep.peak * planes_for(modulus or 1)
    if size > memory_limit() or not (modulus or passes.batch_size(sweep) == 1):
        return None

    def run() -> list[int]:
        alone = functools.partial(halves.one_pass, sweep, saved)
        with Ledger(problem.identity(), "sweep") as ledger:
            return passes.count(sweep, modulus, ledger, saved, alone)

    return replace(whole, run=run, seconds=(whole.seconds or 0) * 0.55, bytes=size)
