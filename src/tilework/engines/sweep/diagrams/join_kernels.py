"""The kernel that joins two halves: it walks both diagrams together."""

from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.native.kernel import Kernel, helper


class Pair(NamedTuple):
    """The nodes of two diagrams."""

    keys: I64
    low: I32
    high: I32
    sizes: F64
    other_keys: I64
    other_low: I32
    other_high: I32
    other_sizes: F64
    twins: I32  # [node] the other diagram's node for the same set, or -1
    root: int
    other_root: int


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
def dot(
    pair: Pair,
    one: I32,
    other: I32,
    limbs: int,
    size: int,
    first: int,
    end: int,
    stack: I64,
    sums: I64,
) -> int:
    """For some ranks of `one`, sums[limb] gets the high and low parts of the sum with that limb."""
    stack[0], stack[1], stack[2], stack[3], top = pair.root, pair.other_root, 0, 0, 0
    while top >= 0:
        a, b, rank, other_rank = stack[top], stack[top + 1], stack[top + 2], stack[top + 3]
        skipped, length = max(first - rank, 0), min(int(pair.sizes[a]), end - rank)
        if skipped >= length or b == 0:
            top -= 4
        elif pair.twins[a] == b:
            for limb in range(limbs):
                start = limb * size + other_rank + skipped
                _add_products(one, rank + skipped, other, start, length - skipped, sums, 2 * limb)
            top -= 4
        elif pair.keys[a] < pair.other_keys[b]:
            stack[top] = pair.low[a]
        elif pair.keys[a] > pair.other_keys[b]:
            stack[top + 1] = pair.other_low[b]
        else:
            stack[top], stack[top + 1] = pair.high[a], pair.other_high[b]
            stack[top + 2] = rank + int(pair.sizes[pair.low[a]])
            stack[top + 3] = other_rank + int(pair.other_sizes[pair.other_low[b]])
            top += 4
            stack[top], stack[top + 1] = pair.low[a], pair.other_low[b]
            stack[top + 2], stack[top + 3] = rank, other_rank
    return 0
