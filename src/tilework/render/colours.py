"""Palettes that colour-blind readers can tell apart, and a colouring in which neighbours differ."""

import colorsys
from collections.abc import Iterator, Sequence

import numpy as np

from tilework.arrays import I32, I64
from tilework.geometry.board import Board
from tilework.runtime.limits import tick

# The first seven are Okabe and Ito's; the rest are from Paul Tol's muted and light schemes.
DISTINCT = (
    *("#0072b2", "#e69f00", "#56b4e9", "#f0e442", "#009e73", "#d55e00", "#cc79a7"),
    *("#332288", "#bbcc33", "#882255", "#99ddff", "#ffaabb"),
)
CUBE_FACES = ("#f6e7bd", "#56b4e9", "#0b4f7a")  # lit, half lit, and in shadow
INK, FAINT, PAPER, GROUND = "#1d2330", "#7a8291", "#ffffff", "#e4e7ec"
_VIRIDIS = ((68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37))


def hex_of(colour: Sequence[float]) -> str:
    return "#" + "".join(f"{round(part):02x}" for part in colour)


def rgb_of(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def paler(colour: str) -> str:
    return hex_of([(part + 255) / 2 for part in rgb_of(colour)])


def text_on(colour: str) -> str:
    red, green, blue = rgb_of(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 125 else PAPER


def distinct(count: int) -> list[str]:
    """Past the safe twelve, hues step by the golden angle and lightness alternates."""
    more = (colorsys.hls_to_rgb(n * 0.382 % 1, 0.4 + n % 3 * 0.18, 0.6) for n in range(count - 12))
    return [*DISTINCT[:count], *(hex_of([255 * part for part in colour]) for colour in more)]


def ramp(count: int) -> list[str]:
    """From dark to light, after the viridis map."""
    places = np.linspace(0, len(_VIRIDIS) - 1, count)
    parts = [np.interp(places, range(len(_VIRIDIS)), part) for part in zip(*_VIRIDIS, strict=True)]
    return [hex_of(colour) for colour in zip(*parts, strict=True)]


def levels(order: int) -> list[str]:
    """For each depth of the recursion on a 2^order square, whichever part of it is shown."""
    shades = ramp(min(order, 8))  # more would be too alike, so they repeat
    return [shades[(depth - order) % len(shades)] for depth in range(order)]


def _side_by_side(labels: I32, board: Board | None) -> Iterator[tuple[I32, I32]]:
    """The labels on both sides of each cell's sides."""
    if board and not (lattice := board.lattice).fills_boxes:
        cells = np.argwhere(labels >= 0)
        sites = lattice.site(board.on_lattice(tuple(cells.T)))
        for steps in np.array(lattice.neighbours).transpose(1, 0, 2):
            yield labels[labels >= 0], board.values_at(labels, tuple((cells + steps[sites]).T))
        return
    for axis in range(labels.ndim):
        lines = np.moveaxis(labels, axis, 0)
        yield lines[:-1], lines[1:]
        if board and board.wrap[axis]:
            yield lines[-1:], lines[:1, ::-1] if board.twist and axis else lines[:1]


def _neighbours(labels: I32, board: Board | None) -> tuple[I32, I32]:
    ones, others = [], []
    for a, b in _side_by_side(labels, board):
        touching = (a != b) & (a >= 0) & (b >= 0)
        ones.append(a[touching])
        others.append(b[touching])
    return np.concatenate(ones), np.concatenate(others)


def contrast(labels: I32, board: Board | None = None) -> I32:
    """A small number for each piece, unlike its neighbours'. Each is a maximal independent set."""
    count = int(labels.max(initial=-1)) + 1
    ones, others = _neighbours(labels, board)
    rank: I64 = np.random.default_rng(0).permutation(count)
    swap = rank[ones] < rank[others]
    ones, others = np.where(swap, others, ones), np.where(swap, ones, others)
    classes, colour = np.full(count, -1, np.int32), 0
    while (free := classes < 0).any():
        keep = free[ones] & free[others]
        high, low = ones, others = ones[keep], others[keep]
        while free.any():
            tick("colouring")
            chosen = free.copy()
            chosen[low] = False
            classes[chosen], free[chosen] = colour, False
            free[low[chosen[high]]] = False
            keep = free[high] & free[low]
            high, low = high[keep], low[keep]
        colour += 1
    return classes
