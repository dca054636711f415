"""The commands hint and challenge."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from tilework.cli.declaring import option, output
from tilework.cli.options import SEED, BoardWord, Limits, Plain
from tilework.cli.showing import Showing, explained
from tilework.errors import InputError
from tilework.geometry.given import Laid
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.numbers import plural, read_integer
from tilework.questions.posing.given import read_given, with_given
from tilework.questions.tilings import puzzles
from tilework.questions.tilings.challenges import Challenge, card, challenges
from tilework.render import picture_files, views
from tilework.render.sheets import arrange, in_rows
from tilework.runtime.saving import save_file

_ANSWERS_A_PAGE = 6


def hint(described: Plain, showing: Showing, limits: Limits, board: BoardWord) -> None:
    """Add one piece to those --given, so that the board can still be completed.

    tilework hint 6x10 -t pentominoes:1 --given IIIII
    """
    problem, marks = _read(described, board, showing)
    limits.tell_of(problem, "finding a hint")
    with explained(problem, showing) as kind:
        showing.require_room(problem)
        hinted = puzzles.hint(problem, marks)
    _show([hinted], marks, showing, kind)
    if len(hinted.placements) == len(marks):
        print("the given pieces complete the board", file=sys.stderr)


def challenge(
    described: Plain,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    seed: str | None = SEED,
    leave: str | None = option(
        "--leave K", "So many pieces to place. The default is all that can be."
    ),
    number: str = option("-n --number COUNT", "How many different ones. The default is 1.", "1"),
    answer: str | None = output(
        "--answer", "For a picture NAME.svg, the default is NAME-answer.svg."
    ),
) -> None:
    """Make a puzzle with exactly one solution, or as a PDF file a booklet of them.

    tilework challenge 6x10 -t pentominoes:1 --seed 1 -o card.svg
    tilework challenge 6x10 -t pentominoes:1 --leave 4 -n 3 -o book.pdf
    """
    problem, marks = _read(described, board, showing)
    count = read_integer(number, "the number of challenges", least=1)
    left = None if leave is None else read_integer(leave, "the number of pieces to leave")
    limits.tell_of(problem, "making a challenge")
    with explained(problem, showing) as kind:
        is_card = showing.output is not None and kind in picture_files.PICTURES
        if showing.output and is_card and answer is None and kind != "pdf":
            answer = str(Path(showing.output).with_stem(Path(showing.output).stem + "-answer"))
            if os.path.lexists(answer):
                raise InputError(f"{answer} exists; name it with --answer to replace it")
        second = replace(showing, output=answer, as_json=False)
        if answer is not None:
            second.check()
            second.require_room(problem, count)
        showing.require_room(problem, count)
        picture_files.require_letters((tile.name for tile in problem.tiles.tiles), kind)
        made = challenges(problem, seed, count, left)
    if showing.output and is_card:
        _save_cards(made, showing.output, showing)
    starts = [one.start for one in made]
    _show(starts, marks, replace(showing, output=None) if is_card else showing, kind)
    if answer is not None:
        second.show(one.answer for one in made)
        print(f"the answer is in {answer}", file=sys.stderr)


def _save_cards(made: list[Challenge], path: str, showing: Showing) -> None:
    cards = [card(one, showing.color_by) for one in made]
    if picture_files.kind_of(path) != "pdf":
        picture_files.save(in_rows(cards), path, showing.cutting)
        return
    from tilework.render import pdf

    pages = [
        pdf.Page(sheet, f"Challenge {n}: place {plural(one.left, 'piece')}")
        for n, (sheet, one) in enumerate(zip(cards, made, strict=True), 1)
    ]
    answers = [
        replace(views.scene(one.answer, showing.color_by), caption=f"Answer {n}")
        for n, one in enumerate(made, 1)
    ]
    for first in range(0, len(answers), _ANSWERS_A_PAGE):
        pages.append(pdf.Page(arrange(answers[first : first + _ANSWERS_A_PAGE], 2), "Answers"))
    save_file(path, pdf.draw(pages))


def _read(described: Plain, board: str, showing: Showing) -> tuple[Problem, dict[Laid, str]]:
    if showing.parts:
        raise InputError("--parts is for a whole tiling, such as `solve` gives")
    plain = replace(described, given=None).finite(board)
    marks = read_given(plain, described.given)
    return with_given(plain, marks), marks


def _show(
    tilings: list[Tiling], marks: dict[Laid, str], showing: Showing, kind: str | None
) -> None:
    letters = "\n\n".join(views.in_words(tiling, marks) for tiling in tilings)
    if showing.output and kind == "txt":
        save_file(showing.output, letters + "\n")
    elif showing.output or showing.as_json:
        showing.show(tilings)
    if not showing.as_json:
        print(letters)
