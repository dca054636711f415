"""Meeting in the middle. Where both halves of a board are mirror images, one sweep serves for both.

No move may reach past the next slice, and no copies be limited. Then the halves meet in one middle
slice, and the count is a sum over the cells there that the first half covers. Each half's counts
have only half the digits, so exact ones are held whole, in as many limbs as they need so far.
"""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.cover.schedule import DEPTH, Slice
from tilework.engines.sweep import halves_kernels as kernels
from tilework.engines.sweep import passes, protocol
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.sweep import DiagramSweep, Transition
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import Logarithms, modulo
from tilework.engines.sweep.vector import Vector, bits_of
from tilework.native.simd import LIMB_BITS
from tilework.runtime.jobs import as_part
from tilework.runtime.limits import tick
from tilework.runtime.threads import spread

_COPY_STEP = 1 << 22  # profiles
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
    return all(closing.peak <= _MIDDLE_GROWTH * sweep.peak for _ in closing.follow())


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
    last_slice = replace(sweep.schedule, runs=((_closing(middle.slice_), 1),))
    return DiagramSweep(last_slice, sweep.planes, start=middle.entry)


def shared_slices(sweep: DiagramSweep) -> int:
    """Those that both halves have."""
    return (sweep.schedule.length - 1) // 2


def can_finish(sweep: DiagramSweep, moduli: list[int], position: int) -> bool:
    """Whether a pass that has come so far can end in the middle."""
    return len(moduli) == 1 and position <= shared_slices(sweep)


def last_transitions(sweep: DiagramSweep, following: Iterator[Transition]) -> list[Transition]:
    """What one half has past the shared slices: one more if the length is even, then the middle."""
    *more, middle = itertools.islice(following, 2 - sweep.schedule.length % 2)
    closing = _closing_sweep(sweep, middle)
    list(closing.follow())
    return [*more, *closing.transitions()]


def one_pass(sweep: DiagramSweep, saved: SavedPass, moduli: list[int]) -> Rows:
    if not can_finish(sweep, moduli, saved.position(sweep, moduli)):
        return passes.count_pass(sweep, saved, True, moduli)
    return [[count(sweep, moduli[0], saved)]]


def count(sweep: DiagramSweep, modulus: int | None, saved: SavedPass) -> int:
    shared = shared_slices(sweep)
    rest = last_transitions(sweep, sweep.transitions(shared))
    moduli = [modulus] if modulus else saved.moduli or [_all_ones(1)]
    # Room for about as many limbs as it will reach. Pages that it never touches are free.
    vector = sweep.vector(modulo([modulus or _all_ones(int(sweep.planes / 2) + 1)]))
    start, growth = saved.position(sweep, moduli), dict[protocol.Transition, int]()
    if not modulus:
        # The vector lends its buffers first, since fresh pages cost more than the bounds do.
        ahead = itertools.islice(sweep.transitions(start), shared - start)
        growth = _growth(itertools.chain(ahead, rest), vector)
    vector.restart(modulo(moduli))

    def make_room(transition: protocol.Transition) -> None:
        if not modulus:
            _make_room(vector, growth[transition])

    with as_part("counting", 0, 0.5):
        passes.Pass(sweep, vector, saved, again=False).advance(shared, make_room)
    near = _copied(vector.counts)
    for transition in rest:
        make_room(transition)
        transition.cross(vector, again=False)
    total = dot(rest[0].entry, near, rest[-1].exit, vector.counts)
    return total % modulus if modulus else total


def _growth(transitions: Iterator[Transition], spare: Vector) -> dict[protocol.Transition, int]:
    """The most bits that a count can gain in each. The counts in `spare` are lost."""
    bits: dict[protocol.Transition, int] = {}
    for transition in dict.fromkeys(transitions):
        tick("bounding the count")
        spare.restart(Logarithms())
        spare.turn(int(transition.entry.size))
        spare.counts[:] = 0  # the logarithm of 1
        transition.cross(spare)
        bits[transition] = bits_of(int(spare.counts.max(initial=0)))
    return bits


def _make_room(vector: Vector, more_bits: int) -> None:
    """Widen an exact vector before any count could outgrow it."""
    counts = vector.counts
    bits = LIMB_BITS * (len(counts) - 1) + int(counts[-1].max(initial=0)).bit_length()
    if (limbs := (bits + more_bits) // LIMB_BITS + 1) > len(counts):
        vector.widen(_all_ones(limbs))


def _copied(counts: I32) -> I32:
    """On every thread, since the first touch of a page costs far more than copying it."""
    copy = np.empty_like(counts)
    parts = [np.s_[:, at : at + _COPY_STEP] for at in range(0, counts.shape[1], _COPY_STEP)]
    spread(lambda part: np.copyto(copy[part], counts[part]), parts)
    return copy


def _all_ones(limbs: int) -> int:
    return (1 << LIMB_BITS * limbs) - 1


def dot(one: Diagram, one_counts: I32, other: Diagram, other_counts: I32) -> int:
    """The sum, over the profiles that both have, of the product of their counts."""
    if not one.size or not other.size:
        return 0
    nodes = zip(*(array.tolist() for array in other.nodes[:3]), strict=True)
    known = {node: at for at, node in enumerate(nodes) if at > 1}
    twins = [0, 1]
    for key, low, high in zip(*(array[2:].tolist() for array in one.nodes[:3]), strict=True):
        twins.append(known.get((key, twins[low], twins[high]), -1))
    roots = int(one.roots[0]), int(other.roots[0])
    pair = kernels.Pair(*one.nodes, *other.nodes, np.array(twins, np.int32), *roots)

    def with_limb(limb: int) -> int:
        stack = np.empty(4 * (len(one) + len(other) + 2), np.int64)
        sums = np.zeros((len(other_counts), 2), np.int64)
        planes, size = other_counts.shape
        kernels.dot(pair, one_counts[limb], other_counts, planes, size, stack, sums)
        parts = enumerate(sums.tolist(), limb)
        return sum((high << 31) + low << LIMB_BITS * place for place, (high, low) in parts)

    return sum(spread(with_limb, range(len(one_counts))))
