"""The board notation."""

import contextlib
import re
from collections.abc import Iterable

from tilework.errors import InputError
from tilework.formats import pictures
from tilework.formats.cells import Position, read_positions
from tilework.formats.pictures import Legend
from tilework.formats.readings import Ambiguous
from tilework.geometry.board import Board
from tilework.geometry.cells import outlined, with_wrap
from tilework.geometry.lattice import Lattice
from tilework.geometry.outlines import OPEN
from tilework.numbers import quoted, read_integer
from tilework.runtime.settings import current

_SIZE_NAMES = {"aztec": "a diamond's order", "triangle": "a side", "hexagon": "a side"}
_LINEAR = re.compile(r"(?:([1-9][0-9]{0,8}) ?\*? ?)?n(?: ?([-+]) ?([0-9]{1,9}))?")
_TWISTED = dict.fromkeys(("mobius", "moebius", "möbius"), (False, True)) | {"klein": (True, True)}
_SIDE = re.compile(r"[0-9][-0-9_^*+.,e ]*")


def adjusted(
    whole: Board, holes: Iterable[Position], wrap: str | None, optional: Iterable[Position] = ()
) -> Board:
    if wrap is not None:
        whole = with_wrap(whole, *_read_wrap(wrap, whole.lattice.axes))
    positions = read_positions(holes, "a hole", whole.shape)
    whole = whole.with_holes(positions) if positions else whole
    return whole.with_optional(read_positions(optional, "an optional cell", whole.shape))


def from_word(word: str, legend: Legend) -> Board:
    """A size or a name, else an inline picture."""
    grid, cell, colours = legend
    as_drawn = word.replace(cell, "X").replace(cell.swapcase(), "X") if cell else word
    drawable = pictures.is_drawable(as_drawn.replace(pictures.OPTIONAL, "."), grid, colours)
    try:
        known = _named(word, grid)
    except InputError:
        if not drawable:
            raise
        known = None
    if known:
        refuse_mark(cell)
        return known
    if re.fullmatch(r" *1[01]*([ _]+1[01]*)+ *|1[01]0*", word):
        raise Ambiguous(quoted(word), {"a size": "write it as 10x10", "a picture": "end it with /"})
    if drawable:
        return pictures.drawn_board(legend, pictures.inline(word))
    forms = "a size such as 8x8," + " an existing file," * current().files
    raise InputError(f"{quoted(word)} is not {forms} or a picture such as XXX/X.X or .A./AVA")


def is_named(word: str, grid: Lattice | None) -> bool:
    """Whether it is a size or a name, which comes before a file of that name."""
    with contextlib.suppress(InputError):
        return bool(_named(word, grid))
    return False


def drawn_mark(word: str) -> str | None:
    """The `cell` for a word that a program wrote: its pictures draw any cells with X."""
    return None if not word or set(word) - set("X./") else "X" if "X" in word else "#"


def _linear(part: str) -> tuple[int, int] | None:
    """The a and b of a side aN + b."""
    match = _LINEAR.fullmatch(part[1:-1].strip() if part[:1] + part[-1:] == "()" else part)
    return match and (int(match[1] or 1), int(f"{match[2] or ''}{match[3] or 0}"))


def _size_parts(word: str) -> list[str] | None:
    parts = [part.strip() for part in re.split("[x×]", word.lower())]
    if len(parts) < 2 or not all(_SIDE.fullmatch(part) or _linear(part) for part in parts):
        return None
    if len(parts) > 3:
        raise InputError(f"{quoted(word)} has {len(parts)} sides; a size has 2 or 3")
    return parts


def _sizes(parts: list[str], what: str) -> tuple[int, ...]:
    return tuple(OPEN if _linear(part) else read_integer(part, what) for part in parts)


def read_sides(word: str) -> tuple[int, ...] | None:
    """The sides of `8x8` or `3x3xN`, or None if the word is no size."""
    return _sizes(parts, "a side") if (parts := _size_parts(word)) else None


def is_table(word: object) -> bool:
    return isinstance(word, str) and re.sub(r"\s", "", word.lower()) in ("mxn", "nxm", "m×n", "n×m")


def _named(word: str, grid: Lattice | None) -> Board | None:
    name, colon, rest = word.strip().lower().partition(":")
    if colon and name in _SIZE_NAMES:
        parts = [part.strip() for part in (rest.split(",") if name == "hexagon" else [rest])]
        if len(parts) not in (1, 3, 6):
            raise InputError(f"{quoted(word)} has {len(parts)} sides; give one, three or six")
        parts = _hexagon_sides(word, parts) if name == "hexagon" else parts
    elif parts := _size_parts(word) or []:
        name = "box"
    else:
        return None
    whole = outlined(name, _sizes(parts, _SIZE_NAMES.get(name, "a side")), grid)
    return whole.with_lengths(list(filter(None, map(_linear, parts))))


def _hexagon_sides(word: str, parts: list[str]) -> list[str]:
    """All six, or three if opposite sides are equal."""
    parts = (parts * 6)[:6]
    forms = [_linear(part) or (0, read_integer(part, "a side")) for part in parts]
    sides = [times * 10**30 + more for times, more in forms]
    if any(sides[at] + sides[at + 1] != sides[at + 3] + sides[at + 4] for at in (0, 1)):
        raise InputError(f"{quoted(word)} does not close; two sides must add up as their opposites")
    return parts[:3] if sides[:3] == sides[3:] else parts


def refuse_mark(cell: str | None) -> None:
    if cell is not None:
        raise InputError("this board is no picture, so no mark names its cells", "leave out {cell}")


def _read_wrap(wrap: str, axes: tuple[str, ...]) -> tuple[tuple[bool, ...], bool]:
    """A flag for each axis, and whether there is a twist."""
    spellings = {"both": "rows,cols", "all": ",".join(axes), "columns": "cols", "none": ""}
    words = [word.strip() for word in str(wrap).lower().split(",")]
    if twisted := {_TWISTED[word] for word in words if word in _TWISTED}:
        if len(set(words)) > 1:
            raise InputError(f"a twisted board takes no other wrap, but this is {quoted(wrap)}")
        return twisted.pop(), True
    chosen = set(",".join(spellings.get(word, word) for word in words).split(",")) - {""}
    if not chosen <= set(axes) or not all(words):
        known = f"{', '.join(axes)}, both, mobius or klein"
        raise InputError(f"wrap must be {known}, not {quoted(str(wrap))}")
    return tuple(axis in chosen for axis in axes), False
