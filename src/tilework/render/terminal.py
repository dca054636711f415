"""Scenes as text: plain letters, or coloured with ANSI codes."""

import functools
import itertools
import string

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I32
from tilework.geometry.board import Board, from_mask
from tilework.geometry.lattice import SQUARES
from tilework.geometry.pictures import picture_of
from tilework.render import colours
from tilework.render.patches import SPOT
from tilework.render.scenes import Scene

LETTERS = string.ascii_uppercase + string.ascii_lowercase
CODES = np.frombuffer(LETTERS.encode(), np.uint8)


def _marks(labels: I32, letters: str | None, board: Board | None = None) -> NDArray[np.uint8]:
    """With too many pieces for a letter each, neighbours still differ."""
    indices = np.arange(len(letters)) if letters else colours.contrast(labels, board) % len(LETTERS)
    codes = np.frombuffer((letters or LETTERS).encode(), np.uint8)[indices]
    return np.append(codes, np.uint8(ord(".")))[labels]


def plain(labels: I32, letters: str | None, board: Board | None = None) -> str:
    """A letter a cell, a dot off the board, and a line `//` between layers."""
    marks = _marks(labels, letters, board)
    layers = marks if marks.ndim == 3 else [marks]
    text = "\n//\n".join("\n".join(row.tobytes().decode() for row in layer) for layer in layers)
    return text + "\n//" if marks.ndim == 3 and len(marks) == 1 else text


def plain_grids(labels: I32, codes: NDArray[np.uint8]) -> str:
    """`plain` for many flat boards at once, each with its own letters, and empty lines between."""
    count, rows, cols = labels.shape
    codes = np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("."))
    text = np.full((count, rows * (cols + 1) + 1), ord("\n"), np.uint8)
    places = np.arange(rows)[:, None] * (cols + 1) + np.arange(cols)
    text[:, places] = codes[np.arange(count)[:, None, None], labels]
    return text.tobytes()[:-2].decode()


def draw(scene: Scene, colour: bool) -> str:
    """As `plain` does it, under the caption, and with any values in place of letters."""
    texts = _texts(scene)
    width = int(np.strings.str_len(texts).max(initial=1))
    if colour and scene.lattice.stride > 1:
        rows = (_slanted_row(scene, row, texts[row], width) for row in range(len(texts)))
        return "\n".join([scene.caption, *rows] if scene.caption else rows)
    if colour or scene.values is not None:
        width += 1

    def cell(row: int, col: int) -> str:
        text = str(texts[row, col]).rjust(width)
        return _painted(text, _colour(scene, row, col)) if colour else text

    lines = [scene.caption] if scene.caption else []
    rows, cols = scene.labels.shape
    for before, after in itertools.pairwise([-1, *scene.dividers, cols]):
        lines += (
            "".join(cell(row, col) for col in range(before + 1, after)) for row in range(rows)
        )
        if after < cols or scene.layers == 1:
            lines.append("//")
    return "\n".join(lines)


def _texts(scene: Scene) -> NDArray[np.str_]:
    labels, lattice = scene.labels, scene.lattice
    if scene.values is not None:
        return np.append(scene.values.astype(str), ".").take(labels)
    if scene.letters == "" and scene.gap < 0 and labels.size:
        rows = [list(row) for row in picture_of(labels >= 0, lattice, scene.phase).split("/")]
        for patch in (patch for patch in scene.patches if patch.side == SPOT):
            row, col = scene.point_of(patch.cell)
            rows[row][col] = patch.name
        return np.array(rows)
    board = from_mask(labels >= 0, lattice, scene.phase) if lattice != SQUARES else None
    return np.where(
        labels == scene.gap, ".", _marks(labels, scene.letters, board).view("S1").astype(str)
    )


def _slanted_row(scene: Scene, row: int, texts: NDArray[np.str_], width: int) -> str:
    """Hexagons are staggered bricks. Between two triangles stands a slope in both colours."""
    parts = []
    for col in range(len(texts) + 1):
        here, is_odd = _colour(scene, row, col), (row + col + scene.phase) % 2
        text = str(texts[col]) if here else ""
        if scene.lattice.sites > 1:
            before, slopes = _colour(scene, row, col - 1), "◢◤" if is_odd else "◥◣"
            slope = _painted(slopes[0], before, here) if here else _painted(slopes[1], None, before)
            parts += [
                slope if here != before else _painted(" ", here),
                _painted(text.center(width), here),
            ]
        elif not is_odd:
            parts.append(_painted(text.center(2 * width + 2), here))
        elif not col:
            parts.append(" " * (width + 1))
    return "".join(parts).rstrip()


def _colour(scene: Scene, row: int, col: int) -> str | None:
    is_piece = 0 <= col < scene.labels.shape[1] and scene.labels[row, col] >= 0
    return scene.colour_at((row, col)) if is_piece else None


def _painted(text: str, back: str | None, ink: str | None = None) -> str:
    ink = ink or (back and colours.text_on(back))
    codes = [f"{layer};5;{_code(colour)}" for layer, colour in ((48, back), (38, ink)) if colour]
    return f"\x1b[{';'.join(codes)}m{text}\x1b[0m" if codes else text


@functools.cache
def _code(colour: str) -> int:
    """The nearest of the 216 colours that nearly every terminal has."""
    steps = (0, 95, 135, 175, 215, 255)
    red, green, blue = (
        min(range(6), key=lambda n: abs(steps[n] - part)) for part in colours.rgb_of(colour)
    )
    return 16 + 36 * red + 6 * green + blue
