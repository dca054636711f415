"""Checking how a problem is stated, which no engine can do, as all are given the same."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from tilework.arithmetic.digits import divided
from tilework.errors import OverBudget
from tilework.geometry.board import named
from tilework.geometry.outlines import Outline
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import all_placements
from tilework.geometry.traits import Trait
from tilework.methods.candidate import Part
from tilework.numbers import Number
from tilework.questions.counts import definitions
from tilework.questions.counts.definitions import Totals
from tilework.questions.counts.verify import Verdict, disagreement

_STEPS, _SMALL_STEPS = 20_000, 3000
_ENUMERATED_AREA, _LISTED_PLACEMENTS = 64, 50_000


def checked(
    problem: Problem,
    modulus: int | None,
    counts: Mapping[int, Number],
    verdict: Verdict | None,
    count: Callable[[Problem], Mapping[int, Number]],
) -> Verdict | None:
    """The verdict on some counts, once the definitions have been held against them.

    Where the board is too large for that, they are held against `count` on small boards.
    """
    slowness = 5 if Trait.EDGES in problem.traits else 1  # since marks are compared side by side
    slowness *= 10 if problem.pipes else 1  # where nearly every cover fails the rule
    if problem.board.area <= _ENUMERATED_AREA:
        with contextlib.suppress(OverBudget):
            _compare(problem, modulus, counts, definitions.totals(problem, _STEPS // slowness))
            return Verdict(
                f"{verdict.route}, and the definitions" if verdict else "the definitions"
            )
    if not verdict:
        return None
    shared = list(verdict.unchecked)
    if Part.PLACEMENTS in shared:
        stated = {Trait.RULES: "the items for rules", Trait.EDGES: "the items for marks"}
        stated[Trait.OPTIONAL] = "the moves that leave a cell empty"
        stated |= {Trait.GIVEN: "the given pieces", Trait.COPIES: "the limits on copies"}
        shared += [words for trait, words in stated.items() if trait in problem.traits]
        if problem.board.area * len(problem.tiles.shapes) <= _LISTED_PLACEMENTS:
            _compare_placements(replace(problem, given=()))
            shared.remove(Part.PLACEMENTS)
    shared += ["the scaling of the weights"] if problem.weights else []
    if problem.weights or {Part.PLACEMENTS, Part.SCHEDULES} & set(verdict.unchecked):
        for has_gaps in (False, True):
            with contextlib.suppress(OverBudget):
                for small in _small_boards(problem, has_gaps):
                    expected = definitions.totals(small, _SMALL_STEPS // slowness)
                    _compare(small, None, count(small), expected)
    return verdict._replace(unchecked=tuple(shared))


def _compare(
    problem: Problem, modulus: int | None, counts: Mapping[int, Number], expected: Totals
) -> None:
    by_digits = {problem.counters.tracked_digits(at): total for at, total in counts.items()}
    for kinds in {*expected, *by_digits}:
        total: Number = expected.get(kinds, 0)
        if modulus:
            total = divided(total.numerator, total.denominator, 1, modulus) % modulus
        if total != by_digits.get(kinds, 0):
            raise disagreement(f"the count on {problem.board.description} is not its definition's")


def _compare_placements(problem: Problem) -> None:
    if set(all_placements(problem.placements)) != set(definitions.placements(problem).values()):
        raise disagreement("the list of placements is not its definition's")


def _small_boards(problem: Problem, has_gaps: bool) -> Iterator[Problem]:
    """The problem on ever larger boxes. With gaps, there are tilings even where few tiles fit."""
    sides, tiles = problem.board.sides, problem.tiles
    if has_gaps:
        free = tuple(replace(tile, copies=(0, tile.copies[1])) for tile in tiles.tiles)
        tiles = replace(tiles, tiles=free)
    weights = None if Trait.FUNCTION in problem.traits else problem.weights
    sizes = {
        tuple(min(side, most + (axis < longer)) for axis, side in enumerate(sides))
        for most, longer in itertools.product(range(2, 7), range(len(sides)))
    }
    for size in sorted(sizes):
        board = named(Outline("box", size, tiles.lattice))
        board = replace(board, wrap=problem.board.wrap, twist=problem.board.twist)
        if board.area > _ENUMERATED_AREA:
            return
        if has_gaps:
            board = board.with_optional(list(map(tuple, np.argwhere(board.mask).tolist())))
        yield replace(problem, board=board, tiles=tiles, weights=weights, given=())
