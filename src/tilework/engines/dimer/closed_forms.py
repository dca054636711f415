"""Product formulas for lozenges on a hexagon, and for dominoes on a cylinder or a torus."""

import functools
import math
from typing import Any

import numpy as np
from flint import fmpz

from tilework.engines.dimer.product import chebyshev, polynomials, product_over_roots
from tilework.runtime.limits import tick

Side = tuple[
    int, str
]  # a length, and "path", "ring", or "twisted" for a ring with one sign changed


def hexagon_exponents(a: int, b: int, c: int) -> dict[int, int]:
    """MacMahon's H(a) H(b) H(c) H(a+b+c) / (H(a+b) H(b+c) H(c+a)), as powers of primes.

    H(n) is the product of the factorials below n, so it has n - k factors k.
    """
    numbers = np.arange(a + b + c + 1)
    above, below = (
        sum(np.maximum(n - numbers, 0) for n in sizes)
        for sizes in ((a, b, c, a + b + c), (a + b, b + c, c + a))
    )
    factors, is_prime, exponents = np.subtract(above, below), numbers > 1, {}
    for prime in range(2, len(numbers)):
        if is_prime[prime]:
            tick()
            is_prime[2 * prime :: prime] = False
            powers = (prime**k for k in range(1, len(numbers).bit_length()))
            exponents[prime] = sum(int(factors[n::n].sum()) for n in powers if n < len(numbers))
    return exponents


def product_of_powers(exponents: dict[int, int], modulus: int | None) -> int:
    factors = [pow(fmpz(base), power, modulus) for base, power in exponents.items()] or [fmpz(1)]
    while len(factors) > 1:
        factors = [math.prod(factors[at : at + 2]) for at in range(0, len(factors), 2)]
    return int(factors[0] % modulus if modulus else factors[0])


def wrapped(rows: int, cols: int, wrap: tuple[bool, ...], modulus: int | None) -> int:
    """Kasteleyn's sum of Pfaffians for a torus, of which a cylinder needs one."""
    if rows * cols % 2:
        return 0
    pfaffian = functools.cache(_pfaffian)
    if not all(wrap):
        sides = [
            (n, "twisted" if wraps else "path") for n, wraps in zip((rows, cols), wrap, strict=True)
        ]
        return _pfaffian(min(sides), max(sides), modulus)
    doubled = modulus and (modulus if modulus % 2 else 2 * modulus)
    kinds = ("twisted", "twisted"), ("ring", "twisted"), ("twisted", "ring")
    total = sum(pfaffian(*sorted(zip((rows, cols), pair, strict=True)), doubled) for pair in kinds)
    half = (total + (modulus or 0) * (total % 2)) // 2
    return half % modulus if modulus else half


def _spectrum(side: Side, z: Any, reducer: Any = None) -> tuple[Any, int, int, int]:
    """The polynomial whose roots are 2 less the squares of a side's eigenvalues.

    It is main^k (z-2)^i (z+2)^j, and this gives main, k, i and j.
    """
    length, kind = side
    if kind == "path" or length % 2:
        upper, lower = chebyshev(z, length // 2, reducer)
        if kind != "path":
            return upper + lower, 2, 1, 0
        return (upper, 2, 1, 0) if length % 2 else (upper - lower, 2, 0, 0)
    upper, lower = chebyshev(z, length // 4, reducer)
    if length % 4:
        return (upper + lower, 4, 2, 0) if kind == "ring" else (upper - lower, 4, 0, 2)
    return (lower, 4, 2, 2) if kind == "ring" else (2 * upper - z * lower, 4, 0, 0)


def _pfaffian(short: Side, long: Side, modulus: int | None) -> int:
    """Its fourth power is the product of 4 - x - y, over the roots x and y of the two sides."""
    ring = polynomials(modulus)
    z = ring([0, 1])
    main, power, twos, minus_twos = _spectrum(short, 4 - z)
    _, long_power, long_twos, long_minus_twos = _spectrum(long, z, z)
    if twos and long_twos:
        return 0
    # A root 2 against a root -2 gives 4, and two roots -2 give 8.
    total = 2 ** (
        (2 * twos * long_minus_twos + minus_twos * (2 * long_twos + 3 * long_minus_twos)) // 4
    )
    # Where an exponent below is no whole number, its base is 1.
    for x, times in ((2, twos), (6, minus_twos)):
        base = int(_spectrum(long, z, z - x)[0](x)) if times else 1
        total *= pow(base, times * long_power // 4, modulus)
    for x, times in ((2, long_twos), (-2, long_minus_twos)):
        total *= pow(int(main(x)), times * power // 4, modulus)
    monic = -main if main.degree() % 2 else main
    # Over the integers it has small factors, whose resultants are quicker than its own.
    for factor, _ in [(monic, 1)][: monic.degree()] if modulus else monic.factor()[1]:
        base = product_over_roots(factor, _spectrum(long, z, factor)[0] % factor, modulus)
        total *= pow(base, power * long_power // 4, modulus)
    return int(total % modulus if modulus else total)
