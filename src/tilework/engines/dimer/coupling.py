"""Exact samples of a region with no holes, by coupling from the past (Propp and Wilson, 1996).

Each placement lies across one *side* of the grid, which is directed so as to have the black cell on
its right. A tiling is then a height at each corner, and turning the pieces round a corner keeps the
order of any two tilings. Once the highest and the lowest meet, every start would have led there.
"""

import itertools
import random

import numpy as np

from tilework.arrays import I64, Mask
from tilework.engines.dimer import flip_kernels as kernels
from tilework.engines.dimer.graph import DimerGraph, Numbers
from tilework.native.kernel import packed
from tilework.runtime.limits import tick

_WORDS_A_CALL = 100_000


class Coupling:
    """`sides[edge]` are the corners that its side goes from and to. `degree` go out of a corner.

    Each direction adds one amount to a corner's number, and that is no multiple of `degree`.
    """

    def __init__(self, graph: DimerGraph, sides: I64, degree: int) -> None:
        self.graph, self.degree = graph, degree
        self._words = -(-int(sides.max() + 1) // (64 * degree)) * degree
        self._tails, self._heads = sides.T
        self._steps, directions = np.unique(self._heads - self._tails, return_inverse=True)
        self._bits, words = np.divmod(self._tails, self._words)
        self._places = directions * self._words + words
        self._inner = np.bincount(sides.ravel(), minlength=64 * self._words) == 2 * degree
        self._order = np.argsort(np.arange(self._words) % degree, kind="stable")
        self._digits: list[I64] = []

    @property
    def applies(self) -> bool:
        """By Euler's formula: whether every cycle is made of turns round inner corners."""
        graph, inner = self.graph, np.flatnonzero(self._inner)
        cycles = len(graph.ends) - graph.size + int(graph.components().max()) + 1
        return cycles == len(inner) and len(np.unique(inner % self.degree)) == self.degree

    def _packed(self, flags: Mask) -> I64:
        rows = np.ascontiguousarray(flags.reshape(64, self._words).T[self._order])
        return np.packbits(rows, axis=1, bitorder="little").view(np.int64).ravel()

    def _corners(self) -> kernels.Corners:
        words, sides = self._words, np.empty((self._words, self.degree, 3), np.int64)
        for kind in range(self.degree):
            here = np.arange(kind, words, self.degree)[:, None]
            corner = kind + self.degree * self._inner[kind :: self.degree].argmax()
            going, coming = (
                self._places[ends == corner] // words for ends in (self._tails, self._heads)
            )
            bits, others = np.divmod(here - self._steps[coming], words)
            sides[here.ravel()] = np.dstack(
                [going * words + here, coming * words + others, bits % 64]
            )
        return packed(
            kernels.Corners(words, self.degree, self._packed(self._inner), sides[self._order])
        )

    def _digit(self, place: int) -> I64:
        """A binary digit of each corner's chance to rise."""
        if not self._digits:
            products = np.ones((2, len(self._inner)), object)
            for product, ends in zip(products, (self._tails, self._heads), strict=True):
                np.multiply.at(product, ends, self.graph.weights)
            self._rest: Numbers = products[0]
            self._whole: Numbers = products.sum(axis=0)
        while len(self._digits) <= place:
            self._digits.append(self._packed(2 * self._rest >= self._whole))
            self._rest = 2 * self._rest % self._whole
        return self._digits[place]

    def _coins(self, seed: int, sweeps: int, is_fair: bool) -> I64:
        """A biased coin compares random digits with those of its chance, until they differ."""
        source = np.random.PCG64(seed)
        if is_fair:
            return source.random_raw(sweeps * self._words).view(np.int64)
        coins, waiting = np.zeros(sweeps * self._words, np.int64), np.arange(sweeps * self._words)
        level = np.tile(self._packed(self._inner), sweeps)
        for place in itertools.count():
            if not len(waiting):
                break
            digits = self._digit(place)[waiting % self._words]
            differing = level & source.random_raw(len(waiting)).view(np.int64)
            coins[waiting] |= differing & digits
            level ^= differing
            if place > 4:
                waiting, level = waiting[level != 0], level[level != 0]
        return coins

    def samples(self, start: Mask, generators: list[random.Random]) -> list[list[int]]:
        """`start` marks the edges of any one matching."""
        corners, weights = self._corners(), self.graph.weights
        extremes = np.zeros((2, len(self._steps) * self._words), np.int64)
        for coin, crossed in enumerate(extremes):
            np.bitwise_or.at(crossed, self._places[start], 1 << self._bits[start])
            before, always = None, np.full(8 * self._words, -coin)
            while before != (before := crossed.tobytes()):
                tick("finding the extreme tilings")
                kernels.sweep(corners, crossed, always, 8)
        is_fair = bool((weights == weights[0]).all())
        ends = (self._coupled(corners, extremes, generator, is_fair) for generator in generators)
        return [self.graph.names[end[self._places] >> self._bits & 1 == 1].tolist() for end in ends]

    def _coupled(
        self, corners: kernels.Corners, extremes: I64, generator: random.Random, is_fair: bool
    ) -> I64:
        seeds: list[int] = []
        sweeps, chains = min(_WORDS_A_CALL // self._words + 1, 256), extremes
        while not np.array_equal(chains[0], chains[-1]):
            # Going further back reuses the coins of the later steps. Fresh ones would be biased.
            seeds = [generator.getrandbits(128) for _ in seeds or [0]] + seeds
            chains = extremes.copy()
            for done, seed in enumerate(seeds):
                tick(f"coupling from {len(seeds) * sweeps} steps back", done / len(seeds))
                coins = self._coins(seed, sweeps, is_fair)
                for crossed in chains:
                    kernels.sweep(corners, crossed, coins, sweeps)
                chains = chains[:1] if np.array_equal(chains[0], chains[-1]) else chains
        return np.asarray(chains[0])
