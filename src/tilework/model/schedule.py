"""A schedule: a cover's cells in one order, as runs of (slice, repeats).

A cell's *key* is `across * DEPTH + ahead`: its place across the front, and how many slices ahead
it lies. Keys are relative to the current slice, so equal slices are equal wherever they stand.
"""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tilework.model.counters import Counters, Tally
from tilework.model.cover import Cover
from tilework.runtime.limits import tick
from tilework.runtime.native import I32, I64

DEPTH = 1 << 32


class Order(NamedTuple):
    """Slices advance along axes[0], and each is crossed along the other axes in turn."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]  # -1 runs an axis backwards
    diagonal: bool = False  # slices lie at 45 degrees


class Step(NamedTuple):
    """One cell, and the moves whose first cell it is."""

    key: int
    moves: I64  # [move, k] keys, rising, then -1s
    uses: tuple[Tally, ...]


class Slice:
    def __init__(self, keys: I64, firsts: I64, moves: I64, uses: I32) -> None:
        self._arrays = keys, firsts, moves, uses
        self._content = (len(keys), *(array.tobytes() for array in self._arrays))
        self._hash = hash(self._content)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slice) and self._content == other._content

    @functools.cached_property
    def steps(self) -> list[Step]:
        keys, firsts, moves, uses = self._arrays
        ends = np.searchsorted(firsts, keys, side="right").tolist()
        tallies = list(map(tuple, uses.tolist()))
        return [
            Step(key, moves[start:end], tuple(tallies[start:end]))
            for key, start, end in zip(keys.tolist(), [0, *ends], ends, strict=False)
        ]


@dataclass(frozen=True, eq=False)
class Schedule:
    order: Order
    counters: Counters
    runs: tuple[tuple[Slice, int], ...]
    sources: I64  # the cover's number for each move, in the order that the steps list them

    @property
    def length(self) -> int:
        return sum(repeats for _, repeats in self.runs)

    def slices(self) -> Iterator[Slice]:
        return (piece for piece, repeats in self.runs for _ in range(repeats))

    def endless(self) -> Iterator[Slice]:
        """The slices of a strip, whose last one repeats for ever."""
        return itertools.chain(self.slices(), itertools.repeat(self.runs[-1][0]))


def positions(cover: Cover, order: Order) -> tuple[I64, I64]:
    """For each item, its slice and its place across the front."""
    sides = [cover.board.shape[axis] for axis in order.axes]
    along, *others = (
        cover.cells[:, axis] if sign > 0 else side - 1 - cover.cells[:, axis]
        for axis, sign, side in zip(order.axes, order.signs, sides, strict=True)
    )
    across = np.ravel_multi_index(others, sides[1:]) if len(along) else along
    breadth = max(int(np.prod(sides[1:])), 1)
    if order.diagonal:
        along = along + others[0]
    elif cover.board.wrap[order.axes[0]]:
        # A ring is swept both ways from its seam at once, so no move reaches far ahead.
        back = sides[0] - 1 - along
        along, across = np.minimum(along, back), across + breadth * (back < along)
    first = np.full(cover.item_count, np.iinfo(np.int64).max)
    np.minimum.at(first, cover.items, along * 2 * breadth + across)
    return first // (2 * breadth), first % (2 * breadth)


def front_cost(cover: Cover, order: Order) -> float:
    """A guess at log2 of the work, from the cells in play: touched by a move, and not yet visited.

    Each is worth a bit, but a long run of them straight ahead mostly fills from one end.
    """
    along, across = positions(cover, order)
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


def schedule_of(cover: Cover, order: Order, extra: dict[int, int] | None = None) -> Schedule:
    """`extra` says how many more times to repeat some slices, by their position."""
    along, across = positions(cover, order)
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
        own = slice(move_at[index], move_at[index + 1])
        cells = cell_keys[cell_at[index] : cell_at[index + 1]]
        piece = Slice(cells, firsts[own], keys[own], uses[own])
        piece, repeats = known.setdefault(piece, piece), 1 + (extra or {}).get(index, 0)
        if runs and runs[-1][0] is piece:
            repeats += runs.pop()[1]
        runs.append((piece, repeats))
    return Schedule(order, cover.counters, tuple(runs), sources)
