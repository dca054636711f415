"""One run of the chain, and the windows that it may use."""

import math
import random
from typing import NamedTuple

import numpy as np

from tilework.arrays import F64, I32, I64
from tilework.cover import Cover
from tilework.engines.chain import window_kernels as kernels
from tilework.engines.chain.window_kernels import Bias, Region, Scratch, State
from tilework.errors import OverBudget
from tilework.native.kernel import packed
from tilework.runtime.limits import tick
from tilework.runtime.threads import abandoned

_CALL_STEPS = 2000
_PILOT_STEPS, _PILOT_WORK = 200, 3e6
_MAX_PULL = 0.5  # by which one adjustment may change a pull


class Window(NamedTuple):
    side: int
    offsets: I32  # of its positions in the grid, in order
    cells: int  # that it holds, away from any border


class Layout(NamedTuple):
    """Where a cover's items lie. The first items are cells."""

    grid: I32  # a cell or -1, with a margin as wide as any window
    places: I32  # [cell] its index in the grid
    homes: I32  # [other item] the cells that it is about, then -1s
    windows: list[Window]  # from the smallest
    blocks: I32  # [cell] one of a few large parts of the board
    kinds: I32  # [move] one of a few kinds, such as orientations


def _grouped(keys: I32 | I64, count: int) -> tuple[I32, I32]:
    """Where each key starts among the indices in order of key, and those."""
    starts = np.append(0, np.bincount(keys, minlength=count).cumsum())
    return starts.astype(np.int32), np.argsort(keys, kind="stable").astype(np.int32)


class Terrain:
    """What all runs on one cover share."""

    def __init__(self, cover: Cover, layout: Layout) -> None:
        self.cover, self.layout, self.cells = cover, layout, len(layout.places)
        others, columns = np.nonzero(layout.homes >= 0)
        extra_starts, order = _grouped(layout.homes[others, columns], self.cells)
        moves, uses = np.ascontiguousarray(cover.moves), np.ascontiguousarray(cover.uses)
        self.region = packed(
            Region(
                *(self.cells, moves.shape[1], uses.shape[1], moves, uses),
                *_grouped(moves[:, 0], cover.item_count),
                *(layout.grid, layout.places, extra_starts),
                (others[order] + self.cells).astype(np.int32),
            )
        )
        self.sizes = ((moves >= 0) & (moves < self.cells)).sum(axis=1, dtype=np.int16)
        pairs = [(low, self.cells if high is None else high) for low, high in cover.counters.limits]
        sizes = [self.sizes[column > 0].max(initial=1) for column in uses.T]
        # Small pieces come and go several at a time, so their counts may stray further.
        stiffness = np.array(sizes, float) / self.sizes.max(initial=1)
        self.bias = Bias(np.empty(len(moves)), np.array(pairs, np.int64), 0 * stiffness, stiffness)
        self.reweigh()

    def reweigh(self, more: F64 | float = 0.0) -> None:
        """`more` is added to the logarithm of each move's weight."""
        cover, logs = self.cover, self.bias.weights
        logs[:] = more
        if cover.weight_of is not None:
            logs += np.array([*(math.log(w.factor) for w in cover.weights), 0.0])[cover.weight_of]
        if len(self.bias.pulls):
            logs += cover.uses @ self.bias.pulls
        if logs.any():  # every solution has the same cells, so this only keeps the numbers small
            logs -= self.sizes * (logs / np.maximum(self.sizes, 1)).max()
        np.exp(logs, out=logs)

    def adjust_pulls(self, walkers: list["Walker"]) -> None:
        """Take over the mean force that held each count near its limits, so that it is free."""
        if len(self.bias.pulls):
            force = np.mean([walker.take_forces() for walker in walkers], axis=0)
            self.bias.pulls[:] -= np.clip(force, -_MAX_PULL, _MAX_PULL)
            self.reweigh()


class Walker:
    """The moves that it starts from need not keep to the limits on copies."""

    def __init__(self, terrain: Terrain, start: I64, generator: random.Random) -> None:
        self.terrain, cover, words = terrain, terrain.cover, kernels.MAX_WORDS
        owners = np.empty(cover.item_count + 1, np.int32)
        owners[cover.moves[start]] = start[:, None]
        self.owners, self.counters = owners[:-1], np.zeros(8, np.int64)
        self.counters[[kernels.RANDOM, kernels.BASE]] = generator.getrandbits(63), 1
        self.tally = cover.uses[start].sum(axis=0, dtype=np.int64)
        self._forces, self._forced_since = np.zeros(len(self.tally)), 0
        self._state = packed(State(self.owners, self.tally, self._forces, self.counters))
        window, region, heads = np.empty((3, 128 * words + 1), np.int32)
        options, profiles = kernels.MAX_OPTIONS + 1, kernels.MAX_PROFILES + 1
        self._scratch = packed(
            Scratch(
                *(np.full(cover.item_count, kernels.OUTSIDE, np.int32), window, region, heads),
                *(np.empty(2 * options, np.int32), np.empty(words * options, np.int64)),
                *(np.empty(3 * profiles, np.int32), np.empty(words * profiles, np.int64)),
                *(np.empty(profiles), np.zeros(1 << kernels.TABLE_BITS, np.int64)),
                np.empty_like(self.tally),
            )
        )

    @property
    def moves(self) -> I32:
        firsts = self.terrain.cover.moves[self.owners, 0]
        return self.owners.compress(firsts == np.arange(len(firsts)))

    @property
    def work(self) -> int:
        """In units of about a nanosecond, which are the same on every machine."""
        return int(self.counters[kernels.WORK])

    def take_forces(self) -> F64:
        steps = int(self.counters[kernels.STEPS])
        forces = self._forces / max(steps - self._forced_since, 1)
        self._forces[:], self._forced_since = 0, steps
        return forces

    def steps_for(self, window: Window, sweeps: float) -> int:
        """A *sweep* is as many windows as would cover the board."""
        return math.ceil(sweeps * max(self.terrain.cells / window.cells, 1))

    def walk(self, window: Window, steps: int, valid_steps: int = -1) -> int:
        """As the kernel does it."""
        terrain, valid = self.terrain, 0
        shared = terrain.region, terrain.bias, self._state, self._scratch
        call = max(_CALL_STEPS * 16 // window.cells**2 * 16, 20)
        while steps > 0 and valid != valid_steps:
            tick()
            if abandoned():
                raise OverBudget
            shape = window.offsets, len(window.offsets), window.side
            valid += kernels.walk(*shared, *shape, min(steps, call), valid_steps - valid)
            steps -= call
        return valid

    def choose_windows(self) -> tuple[Window, Window] | None:
        """The window that changes most for its work, and a larger one. None if none changes any."""
        windows, rates = self.terrain.layout.windows, list[float]()
        for window in windows:
            before = self.counters.copy()
            for _ in range(_PILOT_STEPS // 10):
                if self.work < before[kernels.WORK] + _PILOT_WORK:
                    self.walk(window, 10)
            done = self.counters - before
            rates.append(done[kernels.CHANGED] * window.side / done[kernels.WORK])
            if 3 * done[kernels.GIVEN_UP] > done[kernels.STEPS] or rates[-1] < max(rates) / 3:
                break
        best = int(np.argmax(rates))
        return (windows[best], windows[min(best + 2, len(rates) - 1)]) if rates[best] else None
