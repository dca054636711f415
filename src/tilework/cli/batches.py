"""The options that read a contest's input."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from tilework.cli.declaring import argument, option
from tilework.cli.options import ProblemOptions
from tilework.errors import InputError
from tilework.formats import text
from tilework.geometry.problem import Problem
from tilework.questions import arguments

OptionalBoard = Annotated[
    str | None,
    argument("BOARD", "8x8, 3x4x5, aztec:20, hexagon:3, XXX/X.X, a file, or - for input."),
]


@dataclass
class Batch:
    batch: Annotated[
        bool,
        option(
            "--batch",
            help="Read many boards from the input: size lines, each perhaps over a picture.",
        ),
    ] = False
    skip: Annotated[
        int | None, option("--skip", metavar="LINES", help="With --batch, pass over these first.")
    ] = None

    def one_board(self, board: str | None) -> str:
        if self.skip is not None or board is None:
            raise InputError("--skip needs --batch" if board else "name a board, such as 8x8")
        return board

    def lines(self) -> Iterable[str]:
        """A person at a terminal ends with `0 0`, so their lines are read as they come."""
        if (self.skip or 0) < 0:
            raise InputError("--batch takes a --skip of 0 or more")
        return (
            sys.stdin
            if sys.stdin.isatty()
            else text.parsed(text.read_bytes("-"), "the input", str).splitlines()
        )

    def numbered(self, lines: Iterable[str]) -> list[text.Line]:
        return [text.Line(*pair) for pair in enumerate(map(str.rstrip, lines), 1)][self.skip or 0 :]

    def problems(
        self, given: ProblemOptions, board: str | None, lines: Iterable[str] | None = None
    ) -> Iterator[Problem]:
        from tilework.questions.batch import read_boards

        if board is not None:
            raise InputError("here --batch reads its boards from the input, so it takes no BOARD")
        with text.rereading():  # the tiles are read for each board
            grid = given.grid or arguments.slanted_grid(given.tiles or arguments.DOMINOES)
            found = read_boards(
                self.numbered(self.lines() if lines is None else lines), given.cell, grid
            )
            plain = replace(given, cell=None)
            return iter([plain.problem(own) for own in found])
