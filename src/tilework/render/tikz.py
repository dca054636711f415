"""Sheets as a TikZ picture, to paste or \\input."""

import math
from collections.abc import Iterator

from tilework.errors import warn
from tilework.render import colours
from tilework.render.latex import escape
from tilework.render.scenes import Point, Scene, outlines
from tilework.render.sheets import Sheet

_PAGE = (18, 11.8)  # centimetres: the text of LaTeX's article class
_MAX_PIECES = 10_000  # that pdfLaTeX has memory for


def draw(sheet: Sheet) -> str:
    (rows, cols), scenes = sheet.size, [scene for _, scene in sheet.scenes]
    # TeX's numbers stop at 16,383, so a large picture is measured in hundreds of cells, or more.
    cells = 100 ** int(math.log(max(rows, cols), 1000))
    unit = min(0.6, _PAGE[0] / rows, _PAGE[1] / cols)
    if sum(len(scene.classes) for scene in scenes) > _MAX_PIECES:
        warn(f"past {_MAX_PIECES:,} pieces, a TikZ picture may need LuaLaTeX; PNG suits it better")
    used = {colours.INK, colours.PAPER}.union(*(scene.palette for scene in scenes))
    used |= {patch.colour for scene in scenes for patch in scene.patches}
    options = f"x={unit * cells:.4f}cm, y=-{unit * cells:.4f}cm, line width={0.06 * unit:.4f}cm"
    lines = [rf"\begin{{tikzpicture}}[{options}, line join=round, even odd rule]"]
    lines += [rf"\definecolor{{{_name(rgb)}}}{{HTML}}{{{rgb[1:].upper()}}}" for rgb in sorted(used)]
    for corner, scene in sheet.scenes:
        lines += _commands(scene, corner, cells, unit)
    for places in sheet.lines:
        lines.append(rf"\draw[gray] {' -- '.join(_at(*place, cells) for place in places)};")
    for place, note in sheet.notes:
        lines.append(rf"\node[scale={1.5 * unit:.3f}] at {_at(*place, cells)} {{{escape(note)}}};")
    return "\n".join([*lines, "\\end{tikzpicture}\n"])


def _commands(scene: Scene, corner: Point, cells: int, unit: float) -> Iterator[str]:
    def at(row: float, col: float) -> str:
        return _at(corner[0] + row, corner[1] + col, cells)

    for class_, (row, col), loops in outlines(scene):
        paths = ("".join(f"{at(row + r, col + c)} -- " for r, c in loop) for loop in loops)
        yield rf"\filldraw[fill={_name(scene.palette[class_])}] {'cycle '.join(paths)}cycle;"
    for hole in scene.holes:
        yield rf"\fill[gray] {at(*scene.centre(hole))} circle ({0.28 * scene.room / cells:.6f});"
    for col in scene.dividers:
        yield rf"\draw[gray, dashed] {at(0, col + 0.5)} -- {at(len(scene.labels), col + 0.5)};"
    for corners, patch, place, size in scene.painted():
        path = "".join(f"{at(*corner)} -- " for corner in corners)
        yield rf"\filldraw[fill={_name(patch.colour)}, ultra thin] {path}cycle;"
        if size:
            style = f"text={_name(colours.text_on(patch.colour))}, scale={2.7 * unit * size:.3f}"
            yield rf"\node[{style}] at {at(*place)} {{{escape(patch.name)}}};"
    for cell, note in scene.notes.items():
        ink = _name(colours.text_on(scene.colour_at(cell)))
        style = f"text={ink}, scale={unit * scene.room:.3f}"
        yield rf"\node[{style}] at {at(*scene.centre(cell))} {{{escape(note)}}};"
    if scene.caption:
        style = f"below right, scale={max(1.4 * unit, 0.01):.3f}"
        yield rf"\node[{style}] at {at(scene.size[0], 0)} {{{escape(scene.caption)}}};"


def _at(row: float, col: float, cells: int) -> str:
    return f"({round(col / cells, 8):.10g},{round(row / cells, 8):.10g})"


def _name(colour: str) -> str:
    return "tw" + colour[1:]
