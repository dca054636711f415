"""Pictures to files, by extension."""

import importlib
import itertools
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tilework.errors import InputError, Refusal
from tilework.render import svg, terminal, tikz
from tilework.render.scenes import Scene
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.saving import Place, destination, save_file

PICTURES = ("svg", "png", "tex", "tikz", "pdf")


def kind_of(path: str | os.PathLike[str], also: Sequence[str] = ()) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in (*PICTURES, *also):
        endings = ", ".join("." + ending for ending in (*PICTURES, *also))
        raise InputError(f"cannot tell the format of {path}; end its name with one of {endings}")
    return kind


class Cutting(NamedTuple):
    """What an SVG file needs, to be printed to size or cut out."""

    cell_size: float | None = None  # millimetres
    outlines: bool = False

    def check(self, kind: str | None) -> None:
        if self != AS_PICTURE and kind != "svg":
            raise InputError("a cell size and outlines alone are for a picture saved as .svg")
        size = 1 if self.cell_size is None else self.cell_size
        is_number = isinstance(size, int | float) and not isinstance(size, bool)
        if not is_number or not 0.01 <= size <= 10_000:
            raise InputError(f"the cell size must be from 0.01 to 10,000 millimetres, not {size!r}")


AS_PICTURE = Cutting()


def require_letters(words: Iterable[str], kind: str | None) -> None:
    """Refuse words that the one font of a PDF or PNG file would draw as boxes."""
    letters = sorted(letter for letter in set("".join(words)) if not letter.isascii())
    if letters and kind in ("pdf", "png"):
        has_letter = importlib.import_module(f"{__package__}.{kind}").has_letter
        for letter in itertools.filterfalse(has_letter, letters):
            raise InputError(
                f"the font of a {kind.upper()} file lacks {letter!r}",
                "save the picture as .svg, or use other letters",
            )


def encode(drawn: Sequence[Scene] | Sheet, kind: str, cutting: Cutting = AS_PICTURE) -> bytes:
    cutting.check(kind)
    sheet = drawn if isinstance(drawn, Sheet) else arrange(drawn)
    require_letters(sheet.words, kind)
    if kind == "png":
        from tilework.render import png

        return png.draw(sheet)
    if kind == "pdf":
        from tilework.render import pdf

        return pdf.draw([pdf.Page(sheet)])
    return (svg.draw(sheet, *cutting) if kind == "svg" else tikz.draw(sheet)).encode()


def save(
    drawn: Sequence[Scene] | Sheet, path: str | os.PathLike[str], cutting: Cutting = AS_PICTURE
) -> None:
    save_file(path, encode(drawn, kind_of(path), cutting))


class Figure:
    """Something that draws itself in a notebook, prints as text, and can be saved."""

    def _sheet(self) -> Sheet:
        raise NotImplementedError

    def save(self, path: Place, format: str | None = None) -> None:
        """Save to a name or an open binary file, as svg, png, pdf or tex."""
        self._save(destination(path, format))

    def _save(self, path: str | os.PathLike[str]) -> None:
        save_file(path, self._encoded(kind_of(path)))

    def _encoded(self, kind: str) -> bytes:
        return encode(self._sheet(), kind)

    def _repr_svg_(self) -> str | None:
        with Refusal():
            return svg.draw(self._sheet())
        return None


class Scenes(Figure):
    def __init__(self, scenes: Sequence[Scene]) -> None:
        self._scenes = scenes

    def _sheet(self) -> Sheet:
        return arrange(self._scenes)

    def __str__(self) -> str:
        return "\n\n".join(terminal.draw(scene, colour=False) for scene in self._scenes)
