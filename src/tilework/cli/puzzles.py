"""The commands hint and challenge."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from tilework.cli.declaring import output
from tilework.cli.options import SEED, BoardWord, Limits, Plain
from tilework.cli.output import summary
from tilework.cli.showing import Showing, explained
from tilework.errors import InputError
from tilework.geometry.given import Laid
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.questions import puzzles
from tilework.questions.given import read_given, with_given
from tilework.render import picture_files, views
from tilework.runtime.saving import save_file


def hint(described: Plain, showing: Showing, limits: Limits, board: BoardWord) -> None:
    """Add one piece to those --given, so that the board can still be completed.

    tilework hint 6x10 -t pentominoes:1 --given IIIII
    """
    problem, marks = _read(described, board)
    limits.tell(summary(problem, "finding a hint"))
    with explained(problem, showing) as kind:
        found = puzzles.hint(problem, marks)
    _show(found, marks, showing, kind)
    if len(found.placements) == len(marks):
        print("the given pieces complete the board", file=sys.stderr)


def challenge(
    described: Plain,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    seed: str | None = SEED,
    answer: str | None = output(
        "--answer", "For a picture NAME.svg, the default is NAME-answer.svg."
    ),
) -> None:
    """Make a puzzle with exactly one solution.

    tilework challenge 6x10 -t pentominoes:1 --seed 1 -o card.svg
    """
    problem, marks = _read(described, board)
    limits.tell(summary(problem, "making a challenge"))
    with explained(problem, showing) as kind:
        is_card = showing.output is not None and kind in picture_files.PICTURES
        if showing.output and is_card and answer is None:
            answer = str(Path(showing.output).with_stem(Path(showing.output).stem + "-answer"))
            if os.path.lexists(answer):
                raise InputError(f"{answer} exists; name it with --answer to replace it")
        second = replace(showing, output=answer, as_json=False)
        if answer is not None:
            second.check()
        start, whole = puzzles.challenge(problem, seed)
    if showing.output and is_card:
        picture_files.save(
            puzzles.card(start, whole, showing.color_by), showing.output, showing.cutting
        )
    _show(start, marks, replace(showing, output=None) if is_card else showing, kind)
    if answer is not None:
        second.show([whole])
        print(f"the answer is in {answer}", file=sys.stderr)


def _read(described: Plain, board: str) -> tuple[Problem, dict[Laid, str]]:
    plain = replace(described, given=None).finite(board)
    marks = read_given(plain, described.given)
    return with_given(plain, marks), marks


def _show(tiling: Tiling, marks: dict[Laid, str], showing: Showing, kind: str | None) -> None:
    letters = views.in_words(tiling, marks)
    if showing.output and kind == "txt":
        save_file(showing.output, letters + "\n")
    elif showing.output or showing.as_json:
        showing.show([tiling])
    if not showing.as_json:
        print(letters)
