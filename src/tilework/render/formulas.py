"""Recurrences as text, LaTeX, JSON data and Python."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from tilework.arithmetic.digits import decimal
from tilework.arithmetic.recurrence import Recurrence, growth_text
from tilework.arithmetic.series import expand
from tilework.numbers import Number
from tilework.render import latex

_SHOWN_TERMS = 8


def signed_sum(terms: Iterable[tuple[int, str]], space: str = " ") -> str:
    """(factor, what it multiplies) pairs as `4 a - b`."""
    text = ""
    for factor, name in terms:
        if factor:
            words = [name] if name else []
            if abs(factor) != 1 or not name:
                digits = decimal(abs(factor))
                words.insert(0, f"({digits})" if "/" in digits and name else digits)
            text += (" - " if factor < 0 else " + ") + space.join(words)
    return ("-" if text[1] == "-" else "") + text[3:] if text else "0"


def polynomial(coefficients: Sequence[int], braces: bool = False) -> str:
    powers = ("", "x", *(f"x^{{{n}}}" if braces else f"x^{n}" for n in range(2, len(coefficients))))
    return signed_sum(zip(coefficients, powers, strict=False), space="")


def meaning(recurrence: Recurrence) -> str:
    length = f"{recurrence.step}k" if recurrence.step > 1 else "k"
    return f"a(k) counts the tilings of {recurrence.subject}, at N = {length}"


def rule(recurrence: Recurrence) -> str:
    return "a(k) = " + signed_sum(
        (c, f"a(k-{back})") for back, c in enumerate(recurrence.signature, 1)
    )


def never(recurrence: Recurrence) -> str:
    return f"There is no tiling of {recurrence.subject}, for any N above 0."


def first_terms(recurrence: Recurrence) -> list[str]:
    count = max(recurrence.start, _SHOWN_TERMS)
    return list(map(decimal, expand(recurrence.numerator, recurrence.denominator, count)))


def scope(recurrence: Recurrence) -> str:
    return meaning(recurrence) + ("; other lengths have none." if recurrence.step > 1 else ".")


def condition(recurrence: Recurrence) -> str:
    return f"for k >= {recurrence.start} (N >= {recurrence.start * recurrence.step})"


def as_text(recurrence: Recurrence) -> str:
    if not recurrence.step:
        return never(recurrence)
    above, below = recurrence.numerator, recurrence.denominator
    lines = [
        scope(recurrence),
        f"{rule(recurrence)}  {condition(recurrence)}",
        f"first terms, from k = 0: {', '.join(first_terms(recurrence))}",
        f"generating function: ({polynomial(above)}) / ({polynomial(below)})",
        f"signature: ({', '.join(map(decimal, recurrence.signature))})",
        f"order: {len(recurrence.signature)}",
        f"growth: {growth_text(recurrence)} per unit of length",
    ]
    return "\n".join(lines)


def as_latex(recurrence: Recurrence) -> str:
    if not recurrence.step:
        return latex.aligned(latex.prose(never(recurrence)))
    above, below = (
        polynomial(part, True) for part in (recurrence.numerator, recurrence.denominator)
    )
    start, initial = recurrence.start, ", ".join(map(decimal, recurrence.initial))
    lines = latex.prose(meaning(recurrence))
    lines += latex.broken(rf"{rule(recurrence)} \quad (k \ge {start})")
    lines += latex.broken(rf"(a(k))_{{k < {start}}} = ({initial})")
    series = r"\sum_{k \ge 0} a(k)\,x^k = "
    if latex.fits(above) and latex.fits(below):
        return latex.aligned([*lines, rf"{series}\frac{{{above}}}{{{below}}}"])
    lines += [series + r"\frac{P(x)}{Q(x)}", *latex.broken(f"P(x) = {above}")]
    return latex.aligned(lines + latex.broken(f"Q(x) = {below}"))


def as_data(recurrence: Recurrence) -> dict[str, Any]:
    lists = ("signature", "initial", "numerator", "denominator")
    return {
        "meaning": meaning(recurrence) if recurrence.step else never(recurrence),
        "step": recurrence.step,
        "order": len(recurrence.signature),
        "start": recurrence.start,
        **{name: list(map(decimal, getattr(recurrence, name))) for name in lists},
        "growth": recurrence.growth if recurrence.growth < math.inf else growth_text(recurrence),
    }


def as_python(recurrence: Recurrence) -> str:
    def number(n: Number) -> str:
        if isinstance(n, Fraction):
            return f"Fraction({number(n.numerator)}, {number(n.denominator)})"
        # Python refuses very long decimal literals, but not hexadecimal ones.
        return str(n) if n.bit_length() < 2000 else hex(n)

    def literal(numbers: Sequence[Number]) -> str:
        return "[" + ", ".join(map(number, numbers)) + "]"

    index = f"divmod(length, {recurrence.step})" if recurrence.step else "0, length"
    has_fractions = any(c.denominator > 1 for c in recurrence.numerator + recurrence.denominator)
    return ("from fractions import Fraction\n\n\n" if has_fractions else "") + _PYTHON.format(
        reduced=_REDUCED if has_fractions else "",
        meaning=repr(meaning(recurrence) if recurrence.step else never(recurrence)),
        index=index,
        above=literal(recurrence.numerator),
        below=literal(recurrence.denominator),
    )


_REDUCED = """
    if mod:
        above = [c.numerator * pow(c.denominator, -1, mod) for c in above]
        below = [c.numerator * pow(c.denominator, -1, mod) for c in below]"""
_PYTHON = """\
def tilings(length, mod=None):
    {meaning}
    k, off_step = {index}
    if off_step or length < 0:
        return 0
    above = {above}
    below = {below}{reduced}

    def times(p, q):
        product = [0] * (len(p) + len(q))
        for i, a in enumerate(p):
            for j, b in enumerate(q):
                product[i + j] += a * b
        return [c % mod for c in product] if mod else product

    # a(k) is the coefficient of x^k in above / below. Each round halves k (Bostan and Mori).
    while k:
        mirror = [-c if i % 2 else c for i, c in enumerate(below)]
        above, below = times(above, mirror)[k % 2 :: 2], times(below, mirror)[::2]
        k //= 2
    first = above[0] if above else 0
    return first % mod if mod else first"""


def polynomial_in_two(rows: Sequence[Sequence[int]], times: str = " ", power: str = "{}^{}") -> str:
    """`rows[k][j]` stands with x^k y^j."""

    def product(*exponents: int) -> str:
        named = zip("xy", exponents, strict=True)
        return times.join(letter if n == 1 else power.format(letter, n) for letter, n in named if n)

    return signed_sum(
        ((c, product(k, j)) for k, row in enumerate(rows) for j, c in enumerate(row)), times
    )


def two_as_latex(words: str, above: Sequence[Sequence[int]], below: Sequence[Sequence[int]]) -> str:
    lines = [*latex.prose(words), r"F(x, y) = \frac{P(x, y)}{Q(x, y)}"]
    for name, rows in (("P", above), ("Q", below)):
        lines += latex.broken(f"{name}(x, y) = {polynomial_in_two(rows, power='{}^{{{}}}')}")
    return latex.aligned(lines)
