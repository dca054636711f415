"""The public names."""

from tilework._api.building import (
    challenge,
    cheapest,
    check,
    export,
    growth,
    hint,
    pack,
    plane,
    probabilities,
    sample,
    samples,
    sheet,
    solve,
    survey,
    tilings,
    trace,
    transfer,
)
from tilework._api.counts import count, count_by, estimate, recurrence, sequence
from tilework.arithmetic.recurrence import Recurrence
from tilework.errors import CheckFailed, InputError, LimitError, NoTiling, TileworkError
from tilework.formats.boards import board
from tilework.formats.notation.tiles import tile
from tilework.geometry.board import Board
from tilework.geometry.tile import Tile
from tilework.geometry.tiling import Placement, Tiling
from tilework.methods.candidate import Estimate
from tilework.questions.lessons.window import tromino_at
from tilework.questions.posing.validation import load
from tilework.questions.tilings.optimum import Optimum
from tilework.runtime.settings import settings

# fmt: off
__all__ = [
    "Board", "Estimate", "Optimum", "Placement", "Recurrence", "Tile", "Tiling",
    "CheckFailed", "InputError", "LimitError", "NoTiling", "TileworkError",
    "board", "tile", "load", "settings", "sheet",
    "count", "count_by", "estimate", "sequence", "recurrence", "transfer", "trace", "tromino_at",
    "solve", "tilings", "sample", "samples", "probabilities", "pack", "cheapest",
    "hint", "challenge", "check", "export", "plane", "survey", "growth",
]
# fmt: on
