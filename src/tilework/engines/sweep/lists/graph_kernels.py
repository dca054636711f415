"""Kernels that push counts along the edges of a listed slice."""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.sums import CHEAPEST, COSTS, LIMBS, LOGS, RESIDUES, Vectors
from tilework.native import simd
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import FACTOR_LANES, LOG_CEILING

_AHEAD = 48  # how many edges early a source is asked for


class Graph(NamedTuple):
    """Its rows are the entry's ranks backwards, the inner nodes, and then the exit's ranks.

    Sources and targets count from the first inner node. Every edge into a node comes before any
    edge out of it.
    """

    inputs: int
    inner: int
    outputs: int
    run_count: int
    runs: I64  # [run] its first edge, its end, and what is to be added to its targets
    forks: I64  # [fork] the bounds of some shares of the runs, which threads may take at once
    edges: I32  # [edge] source, target
    moves: I32  # [edge] its move in the slice, or -1; only if there are weights or moves are wanted
    scales: I32  # [one more than a move] as in Step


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
    """The spare row takes each product. `spare` has the moduli, then each weight's lanes."""
    product, has_weights = share.spare_row * width, vectors.weights > 0
    for run in range(share.first, share.end):
        offset, end = graph.inputs + graph.runs[3 * run + 2], graph.runs[3 * run + 1]
        for edge in range(graph.runs[3 * run], end):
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


@Kernel
def load(graph: Graph, vectors: Vectors, first: int, width: int, rows: I32) -> int:
    """Start the planes from `first` on through a slice, as the `width` lanes of each row."""
    row_count = graph.inputs + graph.inner + graph.outputs
    for at in range(graph.inputs if width == 1 else 0, row_count * width):
        rows[at] = 0  # as a logarithm this is a count of 1, which only loosens the bound
    if vectors.kind > LIMBS:
        for row in range(graph.inputs, row_count):
            rows[row * width] = LOG_CEILING  # the cost of what is not reached
    for lane in range(min(width, vectors.planes - first)):
        start, last = (first + lane) * graph.inputs, (graph.inputs - 1) * width + lane
        if width == 1:  # a constant stride lets the compiler use SIMD
            _copy(vectors.source, start, 1, rows, last, -1, graph.inputs)
        else:
            _copy(vectors.source, start, 1, rows, last, -width, graph.inputs)
    return 0


@Kernel
def push(
    graph: Graph, share: Share, vectors: Vectors, first: int, width: int, rows: I32, spare: I32
) -> int:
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
    return 0


@Kernel
def unload(graph: Graph, vectors: Vectors, first: int, width: int, rows: I32) -> int:
    for lane in range(min(width, vectors.planes - first)):
        start, to = (graph.inputs + graph.inner) * width + lane, (first + lane) * graph.outputs
        _copy(rows, start, width, vectors.target, to, 1, graph.outputs)
    return 0


@Kernel
def trim(graph: Graph, rows: I32, smaller: Graph, with_moves: int) -> int:
    """Fill in `smaller` with the edges between the rows that hold 1. `rows` is overwritten."""
    kept = 0
    for row in range(graph.inputs + graph.inner + graph.outputs):
        kept += rows[row]
        rows[row] *= kept  # so a live row has its new number plus 1
    kept = 0
    for run in range(graph.run_count):
        offset, smaller.runs[3 * run] = graph.inputs + graph.runs[3 * run + 2], kept
        for edge in range(graph.runs[3 * run], graph.runs[3 * run + 1]):
            source = rows[graph.inputs + graph.edges[2 * edge]]
            target = rows[offset + graph.edges[2 * edge + 1]]
            smaller.edges[2 * kept] = source - 1 - smaller.inputs
            smaller.edges[2 * kept + 1] = target - 1 - smaller.inputs
            if with_moves:
                smaller.moves[kept] = graph.moves[edge]
            kept += min(source, target) > 0
        smaller.runs[3 * run + 1] = kept
    return 0


@Kernel
def pull(graph: Graph, rows: I32, modulus: int, weights: int, factors: I64) -> int:
    """The other way: add each target's row to its source's. A modulus of 0 takes the larger."""
    for run in range(graph.run_count - 1, -1, -1):
        offset = graph.inputs + graph.runs[3 * run + 2]
        for edge in range(graph.runs[3 * run + 1] - 1, graph.runs[3 * run] - 1, -1):
            source = graph.inputs + graph.edges[2 * edge]
            one, other = int(rows[source]), int(rows[offset + graph.edges[2 * edge + 1]])
            if weights and graph.scales[graph.moves[edge] + 1] >= 0:
                other = other * factors[graph.scales[graph.moves[edge] + 1]] % modulus
            total = one + other - (modulus if one + other >= modulus else 0)
            rows[source] = total if modulus else max(one, other)
    return 0
