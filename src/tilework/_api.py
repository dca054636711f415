"""The public functions. Each reads its arguments, asks one question, and unwraps the answer."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from tilework.arithmetic.recurrence import Recurrence
from tilework.formats.boards import BoardLike
from tilework.formats.tiles import TileLike
from tilework.geometry.tiling import Placement, Tiling
from tilework.numbers import Integer, read_modulus
from tilework.questions import arguments, choices, heatmap, listing
from tilework.questions import count as counting
from tilework.questions import recurrence as recurrences
from tilework.questions import sample as sampling
from tilework.questions import sequence as sequences
from tilework.questions import solve as solving
from tilework.questions.arguments import finite_problem, problem_of, read_symmetry
from tilework.questions.choices import Rules, Valuing
from tilework.questions.count import Question
from tilework.questions.optimum import Optimum, optimum, packing


def count(
    board: BoardLike,
    tiles: TileLike = "domino",
    *,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    rules: Rules = (),
    weights: Valuing = None,
) -> Any:
    """The number of tilings, exactly or modulo `mod`.

    `up_to_symmetry` is True to count mirror images and rotations as one, or "rotation".
    `method` is "auto", "reference", "sweep", "recurrence", "kasteleyn" or "search".
    With `weights` it is their sum: an int when that is whole, and else a Fraction.
    """
    options = read_modulus(mod), read_symmetry(up_to_symmetry), arguments.read_method(method)
    return counting.count(
        Question(finite_problem(board, tiles, rules=rules, weights=weights), *options)
    ).counts[0]


def count_by(
    board: BoardLike,
    tiles: TileLike,
    tile: TileLike,
    *others: TileLike,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
    weights: Valuing = None,
) -> list[Any]:
    """At [k], the number of tilings that use k of `tile`. No list ends in zeros.

    With `others`, the lists nest: at [j][k] are those with j of the first and k of the second.
    """
    problem = choices.tracking(
        finite_problem(board, tiles, rules=rules, weights=weights), tile, *others
    )
    answer = counting.count(Question(problem, read_modulus(mod), read_symmetry(up_to_symmetry)))
    return _nested(answer.counts, problem.counters.radices)


def _nested(counts: list[Any], radices: list[int]) -> list[Any]:
    size = math.prod(radices[1:])
    rows: list[Any] = list(counts)
    if radices[1:]:
        rows = [_nested(counts[at : at + size], radices[1:]) for at in range(0, len(counts), size)]
    while rows and not rows[-1]:
        rows.pop()
    return rows


def sequence(
    boards: BoardLike,
    tiles: TileLike = "domino",
    *,
    terms: Integer,
    start: Integer = 0,
    step: Integer = 1,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
    weights: Valuing = None,
) -> list[Any]:
    """The counts of a family such as "4xN" at N = step * k, for k = start, start + 1, and on."""
    lengths = sequences.lengths_of(terms, start, step)
    problem = problem_of(boards, tiles, True, max(lengths[-1:], default=0), rules, weights)
    question = Question(problem, read_modulus(mod), read_symmetry(up_to_symmetry))
    return [answer.counts[0] for answer in sequences.sequence(question, lengths)]


def recurrence(
    strip: BoardLike, tiles: TileLike = "domino", *, rules: Rules = (), weights: Valuing = None
) -> Recurrence:
    """The proved, minimal recurrence of a strip such as "3xN"."""
    return recurrences.recurrence(problem_of(strip, tiles, rules=rules, weights=weights))


def solve(board: BoardLike, tiles: TileLike = "domino", *, rules: Rules = ()) -> Tiling:
    """One tiling. If there is none, NoTiling says why."""
    return solving.solve(finite_problem(board, tiles, rules=rules))


def tilings(
    board: BoardLike,
    tiles: TileLike = "domino",
    *,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
) -> Iterator[Tiling]:
    """Every tiling once, made as it is asked for."""
    return listing.tilings(finite_problem(board, tiles, rules=rules), read_symmetry(up_to_symmetry))


def sample(
    board: BoardLike,
    tiles: TileLike = "domino",
    *,
    seed: Integer | None = None,
    rules: Rules = (),
    weights: Valuing = None,
) -> Tiling:
    """A random tiling, exactly as likely as its weight says. With none, it raises NoTiling."""
    return sampling.samples(finite_problem(board, tiles, rules=rules, weights=weights), 1, seed)[0]


def probabilities(
    board: BoardLike, tiles: TileLike = "domino", *, rules: Rules = (), weights: Valuing = None
) -> Mapping[Placement, Fraction]:
    """For each placement, the share of the tilings that hold it. With none, it raises NoTiling."""
    return heatmap.probabilities(finite_problem(board, tiles, rules=rules, weights=weights))


def pack(board: BoardLike, tiles: TileLike = "domino", *, rules: Rules = ()) -> Optimum:
    """The most cells that the tiles can cover, with gaps allowed."""
    return optimum(packing(finite_problem(board, tiles, rules=rules)))


def cheapest(
    board: BoardLike, tiles: TileLike = "domino", *, costs: Valuing = None, rules: Rules = ()
) -> Optimum:
    """The least cost of a tiling. A piece costs 1, or the integer that `costs` gives it."""
    return optimum(choices.costed(finite_problem(board, tiles, rules=rules), costs))
