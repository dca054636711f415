"""Kernels that push counts along the edges of a listed slice, and that number its paths."""

from typing import NamedTuple

from tilework.arrays import F64, I32, I64
from tilework.engines.sweep.sums import CHEAPEST, COSTS, LIMBS, LOGS, RESIDUES, Vectors
from tilework.native import simd
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import FACTOR_LANES, LOG_CEILING

_AHEAD = 48  # how many edges early a source is asked for
# The columns of Graph.runs. Threads may take the shares of one phase at once.
FIRST, END, SHIFT, STARTS, COLUMNS = range(5)
STARTS_SHARE, STARTS_PHASE = 1, 2
SPARE_ROWS = 16  # for each share, so that no two use one cache line


class Graph(NamedTuple):
    """Its rows are the entry's ranks backwards, the inner nodes, and then the exit's ranks.

    Sources and targets count from the first inner node. Every edge into a node comes before any
    edge out of it.
    """

    inputs: int
    inner: int
    outputs: int
    run_count: int
    runs: I64  # [run] its edges, what is to be added to its targets, and what it starts
    edges: I32  # [edge] source, target
    moves: I32  # [edge] its move in the slice, or -1; only if there are weights or moves are wanted
    scales: I32  # [one more than a move] as in Step


class Room(NamedTuple):
    """A thread's own."""

    rows: I32
    spare: I32  # the moduli, then each weight's lanes


class Lanes(NamedTuple):
    """The planes from `first` on, as the `width` lanes of each row."""

    first: int
    width: int
    rows: I32


class Share(NamedTuple):
    """Some runs, and a row for the thread that takes them to use as it likes."""

    first: int
    end: int
    spare_row: int


@helper
def _add_limbs(vectors: Vectors, rows: I32, to: int, source: int, carries: I32) -> None:
    carries[0], carries[1] = 0, 0
    for limb in range(vectors.limbs):
        simd.add_limb(rows, to + limb, to + limb, source + limb, vectors.moduli[limb], carries, 1)
    for limb in range(vectors.limbs):
        simd.restore_limb(rows, to + limb, vectors.moduli[limb], carries, 1)


@inlined
def _add_along(
    graph: Graph, share: Share, vectors: Vectors, rows: I32, spare: I32, kind: int, width: int
) -> None:
    """The spare row takes each product."""
    product, has_weights = share.spare_row * width, vectors.weights > 0
    for run in range(share.first, share.end):
        offset = graph.inputs + graph.runs[COLUMNS * run + SHIFT]
        end = graph.runs[COLUMNS * run + END]
        for edge in range(graph.runs[COLUMNS * run], end):
            ahead = min(edge + _AHEAD, end - 1)
            simd.prefetch(rows, (graph.inputs + graph.edges[2 * ahead]) * width)
            simd.prefetch(rows, (offset + graph.edges[2 * ahead + 1]) * width)
            source = (graph.inputs + graph.edges[2 * edge]) * width
            to = (offset + graph.edges[2 * edge + 1]) * width
            if has_weights and graph.scales[graph.moves[edge] + 1] >= 0:
                factors = 2 * FACTOR_LANES * (graph.scales[graph.moves[edge] + 1] + 1)
                if kind != RESIDUES:
                    simd.shift_lanes(rows, product, source, spare[factors], LOG_CEILING, 1)
                    rows[product + 1] = rows[source + width - 1]
                elif width == 1:
                    simd.scale_residues(rows, product, source, spare, factors, spare, 0, 1)
                else:
                    simd.scale_residues(rows, product, source, spare, factors, spare, 0, 8)
                source = product
            if kind == LIMBS:
                _add_limbs(vectors, rows, to, source, spare)
            elif kind == LOGS:
                simd.add_logs(rows, to, to, source, 1)
            elif kind == COSTS:
                simd.least_lanes(rows, to, to, source, 1)
            elif kind == CHEAPEST:
                simd.add_cheapest(rows, to, to, source, 1, spare[1], 1)
            elif width == 1:
                simd.add_residues(rows, to, to, source, spare, 0, 1)
            else:
                simd.add_residues(rows, to, to, source, spare, 0, 8)


@inlined
def _copy(source: I32, start: int, step: int, target: I32, to: int, stride: int, size: int) -> None:
    for at in range(size):
        target[to + at * stride] = source[start + at * step]


@helper
def _load(graph: Graph, vectors: Vectors, lanes: Lanes, shares: int, share: int) -> None:
    (first, width, rows), others = lanes, graph.inner + graph.outputs
    low = graph.inputs + others * share // shares
    high = graph.inputs + others * (share + 1) // shares
    for at in range(low * width, high * width):
        rows[at] = 0  # as a logarithm this is a count of 1, which only loosens the bound
    for row in range(low, high if vectors.kind > LIMBS else low):
        rows[row * width] = LOG_CEILING  # the cost of what is not reached
    low, high = graph.inputs * share // shares, graph.inputs * (share + 1) // shares
    for lane in range(width):
        start = min(first + lane, vectors.planes - 1) * graph.inputs + low
        last = (graph.inputs - 1 - low) * width + lane
        if width == 1:  # a constant stride lets the compiler use SIMD
            _copy(vectors.source, start, 1, rows, last, -1, high - low)
        else:
            _copy(vectors.source, start, 1, rows, last, -width, high - low)


