"""The command solve."""

import json
import sys

from tilework.cli.batches import Batch, OptionalBoard
from tilework.cli.declaring import option
from tilework.cli.options import Limits, Plain, refuse_together
from tilework.cli.output import in_colour, print_scenes
from tilework.cli.showing import Showing, each_in_turn, explained
from tilework.geometry.problem import Problem
from tilework.numbers import read_integer
from tilework.questions.lessons.window import patch_of
from tilework.questions.tilings.sample import shuffled
from tilework.render import arrays, picture_files, terminal
from tilework.runtime.saving import save_file


def solve(
    described: Plain,
    showing: Showing,
    limits: Limits,
    many: Batch,
    board: OptionalBoard = None,
    seed: str | None = option("--seed N", "Shuffle the tiling, so that it looks random."),
    depth: str | None = option("--depth LEVELS", "Stop the L-tromino recursion early."),
    window: str | None = option(
        "--window TOP,LEFT,ROWS,COLS", "Show a part of the L-tromino tiling."
    ),
) -> None:
    """Build one tiling, or say why there is none.

    tilework solve 8x8 -t L3 --hole 3,0 -o tiling.svg
    tilework solve 8x8 -t pentominoes:1,monomino:4
    tilework solve 8x8 --hole 0,0 --hole 7,7
    """
    for whole in ({"seed": seed}, {"parts": showing.parts}, {"labels": showing.labels}):
        refuse_together(**whole, depth=depth)
        refuse_together(**whole, window=window)
    if many.batch:
        refuse_together(batch=True, depth=depth, window=window)
        problems = many.problems(described, board)
        each_in_turn(
            problems, showing, lambda problem: _show_spaced(problem, seed, showing), "\n\n"
        )
        return
    problem = described.finite(many.one_board(board))
    limits.tell_of(problem, "solving")
    with explained(problem, showing) as kind:
        if depth is None and window is None:
            showing.require_room(problem)
            showing.show([shuffled(problem, seed)])
        else:
            levels = None if depth is None else read_integer(depth, "the depth")
            _show_patch(problem, window, levels, showing, kind)


def _show_spaced(problem: Problem, seed: str | None, showing: Showing) -> None:
    showing.show([shuffled(problem, seed)])
    if not showing.as_json:
        print()


def _show_patch(
    problem: Problem, window: str | None, depth: int | None, showing: Showing, kind: str | None
) -> None:
    patch = patch_of(problem, window, depth)
    if showing.output and kind in picture_files.PICTURES:
        picture_files.save([patch.scene(showing.color_by)], showing.output, showing.cutting)
    elif not showing.output and not showing.as_json and in_colour(sys.stdout):
        print_scenes([patch.scene(showing.color_by)])
    elif kind in arrays.KINDS and showing.output:
        save_file(showing.output, (arrays.as_csv if kind == "csv" else arrays.as_npy)(patch.labels))
    else:
        letters = terminal.LETTERS if len(patch.depths) <= len(terminal.LETTERS) else None
        as_json = showing.as_json or kind == "json"
        text = json.dumps(patch.data()) if as_json else terminal.plain(patch.labels, letters)
        if showing.output:
            save_file(showing.output, text + "\n")
        else:
            print(text)
