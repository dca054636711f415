"""Exact probabilities and samples from the inverse of Kasteleyn's matrix K.

An edge from u to v is in a matching with the chance K[u, v] * inverse[v, u] (Kenyon, 1997). All
numbers here are held as integers, multiplied by the count.
"""

import math
import operator
import random
from typing import Any

import numpy as np
from flint import fmpq_poly

from tilework.arrays import I64, Mask
from tilework.engines.dimer import determinant
from tilework.engines.dimer.elimination import Elimination, as_matrix, units
from tilework.engines.dimer.graph import DimerGraph, Numbers, Twist
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory, tick

_SMALL = 12  # vertices; a part this small is settled in one go
_SLOW = 150  # unknowns; from here one FLINT call would keep Ctrl-C waiting


def _need_room(graph: DimerGraph, rows: int) -> None:
    """For so many rows of large numbers, each as long as the front."""
    bits = graph.size / 2 + sum(int(weight).bit_length() - 1 for weight in graph.weights) / 4
    need_memory(
        rows * graph.front(graph.ranks) * (bits / 8 + 60), "the inverse of Kasteleyn's matrix"
    )


def uses(graph: DimerGraph) -> tuple[Numbers, int]:
    """For each edge, the weight of the matchings that hold it; and the weight of all."""
    _need_room(graph, graph.size)

    def work() -> tuple[Numbers, int]:
        weights, total = np.zeros(len(graph.ends), object), 0
        for twist, factor in graph.terms.items():
            whole = determinant.pfaffian(graph, twist)
            slopes = _slopes(graph, twist, whole) if whole else _slopes_at_zero(graph, twist)
            weights += factor * graph.entries(twist) * np.array([*map(int, slopes)], object)
            total += factor * whole
        return (weights // 2, total // 2) if graph.is_torus else (weights, total)

    return killable(work, graph.front(graph.ranks) > _SLOW)


def _slopes(graph: DimerGraph, twist: Twist, pfaffian: int) -> list[Any]:
    """How fast the Pfaffian grows with each edge's entry: itself times that of the inverse."""
    small = Elimination.whole(graph.matrix(twist), graph.ranks)
    size, fixes = len(small.free), dict(small.pivots)
    inverse = as_matrix(small.solve(units(size))[1], 0, size).inv() * pfaffian
    values = small.solve(map(fmpq_poly, inverse.tolist()), range(graph.size))[0]
    shares, slopes = small.solve_transposed(), list[Any]()
    for row, unknown in graph.ends.tolist():
        tick("inverting", len(slopes) / len(graph.ends))
        value, share = values[unknown], shares[row]
        slope = sum(map(operator.mul, value.numer().coeffs(), share.numer().coeffs()))
        scale = value.denom() * share.denom()
        if fixes.get(row) == unknown:  # the equation's own right-hand side reaches it directly
            pivot = small.matrix[row][unknown]
            slope, scale = slope * pivot + pfaffian * scale, scale * pivot
        elif unknown not in small.matrix[row]:  # twins have cancelled, so it may come later
            slope, scale = _block(small, [unknown, row], pfaffian)[0][0, 1], 1
        slopes.append(slope // scale)
    return slopes


def _slopes_at_zero(graph: DimerGraph, twist: Twist) -> list[Any]:
    """Where the Pfaffian is zero, its slopes go as the minors of two null vectors."""
    if graph.size % 2:
        return [0] * len(graph.ends)
    matrix = graph.matrix(twist)
    small = Elimination.whole(matrix, graph.ranks)
    size = len(small.free)
    nulls, nullity = as_matrix(small.solve(units(size))[1], 0, size).numer_denom()[0].nullspace()
    if nullity > 2:
        return [0] * len(graph.ends)
    at = small.solve((fmpq_poly(row[:2]) for row in nulls.tolist()), range(graph.size))[0]
    minors = [at[u][0] * at[v][1] - at[u][1] * at[v][0] for u, v in graph.ends.tolist()]
    if (edge := next((edge for edge, minor in enumerate(minors) if minor), None)) is None:
        return [0] * len(minors)
    one, other = graph.ends[edge].tolist()
    entry = matrix[one].pop(other, 0)
    nudge = 1 if entry >= 0 else -1  # away from zero
    matrix[one][other], matrix[other][one] = entry + nudge, -entry - nudge
    scale = nudge * determinant.pfaffian_of(matrix, graph) / minors[edge]
    return [(scale * minor).p for minor in minors]


def _block(small: Elimination, vertices: list[int], total: int = 0) -> tuple[Numbers, int]:
    """The inverse on some vertices, times `total`; and that, which by default is the count."""
    size, distinct = len(small.free), list(dict.fromkeys(vertices))
    end = size + len(distinct)
    sources = dict(zip(distinct, units(len(distinct), size), strict=True))
    values, remains = small.solve(units(size), sources, sources)
    square, wanted = as_matrix(remains, 0, size), [values[vertex] for vertex in distinct]
    scale = total or math.isqrt(abs(int((square.det() * small.pivot_product).p)))
    through = as_matrix(wanted, 0, size) * (square.inv() * scale * as_matrix(remains, size, end))
    inverse = (as_matrix(wanted, size, end) * scale - through).numer_denom()[0]
    places = list(map(distinct.index, vertices))
    return np.array(inverse.tolist(), object)[np.ix_(places, places)], scale


def sample(graph: DimerGraph, generator: random.Random) -> list[int]:
    """The names of a matching's edges. There must be one, and every weight be positive.

    The edges across the middle are settled one by one, and then each half by itself (Wilson, 1997).
    """
    _need_room(graph, 12 * graph.front(graph.ranks))
    chosen, opened = _open_torus(graph, generator)
    waiting = [opened]
    while waiting:
        tick("sampling", 2 * len(chosen) / max(graph.size, 1))
        if not (part := waiting.pop()).size:
            continue
        near = part.ranks < part.size // 2
        is_cut = (near[part.ends[:, 0]] != near[part.ends[:, 1]]) | (part.size <= _SMALL)
        taken = _settle(part, np.flatnonzero(is_cut), generator)
        chosen += part.names[taken].tolist()
        left = _uncovered(part, taken)
        waiting += [part.on(left & near), part.on(left & ~near)] if left.any() else []
    return chosen


def _uncovered(graph: DimerGraph, edges: list[int]) -> Mask:
    left = np.ones(graph.size, bool)
    left[graph.ends[edges]] = False
    return left


def _open_torus(graph: DimerGraph, generator: random.Random) -> tuple[list[int], DimerGraph]:
    """Settle the edges over one seam by counting, until one Pfaffian serves."""
    chosen, seam = [], int(graph.seams.sum(axis=0).argmin())
    total = determinant.count(graph) if graph.is_torus else 0
    while graph.is_torus:
        edge = int(graph.seams[:, seam].argmax())
        without = graph.with_edges(np.arange(len(graph.ends)) != edge)
        if generator.randrange(total) < (others := determinant.count(without)):
            graph, total = without, others
        else:
            chosen.append(int(graph.names[edge]))
            total = (total - others) // graph.weights[edge]
            graph = graph.on(_uncovered(graph, [edge]))
    return chosen, graph


def _settle(graph: DimerGraph, edges: I64, generator: random.Random) -> list[int]:
    """Take or leave each edge, with its chance given the earlier choices."""
    if not len(edges):
        return []
    small, taken = Elimination.whole(graph.matrix(), graph.ranks), []
    vertices = graph.ends[edges].ravel().tolist()
    block, total = killable(lambda: _block(small, vertices), len(small.free) > _SLOW)
    scales = np.ones(len(vertices), object)
    scales[::2] = graph.entries((0, 0))[edges]
    joint = block.T * np.outer(scales, scales)  # its Pfaffians count the matchings with those edges
    for edge in edges.tolist():
        tick()
        holding, first, second = joint[0, 1], joint[0, 2:], joint[1, 2:]
        if generator.randrange(int(total)) < holding:
            taken.append(edge)
            rest, cross = holding, np.outer(second, first)
        else:
            rest, cross = total - holding, np.outer(first, second)
        joint, total = (joint[2:, 2:] * rest + cross - cross.T) // total, rest
    return taken
