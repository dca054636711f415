"""Integers from their notation, without `eval` and without floats, and into messages."""

import math
import numbers
import operator
import re
from decimal import Decimal
from fractions import Fraction
from typing import SupportsIndex

from tilework.errors import InputError, LimitError

MAX_DIGITS = 100_000
_MAX_BITS = int(MAX_DIGITS * math.log2(10)) + 1
PYTHON_DIGITS = 600  # below the lowest limit that an interpreter can put on int() and str()
_LITERAL = re.compile(
    r"(?P<whole>[0-9]+(?:_[0-9]+)*|[0-9]{1,3}(?:,[0-9]{3})+)"
    r"(?:(?:\.(?P<part>[0-9]+))?e(?P<power>[0-9]+))?"
)
_DECIMAL = re.compile(r" *[-+]?(?=\.?[0-9])[0-9]{0,100}(\.[0-9]{0,100})?([eE][-+]?[0-9]{1,3})? *")

Integer = SupportsIndex | str
Number = int | Fraction
Rational = Integer | Fraction | Decimal | float  # as a user may give one


def brief(number: int) -> str:
    """`number` for a message: in full when short, else by its magnitude."""
    if abs(number) < 10**21:
        return str(number)
    power = round(math.log10(abs(number)))
    sign = "-" if number < 0 else ""
    if power <= MAX_DIGITS and abs(number) == 10**power:
        return f"{sign}10^{power}"
    if abs(number).bit_count() == 1:
        return f"{sign}2^{number.bit_length() - 1}"
    return f"about {sign}10^{power}"


def quoted(text: str) -> str:
    """What a user typed, fit to stand in a one-line message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def plural(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{brief(number)} {noun}s"


def read_integer(value: Integer, what: str, least: int | None = 0) -> int:
    """An integer, or its notation: `1000`, `1_000`, `1e9+7`, `10^18`, `3*2**60-1`."""
    if isinstance(value, str):
        number = _sum(value, what)
    elif isinstance(value, bool) or not hasattr(value, "__index__"):
        hint = "; write it as text, such as '1e9+7'" if isinstance(value, float) else ""
        raise InputError(f"{what} must be an integer, not a {type(value).__name__}{hint}")
    else:
        number = operator.index(value)
    if least is not None and number < least:
        raise InputError(f"{what} must be at least {least}, not {brief(number)}")
    return number


def read_modulus(value: Integer | None) -> int | None:
    return None if value is None else read_integer(value, "the modulus", least=1)


def read_fraction(value: object, what: str) -> Number:
    """A number, or text such as `2`, `1/2`, `0.25` or `1e-3`. A float is what it prints as."""
    if isinstance(value, Fraction):  # its parts may be NumPy's integers, which overflow
        return simplest(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, bool) or not isinstance(value, str | numbers.Number):
        raise InputError(f"{what} must be a number, or text such as '1/2', not {value!r}")
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    if _DECIMAL.fullmatch(value := str(value)):
        return simplest(Fraction(value))
    try:
        above, below = (_sum(part, what) for part in (value.split("/", 1) + ["1"])[:2])
        return simplest(Fraction(above, below))
    except (InputError, ZeroDivisionError):
        raise InputError(
            f"{what} must be a number such as 2, 1/2 or 0.25, not {quoted(value)}"
        ) from None


def simplest(value: Number) -> Number:
    return value.numerator if value.denominator == 1 else value


def _sum(text: str, what: str) -> int:
    if len(text) > 2 * MAX_DIGITS or sum(map(text.count, "+-*^")) > 64:
        raise _too_large(text, what)
    tidy = re.sub(r" ?([-+*^]) ?", r"\1", " ".join(text.lower().split())).replace("**", "^")
    pieces = re.split(r"([-+])", tidy if tidy[:1] in ("-", "+") else "+" + tidy)
    total = 0
    for sign, term in zip(pieces[1::2], pieces[2::2], strict=True):
        product = 1
        for factor in term.split("*"):
            product *= _tower(factor, text, what)
            if product.bit_length() > _MAX_BITS:
                raise _too_large(text, what)
        total += product if sign == "+" else -product
    return total


def _tower(factor: str, text: str, what: str) -> int:
    *bases, value = (_literal(word, text, what) for word in factor.split("^"))
    for base in reversed(bases):
        if base > 1 and (value > _MAX_BITS or value * math.log2(base) > _MAX_BITS):
            raise _too_large(text, what)
        value = base**value if base > 1 else base ** min(value, 1)
    return value


def _literal(word: str, text: str, what: str) -> int:
    match = _LITERAL.fullmatch(word)
    if not match:
        raise InputError(f"{what} must be a whole number such as 12 or 1e9+7, not {quoted(text)}")
    part = (match["part"] or "").rstrip("0")
    power = _digits(match["power"] or "0") - len(part)
    if power < 0:
        raise InputError(f"{what} must be a whole number, and {quoted(text)} is not")
    if power > MAX_DIGITS:
        raise _too_large(text, what)
    return _digits(re.sub("[_,]", "", match["whole"]) + part) * int(10**power)


def _digits(word: str) -> int:
    if len(word) < PYTHON_DIGITS:
        return int(word)
    from flint import fmpz

    return int(fmpz(word))


def _too_large(text: str, what: str) -> LimitError:
    return LimitError(f"{what} {quoted(text)} is past the limit of {MAX_DIGITS:,} digits")
