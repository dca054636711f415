"""Meeting in the middle. Where both halves of a board are mirror images, one sweep serves for both.

No move may reach past the next slice, and no copies be limited. Then the halves meet in one middle
slice, and the count is a sum over the cells there that the first half covers. Each half's counts
have only half the digits, so exact ones are held whole, in as many limbs as they need so far.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.cover.schedule import DEPTH, Slice
from tilework.engines.sweep.passes import Pass
from tilework.engines.sweep.plans.sweep import DiagramSweep, Transition
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import Limbs, Logarithms, bits_of, modulo
from tilework.engines.sweep.vector import MemoryVector
from tilework.native.simd import LIMB_BITS
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import as_part
from tilework.runtime.limits import tick

_MIDDLE_GROWTH = 1.5  # the most times as many profiles as the whole sweep has


def applies(sweep: DiagramSweep) -> bool:
    """For a schedule that is known to be its own mirror image, end for end."""
    schedule = sweep.schedule
    steps = [step for slice_, _ in schedule.runs for step in slice_.steps]
    reach = max(int((step.moves % DEPTH)[step.moves >= 0].max(initial=0)) for step in steps)
    if reach != 1 or schedule.counters.limits or schedule.length < 4:
        return False
    if not (middle := next(sweep.transitions(schedule.length // 2))).slice_.steps:
        return False
    # Any set of the middle's cells may be left to the other half, however few it could cover.
    closing = _closing_sweep(sweep, middle)
    return all(closing.peak <= _MIDDLE_GROWTH * sweep.peak for _ in closing.progress)


def _closing(middle: Slice) -> Slice:
    """Covers the middle slice with the moves that lie inside it, and marks ahead what it leaves."""
    firsts, moves, weights, width = [], [], [], max(middle.steps[0].moves.shape[1], 2)
    for step in middle.steps:
        scaled = zip(step.moves.tolist(), step.scales.tolist(), strict=True)
        inside = [pair for pair in scaled if all(key % DEPTH != 1 for key in pair[0])]
        for move, scale in (*inside, ([step.key, step.key + 1], -1)):
            weights.append(middle.weights[scale] if scale >= 0 else -1)
            firsts.append(step.key)
            moves.append(move + [-1] * (width - len(move)))
    keys = np.array([step.key for step in middle.steps])
    uses = np.zeros((len(moves), 0), np.int32)
    return Slice(keys, np.array(firsts), np.array(moves), uses, np.array(weights, np.int32))


def _closing_sweep(sweep: DiagramSweep, middle: Transition) -> DiagramSweep:
    return sweep.onward(replace(sweep.schedule, runs=((_closing(middle.slice_), 1),)), middle.entry)


def _shared_slices(sweep: Any) -> int:
    """Those that both halves have."""
    return int(sweep.schedule.length - 1) // 2


def _last_transitions(sweep: Any) -> list[Transition]:
    """What one half has past the shared slices: one more if the length is even, then the middle."""
    following = sweep.transitions(_shared_slices(sweep))
    *more, middle = itertools.islice(following, 2 - sweep.schedule.length % 2)
    closing = _closing_sweep(sweep, middle)
    closing.find_size()
    return [*more, *closing.transitions()]


def _meet(forward: Pass, rest: list[Transition]) -> list[int]:
    with as_part("counting", 0, 0.5):
        near = forward.advance(_shared_slices(forward.sweep)).vector.copy()
    for transition in rest:
        forward.vector.cross([transition])
    return near.dot(rest[0].entry, forward.vector, rest[-1].exit)


def totals(forward: Pass) -> Rows:
    """Those of a whole pass. A bound, or a pass that was saved past the middle, goes to the end."""
    moduli = forward.vector.summed.moduli
    if not moduli or forward.position > _shared_slices(forward.sweep):
        return forward.advance().totals()
    sums = _meet(forward, _last_transitions(forward.sweep))
    return [[total % modulus] for total, modulus in zip(sums, moduli, strict=True)]


def exact_count(sweep: Any, ledger: Ledger, saved: SavedPass) -> list[int]:
    if "0x0" not in ledger.results:
        moduli, rest = saved.moduli or [_all_ones(1)], _last_transitions(sweep)
        start = saved.position(sweep, moduli)
        ahead = itertools.islice(sweep.transitions(start), _shared_slices(sweep) - start)
        vector = _ExactVector(sweep, [*ahead, *rest], moduli)
        ledger.add({"0x0": _meet(Pass(sweep, vector, saved), rest)})
    if ledger.save():
        saved.finish()
    return ledger.results["0x0"]


class _ExactVector(MemoryVector):
    """It gains a limb before any count could outgrow it. So no sum is ever reduced."""

    def __init__(
        self, sweep: DiagramSweep, transitions: list[Transition], moduli: list[int]
    ) -> None:
        # Room for about as many limbs as it will reach. Pages that it never touches are free.
        roomy = modulo([_all_ones(int(sweep.planes / 2) + 1)])
        super().__init__(roomy, (), sweep.make_ready(roomy))
        self._growth: dict[Transition, int] = {}  # the most bits that a count can gain in each
        for transition in dict.fromkeys(transitions):
            tick("bounding the count")
            self.restart(Logarithms())
            self.fill(transition.entry.size)  # with the logarithm of 1
            super().cross([transition])
            self._growth[transition] = bits_of(self.greatest())
        self.restart(modulo(moduli))

    def cross(self, transitions: Sequence[Any], rounds: int = 1) -> None:
        for transition in [*transitions] * rounds:
            bits = LIMB_BITS * (self.planes - 1) + self.greatest().bit_length()
            if (limbs := (bits + self._growth[transition]) // LIMB_BITS + 1) > self.planes:
                counts = self._counts
                self._hold(Limbs(_all_ones(limbs)))
                self._words[:] = 0  # which tells the kernel that there is no modulus
                self.load(counts)
            super().cross([transition])


def _all_ones(limbs: int) -> int:
    return (1 << LIMB_BITS * limbs) - 1
