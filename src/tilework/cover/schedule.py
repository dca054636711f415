"""A schedule: a cover's items in one order, as runs of (slice, repeats).

An item's *key* is `across * DEPTH + ahead`: its place across the front, and how many slices ahead
it lies. Keys are relative to the current slice, so equal slices are equal wherever they stand.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tilework.arrays import I32, I64
from tilework.cover import Cover, Weight
from tilework.cover.counters import Counters, Tally
from tilework.runtime.limits import tick

DEPTH = 1 << 32
Value = TypeVar("Value")


class Positions(NamedTuple):
    """An order of a cover's items. They are visited slice by slice, and across each slice."""

    along: I64  # [item] its slice
    across: I64  # [item] its place across the front


class Step(NamedTuple):
    """One cell, and the moves whose first cell it is."""

    key: int
    moves: I64  # [move, k] keys, rising, then -1s
    uses: tuple[Tally, ...]
    scales: I32  # [move] an index into its slice's `weights`, or -1 for the weight 1


class Slice:
    """Slices of one `structure` differ in their weights alone, so the same plans serve them."""

    def __init__(
        self, keys: I64, firsts: I64, moves: I64, uses: I32, weight_of: I32 | None = None
    ) -> None:
        self.weights: tuple[int, ...] = ()  # indices into the schedule's
        self.scales = np.full(len(moves), -1, np.int32)
        if weight_of is not None:
            numbers = {-1: -1}
            self.scales[:] = [numbers.setdefault(n, len(numbers) - 1) for n in weight_of.tolist()]
            self.weights = tuple(numbers)[1:]
        # The keys and the moves of all its steps. `firsts` has the key of each move's step.
        self.keys, self.moves, self.firsts = keys, moves, firsts
        self._arrays = keys, firsts, moves, uses
        self.structure = (len(keys), *(array.tobytes() for array in (*self._arrays, self.scales)))
        self._content = self.structure, self.weights
        self._hash = hash(self._content)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slice) and self._content == other._content

    @functools.cached_property
    def outline(self) -> tuple[bytes, bytes]:
        """Its keys and its moves, whatever their order and the copies they use."""
        keys, firsts, moves, _ = self._arrays
        rows = np.column_stack([firsts, moves])
        rows = np.where(rows < 0, DEPTH - 1, rows - keys[:1].sum())  # whatever the blank margin
        return (keys - keys[:1]).tobytes(), rows[np.lexsort(rows.T)].tobytes()

    @functools.cached_property
    def first_moves(self) -> list[int]:
        """Where each step's moves start in `moves`, and then where the last one's end."""
        return [0, *np.searchsorted(self.firsts, self.keys, side="right").tolist()]

    @functools.cached_property
    def steps(self) -> list[Step]:
        keys, _, moves, uses = self._arrays
        tallies, bounds = list(map(tuple, uses.tolist())), itertools.pairwise(self.first_moves)
        return [
            Step(key, moves[start:end], tuple(tallies[start:end]), self.scales[start:end])
            for key, (start, end) in zip(keys.tolist(), bounds, strict=True)
        ]


@dataclass(frozen=True)
class Schedule:
    order: tuple[Any, ...]  # a name for it, which checkpoints keep
    counters: Counters
    runs: tuple[tuple[Slice, int], ...]
    sources: I64 = field(compare=False)  # each step's moves in turn, as the cover or origins say
    weights: tuple[Weight, ...] = ()
    has_conditions: bool = False

    @property
    def length(self) -> int:
        return sum(repeats for _, repeats in self.runs)

    @property
    def longest(self) -> int:
        """The place of its longest run."""
        return max(range(len(self.runs)), key=lambda at: self.runs[at][1])

    @property
    def other_slices(self) -> int:
        """Those that are not in that run."""
        return self.length - self.runs[self.longest][1]

    @functools.cached_property
    def has_dead_ends(self) -> bool:
        """False if each cell of the longest run has a move that covers it alone."""
        slice_ = self.runs[self.longest][0]
        alone = slice_.firsts[(slice_.moves >= 0).sum(axis=1) == 1]
        return not set(slice_.keys.tolist()) <= set(alone.tolist())

    def is_image_of(self, other: "Schedule") -> bool:
        """Whether both make the same additions, as when a symmetry takes one to the other."""
        return self._is_like(other, lambda slice_: slice_.outline)

    def branches_like(self, other: "Schedule") -> bool:
        """Whether both have as many moves at each step. Images do, however places are numbered."""
        return self._is_like(other, lambda slice_: slice_.first_moves)

    def _is_like(self, other: "Schedule", feature: Callable[[Slice], object]) -> bool:
        ours, theirs = ([(feature(s), n) for s, n in one.runs if s.steps] for one in (self, other))
        return merged_runs(ours) == merged_runs(theirs)

    def slices(self) -> Iterator[Slice]:
        return (slice_ for slice_, repeats in self.runs for _ in range(repeats))

    def up_to(self, last: int) -> "Schedule":
        """An endless schedule cut after `last` slices, or after the holes if they lie further."""
        steady = self.runs[-1][0], max(last - self.length + 1, 1)
        return replace(self, runs=(*self.runs[:-1], steady))

    def endless(self) -> Iterator[Slice]:
        """The slices of a strip, whose last one repeats for ever."""
        return itertools.chain(self.slices(), itertools.repeat(self.runs[-1][0]))


