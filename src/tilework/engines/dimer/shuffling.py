"""Exact random domino tilings of Aztec diamonds, by shuffling.

A tiling here is two masks: the left cells of horizontal dominoes, and the top cells of the others.
"""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32, I64, Mask
from tilework.errors import OverBudget
from tilework.runtime.limits import tick

Dominoes = tuple[Mask, Mask]
_BUDGET_BITS = 3 * 10**8  # of fractions in all: a few seconds


def labels_of(dominoes: Dominoes) -> I32:
    across, down = dominoes
    starts = across | down
    labels = np.where(starts, starts.cumsum(dtype=np.int32).reshape(starts.shape) - 1, -1)
    labels[:, 1:][across[:, :-1]] = labels[across]
    labels[1:][down[:-1]] = labels[down]
    return labels


class Chances(NamedTuple):
    """For each 2x2 block that can be left empty at one order, the chance of two flat dominoes."""

    kinds: NDArray[Any]  # [i, j] for the block at row i + j and column order - 1 + j - i
    exact: list[Any]  # [kind] fractions
    scaled: I64  # [kind] times 2^62, rounded down


def flat_chances(kinds: I64, weights: Sequence[int]) -> list[Chances]:
    """For each order from 1 up, by Propp's reduction (2003).

    `kinds[0]` gives the weight of the flat domino that starts on each cell, and `kinds[1]` upright.
    Weights that repeat stay few and short. Where they do not, this gives up.
    """
    from flint import fmpq

    values, found, spent = list(map(fmpq, weights)), [], 0
    for order in range(kinds.shape[1] // 2, 0, -1):
        tick("reducing the weights")
        i, j = np.indices((order, order)).reshape(2, -1)
        rows, cols = i + j, order - 1 + j - i
        sides = (0, rows, cols), (0, rows + 1, cols), (1, rows, cols), (1, rows, cols + 1)
        blocks, numbers = np.array([kinds[side] for side in sides]), np.zeros(order**2, np.int64)
        for side in blocks:
            _, firsts, numbers = np.unique(numbers * len(values) + side, True, True)
        places, exact, reduced = dict[Any, int](), [], []
        for top, bottom, left, right in (
            [values[n] for n in own] for own in blocks.T[firsts].tolist()
        ):
            total = top * bottom + left * right
            exact.append(top * bottom / total)
            reduced.append(
                [places.setdefault(w / total, len(places)) for w in (bottom, top, right, left)]
            )
            if (spent := spent + 500 + total.height_bits()) > _BUDGET_BITS:
                raise OverBudget
        scaled = np.array([int((chance * 2**62).floor()) for chance in exact])
        small = numbers.reshape(order, order).astype(np.min_scalar_type(len(exact)))
        found.append(Chances(small, exact, scaled))
        for side, column in zip(sides, np.transpose(reduced), strict=True):
            kinds[side] = column[numbers]
        kinds, values = kinds[:, 1:-1, 1:-1], list(places)
    return found[::-1]


def _tossed(
    chances: Chances, rows: I64, cols: I64, coins: np.random.Generator, generator: random.Random
) -> Mask:
    across = cols - len(chances.kinds) + 1
    kinds = chances.kinds[(rows - across) // 2, (rows + across) // 2]
    drawn, scaled = coins.integers(2**62, size=len(rows)), chances.scaled[kinds]
    flat: Mask = drawn < scaled
    for at in np.flatnonzero(drawn == scaled).tolist():  # the digits so far do not decide it
        rest = chances.exact[kinds[at]] * 2**62 - int(scaled[at])
        flat[at] = generator.randrange(int(rest.q)) < rest.p
    return flat


def shuffle(
    order: int, generator: random.Random, chances: Sequence[Chances] | None = None
) -> Dominoes:
    """Grow the diamond one order at a time (Elkies, Kuperberg, Larsen and Propp, 1992)."""
    coins = np.random.default_rng(generator.getrandbits(128))
    north = south = west = east = np.zeros((0, 0), dtype=bool)
    for size in range(2, 2 * order + 1, 2):
        tick("shuffling", (size / 2 / order) ** 3)
        # Dominoes about to run into each other vanish, and the others take one step.
        clash = south[:-1] & north[1:]
        south[:-1] ^= clash
        north[1:] ^= clash
        clash = east[:, :-1] & west[:, 1:]
        east[:, :-1] ^= clash
        west[:, 1:] ^= clash
        grown = np.zeros((4, size, size), dtype=bool)
        grown[0, :-2, 1:-1], grown[1, 2:, 1:-1] = north, south
        grown[2, 1:-1, :-2], grown[3, 1:-1, 2:] = west, east
        north, south, west, east = grown
        rows, cols = _empty_blocks(north | south, west | east)
        if chances:
            flat = _tossed(chances[size // 2 - 1], rows, cols, coins, generator)
        else:
            flat = coins.integers(2, size=len(rows)).astype(bool)
        north[rows[flat], cols[flat]] = south[rows[flat] + 1, cols[flat]] = True
        west[rows[~flat], cols[~flat]] = east[rows[~flat], cols[~flat] + 1] = True
    return north | south, west | east


def _empty_blocks(across: Mask, down: Mask) -> tuple[I64, I64]:
    """The top left cells of the 2x2 blocks that make up the uncovered part of a diamond."""
    size = len(across)
    distance = np.abs(2 * np.arange(size, dtype=np.int32) + 1 - size)
    empty = (distance[:, None] <= size - distance) & ~(across | down)
    empty[:, 1:] &= ~across[:, :-1]
    empty[1:] &= ~down[:-1]
    # Blocks split each row's empty cells into pairs, and each column's too.
    first_across = np.logical_xor.accumulate(empty, axis=1)
    first_down = np.logical_xor.accumulate(empty, axis=0)
    rows, cols = np.divmod(np.flatnonzero(empty & first_across & first_down), size)
    return rows, cols
