"""Many boards from the lines of a contest's input, sharing one sweep for each width."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tilework.errors import InputError, LimitError
from tilework.geometry.board import is_family, resized, unmarked
from tilework.geometry.outlines import OPEN
from tilework.geometry.problem import BOX
from tilework.numbers import quoted, read_integer
from tilework.questions.count import Answer, Question
from tilework.questions.sequence import MAX_TERMS, sequence


def read_sizes(lines: Iterable[str], numbers: int, skip: int) -> list[tuple[int, ...]]:
    """The numbers on each line, up to `0 0`, `-1` or the end."""
    sizes: list[tuple[int, ...]] = []
    for number, line in enumerate(lines, start=1):
        words = re.findall(r"[^\s,;]+", line.lstrip("\ufeff").replace("\x1a", ""))
        if number <= skip or not words:
            continue
        if words in (["0", "0"], ["-1"], ["-1", "-1"]):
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
    group = replace(question.problem, board=square).symmetries()
    motions = [(member.motion.axes[:2], member.motion.signs[:2]) for member in group]
    turns = question.problem.traits <= BOX - {"holes", "optional"} and ((1, 0), (1, 1)) in motions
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
