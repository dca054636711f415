"""Options that several commands share, in groups that a command takes as one argument."""

import contextlib
import functools
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import click

from tilework.arrays import Cell
from tilework.cli.declaring import argument, option, output
from tilework.errors import InputError
from tilework.formats.notation.boards import BoardLike
from tilework.geometry.board import require_finite
from tilework.geometry.problem import Problem
from tilework.methods.table import NAMES
from tilework.numbers import read_modulus
from tilework.questions import arguments, choices
from tilework.questions.count import Question
from tilework.runtime.saving import require_writable
from tilework.runtime.settings import settings
from tilework.runtime.supervisor import supervise

_ENDINGS = {
    ".tex",
    ".tikz",
    ".svg",
    ".png",
    ".pdf",
    ".json",
    ".csv",
    ".tsv",
    ".xlsx",
    ".npy",
    ".npz",
    ".mat",
    ".gz",
}
BoardWord = Annotated[
    str, argument("BOARD", "8x8, 3x4x5, aztec:20, hexagon:3, XXX/X.X, a file, or - for input.")
]
Grid = Annotated[
    str | None,
    option("--grid", metavar="square|triangle|hex", help="The default is that of the tiles."),
]
Seed = Annotated[
    str | None, option("--seed", metavar="N", help="The same seed gives the same answer.")
]
Json = Annotated[bool, option("--json", help="Print JSON. Counts in it are strings.")]
Output = Annotated[str | None, output("-o", "--output", help="Save by extension.")]


@dataclass
class ProblemOptions:
    """What makes a board and tiles into a problem."""

    tiles: Annotated[
        tuple[str, ...],
        option(
            "-t",
            "--tile",
            "--tiles",
            metavar="TILE",
            help=(
                "A name, block, picture or file; repeat it or use commas. The default is domino. "
                "Suffixes: :one-sided, :fixed, :2, :0-1, :3-. To leave gaps, add monomino."
            ),
        ),
    ] = ()
    holes: Annotated[
        tuple[str, ...],
        option("--hole", metavar="R,C", help="Remove a cell, counting from 0. May repeat."),
    ] = ()
    wrap: Annotated[
        tuple[str, ...], option("--wrap", metavar="rows|cols|both", help="Join opposite edges.")
    ] = ()
    cell: Annotated[
        str | None, option("--cell", metavar="CHAR", help="The mark of a picture's cells.")
    ] = None
    grid: Grid = None
    optional: Annotated[
        tuple[str, ...],
        option("--optional", metavar="R,C", help="Let a cell stay empty. May repeat."),
    ] = ()
    rules: Annotated[
        tuple[str, ...],
        option(
            "--rule",
            metavar="RULE",
            help="tatami, fault-free[:rows|:cols] or apart:TILE. May repeat.",
        ),
    ] = ()
    given: Annotated[
        str | None,
        option(
            "--given",
            metavar="FILE",
            help="Pieces already laid, as letters with . for an open cell.",
        ),
    ] = None
    hole_files: Annotated[
        tuple[str, ...], option("--holes", metavar="FILE", help="Remove the cells that it lists.")
    ] = ()
    problem_number: Annotated[
        str | None, option("--problem", metavar="K", help="Of a BurrTools file, counting from 0.")
    ] = None

    def valuing(self) -> dict[str, str]:
        return {}

    @functools.cached_property
    def _listed_holes(self) -> list[Cell]:
        if not self.hole_files:
            return []
        from tilework.formats.files.board_files import read_holes

        return [hole for path in self.hole_files for hole in read_holes(path)]

    def marks(self) -> dict[str, Any]:
        """What changes a board once it is read."""
        holes, wrap = [*self.holes, *self._listed_holes], ",".join(self.wrap) if self.wrap else None
        return {"holes": holes, "wrap": wrap, "cell": self.cell, "optional": self.optional}

    def family(self, word: BoardLike, longest: int | None = None) -> Problem:
        tiles = self.tiles or arguments.DOMINOES
        reading: dict[str, Any] = self.marks() | {"grid": self.grid, "problem": self.problem_number}
        return arguments.problem_of(
            word, tiles, True, longest, self.rules, self.valuing(), self.given, **reading
        )

    def problem(self, word: BoardLike) -> Problem:
        problem = self.family(word, 0)
        require_finite(problem.board)
        return problem


