"""Exact random domino tilings of Aztec diamonds, by shuffling.

A tiling here is two masks: the left cells of horizontal dominoes, and the top cells of the others.
"""

import random

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.engines.dimer.renewal import Chances
from tilework.runtime.limits import tick

Dominoes = tuple[Mask, Mask]


def labels_of(dominoes: Dominoes) -> I32:
    across, down = dominoes
    starts = across | down
    labels = np.where(starts, starts.cumsum(dtype=np.int32).reshape(starts.shape) - 1, -1)
    labels[:, 1:][across[:, :-1]] = labels[across]
    labels[1:][down[:-1]] = labels[down]
    return labels


def shuffle(order: int, generator: random.Random, chances: Chances | None = None) -> Dominoes:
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
            flat = chances.toss(size // 2, rows, cols, coins)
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
