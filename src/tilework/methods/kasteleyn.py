"""Counts for tiles of two cells, in polynomial time."""

import functools
import math
from dataclasses import replace

import numpy as np

from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.moduli import is_prime
from tilework.arrays import I64
from tilework.engines.dimer.graph import DimerGraph
from tilework.errors import LimitError
from tilework.geometry import colourings
from tilework.geometry.problem import Problem
from tilework.methods.candidate import Ask, Candidate, Counts, Estimate, Part
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.child import killable

_MAX_HEXAGON = 3_000_000
_DETERMINANT = Part.PLACEMENTS, Part.DETERMINANT


def _estimate(detail: str, seconds: float, size: float, *rests_on: Part) -> Estimate:
    return Estimate("kasteleyn", detail, seconds, size, rests_on=rests_on)


def by_product(ask: Ask) -> Candidate[Counts]:
    from tilework.engines.dimer import product

    short, long = sorted(ask.problem.board.shape)
    means = Part.PRODUCT_KERNEL if product.by_kernel(short, long, ask.modulus) else Part.FLINT
    figures = _estimate("product", *product.cost(short, long, ask.modulus), Part.PRODUCT, means)
    run = ask.saving("product", lambda ledger: [product.count(short, long, ask.modulus, ledger)])
    return Candidate(figures, run)


def graph_of(problem: Problem) -> DimerGraph:
    lowering, lattice = problem.lowering, problem.tiles.lattice
    ends = lowering.cover.moves.astype(np.int64).reshape(-1, 2)
    places = lowering.addresses[:2].T
    pairs = np.array([list(map(lattice.address, shape)) for shape in problem.tiles.shapes])
    steps = (pairs[:, 1, :2] - pairs[:, 0, :2])[lowering.shapes]
    seams = places[ends[:, 0]] + steps != places[ends[:, 1]]
    black, weights = colourings.black_cells(lowering), np.ones(len(ends), object)
    if (cover := lowering.cover).weight_of is not None:
        factors = [weight.factor for weight in cover.weights]
        weights = np.array([*factors, 1], object)[cover.weight_of]
    return DimerGraph(places, black, ends, steps[:, 0] != 0, seams, weights, np.arange(len(ends)))


def by_determinant(ask: Ask) -> Candidate[Counts]:
    from tilework.engines.dimer import determinant

    graph = graph_of(ask.problem)
    common = math.gcd(*set(graph.weights)) or 1  # which every piece weighs at least
    graph = replace(graph, weights=graph.weights // common)

    def run(ledger: Ledger) -> list[int]:
        return [determinant.count(graph, ledger) * pow(common, graph.size // 2, ask.modulus)]

    figures = _estimate("determinant", *determinant.cost(graph), *_DETERMINANT)
    return Candidate(figures, ask.saving("determinant", run))


def by_wrapped_product(ask: Ask) -> Candidate[Counts]:
    from tilework.engines.dimer import closed_forms, product

    board, modulus = ask.problem.board, ask.modulus
    short, long = sorted(board.shape)
    if modulus:
        seconds, size = product.cost(short, long, modulus)
    else:
        digits = short * long // 7  # a little above Catalan's constant over pi, in decimal
        need_digits(digits, 30 + short)
        seconds = 1e-6 * digits + 1e-10 * digits**2 * min(short / 1000, 1)
        size = (30.0 + short) * digits

    def run() -> list[int]:
        rows, cols = board.shape
        work = functools.partial(closed_forms.wrapped, rows, cols, board.wrap, modulus)
        return [0 if modulus == 1 else killable(work, seconds > 0.3)]

    return Candidate(_estimate("product", seconds, size, Part.PRODUCT, Part.FLINT), run)


def by_hexagon_formula(ask: Ask) -> Candidate[Counts]:
    from tilework.engines.dimer import closed_forms

    sides, modulus = ask.problem.board.outline.sizes, ask.modulus
    if sum(sides) > _MAX_HEXAGON:
        raise LimitError(f"a hexagon's three sides may add up to {_MAX_HEXAGON:,} at most")
    exponents = closed_forms.hexagon_exponents(*sides)
    digits = 0.0 if modulus else sum(n * math.log10(prime) for prime, n in exponents.items())
    need_digits(digits)

    def run() -> list[int]:
        return [killable(lambda: closed_forms.product_of_powers(exponents, modulus), digits > 1e6)]

    return Candidate(_estimate("MacMahon's formula", 1e-7 * digits, 8 * digits), run)


def by_diamond_formula(ask: Ask) -> Candidate[Counts]:
    """The determinant is 2^(n(n+1)/2), by Elkies, Kuperberg, Larsen and Propp (1992)."""
    order, modulus = ask.problem.board.shape[0] // 2, ask.modulus
    power = order * (order + 1) // 2
    if not modulus:
        need_digits(power * 30103 // 100000)
    figures = _estimate("diamond formula", 0, 0)
    return Candidate(figures, lambda: [pow(2, power, modulus) if modulus else 1 << power])


def by_tile(ask: Ask) -> Candidate[Counts] | None:
    """Counts by a tile, as the digits of one determinant in which its pieces weigh a power of 2."""
    from tilework.engines.dimer import determinant

    problem, plain = ask.problem, replace(ask.problem, tracked=())
    graph, shapes = graph_of(plain), plain.lowering.shapes
    if min(graph.weights, default=0) < 0:
        return None

    def weighed(powers: I64, bits: int) -> int:
        weights = graph.weights << bits * powers.astype(object)
        return determinant.count(replace(graph, weights=weights))

    seconds, size = determinant.cost(graph)
    powers, fixed = np.zeros(len(shapes), np.int64), 0
    total = weighed(powers, 0)
    for chosen, stride in zip(problem.tracked, problem.counters.strides, strict=True):
        used = np.isin(shapes, chosen).astype(np.int64)
        # By Cauchy and Schwarz, these are in proportion only if every tiling has as many.
        if total and (doubled := weighed(used, 1)) ** 2 == total * weighed(used, 2):
            fixed += stride * ((doubled // total).bit_length() - 1)
        else:
            powers += stride * used
    terms, octets = int(powers.max(initial=0)) * graph.size // 2 + 1, total.bit_length() // 8 + 1

    def run() -> Counts:
        packed = weighed(powers, 8 * octets) if terms > 1 else total
        digits = np.frombuffer(packed.to_bytes(terms * octets, "little"), f"V{octets}").tolist()
        return {at: int.from_bytes(digit, "little") for at, digit in enumerate(digits, fixed)}

    return Candidate(_estimate("determinant", seconds * terms, size * terms, *_DETERMINANT), run)


def check_by_product(ask: Ask) -> Candidate[Counts] | None:
    product = by_wrapped_product if any(ask.problem.board.wrap) else by_product
    return product(ask) if ask.first and Part.PRODUCT not in ask.first.rests_on else None


def check_by_determinant(ask: Ask) -> Candidate[Counts] | None:
    return by_determinant(ask) if ask.first and Part.DETERMINANT not in ask.first.rests_on else None


def check_by_resultant(ask: Ask) -> Candidate[Counts] | None:
    """Modulo a prime the product is a resultant, which shares no code with the exact kernel."""
    was_kernel = ask.first and Part.PRODUCT_KERNEL in ask.first.rests_on
    if not was_kernel or not is_prime(ask.modulus or 0):
        return None
    offer = by_product(ask)
    return replace(offer, estimate=replace(offer.estimate, detail="resultant"))
