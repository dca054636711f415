"""The best tiling: the one that covers most, or that costs least."""

import functools
import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from tilework.arrays import Cell
from tilework.engines.obstruction import Obstruction
from tilework.errors import CheckFailed, NoTiling, OutOfTime
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Placement, Tiling
from tilework.geometry.traits import Trait
from tilework.geometry.values import Values
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.methods.choose import Rows
from tilework.methods.optima import Best, any_tiling
from tilework.numbers import Integer, Number, brief, simplest
from tilework.questions.counts.count import Answer, Question, count
from tilework.questions.tilings.solve import absence, explain_absence
from tilework.runtime.limits import one_call, out_of_time
from tilework.runtime.settings import current

_SPARE_AREA = 20_000


class Optimum:
    """A proved optimum. `value` is what `pack` covers, or what `cheapest` costs."""

    def __init__(self, problem: Problem, cost: int, tiling: Tiling | None) -> None:
        self._problem, self._cost, self._tiling = problem, cost, tiling
        self.value = _value(problem, cost)

    @property
    @one_call()
    def tiling(self) -> Tiling:
        """One that has this value. On a very long board it is made only when it is asked for."""
        if self._tiling is None:
            best = _proved(self._problem, _best(table.BEST, self._problem))
            if best.cost != self._cost or not best.tiling:
                raise CheckFailed("two methods found different optima; trust neither")
            self._tiling = best.tiling
        return self._tiling

    @one_call()
    def count(self, *, mod: Integer | None = None, up_to_symmetry: bool | str = False) -> int:
        """How many tilings have this value."""
        question = Question.of(self._problem, mod, up_to_symmetry)
        return int(count_best(self, question).total)

    def __repr__(self) -> str:
        return f"<Optimum {brief(self.value) if isinstance(self.value, int) else self.value}>"

    def _repr_svg_(self) -> str | None:
        return self._tiling._repr_svg_() if self._tiling else None


class Unproved(OutOfTime):
    """The timeout passed. This holds the best that was found, and a bound on any other."""

    def __init__(self, problem: Problem, best: Best) -> None:
        self.tiling, self.bound = best.tiling, _value(problem, _attainable(problem, best.bound))
        self.value = None if best.cost is None else _value(problem, best.cost)
        best_words = "none was found" if self.value is None else f"the best found has {self.value}"
        limit = (
            f"covers more than {self.bound}" + " cells" * counts_cells(problem)
            if problem.gaps
            else f"costs less than {self.bound}"
        )
        super().__init__(
            f"{out_of_time().args[0]}: not proved; {best_words}, and none {limit}",
            "allow more time",
        )


def packing(problem: Problem, values: Any = None) -> Problem:
    """An empty cell costs 1. With `values`, a covered one costs 1 less its value."""
    if values is None:
        return replace(problem, gaps=True, costs=Values((0,) * len(problem.tiles.shapes)))
    from tilework.formats.files.number_grids import read_numbers

    cost = functools.partial(_cost_on, read_numbers(values, problem.board))
    return replace(problem, gaps=True, costs=Values(function=cost))


def _cost_on(values: dict[Cell, int], placed: Placement) -> int:
    return sum(1 - values[cell] for cell in placed.cells)


def counts_cells(problem: Problem) -> bool:
    """Whether it is a packing without values."""
    return problem.gaps and Trait.FUNCTION not in problem.traits


def _value(problem: Problem, cost: int) -> Number:
    area, scales = problem.board.area, problem.scales
    true_cost = simplest(Fraction(int(cost - scales.surcharge * area), scales.cost_unit))
    return area - true_cost if problem.gaps else true_cost


def _attainable(problem: Problem, bound: int) -> int:
    """The pieces of a packing cover a multiple of what divides all their sizes."""
    step = math.gcd(*map(len, problem.tiles.shapes))
    return bound + (problem.board.area - bound) % step if counts_cells(problem) else bound


def _best(rows: Rows[Best | Obstruction], problem: Problem) -> Best | Obstruction:
    """Under a timeout, any tiling is found first, so that there is something to show."""
    ask, spare = Ask(problem), Best(None, None, 0)
    if current().timeout and problem.board.area <= _SPARE_AREA:
        spare = any_tiling(ask)
    try:
        best = choose.answer(rows, ask).value
    except OutOfTime:
        return spare
    if isinstance(best, Best) and spare.cost is not None:
        is_better = best.cost is not None and best.cost <= spare.cost
        return best if is_better else spare._replace(bound=best.bound)
    return best


def _proved(problem: Problem, outcome: Best | Obstruction) -> Best:
    if isinstance(outcome, Obstruction):
        try:
            if outcome.kind == "search":
                explain_absence(problem)
            raise absence(replace(problem, costs=None), outcome)
        except NoTiling as failure:
            if problem.gaps and any(tile.copies[0] for tile in problem.tiles.tiles):
                reason = f"{failure.reason}; to let a piece stay out, give it :0-1"
                raise NoTiling(reason, failure.certificate) from None
            raise
    if outcome.cost != _attainable(problem, outcome.bound):
        raise Unproved(problem, outcome)
    return outcome


def optimum(problem: Problem) -> Optimum:
    """The problem has costs."""
    best = _proved(problem, _best(table.LEAST_COST, problem))
    assert best.cost is not None
    return Optimum(problem, best.cost, best.tiling)


def count_best(best: Optimum, question: Question) -> Answer:
    """`question` has the optimum's problem, which may now track some pieces."""
    problem, cost = question.problem, best._cost
    if counts_cells(problem) and not cost and not problem.board.optional:
        return count(replace(question, problem=problem.without_gaps()))
    return count(question, table.COUNT_BEST, cost)
