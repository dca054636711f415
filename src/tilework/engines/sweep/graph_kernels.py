"""Kernels that push counts along the edges of a listed slice."""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.replay_kernels import CHEAPEST, COSTS, LIMBS, LOGS, RESIDUES, Vectors
from tilework.native.kernel import Kernel, helper, inlined
from tilework.native.simd import (
    FACTOR_LANES,
    LOG_CEILING,
    add_cheapest,
    add_limb,
    add_logs,
    add_residues,
    least_lanes,
    prefetch,
    restore_limb,
    scale_residues,
    shift_lanes,
)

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
    edges: I32  # [edge] source, target
    moves: I32  # [edge] its move in the slice, or -1; only if there are weights or moves are wanted
    scales: I32  # [one more than a move] as in Step


@helper
def _add_limbs(vectors: Vectors, rows: I32, to: int, source: int, carries: I32) -> None:
    carries[0], carries[1] = 0, 0
    for limb in range(vectors.limbs):
        add_limb(rows, to + limb, to + limb, source + limb, vectors.moduli[limb], carries, 1)
    for limb in range(vectors.limbs):
        restore_limb(rows, to + limb, vectors.moduli[limb], carries, 1)


@inlined
def _add_along(
    graph: Graph, vectors: Vectors, rows: I32, spare: I32, kind: int, width: int
) -> None:
    for run in range(graph.run_count):
        offset = graph.inputs + graph.runs[3 * run + 2]
        for edge in range(graph.runs[3 * run], graph.runs[3 * run + 1]):
            ahead = min(edge + _AHEAD, graph.runs[3 * run + 1] - 1)
            prefetch(rows, (graph.inputs + graph.edges[2 * ahead]) * width)
            prefetch(rows, (offset + graph.edges[2 * ahead + 1]) * width)
            source = (graph.inputs + graph.edges[2 * edge]) * width
            to = (offset + graph.edges[2 * edge + 1]) * width
            if kind == LIMBS:
                _add_limbs(vectors, rows, to, source, spare)
            elif kind == LOGS:
                add_logs(rows, to, to, source, 1)
            elif width == 1:
                add_residues(rows, to, to, source, spare, 0, 1)
            else:
                add_residues(rows, to, to, source, spare, 0, 8)


@inlined
def _add_weighted(
    graph: Graph, vectors: Vectors, rows: I32, spare: I32, kind: int, width: int
) -> None:
    """One more row takes each product. `spare` has the moduli, then each weight's lanes."""
    product = (graph.inputs + graph.inner + graph.outputs) * width
    for run in range(graph.run_count):
        offset = graph.inputs + graph.runs[3 * run + 2]
        for edge in range(graph.runs[3 * run], graph.runs[3 * run + 1]):
            source = (graph.inputs + graph.edges[2 * edge]) * width
            to = (offset + graph.edges[2 * edge + 1]) * width
            scale = graph.scales[graph.moves[edge] + 1] if vectors.weights else -1
            if scale >= 0:
                factors = 2 * FACTOR_LANES * (scale + 1)
                if kind != RESIDUES:
                    shift_lanes(rows, product, source, spare[factors], LOG_CEILING, 1)
                    rows[product + 1] = rows[source + width - 1]
                elif width == 1:
                    scale_residues(rows, product, source, spare, factors, spare, 0, 1)
                else:
                    scale_residues(rows, product, source, spare, factors, spare, 0, 8)
                source = product
            if kind == LOGS:
                add_logs(rows, to, to, source, 1)
            elif kind == COSTS:
                least_lanes(rows, to, to, source, 1)
            elif kind == CHEAPEST:
                add_cheapest(rows, to, to, source, 1, spare[1], 1)
            elif width == 1:
                add_residues(rows, to, to, source, spare, 0, 1)
            else:
                add_residues(rows, to, to, source, spare, 0, 8)


@helper
def _push_weighted(
    graph: Graph, vectors: Vectors, first: int, width: int, rows: I32, spare: I32
) -> None:
    for weight in range(vectors.weights):
        for lane in range(width):
            at = 2 * (weight * vectors.planes + min(first + lane, vectors.planes - 1))
            spare[2 * FACTOR_LANES * (weight + 1) + lane] = vectors.factors[at]
            spare[2 * FACTOR_LANES * (weight + 1) + FACTOR_LANES + lane] = vectors.factors[at + 1]
    for row in range(graph.inputs, graph.inputs + graph.inner + graph.outputs):
        if vectors.kind > LIMBS:
            rows[row * width] = LOG_CEILING  # the cost of what is not reached
    if vectors.kind != RESIDUES:
        _add_weighted(graph, vectors, rows, spare, vectors.kind, width)
    elif width == 1:
        _add_weighted(graph, vectors, rows, spare, RESIDUES, 1)
    else:
        _add_weighted(graph, vectors, rows, spare, RESIDUES, 8)


@Kernel
def push(graph: Graph, vectors: Vectors, first: int, width: int, rows: I32, spare: I32) -> int:
    """Take the planes from `first` on through a slice, as the `width` lanes of each row."""
    lanes, outputs = min(width, vectors.planes - first), graph.inputs + graph.inner
    for at in range((outputs + graph.outputs) * width):
        rows[at] = 0  # as a logarithm this is a count of 1, which only loosens the bound
    for lane in range(width):
        spare[lane] = vectors.moduli[first + min(lane, lanes - 1)]
    for lane in range(lanes):
        for rank in range(graph.inputs):
            count = vectors.source[(first + lane) * graph.inputs + rank]
            rows[(graph.inputs - 1 - rank) * width + lane] = count
    if vectors.kind == LIMBS:
        _add_along(graph, vectors, rows, spare, LIMBS, width)
    elif vectors.weights or vectors.kind > LIMBS:
        _push_weighted(graph, vectors, first, width, rows, spare)
    elif vectors.kind == LOGS:
        _add_along(graph, vectors, rows, spare, LOGS, 1)
    elif width == 1:
        _add_along(graph, vectors, rows, spare, RESIDUES, 1)
    else:
        _add_along(graph, vectors, rows, spare, RESIDUES, 8)
    for lane in range(lanes):
        for rank in range(graph.outputs):
            count = rows[(outputs + rank) * width + lane]
            vectors.target[(first + lane) * graph.outputs + rank] = count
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
