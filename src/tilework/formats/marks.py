"""Which marks of a picture are cells."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tilework.arrays import Mask
from tilework.errors import InputError, LimitError, warn
from tilework.formats.text import Line
from tilework.geometry.board import MAX_CELLS
from tilework.numbers import quoted

INLINE = set("Xx#1._0 */")
OPTIONAL = "?"  # a cell of a board that may stay empty
POINTING = set("A^V")  # triangles
SOLID = set("#*1@█■▓▪◼◾⬛●")
DOTS = set(".·□▢▫◻◽⬜░○")  # blanks that are cells when they stand alone
BLANK = DOTS | set(" _0-")


@dataclass(frozen=True)
class Picture:
    source: str  # names it in messages
    layers: list[list[Line]]  # one character a position
    solid: bool = False  # drawn as a box, even if with one layer
    inline: bool = False
    least_width: int = 0

    def where(self, marks: set[str]) -> str:
        """The first line that holds one of `marks`, to begin a message."""
        lines = (line for layer in self.layers for line in layer)
        number = next(
            line.number for line in lines if marks & {mark.upper() for mark in set(line.text)}
        )
        return self.source if self.inline else f"{self.source}, line {number}"

    def marks(self) -> list[str]:
        """Its different marks in upper case, in order of appearance."""
        text = "".join(line.text for layer in self.layers for line in layer)
        return list(dict.fromkeys(mark.upper() for mark in sorted(set(text), key=text.index)))

    def replaced(self, old: str, new: str) -> "Picture":
        layers = [
            [Line(number, text.replace(old, new)) for number, text in rows] for rows in self.layers
        ]
        return replace(self, layers=layers)

    def mask(self, cells: set[str]) -> Mask:
        width = max(self.least_width, *(len(line.text) for rows in self.layers for line in rows))
        shape = (len(self.layers), max(map(len, self.layers)), width)
        if math.prod(shape) > MAX_CELLS:
            raise LimitError(f"{self.source} spans more than the limit of {MAX_CELLS:,} cells")
        mask = np.zeros(shape, dtype=bool)
        wanted = {form for mark in cells for form in (mark, mark.lower()) if len(form) == 1}
        for layer, lines in zip(mask, self.layers, strict=True):
            for row, line in zip(layer, lines, strict=False):
                codes = np.frombuffer(line.text.encode("utf-32-le", "replace"), np.uint32)
                for mark in wanted:
                    row[: len(codes)] |= codes == ord(mark)
        return mask if self.solid else mask[0]


def inline(word: str) -> Picture:
    layers = word.removesuffix("//").split("//")
    rows = [[Line(1, row) for row in layer.removesuffix("/").split("/")] for layer in layers]
    return Picture(f"the picture {quoted(word)}", rows, solid="//" in word, inline=True)


def board_mask(picture: Picture, cell: str | None, is_sparse: bool = False) -> Mask:
    """A sparse picture, as of hexagons, always has more blanks than cells."""
    marks = [mark for mark in picture.marks() if mark != " "]
    if cell is not None:
        if cell.upper() not in marks and (len(marks) > 1 or cell not in ".#*"):
            raise InputError(f"{picture.source} has no {cell!r}, which was to mark its cells")
        return picture.mask({cell.upper()})
    if "." in marks and (walls := sorted({"#", "*"} & set(marks))):
        as_dots, as_walls = (int(picture.mask({mark}).sum()) for mark in (".", walls[0]))
        raise InputError(
            f"{picture.where(set(walls))}: '.' and {walls[0]!r} can be read two ways; say "
            f"--cell . for {as_dots} free cells, as in contests, or --cell '{walls[0]}' for "
            f"{as_walls} cells, as in puzzle tools"
        )
    if len(marks) == 1 and marks[0] in DOTS:
        return picture.mask(set(marks))
    mask = picture.mask(_cell_marks(picture, "name the cells' mark with --cell"))
    cells = int(np.count_nonzero(mask))
    blank = next((mark for mark in marks if mark in BLANK), None)
    if blank and not is_sparse and (others := int(picture.mask({blank}).sum())) > cells:
        warn(
            f"{picture.source} has more blanks than cells, and is read as {cells} cells; "
            f"if its {others} {blank!r} marks are the cells, say --cell {blank}"
        )
    return mask


def tile_mask(picture: Picture, cell: str | None = None) -> Mask:
    advice = "a tile is drawn with one mark, with a blank line between tiles"
    mask = picture.mask({cell.upper()} if cell else _cell_marks(picture, advice))
    if not mask.any():
        raise InputError(f"{picture.source} has no cells")
    return mask


def _cell_marks(picture: Picture, advice: str) -> set[str]:
    drawn = [mark for mark in picture.marks() if mark not in BLANK]
    if not drawn:
        raise InputError(f"{picture.source} has no cells; draw them with X")
    for mark in drawn:
        if mark not in SOLID and not mark.isalpha():
            raise InputError(f"{picture.where({mark})}: {mark!r} is no known mark; {advice}")
    if len(drawn) > 1 and not (picture.inline and "*" not in drawn):
        raise InputError(
            f"{picture.where({drawn[1]})}: both {drawn[0]!r} and {drawn[1]!r} could be cells; "
            + advice
        )
    return set(drawn)
