"""Options that several commands share, in groups that a command takes as one argument."""

import contextlib
import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, ClassVar

from tilework.cli.declaring import argument, option, output
from tilework.errors import InputError
from tilework.geometry.problem import Problem
from tilework.methods.table import NAMES
from tilework.numbers import brief, read_modulus
from tilework.questions.counts.count import Question
from tilework.questions.posing import choices
from tilework.questions.posing.description import Description
from tilework.runtime.limits import one_call
from tilework.runtime.saving import require_writable
from tilework.runtime.settings import settings
from tilework.runtime.supervisor import declare_limits

_ENDINGS = re.compile(r"\.(tex|tikz|svg|png|pdf|json|[ct]sv|xlsx|np[yz]|mat|gz)")

BOARD = argument("BOARD", "8x8, 3x4x5, aztec:20, hexagon:3, XXX/X.X, a file, or - for input.")
BoardWord = Annotated[str, BOARD]
SEED = option("--seed N", "The same seed gives the same answer.")
APPROX = option("--approx", "Nearly exact will do, so the board may be large.")
JSON = option("--json", "Print JSON. Counts in it are strings.")
OUTPUT = output("-o --output", "Save by extension.")


# The description of a problem, with the extra options that a command takes.
Plain = Annotated[Description, ()]
Weighted = Annotated[Description, ("weights",)]
Valued = Annotated[Description, ("values",)]
Costed = Annotated[Description, ("costs",)]


@dataclass
class Alike:
    heading: ClassVar = "What to count"
    up_to_symmetry: bool = option("--up-to-symmetry", "Rotations and mirror images are one tiling.")
    up_to_rotation: bool = option("--up-to-rotation", "Rotations are one tiling.")

    def symmetry(self) -> str | None:
        refuse_together(up_to_symmetry=self.up_to_symmetry, up_to_rotation=self.up_to_rotation)
        return "all" if self.up_to_symmetry else "rotation" if self.up_to_rotation else None


@dataclass
class Splitting(Alike):
    mod: str | None = option("--mod M", "Count modulo M, such as 1e9+7.")
    by: tuple[str, ...] = option("--by TILE", "Split by how many of TILE are used. May repeat.")

    def question(self, problem: Problem) -> Question:
        tracked = choices.tracking(problem, *self.by)
        return Question(tracked, read_modulus(self.mod), self.symmetry())


@dataclass
class Counting(Splitting):
    method: str = option("--method NAME", ", ".join(NAMES) + ".", "auto")
    verify: bool = option("--verify", "Count again by an independent route.")
    dry_run: bool = option("--dry-run", "Only say the method, time and memory.")

    def question(self, problem: Problem) -> Question:
        refuse_together(dry_run=self.dry_run, verify=self.verify)
        method = Question.of(problem, None, False, self.method).method
        return replace(super().question(problem), method=method, verify=self.verify)


@dataclass
class Limits:
    heading: ClassVar = "Limits and long runs"
    threads: int | None = option("--threads N", "The default is every core.")
    memory: str | None = option(
        "--memory SIZE", "Such as 4GB. The default is most of what is free."
    )
    timeout: float | None = option("--timeout SECONDS", "Give up after this.")
    verbose: bool = option("-v --verbose", "Say what was read, and the method.")

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with settings(threads=self.threads, memory=self.memory, timeout=self.timeout), one_call():
            declare_limits()
            with settings(progress=sys.stderr.isatty() or None):
                yield

    def tell(self, line: str) -> None:
        if self.verbose or sys.stderr.isatty():
            print(line, file=sys.stderr)

    def tell_of(self, problem: Problem, method: str, modulus: int | None = None) -> None:
        """What was read, and how it is answered."""
        ending = f", modulo {brief(modulus)}" if modulus else ""
        self.tell(f"{problem.board.description} with {problem.pieces_text}: {method}{ending}")


@dataclass
class Resumable(Limits):
    checkpoint: str | None = option("--checkpoint DIR", "Save progress here, and go on from it.")

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        with super().applied(), settings(checkpoint=self.checkpoint):
            yield


@dataclass
class LongRun(Resumable):
    cluster: str | None = option("--cluster ADDRESS", "A Dask scheduler, or local to start one.")
    spill: str | None = option("--spill DIR", "Keep here what does not fit in memory.")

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
    if _ENDINGS.fullmatch(ending) and ending not in endings:
        raise InputError(f"{path} would hold {content}; end its name with {' or '.join(endings)}")
    require_writable(path)


def refuse_together(**options: object) -> None:
    given = (name for name, value in options.items() if value is not None and value is not False)
    names = ["--" + name.replace("_", "-") for name in given]
    if len(names) > 1:
        raise InputError(f"{names[0]} and {names[1]} cannot be combined")
