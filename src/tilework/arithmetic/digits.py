"""Exact answers of any length: their digits, and the limit on how many."""

import math
from fractions import Fraction

from tilework.errors import InputError, Unanswerable
from tilework.numbers import PYTHON_DIGITS, Number, brief, simplest
from tilework.runtime.child import killable
from tilework.runtime.limits import need_memory

MAX_ANSWER_DIGITS = 10**9


def decimal(number: Number) -> str:
    """All the digits of `number`."""
    if isinstance(number, Fraction):
        above, below = decimal(number.numerator), decimal(number.denominator)
        return above if below == "1" else f"{above}/{below}"
    if number.bit_length() < 3 * PYTHON_DIGITS:
        return str(number)
    from flint import fmpz

    return killable(lambda: str(fmpz(number).str()), slow=number.bit_length() > 10**7)


def need_digits(digits: float | int, bytes_a_digit: float = 8) -> None:
    """Refuse an exact answer that is too long to hold."""
    if digits > MAX_ANSWER_DIGITS:
        size = f"{digits:.3g}" if digits < 1e300 else brief(int(digits)).removeprefix("about ")
        raise Unanswerable(
            f"the exact count has about {size} digits, and the limit is {MAX_ANSWER_DIGITS:,}",
            "use {mod} to get its remainder",
        )
    need_memory(digits * bytes_a_digit, f"a count of {digits:.3g} digits", "use {mod}")


def require_invertible(unit: int, modulus: int | None) -> None:
    if modulus and (common := math.gcd(unit, modulus)) > 1:
        raise InputError(
            f"the weights are fractions with no value modulo {brief(modulus)}, "
            f"which shares the factor {brief(common)} with their denominators"
        )


def divided(total: int, unit: int, power: int, modulus: int | None) -> Number:
    """`total` over `unit` to a power."""
    if unit == 1:
        return total
    require_invertible(unit, modulus)
    if modulus or not total:
        return total * pow(unit, -power, modulus) % modulus if modulus else 0
    need_digits(int(power * Fraction(math.log10(unit))))
    return simplest(Fraction(total, unit**power))
