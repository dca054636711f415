"""Counts of domino tilings in polynomial time."""

from dataclasses import replace

from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.moduli import is_prime
from tilework.geometry.problem import Problem
from tilework.methods.route import Route
from tilework.runtime.checkpoint import Ledger

_KERNEL = "the product's kernel"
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


def by_determinant(problem: Problem, modulus: int | None) -> Route:
    from tilework.engines.dimer import determinant

    def run() -> list[int]:
        with Ledger(problem.identity(), "determinant") as ledger:
            total = determinant.count(problem.board.mask, ledger)
        return [total % modulus if modulus else total]

    return Route("kasteleyn", run, *determinant.cost(problem.board.mask), "determinant")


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
    return None if first.method == "kasteleyn" else by_product(problem, modulus)


def check_by_determinant(problem: Problem, modulus: int, first: Route) -> Route | None:
    return None if first.detail == "determinant" else by_determinant(problem, modulus)


def check_by_resultant(problem: Problem, modulus: int, first: Route) -> Route | None:
    """Modulo a prime the product is a resultant, which shares no code with the exact kernel."""
    if _KERNEL not in first.trusts or not is_prime(modulus):
        return None
    return replace(by_product(problem, modulus), detail="resultant")
