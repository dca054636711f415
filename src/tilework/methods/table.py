"""The one table of methods: for each question, the rows that `choose.py` picks from."""

import functools
import importlib
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tilework.arithmetic.recurrence import Recurrence
from tilework.arrays import I64
from tilework.engines.obstruction import Obstruction
from tilework.geometry import traits
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.geometry.traits import (
    BOX,
    COSTED,
    LOWERED,
    PIPES,
    RULES,
    UNWEIGHTED,
    WEIGHTS,
    Trait,
    Traits,
)
from tilework.methods import conditions as when
from tilework.methods import counts
from tilework.methods.candidate import Answer, Ask, Candidate, Counts, Estimate
from tilework.methods.choose import AUTO, Row, Rows


class _Later:
    """A module that is imported on first use, so that a question loads only its own engines."""

    def __init__(self, name: str) -> None:
        self._name = f"{__package__}.{name}"

    def __getattr__(self, function: str) -> Callable[..., Any]:
        call = functools.partial(_call, self._name, function)
        return vars(self).setdefault(function, call)  # type: ignore[no-any-return]


def _call(module: str, function: str, ask: Ask) -> Any:
    return getattr(importlib.import_module(module), function)(ask)


if TYPE_CHECKING:
    from tilework.engines.chain.mixing import Stretch

    from . import constructions, dimer_samples, kasteleyn, listings, optima, recurrences, samples
    from . import chains, mark_proofs, pipes, searches, strips, sweeps, tilings  # isort: skip
else:
    constructions, dimer_samples = _Later("constructions"), _Later("dimer_samples")
    kasteleyn, listings, optima = _Later("kasteleyn"), _Later("listings"), _Later("optima")
    recurrences, samples, searches = _Later("recurrences"), _Later("samples"), _Later("searches")
    chains, mark_proofs, pipes = _Later("chains"), _Later("mark_proofs"), _Later("pipes")
    strips, sweeps, tilings = _Later("strips"), _Later("sweeps"), _Later("tilings")


def tried(
    name: str, work: Callable[[Ask], Answer | None], traits: Traits = UNWEIGHTED, **more: Any
) -> Row[Answer]:
    """The row of a method that has no estimate, and is simply tried."""
    figures = Estimate(name, seconds=None, bytes=None)
    return Row(name, lambda ask: Candidate(figures, lambda: work(ask)), traits, **more)


NAMES = (AUTO, "reference", "sweep", "recurrence", "kasteleyn", "search")  # that a user may give
RECTANGLE, DIAMOND, WRAP = Traits(), Traits({Trait.DIAMOND}), Traits({Trait.WRAP})
HOLED, PACKED = Traits({Trait.HOLES}), traits.GAPS | {Trait.COSTS}
HEXAGON, DIMERS = Traits({Trait.TRIANGLES, Trait.PICTURE}), traits.SURFACE | WEIGHTS
SUMMED, STRIP = LOWERED | PIPES, BOX | PIPES  # for sums over a schedule, whose terms may cancel
MATCHED, LONG_BOX = traits.SURFACE | traits.TWISTS | {Trait.CUBES}, STRIP | {Trait.SYMMETRY}
RING, OPTIMUM = BOX - RULES - {Trait.COPIES, Trait.GIVEN, Trait.TWIST}, COSTED - {Trait.WEIGHTS}
UNRULED = UNWEIGHTED - RULES | {Trait.EDGES}
Offer = Callable[[Ask], Candidate[Iterable[int]] | None]
COUPLED = traits.FLAT | WEIGHTS | {Trait.TRIANGLES, Trait.GIVEN}
_LONG: dict[str, Any] = {"traits": LONG_BOX, "suits": when.is_long}
_PIPED: dict[str, Any] = {"traits": UNWEIGHTED | PIPES, "needs": when.has_pipes}
_PLAIN: dict[str, Any] = {"traits": SUMMED, "suits": when.suits_the_reference}
_SWEPT = ("sweep", "sweep-pass", "exact-half", "halves")


def _kasteleyn(suits: Callable[[Ask], bool]) -> Rows[Counts]:
    formulas = (
        (kasteleyn.by_product, RECTANGLE, when.is_dominoes),
        (kasteleyn.by_diamond_formula, DIAMOND, when.is_domino_diamond),
        (kasteleyn.by_wrapped_product, WRAP, when.is_wrapped_dominoes),
        (kasteleyn.by_hexagon_formula, HEXAGON, when.is_lozenge_hexagon),
    )
    return (
        *(Row("kasteleyn", *formula, suits, is_formula=True) for formula in formulas),
        Row("kasteleyn", kasteleyn.by_determinant, DIMERS, when.is_dimers, suits, ("determinant",)),
    )


