"""Hints, and challenges: given pieces that have just one completion."""

import itertools
import math
from dataclasses import replace

import numpy as np

from tilework.engines.obstruction import Obstruction
from tilework.errors import NoTiling
from tilework.geometry.given import Laid, laid_in, moves_of
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import show_cell
from tilework.geometry.tiling import Tiling, from_moves, placement
from tilework.geometry.values import Values
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.numbers import Integer, plural
from tilework.questions import listing
from tilework.questions.given import with_given
from tilework.questions.optimum import optimum
from tilework.questions.sample import generators_for, samples
from tilework.questions.solve import solve
from tilework.render import colours, scenes, views
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.limits import tick

_MAX_TRIALS = 400  # ways to take back so many pieces; past that, the cheapest tiling is sought


def as_tiling(problem: Problem, pieces: list[Laid] | tuple[Laid, ...]) -> Tiling:
    return from_moves(
        problem.placements, np.flatnonzero(moves_of(problem.placements, tuple(pieces)))
    )


def completions(problem: Problem, most: int) -> list[Tiling]:
    if found := choose.attempt(table.FEW, Ask(problem, most=most)):
        return [from_moves(problem.lowering, moves) for moves in found.value]
    return list(itertools.islice(listing.tilings(problem, None), most))


def hint(problem: Problem, marks: dict[Laid, str] | None = None) -> Tiling:
    """The given pieces and one more, on the cell with the fewest ways to cover it."""
    if not (found := completions(problem, 1)):
        raise _dead_end(problem, marks or {})
    others, pieces = set(laid_in(found[0])) - set(problem.given), problem.placements.pieces
    ways = np.zeros(problem.board.shape, np.int64)
    ways[problem.board.mask] = np.bincount(pieces[pieces >= 0], minlength=problem.board.area)

    def fewest_ways(laid: Laid) -> tuple[int, Laid]:
        return min(
            ways[cell] for cell in placement(problem.board, problem.tiles, *laid).cells
        ), laid

    return as_tiling(problem, [*problem.given, *sorted(others, key=fewest_ways)[:1]])


def _dead_end(problem: Problem, marks: dict[Laid, str]) -> NoTiling:
    solve(with_given(problem, ()))  # which says why, if there is no tiling at all
    wrong = _fewest_to_take_back(problem)
    names = ", ".join(
        f"{marks.get(laid) or problem.tiles.tiles[problem.tiles.owners[laid.shape]].name} "
        f"at {show_cell(laid.first)}"
        for laid in wrong
    )
    reason = (
        f"the given pieces have no completion; take back {plural(len(wrong), 'piece')}: {names}"
    )
    marked = (as_tiling(problem, wrong).labels >= 0).astype(np.int64)
    return NoTiling(reason, Obstruction("search", reason, marked))


def _fewest_to_take_back(problem: Problem) -> list[Laid]:
    given = problem.given
    for number in itertools.takewhile(
        lambda n: math.comb(len(given), n) <= _MAX_TRIALS, range(1, len(given) + 1)
    ):
        for wrong in itertools.combinations(given, number):
            tick(f"trying without {plural(number, 'piece')}")
            if completions(with_given(problem, set(given) - set(wrong)), 1):
                return list(wrong)
    kept = {placement(problem.board, problem.tiles, *laid) for laid in given}
    best = optimum(
        replace(problem, given=(), costs=Values(function=lambda placed: -(placed in kept)))
    )
    return sorted(set(given) - set(laid_in(best.tiling)))


def challenge(problem: Problem, seed: Integer | None) -> tuple[Tiling, Tiling]:
    """Pieces with just one completion, of which none can be spared; and that completion.

    The problem's own given pieces stay.
    """
    (generator,) = generators_for(seed, 1)
    (answer,) = samples(problem, 1, seed, table.ANY_SAMPLE)
    # A piece may still fit among cells that are optional.
    while others := [
        t for t in completions(with_given(problem, laid_in(answer)), 2) if t != answer
    ]:
        answer = others[0]
    pieces = sorted(set(laid_in(answer)) - set(problem.given))
    generator.shuffle(pieces)
    kept = {*pieces, *problem.given}
    for done, laid in enumerate(pieces):
        tick("taking pieces away", done / len(pieces))
        if len(completions(with_given(problem, kept - {laid}), 2)) == 1:
            kept.remove(laid)
    return as_tiling(problem, sorted(kept)), answer


def card(start: Tiling, answer: Tiling, color_by: str | None) -> Sheet:
    """The board over the pieces that are left to place, in the colours of the answer."""
    whole, tiles = views.scene(answer, color_by), answer.tiles
    pieces, given = laid_in(answer), set(laid_in(start))
    left = [label for label, laid in enumerate(pieces) if laid not in given]
    ground = len(whole.classes)
    is_open = np.isin(whole.labels, [*left, whole.gap]) & (whole.labels >= 0)
    classes = np.append(whole.classes, np.int32(len(whole.palette)))
    shown = replace(whole, labels=np.where(is_open, ground, whole.labels), classes=classes)
    shown = replace(
        shown,
        palette=[*whole.palette, colours.GROUND],
        gap=ground,
        patches=views.scene(start).patches,
    )
    offered = []
    for index, tile in enumerate(tiles.tiles):
        labels = [label for label in left if tiles.owners[pieces[label].shape] == index]
        laid = sum(tiles.owners[piece.shape] == index for piece in given)
        if (most := tile.copies[1]) is None or most > laid:
            caption = tile.name.partition("@")[0] + (
                f" x {most - laid}" if most and most - laid > 1 else ""
            )
            drawn = scenes.of_tile(tile, caption, index, tiles.tiles)
            offered.append(
                replace(drawn, palette=[whole.palette[whole.classes[labels[0]]]])
                if labels
                else drawn
            )
    sheet = arrange([shown])
    sheet.add(arrange(offered), sheet.size[0] + 1, 0)
    return sheet
