"""Recurrences as text, LaTeX, JSON data and Python."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from tilework.arithmetic.series import expand
from tilework.arithmetic.text import decimal
from tilework.render.tikz import escape

_SHOWN_TERMS = 8


class Law(Protocol):
    @property
    def step(self) -> int: ...
    @property
    def numerator(self) -> tuple[int, ...]: ...
    @property
    def denominator(self) -> tuple[int, ...]: ...
    @property
    def signature(self) -> tuple[int, ...]: ...
    @property
    def start(self) -> int: ...
    @property
    def initial(self) -> tuple[int, ...]: ...
    @property
    def growth(self) -> float: ...
    @property
    def _subject(self) -> str: ...


def signed_sum(terms: Iterable[tuple[int, str]], space: str = " ") -> str:
    """(factor, what it multiplies) pairs as `4 a - b`."""
    text = ""
    for factor, name in terms:
        if factor:
            size = "" if abs(factor) == 1 and name else decimal(abs(factor)) + space * bool(name)
            text += (" - " if factor < 0 else " + ") + size + name
    return ("-" if text[1] == "-" else "") + text[3:] if text else "0"


def polynomial(coefficients: Sequence[int], latex: bool = False) -> str:
    powers = ("", "x", *(f"x^{{{n}}}" if latex else f"x^{n}" for n in range(2, len(coefficients))))
    return signed_sum(zip(coefficients, powers, strict=False), space="")


def meaning(law: Law) -> str:
    return f"a(k) counts the tilings of {law._subject}, at N = {law.step if law.step > 1 else ''}k"


def rule(law: Law) -> str:
    return "a(k) = " + signed_sum((c, f"a(k-{back})") for back, c in enumerate(law.signature, 1))


def never(law: Law) -> str:
    return f"There is no tiling of {law._subject}, for any N above 0."


def first_terms(law: Law) -> list[str]:
    return list(map(decimal, expand(law.numerator, law.denominator, max(law.start, _SHOWN_TERMS))))


def as_text(law: Law) -> str:
    if not law.step:
        return never(law)
    lines = [
        meaning(law) + ("; other lengths have none." if law.step > 1 else "."),
        f"{rule(law)}  for k >= {law.start} (N >= {law.start * law.step})",
        f"first terms, from k = 0: {', '.join(first_terms(law))}",
        f"generating function: ({polynomial(law.numerator)}) / ({polynomial(law.denominator)})",
        f"signature: ({', '.join(map(decimal, law.signature))})",
        f"order: {len(law.signature)}",
        f"growth: {law.growth:.12g} per unit of length",
    ]
    return "\n".join(lines)


def as_latex(law: Law) -> str:
    if not law.step:
        return rf"\[\text{{{escape(never(law))}}}\]"
    above, below = (polynomial(own, latex=True) for own in (law.numerator, law.denominator))
    initial = ", ".join(map(decimal, law.initial))
    lines = [
        rf"& \text{{{escape(meaning(law))}}} \\",
        rf"& {rule(law)} \quad (k \ge {law.start}) \\",
        rf"& (a(k))_{{k < {law.start}}} = ({initial}) \\",
        rf"& \sum_{{k \ge 0}} a(k)\,x^k = \frac{{{above}}}{{{below}}}",
    ]
    return "\n".join([r"\begin{align*}", *lines, r"\end{align*}"])


def as_data(law: Law) -> dict[str, Any]:
    lists = ("signature", "initial", "numerator", "denominator")
    return {
        "meaning": meaning(law) if law.step else never(law),
        "step": law.step,
        "order": len(law.signature),
        "start": law.start,
        **{name: list(map(decimal, getattr(law, name))) for name in lists},
        "growth": law.growth,
    }


def as_python(law: Law) -> str:
    def literal(numbers: Sequence[int]) -> str:
        # Python refuses very long decimal literals, but not hexadecimal ones.
        return "[" + ", ".join(str(n) if n.bit_length() < 2000 else hex(n) for n in numbers) + "]"

    index = f"divmod(length, {law.step})" if law.step else "0, length"
    return _PYTHON.format(
        meaning=repr(meaning(law) if law.step else never(law)),
        index=index,
        above=literal(law.numerator),
        below=literal(law.denominator),
    )


_PYTHON = """\
def tilings(length, mod=None):
    {meaning}
    k, off_step = {index}
    if off_step or length < 0:
        return 0
    above = {above}
    below = {below}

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
