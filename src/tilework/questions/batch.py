"""Many boards from the lines of a contest's input, sharing one sweep for each width."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tilework.errors import InputError, LimitError
from tilework.formats import boards, layout
from tilework.formats.grids import read_grid
from tilework.formats.text import Line
from tilework.geometry.board import Board, is_family, resized, size_text, unmarked
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import BOX
from tilework.numbers import quoted, read_integer
from tilework.questions.count import Answer, Question
from tilework.questions.sequence import MAX_TERMS, sequence

_ENDS = (["0", "0"], ["-1"], ["-1", "-1"])
_SIZE_LINE = re.compile(r"([0-9]{1,9})(?:[\s,;xX×]+([0-9]{1,9}))?")


def read_sizes(lines: Iterable[str], numbers: int, skip: int) -> list[tuple[int, ...]]:
    """The numbers on each line, up to `0 0`, `-1` or the end."""
    sizes: list[tuple[int, ...]] = []
    for number, line in enumerate(lines, start=1):
        words = re.findall(r"[^\s,;]+", line.lstrip("\ufeff").replace("\x1a", ""))
        if number <= skip or not words:
            continue
        if words in _ENDS:
            break
        if len(words) != numbers:
            form = "one length" if numbers == 1 else "rows and columns"
            is_count = not sizes and len(words) == 1
            raise InputError(
                f"line {number} of the input should be {form}, not {quoted(line.strip())}",
                "{skip} 1 passes over a count of cases" if is_count else "",
            )
        sizes.append(tuple(read_integer(word, f"a size on line {number}") for word in words))
        if len(sizes) > MAX_TERMS:
            raise LimitError(f"a batch may have {MAX_TERMS:,} lines at most")
    return sizes


def of_pairs(question: Question, sizes: list[tuple[int, ...]]) -> Iterator[Answer]:
    """`question` has the board NxN, for its holes and wrapping."""
    board = question.problem.board
    assert is_family(board)
    square = resized(unmarked(board), (2, 2))
    group = replace(question.problem, board=square, given=()).symmetries()
    motions = [(member.motion.axes[:2], member.motion.signs[:2]) for member in group]
    turns = (
        question.problem.traits <= BOX - {"holes", "optional", "given"}
        and ((1, 0), (1, 1)) in motions
    )
    places = [
        ((OPEN, cols), rows)
        if rows > cols and not turns
        else ((min(rows, cols), OPEN), max(rows, cols))
        for rows, cols in sizes
    ]
    lengths = defaultdict(set)
    for shape, length in places:
        lengths[shape].add(length)
    answers = {}
    for shape, length in places:
        if shape not in answers:
            strip = replace(question.problem, board=resized(board, shape))
            rising = sorted(lengths[shape])
            answers[shape] = dict(
                zip(rising, sequence(replace(question, problem=strip), rising), strict=True)
            )
        yield answers[shape][length]


def antidiagonals(lengths: range) -> list[tuple[int, ...]]:
    """As many sizes as there are lengths, from the first: 1x1, 1x2, 2x1, 1x3, ..."""
    pairs = ((row, total - row) for total in itertools.count() for row in range(total + 1))
    return [
        tuple(lengths.start + lengths.step * k for k in pair)
        for pair in itertools.islice(pairs, len(lengths))
    ]


def read_boards(lines: list[Line], cell: str | None, grid: str | None) -> Iterator[Board]:
    """A run of size lines, each perhaps over its picture, up to `0 0`, `-1` or the end."""
    lines, at = [line for line in lines if line.text.strip()], 0
    while at < len(lines) and lines[at].text.split() not in _ENDS:
        size, at = lines[at], at + 1
        if not (match := _SIZE_LINE.fullmatch(size.text.strip())):
            raise InputError(
                f"line {size.number} of the input should be rows and columns, "
                f"not {quoted(size.text.strip())}"
            )
        rows, cols = int(match[1]), int(match[2] or match[1])
        if not has_pictures(lines[at - 1 : at + 1], cell):
            yield boards.board(f"{rows}x{cols}", grid=grid)
            continue
        # Some contests give the width first.
        words = lines[at].text.split()
        height = cols if len(words if len(words) > 1 else words[0]) == rows else rows
        picture = layout.picture(lines[at : at + height], "the input", grid in ("hex", "triangle"))
        board, at = boards.from_picture(picture, read_grid(grid), cell), at + height
        if board.shape[0] != height or board.shape[1] > rows + cols - height:
            raise InputError(
                f"line {size.number} of the input says {rows}x{cols}, "
                f"but its picture is {size_text(board)}"
            )
        yield board


def has_pictures(lines: Sequence[Line], cell: str | None) -> bool:
    """Whether a picture follows the first size."""
    filled = [line.text.strip() for line in lines[:100] if line.text.strip()]
    if len(filled) < 2 or filled[0].split() in _ENDS or not _SIZE_LINE.fullmatch(filled[0]):
        return False
    return bool(cell) or not (
        re.fullmatch(r"[-0-9eE^+*]+([\s,;xX×]+[-0-9eE^+*]+)|-1", filled[1])
        and re.search("[0-9]", filled[1])
    )


def longest(family: object, lengths: range) -> int:
    """The most that N will be."""
    sizes = antidiagonals(lengths) if boards.is_table(family) else [lengths[-1:]]
    return max(itertools.chain(*sizes), default=0)


def terms(question: Question, family: object, lengths: range) -> Iterator[Answer]:
    """Of a family, or of the table MxN, for which `question` has the board NxN."""
    if boards.is_table(family):
        return of_pairs(question, antidiagonals(lengths))
    return sequence(question, lengths)
