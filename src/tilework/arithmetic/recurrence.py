"""The recurrence of a strip's counts."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any

from tilework.arithmetic import series
from tilework.arithmetic.digits import divided, need_digits
from tilework.display import views
from tilework.numbers import Integer, Number, read_integer, read_modulus, simplest


@dataclass(frozen=True, repr=False)
class Recurrence:
    """a(k) counts the tilings of length `step * k`.

    Its generating function, in lowest terms, is `numerator` over `denominator`, each with the
    constant term first. A `step` of 0 means that no length above 0 has a tiling.
    """

    step: int
    numerator: tuple[Any, ...]  # ints; with weights that are fractions, Fractions too
    denominator: tuple[Any, ...]
    subject: str = field(default="the strip", compare=False)

    @property
    def signature(self) -> tuple[Any, ...]:
        """(4, -1) means a(k) = 4 a(k-1) - a(k-2)."""
        return tuple(-coefficient for coefficient in self.denominator[1:])

    @property
    def start(self) -> int:
        """The k from which the recurrence holds."""
        return max(len(self.numerator), len(self.signature))

    @functools.cached_property
    def initial(self) -> tuple[Any, ...]:
        """The terms before `start`."""
        return tuple(map(simplest, series.expand(self.numerator, self.denominator, self.start)))

    @property
    def growth(self) -> float:
        """The factor by which the counts grow for each unit of length; inf past a float's range."""
        return math.exp(self._log_growth) if self._log_growth < 709 else math.inf

    @functools.cached_property
    def _log_growth(self) -> float:
        return series.log_growth(self.denominator) / self.step if self.step else -math.inf

    def term(self, length: Integer, mod: Integer | None = None) -> Number:
        """The count for one length. It takes about log(length) polynomial products."""
        length, modulus = read_integer(length, "the length"), read_modulus(mod)
        index, off_step = divmod(length, self.step) if self.step else (0, length)
        if off_step:
            return 0
        if not modulus and index > 10_000:
            index, part = self._class_of(index)
            need_digits(digits_at(part, index), 4 + 5 * len(part.signature))
            return series.far_term(part.initial, part.denominator, index, None)
        return series.far_term(self.initial, self.denominator, index, modulus)

    def _class_of(self, index: int) -> tuple[int, "Recurrence"]:
        """The terms a whole period from `index`. With holes, most such classes are all zero."""
        period = math.gcd(*(power for power, c in enumerate(self.denominator) if c)) or 1
        terms = self.initial[index % period :: period]
        above, below = series.fraction(terms, self.denominator[::period])
        return index // period, Recurrence(1, tuple(above), tuple(below))

    def __str__(self) -> str:
        return str(views().recurrence_text(self))

    def __repr__(self) -> str:
        return (
            f"<Recurrence of order {len(self.signature)} and step {self.step} for {self.subject}>"
        )

    def _repr_latex_(self) -> str:
        return str(views().recurrence_latex(self))


@dataclass(frozen=True, repr=False, kw_only=True)
class _Divided(Recurrence):
    """A recurrence in integers, whose every term is too large by `_unit` to the board's area."""

    _whole: Recurrence
    _unit: int
    _width: int  # the cells of a slice
    _holes: int

    @functools.cached_property
    def _log_growth(self) -> float:
        return self._whole._log_growth - self._width * math.log(self._unit)

    def term(self, length: Integer, mod: Integer | None = None) -> Number:
        length, modulus = read_integer(length, "the length"), read_modulus(mod)
        area = max(length * self._width - self._holes, 0)
        return divided(int(self._whole.term(length, modulus)), self._unit, area, modulus)


def in_fractions(whole: Recurrence, unit: int, width: int, holes: int) -> Recurrence:
    if unit == 1:
        return whole
    above, below = (
        tuple(
            simplest(Fraction(c * factor, unit ** (width * whole.step * k)))
            for k, c in enumerate(part)
        )
        for part, factor in ((whole.numerator, Fraction(unit) ** holes), (whole.denominator, 1))
    )
    scaling: dict[str, Any] = {"_whole": whole, "_unit": unit, "_width": width, "_holes": holes}
    return _Divided(whole.step, above, below, whole.subject, **scaling)


def digits_at(recurrence: Recurrence, length: int) -> int:
    """About how many digits the count has at this length."""
    return int(length * Fraction(max(recurrence._log_growth, 0) / math.log(10)))


def growth_text(recurrence: Recurrence) -> str:
    if not 700 < abs(recurrence._log_growth) < math.inf:
        return f"{recurrence.growth:.12g}"
    return f"{Decimal(recurrence._log_growth).exp(Context(10, Emin=MIN_EMIN, Emax=MAX_EMAX)):g}"


def from_terms(terms: Sequence[int], denominator: Sequence[int], subject: str) -> Recurrence:
    """For the counts by length that start with `terms` and then follow `denominator`."""
    above, below = series.fraction(terms, denominator)
    step = math.gcd(*(power for part in (above, below) for power, c in enumerate(part) if c))
    return Recurrence(step, tuple(above[:: step or 1]), tuple(below[:: step or 1]), subject)


def at_lengths(whole: Recurrence, times: int, more: int, subject: str) -> Recurrence:
    """For the lengths times * N + more. Its order is no higher, so enough terms prove it."""
    if (times, more) == (1, 0):
        return replace(whole, subject=subject)
    order = len(whole.signature) * whole.step
    start = (whole.start * whole.step + abs(more)) // times + 2
    terms = [
        int(whole.term(n)) if (n := times * k + more) >= 0 else 0
        for k in range(start + 2 * order + 2)
    ]
    return from_terms(terms, series.fitting(terms[start:], order)[::-1], subject)


def terms_at(recurrence: Recurrence, lengths: Sequence[int], modulus: int | None) -> Iterator[int]:
    """The counts at some lengths, which rise. Where they lie close, each term gives the next."""
    if not recurrence.step or lengths[-1] > 50 * recurrence.step * len(lengths):
        yield from (int(recurrence.term(length, modulus)) for length in lengths)
        return
    stream = enumerate(series.terms_of(recurrence.numerator, recurrence.denominator, modulus))
    for length in lengths:
        wanted, off_step = divmod(length, recurrence.step)
        yield 0 if off_step else next(term for index, term in stream if index == wanted)
