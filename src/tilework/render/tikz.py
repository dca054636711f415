"""Scenes as a TikZ picture, to paste or \\input."""

from collections.abc import Sequence

from tilework.render import colours
from tilework.render.scenes import Scene, arrange, outlines

_SPECIAL = {mark: "\\" + mark for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}


def escape(words: str) -> str:
    return "".join(_SPECIAL.get(mark, mark) for mark in words)


def draw(scenes: Sequence[Scene]) -> str:
    corners, rows, cols = arrange(scenes)
    unit = min(0.6, 14 / cols, 20 / rows)
    used = {colours.INK, colours.PAPER}
    body = []
    for scene, (top, left) in zip(scenes, corners, strict=True):
        for class_, (row, col), loops in outlines(scene):
            used.add(scene.palette[class_])
            path = " ".join(
                "".join(f"({left + col + c},{top + row + r}) -- " for r, c in loop) + "cycle"
                for loop in loops
            )
            body.append(rf"\filldraw[fill={_name(scene.palette[class_])}] {path};")
        body += [
            rf"\fill[gray] ({left + c + 0.5},{top + r + 0.5}) circle (0.28);"
            for r, c in scene.holes
        ]
        for (r, c), note in scene.notes.items():
            style = f"text={_name(colours.text_on(scene.colour_at((r, c))))}, scale={unit:.3f}"
            body.append(
                rf"\node[{style}] at ({left + c + 0.5},{top + r + 0.5}) {{{escape(note)}}};"
            )
        if scene.caption:
            place = f"({left},{top + len(scene.labels)})"
            body.append(
                rf"\node[below right, scale={1.4 * unit:.3f}] at {place} "
                f"{{{escape(scene.caption)}}};"
            )
    options = f"x={unit:.4f}cm, y=-{unit:.4f}cm, line width={0.06 * unit:.4f}cm"
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[{options}, line join=round, even odd rule]",
            *(
                rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}"
                for colour in sorted(used)
            ),
            *body,
            "\\end{tikzpicture}\n",
        ]
    )


def _name(colour: str) -> str:
    return "tw" + colour[1:]
