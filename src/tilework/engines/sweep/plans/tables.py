"""Array operations that the planner is built from."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import F64, I32, I64
from tilework.cover.counters import Counters
from tilework.cover.schedule import Step
from tilework.engines.sweep.diagrams.diagram import Diagram, kernel_moves
from tilework.engines.sweep.diagrams.diagram_kernels import LAST_KEY
from tilework.engines.sweep.plans import table_kernels as kernels
from tilework.engines.sweep.plans.table_kernels import Choices, Forest, Lists, Paths, Rows
from tilework.engines.sweep.room import NARROWER
from tilework.errors import TooLarge
from tilework.runtime.limits import need_memory


def need_entries(count: float, bytes_each: float) -> None:
    need_memory(count * bytes_each, "the plan of the sweep", NARROWER)
    if count >= 2**30:
        raise TooLarge("the plan of the sweep has too many entries for memory", NARROWER)


def number_rows(rows: NDArray[Any]) -> tuple[I32, I32]:
    """A number for each row, equal for equal rows, and the first row with each number."""
    values = np.ascontiguousarray(rows, np.int64)
    return _numbered(Rows(values, values.shape[1] if values.ndim > 1 else 1, values), len(values))


def _numbered(rows: Rows, count: int) -> tuple[I32, I32]:
    table = np.full(1 << (3 * count // 2 + 1).bit_length(), -1, np.int32)
    numbers, firsts = np.empty(count, np.int32), np.empty(count, np.int32)
    made = kernels.number_rows(rows, count, table, len(table) - 1, numbers, firsts)
    return numbers, firsts[:made]


def starts_of(counts: NDArray[Any]) -> I64:
    """Where each of these lengths starts when laid end to end, then their total."""
    starts = np.zeros(len(counts) + 1, np.int64)
    counts.cumsum(out=starts[1:])
    return starts


def bucket(numbers: I32, kinds: int) -> tuple[I32, I64]:
    """The stable order that sorts `numbers`, and where each number starts in it."""
    starts = starts_of(np.bincount(numbers, minlength=kinds))
    order = np.empty(len(numbers), np.int32)
    kernels.bucket(numbers, len(numbers), starts.copy(), order)
    return order, starts


class Passive(NamedTuple):
    """The patterns of a passive part, followed from several nodes, or *cursors*, at once."""

    classes: I32  # [pattern]; those of a class take each cursor to the same node
    reached: I32  # [class, cursor] that node, or 0 if the cursor ends
    starts: I64  # [pattern] where its offsets start: one for each cursor that goes on
    offsets: I64

    def places(self) -> I32:
        """[class, cursor]: which of a pattern's offsets belongs to a cursor."""
        places: I32 = (self.reached > 0).cumsum(axis=1, dtype=np.int32) - np.int32(1)
        return places


class Edges(NamedTuple):
    """What one cell does to a list of patterns."""

    starts: I64  # [pattern] its first edge
    patterns: I64  # [edge, word] where it leads
    moves: I32  # [edge] -1 where the cell was covered already


