"""The public calls about tilings, the plane and lessons."""

import itertools
import os
from collections.abc import Iterable, Iterator
from typing import Unpack

from numpy.typing import ArrayLike

from tilework.errors import InputError
from tilework.formats.boards import BoardLike
from tilework.geometry.tiling import Tiling
from tilework.numbers import Integer, read_integer
from tilework.questions.counts.burnside import read_symmetry
from tilework.questions.endless import growth as growths
from tilework.questions.endless import plane as planes
from tilework.questions.lessons.equations import MAX_MATRIX, Strip
from tilework.questions.lessons.trace import Trace
from tilework.questions.lessons.transfer import Transfer
from tilework.questions.posing.choices import Valuing
from tilework.questions.posing.description import Description, Keywords, TileKeywords, Tiles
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


@one_call()
def solve(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    seed: Integer | None = None,
    **options: Unpack[Keywords],
) -> Tiling:
    """One tiling, which a `seed` makes look random. If there is none, NoTiling says why."""
    return sampling.shuffled(Description.of(tiles, options).finite(board), seed)


def tilings(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    up_to_symmetry: bool | str = False,
    **options: Unpack[Keywords],
) -> Iterator[Tiling]:
    """Every tiling once, made as it is asked for."""
    batches = listing.batches(
        Description.of(tiles, options).finite(board), read_symmetry(up_to_symmetry)
    )
    return itertools.chain.from_iterable(in_calls(batches))


@one_call()
def sample(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    seed: Integer | None = None,
    approx: bool = False,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> Tiling:
    """A random tiling, as likely as its weight says: exactly, or with `approx` nearly so.

    If there is none, it raises NoTiling.
    """
    return next(samples(board, tiles, n=1, seed=seed, approx=approx, weights=weights, **options))


@one_call()
def samples(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    n: Integer,
    seed: Integer | None = None,
    approx: bool = False,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> Iterator[Tiling]:
    """`n` samples, which share their set-up. The first is the one that `sample` gives."""
    problem = Description.of(tiles, options, weights=weights).finite(board)
    return iter(
        sampling.samples(problem, read_integer(n, "the number of samples", 1), seed, approx)
    )


@one_call()
def probabilities(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    approx: bool = False,
    seed: Integer | None = None,
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> heatmap.Probabilities:
    """For each placement, the share of the tilings that hold it. With none, it raises NoTiling."""
    return heatmap.probabilities(
        Description.of(tiles, options, weights=weights).finite(board), approx, seed
    )


@one_call()
def pack(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    values: str | os.PathLike[str] | ArrayLike | None = None,
    **options: Unpack[Keywords],
) -> Optimum:
    """The most cells that can be covered, with gaps allowed; or the greatest sum of `values`."""
    described = Description.of(tiles, options, gaps=True)
    return optimum(packing(described.finite(board), values))


@one_call()
def cheapest(
    board: BoardLike, tiles: Tiles = None, *, costs: Valuing = None, **options: Unpack[Keywords]
) -> Optimum:
    """The least cost of a tiling. A piece costs 1, or what `costs` gives it."""
    return optimum(Description.of(tiles, options, costs=costs).costed(board))


@one_call()
def hint(board: BoardLike, tiles: Tiles = None, **options: Unpack[Keywords]) -> Tiling:
    """The given pieces and one more that leads to a tiling. Else NoTiling says what to undo."""
    return puzzles.hint(Description.of(tiles, options).finite(board))


@one_call()
def challenge(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    seed: Integer | None = None,
    leave: Integer | None = None,
    **options: Unpack[Keywords],
) -> Tiling:
    """Pieces with just one completion, which `solve` takes as `given`.

    That completion adds `leave` pieces. Without it, none of the pieces can be spared.
    """
    left = None if leave is None else read_integer(leave, "the number of pieces to leave")
    return challenges(Description.of(tiles, options).finite(board), seed, 1, left)[0].start


@one_call()
def plane(tiles: Tiles = None, **options: Unpack[TileKeywords]) -> planes.Plane:
    """Whether the tiles can cover the whole plane."""
    return planes.plane(Description.of(tiles, options).boardless())


@one_call()
def survey(
    boards: BoardLike,
    tiles: Tiles = None,
    *,
    to: Integer | None = None,
    each: str | None = None,
    **options: Unpack[Keywords],
) -> surveys.Survey:
    """Which sizes of "MxN" can be tiled; or with `each="hole"`, which cells a board may lack."""
    return surveys.survey(Description.of(tiles, options), boards, to, each)


@one_call()
def growth(
    tiles: Tiles = None, *, weights: Valuing = None, **options: Unpack[TileKeywords]
) -> growths.Growth:
    """The logarithm of the count for each cell of a large board: an estimate, and proved bounds."""
    return growths.growth(Description.of(tiles, options, weights=weights).boardless())


@one_call()
def check(
    answer: Tiling | str | os.PathLike[str] | ArrayLike,
    board: BoardLike | None = None,
    tiles: Tiles = None,
    *,
    gaps: bool = False,
    **options: Unpack[Keywords],
) -> Tiling:
    """The tiling that some letters, a file or a `Tiling` hold. Else CheckFailed names a fault.

    With `gaps`, any cell may stay empty.
    """
    first, *others = checking.check(answer, board, Description.of(tiles, options), gaps)
    if others:
        raise InputError(f"{answer!s} holds several tilings; give a file with one")
    return first


@one_call()
def export(
    board: BoardLike,
    tiles: Tiles = None,
    *,
    format: str = "dlx",
    weights: Valuing = None,
    **options: Unpack[Keywords],
) -> str:
    """The problem as "dlx" text for an exact-cover solver, or as "cnf" for a SAT solver."""
    return exporting.writer(format)(Description.of(tiles, options, weights=weights).finite(board))


@one_call()
def transfer(
    strip: BoardLike, tiles: Tiles = None, *, weights: Valuing = None, **options: Unpack[Keywords]
) -> Transfer:
    """A strip's transfer matrix, with its profiles and their coupled equations."""
    return Transfer(
        Strip(Description.of(tiles, options, weights=weights).family(strip), MAX_MATRIX)
    )


@one_call()
def trace(
    board: BoardLike, tiles: Tiles = None, *, weights: Valuing = None, **options: Unpack[Keywords]
) -> Trace:
    """The broken-profile DP on a small board, cell by cell."""
    return Trace(Description.of(tiles, options, weights=weights).finite(board))


@one_call()
def sheet(tilings: Iterable[Tiling], *, color_by: str | None = None) -> Scenes:
    """A contact sheet of some tilings."""
    return Scenes([views.scene(tiling, color_by) for tiling in views.few_enough(tilings)])
