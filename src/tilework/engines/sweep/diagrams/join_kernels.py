"""The kernel that joins two halves: it walks both diagrams together."""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.diagrams.diagram_kernels import Nodes
from tilework.native.kernel import Kernel, helper


class Pair(NamedTuple):
    """Two diagrams, each with one root."""

    ours: Nodes
    theirs: Nodes
    twins: I32  # [node] the other diagram's node for the same set, or -1
    root: int
    other_root: int


class Counts(NamedTuple):
    one: I32  # one limb of our vector
    other: I32  # [limb, rank] the whole of theirs
    limbs: int
    size: int


@helper
def _add_products(
    one: I32, at: int, other: I32, other_at: int, length: int, sums: I64, to: int
) -> None:
    """Each product has 62 bits at most, so its halves can be added 2^32 times."""
    high = low = 0
    for index in range(length):
        product = one[at + index] * other[other_at + index]
        high, low = high + (product >> 31), low + (product & 0x7FFFFFFF)
    sums[to], sums[to + 1] = sums[to] + high, sums[to + 1] + low


@Kernel
def dot(pair: Pair, counts: Counts, first: int, end: int, stack: I64, sums: I64) -> int:
    """For some ranks of `one`, sums[limb] gets the high and low parts of the sum with that limb."""
    ours, theirs, (one, other, limbs, size) = pair.ours, pair.theirs, counts
    stack[0], stack[1], stack[2], stack[3], top = pair.root, pair.other_root, 0, 0, 0
    while top >= 0:
        a, b, rank, other_rank = stack[top], stack[top + 1], stack[top + 2], stack[top + 3]
        skipped, length = max(first - rank, 0), min(int(ours.sizes[a]), end - rank)
        if skipped >= length or b == 0:
            top -= 4
        elif pair.twins[a] == b:
            for limb in range(limbs):
                start = limb * size + other_rank + skipped
                _add_products(one, rank + skipped, other, start, length - skipped, sums, 2 * limb)
            top -= 4
        elif ours.keys[a] < theirs.keys[b]:
            stack[top] = ours.low[a]
        elif ours.keys[a] > theirs.keys[b]:
            stack[top + 1] = theirs.low[b]
        else:
            stack[top], stack[top + 1] = ours.high[a], theirs.high[b]
            stack[top + 2] = rank + int(ours.sizes[ours.low[a]])
            stack[top + 3] = other_rank + int(theirs.sizes[theirs.low[b]])
            top += 4
            stack[top], stack[top + 1] = ours.low[a], theirs.low[b]
            stack[top + 2], stack[top + 3] = rank, other_rank
    return 0
