"""Exactly uniform domino tilings: shuffling for Aztec diamonds, coupling from the past elsewhere.

A tiling here is two masks: the left cells of horizontal dominoes, and the top cells of the others.
"""

import random

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.engines.dimer import height_kernels
from tilework.runtime.limits import tick

Dominoes = tuple[Mask, Mask]
_VERTICES_A_CALL = 4_000_000


def labels_of(dominoes: Dominoes) -> I32:
    across, down = dominoes
    starts = across | down
    labels = np.where(starts, starts.cumsum(dtype=np.int32).reshape(starts.shape) - 1, -1)
    labels[:, 1:][across[:, :-1]] = labels[across]
    labels[1:][down[:-1]] = labels[down]
    return labels


def shuffle(order: int, generator: random.Random) -> Dominoes:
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


def is_hole_free(mask: Mask) -> bool:
    """By Euler's formula: cells - joints + 2x2 blocks is the number of parts less the holes."""
    from scipy import ndimage

    joints = np.count_nonzero(mask[1:] & mask[:-1]) + np.count_nonzero(mask[:, 1:] & mask[:, :-1])
    euler = np.count_nonzero(mask) - joints + np.count_nonzero(_inner_vertices(mask))
    return bool(euler == ndimage.label(mask)[1])


def _inner_vertices(mask: Mask) -> Mask:
    padded = np.pad(mask, 1)
    return padded[1:, 1:] & padded[1:, :-1] & padded[:-1, 1:] & padded[:-1, :-1]


def couple_from_the_past(labels: I32, generator: random.Random) -> Dominoes:
    """Given any one tiling of a hole-free region (Propp and Wilson, 1996).

    Tilings are height functions on the grid's vertices, and turning a 2x2 block keeps their order.
    So once the highest and lowest have met, every start would have led to the same tiling.
    """
    inner = np.ascontiguousarray(_inner_vertices(labels >= 0))
    flags, (rows, cols) = inner.view(np.int8), inner.shape
    padded = np.pad(labels, 1, constant_values=-1)
    across = (padded[1:-1, 1:] == padded[1:-1, :-1]) & (padded[1:-1, 1:] >= 0)  # by vertical edge
    down = (padded[1:, 1:-1] == padded[:-1, 1:-1]) & (padded[1:, 1:-1] >= 0)
    extremes = np.array([_heights(inner, across, down)] * 2)
    for side, heights in enumerate(extremes):
        always = np.full(inner.size, -side, np.int8)
        while True:
            tick("finding the extreme tilings")
            before = heights.copy()
            height_kernels.sweep(heights, flags, rows, cols, always, 1)
            if np.array_equal(before, heights):
                break
    seeds: list[int] = []
    sweeps = min(max(_VERTICES_A_CALL // inner.size, 1), 64)
    chains = extremes
    while not np.array_equal(*chains):
        # Going further back reuses the coins of the later steps. Fresh ones would bias the result.
        seeds = [generator.getrandbits(128) for _ in seeds or [0]] + seeds
        chains = extremes.copy()
        for done, seed in enumerate(seeds):
            tick(f"coupling from {len(seeds) * sweeps} steps back", done / len(seeds))
            words = np.random.PCG64(seed).random_raw(sweeps * inner.size // 64 + 1)
            coins = np.unpackbits(words.view(np.uint8)).view(np.int8)
            for heights in chains:
                height_kernels.sweep(heights, flags, rows, cols, coins, sweeps)
    heights = chains[0]
    across = np.where(inner[1:] | inner[:-1], np.abs(np.diff(heights, axis=0)) == 3, across)
    down = np.where(inner[:, 1:] | inner[:, :-1], np.abs(np.diff(heights, axis=1)) == 3, down)
    return across[:, 1:], down[1:]


def _heights(inner: Mask, across: Mask, down: Mask) -> I32:
    """From an even vertex the height rises 1 sideways and falls 1 up or down; from an odd one, the
    reverse. Through the middle of a domino it goes 3 the other way."""
    heights: dict[tuple[int, ...], int] = {}
    for start in map(tuple, np.argwhere(inner).tolist()):
        queue = [] if start in heights else [start]
        heights.setdefault(start, 0)
        for row, col in queue:
            for r, c in ((row + 1, col), (row - 1, col), (row, col + 1), (row, col - 1)):
                inside = 0 <= r < inner.shape[0] and 0 <= c < inner.shape[1]
                if inside and (r, c) not in heights and (inner[row, col] or inner[r, c]):
                    crossed = (down if r == row else across)[min(r, row), min(c, col)]
                    rise = (1 if r == row else -1) * (-1 if (row + col) % 2 else 1)
                    heights[r, c] = heights[row, col] + rise * (-3 if crossed else 1)
                    queue.append((r, c))
    array = np.zeros(inner.shape, np.int32)
    for vertex, height in heights.items():
        array[vertex] = height
    return array
