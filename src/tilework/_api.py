"""The public functions. Each describes a problem, asks one question, and unwraps the answer.

Their `options` are the fields of `Description`, such as `holes`, `wrap`, `rules` and `given`.
"""

import itertools
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from tilework.arithmetic.recurrence import Recurrence
from tilework.errors import CheckFailed, InputError, LimitError, NoTiling, TileworkError
from tilework.formats.boards import BoardLike, board
from tilework.formats.notation.boards import is_table
from tilework.formats.notation.tiles import TileLike, tile
from tilework.geometry.board import Board
from tilework.geometry.problem import Problem
from tilework.geometry.tile import Tile
from tilework.geometry.tiling import Placement, Tiling
from tilework.numbers import Integer, read_integer
from tilework.questions.counts import batch
from tilework.questions.counts import count as counting
from tilework.questions.counts import recurrence as recurrences
from tilework.questions.counts import sequence as sequences
from tilework.questions.counts.burnside import read_symmetry
from tilework.questions.counts.count import Question
from tilework.questions.counts.two_variables import in_two_variables
from tilework.questions.endless import growth as growths
from tilework.questions.endless import plane as planes
from tilework.questions.lessons.equations import MAX_MATRIX, Strip
from tilework.questions.lessons.trace import Trace
from tilework.questions.lessons.transfer import Transfer
from tilework.questions.lessons.window import tromino_at
from tilework.questions.posing import choices
from tilework.questions.posing.description import Description
from tilework.questions.posing.validation import load
from tilework.questions.tilings import check as checking
from tilework.questions.tilings import heatmap, listing, puzzles
from tilework.questions.tilings import sample as sampling
from tilework.questions.tilings import survey as surveys
from tilework.questions.tilings.challenges import challenges
from tilework.questions.tilings.optimum import Optimum, optimum, packing
from tilework.render import export as exporting
from tilework.render import views
from tilework.render.picture_files import Scenes
from tilework.runtime.limits import in_calls, one_call
from tilework.runtime.settings import settings

# fmt: off
__all__ = [
    "Board", "Optimum", "Placement", "Recurrence", "Tile", "Tiling",
    "CheckFailed", "InputError", "LimitError", "NoTiling", "TileworkError",
    "board", "tile", "load", "settings", "sheet",
    "count", "count_by", "sequence", "recurrence", "transfer", "trace", "tromino_at",
    "solve", "tilings", "sample", "probabilities", "pack", "cheapest",
    "hint", "challenge", "check", "export", "plane", "survey", "growth",
]
# fmt: on
Tiles = TileLike | None  # None is dominoes, or the tiles of the board's own file


def _plain(board: BoardLike, tiles: Tiles, options: dict[str, Any]) -> Problem:
    return Description.of(tiles, options).finite(board)


def _weighted(board: BoardLike, tiles: Tiles, options: dict[str, Any]) -> Problem:
    return Description.of(tiles, options, "weights").finite(board)


@one_call()
def count(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    method: str = "auto",
    **options: Any,
) -> Any:
    """The number of tilings, exactly or modulo `mod`.

    `up_to_symmetry` is True to count mirror images and rotations as one, or "rotation".
    `method` is "auto", "reference", "sweep", "recurrence", "kasteleyn" or "search".
    With `weights` it is their sum: an int when that is whole, and else a Fraction.
    """
    problem = _weighted(board, tiles, options)
    return counting.count(Question.of(problem, mod, up_to_symmetry, method)).total


@one_call()
def count_by(
    board: BoardLike,
    tiles: Tiles,
    tile: TileLike,
    *others: TileLike,
    mod: Integer | None = None,
    up_to_symmetry: bool | str = False,
    **options: Any,
) -> list[Any]:
    """At [k], the number of tilings that use k of `tile`. No list ends in zeros.

    With `others`, the lists nest: at [j][k] are those with j of the first and k of the second.
    """
    problem, nested = choices.tracking(_weighted(board, tiles, options), tile, *others), list[Any]()
    for index, total in counting.count(Question.of(problem, mod, up_to_symmetry)).terms.items():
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
    **options: Any,
) -> list[Any]:
    """The counts of a family such as "4xN" at N = step * k, for k = start, start + 1, and on."""
    lengths = sequences.lengths_of(terms, start, step)
    described = Description.of(tiles, options, "weights")
    problem = described.family(
        "NxN" if is_table(boards) else boards, batch.longest(boards, lengths)
    )
    question = Question.of(problem, mod, up_to_symmetry)
    return [answer.total for answer in batch.terms(question, boards, lengths)]


@one_call()
def recurrence(
    strip: BoardLike,
    tiles: Tiles = None,
    *,
    up_to_symmetry: bool | str = False,
    by: TileLike | None = None,
    **options: Any,
) -> Any:
    """The proved, minimal `Recurrence` of a strip such as "3xN".

    With `by`, it is the generating function with a second variable for the number of those pieces.
    """
    problem = Description.of(tiles, options, "weights").family(strip)
    if by is None:
        return recurrences.recurrence(problem, read_symmetry(up_to_symmetry))
    if up_to_symmetry:
        raise InputError("by and up_to_symmetry cannot be combined in a recurrence")
    return in_two_variables(choices.tracking(problem, by), str(by))


