"""The commands solve, list, sample and heatmap."""

import contextlib
import itertools
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from tilework.arithmetic.text import decimal, read_integer
from tilework.cli.commands import option
from tilework.cli.options import Alike, BoardWord, Json, Limits, Output, Shape, refuse_together
from tilework.cli.output import in_colour, print_json, print_scenes, summary
from tilework.errors import InputError, LimitError, NoTiling
from tilework.model.problem import Problem

if TYPE_CHECKING:
    from tilework.model.tiling import Tiling

_MAX_SHEET = 10_000
_MAX_DRAWN_CELLS = 2500  # of a certificate on a terminal


@dataclass
class Showing:
    """Where tilings go: to the terminal, as JSON, or to a file."""

    output: Output = None
    color_by: Annotated[
        str | None,
        option(
            "--color-by", "--colour-by", metavar="HOW", help="tile, orientation, depth or contrast."
        ),
    ] = None
    as_json: Json = False

    def check(self) -> str | None:
        """Refuse a bad choice before the work. Returns the file's kind."""
        from tilework.model.views import COLOURINGS
        from tilework.render import files

        refuse_together(json=self.as_json, output=self.output)
        refuse_together(json=self.as_json, color_by=self.color_by)
        if self.color_by not in (None, *COLOURINGS):
            raise InputError(
                f"--color-by must be one of {', '.join(COLOURINGS)}; not {self.color_by!r}"
            )
        return None if self.output is None else files.kind_of(self.output, also=("json", "txt"))

    def show(self, tilings: Iterable["Tiling"]) -> None:
        from tilework.model import views
        from tilework.model.document import document

        if self.output is not None:
            sheet = list(itertools.islice(tilings, _MAX_SHEET + 1))
            if len(sheet) > _MAX_SHEET:
                raise LimitError(
                    f"a file holds {_MAX_SHEET:,} tilings at most; choose fewer with --limit"
                )
            views.save(sheet, self.output, self.color_by)
            return
        for index, tiling in enumerate(tilings):
            if self.as_json:
                print_json(document(tiling))
                continue
            scene = (
                views.scene(tiling, self.color_by)
                if self.color_by or in_colour(sys.stdout)
                else None
            )
            print(end="\n" * bool(index))
            if scene and in_colour(sys.stdout):
                print_scenes([scene])
            else:
                print(tiling, flush=index < 100)


@contextlib.contextmanager
def _explained(problem: Problem, showing: Showing) -> Iterator[None]:
    """If there is no tiling, its certificate goes where the tiling would have gone."""
    from tilework.questions import pictures
    from tilework.render import files

    kind = showing.check()
    try:
        yield
    except NoTiling as failure:
        found = pictures.certificate(failure)
        scene = pictures.certificate_scene(problem.board, found)
        if showing.as_json:
            print_json(
                {
                    "tiling": None,
                    "reason": failure.reason,
                    "certificate": pictures.certificate_data(found),
                }
            )
        elif scene and showing.output and kind in files.PICTURES:
            files.save([scene], showing.output)
        elif scene and scene.labels.size <= _MAX_DRAWN_CELLS and sys.stderr.isatty():
            print_scenes([scene], sys.stderr)
        raise


def solve(
    shape: Shape,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    depth: Annotated[
        str | None, option("--depth", metavar="LEVELS", help="Stop the L-tromino recursion early.")
    ] = None,
    window: Annotated[
        str | None,
        option(
            "--window", metavar="TOP,LEFT,ROWS,COLS", help="Show a part of the L-tromino tiling."
        ),
    ] = None,
) -> None:
    """Build one tiling, or say why there is none.

    \b
    Examples:
      tilework solve 8x8 -t L3 --hole 3,0 -o tiling.svg
      tilework solve 8x8 -t pentominoes:1,monomino:4
      tilework solve 8x8 --hole 0,0 --hole 7,7
    """
    from tilework.questions import solve as solving

    problem = shape.problem(board)
    limits.tell(summary(problem, "solving"))
    with _explained(problem, showing):
        if depth is None and window is None:
            showing.show([solving.solve(problem)])
        else:
            _show_patch(
                problem,
                window,
                None if depth is None else read_integer(depth, "the depth"),
                showing,
            )


