"""Kasteleyn's product modulo many primes at once, one in each SIMD lane.

Residues are whole numbers held exactly in doubles. A fused multiply-add recovers the low half of
each product, so nothing is rounded away.
"""

from tilework.arrays import F64
from tilework.native.kernel import Kernel, inlined
from tilework.native.simd import fused, nearest

LANES = 64
EVEN, ODD, SQUARE = range(3)
ROWS = 11
_PRIME, _STEP, _SCALE, _INVERSE, _COSINE, _EARLIER, _Z, _LOW, _HIGH, _ABOVE, _BELOW = range(
    0, ROWS * LANES, LANES
)


@inlined
def _times(lanes: F64, lane: int, a: float, b: float, less: float) -> float:
    """a * b - less, reduced to at most the prime in size.

    The inputs are at most 4 primes in size and primes are below 2^48, so the quotient is off by
    less than one, and every intermediate is a whole number below 2^53.
    """
    high = a * b
    low = fused(a, b, -high) - less
    quotient = nearest((high - less) * lanes[_INVERSE + lane])
    return fused(-quotient, lanes[_PRIME + lane], high) + low


@inlined
def _lucas(lanes: F64, k: int) -> None:
    """V(k) and V(k+1), where V(0) = 2, V(1) = z, V(k+1) = z V(k) - V(k-1)."""
    bit = 1
    while 2 * bit <= k:
        bit *= 2
    for lane in range(LANES):
        z = lanes[_Z + lane]
        lanes[_LOW + lane], lanes[_HIGH + lane] = z, _times(lanes, lane, z, z, 2.0)
    while bit > 1:
        bit //= 2
        odd = k & bit != 0
        for lane in range(LANES):
            low, high = lanes[_LOW + lane], lanes[_HIGH + lane]
            middle = _times(lanes, lane, low, high, lanes[_Z + lane])
            outer = high if odd else low
            outer = _times(lanes, lane, outer, outer, 2.0)
            lanes[_LOW + lane] = middle if odd else outer
            lanes[_HIGH + lane] = outer if odd else middle


@Kernel
def multiply_factors(lanes: F64, factors: int, k: int, form: int) -> int:
    """The first rows are primes, 2 cos(2 pi / (m+1)), and a scale. The last get above and below.

    S(k) - S(k-1) is (V(k+1) + V(k)) / (z+2); S(k) is (z V(k+1) - 2 V(k)) / (z^2 - 4); and for
    squares, with z = 2i cos, S(k) + S(k-1) is (V(k+1) - V(k)) / (z-2).
    """
    shift, sign = (0.0, -1.0) if form == SQUARE else (4.0, 1.0)
    for lane in range(LANES):
        lanes[_INVERSE + lane] = 1 / lanes[_PRIME + lane]
        lanes[_COSINE + lane], lanes[_EARLIER + lane] = lanes[_STEP + lane], 2.0
        lanes[_ABOVE + lane], lanes[_BELOW + lane] = 1.0, 1.0
    for _ in range(factors):
        for lane in range(LANES):
            cosine, earlier = lanes[_COSINE + lane], lanes[_EARLIER + lane]
            lanes[_Z + lane] = _times(lanes, lane, cosine, lanes[_SCALE + lane], -shift)
            lanes[_COSINE + lane] = _times(lanes, lane, cosine, lanes[_STEP + lane], earlier)
            lanes[_EARLIER + lane] = cosine
        _lucas(lanes, k)
        for lane in range(LANES):
            z, low, high = lanes[_Z + lane], lanes[_LOW + lane], lanes[_HIGH + lane]
            above = _times(lanes, lane, z, high, 2 * low) if form == ODD else high + sign * low
            below = _times(lanes, lane, z, z, 4.0) if form == ODD else z + 2 * sign
            lanes[_ABOVE + lane] = _times(lanes, lane, lanes[_ABOVE + lane], above, 0.0)
            lanes[_BELOW + lane] = _times(lanes, lane, lanes[_BELOW + lane], below, 0.0)
    return 0
