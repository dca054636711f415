"""One kernel for each SIMD operation, so that a test can call it."""

import math

from tilework.arrays import F64, I32, I64
from tilework.native import simd
from tilework.native.kernel import Kernel


@Kernel
def copy_lanes(rows: I32, other: I32, number: int) -> int:
    simd.copy_lanes(rows, 3, other, 5, 16)
    simd.copy_lanes(rows, 30, other, 1, 2)
    simd.prefetch(rows, number)
    return 0


@Kernel
def transpose_lanes(rows: I32, other: I32, starts: I64) -> int:
    simd.transpose_lanes(rows, other, starts)
    return 0


@Kernel
def add_residues(rows: I32, other: I32, number: int) -> int:
    simd.add_residues(rows, 0, 16, 32, other, 0, 16)
    simd.add_residues(rows, 48, 48, 52, other, 16, 4)
    return 0


@Kernel
def add_logs(rows: I32, other: I32, number: int) -> int:
    simd.add_logs(rows, 0, 16, 32, 16)
    simd.add_logs(rows, 48, 48, 52, 4)
    return 0


@Kernel
def add_limb(rows: I32, other: I32, number: int) -> int:
    simd.add_limb(rows, 0, 16, 32, number, other, 16)
    return 0


@Kernel
def restore_limb(rows: I32, other: I32, number: int) -> int:
    simd.restore_limb(rows, 0, number, other, 16)
    return 0


@Kernel
def least_key(words: I64, word: int, chosen: int) -> int:
    counts = simd.add_shared_bits(simd.in_every_lane(1), words, 2, word)
    return simd.least_lane(simd.lower_keys(simd.in_every_lane(1 << 30), counts, 32, chosen))


@Kernel
def language(words: I64, reals: F64, number: int) -> int:
    """Each statement and operator that a kernel may have."""
    total, other = 0, number
    for at in range(7, -1, -2):
        if words[at] % 5 == 1 and not words[at] > number:
            continue
        total += words[at] // 7 if words[at] < 0 or at == 3 else ~words[at] >> 1
        total, other = other ^ total, total & 255 | 1
    while other != 0:
        other -= 1
        if other * other <= -number:
            break
    reals[0] = max(reals[1], total / 4, 2) - math.sqrt(min(other, 81))
    words[0] = math.floor(reals[1]) + math.ceil(-reals[1]) * int(reals[2]) + bool(number << 2)
    return total - other


@Kernel
def scalars(reals: F64, words: I64) -> int:
    reals[0] = simd.fused(reals[1], reals[2], -reals[1] * reals[2])
    reals[1] = simd.nearest(reals[3])
    words[2] = simd.extract_bits(words[1], words[2])
    words[3] = simd.shift_right(words[1], words[3])
    words[1] = simd.count_bits(words[1])
    simd.prefetch_word(words, 99, 1)
    return simd.trailing_zeros(words[0])
