"""Errors in the page's words. It has few of the options that advice can name."""

from tilework.errors import LimitError, NoTiling, OutOfTime, TileworkError, TooLarge, explain
from tilework.formats.readings import Ambiguous

_CONTROLS = {"catalogue": '"Add a tile"', "grid": "the grid"}
_TOO_LARGE = dict.fromkeys(("system", "column", "recurrence", "term"), "this strip is too large")
_TOO_LARGE["count"] = "this board is too large to count"


def in_page_words(error: TileworkError, call: str = "") -> str:
    """The message for an error in one of the page's calls."""
    too_large = _TOO_LARGE.get(call, "this board is too large for that")
    if isinstance(error, NoTiling):
        return f"no tiling: {to_player(error.reason)}"
    if isinstance(error, OutOfTime):
        return f"{too_large} in the time that this page allows; the command line has no such limit"
    if isinstance(error, TooLarge):
        return f"{too_large} here"
    message = explain(error, (_CONTROLS | ({"mod": "a modulus"} if call == "term" else {})).get)
    if message != error.args[0] or message == str(error):  # no advice was left out
        return to_player(message)
    if isinstance(error, Ambiguous):
        return f"{message}; draw each cell as X and each gap as a dot"
    return to_player(message) + "; the command line can go further" * isinstance(error, LimitError)


def to_player(words: str) -> str:
    """On the page, the given pieces are those that the player has laid."""
    return words.replace("the given piece", "your piece")
