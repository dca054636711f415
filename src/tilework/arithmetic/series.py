"""Sequences with a linear recurrence. Polynomials are lists, constant term first."""

import itertools
import math
import operator
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from tilework.arithmetic.moduli import Remainders, word_primes
from tilework.errors import CheckFailed
from tilework.runtime.child import killable
from tilework.runtime.limits import tick


def minimal_polynomial(terms: Sequence[int], prime: int) -> list[int]:
    """The monic polynomial of the shortest recurrence that the terms fit, by Berlekamp-Massey."""
    from flint import fmpz_mod_poly_ctx

    def find() -> list[int]:
        polynomial = fmpz_mod_poly_ctx(prime).minpoly([term % prime for term in terms])
        return [int(coefficient) for coefficient in polynomial.coeffs()]

    return killable(find, slow=len(terms) > 50_000)


def lift(images: dict[int, list[int]]) -> list[int] | None:
    """The integer polynomial with these images modulo primes, if they leave a prime to spare.

    An image of lower degree comes from an unlucky prime, and is left out.
    """
    size = max(map(len, images.values()))
    primes = [prime for prime, image in images.items() if len(image) == size]
    remainders, lifted = Remainders(primes), []
    for index in sorted(range(size), key=lambda index: abs(index - size // 2)):  # largest first
        tick()
        lifted.append((index, remainders.combine([images[prime][index] for prime in primes])))
        if abs(lifted[-1][1]) << 30 > remainders.product:
            return None
    return [coefficient for _, coefficient in sorted(lifted)]


def fitting(terms: Sequence[int], most: int) -> list[int]:
    """The least monic polynomial of 2 * `most` or more terms, whose order is `most` or less."""
    from flint import fmpz_poly

    images = {}
    for prime in word_primes():
        images[prime] = minimal_polynomial(terms, prime)
        monic = lift(images) if len(images) >= 4 and len(images).bit_count() <= 2 else None
        if monic and len(monic) <= most + 1:
            product = fmpz_poly(list(terms)) * fmpz_poly(monic[::-1])
            if not any(product[index] for index in range(len(monic) - 1, len(terms))):
                return monic
    raise CheckFailed("no recurrence fits the terms")


def power_of_x(monic: Sequence[int], power: int, modulus: int) -> list[int]:
    """Its remainder, with one coefficient for each degree below the polynomial's."""
    from flint import fmpz_mod_poly_ctx

    ring = fmpz_mod_poly_ctx(modulus)
    left = (
        list(map(int, ring([0, 1]).pow_mod(power, ring(list(monic))).coeffs())) if monic[1:] else []
    )
    return left + [0] * (len(monic) - 1 - len(left))


def fraction(terms: Sequence[int], denominator: Sequence[int]) -> tuple[list[int], list[int]]:
    """In lowest terms, the series that starts with `terms` and then follows `denominator`."""
    from flint import fmpz_poly

    def reduce() -> tuple[list[int], list[int]]:
        below = fmpz_poly(list(denominator))
        above = fmpz_poly((fmpz_poly(list(terms)) * below).coeffs()[: len(terms)])
        common = above.gcd(below)
        common *= common[0]  # which is 1 or -1, since it divides the denominator's
        return [*map(int, (above // common).coeffs())], [*map(int, (below // common).coeffs())]

    return killable(reduce, slow=len(terms) > 1500)


def terms_of(
    numerator: Sequence[int], denominator: Sequence[int], modulus: int | None = None
) -> Iterator[int]:
    """The terms of a series whose denominator starts with 1. Only the latest are held."""
    factors = [-factor % modulus if modulus else -factor for factor in denominator[1:]]
    latest: deque[int] = deque(maxlen=len(factors))
    for given in itertools.chain(numerator, itertools.repeat(0)):
        tick()
        term = sum(map(operator.mul, factors, latest), given)
        term = term % modulus if modulus else term
        latest.appendleft(term)
        yield term


def expand(numerator: Sequence[int], denominator: Sequence[int], count: int) -> list[int]:
    return list(itertools.islice(terms_of(numerator, denominator), count))


def far_term(
    terms: Sequence[int], denominator: Sequence[int], index: int, modulus: int | None
) -> int:
    """A term of the series that starts with `terms` and then follows `denominator`.

    It is a combination of the last terms given, with the coefficients of a power of x modulo a
    monic polynomial. Nothing is divided, so any modulus serves.
    """
    order = len(denominator) - 1
    if index < len(terms) or not order or modulus == 1:
        value = terms[index] if index < len(terms) else 0
        return value % modulus if modulus else value
    from flint import fmpz_poly

    power, last = index - (len(terms) - order), terms[-order:]

    def combine() -> int:
        if modulus:
            factors = power_of_x(denominator[::-1], power, modulus)
            return sum(c * term for c, term in zip(factors, last, strict=True)) % modulus
        monic, left = fmpz_poly(list(reversed(denominator))), fmpz_poly([1])
        for bit in bin(power)[2:]:
            left = (left * left).left_shift(int(bit)) % monic
        return int(sum(c * term for c, term in zip(left.coeffs(), last, strict=False)))

    work = order * (power.bit_length() * modulus.bit_length() if modulus else power)
    return killable(combine, slow=work > 300_000)


def log_growth(denominator: Sequence[int]) -> float:
    """Minus the logarithm of the smallest root's size, by Graeffe's squaring in ball arithmetic."""
    if len(denominator) < 2:
        return -math.inf
    return killable(lambda: _largest_root(denominator), slow=len(denominator) > 400)


def _largest_root(denominator: Sequence[int]) -> float:
    from flint import arb_poly, ctx

    squarings, precision = 64, 256
    while True:
        with ctx.workprec(precision):
            terms = arb_poly(list(denominator)).coeffs()
            for _ in range(squarings):
                even, odd = arb_poly(terms[::2]), arb_poly(terms[1::2])
                terms = (even * even - (odd * odd).left_shift(1)).coeffs()

            # The largest |c_k|^(1/k) is within twice the degree of the largest root's size.
            def steepest(bounds: list[Any]) -> float:
                slopes = (
                    float(bound.log() / k) for k, bound in enumerate(bounds) if k and bound > 0
                )
                return float(max(slopes, default=-math.inf) / 2**squarings)

            low = steepest([term.abs_lower() for term in terms])
            high = steepest([term.abs_upper() for term in terms])
        if high - low < 1e-14 * max(high, 1):
            return high if high > 1e-14 else 0.0
        precision *= 4