def merged_runs(runs: Iterable[tuple[Value, int]]) -> list[tuple[Value, int]]:
    """Runs with their equal neighbours joined."""
    groups = itertools.groupby(runs, key=lambda run: run[0])
    return [(value, sum(repeats for _, repeats in group)) for value, group in groups]


def front_cost(cover: Cover, positions: Positions) -> float:
    """A guess at log2 of the work, from the cells in play: touched by a move, and not yet visited.

    Each is worth a bit, but a long run of them straight ahead mostly fills from one end.
    """
    along, across = positions
    times = np.empty(len(along) + 1, np.int64)
    times[np.lexsort((across, along))] = np.arange(len(along))
    times[-1] = len(along)  # where the padding of a move points
    touched = times.copy()
    starts = times[cover.moves].min(axis=1, keepdims=True)
    np.minimum.at(touched, cover.moves.ravel(), np.broadcast_to(starts, cover.moves.shape).ravel())
    moments, changes = np.concatenate([touched[:-1], times[:-1]]), np.repeat([1, -1], len(along))
    by_line = np.lexsort((moments, np.tile(across, 2)))
    runs = np.cumsum(changes[by_line])  # back at 0 after each line
    worth = np.minimum(runs, 1.75 * np.log2(runs + 1))
    bits = np.cumsum(np.bincount(moments[by_line], np.diff(worth, prepend=0)))
    return float(np.logaddexp2.reduce(bits, initial=0.0))


def schedule_of(
    cover: Cover, positions: Positions, order: tuple[Any, ...], extra: dict[int, int] | None = None
) -> Schedule:
    """`extra` says how many more times to repeat some slices, by their position."""
    along, across = positions
    late = np.iinfo(np.int64).max
    first = np.append(along * DEPTH + across, late)[cover.moves].min(axis=1)
    sources = np.argsort(first, kind="stable")
    moves, uses = cover.moves[sources], cover.uses[sources]
    slices, places = np.divmod(first[sources], DEPTH)
    keys = across[moves] * DEPTH + along[moves] - slices[:, None]
    keys = np.sort(np.where(moves < 0, late, keys), axis=1)
    keys[keys == late] = -1
    visits = np.lexsort((across, along))
    cell_keys, firsts = across[visits] * DEPTH, places * DEPTH
    span = np.arange(int(along.max(initial=-1)) + 2)
    cell_at = np.searchsorted(along[visits], span).tolist()
    move_at = np.searchsorted(slices, span).tolist()
    runs: list[tuple[Slice, int]] = []
    known: dict[Slice, Slice] = {}
    for index in range(len(span) - 1):
        tick()
        starting = slice(move_at[index], move_at[index + 1])
        cells = cell_keys[cell_at[index] : cell_at[index + 1]]
        weight_of = None if cover.weight_of is None else cover.weight_of[sources[starting]]
        slice_ = Slice(cells, firsts[starting], keys[starting], uses[starting], weight_of)
        runs.append((known.setdefault(slice_, slice_), 1 + (extra or {}).get(index, 0)))
    merged = tuple(merged_runs(runs))
    sources = sources if cover.origins is None else cover.origins[sources]
    return Schedule(order, cover.counters, merged, sources, cover.weights, cover.has_conditions)
