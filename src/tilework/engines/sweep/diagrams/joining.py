"""The dot product of two vectors whose profiles are given by different diagrams."""

import itertools
from collections.abc import Sequence

import numpy as np

from tilework.arrays import I32
from tilework.engines.sweep.diagrams import join_kernels as kernels
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.native.simd import LIMB_BITS
from tilework.runtime.threads import spread

_PART = 1 << 20  # ranks


def dot(one: Diagram, ours: Sequence[I32], other: Diagram, theirs: Sequence[I32]) -> list[int]:
    """For each pair of numbers, each held as [limb, rank]: the sum over the profiles both have."""
    if not one.size or not other.size:
        return [0] * len(ours)
    nodes = zip(*(array.tolist() for array in other.nodes[:3]), strict=True)
    known = {node: at for at, node in enumerate(nodes) if at > 1}
    twins = [0, 1]
    for key, low, high in zip(*(array[2:].tolist() for array in one.nodes[:3]), strict=True):
        twins.append(known.get((key, twins[low], twins[high]), -1))
    roots = int(one.roots[0]), int(other.roots[0])
    pair = kernels.Pair(one.nodes, other.nodes, np.array(twins, np.int32), *roots)

    def part(job: tuple[int, int, int]) -> int:
        number, limb, first = job
        stack = np.empty(4 * (len(one) + len(other) + 2), np.int64)
        counts = kernels.Counts(ours[number][limb], theirs[number], *theirs[number].shape)
        sums = np.zeros((counts.limbs, 2), np.int64)
        kernels.dot(pair, counts, first, first + _PART, stack, sums)
        parts = enumerate(sums.tolist(), limb)
        return sum((high << 31) + low << LIMB_BITS * place for place, (high, low) in parts)

    firsts = range(0, int(one.size), _PART)
    sums = spread(part, list(itertools.product(range(len(ours)), range(len(ours[0])), firsts)))
    return np.array(sums, object).reshape(len(ours), -1).sum(axis=1).tolist()  # type: ignore[no-any-return]