@one_call()
def solve(
    board: BoardLike, tiles: Tiles = None, *, seed: Integer | None = None, **options: Any
) -> Tiling:
    """One tiling, which a `seed` makes look random. If there is none, NoTiling says why."""
    return sampling.shuffled(_plain(board, tiles, options), seed)


def tilings(
    board: BoardLike, tiles: Tiles = None, *, up_to_symmetry: bool | str = False, **options: Any
) -> Iterator[Tiling]:
    """Every tiling once, made as it is asked for."""
    batches = listing.batches(_plain(board, tiles, options), read_symmetry(up_to_symmetry))
    return itertools.chain.from_iterable(in_calls(batches))


@one_call()
def sample(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    seed: Integer | None = None,
    approx: bool = False,
    **options: Any,
) -> Tiling:
    """A random tiling, as likely as its weight says: exactly, or with `approx` nearly so.

    If there is none, it raises NoTiling.
    """
    return sampling.samples(_weighted(board, tiles, options), 1, seed, approx)[0]


@one_call()
def probabilities(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    approx: bool = False,
    seed: Integer | None = None,
    **options: Any,
) -> heatmap.Probabilities:
    """For each placement, the share of the tilings that hold it. With none, it raises NoTiling."""
    return heatmap.probabilities(_weighted(board, tiles, options), approx, seed)


@one_call()
def pack(board: BoardLike, tiles: Tiles = None, **options: Any) -> Optimum:
    """The most cells that can be covered, with gaps allowed; or the greatest sum of `values`."""
    described = replace(Description.of(tiles, options, "values"), gaps=True)
    return optimum(packing(described.finite(board), described.values))


@one_call()
def cheapest(board: BoardLike, tiles: Tiles = None, **options: Any) -> Optimum:
    """The least cost of a tiling. A piece costs 1, or the integer that `costs` gives it."""
    return optimum(Description.of(tiles, options, "costs").costed(board))


@one_call()
def hint(board: BoardLike, tiles: Tiles = None, **options: Any) -> Tiling:
    """The given pieces and one more that leads to a tiling. Else NoTiling says what to undo."""
    return puzzles.hint(_plain(board, tiles, options))


@one_call()
def challenge(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    seed: Integer | None = None,
    leave: Integer | None = None,
    **options: Any,
) -> Tiling:
    """Pieces with just one completion, which `solve` takes as `given`.

    That completion adds `leave` pieces. Without it, none of the pieces can be spared.
    """
    left = None if leave is None else read_integer(leave, "the number of pieces to leave")
    return challenges(_plain(board, tiles, options), seed, 1, left)[0].start


@one_call()
def plane(tiles: Tiles = None, **options: Any) -> planes.Plane:
    """Whether the tiles can cover the whole plane."""
    return planes.plane(Description.of(tiles, options).boardless())


@one_call()
def survey(
    boards: BoardLike,
    tiles: Tiles = None,
    *,
    to: Integer | None = None,
    each: str | None = None,
    **options: Any,
) -> surveys.Survey:
    """Which sizes of "MxN" can be tiled; or with `each="hole"`, which cells a board may lack."""
    return surveys.survey(Description.of(tiles, options), boards, to, each)


@one_call()
def growth(tiles: Tiles = None, **options: Any) -> growths.Growth:
    """The logarithm of the count for each cell of a large board: an estimate, and proved bounds."""
    return growths.growth(Description.of(tiles, options, "weights").boardless())


@one_call()
def check(
    answer: Tiling | str | os.PathLike[str],
    board: BoardLike | None = None,
    tiles: Tiles = None,
    *,
    gaps: bool = False,
    **options: Any,
) -> Tiling:
    """The tiling that some letters, a file or a `Tiling` hold. Else CheckFailed names a fault.

    With `gaps`, any cell may stay empty.
    """
    first, *others = checking.check(answer, board, Description.of(tiles, options), gaps)
    if others:
        raise InputError(f"{answer} holds several tilings; give a file with one")
    return first


@one_call()
def export(board: BoardLike, tiles: Tiles = None, *, format: str = "dlx", **options: Any) -> str:
    """The problem as "dlx" text for an exact-cover solver, or as "cnf" for a SAT solver."""
    return exporting.writer(format)(_weighted(board, tiles, options))


@one_call()
def transfer(strip: BoardLike, tiles: Tiles = None, **options: Any) -> Transfer:
    """A strip's transfer matrix, with its profiles and their coupled equations."""
    return Transfer(Strip(Description.of(tiles, options, "weights").family(strip), MAX_MATRIX))


@one_call()
def trace(board: BoardLike, tiles: Tiles = None, **options: Any) -> Trace:
    """The broken-profile DP on a small board, cell by cell."""
    return Trace(_weighted(board, tiles, options))


@one_call()
def sheet(tilings: Iterable[Tiling], *, color_by: str | None = None) -> Scenes:
    """A contact sheet of some tilings."""
    return Scenes([views.scene(tiling, color_by) for tiling in views.few_enough(tilings)])
