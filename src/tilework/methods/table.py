"""The one table of methods.

Each question has rows, which are tried from the top. A row is given a problem only if it has every
trait of that problem. It may still decline, by returning None or by raising OverBudget.
"""

import contextlib
import importlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tilework.errors import InputError, OverBudget
from tilework.geometry.problem import (
    BOX,
    COSTED,
    FLAT,
    GAPS,
    LOWERED,
    RULES,
    SURFACE,
    UNWEIGHTED,
    WEIGHTS,
    Problem,
    Traits,
    in_words,
)
from tilework.methods.conditions import (
    beats_a_sweep,
    has_begun_a_sweep,
    has_few_terms,
    is_dimers,
    is_domino_diamond,
    is_dominoes,
    is_empty,
    is_huge,
    is_large_puzzle,
    is_long,
    is_lozenge_hexagon,
    is_open_strip,
    is_packing,
    is_puzzle,
    is_ring,
    is_tromino_rectangle,
    is_wide,
    is_wrapped_dominoes,
)

NAMES = ("auto", "reference", "sweep", "recurrence", "kasteleyn", "search")  # that a user may give
RECTANGLE, DIAMOND, HOLES = Traits(), Traits({"diamond"}), Traits({"holes"})
WRAP, HEXAGON = Traits({"wrap"}), Traits({"triangles", "picture"})


def always(_: Problem) -> bool:
    return True


def by_name_only(_: Problem) -> bool:
    return False


class Method(NamedTuple):
    name: str
    function: str  # in this package; it is imported only when it is called
    traits: Traits
    needs: Callable[[Problem], bool] = always  # without this it would be wrong
    suits: Callable[[Problem], bool] = always  # without this it would be slow

    def supports(self, problem: Problem) -> bool:
        return problem.traits <= self.traits and self.needs(problem)

    def run(self, problem: Problem, *arguments: object) -> Any:
        """The method's answer, or None if it declines."""
        module, function = self.function.split(".")
        with contextlib.suppress(OverBudget):
            work = getattr(importlib.import_module(f"{__package__}.{module}"), function)
            return work(problem, *arguments)
        return None


Rows = tuple[Method, ...]


def _kasteleyn(suits: Callable[[Problem], bool]) -> Rows:
    return (
        Method("kasteleyn", "kasteleyn.by_product", RECTANGLE, is_dominoes, suits),
        Method("kasteleyn", "kasteleyn.by_diamond_formula", DIAMOND, is_domino_diamond, suits),
        Method("kasteleyn", "kasteleyn.by_wrapped_product", WRAP, is_wrapped_dominoes, suits),
        Method("kasteleyn", "kasteleyn.by_hexagon_formula", HEXAGON, is_lozenge_hexagon, suits),
        Method("kasteleyn", "kasteleyn.by_determinant", SURFACE | WEIGHTS, is_dimers, suits),
    )


