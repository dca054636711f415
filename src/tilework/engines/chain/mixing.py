"""Two runs of the chain from unlike starts, which go on until nothing tells them apart."""

import random
from collections.abc import Iterator

import numpy as np

from tilework.arrays import F64, I32, I64
from tilework.engines.chain.walker import Terrain, Walker, Window
from tilework.engines.chain.window_kernels import CHANGED
from tilework.errors import LimitError
from tilework.runtime.limits import tick
from tilework.runtime.threads import spread

_FIRST_SWEEPS, _LOOKS = 32, 16  # in the first round; and in the second half of each
_MOST_SWEEPS = 16_384
_MOST_WORK, _CELL_WORK = 4e9, 2e4  # of one run: in all, and more for each cell
_MOST_SPREAD, _WIDEST_SPREAD = 0.7, 5  # between halves of the runs, over that within them
_LEAST_MOVED = 0.1  # of the cells that have a choice
_LARGER_SHARE = 0.05  # of the sweeps
_PATIENCE = 40  # times the steps that a stage should take, while it waits for the right tally


def _unmixed(cause: str) -> LimitError:
    return LimitError(
        f"the tiles are too rigid to mix on this board: {cause}",
        "add a small tile such as monomino, or try a smaller board",
    )


class Pair:
    """Making one runs it until it has mixed, or raises LimitError."""

    def __init__(self, terrain: Terrain, starts: tuple[I64, I64], generator: random.Random) -> None:
        self.terrain, self.sweeps, self._valid_share = terrain, _FIRST_SWEEPS // 2, 1.0
        self.walkers = [Walker(terrain, start, generator) for start in starts]
        self._windows = self._chosen_windows()
        first = self.walkers[0].owners[: terrain.cells].copy()
        self._push_away(first, generator)
        self._starts = first, self.walkers[1].owners[: terrain.cells].copy()
        self._has_moved = self._starts[0] != self._starts[1]
        doubt: str | None = "they were not tried"
        while doubt:
            work, changes = max(walker.work for walker in self.walkers), self._changes
            if self.sweeps >= _MOST_SWEEPS or 2 * work > _MOST_WORK + _CELL_WORK * terrain.cells:
                raise _unmixed(doubt)
            self.sweeps *= 2
            doubt = self._round()
            if doubt and changes == self._changes and self.sweeps >= 4 * _FIRST_SWEEPS:
                raise _unmixed("no piece moves")

    @property
    def _changes(self) -> int:
        return sum(int(walker.counters[CHANGED]) for walker in self.walkers)

    def _chosen_windows(self) -> tuple[Window, Window]:
        """Changes may be so rare that a short trial finds none. Then the largest is tried."""
        windows = self.terrain.layout.windows
        return self.walkers[0].choose_windows() or (windows[len(windows) // 2], windows[-1])

    def _push_away(self, first: I32, generator: random.Random) -> None:
        """Make the second start less like the first, and favour some kinds of move in it."""
        kinds = self.terrain.layout.kinds
        push = np.array([generator.gauss(0, 1) for _ in range(int(kinds.max()) + 1)])[kinds]
        push[first] -= 3
        self.terrain.reweigh(push)
        self._sweep(self.walkers[1], 6)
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

    def _round(self) -> str | None:
        """The first half tunes the chain, and the second looks at it. Returns any sign of bias."""
        self._windows, shares = self._chosen_windows(), list[float]()
        for done in range(_LOOKS):
            tick(f"mixing for {self.sweeps:,} sweeps", done / _LOOKS / 2)
            shares += spread(lambda w: self._sweep(w, self.sweeps / _LOOKS / 2), self.walkers)
            self.terrain.adjust_pulls(self.walkers)
        if not (share := float(np.mean(shares[_LOOKS:]))):
            return "no run came to the right numbers of copies"
        self._valid_share, looks = share, []
        for done in range(_LOOKS):
            tick(f"mixing for {self.sweeps:,} sweeps", 0.5 + done / _LOOKS / 2)
            looks.append(spread(self._next_look, self.walkers))
            if any(look is None for look in looks[-1]):
                return "a run lost the right numbers of copies"
        return self._doubt(np.array(looks))

    def _next_look(self, walker: Walker) -> F64 | None:
        """How much nearer it is to the first start, then its moves by kind, and those by block."""
        if not self.advance(walker, self.sweeps / _LOOKS / 2):
            return None
        layout, owners = self.terrain.layout, walker.owners[: self.terrain.cells]
        same = [owners == start for start in self._starts]
        self._has_moved[~same[0]] = True
        kinds, blocks = int(layout.kinds.max()) + 1, int(layout.blocks.max()) + 1
        keys = layout.blocks * np.int32(kinds) + layout.kinds[owners]
        counts = np.bincount(keys, minlength=kinds * blocks).reshape(blocks, kinds)
        nearer = np.count_nonzero(same[0]) - np.count_nonzero(same[1])
        return np.concatenate([[nearer], counts.sum(axis=0), counts.ravel()], dtype=float)

    def _doubt(self, looks: F64) -> str | None:
        """`looks` is [time, run, feature]. This is Gelman and Rubin's test, on halves of runs."""
        cover = self.terrain.cover
        has_choice = np.bincount(cover.moves[cover.moves >= 0])[: self.terrain.cells] > 1
        if self._has_moved.sum() < _LEAST_MOVED * has_choice.sum():
            return "most pieces never move"
        halves = np.concatenate(np.split(looks, 2), axis=1)
        within, means = halves.var(axis=0, ddof=1).mean(axis=0), halves.mean(axis=0)
        between = means.var(axis=0, ddof=1)
        spreads = between / (within + 0.1)
        if abs(looks[:, 0, 0].mean() - looks[:, 1, 0].mean()) > 2 * np.sqrt(within[0]):
            return "each run stays like its start"
        in_use = spreads[within + between > 0]
        if len(in_use) and (in_use.mean() > _MOST_SPREAD or spreads.max() > _WIDEST_SPREAD):
            return "runs from unlike starts stay unlike"
        return None

    def move_on(self, walker: Walker, sweeps: float) -> I32:
        """The moves after about so many more sweeps."""
        if not any(self.advance(walker, sweeps) for _ in range(_PATIENCE)):
            raise _unmixed("a run lost the right numbers of copies")
        return walker.moves

    def samples(self) -> Iterator[I32]:
        """The runs in turn, with half of the last round between two samples of each."""
        yield from (walker.moves for walker in self.walkers)
        while True:
            yield from spread(lambda w: self.move_on(w, self.sweeps / 2), self.walkers)

    def batches(self, count: int, work: float) -> Iterator[tuple[I64, int]]:
        """For each move, how often it is seen in a stretch of a run; and in how many looks.

        A stretch is so long that it hardly depends on the last. All take about `work` together.
        """
        sweep_work = max(walker.work for walker in self.walkers) / (2 * self.sweeps)
        sweeps = min(max(self.sweeps / 2, work / count / sweep_work), 8 * self.sweeps)
        looks = int(min(sweeps, 256))

        def batch(walker: Walker) -> tuple[I64, int]:
            seen = np.zeros(len(self.terrain.cover.moves), np.int64)
            for _ in range(looks):
                seen[self.move_on(walker, sweeps / looks)] += 1
            return seen, looks

        for done in range(0, count, len(self.walkers)):
            tick("counting the placements", done / count)
            yield from spread(batch, self.walkers)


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