def _searches(suits: Callable[[Ask], bool], asked_above: float = 0.15) -> Rows[Counts]:
    offers = searches.at_first_cell, searches.at_fewest_choices
    more: dict[str, Any] = {"suits": suits, "asked_above": asked_above, "head_start": lambda _: 1}
    return [Row("search", offer, UNWEIGHTED, **more) for offer in offers]


def _strip(
    name: str, offer: Offer, suits: Callable[[Ask], bool], traits: Traits = STRIP, **more: Any
) -> Row[Iterable[int]]:
    return Row(name, offer, traits, when.is_open_strip, suits, **more)


def _dimers(
    name: str, work: Callable[[Ask], Answer | None], traits: Traits, suits: Callable[[Ask], bool]
) -> Row[Answer]:
    return tried(name, work, traits, needs=when.is_dimers, suits=suits)


EMPTY: Rows[Counts] = (Row("empty", counts.of_empty_board, COSTED | PIPES, when.is_empty),)
COUNT: Rows[Counts] = (
    Row("area", counts.by_area, SUMMED),
    *_kasteleyn(when.beats_a_sweep),
    Row("kasteleyn", kasteleyn.by_tile, DIMERS | {Trait.TRACKED}, when.tracks_dimers, when.is_wide),
    Row("search", listings.one_by_one, UNWEIGHTED, when.has_many_terms, when.is_puzzle),
    Row("reference", counts.by_reference, SUMMED, when.has_too_many_terms),
    *_searches(when.is_large_puzzle),
    Row("sweep", searches.by_listing, UNWEIGHTED, when.has_fitted_list, asked_above=0.15),
    Row("recurrence", recurrences.by_jumps, **_LONG),
    Row("recurrence", recurrences.by_short_reference, **_LONG),
    Row("short reference", counts.by_short_reference, **_PLAIN),
    *_kasteleyn(when.rivals_a_sweep),
    *_searches(when.is_puzzle),
    Row("sweep", sweeps.round_a_ring, RING, when.is_ring, saves=("ring",)),
    Row("sweep", sweeps.at_points, SUMMED - {Trait.GAPS}, when.has_few_terms, saves=("points",)),
    Row("sweep", sweeps.count, SUMMED, saves=_SWEPT, head_start=when.lead_over_search),
    Row("recurrence", recurrences.by_sweep, **_LONG, saves=("law",), challenges="sweep"),
    *_searches(when.is_searchable, asked_above=5),
    Row("search", searches.at_first_cell, UNWEIGHTED, suits=when.never, saves=("search",)),
    Row("search", searches.at_fewest_choices, UNWEIGHTED, suits=when.never, saves=("narrowest",)),
    Row("search", searches.in_python, UNWEIGHTED, suits=when.never),
    Row("reference", counts.by_reference, SUMMED, suits=when.never),
)

# Those that share least with others come first.
VERIFY: Rows[Counts] = (
    Row("kasteleyn", kasteleyn.check_by_product, WRAP, when.is_dominoes),
    Row("reference", counts.check_by_reference, SUMMED),
    Row("sweep", sweeps.check_by_other_kind, SUMMED),
    Row("sweep", sweeps.check, SUMMED, suits=lambda ask: not when.is_puzzle(ask)),
    Row("recurrence", recurrences.by_jumps, **_LONG),
    Row("recurrence", recurrences.by_short_reference, **_LONG),
    Row("recurrence", recurrences.check_by_sweep, **_LONG),
    Row("kasteleyn", kasteleyn.check_by_determinant, DIMERS, when.is_dimers),
    Row("kasteleyn", kasteleyn.check_by_resultant, RECTANGLE, when.is_dominoes),
    Row("search", searches.check, UNWEIGHTED),
)

