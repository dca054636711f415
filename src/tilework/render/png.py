"""Sheets as PNG, painted as arrays, so millions of pieces take seconds."""

import functools
import io
import itertools
import math
from importlib import resources

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tilework.arrays import F64, I32
from tilework.render import colours
from tilework.render.scenes import Scene
from tilework.render.sheets import NOTE_SIZE, Sheet
from tilework.runtime.limits import need_memory

_TARGET_PIXELS = 2400  # along the longer side
_OUTLINE_FROM = 4  # pixels a cell


@functools.lru_cache(32)
def _font(size: float) -> ImageFont.FreeTypeFont:
    """Bitstream Vera, which comes with ReportLab. Pillow's own font has only ASCII."""
    return ImageFont.truetype(str(resources.files("reportlab") / "fonts" / "Vera.ttf"), size)


def has_letter(letter: str) -> bool:
    return bytes(_font(16).getmask(letter)) != bytes(_font(16).getmask("\uffff"))


def draw(sheet: Sheet) -> bytes:
    (rows, cols), has_patches = sheet.size, any(scene.patches for _, scene in sheet.scenes)
    scale = min(max(_TARGET_PIXELS // max(rows, cols), 1), 96 if has_patches else 48)
    margin = scale // 4
    need_memory(16 * rows * cols * scale**2, "the picture")
    image = Image.new("RGB", (cols * scale + 2 * margin, rows * scale + 2 * margin), colours.PAPER)
    height = sheet.caption_size * scale
    for (top, left), scene in sheet.scenes:
        origin = margin + left * scale, margin + top * scale
        if scene.labels.size:
            (_paint if scene.lattice.fills_boxes else _paint_slanted)(image, scene, origin, scale)
        _annotate(ImageDraw.Draw(image), scene, origin, scale, height)
    pen, font = ImageDraw.Draw(image), _font(max(NOTE_SIZE * scale, 1))
    for places in sheet.lines:
        points = [(margin + x * scale, margin + y * scale) for y, x in places]
        pen.line(points, colours.FAINT, max(scale // 16, 1))
    for (y, x), note in sheet.notes if scale >= 8 else ():
        pen.text((margin + x * scale, margin + y * scale), note, colours.INK, font, anchor="mm")
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1 if rows * cols > 10**6 else 6)
    return output.getvalue()


def _colours(scene: Scene) -> NDArray[np.uint8]:
    """[piece] and then the paper."""
    palette = [colours.rgb_of(colour) for colour in (*scene.palette, colours.PAPER)]
    return np.array(palette, np.uint8).take(np.append(scene.classes, -1), axis=0)


def _paint_slanted(image: Image.Image, scene: Scene, origin: tuple[int, int], scale: int) -> None:
    """At twice the size, so that the sloping sides come out smooth."""
    margin, line = scale // 4, max(round(scale / 8), 1)
    height, width = (
        2 * (math.ceil(side * scale) + 2 * margin) for side in scene.turned(scene.size)
    )
    need_memory(30 * height * width, "the picture")
    down, right = ((np.arange(n) + 0.5) / (2 * scale) - margin / scale for n in (height, width))
    labels = np.vstack([_labels_at(scene, y, right) for y in down])
    labels = labels.T if scene.is_transposed else labels
    pixels = _colours(scene).take(labels, axis=0)
    if scale >= _OUTLINE_FROM:
        edges = (labels != np.roll(labels, line, 0)) | (labels != np.roll(labels, line, 1))
        pixels[np.roll(edges, (-(line // 2),) * 2, (0, 1))] = colours.rgb_of(colours.INK)
    image.paste(Image.fromarray(pixels).reduce(2), (origin[0] - margin, origin[1] - margin))


def _labels_at(scene: Scene, y: float, xs: F64) -> I32:
    """Along one level line, whose cells end where it crosses the sides of their polygons."""
    lattice, (rows, cols) = scene.lattice, scene.labels.shape
    level, xs = y / lattice.corner_unit[0], xs / lattice.corner_unit[1]
    labels, last_row = np.full(len(xs), -1, np.int32), math.floor(level / lattice.row_height)
    for row, (site, corners) in itertools.product(
        (last_row - 1, last_row), enumerate(lattice.polygons)
    ):
        down, sides = level - row * lattice.row_height, itertools.pairwise((*corners, corners[0]))
        crossed = (side for side in sides if (side[0][0] <= down) != (side[1][0] <= down))
        ends = [b + (d - b) * (down - a) / (c - a) for (a, b), (c, d) in crossed]
        if ends and 0 <= row < rows:
            first = (site + row + scene.phase) % 2  # the first column with a cell of this site
            steps, within = np.divmod(xs - first - min(ends), 2)
            columns = first + 2 * steps.astype(np.int64)
            inside = (within <= max(ends) - min(ends) + 1e-9) & (columns >= 0) & (columns < cols)
            labels[inside] = scene.labels[row, columns[inside]]
    return labels


def _paint(image: Image.Image, scene: Scene, origin: tuple[int, int], scale: int) -> None:
    cells = Image.fromarray(_colours(scene)[scene.labels])
    image.paste(
        cells.resize((cells.width * scale, cells.height * scale), Image.Resampling.NEAREST), origin
    )
    if scale < _OUTLINE_FROM:
        return
    labels, line = np.pad(scene.labels, 1, constant_values=-1), max(round(scale / 16), 1)
    edges = np.zeros((cells.height * scale + line, cells.width * scale + line), dtype=bool)
    for turned, view in ((labels, edges), (labels.T, edges.T)):
        borders = (turned[1:, 1:-1] != turned[:-1, 1:-1]).repeat(scale, axis=1)
        for across, along in np.ndindex(line, line):
            view[across::scale, along : along + borders.shape[1]] |= borders
    image.paste(colours.INK, (origin[0] - line // 2, origin[1] - line // 2), Image.fromarray(edges))


def _annotate(
    pen: ImageDraw.ImageDraw, scene: Scene, origin: tuple[int, int], scale: int, height: float
) -> None:
    def centre(row: int, col: int) -> tuple[float, float]:
        y, x = scene.centre((row, col))
        return origin[0] + x * scale, origin[1] + y * scale

    for hole in scene.holes if scale >= _OUTLINE_FROM else ():
        pen.circle(centre(*hole), 0.28 * scene.room * scale, fill=colours.FAINT)
    for col in scene.dividers:
        x = centre(0, col)[0]
        pen.line([(x, origin[1]), (x, origin[1] + len(scene.labels) * scale)], colours.FAINT)
    for corners, patch, (y, x), size in scene.painted():
        points = [(origin[0] + right * scale, origin[1] + down * scale) for down, right in corners]
        pen.polygon(points, patch.colour, colours.INK if scale >= 24 else None)
        if size * scale >= 6:
            place = origin[0] + x * scale, origin[1] + y * scale
            ink = colours.text_on(patch.colour)
            pen.text(place, patch.name, ink, _font(size * scale), anchor="mm")
    if scene.notes and scale >= 14:
        longest = max(map(len, scene.notes.values()))
        font = _font(scale * scene.room * min(0.45, 1.3 / longest))
        for cell, note in scene.notes.items():
            pen.text(centre(*cell), note, colours.text_on(scene.colour_at(cell)), font, anchor="mm")
    if scene.caption and height >= 5:
        place = origin[0], origin[1] + (scene.size[0] + 0.1) * scale
        pen.text(place, scene.caption, "#667085", _font(height))
