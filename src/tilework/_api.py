"""The public functions. Each reads its arguments, asks one question, and unwraps the answer."""

from collections.abc import Iterable, Iterator
from typing import Any

from tilework.errors import InputError
from tilework.formats.notation.boards import BoardLike, is_table
from tilework.formats.notation.tiles import TileLike
from tilework.geometry.tiling import Tiling
from tilework.numbers import Integer, read_modulus
from tilework.questions import arguments, batch, choices, heatmap, listing, puzzles
from tilework.questions import count as counting
from tilework.questions import recurrence as recurrences
from tilework.questions import sample as sampling
from tilework.questions import sequence as sequences
from tilework.questions import solve as solving
from tilework.questions.arguments import DOMINOES, finite_problem, problem_of, read_symmetry
from tilework.questions.choices import Rules, Valuing
from tilework.questions.count import Question
from tilework.questions.equations import MAX_MATRIX, Strip
from tilework.questions.given import Given
from tilework.questions.optimum import Optimum, optimum, packing
from tilework.questions.trace import Trace
from tilework.questions.transfer import Transfer
from tilework.questions.two_variables import in_two_variables
from tilework.render import views
from tilework.render.picture_files import Scenes


def count(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    rules: Rules = (),
    given: Given = None,
    weights: Valuing = None,
) -> Any:
    """The number of tilings, exactly or modulo `mod`.

    `up_to_symmetry` is True to count mirror images and rotations as one, or "rotation".
    `method` is "auto", "reference", "sweep", "recurrence", "kasteleyn" or "search".
    With `weights` it is their sum: an int when that is whole, and else a Fraction.
    """
    options = read_modulus(mod), read_symmetry(up_to_symmetry), arguments.read_method(method)
    return counting.count(
        Question(finite_problem(board, tiles, rules=rules, given=given, weights=weights), *options)
    ).total


def count_by(
    board: BoardLike,
    tiles: TileLike,
    tile: TileLike,
    *others: TileLike,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
    given: Given = None,
    weights: Valuing = None,
) -> list[Any]:
    """At [k], the number of tilings that use k of `tile`. No list ends in zeros.

    With `others`, the lists nest: at [j][k] are those with j of the first and k of the second.
    """
    problem = choices.tracking(
        finite_problem(board, tiles, rules=rules, given=given, weights=weights), tile, *others
    )
    answer = counting.count(Question(problem, read_modulus(mod), read_symmetry(up_to_symmetry)))
    nested: list[Any] = []
    for index, total in answer.terms.items():
        row, (*outer, last) = nested, problem.counters.tracked_digits(index)
        for digit in outer:
            row += ([] for _ in range(digit + 1 - len(row)))
            row = row[digit]
        row += [0] * (last - len(row)) + [total]
    return nested


def sequence(
    boards: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    terms: Integer,
    start: Integer = 0,
    step: Integer = 1,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
    given: Given = None,
    weights: Valuing = None,
) -> list[Any]:
    """The counts of a family such as "4xN" at N = step * k, for k = start, start + 1, and on."""
    lengths = sequences.lengths_of(terms, start, step)
    problem = problem_of(
        "NxN" if is_table(boards) else boards,
        tiles,
        True,
        batch.longest(boards, lengths),
        rules,
        weights,
        given,
    )
    question = Question(problem, read_modulus(mod), read_symmetry(up_to_symmetry))
    return [answer.total for answer in batch.terms(question, boards, lengths)]


def recurrence(
    strip: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    up_to_symmetry: bool | str = False,
    by: TileLike | None = None,
    rules: Rules = (),
    weights: Valuing = None,
    given: Given = None,
) -> Any:
    """The proved, minimal `Recurrence` of a strip such as "3xN".

    With `by`, it is the generating function with a second variable for the number of those pieces.
    """
    problem, symmetry = (
        problem_of(strip, tiles, True, None, rules, weights, given),
        read_symmetry(up_to_symmetry),
    )
    if by is None:
        return recurrences.recurrence(problem, symmetry)
    if symmetry:
        raise InputError("by and up_to_symmetry cannot be combined in a recurrence")
    return in_two_variables(choices.tracking(problem, by), str(by))


def solve(
    board: BoardLike, tiles: TileLike = DOMINOES, *, rules: Rules = (), given: Given = None
) -> Tiling:
    """One tiling. If there is none, NoTiling says why."""
    return solving.solve(finite_problem(board, tiles, rules=rules, given=given))


def tilings(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    up_to_symmetry: bool | str = False,
    rules: Rules = (),
    given: Given = None,
) -> Iterator[Tiling]:
    """Every tiling once, made as it is asked for."""
    return listing.tilings(
        finite_problem(board, tiles, rules=rules, given=given), read_symmetry(up_to_symmetry)
    )


def sample(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    seed: Integer | None = None,
    rules: Rules = (),
    given: Given = None,
    weights: Valuing = None,
) -> Tiling:
    """A random tiling, exactly as likely as its weight says. With none, it raises NoTiling."""
    return sampling.samples(
        finite_problem(board, tiles, rules=rules, given=given, weights=weights), 1, seed
    )[0]


def probabilities(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    rules: Rules = (),
    given: Given = None,
    weights: Valuing = None,
) -> heatmap.Probabilities:
    """For each placement, the share of the tilings that hold it. With none, it raises NoTiling."""
    return heatmap.probabilities(
        finite_problem(board, tiles, rules=rules, given=given, weights=weights)
    )


def pack(
    board: BoardLike, tiles: TileLike = DOMINOES, *, rules: Rules = (), given: Given = None
) -> Optimum:
    """The most cells that the tiles can cover, with gaps allowed."""
    return optimum(packing(finite_problem(board, tiles, rules=rules, given=given)))


def cheapest(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    costs: Valuing = None,
    rules: Rules = (),
    given: Given = None,
) -> Optimum:
    """The least cost of a tiling. A piece costs 1, or the integer that `costs` gives it."""
    return optimum(choices.costed(finite_problem(board, tiles, rules=rules, given=given), costs))


def hint(
    board: BoardLike, tiles: TileLike = DOMINOES, *, given: Given = None, rules: Rules = ()
) -> Tiling:
    """The given pieces and one more that leads to a tiling. Else NoTiling says what to undo."""
    return puzzles.hint(finite_problem(board, tiles, rules=rules, given=given))


def challenge(
    board: BoardLike,
    tiles: TileLike = DOMINOES,
    *,
    seed: Integer | None = None,
    given: Given = None,
    rules: Rules = (),
) -> Tiling:
    """Pieces with just one completion, of which none can be spared. `solve` takes it as `given`."""
    return puzzles.challenge(finite_problem(board, tiles, rules=rules, given=given), seed)[0]


def transfer(strip: BoardLike, tiles: TileLike = DOMINOES, *, weights: Valuing = None) -> Transfer:
    """A strip's transfer matrix, with its profiles and their coupled equations."""
    return Transfer(Strip(problem_of(strip, tiles, weights=weights), MAX_MATRIX))


def trace(
    board: BoardLike, tiles: TileLike = DOMINOES, *, weights: Valuing = None, given: Given = None
) -> Trace:
    """The broken-profile DP on a small board, cell by cell."""
    return Trace(finite_problem(board, tiles, weights=weights, given=given))


def sheet(tilings: Iterable[Tiling], *, color_by: str | None = None) -> Scenes:
    """A contact sheet of some tilings."""
    return Scenes([views.scene(tiling, color_by) for tiling in views.few_enough(tilings)])
