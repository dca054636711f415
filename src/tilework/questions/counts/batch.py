"""Many rectangles, sharing one sweep for each width."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from tilework.formats.notation import boards
from tilework.geometry.outlines import OPEN
from tilework.geometry.traits import BOX, SYMMETRIC, Trait
from tilework.questions.counts.count import Answer, Question
from tilework.questions.counts.sequence import sequence


def of_pairs(question: Question, sizes: list[tuple[int, ...]]) -> Iterator[Answer]:
    """`question` has the board NxN, for its holes and wrapping."""
    board = question.problem.board
    assert board.is_family
    square = board.unmarked().resized((2, 2))
    bare = replace(question.problem, board=square, given=())
    group = bare.symmetries() if bare.traits <= SYMMETRIC else []
    motions = [(member.motion.axes[:2], member.motion.signs[:2]) for member in group]
    is_bare = question.problem.traits <= BOX - {Trait.HOLES, Trait.OPTIONAL, Trait.GIVEN}
    turns = is_bare and ((1, 0), (1, 1)) in motions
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
            strip = replace(question.problem, board=board.resized(shape))
            rising = sorted(lengths[shape])
            answers[shape] = dict(
                zip(rising, sequence(replace(question, problem=strip), rising), strict=True)
            )
        yield answers[shape][length]


def antidiagonals(lengths: range) -> list[tuple[int, ...]]:
    """As many sizes as there are lengths, from the first: 1x1, 1x2, 2x1, 1x3, ..."""
    pairs = ((row, total - row) for total in itertools.count() for row in range(total + 1))
    sizes = (tuple(lengths.start + lengths.step * k for k in pair) for pair in pairs)
    return list(itertools.islice(sizes, len(lengths)))


def longest(family: object, lengths: range) -> int:
    """The most that N will be."""
    sizes = antidiagonals(lengths) if boards.is_table(family) else [lengths[-1:]]
    return max(itertools.chain(*sizes), default=0)


def terms(question: Question, family: object, lengths: range) -> Iterator[Answer]:
    """Of a family, or of the table MxN, for which `question` has the board NxN."""
    if boards.is_table(family):
        return of_pairs(question, antidiagonals(lengths))
    return sequence(question, lengths)
