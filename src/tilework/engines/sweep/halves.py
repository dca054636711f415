"""Meeting in the middle. Where both halves of a board are mirror images, one sweep serves for both.

No move may reach past the next slice, and no copies be limited. Then the halves meet in one middle
slice, and the count is a sum over the cells there that the first half covers. Each half's counts
have only half the digits, so exact ones are held whole, in as many limbs as they need so far.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.cover.schedule import DEPTH, Schedule, Slice
from tilework.engines.sweep import halves_kernels as kernels
from tilework.engines.sweep import passes
from tilework.engines.sweep.diagram import Diagram
from tilework.engines.sweep.diagram_sweep import DiagramSweep, Transition
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.native.simd import LIMB_BITS
from tilework.runtime.limits import tick
from tilework.runtime.threads import spread


def applies(schedule: Schedule) -> bool:
    """For a schedule that is known to be its own mirror image, end for end."""
    steps = [step for slice_, _ in schedule.runs for step in slice_.steps]
    reach = max(int((step.moves % DEPTH)[step.moves >= 0].max(initial=0)) for step in steps)
    return reach == 1 and not schedule.counters.limits and schedule.length >= 4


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


def shared_slices(sweep: DiagramSweep) -> int:
    """Those that both halves have."""
    return (sweep.schedule.length - 1) // 2


def can_finish(sweep: DiagramSweep, moduli: list[int], position: int) -> bool:
    """Whether a pass that has come so far can end in the middle."""
    return len(moduli) == 1 and position <= shared_slices(sweep)


def last_transitions(sweep: DiagramSweep, following: Iterator[Transition]) -> list[Transition]:
    """What one half has past the shared slices: one more if the length is even, then the middle."""
    *more, middle = itertools.islice(following, 2 - sweep.schedule.length % 2)
    last_slice = replace(sweep.schedule, runs=((_closing(middle.slice_), 1),))
    closing = DiagramSweep(last_slice, sweep.planes, start=middle.entry)
    list(closing.follow())
    return [*more, *closing.transitions()]


def one_pass(sweep: DiagramSweep, saved: SavedPass, moduli: list[int]) -> Rows:
    if not can_finish(sweep, moduli, saved.position(sweep, moduli)):
        return passes.count_pass(sweep, saved, True, moduli)
    return [[count(sweep, moduli[0], saved)]]


def count(sweep: DiagramSweep, modulus: int | None, saved: SavedPass) -> int:
    shared, half = shared_slices(sweep), _Half(sweep, modulus, saved.moduli)
    start = saved.resume(sweep, half.vector)
    transitions = sweep.transitions(start)
    for position, transition in enumerate(itertools.islice(transitions, shared - start), start + 1):
        half.cross(transition)
        if saved.store.due:
            saved.save(sweep, position, transition.exit, half.vector)
        tick("counting", position / (shared + 2))
    near, rest = half.vector.counts.copy(), last_transitions(sweep, transitions)
    for transition in rest:
        half.cross(transition)
    total = dot(rest[0].entry, near, rest[-1].exit, half.vector.counts)
    return total % modulus if modulus else total


class _Half:
    """A vector modulo a number; or else one that widens before any count could outgrow it."""

    def __init__(self, sweep: DiagramSweep, modulus: int | None, begun: list[int]) -> None:
        self.modulus = modulus
        if modulus:
            self.vector = sweep.vector([modulus])
        else:
            # Room for about as many limbs as it will reach. Pages that it never touches are free.
            self.vector = sweep.vector([_all_ones(int(sweep.planes / 2) + 1)])
            self.vector.restart(begun or [_all_ones(1)])
        self._growth = functools.cache(functools.partial(_bits_gained, sweep))

    def cross(self, transition: Transition) -> None:
        if not self.modulus:
            counts = self.vector.counts
            bits = LIMB_BITS * (len(counts) - 1) + int(counts[-1].max(initial=0)).bit_length()
            if (limbs := (bits + self._growth(transition)) // LIMB_BITS + 1) > len(counts):
                self.vector.widen(_all_ones(limbs))
        transition.cross(self.vector, again=not self.modulus)


def _bits_gained(sweep: DiagramSweep, transition: Transition) -> int:
    ones = sweep.vector([])
    ones.load(np.zeros(int(transition.entry.size), np.int32))
    transition.cross(ones)
    return passes.bits_of(int(ones.counts.max(initial=0)))


def _all_ones(limbs: int) -> int:
    return (1 << LIMB_BITS * limbs) - 1


def dot(one: Diagram, one_counts: I32, other: Diagram, other_counts: I32) -> int:
    """The sum, over the profiles that both have, of the product of their counts."""
    if not one.size or not other.size:
        return 0
    known = {
        node: at
        for at, node in enumerate(zip(*(a.tolist() for a in other.nodes[:3]), strict=True))
        if at > 1
    }
    twins = [0, 1]
    for key, low, high in zip(*(array[2:].tolist() for array in one.nodes[:3]), strict=True):
        twins.append(known.get((key, twins[low], twins[high]), -1))
    roots = int(one.roots[0]), int(other.roots[0])
    pair = kernels.Pair(*one.nodes, *other.nodes, np.array(twins, np.int32), *roots)

    def with_limb(limb: int) -> int:
        stack = np.empty(4 * (len(one) + len(other) + 2), np.int64)
        sums = np.zeros((len(other_counts), 2), np.int64)
        kernels.dot(
            pair,
            one_counts[limb],
            other_counts,
            len(other_counts),
            other_counts.shape[1],
            stack,
            sums,
        )
        parts = enumerate(sums.tolist(), limb)
        return sum((high << 31) + low << LIMB_BITS * place for place, (high, low) in parts)

    return sum(spread(with_limb, range(len(one_counts))))
