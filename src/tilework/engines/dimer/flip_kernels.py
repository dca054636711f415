"""The Markov chain that turns the pieces round a corner of the grid, for 64 corners at once."""

from typing import NamedTuple

from tilework.arrays import I64
from tilework.native.kernel import Kernel, inlined
from tilework.native.simd import shift_right


class Corners(NamedTuple):
    """Words of corners, in an order in which neighbours never share a word."""

    words: int
    degree: int  # how many sides go out of a corner; as many come in
    inner: I64  # [word] the corners with a placement across every side
    sides: I64  # [word, k] the word of a side going out, of one coming in, and its offset in bits


@inlined
def _rotated(word: int, places: int) -> int:
    return word << places | shift_right(word, -places & 63)


@inlined
def _sweep(corners: Corners, crossed: I64, coins: I64, first: int, degree: int) -> None:
    sides = corners.sides
    for word in range(corners.words):
        rising, at = coins[first + word], 3 * degree * word
        falling = ~rising
        for k in range(degree):
            falling &= crossed[sides[at + 3 * k]]
            rising &= _rotated(crossed[sides[at + 3 * k + 1]], -sides[at + 3 * k + 2] & 63)
        turning = (rising | falling) & corners.inner[word]
        for k in range(degree):
            crossed[sides[at + 3 * k]] ^= turning
            crossed[sides[at + 3 * k + 1]] ^= _rotated(turning, sides[at + 3 * k + 2])


@Kernel
def sweep(corners: Corners, crossed: I64, coins: I64, sweeps: int) -> int:
    """Where it can, a coin of 1 moves the pieces from a corner's incoming sides to its outgoing."""
    for turn in range(sweeps):
        if corners.degree == 2:
            _sweep(corners, crossed, coins, turn * corners.words, 2)
        else:
            _sweep(corners, crossed, coins, turn * corners.words, 3)
    return 0
