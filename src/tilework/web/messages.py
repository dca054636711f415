"""Errors in the page's words. It has few of the options that advice can name."""

from tilework.errors import LimitError, NoTiling, OutOfTime, TileworkError, explain
from tilework.formats.readings import Ambiguous

_CONTROLS = {"catalogue": '"Add a tile"', "grid": "the grid"}


def in_page_words(error: TileworkError, has_modulus: bool = False) -> str:
    if isinstance(error, NoTiling):
        return f"no tiling: {error.reason}"
    if isinstance(error, OutOfTime):
        return f"{error.args[0]}; the command line has no such limit"
    message = explain(error, (_CONTROLS | ({"mod": "a modulus"} if has_modulus else {})).get)
    if message != error.args[0] or message == str(error):  # no advice was left out
        return message
    if isinstance(error, Ambiguous):
        return f"{message}; draw each cell as X and each gap as a dot"
    return message + "; the command line can go further" * isinstance(error, LimitError)
