"""The options that read a contest's input."""

import itertools
import sys
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, ClassVar

from tilework.arithmetic.digits import decimal
from tilework.cli.declaring import option
from tilework.cli.options import BOARD
from tilework.errors import InputError
from tilework.formats.files import text
from tilework.formats.pictures import Legend, Line, read_grid
from tilework.geometry.problem import Problem
from tilework.questions.posing.description import Description

if TYPE_CHECKING:
    from tilework.formats.files.batches import Case

OptionalBoard = Annotated[str | None, BOARD]


@dataclass
class Batch:
    heading: ClassVar = "A contest's input"
    batch: bool = option(
        "--batch", "Read many boards from the input: size lines, each perhaps over a picture."
    )
    skip: int | None = option("--skip LINES", "With --batch, pass over these first.")

    def one_board(self, board: str | None) -> str:
        if self.skip is not None or board is None:
            raise InputError("--skip needs --batch" if board else "name a board, such as 8x8")
        return board

    def cases(self, described: Description, numbers: int = 2) -> list["Case"]:
        """A person at a terminal ends with `0 0`, so their lines are read as they come."""
        from tilework.formats.files import batches, lines

        if described.colors:
            raise InputError("--batch and --colors cannot be combined")
        if (self.skip or 0) < 0:
            raise InputError("--batch takes a --skip of 0 or more")
        if sys.stdin.isatty():
            every = (Line(number, text.rstrip("\n")) for number, text in enumerate(sys.stdin, 1))
            typed = list(itertools.takewhile(lambda line: not batches.is_end(line), every))
        else:
            typed = lines.read_lines(*text.read_file("-"))
        grid = read_grid(described.chosen_grid)
        return batches.read_cases(typed, self.skip or 0, numbers, Legend(grid, described.cell))

    def problems(self, described: Description, board: str | None) -> list[Problem]:
        if board is not None:
            raise InputError("here --batch reads its boards from the input, so it takes no BOARD")
        return problems_of(described, self.cases(described))


def problems_of(described: Description, cases: list["Case"]) -> list[Problem]:
    plain = replace(described, cell=None)
    sources = ("x".join(map(decimal, case)) if isinstance(case, tuple) else case for case in cases)
    return list(map(plain.finite, sources))
