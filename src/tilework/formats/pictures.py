"""Which marks of a picture are cells, and the grid that they are on."""

import functools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import Mask
from tilework.errors import InputError, LimitError
from tilework.formats.readings import Ambiguous
from tilework.geometry.board import MAX_CELLS, Board
from tilework.geometry.cells import Cells, board_of, fitted, mixed, phase_for
from tilework.geometry.lattice import GRIDS, TRIANGLES, Lattice
from tilework.numbers import plural, quoted

OPTIONAL = "?"  # a cell of a board that may stay empty
SOLID = set("#*1@█■▓▪◼◾⬛●")
DOTS = set(".·□▢▫◻◽⬜░○")  # blanks that are cells when they stand alone
BLANK = DOTS | set(" _0-")
_PRIVATE = 0xE000  # the first character that Unicode gives no meaning
_INLINE, _POINTING = set("Xx#1._0 */"), set("A^V")
_SPELLINGS = {"squares": "square", "triangles": "triangle", "triangular": "triangle"}
_SPELLINGS |= dict.fromkeys(("hexagon", "hexagons", "hexagonal"), "hex")


class Line(NamedTuple):
    number: int  # in its file, or 0 if it was typed inline
    text: str


class Legend(NamedTuple):
    """What is said about a picture's marks."""

    grid: Lattice | None = None
    cell: str | None = None  # the mark of the cells
    colours: str = ""


def bare(line: Line) -> str:
    """A line without the padding that a spreadsheet puts round a lone field."""
    return line.text.strip(' \t,;"')


