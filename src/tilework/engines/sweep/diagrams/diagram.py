"""The set of reachable profiles, kept as a decision diagram and never listed.

A count's index is its profile's rank: by tally, then by keys with absent before present.
"""

import functools
import threading
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from tilework.arrays import F64, I32, I64
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams import diagram_kernels as kernels
from tilework.engines.sweep.diagrams.diagram_kernels import (
    LAST_KEY,
    Levels,
    Moves,
    Nodes,
    Workspace,
)
from tilework.engines.sweep.room import NARROWER
from tilework.errors import TooLarge
from tilework.native.kernel import packed
from tilework.runtime.checkpoint import Arrays
from tilework.runtime.limits import need_memory, tick
from tilework.runtime.threads import spread

_SLOW_NODES = 200_000  # from here a visit is long enough to keep Ctrl-C waiting
_Scratch = tuple[Workspace, Nodes, tuple[Workspace, Nodes]]  # and the same two, packed
_local = threading.local()


class Diagram:
    """One root for each tally that is reached."""

    def __init__(self, nodes: Nodes, tallies: tuple[Tally, ...], roots: I32) -> None:
        self.nodes, self.tallies, self.roots = nodes, tallies, roots
        self.size = float(nodes.sizes[roots].sum())

    @classmethod
    def start(cls, counters: Counters) -> "Diagram":
        ends = np.zeros(2, np.int32)
        nodes = Nodes(np.full(2, LAST_KEY), ends, ends, np.array([0.0, 1.0]))
        return cls(nodes, (counters.start,), np.ones(1, np.int32))

    @classmethod
    def every_subset(cls, keys: I64) -> "Diagram":
        """Of these keys, which rise; with no limits on copies."""
        below = np.array([0, 0, *range(1, len(keys) + 1)], np.int32)
        sizes = np.append(0.0, 2.0 ** np.arange(len(keys) + 1))
        nodes = Nodes(np.append([LAST_KEY] * 2, keys[::-1]), below, below, sizes)
        return cls(nodes, ((),), np.array([len(keys) + 1], np.int32))

    def survey(self, keys: I64) -> tuple[Levels, F64]:
        """What it is like at these keys; and [node] the share of its profiles that pass there."""
        levels = Levels(keys, *np.zeros((3, len(keys) + 1)))
        reaching, born = np.zeros(len(self)), np.full(len(self), -1, np.int32)
        # Several tallies may share a root, and then their chances add up.
        np.add.at(reaching, self.roots, self.nodes.sizes[self.roots] / self.size)
        born[self.roots] = 0
        kernels.survey(self.nodes, len(self), reaching, born, levels)
        return levels, reaching

    def __len__(self) -> int:
        return len(self.nodes.keys)

    def __hash__(self) -> int:
        return hash((self.size, len(self), self.tallies))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagram) and self.is_saved_in(other.arrays())

    def is_saved_in(self, arrays: Arrays) -> bool:
        return all(np.array_equal(arrays.get(key, ()), ours) for key, ours in self.arrays().items())

    @functools.cached_property
    def bases(self) -> I64:
        """The rank of each tally's first profile."""
        sizes = self.nodes.sizes[self.roots].astype(np.int64)
        return np.cumsum(sizes) - sizes

    def arrays(self) -> Arrays:
        """What a checkpoint keeps of it."""
        keys, low, high, _ = self.nodes
        tallies = np.array(self.tallies, np.int64).ravel()
        return {"keys": keys, "low": low, "high": high, "roots": self.roots, "tallies": tallies}

    def shifted(self) -> "Diagram":
        """The same profiles, seen from the next slice."""
        keys = self.nodes.keys - 1
        keys[:2] = LAST_KEY
        return Diagram(self.nodes._replace(keys=keys), self.tallies, self.roots)

    def rank(self, keys: Collection[int], tally: Tally) -> int | None:
        """A profile's index, or None if it is not reached."""
        if tally not in self._index:
            return None
        index = self._index[tally]
        node, rank, left = self.roots[index], int(self.bases[index]), len(keys)
        while node > 1:
            low = self.nodes.low[node]
            if int(self.nodes.keys[node]) in keys:
                node = self.nodes.high[node]
                rank = rank + int(self.nodes.sizes[low])
                left = left - 1
            else:
                node = low
        return rank if node and not left else None

    @functools.cached_property
    def _index(self) -> dict[Tally, int]:
        return {tally: index for index, tally in enumerate(self.tallies)}

    @functools.cached_property
    def flush(self) -> dict[Tally, int]:
        """The ranks of the profiles with nothing sticking out."""
        ranks = {tally: self.rank((), tally) for tally in self.tallies}
        return {tally: rank for tally, rank in ranks.items() if rank is not None}

    def after(self, step: Step, counters: Counters) -> "Diagram":
        """The profiles that are reached once this cell is covered."""
        if len(self) > _SLOW_NODES:
            return spread(lambda _: self._after(step, counters), [None])[0]
        return self._after(step, counters)

    def through(self, steps: list[Step], counters: Counters) -> list["Diagram"]:
        """The diagram before each of some cells, and after the last."""
        diagrams = [self]
        for step in steps:
            tick()
            diagrams.append(diagrams[-1].after(step, counters))
        return diagrams

    def _after(self, step: Step, counters: Counters) -> "Diagram":
        moves, kinds = kernel_moves(step, counters)
        first_kind = step.moves.size + 2
        states = defaultdict(list)
        for kind, use in enumerate(kinds):
            for tally, root in zip(self.tallies, self.roots.tolist(), strict=True):
                if (used := counters.step(tally, use) if kind else tally) is not None:
                    states[used].append((first_kind + kind) << 32 | root)
        tallies = sorted(states)
        cursors = [cursor for tally in tallies for cursor in sorted(states[tally])]
        starts = np.cumsum([0] + [len(states[tally]) for tally in tallies])
        wanted = 4 * (len(self) + len(cursors)) + len(step.moves)
        while True:
            space, new, handles = _workspace(wanted)
            space.cursors[: len(cursors)], space.starts[: len(starts)] = cursors, starts
            count = kernels.visit(self.nodes, moves, handles[0], len(tallies), handles[1])
            if count >= 0:
                break
            wanted = 2 * space.size
        roots = space.nodes[: len(tallies)]
        reached = tuple(tally for tally, root in zip(tallies, roots.tolist(), strict=True) if root)
        nodes = Nodes._make(array[:count].copy() for array in new)
        return Diagram(nodes, reached, roots[roots > 0])


