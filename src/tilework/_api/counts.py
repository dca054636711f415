"""The public calls that count. Each describes a problem, and unwraps one question's answer."""

from typing import Any, Unpack, overload

from tilework.arithmetic.recurrence import Recurrence
from tilework.errors import InputError, LimitError
from tilework.formats.boards import BoardLike
from tilework.formats.notation.boards import is_table
from tilework.formats.notation.tiles import TileLike
from tilework.methods.candidate import Estimate
from tilework.numbers import Integer, Number
from tilework.questions.counts import batch
from tilework.questions.counts import count as counting
from tilework.questions.counts import recurrence as recurrences
from tilework.questions.counts import sequence as sequences
from tilework.questions.counts.burnside import read_symmetry
from tilework.questions.counts.count import Question
from tilework.questions.counts.two_variables import TwoVariables, in_two_variables
from tilework.questions.counts.verify import UNVERIFIED
from tilework.questions.posing import choices
from tilework.questions.posing.choices import Valuing
from tilework.questions.posing.description import Description, Keywords, Tiles
from tilework.runtime.limits import one_call

Nested = list["Number | Nested"]


def _checked(question: Question, answer: counting.Answer) -> counting.Answer:
    if question.verify and not answer.verdict:
        raise LimitError(f"the count is not verified: {UNVERIFIED}", "leave out {verify}")
    return answer


class _Counting(Keywords, total=False):
    mod: Integer | None
    up_to_symmetry: bool | str
    method: str
    verify: bool


@overload
def count(board: BoardLike, tiles: Tiles = None, **options: Unpack[_Counting]) -> int: ...
@overload
def count(
    board: BoardLike, tiles: Tiles = None, *, weights: Valuing, **options: Unpack[_Counting]
) -> Number: ...
@one_call()
def count(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    verify: bool = False,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> Number:
    """The number of tilings, exactly or modulo `mod`.

    `up_to_symmetry` is True to count mirror images and rotations as one, or "rotation".
    `method` is "auto", "reference", "sweep", "recurrence", "kasteleyn" or "search".
    With `verify` it counts again by another route, and raises CheckFailed on a difference.
    With `weights` it is their sum: an int when that is whole, and else a Fraction.
    """
    problem = Description.of(tiles, options, weights=weights).finite(board)
    question = Question.of(problem, mod, up_to_symmetry, method, verify)
    return _checked(question, counting.count(question)).total


@one_call()
def estimate(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> Estimate:
    """The `method` that `count` would take, with its `seconds` and `bytes` if they are known."""
    question = Question.of(
        Description.of(tiles, options, weights=weights).finite(board), mod, up_to_symmetry, method
    )
    return counting.in_all(counting.estimates(question))


@overload
def count_by(
    board: BoardLike, tiles: Tiles, tile: TileLike, **options: Unpack[_Counting]
) -> list[int]: ...
@overload
def count_by(
    board: BoardLike,
    tiles: Tiles,
    tile: TileLike,
    *others: TileLike,
    weights: Valuing = None,
    **options: Unpack[_Counting],
) -> Nested: ...
@one_call()
def count_by(
    board: BoardLike,
    tiles: Tiles,
    tile: TileLike,
    *others: TileLike,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    verify: bool = False,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> list[int] | Nested:
    """At [k], the number of tilings that use k of `tile`. No list ends in zeros.

    With `others`, the lists nest: at [j][k] are those with j of the first and k of the second.
    """
    problem = choices.tracking(
        Description.of(tiles, options, weights=weights).finite(board), tile, *others
    )
    question, nested = Question.of(problem, mod, up_to_symmetry, method, verify), list[Any]()
    for index, total in _checked(question, counting.count(question)).terms.items():
        row, (*outer, last) = nested, problem.counters.tracked_digits(index)
        for digit in outer:
            row += ([] for _ in range(digit + 1 - len(row)))
            row = row[digit]
        row += [0] * (last - len(row)) + [total]
    return nested


@one_call()
def sequence(
    boards: BoardLike,
    tiles: Tiles = None,
    *,
    terms: Integer,
    start: Integer = 0,
    step: Integer = 1,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    verify: bool = False,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> list[Number]:
    """The counts of a family such as "4xN" at N = step * k, for k = start, start + 1, and on."""
    lengths = sequences.lengths_of(terms, start, step)
    described = Description.of(tiles, options, weights=weights)
    problem = described.family(
        "NxN" if is_table(boards) else boards, batch.longest(boards, lengths)
    )
    question = Question.of(problem, mod, up_to_symmetry, method, verify)
    return [_checked(question, one).total for one in batch.terms(question, boards, lengths)]


class _Recurring(Keywords, total=False):
    up_to_symmetry: bool | str
    weights: Valuing


@overload
def recurrence(
    strip: BoardLike, tiles: Tiles = None, *, by: None = None, **options: Unpack[_Recurring]
) -> Recurrence: ...
@overload
def recurrence(
    strip: BoardLike, tiles: Tiles = None, *, by: TileLike, **options: Unpack[_Recurring]
) -> TwoVariables: ...
@one_call()
def recurrence(
    strip: BoardLike,
    tiles: Tiles = None,
    *,
    up_to_symmetry: bool | str = False,
    by: TileLike | None = None,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> Recurrence | TwoVariables:
    """The proved, minimal `Recurrence` of a strip such as "3xN".

    With `by`, it is the generating function with a second variable for the number of those pieces.
    """
    problem = Description.of(tiles, options, weights=weights).family(strip)
    if by is None:
        return recurrences.recurrence(problem, read_symmetry(up_to_symmetry))
    if up_to_symmetry:
        raise InputError("by and up_to_symmetry cannot be combined in a recurrence")
    return in_two_variables(choices.tracking(problem, by), str(by))
