"""The command list."""

import itertools
import sys
from collections.abc import Iterator
from dataclasses import replace

from tilework.cli.declaring import option
from tilework.cli.options import Alike, BoardWord, Limits, Plain
from tilework.cli.showing import Showing, explained
from tilework.geometry.tiling import Batch
from tilework.numbers import read_integer
from tilework.questions.tilings import listing
from tilework.questions.tilings.solve import explain_absence


def list_tilings(
    described: Plain,
    alike: Alike,
    showing: Showing,
    limits: Limits,
    board: BoardWord,
    limit: str | None = option("--limit COUNT", "Stop after this many."),
) -> None:
    """List the tilings as they are found. With -o, make a contact sheet.

    tilework list 3x4
    tilework list 3x20 -t pentominoes:1 --up-to-symmetry -o sheet.svg
    """
    problem = described.finite(board)
    most = sys.maxsize if limit is None else read_integer(limit, "the limit", least=1)
    limits.tell_of(problem, "listing")
    with explained(problem, showing):
        showing.require_room(problem)
        batches = listing.batches(problem, alike.symmetry())
        first = next(batches, None) or explain_absence(problem)
        showing.show_batches(_up_to(most, itertools.chain([first], batches)))


def _up_to(most: int, batches: Iterator[Batch]) -> Iterator[Batch]:
    while most > 0 and (batch := next(batches, None)):
        yield replace(batch, moves=batch.moves[:most])
        most -= len(batch.moves)
