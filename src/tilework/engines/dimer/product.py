"""Domino tilings of an m x n rectangle, m <= n, by Kasteleyn's product.

Let S(0) = 1, S(1) = z, S(k+1) = z S(k) - S(k-1). The count is the product, over j = 1..m//2 and
z = 4 + 2 cos(2 pi j / (m+1)), of S(n/2) - S(n/2 - 1) for even n, or of S(n//2) for odd n.
That is a resultant; or, modulo a prime with an (m+1)th root of unity, a plain product.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from tilework.arithmetic.digits import need_digits
from tilework.arithmetic.exact import joined
from tilework.arithmetic.moduli import is_prime
from tilework.engines.dimer import product_kernels as kernels
from tilework.errors import LimitError
from tilework.native.kernel import prepare
from tilework.numbers import brief
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.child import killable
from tilework.runtime.jobs import complete
from tilework.runtime.limits import need_memory, tick

_CATALAN = 0.915965594177219
_THIN = 17  # up to this width the polynomials are so short that their coefficients may be huge
_SMALL_AREA = 200 * 200  # up to here a resultant beats loading the kernel
_EXACT_AREA = 3000 * 3000  # up to here the exact count beats a determinant modulo a composite
_MAX_WIDTH = {True: 10**6, False: 10**4}  # by whether the modulus is prime
_PRIME_CEILING = 2**48
_CANDIDATES = 1 << 13  # numbers tried for primes in one job


def digits(m: int, n: int) -> int:
    """The count's decimal length, from above, to within a few digits for each row."""
    if m > 10**6:
        return int(m * n * Fraction(_CATALAN / math.pi / math.log(10)))
    cosines = np.cos(np.pi * np.arange(1, m // 2 + 1) / (m + 1))
    # Each factor is a Fibonacci polynomial, at most the nth power of its larger root.
    return int(n * Fraction(float(np.arcsinh(cosines).sum()) / math.log(10) * (1 + 1e-12))) + 1


def cost(m: int, n: int, modulus: int | None) -> tuple[float, float]:
    """Estimated seconds on one thread, and bytes. Refuses what is past the limits."""
    if m * n % 2 or m < 2 or modulus == 1:
        return 0.0, 0.0
    if not _by_exact(m, n, modulus):
        prime = is_prime(modulus or 0)
        if m > _MAX_WIDTH[prime]:
            raise LimitError(
                f"the shorter side is {brief(m)}, and with this modulus the limit is "
                f"{brief(_MAX_WIDTH[prime])}",
                "" if prime else "a prime modulus reaches further",
            )
        size = 2000.0 * m if prime else 30.0 * m * m
        need_memory(size, "Kasteleyn's product")
        seconds = 2e-6 * m * n.bit_length() + (0 if prime else 5e-10 * m**3)
        return seconds * max((modulus or 0).bit_length() / 64, 1) ** 1.5, size
    length = digits(m, n)
    need_digits(length, 30)
    return 4e-6 * length + 1e-11 * length * m * n.bit_length() / (2 if m == n else 1), 30.0 * length


def _by_exact(m: int, n: int, modulus: int | None) -> bool:
    return not modulus or (m > 200 and m * n <= _EXACT_AREA and not is_prime(modulus))


def by_kernel(m: int, n: int, modulus: int | None) -> bool:
    return _by_exact(m, n, modulus) and m > _THIN and m * n > _SMALL_AREA


def count(m: int, n: int, modulus: int | None, ledger: Ledger) -> int:
    slow = cost(m, n, modulus)[0] > 0.3
    if m * n % 2 or m < 2 or modulus == 1:
        total = 1 - m * n % 2
    elif by_kernel(m, n, modulus):
        total = by_primes(m, n, ledger)
    else:
        total = killable(lambda: by_polynomials(m, n, modulus), slow)
    return total % modulus if modulus else total


def chebyshev(z: Any, k: int, reducer: Any = None) -> tuple[Any, Any]:
    """S(k) and S(k-1), by doubling."""
    upper, lower = z * 0 + 1, z * 0
    for bit in bin(k)[2:]:
        even = (upper + lower) * (upper - lower)
        if bit == "1":
            upper, lower = upper * (z * upper - 2 * lower), even
        else:
            upper, lower = even, lower * (2 * upper - z * lower)
        if reducer is not None:
            upper, lower = upper % reducer, lower % reducer
    return upper, lower


def polynomials(modulus: int | None) -> Any:
    """What makes a polynomial from its coefficients."""
    import flint

    if modulus and modulus < 2**64:
        return lambda terms: flint.nmod_poly(terms, modulus)
    return flint.fmpz_mod_poly_ctx(modulus) if modulus else flint.fmpz_poly


def by_polynomials(m: int, n: int, modulus: int | None) -> int:
    z = polynomials(modulus)([0, 1])
    upper, lower = chebyshev(z - 4, m // 2)
    roots = upper if m % 2 else upper + lower  # monic, with each z as a root
    upper, lower = chebyshev(z, n // 2, roots)
    return product_over_roots(roots, upper if n % 2 else upper - lower, modulus)


def product_over_roots(roots: Any, factor: Any, modulus: int | None) -> int:
    """The product of one polynomial's values at the roots of a monic one of higher degree."""
    import flint

    half = roots.degree()
    if is_prime(modulus) if modulus else 2 * half > _THIN:
        return int(roots.resultant(factor))
    # The same product is the determinant of multiplying by `factor`, which needs no division.
    rows = []
    for _ in range(half):
        row = [int(coefficient) for coefficient in factor.coeffs()]
        rows.append(row + [0] * (half - len(row)))
        factor = factor.left_shift(1) % roots
    if modulus and modulus < 2**64:
        return int(flint.nmod_mat(rows, modulus).det())
    return int(flint.fmpz_mat(rows).det())


def by_primes(m: int, n: int, ledger: Ledger) -> int:
    """A square's count is 2^(n/2) B^2, and B has half the digits."""
    bits = digits(m, n) * math.log2(10) / (2 if m == n else 1) + 2
    wanted, stride = int(bits / 47) + 3, 4 * (m + 1)
    density = math.prod(p / (p - 1) for p in _prime_factors(stride)) / math.log(_PRIME_CEILING)
    prepare(kernels)
    blocks, residues = itertools.count(), list[int]()
    while len(residues) < 2 * wanted:
        batch = list(
            itertools.islice(blocks, int((wanted - len(residues) // 2) / density / _CANDIDATES) + 1)
        )
        if (batch[-1] + 1) * _CANDIDATES * stride > _PRIME_CEILING // 2:
            raise LimitError("this rectangle needs more primes than there are", "use {mod}")
        jobs = {f"block {block}": block for block in batch}
        work = functools.partial(_residues, m, n)
        residues += itertools.chain(*complete(ledger, work, jobs, "multiplying modulo primes"))
    (value,) = joined(
        residues[: 2 * wanted : 2], [[residue] for residue in residues[1 : 2 * wanted : 2]]
    )
    return killable(lambda: _squared(value) << n // 2, wanted > 20_000) if m == n else value


def _squared(number: int) -> int:
    from flint import fmpz

    return int(fmpz(number) ** 2)


def _prime_factors(number: int) -> list[int]:
    from flint import fmpz

    return [int(prime) for prime, _ in fmpz(number).factor()]


def _roots_of_unity(order: int, block: int) -> Iterator[Any]:
    """A root of exactly that order, modulo each prime in one block of candidates."""
    from flint import fmpz, nmod

    powers = [order // prime for prime in _prime_factors(order)]
    top = (_PRIME_CEILING // order - 1 - block * _CANDIDATES) * order + 1
    candidates = top - order * np.arange(_CANDIDATES)
    for small in (3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47):
        candidates = candidates[candidates % small != 0]
    for prime in candidates.tolist():
        if fmpz(prime).is_prime():
            tries = (nmod(base, prime) ** ((prime - 1) // order) for base in itertools.count(3))
            yield next(root for root in tries if all(root**power != 1 for power in powers))


def _residues(m: int, n: int, block: int) -> list[int]:
    """Each prime of a block, followed by the count, or B for a square, modulo it."""
    roots, half, square = list(_roots_of_unity(4 * (m + 1), block)), m // 2, m == n
    units = [root ** (m + 1) for root in roots]  # square roots of -1
    columns = [
        [root.modulus() for root in roots],
        [int(root**4 + root**-4) for root in roots],
        [int(unit) if square else 1 for unit in units],
    ]
    form = kernels.SQUARE if square else kernels.ODD if n % 2 else kernels.EVEN
    products = []
    for at in range(0, len(roots), kernels.LANES):
        tick()
        lanes = np.zeros((kernels.ROWS, kernels.LANES))
        lanes[:3] = [
            np.resize(column[at : at + kernels.LANES], kernels.LANES) for column in columns
        ]
        kernels.multiply_factors(lanes, half, n // 2, form)
        results = lanes[-2:].astype(np.int64).T.tolist()
        for unit, (above, below) in zip(units[at:], results, strict=False):
            # For a square the product is i^(h^2) (1+i)^h i^(h(h-1)/2) B, up to one fixed sign.
            scale = (1 + unit) ** half * unit ** (half * (3 * half - 1) // 2) if square else unit**0
            if below % unit.modulus():
                products += [unit.modulus(), int(above / (scale * below))]
    return products