# Many terms of a strip at once. If no row suits, each board is counted by itself.
TERMS: Rows[Iterable[int]] = (
    _strip("short reference", strips.by_short_reference, when.shares_work),
    _strip("recurrence", strips.by_plain_recurrence, when.shares_work),
    _strip("shorter", strips.by_recurrence_if_shorter, when.shares_a_sweep),
    _strip("sweep", strips.by_sweep, when.shares_a_sweep),
    _strip("recurrence", strips.by_recurrence, when.shares_work, asked_above=math.inf),
    _strip("reference", strips.by_reference, when.never, BOX),
)
RECURRENCE: Rows[Recurrence] = (
    tried("reference", recurrences.of_strip_by_reference, STRIP, needs=when.is_open_strip),
    tried("sweep", recurrences.of_strip_by_sweep, STRIP, needs=when.is_open_strip),
)
LONG_SERIES: "Rows[recurrences.LongSeries]" = (
    tried("reference", recurrences.series_by_reference, LONG_BOX),
    tried("sweep", recurrences.series_by_sweep, LONG_BOX),
)

AREA: Row[Obstruction] = tried("area", lambda ask: when.wrong_area(ask.problem), COSTED)
TROMINOES = tried("trominoes", constructions.by_trominoes, HOLED, needs=when.is_tromino_rectangle)
REPETITION = tried("repetition", constructions.by_repetition, Traits({Trait.WRAP, Trait.CUBES}))
PLAIN_SEARCH = tried("search", tilings.by_plain_search)
WEIGHING = tried("weights", tilings.by_weights, head_start=lambda _: 0.1)
# One tiling, or a proof that there is none. `solving.py` simplifies the problem between the two.
SOLVE_AT_ONCE: Rows[Tiling | Obstruction] = (
    AREA,
    TROMINOES,
    REPETITION,
    tried("proof", mark_proofs.by_colours, needs=when.has_colours),
    tried("proof", mark_proofs.by_edges, needs=when.has_edges),
    tried("proof", tilings.by_plain_proof),
    tried("proof", pipes.by_proof, **_PIPED),
)
# No estimate is to be had for these. So each ends within a moment, or the later ones race it.
SOLVE: Rows[Tiling | Obstruction] = (
    tried("chain", chains.one_tiling, suits=when.has_start, head_start=when.lead_of_the_chain),
    tried("search", tilings.by_short_search),
    tried("proof", tilings.by_parts),
    tried("matching", tilings.by_matching, MATCHED),
    tried("search", tilings.by_one_tile, suits=when.has_many_pieces),
    tried("proof", tilings.by_colouring),
    tried("sweep", tilings.by_sweep, suits=when.is_narrow_floor, head_start=lambda _: 0.3),
    tried("narrowest", tilings.by_narrowest, head_start=lambda _: 0.2),
    WEIGHING,
    tried("sat", tilings.by_sat, head_start=lambda _: 0.2),
    tried("sweep", tilings.by_sweep, suits=when.is_swept_puzzle),
    tried("sat", pipes.one_by_sat, **_PIPED, head_start=lambda _: 1),
    tried("sweep", pipes.one_by_sweep, **_PIPED),
)

# The moves of every tiling, in batches and in an order that is always the same.
LIST: Rows[Iterator[I64]] = (
    tried("search", listings.by_quick_search, suits=when.is_puzzle),
    tried("sweep", listings.by_sweep, suits=when.is_narrow),
    tried("matching", listings.by_matching, MATCHED),
    tried("search", listings.by_kernel, suits=when.is_puzzle),
    tried("search", listings.by_dense_search),
    tried("sweep", listings.by_sweep, suits=when.is_squat),
    tried("search", listings.by_quick_search, suits=when.is_searchable),
    tried("search", listings.by_plain_search),
    tried("reference", pipes.all_by_reference, **_PIPED, suits=when.is_strip_of_pipes),
    tried("sat", pipes.all_by_sat, **_PIPED),
)
# The same, for only a few. Where these decline, they are listed.
FEW: Rows[list[list[int]]] = (
    tried("search", listings.few, UNRULED, suits=when.is_puzzle),
    tried("search", listings.few_in_python, UNWEIGHTED),
    tried("sat", pipes.few_by_sat, **_PIPED),
)

