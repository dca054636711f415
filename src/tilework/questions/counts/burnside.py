"""Counting up to symmetry: the average number of tilings that a symmetry leaves as they are."""

import math
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from tilework.errors import CheckFailed, InputError
from tilework.geometry.problem import Problem
from tilework.geometry.symmetry import Symmetry, conjugacy_classes
from tilework.methods.conditions import LONG

_FEW_SHIFTS = 100


class Part(NamedTuple):
    problem: Problem
    weight: int  # how many symmetries fix as many tilings


def read_symmetry(value: bool | str) -> str | None:
    """None, "rotation" or "all"."""
    if value not in (False, True, None, "rotation"):
        raise InputError(f"up_to_symmetry must be False, True or 'rotation', not {value!r}")
    return "rotation" if value == "rotation" else "all" if value else None


def group_of(problem: Problem, symmetry: str | None) -> list[Symmetry]:
    group = problem.symmetries() if symmetry else []
    rotations = problem.tiles.lattice.rotations
    return [member for member in group if symmetry == "all" or member.motion in rotations]


def parts(problem: Problem, symmetry: str | None) -> list[Part]:
    """One problem for each conjugacy class, the whole problem first."""
    if not symmetry or not problem.board.area:
        return [Part(problem, 1)]
    shifts = math.prod(compress(problem.board.sides, problem.board.wrap))
    if shifts > _FEW_SHIFTS:
        problem.lowering  # noqa: B018  # each is a symmetry, so refuse a huge board now
    classes = conjugacy_classes(group_of(problem, symmetry), problem.board)[1:]
    others = [Part(replace(problem, fixed_by=member), size) for member, size in classes]
    if others and max(problem.board.sides) < LONG:
        problem.lowering  # noqa: B018  # if this is too large, say so before the long count
    return [Part(problem, 1), *others]


def average(
    weights: list[int], counts: list[dict[int, int]], modulus: int | None
) -> dict[int, int]:
    """With a modulus, `counts` are modulo it, and it is a multiple of the group's size."""
    totals = {}
    for index in sorted(set().union(*counts)):
        total = sum(
            weight * terms.get(index, 0) for weight, terms in zip(weights, counts, strict=True)
        )
        totals[index], rest = divmod(total % modulus if modulus else total, sum(weights))
        if rest:
            raise CheckFailed("the counts of symmetric tilings do not add up to whole classes")
    return totals
