"""Errors in the page's words. It has few of the options that advice can name."""

import re

from tilework.errors import LimitError, NoTiling, OutOfTime, TileworkError, cause_and_advice


def in_page_words(error: TileworkError, has_modulus: bool = False) -> str:
    cause, advice = cause_and_advice(error)
    if isinstance(error, NoTiling):
        return f"no tiling: {error.reason}"
    if "{cell}" in advice:
        return "in a picture of the board, draw each cell as X and each gap as a dot"
    cause = cause.replace("`tilework tiles` lists the names", '"Add a tile" lists the names')
    advice = advice.replace("{grid}", "the grid")
    if has_modulus:
        advice = advice.replace("{mod}", "a modulus")
    if isinstance(error, OutOfTime):
        advice = "the command line has no such limit"
    elif re.search(r"\{\w+\}", advice):
        advice = "the command line can go further" if isinstance(error, LimitError) else ""
    return f"{cause}; {advice}" if advice else cause