def _show_patch(problem: Problem, window: str | None, depth: int | None, showing: Showing) -> None:
    import json

    from tilework.questions import lesson
    from tilework.render import files, terminal
    from tilework.runtime.files import save_file

    patch, kind = lesson.patch_of(problem, window, depth), showing.check()
    if showing.output and kind in files.PICTURES:
        files.save([patch.scene(showing.color_by)], showing.output)
    elif not showing.output and not showing.as_json and in_colour(sys.stdout):
        print_scenes([patch.scene(showing.color_by)])
    else:
        letters = terminal.LETTERS if len(patch.depths) <= len(terminal.LETTERS) else None
        as_json = showing.as_json or kind == "json"
        text = json.dumps(patch.data()) if as_json else terminal.plain(patch.labels, letters)
        if showing.output:
            save_file(showing.output, text + "\n")
        else:
            print(text)


def list_tilings(
    shape: Shape,
    alike: Alike,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    limit: Annotated[
        str | None, option("--limit", metavar="COUNT", help="Stop after this many.")
    ] = None,
) -> None:
    """List the tilings as they are found. With -o, make a contact sheet.

    \b
    Examples:
      tilework list 3x4
      tilework list 3x20 -t pentominoes:1 --up-to-symmetry -o sheet.svg
    """
    from tilework.questions import listing
    from tilework.questions import solve as solving

    problem = shape.problem(board)
    most = None if limit is None else min(read_integer(limit, "the limit", least=1), sys.maxsize)
    limits.tell(summary(problem, "listing"))
    with _explained(problem, showing):
        found = listing.tilings(problem, alike.symmetry())
        first = next(found, None) or solving.solve(problem)
        showing.show(itertools.islice(itertools.chain([first], found), most))


def sample(
    shape: Shape,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    seed: Annotated[
        str | None, option("--seed", metavar="N", help="The same seed gives the same tilings.")
    ] = None,
    number: Annotated[
        str, option("-n", "--number", metavar="COUNT", help="How many. The default is 1.")
    ] = "1",
) -> None:
    """Draw tilings at random, each exactly as likely as any other.

    \b
    Examples:
      tilework sample aztec:100 --seed 1 -o arctic.png
      tilework sample 6x8 -t tetris -n 3
    """
    from tilework.questions import chance

    problem = shape.problem(board)
    limits.tell(summary(problem, "sampling uniformly"))
    with _explained(problem, showing):
        showing.show(
            chance.samples(problem, read_integer(number, "the number of samples", least=1), seed)
        )


def heatmap(
    shape: Shape, limits: Limits, board: BoardWord, output: Output = None, as_json: Json = False
) -> None:
    """Show how likely each placement is. --json gives the exact fractions.

    \b
    Examples:
      tilework heatmap 4x4
      tilework heatmap 12x12 -o heat.png
    """
    from tilework.questions import chance, pictures
    from tilework.render import files

    problem = shape.problem(board)
    if output is not None:
        files.kind_of(output)
    limits.tell(summary(problem, "exact probabilities"))
    with _explained(problem, Showing(output, None, as_json)):
        chances = chance.probabilities(problem)
    if as_json:
        placements = [
            {
                "tile": own.tile.name,
                "orientation": own.orientation,
                "offset": own.offset,
                "cells": own.cells,
            }
            | {"probability": f"{decimal(share.numerator)}/{decimal(share.denominator)}"}
            for own, share in chances.items()
        ]
        print_json({"placements": placements})
    elif output is not None:
        files.save(pictures.heat_map(problem, chances), output)
    else:
        print_scenes(pictures.heat_map(problem, chances))
