"""Arithmetic on whole vectors."""

from tilework.arrays import I32, I64
from tilework.native.kernel import Kernel


@Kernel
def add_multiple(total: I32, vector: I32, size: int, planes: int, factors: I64, moduli: I32) -> int:
    """total += factor * vector, in each plane modulo its own modulus."""
    for plane in range(planes):
        modulus, factor = int(moduli[plane]), factors[plane]
        # With this reciprocal the quotient is at most one too low, so the sum is below 3 moduli.
        scaled = (factor << 31) // modulus
        for index in range(plane * size, (plane + 1) * size):
            value = total[index] + vector[index] * factor - (vector[index] * scaled >> 31) * modulus
            value -= modulus if value >= modulus else 0
            total[index] = value - (modulus if value >= modulus else 0)
    return 0