# (problem, modulus) -> Route
EMPTY = Method("empty", "counts.of_empty_board", COSTED, is_empty)
COUNT: Rows = (
    EMPTY,
    Method("area", "counts.by_area", LOWERED),
    *_kasteleyn(beats_a_sweep),
    Method("begun sweep", "sweeps.count", LOWERED, suits=has_begun_a_sweep),
    Method("search", "searches.count", UNWEIGHTED, suits=is_large_puzzle),
    Method("long box", "recurrences.count_if_quicker", BOX | {"fixed_by"}, suits=is_long),
    Method("short reference", "counts.by_short_reference", LOWERED),
    *_kasteleyn(always),
    Method("search", "searches.count", UNWEIGHTED, suits=is_puzzle),
    Method("sweep", "sweeps.round_a_ring", BOX - {"copies", "given"} - RULES, is_ring),
    Method("sweep", "sweeps.count_by_points", LOWERED - {"gaps"}, has_few_terms),
    Method("sweep or search", "sweeps.count_or_search", LOWERED),
    Method("sweep", "sweeps.count", LOWERED, suits=by_name_only),
    Method("reference", "counts.by_reference", LOWERED, suits=by_name_only),
    Method("recurrence", "recurrences.count", BOX | {"fixed_by"}, suits=by_name_only),
)
# (problem, modulus, the first route) -> Route; those that share least with others come first
VERIFY: Rows = (
    Method("kasteleyn", "kasteleyn.check_by_product", WRAP, is_dominoes),
    Method("reference", "counts.check_by_reference", LOWERED),
    Method("sweep", "sweeps.check_by_other_kind", LOWERED),
    Method("sweep", "sweeps.check", LOWERED, suits=lambda problem: not is_puzzle(problem)),
    Method("recurrence", "recurrences.count", BOX | {"fixed_by"}, suits=is_long),
    Method("kasteleyn", "kasteleyn.check_by_determinant", SURFACE | WEIGHTS, is_dimers),
    Method("kasteleyn", "kasteleyn.check_by_resultant", RECTANGLE, is_dominoes),
    Method("search", "searches.check", UNWEIGHTED),
)
# (strip, lengths, modulus) -> Route
TERMS: Rows = (
    Method("short reference", "strips.by_short_reference", BOX, is_open_strip),
    Method("long strip", "strips.by_the_quicker", BOX, is_open_strip),
    Method("sweep", "strips.by_sweep", BOX, is_open_strip, by_name_only),
    Method("reference", "strips.by_reference", BOX, is_open_strip, by_name_only),
    Method("recurrence", "strips.by_recurrence", BOX, is_open_strip, by_name_only),
)
# (strip) -> Recurrence
RECURRENCE: Rows = (
    Method("reference", "recurrences.by_reference", BOX, is_open_strip),
    Method("sweep", "recurrences.by_sweep", BOX, is_open_strip),
)
# (problem) -> Tiling or Obstruction
AREA = Method("area", "conditions.wrong_area", COSTED)
TROMINOES = Method("trominoes", "constructions.by_trominoes", HOLES, is_tromino_rectangle)
REPETITION = Method("repetition", "constructions.by_repetition", Traits({"wrap", "cubes"}))
SHORT_SEARCH = Method("short search", "tilings.by_short_search", UNWEIGHTED)
SOLVE: Rows = (
    AREA,
    TROMINOES,
    REPETITION,
    Method("plain proof", "tilings.by_plain_proof", UNWEIGHTED),
    SHORT_SEARCH,
    Method("parts", "tilings.by_parts", UNWEIGHTED),
    Method("matching", "tilings.by_matching", SURFACE | {"cubes"}),
    Method("weights", "tilings.by_weights", UNWEIGHTED),
    Method("narrowest", "tilings.by_narrowest", UNWEIGHTED),
    Method("beam", "tilings.by_beam", UNWEIGHTED, suits=is_puzzle),
    Method(
        "short sweep", "samples.one_by_short_sweep", UNWEIGHTED, suits=lambda p: not is_puzzle(p)
    ),
    Method("search", "tilings.by_plain_search", UNWEIGHTED),
    Method("sat", "samples.one_by_sat_or_sweep", UNWEIGHTED),
)
# (problem, the moves of one tiling) -> the moves of every tiling
LIST: Rows = (
    Method("matching", "tilings.list_by_matching", SURFACE | {"cubes"}),
    Method("compiled search", "tilings.list_by_kernel", UNWEIGHTED, suits=is_puzzle),
    Method("search", "tilings.list_by_plain_search", UNWEIGHTED),
)
# (problem, generators) -> a tiling for each
SAMPLE: Rows = (
    Method("shuffling", "dimer_samples.by_shuffling", DIAMOND | WEIGHTS, is_domino_diamond),
    Method(
        "coupling",
        "dimer_samples.by_coupling",
        FLAT | WEIGHTS | {"triangles", "given"},
        is_dimers,
        is_wide,
    ),
    Method("inverse", "dimer_samples.by_inverse", SURFACE | WEIGHTS, is_dimers, is_wide),
    Method("list", "samples.by_list", UNWEIGHTED, suits=is_puzzle),
    Method("sweep", "samples.by_sweep", LOWERED),
)
# (problem) -> the tilings that hold each move, and then all tilings
HEATMAP: Rows = (
    Method("inverse", "dimer_samples.uses_by_inverse", SURFACE | WEIGHTS, is_dimers, is_wide),
    Method("list", "samples.uses_by_list", UNWEIGHTED, suits=is_puzzle),
    Method("sweep", "samples.uses_by_sweep", LOWERED),
)
# (problem) -> Best or Obstruction
BEST: Rows = (
    AREA,
    Method("filling", "optima.by_filling", SURFACE | GAPS | {"cubes", "costs"}, is_packing),
    Method("matching", "optima.by_matching", SURFACE | GAPS | {"cubes", "costs"}, is_packing),
    Method("reference", "optima.by_reference", COSTED - {"weights"}),
    Method("sweep or solver", "optima.by_sweep_or_solver", COSTED - {"weights"}),
)
# The same, but with no tiling
LEAST_COST: Rows = (
    AREA,
    Method("period", "optima.by_period", BOX - WEIGHTS | {"costs"}, suits=is_huge),
)
# (problem, the least cost, modulus) -> Route
COUNT_BEST: Rows = (
    Method("reference", "optima.count_by_reference", COSTED - {"weights"}),
    Method("sweep", "optima.count_by_sweep", COSTED - {"weights"}),
)


def candidates(rows: Rows, problem: Problem, name: str = "auto") -> Iterator[Method]:
    """The rows to try: those that suit the problem, or those of one name."""
    for row in rows:
        if row.supports(problem) and (row.suits(problem) if name == "auto" else row.name == name):
            yield row


def answer(rows: Rows, problem: Problem, *arguments: object, name: str = "auto") -> Any:
    """The answer of the first row that gives one."""
    for row in candidates(rows, problem, name):
        if (found := row.run(problem, *arguments)) is not None:
            return found
    raise refusal(rows, problem, name)


def attempt(row: Method, problem: Problem, *arguments: object) -> Any:
    return row.run(problem, *arguments) if row.supports(problem) else None


def refusal(rows: Rows, problem: Problem, name: str) -> InputError:
    named = [row for row in rows if name in ("auto", row.name)]
    others = min((problem.traits - row.traits for row in named), key=len)
    subject = "this question" if name == "auto" else f"the method {name}"
    if others:
        return InputError(f"{subject} cannot be combined with {in_words(others)}")
    return InputError(f"{subject} is not for the tiles {problem.tiles}")
