"""A sheet is what a picture file holds: scenes at their places, with lines and words among them."""

import cmath
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tilework.render.isometric import isometric
from tilework.render.scenes import Place, Point, Scene

NOTE_SIZE = 0.55  # the height of a note's letters, in cells
_LETTER_WIDTH = 0.6  # of that height


@dataclass
class Sheet:
    scenes: list[tuple[Point, Scene]] = field(default_factory=list)  # each at its top left corner
    lines: list[list[Place]] = field(default_factory=list)
    notes: list[tuple[Place, str]] = field(default_factory=list)  # each at its centre
    least_caption: float = 0  # that of a larger sheet which this one will join

    @property
    def caption_size(self) -> float:
        """The height of a caption's letters, in cells."""
        width = max((scene.size[1] for _, scene in self.scenes), default=0)
        return max(min(0.45 + width / 50, 0.9), width / 28, self.least_caption)

    @property
    def size(self) -> Point:
        """Its rows and columns."""
        ends: list[Place] = [(1, 1), *itertools.chain(*self.lines)]
        ends += [(y + 0.5, x + note_width(note) / 2) for (y, x), note in self.notes]
        letter, depth = self.caption_size * _LETTER_WIDTH, math.ceil(self.caption_size * 1.1)
        for (top, left), scene in self.scenes:
            height, width = scene.size
            bottom = top + height + depth * bool(scene.caption)
            ends.append((bottom, left + max(width, letter * len(scene.caption))))
        rows, cols = (math.ceil(max(part)) for part in zip(*ends, strict=True))
        return rows, cols

    @property
    def words(self) -> Iterator[str]:
        """Its notes, captions and marks."""
        yield from (note for _, note in self.notes)
        for _, scene in self.scenes:
            yield from (scene.caption, *(patch.name for patch in scene.patches))

    def add(self, other: "Sheet", top: int, left: int) -> None:
        self.scenes += [((top + y, left + x), scene) for (y, x), scene in other.scenes]
        self.lines += [[(top + y, left + x) for y, x in line] for line in other.lines]
        self.notes += [((top + y, left + x), note) for (y, x), note in other.notes]

    def arrow(self, *places: Place) -> None:
        before, tip = (complex(*place) for place in places[-2:])
        back = (before - tip) / abs(before - tip) * 0.3
        head = (tip + back * cmath.exp(0.4j), tip, tip + back * cmath.exp(-0.4j))
        self.lines += [list(places), [(point.real, point.imag) for point in head]]


def note_width(note: str) -> float:
    return len(note) * NOTE_SIZE * _LETTER_WIDTH


def _block(scene: Scene) -> Sheet:
    """A box gets the numbers of its layers, and perhaps a view of the whole above them."""
    flat = Sheet([((0, 0), scene)], list(scene.grid_lines()) if scene.has_grid else [])
    if not scene.layers or not scene.labels.size:
        return flat
    block = Sheet([((0, 0), isometric(scene))] if scene.has_solid_view else [])
    top, stride = block.size[0] + 1 if block.scenes else 1, (scene.size[1] + 1) / scene.layers
    word = "layer " if stride >= 3 else ""
    block.notes += [
        ((top - 0.45, (n + 0.5) * stride - 0.5), f"{word}{n}") for n in range(scene.layers)
    ]
    block.add(flat, top, 0)
    return block


def arrange(scenes: Sequence[Scene], across: int | None = None) -> Sheet:
    """A contact sheet."""
    return in_rows(list(map(_block, scenes)), across)


def in_rows(blocks: Sequence[Sheet], across: int | None = None) -> Sheet:
    sheet = Sheet()
    sizes = [block.size for block in blocks] or [(1, 1)]
    rows, cols = (max(part) + 1 for part in zip(*sizes, strict=True))
    across = across or max(
        min(math.ceil(math.sqrt(1.5 * len(blocks) * rows / cols)), len(blocks)), 1
    )
    for number, block in enumerate(blocks):
        sheet.add(block, number // across * rows, number % across * cols)
    return sheet


def above(picture: Sheet, legend: Sequence[Scene]) -> Sheet:
    """The picture, with rows of small scenes under it."""
    blocks = [replace(_block(scene), least_caption=picture.caption_size) for scene in legend]
    (rows, cols), widest = picture.size, max((block.size[1] for block in blocks), default=1)
    picture.add(in_rows(blocks, max((cols + 1) // (widest + 1), 4)), rows + 1, 0)
    return picture


def for_cutting(sheet: Sheet) -> Sheet:
    """The pieces alone, with nothing that is only there to be seen."""
    flat = [(corner, scene) for corner, scene in sheet.scenes if not scene.is_transposed]
    return Sheet([(corner, replace(scene, caption="")) for corner, scene in flat])