def words_of(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', text)


@dataclass(frozen=True)
class Picture:
    source: str  # names it in messages
    layers: list[list[Line]]  # one character a position
    solid: bool = False  # drawn as a box, even if with one layer
    least_width: int = 0

    @property
    def is_inline(self) -> bool:
        return not self.layers[0][0].number

    @functools.cached_property
    def shape(self) -> tuple[int, ...]:
        width = max(self.least_width, *(len(line.text) for rows in self.layers for line in rows))
        return (len(self.layers), max(map(len, self.layers)), width)[0 if self.solid else 1 :]

    @functools.cached_property
    def _characters(self) -> list[str]:
        text = "".join(line.text for layer in self.layers for line in layer)
        return sorted(set(text), key=text.index)

    @property
    def marks(self) -> list[str]:
        """Its different marks in upper case, in order of appearance."""
        return list(dict.fromkeys(map(capital, self._characters)))

    def where(self, mark: str) -> str:
        """The first line that holds a mark, to begin a message."""
        lines = (line for rows in self.layers for line in rows if mark in map(capital, line.text))
        return self.source if self.is_inline else f"{self.source}, line {next(lines).number}"

    def changed(self, change: Callable[[str], str]) -> "Picture":
        layers = [[Line(n, change(text)) for n, text in rows] for rows in self.layers]
        return replace(self, layers=layers)

    def disguised(self, colours: str) -> "Picture":
        return self.changed(lambda text: disguised(text, colours)) if colours else self

    def mask(self, *marks: str) -> Mask:
        if math.prod(self.shape) > MAX_CELLS:
            raise LimitError(f"{self.source} spans more than the limit of {MAX_CELLS:,} cells")
        mask = np.zeros(self.shape, dtype=bool)
        capitals = set(map(capital, marks))
        wanted = [one for one in self._characters if capital(one) in capitals]
        for layer, lines in zip(mask if self.solid else [mask], self.layers, strict=True):
            for row, line in zip(layer, lines, strict=False):
                codes = np.frombuffer(line.text.encode("utf-32-le", "replace"), np.uint32)
                for mark in wanted:
                    row[: len(codes)] |= codes == ord(mark)
        return mask


_Reader = Callable[[Picture, Legend], Mask]


def capital(mark: str) -> str:
    """In upper case, if that is one character too."""
    return mark if mark.upper()[1:] else mark.upper()


def inline(word: str) -> Picture:
    layers = word.removesuffix("//").split("//")
    rows = [[Line(0, row) for row in layer.removesuffix("/").split("/")] for layer in layers]
    return Picture(f"the picture {quoted(word)}", rows, solid="//" in word)


def is_drawable(word: str, grid: Lattice | None, colours: str = "") -> bool:
    word = word.translate(dict.fromkeys(map(ord, colours), "."))
    is_triangles = shows_triangles(set(word), grid) and "a" not in word
    return bool(word.strip()) and (set(word) <= _INLINE or is_triangles)


def shows_triangles(marks: set[str], grid: Lattice | None) -> bool:
    """Marks of one kind alone could be any letter, unless the grid is known."""
    drawn = set(map(capital, marks)) - BLANK - {"/"}
    both_kinds = "V" in drawn and len(drawn) > 1
    return bool(drawn) and drawn <= _POINTING and (both_kinds or grid == TRIANGLES)


def read_grid(grid: str | None) -> Lattice | None:
    word = str(grid).strip().lower()
    if not (lattice := GRIDS.get(_SPELLINGS.get(word, word))) and grid is not None:
        raise InputError(f"the grid must be square, triangle or hex, not {quoted(str(grid))}")
    return lattice


def read_colours(colours: object) -> str:
    """The characters that are colours, each once. None names none."""
    if colours is None:
        return ""
    if not isinstance(colours, str) or not (names := re.sub(r"[\s,]", "", colours)):
        raise InputError(f"colours are named by their characters, such as 'rb'; not {colours!r}")
    for name in (name for name in names if name in '/?:=@%;"_' or not name.isprintable()):
        raise InputError(f"{name!r} has another meaning, so it cannot be a colour")
    return "".join(dict.fromkeys(names))


def disguised(text: str, colours: str) -> str:
    """With a private character for each colour, which no reader takes for a word or a number."""
    return text.translate({ord(name): _PRIVATE + n for n, name in enumerate(colours)})


def drawn_board(legend: Legend, picture: Picture) -> Board:
    picture = picture.disguised(colours := legend.colours)
    has_optional = legend.cell != OPTIONAL and OPTIONAL in picture.marks
    others = [*disguised(colours, colours), *[OPTIONAL] * has_optional]
    read = functools.partial(_board_mask, may_be_sparse=not set(others).isdisjoint(picture.marks))
    whole = board_of(_with_others(picture, legend, others, read), legend.grid)
    optional = np.argwhere(picture.mask(OPTIONAL)).tolist() if has_optional else []
    return whole.with_optional(list(map(tuple, optional)))


def drawn_cells(legend: Legend, picture: Picture) -> Cells:
    """The cells of a tile, which may be drawn in a digit too."""
    advice = "a tile is drawn with one mark, with an empty line between tiles"
    read = functools.partial(_marked, advice=advice, also="23456789")
    others = list(disguised(legend.colours, legend.colours))
    return _with_others(picture.disguised(legend.colours), legend, others, read)


def _with_others(picture: Picture, legend: Legend, others: list[str], read: _Reader) -> Cells:
    """The `others` are cells too. Each reads as the picture's own mark, or a triangle that fits."""
    grid, cell, colours = legend
    drawn = [mark for mark in picture.marks if mark not in BLANK and mark not in others]
    for mark in set(drawn) & set(map(capital, colours)) - {*"XAV", capital(cell or "")}:
        raise InputError(f"{picture.where(mark)}: {mark!r} and a colour differ only in case")
    if not (present := [mark for mark in others if mark in picture.marks]):
        return _on_grid(picture, legend, read)
    is_unsaid = grid == TRIANGLES and not (cell or drawn or picture.solid or present == [OPTIONAL])
    is_triangles = not cell and shows_triangles(set(drawn), grid)
    table = dict.fromkeys(map(ord, present), " " if is_triangles else cell or [*drawn, "X"][0])
    plain, mask = picture.changed(lambda text: text.translate(table)), picture.mask(*present)
    cells = _coloured_triangles(picture, mask) if is_unsaid else _on_grid(plain, legend, read)
    masks = ((name, picture.mask(disguised(name, colours))) for name in colours)
    coloured = sorted((tuple(at), name) for name, own in masks for at in np.argwhere(own).tolist())
    return cells._replace(mask=cells.mask | mask, colours=tuple(coloured))


def _coloured_triangles(picture: Picture, mask: Mask) -> Cells:
    """With no A or V to show it, the position at the top left points down."""
    down, up = (Cells(mask, TRIANGLES, phase) for phase in (0, 1))
    if len(up.parts()) < len(down.parts()):
        cause = f"{picture.source} falls apart, since its top left position points down"
        raise InputError(cause, "start each row with a dot to turn its triangles over")
    return down


def _on_grid(picture: Picture, legend: Legend, read: _Reader) -> Cells:
    """`read` finds the cells of a picture that shows no triangles."""
    grid, cell, _ = legend
    if cell or not shows_triangles(set(picture.marks), grid):
        return fitted(read(picture, legend), grid, picture.source)
    if grid and grid != TRIANGLES:
        raise mixed(picture.source, "triangles", grid)
    if picture.solid:
        raise InputError(f"{picture.source} has layers, but triangles lie flat")
    mask, rule = picture.mask(*_POINTING), "A and V take turns along each row and down each column"
    phase = phase_for(mask, picture.mask("A", "^"), f"{picture.source}: the triangles", rule)
    return Cells(mask, TRIANGLES, phase)


def _board_mask(picture: Picture, legend: Legend, may_be_sparse: bool) -> Mask:
    """Contests mark the walls and puzzle tools the cells, so it must be clear which is meant."""
    (grid, cell, _), marks = legend, [mark for mark in picture.marks if mark != " "]
    if cell and capital(cell) not in marks and (len(marks) > 1 or cell not in ".#*"):
        raise InputError(f"{picture.source} has no {cell!r}, which was to mark its cells")
    if not cell and len(marks) == 1 and marks[0] in DOTS:
        return picture.mask(*marks)
    walls = sorted({"#", "*"} & set(marks)) if "." in marks else []
    if cell or not walls:
        mask = _marked(picture, legend, "name the cells' mark with {cell}")
        blank = next((mark for mark in marks if mark in BLANK), None)
        is_clear = cell or may_be_sparse or (grid and not grid.fills_boxes)
        if is_clear or not blank or not _could_be_walls(mask, picture.mask(blank), picture):
            return mask
    both = [".", walls[0]] if walls else [str(blank), next(m for m in marks if m not in BLANK)]
    say = "say {{cell}} {0!r}" + ("" if picture.is_inline else " or add a first line 'cell: {0}'")
    areas = {mark: plural(int(picture.mask(mark).sum()), "cell") for mark in both}
    choices = {f"{area} marked {mark!r}": say.format(mark) for mark, area in areas.items()}
    raise Ambiguous(picture.where(both[1]), choices)


def _could_be_walls(marked: Mask, blank: Mask, picture: Picture) -> bool:
    """Whether blanks outnumber the marks, and those are no figure that is plainly the board.

    A word is in our own notation, so it is doubted only where its marks look like holes. A file
    may come from a contest, so its figure must be like a cross, which parts the blanks.
    """
    if np.count_nonzero(blank) <= np.count_nonzero(marked):
        return False
    ends = [marked.take(end, axis) for axis in range(marked.ndim) for end in (0, -1)]
    if picture.is_inline:
        spanned = math.prod(int(np.ptp(places)) + 1 for places in marked.nonzero())
        is_small = 3 * spanned <= marked.size
        return is_small or not any(map(np.any, ends)) or len(Cells(marked).parts()) > 1
    if marked.size > 10**5 or not all(map(np.any, ends)) or all(map(np.all, ends)):
        return True
    return len(Cells(marked).parts()) > 1 or len(Cells(blank).parts()) == 1


def _marked(picture: Picture, legend: Legend, advice: str, also: str = "") -> Mask:
    drawn = (
        [cell] if (cell := legend.cell) else [mark for mark in picture.marks if mark not in BLANK]
    )
    if not drawn:
        raise InputError(f"{picture.source} has no cells; draw them with X")
    for mark in (one for one in drawn if not (cell or one in {*SOLID, *also} or one.isalpha())):
        raise InputError(f"{picture.where(mark)}: {mark!r} is no known mark", advice)
    if len(drawn) > 1 and not (picture.is_inline and "*" not in drawn):
        cause = f"{picture.where(drawn[1])}: both {drawn[0]!r} and {drawn[1]!r} could be cells"
        raise InputError(cause, advice)
    return picture.mask(*drawn)