@helper
def _push(graph: Graph, vectors: Vectors, lanes: Lanes, share: Share, spare: I32) -> None:
    first, width, rows = lanes
    for lane in range(width):
        plane = min(first + lane, vectors.planes - 1)
        spare[lane] = vectors.moduli[plane]
        for weight in range(vectors.weights):
            at, to = 2 * (weight * vectors.planes + plane), 2 * FACTOR_LANES * (weight + 1) + lane
            spare[to], spare[to + FACTOR_LANES] = vectors.factors[at], vectors.factors[at + 1]
    if vectors.kind != RESIDUES:
        _add_along(graph, share, vectors, rows, spare, vectors.kind, width)
    elif width == 1:
        _add_along(graph, share, vectors, rows, spare, RESIDUES, 1)
    else:
        _add_along(graph, share, vectors, rows, spare, RESIDUES, 8)


@helper
def _unload(graph: Graph, vectors: Vectors, lanes: Lanes, shares: int, share: int) -> None:
    first, width, rows = lanes
    low, high = graph.outputs * share // shares, graph.outputs * (share + 1) // shares
    for lane in range(min(width, vectors.planes - first)):
        start = (graph.inputs + graph.inner + low) * width + lane
        to = (first + lane) * graph.outputs + low
        _copy(rows, start, width, vectors.target, to, 1, high - low)


@Kernel
def push(graph: Graph, vectors: Vectors, lanes: Lanes, bounds: I64, room: Room, share: int) -> int:
    """Along the runs between two of the bounds."""
    spare_row = graph.inputs + graph.inner + graph.outputs + SPARE_ROWS * share
    _push(graph, vectors, lanes, Share(bounds[share], bounds[share + 1], spare_row), room.spare)
    return 0


@Kernel
def move(graph: Graph, vectors: Vectors, lanes: Lanes, shares: int, room: Room, share: int) -> int:
    """Into the rows from the source; or with a negative number of shares, out to the target."""
    if shares > 0:
        _load(graph, vectors, lanes, shares, share)
    else:
        _unload(graph, vectors, lanes, -shares, share)
    return 0


@Kernel
def cross(graph: Graph, vectors: Vectors, width: int, room: Room, share: int) -> int:
    """Load, push and unload, in a thread's own rows. Each share is `width` planes."""
    lanes = Lanes(share * width, width, room.rows)
    _load(graph, vectors, lanes, 1, 0)
    every = Share(0, graph.run_count, graph.inputs + graph.inner + graph.outputs)
    _push(graph, vectors, lanes, every, room.spare)
    _unload(graph, vectors, lanes, 1, 0)
    return 0


@Kernel
def trim(graph: Graph, rows: I32, smaller: Graph, with_moves: int) -> int:
    """Fill in `smaller` with the edges between the rows that hold 1. Returns how many.

    `rows` is overwritten.
    """
    kept = 0
    for row in range(graph.inputs + graph.inner + graph.outputs):
        kept += rows[row]
        rows[row] *= kept  # so a live row has its new number plus 1
    kept = 0
    for run in range(graph.run_count):
        offset, smaller.runs[COLUMNS * run] = graph.inputs + graph.runs[COLUMNS * run + SHIFT], kept
        for edge in range(graph.runs[COLUMNS * run], graph.runs[COLUMNS * run + END]):
            source = rows[graph.inputs + graph.edges[2 * edge]]
            target = rows[offset + graph.edges[2 * edge + 1]]
            smaller.edges[2 * kept] = source - 1 - smaller.inputs
            smaller.edges[2 * kept + 1] = target - 1 - smaller.inputs
            if with_moves:
                smaller.moves[kept] = graph.moves[edge]
            kept += min(source, target) > 0
        smaller.runs[COLUMNS * run + END] = kept
    return kept


@Kernel
def pull(graph: Graph, rows: I32, modulus: int, weights: int, factors: I64) -> int:
    """The other way: add each target's row to its source's. A modulus of 0 takes the larger."""
    for run in range(graph.run_count - 1, -1, -1):
        offset = graph.inputs + graph.runs[COLUMNS * run + SHIFT]
        for edge in range(graph.runs[COLUMNS * run + END] - 1, graph.runs[COLUMNS * run] - 1, -1):
            source = graph.inputs + graph.edges[2 * edge]
            one, other = int(rows[source]), int(rows[offset + graph.edges[2 * edge + 1]])
            if weights and graph.scales[graph.moves[edge] + 1] >= 0:
                other = other * factors[graph.scales[graph.moves[edge] + 1]] % modulus
            total = one + other - (modulus if one + other >= modulus else 0)
            rows[source] = total if modulus else max(one, other)
    return 0


@Kernel
def count_paths(nodes: int, starts: I64, targets: I32, paths: F64) -> int:
    """Add to each node's paths those of its targets. Edges are sorted, and lead to higher nodes."""
    for node in range(nodes - 1, -1, -1):
        for edge in range(starts[node], starts[node + 1]):
            paths[node] += paths[targets[edge]]
    return 0


@Kernel
def unrank(
    starts: I64, targets: I32, moves: I32, paths: F64, first: int, count: int, width: int, out: I32
) -> int:
    """Write the moves of some paths from node 0, `width` words for each, by their numbers."""
    for path in range(count):
        node, left, at = 0, float(first + path), path * width
        while starts[node] < starts[node + 1]:
            edge = starts[node]
            while left >= paths[targets[edge]]:
                left -= paths[targets[edge]]
                edge += 1
            if moves[edge] >= 0:
                out[at] = moves[edge]
                at += 1
            node = targets[edge]
    return 0
