"""Counts for tiles of two cells, in polynomial time."""

import math
from dataclasses import replace

import numpy as np

from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.moduli import is_prime
from tilework.engines.dimer.graph import DimerGraph
from tilework.errors import LimitError
from tilework.geometry import colourings
from tilework.geometry.board import outline_of
from tilework.geometry.problem import Problem
from tilework.methods.route import PLACEMENTS, Route
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.child import killable

_KERNEL = "the product's kernel"
_MAX_HEXAGON = 3_000_000
_LARGE_DIAMOND = 110  # past this order the determinant takes more than a few seconds


def by_product(problem: Problem, modulus: int | None) -> Route:
    from tilework.engines.dimer import product

    short, long = sorted(problem.board.shape)

    def run() -> list[int]:
        with Ledger(problem.identity(), "product") as ledger:
            return [product.count(short, long, modulus, ledger)]

    seconds, size = product.cost(short, long, modulus)
    trusts = (
        "the product formula",
        _KERNEL if product.by_kernel(short, long, modulus) else "FLINT",
    )
    return Route("kasteleyn", run, seconds, size, "product", trusts=trusts)


def graph_of(problem: Problem) -> DimerGraph:
    lowering, lattice = problem.lowering, problem.tiles.lattice
    ends = lowering.cover.moves.astype(np.int64).reshape(-1, 2)
    places = lowering.addresses[:2].T
    steps = np.array(
        [np.subtract(*map(lattice.address, s[::-1]))[:2] for s in problem.tiles.shapes]
    )
    steps = steps[lowering.shapes]
    seams = places[ends[:, 0]] + steps != places[ends[:, 1]]
    black, weights = colourings.black_cells(lowering), np.ones(len(ends), object)
    if (cover := lowering.cover).weight_of is not None:
        weights = np.array([*(weight.factor for weight in cover.weights), 1], object)[
            cover.weight_of
        ]
    return DimerGraph(places, black, ends, steps[:, 0] != 0, seams, weights, np.arange(len(ends)))


def by_determinant(problem: Problem, modulus: int | None) -> Route:
    from tilework.engines.dimer import determinant

    graph = graph_of(problem)
    common = math.gcd(*set(graph.weights)) or 1  # which every piece weighs at least
    graph = replace(graph, weights=graph.weights // common)

    def run() -> list[int]:
        with Ledger(problem.identity(), "determinant") as ledger:
            total = determinant.count(graph, ledger) * pow(common, graph.size // 2, modulus)
        return [total % modulus if modulus else total]

    return Route("kasteleyn", run, *determinant.cost(graph), "determinant", trusts=(PLACEMENTS,))


def by_wrapped_product(problem: Problem, modulus: int | None) -> Route:
    from tilework.engines.dimer import closed_forms, product

    board = problem.board
    short, long = sorted(board.shape)
    if modulus:
        seconds, size = product.cost(short, long, modulus)
    else:
        digits = short * long // 7  # a little above Catalan's constant over pi, in decimal
        need_digits(digits, 30 + short)
        seconds, size = (
            1e-6 * digits + 1e-10 * digits**2 * min(short / 1000, 1),
            (30.0 + short) * digits,
        )

    def run() -> list[int]:
        if modulus == 1:
            return [0]
        rows, cols = board.shape
        return [
            killable(lambda: closed_forms.wrapped(rows, cols, board.wrap, modulus), seconds > 0.3)
        ]

    return Route(
        "kasteleyn", run, seconds, size, "product", trusts=("the product formula", "FLINT")
    )


def by_hexagon_formula(problem: Problem, modulus: int | None) -> Route:
    from tilework.engines.dimer import closed_forms

    sides = outline_of(problem.board).sizes
    if sum(sides) > _MAX_HEXAGON:
        raise LimitError(f"a hexagon's three sides may add up to {_MAX_HEXAGON:,} at most")
    exponents = closed_forms.hexagon_exponents(*sides)
    digits = (
        0.0 if modulus else sum(power * math.log10(prime) for prime, power in exponents.items())
    )
    need_digits(digits)

    def run() -> list[int]:
        return [killable(lambda: closed_forms.product_of_powers(exponents, modulus), digits > 1e6)]

    return Route("kasteleyn", run, 1e-7 * digits, 8 * digits, "MacMahon's formula")


def by_diamond_formula(problem: Problem, modulus: int | None) -> Route | None:
    """The determinant is 2^(n(n+1)/2), by Elkies, Kuperberg, Larsen and Propp (1992)."""
    order = problem.board.shape[0] // 2
    if order <= _LARGE_DIAMOND:
        return None
    power = order * (order + 1) // 2
    if not modulus:
        need_digits(power * 30103 // 100000)
    return Route(
        "kasteleyn",
        lambda: [pow(2, power, modulus) if modulus else 1 << power],
        detail="diamond formula",
    )


def check_by_product(problem: Problem, modulus: int, first: Route) -> Route | None:
    product = by_wrapped_product if any(problem.board.wrap) else by_product
    return None if first.detail == "product" else product(problem, modulus)


def check_by_determinant(problem: Problem, modulus: int, first: Route) -> Route | None:
    return None if first.detail == "determinant" else by_determinant(problem, modulus)


def check_by_resultant(problem: Problem, modulus: int, first: Route) -> Route | None:
    """Modulo a prime the product is a resultant, which shares no code with the exact kernel."""
    if _KERNEL not in first.trusts or not is_prime(modulus):
        return None
    return replace(by_product(problem, modulus), detail="resultant")
