"""Scenes as SVG."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from html import escape

from tilework.render import colours
from tilework.render.scenes import Loops, Scene, arrange, caption_size, outlines

_MARGIN = 0.25
_MAX_PIXELS = 32_767  # along a side; many viewers refuse more


def draw(scenes: Sequence[Scene]) -> str:
    corners, rows, cols = arrange(scenes)
    height, width = rows + 2 * _MARGIN, cols + 2 * _MARGIN
    scale = min(32, max(1000 / max(height, width), 2), _MAX_PIXELS / max(height, width))
    line = 0.06 if max(rows, cols) <= 150 else 0.03
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{max(width * scale, 1):.0f}" '
        f'height="{max(height * scale, 1):.0f}" viewBox="{-_MARGIN} {-_MARGIN} {width} {height}" '
        f'stroke-width="{line}" stroke-linejoin="round" font-family="sans-serif">'
    ]
    size = caption_size(scenes)
    for scene, (top, left) in zip(scenes, corners, strict=True):
        parts += [f'<g transform="translate({left} {top})">', *_shapes(scene, size), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _shapes(scene: Scene, caption_height: float) -> list[str]:
    paths = defaultdict(list)
    for class_, (row, col), loops in outlines(scene):
        paths[scene.palette[class_]].append(f"M{col:.9g} {row:.9g}{_steps(loops)}")
    parts = [
        f'<path fill="{colour}" stroke="{colours.INK}" fill-rule="evenodd" d="{"".join(steps)}"/>'
        for colour, steps in paths.items()
    ]
    parts += [
        f'<circle cx="{x:.9g}" cy="{y:.9g}" r="{0.28 * scene.room:g}" fill="#7a8291"/>'
        for y, x in map(scene.centre, scene.holes)
    ]
    parts += [
        f'<path d="M{col + 0.5} 0v{len(scene.labels)}" stroke="#7a8291" stroke-dasharray="0.2"/>'
        for col in scene.dividers
    ]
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
            steps.append(
                f"l{right:g} {down:g}"
                if right and down
                else f"v{down:g}"
                if down
                else f"h{right:g}"
            )
        steps.append("z")
        at = loop[0]
    return "".join(steps)