class StretchTables:
    """Some cells of a slice, with the diagrams before and after them as one forest."""

    def __init__(
        self, before: Diagram, after: Diagram, steps: list[Step], counters: Counters, active: I64
    ) -> None:
        self.counters, self.active = counters, active
        self.first_bit = 32 if counters.limits else 0
        self.words = (self.first_bit + len(active)) // 64 + 1

        def joined(field: int) -> I32:
            children = after.nodes[field][2:]
            return np.concatenate(
                [before.nodes[field], children + (children > 1) * np.int32(len(before) - 2)]
            )

        keys = np.concatenate([before.nodes.keys, after.nodes.keys[2:]])
        sizes = np.concatenate([before.nodes.sizes, after.nodes.sizes[2:]]).astype(np.int64)
        self.forest = Forest(keys, joined(1), joined(2), sizes, self._bits(keys).astype(np.int32))
        self.depth = np.count_nonzero(keys[1:] != keys[:-1]) + 3
        self.tallies = {tally: index for index, tally in enumerate(before.tallies)}
        self.choices = [self._choices(step) for step in steps]
        patterns = np.zeros((len(before.roots) + len(after.roots), self.words), np.int64)
        patterns[:, 0] = [self.tallies[tally] for tally in before.tallies + after.tallies]
        later = after.roots + (after.roots > 1) * np.int32(len(before) - 2)
        bases = np.concatenate([before.bases, after.bases])
        self.roots = Paths(self.words, patterns, bases, np.concatenate([before.roots, later]))

    def _bits(self, keys: I64) -> I64:
        return self.active.searchsorted(keys) + self.first_bit

    def _choices(self, step: Step) -> Choices:
        moves, kinds = kernel_moves(step, self.counters)
        bits = self._bits(step.moves)
        flags = np.left_shift((step.moves >= 0).astype(np.int64), bits & 63)
        masks = np.empty((moves.number, self.words), np.int64)
        for word in range(self.words):
            masks[:, word] = (flags * (bits >> 6 == word)).sum(axis=1)
        known = list(self.tallies)
        after = [self.counters.step(tally, use) for use in kinds for tally in known]
        table = [-1 if t is None else self.tallies.setdefault(t, len(self.tallies)) for t in after]
        cell = int(self.active.searchsorted(step.key)) + self.first_bit
        tally_mask, rows = (1 << self.first_bit) - 1, moves.kinds * np.int32(len(known))
        return Choices(
            self.words, cell, moves.number, masks, tally_mask, rows, np.array(table, np.int32)
        )

    def extend(self, paths: Paths, stop: int = LAST_KEY) -> tuple[Paths, I32]:
        """Every continuation of `paths` down to the key `stop`, and which path it continues."""
        counts = self._path_counts(stop)[paths.ends]
        need_entries(total := int(counts.sum()), 80 + 24 * self.words)
        patterns, offsets = np.empty((total, self.words), np.int64), np.empty(total, np.int64)
        longer = Paths(self.words, patterns, offsets, np.empty(total, np.int32))
        stack = np.empty(self.depth * (self.words + 2), np.int64)
        kernels.extend_paths(self.forest, paths, len(paths.ends), stop, stack, longer)
        return longer, np.arange(len(counts), dtype=np.int32).repeat(counts.astype(np.int64))

    def passive(self, nodes: I32, stop: int = LAST_KEY) -> Passive:
        total = int(self._path_counts(stop)[nodes].sum())
        need_entries(total, 24)
        listed = Lists(*(np.empty(total + 1, np.int64) for _ in range(3)))
        stack = Lists(*np.empty((3, (self.depth + 2) * (len(nodes) + 2)), np.int64))
        stack.entries[: len(nodes)] = np.arange(len(nodes)) << 32 | nodes
        stack.offsets[: len(nodes)] = 0
        count = kernels.list_passive(self.forest, len(nodes), stop, stack, listed)
        starts = listed.starts[: count + 1].copy()
        classes, firsts = _numbered(Rows(listed.entries, 0, starts), count)
        need_entries(len(firsts) * len(nodes), 16)
        lengths = starts[firsts + 1] - starts[firsts]
        shifts = (starts[firsts] - starts_of(lengths)[:-1]).repeat(lengths)
        entries = listed.entries[np.arange(len(shifts)) + shifts]
        reached = np.zeros((len(firsts), len(nodes)), np.int32)
        reached[np.arange(len(firsts)).repeat(lengths), entries >> 32] = entries.astype(np.int32)
        return Passive(classes, reached, starts, listed.offsets)

    def _path_counts(self, stop: int) -> F64:
        counts = np.empty(len(self.forest.keys))
        kernels.count_paths(self.forest, len(counts), stop, counts)
        return counts


def branch(patterns: I64, choices: Choices) -> Edges:
    starts = np.empty(len(patterns) + 1, np.int64)
    room = len(patterns) * min(max(choices.number, 1), 8)
    while True:
        need_entries(room, 12 + 8 * choices.words)
        made, moves = np.empty((room, choices.words), np.int64), np.empty(room, np.int32)
        count = kernels.branch(patterns, len(patterns), choices, room, starts, made, moves)
        if count <= room:
            return Edges(starts, made[:count], moves[:count])
        room = count
