"""The weighted count of a graph's perfect matchings, from determinants that are made small."""

import functools
import itertools
import math
from typing import Any

import numpy as np
from flint import fmpq, fmpz_mat, nmod_mat

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import is_prime, word_primes
from tilework.engines.dimer import frontal
from tilework.engines.dimer.elimination import Elimination, padded, units
from tilework.engines.dimer.graph import DimerGraph, Matrix, Twist, parity
from tilework.errors import CheckFailed
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory, tick
from tilework.stored import take_over_unsigned

_PRIMES_A_JOB = 16


def cost(graph: DimerGraph) -> tuple[float, float]:
    """Estimated seconds and bytes."""
    seconds = size = 0.0
    for part in graph.parts():
        share = 0.5 if part.is_bipartite else 1.0
        unknowns = share * part.front(part.ranks)
        length = min(int(np.ptp(part.places, axis=0).max()) + 1, part.size) if part.size else 0
        each = share * part.size / 30 * (1e-4 + 6e-8 * unknowns**2 + 3e-10 * unknowns**3)
        each += share * part.size * (1e-5 + unknowns * (8e-8 + 1e-10 * length))
        if part.is_torus and not part.is_bipartite:
            each += 4e-9 * part.size * unknowns**2
        seconds += each * len(part.terms)
        size = max(size, 3 * unknowns**2 * (100 + length) + 700 * part.size)
    need_memory(size, "Kasteleyn's determinant")
    return seconds, size


def count(graph: DimerGraph, ledger: Ledger | None = None) -> int:
    total = 1
    for index, part in enumerate(graph.parts()):
        terms = part.terms.items()
        both = sum(factor * pfaffian(part, twist, ledger, index) for twist, factor in terms)
        if not (total := total * (both // 2 if part.is_torus else both)):
            break
    return total


def pfaffian(graph: DimerGraph, twist: Twist, ledger: Ledger | None = None, part: int = 0) -> int:
    is_positive = not graph.is_torus and bool((graph.weights > 0).all())
    return pfaffian_of(graph.matrix(twist), graph, is_positive, ledger, f"{part} {twist}")


def pfaffian_of(
    matrix: Matrix,
    graph: DimerGraph,
    is_positive: bool = False,
    ledger: Ledger | None = None,
    name: str = "",
) -> int:
    """Of a matrix whose entries lie on the graph's edges."""
    if graph.size % 2 or (graph.is_bipartite and 2 * graph.black.sum() != graph.size):
        return 0
    if graph.is_bipartite:
        colours = [np.flatnonzero(colour).tolist() for colour in (graph.black, ~graph.black)]
        small = Elimination(matrix, graph.ranks, *colours)
        pairs = [*small.pivots, *zip(small.left, small.free, strict=True)]
        return _determinant(small, parity([*itertools.chain(*pairs)]), ledger or Ledger(), name)
    square = abs(_determinant(Elimination.whole(matrix, graph.ranks), 1, ledger or Ledger(), name))
    size = math.isqrt(square)
    if size * size != square:
        raise CheckFailed("a skew-symmetric determinant is no square, so the count is void")
    if is_positive or not size:
        return size
    prime = next(prime for prime in word_primes() if size % prime)
    residue = frontal.pfaffian(matrix, graph.ranks, prime)
    if residue not in (size % prime, -size % prime):
        raise CheckFailed("a Pfaffian disagrees with its determinant, so the count is void")
    return size if residue == size % prime else -size


def _determinant(small: Elimination, sign: int, ledger: Ledger, name: str) -> int:
    size, rows = len(small.free), small.solve(units(len(small.free)))[1]
    matrix = fmpz_mat(size, size, [entry for row in rows for entry in padded(row.numer(), size)])
    scale = fmpq(sign * small.pivot_product, math.prod(row.denom() for row in rows))
    # Hadamard's bound.
    lengths = (sum(entry * entry for entry in small.matrix[row].values()) for row, _ in small.steps)
    bits = sum(math.log2(length or 1) for length in lengths) / 2
    usable = (n for n in range(2**62 - 1, 0, -2) if is_prime(n) and scale.q % n)
    primes = list(itertools.islice(usable, int(bits / 61) + 2))
    run = functools.partial(_residues, _Portable(matrix), int(scale.p), int(scale.q))
    work = ModularWork(run, _PRIMES_A_JOB, "taking the determinant", ledger, name + " {:#x}")
    take_over_unsigned(work, name, primes)
    return work.exactly(primes)[0]


class _Portable:
    """A FLINT matrix that can be sent to a worker."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = matrix

    def __getstate__(self) -> list[list[int]]:
        return [list(map(int, row)) for row in self.matrix.tolist()] or [[1]]

    def __setstate__(self, rows: list[list[int]]) -> None:
        self.matrix = fmpz_mat(rows)


def _residues(held: _Portable, above: int, below: int, primes: list[int]) -> Rows:
    def determinant(prime: int) -> int:
        return int(nmod_mat(held.matrix, prime).det()) * above * pow(below, -1, prime) % prime

    rows = []
    for prime in primes:
        tick()
        rows.append([killable(functools.partial(determinant, prime), held.matrix.nrows() > 1000)])
    return rows
