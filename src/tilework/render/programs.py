"""A recurrence as C++, as PARI/GP, and as the fields of an OEIS entry."""

import textwrap
from collections.abc import Sequence

from tilework.arithmetic.digits import decimal, require_invertible
from tilework.arithmetic.recurrence import Recurrence
from tilework.arithmetic.series import expand
from tilework.errors import InputError
from tilework.numbers import Number, brief
from tilework.render.formulas import meaning, never, polynomial_in_two, signed_sum

USUAL_MODULUS = 10**9 + 7
_DATA_LETTERS = 260  # that the OEIS shows


def _about(recurrence: Recurrence) -> str:
    """It ends in a full stop, so that no label can carry a comment on to the next line."""
    return meaning(recurrence) + "." if recurrence.step else never(recurrence)


def _listed(numbers: Sequence[Number]) -> str:
    return ", ".join(map(decimal, numbers))


def as_cpp(recurrence: Recurrence, modulus: int) -> str:
    if modulus >= 2**63:
        raise InputError(f"a long long holds a modulus below 2^63, not {brief(modulus)}")

    def residues(numbers: Sequence[Number]) -> str:
        for number in numbers:
            require_invertible(number.denominator, modulus)
        listed = _listed(
            [c.numerator * pow(c.denominator, -1, modulus) % modulus for c in numbers or [0]]
        )
        return "\n        ".join(textwrap.wrap(listed, 88))

    step = recurrence.step
    return _CPP.format(
        about=_about(recurrence),
        modulus=modulus,
        is_zero=f"length < 0 || length % {step} != 0" if step else "length != 0",
        step=step or 1,
        above=residues(recurrence.numerator),
        below=residues(recurrence.denominator),
        product=_SMALL_PRODUCT if modulus <= 2**32 else _LARGE_PRODUCT,
    )


_SMALL_PRODUCT = "return a * b % MOD;"
_LARGE_PRODUCT = """Number sum = 0;
        for (; b > 0; b /= 2, a = 2 * a % MOD)
            if (b % 2) sum = (sum + a) % MOD;
        return sum;"""
_CPP = """\
// {about}
// tilings(N) is that count modulo {modulus}.
#include <cstddef>
#include <vector>

long long tilings(long long length) {{
    using Number = unsigned long long;
    using Polynomial = std::vector<Number>;
    constexpr Number MOD = {modulus};
    if ({is_zero}) return 0;
    Polynomial above = {{{above}}};
    Polynomial below = {{{below}}};
    auto times = [](Number a, Number b) {{
        {product}
    }};
    // Every second coefficient of p(x) q(-x), from the power `first` on.
    auto halved = [&](const Polynomial& p, const Polynomial& q, std::size_t first) {{
        Polynomial result((p.size() + q.size()) / 2);
        for (std::size_t i = 0; i < p.size(); i++)
            for (std::size_t j = (i + first) % 2; j < q.size(); j += 2) {{
                Number term = times(p[i], q[j]);
                Number& sum = result[(i + j) / 2];
                sum = (sum + (j % 2 ? MOD - term : term)) % MOD;
            }}
        return result;
    }};
    // a(k) is the coefficient of x^k in above / below. Each round halves k (Bostan and Mori).
    for (long long k = length / {step}; k > 0; k /= 2) {{
        above = halved(above, below, static_cast<std::size_t>(k % 2));
        below = halved(below, below, 0);
    }}
    return static_cast<long long>(above[0]);
}}"""


def _function(recurrence: Recurrence) -> str:
    parts = (
        polynomial_in_two([[c] for c in part], "*")
        for part in (recurrence.numerator, recurrence.denominator)
    )
    return "({})/({})".format(*parts)


def as_pari(recurrence: Recurrence) -> str:
    step = recurrence.step
    return _PARI.format(
        about=_about(recurrence),
        is_zero=f"len < 0 || len % {step}" if step else "len",
        step=step or 1,
        first=_listed(recurrence.initial),
        monic=_listed(recurrence.denominator),
    )


_PARI = """\
\\\\ {about}
\\\\ tilings(N) is that count, and tilings(N, m) is it modulo m.
tilings(len, m = 0) = {{
  my(first = [{first}], monic = Pol([{monic}]), k = len \\ {step}, d = poldegree(monic));
  my(one = if (m, Mod(1, m), 1), skipped = #first - d, left);
  if ({is_zero}, return (0));
  if (k < #first, return (lift(one * first[k + 1])));
  if (d == 0 || m == 1, return (0));
  left = lift(Mod(one * 'x, one * monic) ^ (k - skipped));
  lift(one * sum(i = 0, d - 1, polcoef(left, i) * first[skipped + i + 1]));
}}"""


def as_oeis(recurrence: Recurrence) -> str:
    if not recurrence.step:
        return never(recurrence)
    if any(c.denominator > 1 for c in recurrence.numerator + recurrence.denominator):
        raise InputError("the OEIS holds integers, and these weights give fractions")
    terms = expand(recurrence.numerator, recurrence.denominator, 100)
    data = textwrap.wrap(_listed(terms), _DATA_LETTERS, break_long_words=False)[0].rstrip(",")
    start, signature, shown = recurrence.start, recurrence.signature, data.count(",") + 1
    rule = signed_sum(((c, f"a(n-{back})") for back, c in enumerate(signature, 1)), "*")
    order = len(signature)
    name = meaning(recurrence).replace("a(k) counts the tilings", "Number of tilings", 1)
    name = name.removesuffix("k") + "n."
    link = f'<a href="/index/Rec#order_{order:02}">Index entries for linear recurrences with '
    link += f"constant coefficients</a>, signature ({_listed(signature).replace(' ', '')})."
    function = _function(recurrence)
    lines = [("NAME", name), ("DATA", data), ("OFFSET", "0"), ("LINKS", link)]
    lines.append(("FORMULA", f"a(n) = {rule} for n >= {start}.\nG.f.: {function}."))
    lines.append(("MATHEMATICA", f"CoefficientList[Series[{function}, {{x, 0, {shown - 1}}}], x]"))
    lines.append(("PROG", f"(PARI) a(n) = polcoef({function} + O(x^(n+1)), n);"))
    return "\n\n".join(f"{field}\n{text}" for field, text in lines if order or field != "LINKS")
