"""Sheets as the pages of a PDF file."""

import io
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from reportlab.lib.pagesizes import A4
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfgen.canvas import FILL_EVEN_ODD, Canvas

from tilework.render import colours
from tilework.render.scenes import Place, Scene, outlines
from tilework.render.sheets import NOTE_SIZE, Sheet

_MARGIN, _HEADING, _MOST_SCALE = 50, 16, 42  # in points; the last is for a cell
_FONT = "Helvetica"
SLIDE = 960, 540  # in points


class Page(NamedTuple):
    sheet: Sheet
    heading: str = ""


def has_letter(letter: str) -> bool:
    """Whether it is in the font, or in the fonts of symbols that stand in for it."""
    font = pdfmetrics.getFont(_FONT)
    return any(letter.encode(one.encName, "ignore") for one in (font, *font.substitutionFonts))


def draw(pages: Iterable[Page], size: tuple[float, float] = A4) -> bytes:
    canvas = Canvas(output := io.BytesIO(), size, invariant=True)
    width, height = (side - 2 * _MARGIN for side in size)
    for sheet, heading in pages:
        canvas.setFont(_FONT, _HEADING)
        canvas.drawString(_MARGIN, _MARGIN + height, heading)
        rows, cols = sheet.size
        scale = min((height - 2 * _HEADING) / rows, width / cols, _MOST_SCALE)
        canvas.translate(_MARGIN, _MARGIN + height - 2 * _HEADING)
        canvas.scale(scale, -scale)
        canvas.setLineJoin(1)
        _draw_sheet(canvas, sheet)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def _draw_sheet(canvas: Any, sheet: Sheet) -> None:
    for (top, left), scene in sheet.scenes:
        canvas.saveState()
        canvas.translate(left, top)
        _draw_scene(canvas, scene, sheet.caption_size)
        canvas.restoreState()
    canvas.setStrokeColor(colours.FAINT)
    canvas.setLineWidth(0.03)
    for line in sheet.lines:
        canvas.lines([(*a[::-1], *b[::-1]) for a, b in zip(line, line[1:], strict=False)])
    for place, note in sheet.notes:
        _write(canvas, note, place, NOTE_SIZE, colours.INK)


def _draw_scene(canvas: Any, scene: Scene, caption_size: float) -> None:
    canvas.setStrokeColor(colours.INK)
    canvas.setLineWidth(0.06)
    for class_, (row, col), loops in outlines(scene):
        _fill(
            canvas, [[(row + y, col + x) for y, x in loop] for loop in loops], scene.palette[class_]
        )
    canvas.setLineWidth(0.012)
    for corners, patch, place, size in scene.painted():
        _fill(canvas, [corners], patch.colour)
        _write(canvas, patch.name if size else "", place, size or 1, colours.text_on(patch.colour))
    canvas.setFillColor(colours.FAINT)
    for y, x in map(scene.centre, scene.holes):
        canvas.circle(x, y, 0.28 * scene.room, stroke=0, fill=1)
    for cell, note in scene.notes.items():
        size = min(0.45, 1.3 / len(note)) * scene.room
        _write(canvas, note, scene.centre(cell), size, colours.text_on(scene.colour_at(cell)))
    middle = canvas.stringWidth(scene.caption, _FONT, caption_size) / 2
    place = scene.size[0] + 0.15 + 2 * caption_size / 3, middle
    _write(canvas, scene.caption, place, caption_size, colours.FAINT)


def _fill(canvas: Any, loops: Sequence[Sequence[Place]], colour: str) -> None:
    path = canvas.beginPath()
    for first, *others in loops:
        path.moveTo(*first[::-1])
        for y, x in others:
            path.lineTo(x, y)
        path.close()
    canvas.setFillColor(colour)
    canvas.drawPath(path, fill=1, fillMode=FILL_EVEN_ODD)


def _write(canvas: Any, words: str, centre: Place, size: float, colour: str) -> None:
    canvas.saveState()
    canvas.translate(centre[1], centre[0] + size / 3)
    canvas.scale(size / 16, -size / 16)
    canvas.setFont(_FONT, 16)
    canvas.setFillColor(colour)
    canvas.drawCentredString(0, 0, words)
    canvas.restoreState()
