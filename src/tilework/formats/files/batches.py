"""A contest's input: a run of cases, each a size and perhaps a picture."""

import re
from functools import partial

from tilework.errors import InputError, LimitError
from tilework.formats.files import layout
from tilework.formats.files.lines import Document
from tilework.formats.pictures import Legend, Line, bare, drawn_board
from tilework.formats.readings import Ambiguous, Reading, the_reading
from tilework.geometry.board import Board
from tilework.numbers import quoted, read_integer

MAX_CASES = 10**6
Case = tuple[int, ...] | Board  # a size alone, or its picture
_SOURCE, _ENDS = "the input", (["0", "0"], ["-1"], ["-1", "-1"])
_NUMBER = re.compile(r"-?[0-9][-0-9eE^+*_.]*")


def _words(line: Line) -> list[str]:
    return re.split(r'[\s,;"]+|(?<=[0-9])[x×](?=[0-9])', bare(line))


def is_end(line: Line) -> bool:
    return _words(line) in _ENDS


def read_cases(lines: list[Line], skip: int, numbers: int, legend: Legend) -> list[Case]:
    """Each case has so many `numbers`. A count among the skipped lines says what `0 0` means."""
    skipped = [bare(line) for line in lines if line.number <= skip]
    lines = [line for line in lines if line.number > skip and bare(line)]
    read = partial(_cases, lines, skipped, numbers)
    is_numeric = all(_NUMBER.fullmatch(word) for line in lines for word in _words(line))
    if legend.cell or numbers == 1 or not is_numeric or not lines or "1" in _words(lines[0]):
        return read(legend if legend.cell or not is_numeric else None)
    as_sizes = Reading("sizes alone", "write one of them as 1x1", lambda: read(None))
    drawn = Reading("pictures of 0 and 1", "say {cell} 1", lambda: read(legend._replace(cell="1")))
    return the_reading(_SOURCE, [as_sizes, drawn])


def _cases(lines: list[Line], above: list[str], numbers: int, legend: Legend | None) -> list[Case]:
    """With no legend, no case is drawn."""
    cases, ends, at = list[Case](), list[tuple[int, Line]](), 0
    while at < len(lines):
        if len(cases) - len(ends) >= MAX_CASES and not is_end(lines[at]):
            raise LimitError(f"a batch may have {MAX_CASES:,} cases at most")
        line, at, words = lines[at], at + 1, _words(lines[at])
        if words in _ENDS:
            ends.append((len(cases), line))
            cases.append((0, 0))
            continue
        below = _words(lines[at]) if at < len(lines) else ["-1"]
        is_size = below in _ENDS or (len(below) == 2 and all(map(_NUMBER.fullmatch, below)))
        is_drawn = numbers == 2 and legend and (not is_size or legend.cell in ("0", "1"))
        if len(words) not in (numbers, 1 if is_drawn else numbers):
            form = "one length" if numbers == 1 else "rows and columns"
            cause = f"line {line.number} of the input should be {form}, not {quoted(bare(line))}"
            raise InputError(cause, "" if cases else "{skip} 1 passes over a count of cases")
        size = tuple(read_integer(word, f"a size on line {line.number}") for word in words)
        if legend and is_drawn:  # some contests give the width first
            height = size[-1] if len(below if below[1:] else below[0]) == size[0] else size[0]
            document = Document(_SOURCE, {"cell": ""}, [], lines[at - 1 : at + height])
            known = layout.Known(legend.grid, sides=(size * 2)[:2])
            cases.append(layout.read_picture(document, known, partial(drawn_board, legend)))
            at += height
        else:
            cases.append(size)
    if numbers == 2 and str(len(cases)) in above and all("0" in line.text for _, line in ends):
        return cases
    for index, line in ends:
        if index < len(cases) - 1:
            choices = {"the end": "drop the lines after it"}
            choices["a case"] = "start with the number of cases, and say {skip} 1"
            raise Ambiguous(f"{quoted(bare(line))} on line {line.number} of the input", choices)
    return cases[: len(cases) - len(ends)]
