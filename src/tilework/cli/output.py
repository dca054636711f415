"""Printing answers and pictures."""

import functools
import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from tilework.render.scenes import Scene


def in_colour(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.platform != "win32" or not _is_old_console()


@functools.cache
def _is_old_console() -> bool:
    """Whether Windows would print the codes of colours as they are."""
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


def print_json(data: object) -> None:
    print(json.dumps(data))


def print_scenes(scenes: Sequence["Scene"], stream: TextIO | None = None) -> None:
    from tilework.render import terminal

    stream = stream or sys.stdout
    print("\n\n".join(terminal.draw(scene, in_colour(stream)) for scene in scenes), file=stream)


def print_lines(lines: Iterable[str]) -> None:
    """Print each as it comes, so that an interrupted run has shown all it had."""
    for line in lines:
        print(line, flush=True)
