"""Scenes as PNG, painted as arrays, so millions of pieces take seconds."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tilework.render import colours
from tilework.render.scenes import Scene, arrange, caption_size
from tilework.runtime.limits import need_memory

_TARGET_PIXELS = 2400  # along the longer side
_OUTLINE_FROM = 4  # pixels a cell


def draw(scenes: Sequence[Scene]) -> bytes:
    corners, rows, cols = arrange(scenes)
    scale = min(max(_TARGET_PIXELS // max(rows, cols), 1), 48)
    margin = scale // 4
    need_memory(16 * rows * cols * scale**2, "the picture")
    image = Image.new("RGB", (cols * scale + 2 * margin, rows * scale + 2 * margin), colours.PAPER)
    height = caption_size(scenes) * scale
    for scene, (top, left) in zip(scenes, corners, strict=True):
        origin = margin + left * scale, margin + top * scale
        if scene.labels.size:
            _paint(image, scene, origin, scale)
        _annotate(ImageDraw.Draw(image), scene, origin, scale, height)
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1 if rows * cols > 10**6 else 6)
    return output.getvalue()


def _paint(image: Image.Image, scene: Scene, origin: tuple[int, int], scale: int) -> None:
    palette = np.array(
        [colours.rgb_of(colour) for colour in (*scene.palette, colours.PAPER)], np.uint8
    )
    cells = Image.fromarray(palette[np.append(scene.classes, -1)[scene.labels]])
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
        return origin[0] + (col + 0.5) * scale, origin[1] + (row + 0.5) * scale

    for hole in scene.holes if scale >= _OUTLINE_FROM else ():
        pen.circle(centre(*hole), 0.28 * scale, fill="#7a8291")
    for col in scene.dividers:
        x = centre(0, col)[0]
        pen.line([(x, origin[1]), (x, origin[1] + len(scene.labels) * scale)], "#7a8291")
    if scene.notes and scale >= 14:
        font = ImageFont.load_default(scale * min(0.45, 1.3 / max(map(len, scene.notes.values()))))
        for cell, note in scene.notes.items():
            pen.text(centre(*cell), note, colours.text_on(scene.colour_at(cell)), font, anchor="mm")
    if scene.caption and height >= 5:
        place = origin[0], origin[1] + (len(scene.labels) + 0.1) * scale
        pen.text(place, scene.caption, "#667085", ImageFont.load_default(height))
