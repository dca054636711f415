"""Grids of letters, such as other solvers print."""

import functools
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilework.arrays import I32
from tilework.errors import LimitError
from tilework.formats.files import layout
from tilework.formats.files.lines import Document, account
from tilework.formats.pictures import Line, bare, words_of
from tilework.formats.readings import Reading, Value, the_reading

MAX_CELLS = 2**22 + 2**20  # of any tiling that is read back
_BLANKS = {".", "_", "-", "-1", " ", "·"}
_WAYS = (-1, 0), (0, 1), (1, 0), (0, -1)
# A square with a pipe may be drawn as one character. Each stands with the steps along that pipe.
_PIPES = (steps for size in range(3) for steps in itertools.combinations(_WAYS, size))
BOXES = dict(zip("░╵╶╷╴└│┘┌─┐", _PIPES, strict=True))


class Grid(NamedTuple):
    marks: I32  # an index into `names`, or -1
    names: list[str]
    meaning: str | None = None  # what its line `marks:` says


def typed(word: str, source: str) -> Document:
    """Letters given inline, which have no titles, settings or comments."""
    rows = word.splitlines() if "\n" in word else re.split("/|\n", word.replace("//", "\n\0\n"))
    lines = [Line(number, row.replace("\0", "//")) for number, row in enumerate(rows, 1)]
    return Document(source, {}, [], [Line(0, "."), *lines[1:]] if word[:1] == "/" else lines)


def saved(lines: list[Line], source: str) -> Document:
    """Any word may be a row, so a title has a colon, a capital, or more words than fit a row."""
    *used, last = [line for line in lines if bare(line)] or [Line(0, "")]
    count = layout.SIZE.pattern if re.fullmatch(r"\D*[a-zA-Z<>]\D*", last.text) else "yes"
    verdict = re.compile(rf"(case #?\d+:? *)?(yes|possible|{count})", re.I)  # as contests start
    texts = dict(lines)

    def is_row(line: Line) -> bool:
        words = words_of(text := bare(line))
        is_as_long = len(words) == len(words_of(texts.get(line.number + 1, "")))
        is_like = is_as_long or len(set(words)) < len(words) or bool({*"#@"} & {*text[1:]})
        is_title = ":" in text or "=" in text or text.startswith("# ")
        return not is_title and (is_like if words[1:] else not text.istitle())

    opening = list(itertools.takewhile(lambda line: verdict.fullmatch(bare(line)), used[:3]))
    return account([line for line in lines if line not in opening], source, ("marks",), is_row)


def read(document: Document, known: layout.Known, interpret: Callable[[Grid], Value]) -> Value:
    """What `interpret` makes of the grid. A title that is a valid row too is refused."""

    def as_grid(layers: list[list[Line]], rows: layout.Rows) -> Value:
        heights = [len(layer) for layer in layers if layer]
        shape = len(heights), max(heights), max(map(len, rows))
        if math.prod(shape) > MAX_CELLS:
            raise LimitError(f"{document.source} has more than the limit of {MAX_CELLS:,} cells")
        marks = np.full(shape, -1, np.int32)
        # A name gets the next number when it is first seen, so that one pass is enough.
        numbers = defaultdict(itertools.count().__next__, dict.fromkeys(_BLANKS, -1))
        places = ((layer, row) for layer, height in enumerate(heights) for row in range(height))
        for place, row in zip(places, rows, strict=True):
            marks[place][: len(row)] = list(map(numbers.__getitem__, row))
        names, meaning = list(numbers)[len(_BLANKS) :], document.settings.get("marks")
        return interpret(Grid(marks if layers[1:] else marks[0], names, meaning))

    read_rows = functools.partial(layout.read_rows, known=known, interpret=as_grid)
    last = document.titles[-1:]
    if not last or not bare(last[0]) or re.search(r"[:=]|\w\w \w", last[0].text):
        return read_rows(document)
    as_row = functools.partial(read_rows, document._replace(data=last + document.data))
    as_title = Reading("a title", "start it with %", functools.partial(read_rows, document))
    readings = as_title, Reading("a row", "use other letters", as_row)
    return the_reading(document.at(last[0]), readings)
