"""A strip's generating function in x for the length, and y for the number of some pieces.

It is read off the recurrence in which those pieces weigh y = 2^b. Then (counts times denominator,
less numerator) is zero at that y. If b is so large that no coefficient there could reach 2^(b-1),
it is zero for every y. As for any strip, enough of its first terms prove all the others.
"""

from dataclasses import dataclass, field, replace

from tilework.engines.strip.system import System
from tilework.errors import InputError, LimitError, OverBudget
from tilework.geometry.lowering import Selection
from tilework.geometry.orders import strip_schedules
from tilework.geometry.problem import Problem
from tilework.geometry.traits import BOX, Trait
from tilework.geometry.values import Values
from tilework.questions.counts.recurrence import recurrence, require_strip
from tilework.render import formulas

MAX_PROFILES = 500
Polynomial = tuple[int, ...]  # in y, constant term first


@dataclass(frozen=True)
class TwoVariables:
    """`numerator[k][j]` stands with x^k y^j: x counts `step` units of length, and y a piece."""

    step: int
    numerator: tuple[Polynomial, ...]
    denominator: tuple[Polynomial, ...]
    meaning: str = field(compare=False, repr=False)

    def __str__(self) -> str:
        above, below = (
            formulas.polynomial_in_two(part) for part in (self.numerator, self.denominator)
        )
        return f"{self.meaning}.\ngenerating function: ({above}) / ({below})"

    def _repr_latex_(self) -> str:
        return formulas.two_as_latex(self.meaning, self.numerator, self.denominator)


def in_two_variables(problem: Problem, name: str) -> TwoVariables:
    """The problem tracks the pieces that are called `name`."""
    if len(problem.tracked) > 1:
        raise InputError(
            "a generating function has one variable besides the length, so count by one tile"
        )
    (chosen,), strip = problem.tracked, replace(problem, tracked=())
    require_strip(strip)
    strip.require(BOX - {Trait.FRACTIONS} | {Trait.PIPES}, "a function in two variables")
    if min(strip.scales.weights) < 0:
        raise InputError("a function in two variables cannot be combined with negative weights")
    try:
        system = System(next(strip_schedules(strip)), MAX_PROFILES)
    except OverBudget:
        raise LimitError(
            "this strip has too many profiles for a function in two variables"
        ) from None
    plain, bits = recurrence(strip), 16
    while True:
        law = recurrence(_weighed(strip, chosen, 1 << bits))
        above, below = (
            tuple(_digits(c, bits) for c in part) for part in (law.numerator, law.denominator)
        )
        terms = system.head + len(system.steps) + max(len(above), len(below)) * law.step + 1
        largest = max(int(plain.term(length)) for length in range(terms + 1))
        needed = (
            (largest + 1) * sum(abs(c) for row in above + below for c in row)
        ).bit_length() + 2
        if needed <= bits:
            length = f"{law.step}k" if law.step > 1 else "k"
            meaning = f"The term x^k y^j counts the tilings of {plain.subject} at N = {length}"
            meaning += f", with j of {name}"
            return TwoVariables(law.step, above, below, meaning)
        bits = min(needed + 8, 4 * bits)


def _weighed(strip: Problem, chosen: Selection, weight: int) -> Problem:
    weights = (
        plain * (weight if shape in chosen else 1)
        for shape, plain in enumerate(strip.scales.weights)
    )
    return replace(strip, weights=Values(tuple(weights)))


def _digits(number: int, bits: int) -> Polynomial:
    """In base 2^bits, each as near to zero as can be."""
    digits, half = [], 1 << bits - 1
    while number:
        digits.append((number + half) % (2 * half) - half)
        number = number - digits[-1] >> bits
    return tuple(digits)