# Whether some pieces have a completion without another. Where this declines, they are listed.
AVOIDING: "Rows[listings.Avoiding]" = (
    tried("sat", listings.avoiding_by_sat, suits=when.has_many_pieces),
    tried("sat", pipes.avoiding_by_sat, **_PIPED),
)
# A tiling for each generator. None is raced, so that a seed repeats.
SHUFFLING = tried(
    "shuffling", dimer_samples.by_shuffling, DIAMOND | WEIGHTS, needs=when.is_domino_diamond
)
SAMPLE: Rows[list[Tiling]] = (
    SHUFFLING,
    _dimers("coupling", dimer_samples.by_coupling, COUPLED, when.suits_coupling),
    _dimers("inverse", dimer_samples.by_inverse, DIMERS, when.is_past_a_walk_back),
    tried("list", samples.by_list, suits=searches.beats_a_list),
    tried("reference", samples.by_reference, **_PLAIN),
    tried("sweep", samples.by_sweep, SUMMED),
    tried("search", samples.by_list, suits=when.is_puzzle),
)
# The weight of the tilings that hold each move, and then of all tilings.
HEATMAP: Rows[list[int]] = (
    _dimers("inverse", dimer_samples.uses_by_inverse, DIMERS, when.is_past_the_reference),
    tried("list", samples.uses_by_list, suits=searches.beats_a_list),
    tried("reference", samples.uses_by_reference, **_PLAIN),
    tried("sweep", samples.uses_by_sweep, SUMMED),
    tried("search", samples.uses_by_list, suits=when.is_puzzle),
)


def _quick(rows: Rows[Answer], **areas: int) -> Rows[Answer]:
    """Those of these names, each for boards up to an area. Time is not used, so a seed repeats."""

    def suits(row: Row[Answer], ask: Ask) -> bool:
        return ask.problem.board.area <= areas[row.name] and row.suits(ask)

    return [replace(row, suits=functools.partial(suits, row)) for row in rows if row.name in areas]


_QUICK_AREAS = {"coupling": 40_000, "inverse": 4000, "list": 1000, "reference": 2000}
# The same two, where nearly right will do.
APPROX_SAMPLE: Rows[list[Tiling]] = (
    SHUFFLING,
    *_quick(SAMPLE, **_QUICK_AREAS),
    tried("sweep", samples.by_quick_sweep, LOWERED, suits=when.is_narrow),
    tried("chain", chains.samples, LOWERED, walks=True),
    *SAMPLE,
)
APPROX_HEATMAP: "Rows[list[int] | Iterator[Stretch]]" = (
    *_quick(HEATMAP, **_QUICK_AREAS),
    tried("sweep", samples.uses_by_quick_sweep, LOWERED, suits=when.is_narrow),
    tried("chain", chains.stretches, LOWERED, walks=True),
    *HEATMAP,
)
_SHUFFLED = (
    tried("sweep", samples.by_sweep, SUMMED, needs=when.has_pipes, suits=when.is_strip_of_pipes),
    tried("shuffle", pipes.any_by_sat, **_PIPED),
    tried("shuffle", chains.any_samples, UNWEIGHTED, walks=True),
)
# The truest sample that is quick, which at worst only looks random.
QUICK_SAMPLE = (*APPROX_SAMPLE[: -len(SAMPLE)], *_SHUFFLED, *SAMPLE)
# Where any random tiling will do.
ANY_SAMPLE = (
    tried("search", samples.by_shuffled_search, UNRULED, suits=when.is_puzzle),
    *APPROX_SAMPLE[: -len(SAMPLE) - 1],
    *_SHUFFLED,
)


def _filling(row: Row[object], fill: "Callable[[Ask], optima.Best | None]") -> "Row[optima.Best]":
    """No packing beats a tiling, where one is quick to build."""

    def can_fill(problem: Problem) -> bool:
        full = problem.without_gaps()
        return problem.gaps and row.supports(full) and not when.wrong_area(full)

    return tried(row.name, fill, row.traits | {Trait.GAPS, Trait.COSTS}, needs=can_fill)


BEST: "Rows[optima.Best | Obstruction]" = (
    AREA,
    _filling(TROMINOES, optima.by_trominoes),
    _filling(REPETITION, optima.by_repetition),
    tried("matching", optima.by_matching, MATCHED | PACKED, needs=when.is_packing),
    tried("reference", optima.by_reference, OPTIMUM),
    tried("flow", optima.by_flow, OPTIMUM - RULES, needs=when.is_dimers),
    tried("solver", optima.by_solver, OPTIMUM, suits=when.has_large_tiles, head_start=lambda _: 0),
    tried("sweep", optima.by_sweep, OPTIMUM, head_start=when.lead_over_solver),
    tried("solver", optima.by_solver, OPTIMUM),
)
# The same, but perhaps with no tiling.
LEAST_COST = (
    AREA,
    tried("period", optima.by_period, BOX - WEIGHTS | {Trait.COSTS}, suits=when.is_huge),
    *BEST[1:],
)
COUNT_BEST: Rows[Counts] = (
    Row("reference", optima.count_by_reference, OPTIMUM),
    Row("sweep", optima.count_by_sweep, OPTIMUM),
)
