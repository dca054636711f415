"""Options that several commands share, in groups that a command takes as one argument."""

import contextlib
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar

import click

from tilework.cli.declaring import argument, option, output
from tilework.errors import InputError
from tilework.geometry.problem import Problem
from tilework.methods.table import NAMES
from tilework.numbers import read_modulus
from tilework.questions import choices
from tilework.questions.count import Question
from tilework.questions.description import Description
from tilework.runtime.saving import require_writable
from tilework.runtime.settings import settings
from tilework.runtime.supervisor import supervise

_ENDINGS = [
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
]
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


# The description of a problem, with the extra options that a command takes.
Plain = Annotated[Description, ()]
Weighted = Annotated[Description, ("weights",)]
Costed = Annotated[Description, ("costs",)]


@dataclass
class Alike:
    heading: ClassVar = "What to count"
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
        method = Question.of(problem, None, False, self.method).method
        return replace(super().question(problem), method=method, verify=self.verify)


@dataclass
class Limits:
    heading: ClassVar = "Limits and long runs"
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


def refuse_together(**options: object) -> None:
    names = [
        "--" + name.replace("_", "-")
        for name, value in options.items()
        if value is not None and value is not False
    ]
    if len(names) > 1:
        raise InputError(f"{names[0]} and {names[1]} cannot be combined")