def kernel_moves(step: Step, counters: Counters) -> tuple[Moves, list[Tally]]:
    """A step as kernels take it, and the copies that each kind of move uses."""
    kinds = {counters.start: 0}
    numbers = np.array([kinds.setdefault(use, len(kinds)) for use in step.uses], np.int32)
    return Moves(step.key, step.moves, len(step.moves), step.moves.shape[1], numbers), list(kinds)


def _workspace(size: int) -> _Scratch:
    kept: _Scratch | None = getattr(_local, "workspace", None)
    if kept and size <= kept[0].size <= max(16 * size, 1 << 20):
        return kept
    size = max(2 * size, 1 << 14)
    need_memory(120 * size, "the diagram of the profiles", NARROWER)
    if 12 * size >= 2**31:
        raise TooLarge("the profiles are too irregular to hold in memory", NARROWER)
    cursors, levels = np.empty(12 * size, np.int64), np.empty(2 * size + 4, np.int64)
    starts, children, table, nodes = (np.empty(times * size, np.int32) for times in (2, 2, 4, 1))
    low, high = np.empty((2, size), np.int32)
    space = Workspace(size, cursors, starts, children, levels, table, nodes)
    new = Nodes(np.empty(size, np.int64), low, high, np.empty(size))
    _local.workspace = space, new, (packed(space), packed(new))
    return space, new, _local.workspace[2]
