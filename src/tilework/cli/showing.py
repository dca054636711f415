"""Where tilings and certificates go: to the terminal, as JSON, or to a file."""

import contextlib
import itertools
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from tilework.cli.declaring import option
from tilework.cli.options import JSON, OUTPUT, refuse_together
from tilework.cli.output import in_colour, print_json, print_scenes
from tilework.errors import InputError, NoTiling, warn
from tilework.formats.saved import document
from tilework.geometry.problem import Problem
from tilework.geometry.rules import are_piped
from tilework.geometry.tiling import Batch, Tiling
from tilework.questions.tilings.solve import certificate_data, certificate_scene
from tilework.render import picture_files, pipes, views
from tilework.render.views import COLOURINGS
from tilework.runtime.saving import require_writable

_MAX_DRAWN_CELLS = 2500  # of a certificate on a terminal


@dataclass
class ToSize:
    heading: ClassVar = "Pictures and files"
    cell_size: float | None = option("--cell-size MM", "In SVG, a cell's width in millimetres.")
    outlines: bool = option("--outlines", "In SVG, outlines alone, for cutting.")

    @property
    def cutting(self) -> picture_files.Cutting:
        return picture_files.Cutting(self.cell_size, self.outlines)


@dataclass(kw_only=True)
class Showing(ToSize):
    output: str | None = OUTPUT
    color_by: str | None = option(
        "--color-by --colour-by HOW", "tile, orientation, depth or contrast."
    )
    as_json: bool = JSON
    parts: bool = option("--parts", "Print the number of pieces of each tile, and add a legend.")
    labels: str | None = option("--labels piece|tile", "What a .csv or .npy file numbers.")

    def check(self) -> str | None:
        """Refuse a bad choice before the work. Returns the file's kind."""
        refuse_together(json=self.as_json, output=self.output)
        refuse_together(json=self.as_json, color_by=self.color_by)
        if self.color_by not in (None, *COLOURINGS):
            raise InputError(
                f"--color-by must be one of {', '.join(COLOURINGS)}; not {self.color_by!r}"
            )
        kind = None if self.output is None else picture_files.kind_of(self.output, views.DATA_KINDS)
        self.cutting.check(kind)
        views.require_labels(self.labels, kind)
        if self.output is None:
            if self.color_by and not in_colour(sys.stdout):
                warn("--color-by has no effect on plain letters; save a picture with -o")
            return None
        if self.color_by and kind not in picture_files.PICTURES:
            raise InputError(f"a .{kind} file has no colours, so it cannot take --color-by")
        require_writable(self.output)
        return kind

    def require_room(self, problem: Problem, tilings: int = 1) -> None:
        """Refuse before the work what the output could not hold."""
        kind = "json" if self.as_json else Path(self.output or "").suffix.lower()[1:]
        if self.output is not None:
            views.require_few(tilings, kind)
        if kind:
            views.require_room(problem.board.shape, kind)
        marks = (*problem.tiles.edge_marks, problem.tiles.colour_names)
        marks += tuple(tile.name for tile in problem.tiles.tiles if self.parts)
        picture_files.require_letters(marks, kind)

    def show_batches(self, batches: Iterable[Batch]) -> None:
        if self.output or self.as_json or self.color_by or self.parts or sys.stdout.isatty():
            self.show(itertools.chain.from_iterable(batches))
            return
        for index, batch in enumerate(batches):
            print("\n" if index else "", views.letters_of_batch(batch), sep="", flush=index < 100)

    def show(self, tilings: Iterable[Tiling]) -> None:
        if self.output is not None:
            kept, kind = views.few_enough(tilings), Path(self.output).suffix.lower()[1:]
            legend = self.parts and kind in picture_files.PICTURES and not self.outlines
            views.save(kept, self.output, self.color_by, self.cutting, legend, self.labels)
            if self.parts:
                print("\n\n".join(map(_parts, kept)))
            return
        for index, tiling in enumerate(tilings):
            if self.as_json:
                print_json(self.document(tiling))
                continue
            is_coloured = self.color_by or in_colour(sys.stdout)
            scene = views.scene(tiling, self.color_by) if is_coloured else None
            if index:
                print()
            if scene and in_colour(sys.stdout) and not views.needs_words(tiling):
                print_scenes([scene])
            elif are_piped(tiling.tiles) and sys.stdout.isatty():
                print(pipes.for_terminal(tiling))
            else:
                print(tiling, flush=index < 100)
            if self.parts:
                print("\n" + _parts(tiling))

    def document(self, tiling: Tiling) -> dict[str, object]:
        return document(tiling) | ({"parts": tiling.parts} if self.parts else {})


def _parts(tiling: Tiling) -> str:
    return "\n".join(f"{name}: {copies}" for name, copies in tiling.parts.items())


def shown_plainly(output: str | None = None, as_json: bool = False) -> Showing:
    """For a command that has no options for colours or sizes."""
    return Showing(
        None, False, output=output, color_by=None, as_json=as_json, parts=False, labels=None
    )


@contextlib.contextmanager
def explained(problem: Problem, showing: Showing) -> Iterator[str | None]:
    """If there is no tiling, its certificate goes where the tiling would have gone.

    It gives the kind of the output file.
    """
    kind = showing.check()
    try:
        yield kind
    except NoTiling as failure:
        scene = certificate_scene(problem.board, failure)
        if showing.as_json:
            print_json(
                {"tiling": None, "reason": failure.reason, "certificate": certificate_data(failure)}
            )
        elif scene and showing.output and kind in picture_files.PICTURES:
            if os.path.isfile(showing.output) and "proof" not in Path(showing.output).stem.lower():
                warn(f"{showing.output} is kept; only a file named as a proof is replaced by one")
            else:
                picture_files.save([scene], showing.output)
        elif scene and scene.labels.size <= _MAX_DRAWN_CELLS and sys.stderr.isatty():
            print_scenes([scene], sys.stderr)
        raise


def require_picture_file(path: str) -> None:
    """So that a wrong name or folder is reported before the work."""
    picture_files.kind_of(path)
    require_writable(path)


def each_in_turn(
    problems: list[Problem], showing: Showing, answer: Callable[[Problem], None], ending: str
) -> None:
    """A board with no tiling gets its reason in its place, and the others are still answered."""
    refuse_together(batch=True, output=showing.output)
    failures = 0
    for problem in problems:
        try:
            with explained(problem, showing):
                answer(problem)
        except NoTiling as failure:
            failures += 1
            if not showing.as_json:
                print(f"no tiling: {failure.reason}", end=ending)
    if failures:
        sys.stdout.flush()
        raise NoTiling(f"for {failures} of the {len(problems)} boards")
