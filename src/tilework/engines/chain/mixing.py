"""Runs of the chain from unlike starts, which go on until nothing tells them apart."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import F64, I32, I64
from tilework.engines.chain.walker import Terrain, Walker, Window
from tilework.engines.chain.window_kernels import CHANGED
from tilework.errors import LimitError
from tilework.runtime.limits import tick
from tilework.runtime.threads import spread

_FIRST_SWEEPS, _LOOKS = 32, 16  # in the first round; and in the second half of each
_MOST_SWEEPS = 16_384
_MOST_WORK, _CELL_WORK = 4e9, 2e4  # of one run: in all, and more for each cell
_RUNS, _MANY_CELLS = 4, 50_000  # past so many cells, two runs give enough to compare
_MOST_SPREAD, _WIDEST_SPREAD = 0.7, 5  # between halves of the runs, over that within them
_MOST_MEMORY = 4.0  # a placement's spread between runs, over that of independent looks
_LEAST_MOVED = 0.1  # of the cells that have a choice
_LARGER_SHARE = 0.05  # of the sweeps
_PATIENCE = 40  # times the steps that a stage should take, while it waits for the right tally
_SHUFFLING_SWEEPS = 64


class Stretch(NamedTuple):
    """A part of one run."""

    run: int
    seen: I64  # [move] in how many looks
    looks: int
    independent: float  # about how many independent looks those are worth


def unmixed(cause: str) -> LimitError:
    return LimitError(f"a random walk cannot be trusted on this board: {cause}")


class Runs:
    """Some walks side by side. They have *mixed* once they have forgotten their starts."""

    def __init__(self, terrain: Terrain, starts: Sequence[I64], generator: random.Random) -> None:
        self.terrain, self.sweeps, self._valid_share = terrain, _FIRST_SWEEPS // 2, 1.0
        self.walkers = [Walker(terrain, start, generator) for start in starts]
        self._windows, self._generator = self._chosen_windows(), generator

    @classmethod
    def mixed(cls, terrain: Terrain, starts: Sequence[I64], generator: random.Random) -> "Runs":
        """From these starts, once they have mixed. If they do not, this raises LimitError."""
        count = _RUNS if terrain.cells <= _MANY_CELLS else 2
        runs = cls(terrain, list(itertools.islice(itertools.cycle(starts), count)), generator)
        runs._mix()
        return runs

    def _mix(self) -> None:
        first = self.walkers[0].owners[: self.terrain.cells].copy()
        for number, walker in enumerate(self.walkers[1:]):
            self._push_away(walker, first, number)
        self._starts = [walker.owners[: len(first)].copy() for walker in self.walkers]
        self._has_moved = self._starts[0] != self._starts[1]
        doubt: str | None = "they were not tried"
        while doubt:
            work, changes = max(walker.work for walker in self.walkers), self._changes
            if self.sweeps >= _MOST_SWEEPS or 2 * work > _MOST_WORK + _CELL_WORK * len(first):
                raise unmixed(doubt)
            self.sweeps *= 2
            doubt = self._round()
            if doubt and changes == self._changes and self.sweeps >= 4 * _FIRST_SWEEPS:
                raise unmixed("no piece moves")

    @property
    def _changes(self) -> int:
        return sum(int(walker.counters[CHANGED]) for walker in self.walkers)

    def _chosen_windows(self) -> tuple[Window, Window]:
        """Changes may be so rare that a short trial finds none. Then the largest is tried."""
        windows = self.terrain.layout.windows
        return self.walkers[0].choose_windows() or (windows[len(windows) // 2], windows[-1])

    def _push_away(self, walker: Walker, first: I32, number: int) -> None:
        """Make a start less like the first. Some favour small pieces or large, all a few kinds."""
        kinds, sizes = self.terrain.layout.kinds, self.terrain.sizes
        push = np.array([self._generator.gauss(0, 1) for _ in range(int(kinds.max()) + 1)])[kinds]
        push += (0, 4, -2)[number] * (sizes > 0)
        push[first] -= 3
        self.terrain.reweigh(push)
        self._sweep(walker, 6)
        self.terrain.reweigh()

    def _sweep(self, walker: Walker, sweeps: float) -> float:
        """Returns the share of the steps that ended within the limits on copies."""
        usual, larger = self._windows
        walker.walk(larger, walker.steps_for(larger, sweeps * _LARGER_SHARE))
        steps = walker.steps_for(usual, sweeps)
        return walker.walk(usual, steps) / steps

    def advance(self, walker: Walker, sweeps: float) -> bool:
        """Walk on to a state within the limits, and say whether one was reached.

        Time is counted in such states alone, as stopping at the first would favour some of them.
        """
        usual, larger = self._windows
        for window, share in ((larger, _LARGER_SHARE), (usual, 1)):
            steps = walker.steps_for(window, sweeps * share)
            valid = max(round(steps * self._valid_share), 1)
            most = _PATIENCE * round(valid / self._valid_share)
            has_ended = walker.walk(window, most, valid) == valid
        return has_ended

    def tune(self, sweeps: float) -> bool:
        """Walk, while finding the pulls that keep the tally right. Says whether it ever was."""
        self._windows, shares = self._chosen_windows(), list[list[float]]()
        for done in range(_LOOKS):
            tick(f"mixing for {self.sweeps:,} sweeps", done / _LOOKS / 2)
            shares.append(spread(lambda walker: self._sweep(walker, sweeps / _LOOKS), self.walkers))
            self.terrain.adjust_pulls(self.walkers)
        share = float(np.mean(shares[_LOOKS // 2 :]))
        self._valid_share = share or self._valid_share
        return share > 0

    def _round(self) -> str | None:
        """The first half tunes the chain, and the second looks at it. Returns any sign of bias."""
        if not self.tune(self.sweeps / 2):
            return "no run came to the right numbers of copies"
        looks, seen = [], np.zeros((len(self.walkers), len(self.terrain.cover.moves)), np.uint8)
        for done in range(_LOOKS):
            tick(f"mixing for {self.sweeps:,} sweeps", 0.5 + done / _LOOKS / 2)
            looks.append(spread(lambda run: self._next_look(run, seen[run]), range(len(seen))))
            if any(look is None for look in looks[-1]):
                return "a run lost the right numbers of copies"
        return self._doubt_of_totals(np.array(looks)) or self._doubt_of_placements(seen)

    def _next_look(self, run: int, seen: NDArray[np.uint8]) -> F64 | None:
        """How like each start it is, then its moves by kind, and those by block."""
        if not self.advance(walker := self.walkers[run], self.sweeps / _LOOKS / 2):
            return None
        layout, owners = self.terrain.layout, walker.owners[: self.terrain.cells]
        seen[owners] += 1  # once for each move, however many cells it has
        same = [owners == start for start in self._starts]
        self._has_moved[~same[0]] = True
        kinds, blocks = int(layout.kinds.max()) + 1, int(layout.blocks.max()) + 1
        keys = layout.blocks * np.int32(kinds) + layout.kinds[owners]
        counts = np.bincount(keys, minlength=kinds * blocks).reshape(blocks, kinds)
        likeness = list(map(np.count_nonzero, same))
        return np.concatenate([likeness, counts.sum(axis=0), counts.ravel()], dtype=float)

    def _doubt_of_totals(self, looks: F64) -> str | None:
        """`looks` is [time, run, feature]. This is Gelman and Rubin's test, on halves of runs."""
        cover, runs = self.terrain.cover, len(self.walkers)
        has_choice = np.bincount(cover.moves[cover.moves >= 0])[: self.terrain.cells] > 1
        if self._has_moved.sum() < _LEAST_MOVED * has_choice.sum():
            return "most pieces never move"
        halves = np.concatenate(np.split(looks, 2), axis=1)
        within, means = halves.var(axis=0, ddof=1).mean(axis=0), halves.mean(axis=0)
        between = means.var(axis=0, ddof=1)
        spreads = between / (within + 0.1)
        if (np.ptp(looks[:, :, :runs].mean(axis=0), axis=0) > 2 * np.sqrt(within[:runs])).any():
            return "each run stays like its start"
        in_use = spreads[within + between > 0]
        if len(in_use) and (in_use.mean() > _MOST_SPREAD or spreads.max() > _WIDEST_SPREAD):
            return "runs from unlike starts stay unlike"
        return None

    def _doubt_of_placements(self, seen: NDArray[np.uint8]) -> str | None:
        """`seen` is [run, move]. One that a run keeps and another never has shows two classes."""
        self.seen = np.array(seen.any(axis=0))  # [move] by any run, in the last round
        seen = seen[:, self.seen]
        shares = seen.mean(axis=0, dtype=np.float32) / _LOOKS
        expected = float(_LOOKS * (shares * (1 - shares)).sum(dtype=float))
        between = float(seen.var(axis=0, ddof=1, dtype=np.float32).sum(dtype=float))
        if between > _MOST_MEMORY * expected:
            return "runs from unlike starts stay unlike"
        # By chance, some are split so for a while.
        split, counts = np.flatnonzero(self.seen), seen.astype(np.int16)
        for _ in range(2 * _LOOKS):
            is_split = np.ptp(counts, axis=0) >= _LOOKS - 1
            if not len(split := split[is_split]):
                return None
            moves = spread(lambda w: self.move_on(w, self.sweeps / _LOOKS / 2), self.walkers)
            counts = counts[:, is_split]
            is_held = np.array([np.isin(split, held, kind="table") for held in moves])
            counts += (is_held & (counts < 2)).astype(np.int16) - (~is_held & (counts >= 2))
        return "runs from unlike starts disagree on a piece for good"

    def move_on(self, walker: Walker, sweeps: float) -> I32:
        """The moves after about so many more sweeps."""
        if not any(self.advance(walker, sweeps) for _ in range(_PATIENCE)):
            raise unmixed("a run lost the right numbers of copies")
        return walker.moves

    def samples(self) -> Iterator[I32]:
        """The runs in turn, with half of the last round between two samples of each."""
        yield from (walker.moves for walker in self.walkers)
        while True:
            yield from spread(lambda w: self.move_on(w, self.sweeps / 2), self.walkers)

    def stretches(self, count: int, work: float) -> Iterator[Stretch]:
        """Each is so long that it hardly depends on the last. All take about `work` together."""
        sweep_work = max(walker.work for walker in self.walkers) / (2 * self.sweeps)
        sweeps = min(max(self.sweeps / 2, work / count / sweep_work), 8 * self.sweeps)
        looks = int(min(sweeps, 256))

        independent = min(looks, _LOOKS * sweeps / self.sweeps)

        def stretch(run: int) -> Stretch:
            seen = np.zeros(len(self.terrain.cover.moves), np.int64)
            for _ in range(looks):
                seen[self.move_on(self.walkers[run], sweeps / looks)] += 1
            return Stretch(run, seen, looks, independent)

        for done in range(0, count, len(self.walkers)):
            tick("counting the placements", done / count)
            yield from spread(stretch, range(len(self.walkers)))


def shuffled(terrain: Terrain, start: I64, generator: random.Random) -> I32 | I64:
    """The moves after a short walk, with no test of mixing. At worst they are those of `start`."""
    runs = Runs(terrain, [start], generator)
    runs.tune(_SHUFFLING_SWEEPS)
    (walker,) = runs.walkers
    return walker.moves if any(runs.advance(walker, 1) for _ in range(_PATIENCE)) else start


def within_limits(terrain: Terrain, start: I64, sweeps: int) -> I32 | None:
    """Moves that keep to the limits on copies, if the chain soon comes to some from `start`."""
    walker, windows = Walker(terrain, start, random.Random(0)), terrain.layout.windows
    for done in range(sweeps):
        if done.bit_count() <= 1:
            window = (walker.choose_windows() or windows[-1:])[done.bit_length() % 2 * -1]
        steps = walker.steps_for(window, 1) + 100
        if walker.walk(window, steps, 1 if done > 4 else -1) and done > 4:
            return walker.moves
        terrain.adjust_pulls([walker])
    return None
