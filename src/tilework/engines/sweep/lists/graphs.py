"""Counts through a listed slice, and the part of its graph that can still lead to a solution."""

import functools
import threading
from collections.abc import Collection, Sequence

import numpy as np

from tilework.arrays import I32, Mask
from tilework.engines.sweep.lists import graph_kernels as kernels
from tilework.engines.sweep.lists.graph_kernels import Graph, Share
from tilework.engines.sweep.sums import Vectors
from tilework.engines.sweep.vector import NARROWER, Vector
from tilework.native.kernel import packed
from tilework.native.simd import FACTOR_LANES
from tilework.runtime import pages
from tilework.runtime.limits import need_memory, tick
from tilework.runtime.threads import spread

FORK_EDGES = 150_000  # counts go along fewer before a second thread wakes
_LANES = 8
_THREAD_EDGES, _BRIEF_EDGES = 30_000, 10**7
_SPARE_ROWS = 16  # for each thread, so that they share no cache line
_local = threading.local()


def row_count(graph: Graph) -> int:
    return graph.inputs + graph.inner + graph.outputs


def edge_count(graph: Graph) -> int:
    return int((graph.runs[:, 1] - graph.runs[:, 0]).sum())


def forward(graph: Graph, vector: Vector, weights: tuple[int, ...]) -> None:
    assert vector.size == graph.inputs
    vectors = vector.turn(graph.outputs, weights)
    width = vector.limbs if vector.limbs > 1 else _LANES if vector.planes > 2 else 1

    def push(first: int) -> None:
        size = _rows_needed(graph) * width
        if size > len(getattr(_local, "rows", ())):
            need_memory(4 * size, "the counts of the profiles", NARROWER)
            _local.rows = pages.empty(size * 3 // 2, np.int32)
        _push(graph, vectors, first, width, _local.rows, len(weights))

    firsts = range(0, vector.planes, width)
    if graph.inner > _THREAD_EDGES and len(firsts) > 1:
        spread(push, firsts)
    else:
        for first in firsts:
            push(first)


def _rows_needed(graph: Graph) -> int:
    return row_count(graph) + _SPARE_ROWS * int(graph.forks.shape[1])


def _push(graph: Graph, vectors: Vectors, first: int, width: int, rows: I32, weights: int) -> None:
    """Take the planes from `first` on through a slice."""
    view, done = packed(graph), 0

    def add(bounds: list[int], thread: int = 0) -> None:
        share = Share(bounds[thread], bounds[thread + 1], row_count(graph) + _SPARE_ROWS * thread)
        spare = np.empty(width + 2 * FACTOR_LANES * (weights + 1), np.int32)
        kernels.push(view, share, vectors, first, width, rows, spare)

    kernels.load(view, vectors, first, width, rows)
    for bounds in graph.forks.tolist():
        if done < bounds[0]:
            add([done, bounds[0]])
        is_brief = graph.inner * width < _BRIEF_EDGES
        spread(functools.partial(add, bounds), range(len(bounds) - 1), is_brief)
        done = bounds[-1]
    add([done, graph.run_count])
    kernels.unload(view, vectors, first, width, rows)


def all_rows(graph: Graph, vector: Vector, weights: tuple[int, ...]) -> I32:
    """Take a vector through, and return [plane, row] what each row held."""
    rows = np.empty((vector.planes, _rows_needed(graph)), np.int32)
    vectors = vector.turn(graph.outputs, weights)
    for plane in range(vector.planes):
        tick()
        _push(graph, vectors, plane, 1, rows[plane], len(weights))
    return rows[:, : row_count(graph)]


def edge_rows(graph: Graph) -> I32:
    """[edge] the rows of its source and of its target."""
    runs = [
        graph.edges[start:end] + np.array([0, shift], np.int32) for start, end, shift in graph.runs
    ]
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
    runs, edges = np.zeros_like(graph.runs), np.empty((count + 1, 2), np.int32)
    moves = np.empty(count + 1 if len(graph.moves) else 0, np.int32)
    smaller = Graph(
        inputs, inner, outputs, len(runs), runs, graph.forks, edges, moves, graph.scales
    )
    new_rows = live.astype(np.int32)
    kernels.trim(graph, new_rows, smaller, len(moves))
    bounds = np.append(0, runs[:, 1])
    forks = graph.forks[bounds[graph.forks[:, -1]] - bounds[graph.forks[:, 0]] >= FORK_EDGES]
    return smaller._replace(forks=forks, edges=edges[: bounds[-1]], moves=moves[: bounds[-1]])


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
