"""Moebius strips and Klein bottles, against an enumerator that walks each piece cell by cell."""

import itertools
import random

import numpy as np
import pytest
from helpers import assert_valid, problem_of, run, seeds, written
from problems import random_shape, turned

import tilework as tw
from tilework.questions.counts import definitions
from tilework.questions.counts.count import Question, count


def step(size, wrap, cell, down, right):
    (rows, cols), (row, col) = size, (cell[0] + down, cell[1] + right)
    while col >= cols:
        row, col = rows - 1 - row, col - cols
    return row % rows if wrap == "klein" else row, col


def tilings(size, wrap, tiles, holes):
    cells, pieces = set(np.ndindex(size)) - set(holes), []
    for shape in (shape for tile in tiles for shape in turned(tile, 2)):
        for corner in np.ndindex(size):
            covered = {step(size, wrap, corner, *cell) for cell in shape}
            if len(covered) == len(shape) and covered <= cells:
                pieces.append(covered)

    def extend(left):
        if not left:
            yield []
        for piece in (piece for piece in pieces if left and min(left) in piece and piece <= left):
            yield from ([piece, *rest] for rest in extend(left - piece))

    return list(extend(cells))


def pieces_round(tiling, size, wrap, steps):
    """For each position, the pieces on the cells at these steps from it."""
    for cell in np.ndindex(size):
        near = [step(size, wrap, cell, *move) for move in steps]
        yield [n for at in near for n, piece in enumerate(tiling) if at in piece]


@pytest.mark.parametrize("seed", seeds(24))
def test_counts_match_the_enumerator(seed):
    chance = random.Random(seed)
    size, wrap = (
        chance.choice([(2, 5), (3, 3), (5, 2), (4, 3), (1, 6), (6, 1)]),
        ["mobius", "klein"][seed % 2],
    )
    tiles = [
        tw.tile(random_shape(chance, 2, n), name=f"t{n}")
        for n in (1 + seed % 3 // 2, chance.randint(3, 4))
    ]
    holes = [(0, 0)] * (seed % 3 == 0)
    every, options = tilings(size, wrap, tiles, holes), {"wrap": wrap, "holes": holes}
    board = "x".join(map(str, size))
    for method in ("reference", "sweep", "search"):
        assert tw.count(board, tiles, method=method, **options) == len(every)
    corner, sides = [(0, 0), (0, 1), (1, 0), (1, 1)], ([(0, 0), (0, 1)], [(0, 0), (1, 0)])
    tatami = sum(all(len({*on}) < 4 for on in pieces_round(t, size, wrap, corner)) for t in every)
    assert tw.count(board, tiles, rules="tatami", **options) == tatami
    pairs = ([on for side in sides for on in pieces_round(t, size, wrap, side)] for t in every)
    apart = sum(
        not any(len({*on}) == 2 and min(len(tiling[n]) for n in on) > 2 for on in touching)
        for tiling, touching in zip(every, pairs, strict=True)
    )
    assert tw.count(board, tiles, rules=f"apart:{tiles[1].name}", **options) == apart
    for tiling in itertools.islice(tw.tilings(board, tiles, **options), 0, 300, 37):
        assert_valid(tiling)
        assert tw.count(board, tiles, given=tiling, **options) == 1
        assert (
            tw.check(written(str(tiling)), board, tiles, **options).labels.max()
            == tiling.labels.max()
        )


def test_published_counts_and_long_strips():
    assert tw.count("6x8", wrap="mobius") == 434657 and tw.count("8x6", wrap="mobius") == 603126
    assert tw.count("8x8", wrap="klein") == 220581904
    assert tw.sequence("2xN", wrap="klein", terms=3, start=2) == [6, 16, 34]
    assert tw.sequence("Nx2", wrap="mobius", terms=3, start=1, step=2) == [3, 11, 41]
    recurrence = tw.recurrence("2xN", wrap="mobius")
    assert recurrence.term(20) == 15127
    assert tw.count("2x1e18", wrap="mobius", mod=10**9 + 7) == recurrence.term(
        10**18, mod=10**9 + 7
    )


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_marks_turn_over_at_the_seam(wrap):
    problem = problem_of("3x2", "monomino@aaab:0-2,domino@aababb:free,1x3@abaab_ab:free", wrap=wrap)
    assert count(Question(problem)).total == definitions.totals(problem, 10**6)[()] > 0
    # Across the seam the marks a of this bar face opposite ways, so one of them is off the strip.
    assert (
        tw.count("2x1", "1x2@aabbbb:fixed,1x2@bbbaab:fixed", wrap="mobius", rules="border:a") == 2
    )


@pytest.mark.parametrize(
    "more",
    [
        "-t L4:one-sided",
        "-t L4:one-sided:2,J4:one-sided:2",
        "-t tetris --weight L4:one-sided=2",
        "-t L3 --by L3:fixed",
        "--rule fault-free",
        "--up-to-symmetry",
        "--grid hex",
        "--wrap rows",
        "--method kasteleyn",
    ],
)
def test_what_a_twist_refuses(more):
    assert run(f"count 4x4 --wrap mobius {more}").status == 2


def test_tiles_that_mirror_each_other_are_one_free_tile():
    assert tw.count("4x4", "tetris", wrap="klein") == tw.count("4x4", "tetrominoes", wrap="klein")