@dataclass
class WeightedOptions(ProblemOptions):
    weights: Annotated[
        tuple[str, ...],
        option(
            "--weight", metavar="TILE=W", help="Such as monomino=1/2; others weigh 1. May repeat."
        ),
    ] = ()

    def valuing(self) -> dict[str, str]:
        return choices.read_pairs(self.weights, "weight")


@dataclass
class Alike:
    up_to_symmetry: Annotated[
        bool, option("--up-to-symmetry", help="Rotations and mirror images are one tiling.")
    ] = False
    up_to_rotation: Annotated[
        bool, option("--up-to-rotation", help="Rotations are one tiling.")
    ] = False

    def symmetry(self) -> str | None:
        refuse_together(up_to_symmetry=self.up_to_symmetry, up_to_rotation=self.up_to_rotation)
        return "all" if self.up_to_symmetry else "rotation" if self.up_to_rotation else None


@dataclass
class Splitting(Alike):
    mod: Annotated[
        str | None, option("--mod", metavar="M", help="Count modulo M, such as 1e9+7.")
    ] = None
    by: Annotated[
        tuple[str, ...],
        option("--by", metavar="TILE", help="Split by how many of TILE are used. May repeat."),
    ] = ()

    def question(self, problem: Problem) -> Question:
        return Question(
            choices.tracking(problem, *self.by), read_modulus(self.mod), self.symmetry()
        )


@dataclass
class Counting(Splitting):
    method: Annotated[str, option("--method", metavar="NAME", help=", ".join(NAMES) + ".")] = "auto"
    verify: Annotated[bool, option("--verify", help="Count again by an independent route.")] = False
    dry_run: Annotated[bool, option("--dry-run", help="Only say the method, time and memory.")] = (
        False
    )

    def question(self, problem: Problem) -> Question:
        refuse_together(dry_run=self.dry_run, verify=self.verify)
        method = arguments.read_method(self.method)
        return replace(super().question(problem), method=method, verify=self.verify)


@dataclass
class Limits:
    threads: Annotated[
        int | None, option("--threads", metavar="N", help="The default is every core.")
    ] = None
    memory: Annotated[
        str | None,
        option(
            "--memory", metavar="SIZE", help="Such as 4GB. The default is most of what is free."
        ),
    ] = None
    timeout: Annotated[
        float | None, option("--timeout", metavar="SECONDS", help="Give up after this.")
    ] = None
    verbose: Annotated[
        bool, option("-v", "--verbose", help="Say what was read, and the method.")
    ] = False

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with settings(threads=self.threads, memory=self.memory, timeout=self.timeout):
            if click.get_current_context().obj:  # which says that this process is the command's
                supervise()
            with settings(progress=sys.stderr.isatty() or None):  # no thread outlives a fork
                yield

    def tell(self, line: str) -> None:
        if self.verbose or sys.stderr.isatty():
            print(line, file=sys.stderr)


@dataclass
class Resumable(Limits):
    checkpoint: Annotated[
        str | None,
        option("--checkpoint", metavar="DIR", help="Save progress here, and go on from it."),
    ] = None

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with super().applied(), settings(checkpoint=self.checkpoint):
            yield


@dataclass
class LongRun(Resumable):
    cluster: Annotated[
        str | None,
        option("--cluster", metavar="ADDRESS", help="A Dask scheduler, or local to start one."),
    ] = None
    spill: Annotated[
        str | None, option("--spill", metavar="DIR", help="Keep here what does not fit in memory.")
    ] = None

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        refuse_together(spill=self.spill, cluster=self.cluster)
        # The folder comes first, so that a parent that has to kill the work can clear it.
        with settings(spill=self.spill), super().applied(), contextlib.ExitStack() as stack:
            if self.cluster is not None:
                from tilework.runtime.cluster import connected

                stack.enter_context(settings(client=stack.enter_context(connected(self.cluster))))
            yield


def check_output(path: str, content: str, endings: Collection[str]) -> None:
    """For a file of one format, which may have any name that does not promise another."""
    ending = Path(path).suffix.lower()
    if ending in _ENDINGS and ending not in endings:
        raise InputError(f"{path} would hold {content}; end its name with {' or '.join(endings)}")
    require_writable(path)


def refuse_together(**given: object) -> None:
    names = [
        "--" + name.replace("_", "-")
        for name, value in given.items()
        if value is not None and value is not False
    ]
    if len(names) > 1:
        raise InputError(f"{names[0]} and {names[1]} cannot be combined")
