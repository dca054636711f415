"""Counts through a listed slice, and the part of its graph that can still lead to a solution."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tilework.arrays import I32, I64, Mask
from tilework.engines.sweep.costs import MODEL
from tilework.engines.sweep.lists import graph_kernels as kernels
from tilework.engines.sweep.lists.graph_kernels import END, FIRST, SPARE_ROWS, STARTS, Graph, Room
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.vector import MemoryVector
from tilework.native.crew import Call, shares_for
from tilework.native.kernel import packed
from tilework.native.simd import FACTOR_LANES
from tilework.runtime import pages
from tilework.runtime.limits import need_memory, thread_count, tick

MAX_PILES = 64  # and so the most shares in a phase
SHARED_EDGES = 30_000  # in a graph; fewer go on one thread
_LANES = 8


def row_count(graph: Graph) -> int:
    return graph.inputs + graph.inner + graph.outputs


def edge_count(graph: Graph) -> int:
    return int((graph.runs[:, END] - graph.runs[:, FIRST]).sum())


@dataclass(eq=False)
class Push:
    """The way through a graph. With `rows`, that gets [plane, row] what each row held."""

    graph: Graph
    weights: tuple[int, ...]  # of the slice
    rows: I32 | None = None

    def calls(self, vector: MemoryVector) -> Iterator[Call]:
        """A thread takes some planes through by itself, or else all take them through together."""
        graph, edges, limbs = self.graph, edge_count(self.graph), vector.summed.limbs
        assert vector.size == graph.inputs
        through = packed(graph), vector.turn(graph.outputs, self.weights)
        lanes = _LANES if limbs == 1 and vector.planes > 2 else limbs
        width = lanes if self.rows is None else 1
        firsts, size = range(0, vector.planes, width), _rows_needed(graph) * width
        if self.rows is None and (edges < SHARED_EDGES or len(firsts) >= thread_count()):
            cost, needs = MODEL.edge_time * edges * len(firsts), (size, len(self.weights))
            yield Call(kernels.cross, (*through, width), len(firsts), cost, _room, needs)
            return
        needs, copying = (0, len(self.weights)), 0.2 * size
        for first in firsts:
            rows = vector.rows(size) if self.rows is None else self.rows[first]
            shared, shares = (*through, kernels.Lanes(first, width, rows)), shares_for(copying)
            yield Call(kernels.move, (*shared, shares), shares, copying, _room, needs)
            for bounds, cost in _phases(graph):
                yield Call(kernels.push, (*shared, bounds), len(bounds) - 1, cost, _room, needs)
            yield Call(kernels.move, (*shared, -shares), shares, copying / 4, _room, needs)


def _phases(graph: Graph) -> Iterator[tuple[I64, float]]:
    """For each, the runs that bound its shares, and its cost. Small ones are joined."""
    before = np.append(0, np.cumsum(graph.runs[:, END] - graph.runs[:, FIRST])) * MODEL.edge_time
    starts, done = np.append(graph.runs[:, STARTS], kernels.STARTS_PHASE), 0
    for first, end in itertools.pairwise(np.flatnonzero(starts == kernels.STARTS_PHASE).tolist()):
        cost, bounds = before[end] - before[first], first + np.flatnonzero(starts[first:end])
        if (shares := min(shares_for(cost), len(bounds))) > 1:
            if done < first:
                yield np.array([done, first]), before[first] - before[done]
            yield np.append(bounds[len(bounds) * np.arange(shares) // shares], done := end), cost
    if done < graph.run_count:
        yield np.array([done, graph.run_count]), before[-1] - before[done]


def _room(rows: int, weights: int) -> Room:
    need_memory(4 * rows, "the counts of the profiles", NARROWER)
    spare = np.empty(2 * FACTOR_LANES * (weights + 2), np.int32)
    return Room(pages.empty(rows + 1, np.int32), spare)


def _rows_needed(graph: Graph) -> int:
    return row_count(graph) + SPARE_ROWS * MAX_PILES


def all_rows(graph: Graph, vector: MemoryVector, weights: tuple[int, ...]) -> I32:
    """Take a vector through, and return [plane, row] what each row held."""
    rows = np.empty((vector.planes, _rows_needed(graph)), np.int32)
    vector.cross([Push(graph, weights, rows)])
    return rows[:, : row_count(graph)]


def edge_rows(graph: Graph) -> I32:
    """[edge] the rows of its source and of its target."""
    runs = [graph.edges[a:b] + np.array([0, shift], np.int32) for a, b, shift, _ in graph.runs]
    return np.concatenate([graph.edges[:0], *runs]) + np.int32(graph.inputs)


def live_rows(graph: Graph, live_outputs: Mask) -> Mask:
    rows = np.zeros(row_count(graph), np.int32)
    rows[graph.inputs + graph.inner :] = live_outputs
    kernels.pull(graph, rows, 0, 0, np.empty(0, np.int64))
    return rows > 0


def live_inputs(graph: Graph, live: Mask) -> Mask:
    return live[: graph.inputs][::-1]


def trimmed(graph: Graph, live: Mask) -> Graph:
    """The graph on the live rows alone, in their order."""
    count = edge_count(graph)
    need_memory(4 * len(live) + 12 * count, "trimming the profiles", NARROWER)
    inputs = int(np.count_nonzero(live[: graph.inputs]))
    inner = int(np.count_nonzero(live[graph.inputs : graph.inputs + graph.inner]))
    outputs = int(np.count_nonzero(live)) - inputs - inner
    runs = graph.runs * (np.arange(kernels.COLUMNS) == STARTS)
    edges = np.empty((count + 1, 2), np.int32)
    moves = np.empty(count + 1 if len(graph.moves) else 0, np.int32)
    smaller = Graph(inputs, inner, outputs, len(runs), runs, edges, moves, graph.scales)
    kept = kernels.trim(graph, live.astype(np.int32), smaller, len(moves))
    return smaller._replace(edges=edges[:kept], moves=moves[:kept])


def live_in_cycle(graphs: Sequence[Graph], ends: Sequence[Collection[int]]) -> list[Mask]:
    """For graphs that follow each other in a cycle, the rows that lead to a rank in `ends`."""
    entries = [np.zeros(graph.inputs, dtype=bool) for graph in graphs]
    for entry, ranks in zip(entries, ends, strict=True):
        entry[list(ranks)] = True
    lives: list[Mask] = list(entries)
    before = -1
    while before < (before := sum(int(entry.sum()) for entry in entries)):
        for at in reversed(range(len(graphs))):
            tick("trimming the profiles")
            lives[at] = live_rows(graphs[at], entries[(at + 1) % len(graphs)])
            entries[at] |= live_inputs(graphs[at], lives[at])
            live_inputs(graphs[at], lives[at])[:] = entries[at]
    return lives
