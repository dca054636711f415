"""Challenges: given pieces that have just one completion, and their cards."""

import functools
import random
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.errors import InputError, LimitError
from tilework.geometry.given import Laid, laid_in
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.numbers import Integer, plural
from tilework.questions.posing.given import with_given
from tilework.questions.tilings.puzzles import as_tiling, completions
from tilework.questions.tilings.sample import drawn, generators_for
from tilework.render import colours, scenes, views
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.limits import tick

MAX_CHALLENGES = 1000
_TRIES = 40  # in a row that give nothing new, before it gives up


class Challenge(NamedTuple):
    start: Tiling
    answer: Tiling

    @property
    def left(self) -> int:
        """How many pieces there are to place."""
        return len(self.answer.placements) - len(self.start.placements)


def challenges(
    problem: Problem, seed: Integer | None, number: int = 1, leave: int | None = None
) -> list[Challenge]:
    """Different ones, from the easiest. Without `leave`, none of a start's pieces can be spared.

    The problem's own given pieces stay.
    """
    if number > MAX_CHALLENGES:
        raise LimitError(f"the limit is {MAX_CHALLENGES:,} challenges at once")
    if leave is not None and leave > (
        most := problem.board.area // min(map(len, problem.tiles.shapes))
    ):
        raise InputError(f"a tiling has {plural(most, 'piece')} at most, so {leave} cannot be left")
    (generator,) = generators_for(seed, 1)
    by_start, failures, most = dict[Tiling, Challenge](), 0, 0
    while len(by_start) < number:
        made = challenge(problem, generator, leave)
        most = max(most, made.left)
        is_new = made.start not in by_start and leave in (None, made.left)
        by_start |= {made.start: made} if is_new else {}
        if (failures := 0 if is_new else failures + 1) < _TRIES:
            continue
        if by_start:
            raise LimitError(
                f"only {plural(len(by_start), 'challenge')} could be found", "ask for fewer"
            )
        cause = (
            f"none of {_TRIES} tries left {leave} pieces with one completion; the most was {most}"
        )
        raise LimitError(cause, "give a lower {leave}")
    return sorted(by_start.values(), key=functools.partial(_difficulty, problem))


def _difficulty(problem: Problem, made: Challenge) -> tuple[int, int]:
    """The pieces to place, and then the placements that fit among the open cells."""
    fitting = with_given(problem, laid_in(made.start)).placements.shapes
    return made.left, len(fitting) - len(made.start.placements)


def challenge(problem: Problem, generator: random.Random, leave: int | None = None) -> Challenge:
    """It takes pieces out of a random tiling, up to `leave`, while there is one completion."""
    (answer,) = drawn(problem, 1, generator.getrandbits(64), table.ANY_SAMPLE).value
    # A piece may still fit among cells that are optional.
    while others := [
        t for t in completions(with_given(problem, laid_in(answer)), 2) if t != answer
    ]:
        answer = others[0]
    pieces = sorted(set(laid_in(answer)) - set(problem.given))
    generator.shuffle(pieces)
    kept, can_avoid = {*pieces, *problem.given}, _avoider(problem)
    for done, laid in enumerate(pieces):
        tick("taking pieces away", done / len(pieces))
        if len(answer.placements) - len(kept) != leave and not can_avoid(kept - {laid}, laid):
            kept.remove(laid)
    return Challenge(as_tiling(problem, sorted(kept)), answer)


def _avoider(problem: Problem) -> Callable[[Collection[Laid], Laid], bool]:
    """Whether some pieces have a completion without one more, which is known to have just one."""
    if outcome := choose.attempt(table.AVOIDING, Ask(problem)):
        return outcome.value
    return lambda kept, _: len(completions(with_given(problem, kept), 2)) > 1


def card(made: Challenge, color_by: str | None) -> Sheet:
    """The board over the pieces that are left to place, in the colours of the answer."""
    start, answer = made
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
        has_grid=True,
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
            drawing = scenes.of_tile(tile, caption, index, tiles.tiles)
            palette = [whole.palette[whole.classes[labels[0]]]] if labels else drawing.palette
            offered.append(replace(drawing, palette=palette))
    sheet = arrange([shown])
    across = max(sheet.size[1], 12) // (arrange(offered, 1).size[1] + 1) + 1
    sheet.add(arrange(offered, across), sheet.size[0] + 1, 0)
    return sheet
