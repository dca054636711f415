"""How many tilings there are."""

from collections.abc import Mapping
from dataclasses import dataclass

from tilework.arithmetic.digits import divided, require_invertible
from tilework.cover.counters import Counters
from tilework.errors import InputError
from tilework.geometry.problem import Problem
from tilework.methods import choose, table
from tilework.methods.candidate import Ask, Counts, Estimate, terms_of
from tilework.methods.choose import AUTO, Rows
from tilework.numbers import Integer, Number, read_modulus
from tilework.questions.counts import burnside
from tilework.questions.counts.verify import Verdict, combined, verify

_STARTING_SECONDS, _STARTING_BYTES = 0.2, 6 * 10**7  # for Python and the libraries


@dataclass(frozen=True)
class Question:
    problem: Problem
    modulus: int | None = None
    symmetry: str | None = None  # "all" or "rotation"
    method: str = AUTO
    verify: bool = False

    @classmethod
    def of(
        cls,
        problem: Problem,
        mod: Integer | None,
        up_to_symmetry: bool | str,
        method: str = AUTO,
        verify: bool = False,
    ) -> "Question":
        if method not in table.NAMES:
            raise InputError(f"the method must be one of {', '.join(table.NAMES)}; not {method!r}")
        symmetry = burnside.read_symmetry(up_to_symmetry)
        return cls(problem, read_modulus(mod), symmetry, method, verify)


@dataclass(frozen=True)
class Answer:
    terms: Mapping[int, Number]  # the counts that are not 0, by the index of the tracked digits
    method: str
    verdict: Verdict | None = None  # if a check was asked for, and there is one
    counters: Counters = Counters(())  # which say what each index stands for

    @property
    def total(self) -> Number:
        """The count, where no pieces are tracked."""
        return self.terms.get(0, 0)

    @property
    def counts(self) -> list[Number]:
        """One for each index, with no zeros at the end."""
        return [self.terms.get(index, 0) for index in range(max(self.terms, default=-1) + 1)]


def _asks(question: Question, rows: Rows[Counts], cost: int = 0) -> tuple[list[Ask], list[int]]:
    """The counts that are to be averaged, with their weights. The modulus leaves room to divide."""
    require_invertible(question.problem.scales.unit, question.modulus)
    parts = burnside.parts(question.problem, question.symmetry)
    choose.require_support(rows, parts[-1].problem, question.method)
    weights = [part.weight for part in parts]
    modulus = question.modulus and question.modulus * sum(weights)
    return [Ask(part.problem, modulus, cost=cost) for part in parts], weights


def estimates(question: Question) -> list[Estimate]:
    """One for each count that it takes."""
    asks = _asks(question, table.COUNT)[0]
    if not question.problem.board.area:
        return [choose.estimate(table.EMPTY, ask) for ask in asks]
    return [choose.estimate(table.COUNT, ask, question.method) for ask in asks]


def in_all(routes: list[Estimate]) -> Estimate:
    """The figures of a whole run that makes these counts in turn."""
    first, seconds = routes[0], _STARTING_SECONDS + sum(route.seconds or 0 for route in routes)
    size = _STARTING_BYTES + int(max(route.bytes or 0 for route in routes))
    return Estimate(
        method=str(first),
        seconds=None if first.seconds is None else seconds,
        bytes=None if first.bytes is None else size,
        at_least=any(route.at_least for route in routes),
        sharing=max((route.sharing for route in routes if route.sharing), default=None),
    )


def count(question: Question, rows: Rows[Counts] = table.COUNT, cost: int = 0) -> Answer:
    """Other `rows` count something else than all tilings, such as those of one `cost`."""
    (asks, weights), counts, methods, verdicts = _asks(question, rows, cost), [], [], []
    modulus = asks[0].modulus
    while asks:  # each is dropped in turn, with the sweep that it holds
        ask = asks.pop(0)
        outcome = choose.attempt(table.EMPTY, ask) or choose.answer(rows, ask, question.method)
        counts.append(terms_of(outcome.value))
        methods.append(str(outcome.estimate))
        if question.verify:
            verdicts.append(verify(Ask(ask.problem, modulus, first=outcome.estimate), counts[-1]))
    if question.verify:
        verdicts[0] = _with_statement(question, counts[0], verdicts[0])
    method, verdict = methods[0], combined(verdicts)
    if len(weights) > 1:
        method += f", and Burnside's lemma over {sum(weights)} symmetries"
        verdict = combined(verdicts, "the symmetric tilings and their average")
    terms = true_weights(question, burnside.average(weights, counts, modulus))
    return Answer(terms, method, verdict, question.problem.counters)


def _with_statement(
    question: Question, totals: dict[int, int], verdict: Verdict | None
) -> Verdict | None:
    from tilework.questions.counts import statement

    def plain_count(small: Problem) -> Mapping[int, Number]:
        return count(Question(small, method="reference")).terms

    counts = true_weights(question, totals)
    return statement.checked(question.problem, question.modulus, counts, verdict, plain_count)


def true_weights(question: Question, totals: Mapping[int, int]) -> dict[int, Number]:
    """From sums under the cover's weights, which are whole."""
    problem, modulus = question.problem, question.modulus
    reduced = {at: total % modulus if modulus else total for at, total in totals.items()}
    area = 0 if problem.scales.unit == 1 else problem.board.area
    return {at: divided(n, problem.scales.unit, area, modulus) for at, n in reduced.items() if n}
