"""The errors that tilework raises on purpose."""

import logging
import re
from collections.abc import Callable
from typing import Any, Self

_IN_PYTHON = {"catalogue": "`tilework tiles`", "window": "tromino_at"}


class TileworkError(Exception):
    """The base of every error below.

    `advice` is the way out. It names an option in braces, as in "use {mod}", since the command
    line, Python and the explorer each have their own word for it. `drawing` is some lines that
    follow the message.
    """

    def __init__(self, cause: object = "", advice: str = "", drawing: str = "") -> None:
        super().__init__(cause)
        self._advice, self.drawing = advice, drawing

    def advise(self, advice: str) -> None:
        """Add another way out."""
        self._advice = "; ".join(filter(None, (self._advice, advice)))

    def __str__(self) -> str:
        return explain(self, lambda option: _IN_PYTHON.get(option, f"{option}=")) + self.drawing


def explain(error: TileworkError, spell: Callable[[str], str | None]) -> str:
    """The error's message, with each option as `spell` writes it.

    Advice is left out if it names an option for which `spell` has no word.
    """
    words = {option: spell(option) for option in re.findall(r"\{(\w+)\}", error._advice)}
    if not error._advice or None in words.values():
        return str(error.args[0])
    advice = re.sub(r"\{(\w+)\}", lambda match: str(words[match[1]]), error._advice)
    return f"{error.args[0]}; {advice}"


class InputError(TileworkError, ValueError):
    """The question cannot be understood. The message names the cause."""


class LimitError(TileworkError):
    """The work is past a limit of memory, time or size."""

    _excess = 10.0  # how many times the limit it needs; where that is not known, a few

    def by(self, excess: float) -> Self:
        self._excess = excess
        return self


class TooLarge(LimitError):
    """A method would need more memory, or more time, than there is."""


class Unanswerable(LimitError):
    """No other method can get round this limit."""


class OutOfTime(Unanswerable):
    """The timeout passed."""


class Refusal:
    """A `with` block that keeps a LimitError which another method might get round."""

    error: LimitError | None = None

    def __enter__(self) -> "Refusal":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, MemoryError):
            error = TooLarge("the machine ran out of memory", "try a lower {memory}")
        if isinstance(error, LimitError) and not isinstance(error, Unanswerable):
            self.error = error.with_traceback(None)  # which frees what the work held
        return self.error is not None


class OverBudget(Exception):
    """A method that was tried for a short while has not finished. This never reaches a user."""


class CheckFailed(TileworkError):
    """Two routes disagreed, or a tiling is not valid."""


class NoTiling(TileworkError):
    """No tiling exists. `reason` says why in a sentence, and `proof` may be a figure of that."""

    proof: Any = None

    def __init__(self, reason: str, certificate: object = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.certificate = certificate


def warn(message: str) -> None:
    """Tell of something that leaves the answer right. What could make it wrong is an error."""
    logging.getLogger("tilework").warning("warning: %s", message)
