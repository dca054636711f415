"""Count, build, sample and draw the tilings of any board. `__all__` has the public names."""

import importlib
from typing import TYPE_CHECKING

from tilework._version import VERSION
from tilework.errors import CheckFailed, InputError, LimitError, NoTiling, TileworkError

__version__ = VERSION

if TYPE_CHECKING:
    from tilework._api import (
        challenge,
        cheapest,
        check,
        count,
        count_by,
        export,
        hint,
        pack,
        probabilities,
        recurrence,
        sample,
        sequence,
        sheet,
        solve,
        tilings,
        trace,
        transfer,
    )
    from tilework.arithmetic.recurrence import Recurrence
    from tilework.formats.notation.boards import board
    from tilework.formats.notation.tiles import tile
    from tilework.geometry.board import Board
    from tilework.geometry.tile import Tile
    from tilework.geometry.tiling import Placement, Tiling
    from tilework.questions.lessons.window import tromino_at
    from tilework.questions.optimum import Optimum
    from tilework.questions.validation import load
    from tilework.runtime.settings import settings

__all__ = [
    "Board",
    "CheckFailed",
    "InputError",
    "LimitError",
    "NoTiling",
    "Optimum",
    "Placement",
    "Recurrence",
    "Tile",
    "TileworkError",
    "Tiling",
    "board",
    "challenge",
    "cheapest",
    "check",
    "count",
    "count_by",
    "export",
    "hint",
    "load",
    "pack",
    "probabilities",
    "recurrence",
    "sample",
    "sequence",
    "settings",
    "sheet",
    "solve",
    "tile",
    "tilings",
    "trace",
    "transfer",
    "tromino_at",
]

# Names load on first use, so the command line starts quickly and can catch an early Ctrl-C.
_HOMES = {
    "board": "formats.notation.boards",
    "tile": "formats.notation.tiles",
    "Board": "geometry.board",
    "Recurrence": "arithmetic.recurrence",
    "Tile": "geometry.tile",
    "Placement": "geometry.tiling",
    "Tiling": "geometry.tiling",
    "Optimum": "questions.optimum",
    "load": "questions.validation",
    "tromino_at": "questions.lessons.window",
    "settings": "runtime.settings",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'tilework' has no attribute {name!r}")
        value = getattr(importlib.import_module("tilework." + _HOMES.get(name, "_api")), name)
        return globals().setdefault(name, value)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
