"""Sheets as SVG."""

import functools
from collections import defaultdict
from dataclasses import replace
from html import escape

import numpy as np

from tilework.render import colours
from tilework.render.scenes import Loops, Scene, outlines
from tilework.render.sheets import NOTE_SIZE, Sheet, for_cutting

_MARGIN = 0.25
_PATCH_LINE = f'stroke="{colours.INK}" stroke-width="0.012"'
_FAINT_LINE = f'stroke="{colours.FAINT}" stroke-width="0.04"'
_CUT_WIDTH = 0.1  # millimetres
_MAX_PIXELS = 32_767  # along a side; many viewers refuse more


def draw(sheet: Sheet, cell_size: float | None = None, outlines_only: bool = False) -> str:
    """`cell_size` is the width of a cell in millimetres."""
    sheet = for_cutting(sheet) if outlines_only else sheet
    rows, cols = sheet.size
    height, width = rows + 2 * _MARGIN, cols + 2 * _MARGIN
    scale = min(32, max(1000 / max(height, width), 2), _MAX_PIXELS / max(height, width))
    sides = [
        f"{side * cell_size:.9g}mm" if cell_size else f"{max(side * scale, 1):.0f}"
        for side in (width, height)
    ]
    line = 0.06 if max(rows, cols) <= 150 else 0.03
    if outlines_only and cell_size:
        line = round(_CUT_WIDTH / cell_size, 6)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{sides[0]}" height="{sides[1]}" '
        f'viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" '
        f'stroke-width="{line}" stroke-linejoin="round" font-family="sans-serif">'
    ]
    size = sheet.caption_size
    for (top, left), scene in sheet.scenes:
        shapes = _cuts(scene) if outlines_only else _shapes(scene, size)
        parts += [f'<g transform="translate({left} {top})">', *shapes, "</g>"]
    for places in sheet.lines:
        points = " ".join(f"{x:.6g},{y:.6g}" for y, x in places)
        parts.append(f'<polyline points="{points}" fill="none" {_FAINT_LINE}/>')
    style = f'fill="{colours.INK}" text-anchor="middle"'
    parts += [_text(note, x, y + NOTE_SIZE / 3, NOTE_SIZE, style) for (y, x), note in sheet.notes]
    return "\n".join([*parts, "</svg>\n"])


def _cuts(scene: Scene) -> list[str]:
    """One closed path for each piece."""
    pieces = replace(scene, labels=np.where(scene.labels == scene.gap, -1, scene.labels))
    return [
        f'<path fill="none" stroke="#000000" d="M{col:.9g} {row:.9g}{_steps(loops)}"/>'
        for _, (row, col), loops in outlines(pieces)
    ]


def _shapes(scene: Scene, caption_height: float) -> list[str]:
    paths = defaultdict(list)
    for class_, (row, col), loops in outlines(scene):
        paths[scene.palette[class_]].append(f"M{col:.9g} {row:.9g}{_steps(loops)}")
    parts = [
        f'<path fill="{colour}" stroke="{colours.INK}" fill-rule="evenodd" d="{"".join(steps)}"/>'
        for colour, steps in paths.items()
    ]
    parts += [
        f'<circle cx="{x:.9g}" cy="{y:.9g}" r="{0.28 * scene.room:g}" fill="{colours.FAINT}"/>'
        for y, x in map(scene.centre, scene.holes)
    ]
    parts += [
        f'<path d="M{col + 0.5} 0v{len(scene.labels)}" '
        f'stroke="{colours.FAINT}" stroke-dasharray="0.2"/>'
        for col in scene.dividers
    ]
    for corners, patch, (y, x), size in scene.painted():
        points = " ".join(f"{right:.7g},{down:.7g}" for down, right in corners)
        parts.append(f'<polygon points="{points}" fill="{patch.colour}" {_PATCH_LINE}/>')
        style = f'fill="{colours.text_on(patch.colour)}" text-anchor="middle"'
        parts += [_text(patch.name, x, y + size / 3, size, style)] if size else []
    for cell, note in scene.notes.items():
        ink, (y, x) = colours.text_on(scene.colour_at(cell)), scene.centre(cell)
        size = min(0.45, 1.3 / len(note)) * scene.room
        parts.append(_text(note, x, y + size / 3, size, f'fill="{ink}" text-anchor="middle"'))
    if scene.caption:
        baseline = scene.size[0] + 0.15 + caption_height
        parts.append(_text(scene.caption, 0, baseline, caption_height, 'fill="#667085"'))
    return parts


def _text(words: str, x: float, y: float, size: float, style: str) -> str:
    """Scaled down from a usual size, since some viewers lay out tiny fonts badly."""
    place = f"translate({x:g} {y:g}) scale({size / 16:.4g})"
    return f'<text transform="{place}" font-size="16" {style}>{escape(words)}</text>'


@functools.lru_cache(maxsize=4096)
def _steps(loops: Loops) -> str:
    steps, at = [], (0.0, 0.0)
    for loop in loops:
        steps.append(f"m{loop[0][1] - at[1]:g} {loop[0][0] - at[0]:g}")
        for (row, col), (next_row, next_col) in zip(loop, loop[1:], strict=False):
            right, down = next_col - col, next_row - row
            if right and down:
                steps.append(f"l{right:g} {down:g}")
            else:
                steps.append(f"v{down:g}" if down else f"h{right:g}")
        steps.append("z")
        at = loop[0]
    return "".join(steps)
