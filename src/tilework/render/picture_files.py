"""Pictures to files, by extension."""

import os
from collections.abc import Sequence
from pathlib import Path

from tilework.errors import InputError
from tilework.render import svg, tikz
from tilework.render.scenes import Scene
from tilework.runtime.saving import save_file

PICTURES = ("svg", "png", "tex", "tikz")


def kind_of(path: str | os.PathLike[str], also: Sequence[str] = ()) -> str:
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in (*PICTURES, *also):
        endings = ", ".join("." + ending for ending in (*PICTURES, *also))
        raise InputError(f"cannot tell the format of {path}; end its name with one of {endings}")
    return kind


def encode(scenes: Sequence[Scene], kind: str) -> bytes:
    if kind == "png":
        from tilework.render import png

        return png.draw(scenes)
    return (svg.draw(scenes) if kind == "svg" else tikz.draw(scenes)).encode()


def save(scenes: Sequence[Scene], path: str | os.PathLike[str]) -> None:
    save_file(path, encode(scenes, kind_of(path)))
