"""The command list."""

import itertools
import sys

from tilework.cli.declaring import option
from tilework.cli.options import Alike, BoardWord, Limits, Plain
from tilework.cli.output import summary
from tilework.cli.showing import Showing, explained
from tilework.numbers import read_integer
from tilework.questions import listing
from tilework.questions import solve as solving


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
    most = None if limit is None else min(read_integer(limit, "the limit", least=1), sys.maxsize)
    limits.tell(summary(problem, "listing"))
    with explained(problem, showing):
        found = listing.tilings(problem, alike.symmetry())
        first = next(found, None) or solving.solve(problem)
        showing.show(itertools.islice(itertools.chain([first], found), most))
