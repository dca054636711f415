"""Scenes as text: plain letters, or coloured with ANSI codes."""

import functools
import itertools
import string
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32
from tilework.render import colours
from tilework.render.scenes import Scene

LETTERS = string.ascii_uppercase + string.ascii_lowercase


def _marks(labels: I32, letters: str | None, wrap: Sequence[bool] = ()) -> NDArray[np.uint8]:
    """With too many pieces for a letter each, neighbours still differ."""
    indices = np.arange(len(letters)) if letters else colours.contrast(labels, wrap) % len(LETTERS)
    codes = np.frombuffer((letters or LETTERS).encode(), np.uint8)[indices]
    return np.append(codes, np.uint8(ord(".")))[labels]


def plain(labels: I32, letters: str | None, wrap: Sequence[bool] = ()) -> str:
    """A letter a cell, a dot off the board, and a line `//` between layers."""
    marks = _marks(labels, letters, wrap)
    layers = marks if marks.ndim == 3 else [marks]
    text = "\n//\n".join("\n".join(row.tobytes().decode() for row in layer) for layer in layers)
    return text + "\n//" if marks.ndim == 3 and len(marks) == 1 else text


def draw(scene: Scene, colour: bool) -> str:
    """As `plain` does it, under the caption, and with any values in place of letters."""
    if scene.values is None:
        texts = _marks(scene.labels, scene.letters).view("S1").astype(str)
    else:
        texts = np.append(scene.values.astype(str), ".")[scene.labels]
    width = int(np.strings.str_len(texts).max(initial=1))
    if colour or scene.values is not None:
        width += 1

    def cell(row: int, col: int) -> str:
        text = str(texts[row, col]).rjust(width)
        if not colour or scene.labels[row, col] < 0:
            return text
        back = scene.colour_at((row, col))
        return f"\x1b[48;5;{_code(back)};38;5;{_code(colours.text_on(back))}m{text}\x1b[0m"

    lines = [scene.caption] if scene.caption else []
    rows, cols = scene.labels.shape
    for before, after in itertools.pairwise([-1, *scene.dividers, cols]):
        lines += (
            "".join(cell(row, col) for col in range(before + 1, after)) for row in range(rows)
        )
        if after < cols or scene.layers == 1:
            lines.append("//")
    return "\n".join(lines)


@functools.cache
def _code(colour: str) -> int:
    """The nearest of the 216 colours that nearly every terminal has."""
    steps = (0, 95, 135, 175, 215, 255)
    red, green, blue = (
        min(range(6), key=lambda n: abs(steps[n] - part)) for part in colours.rgb_of(colour)
    )
    return 16 + 36 * red + 6 * green + blue
