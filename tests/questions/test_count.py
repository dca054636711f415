"""Every counting method against the reference, and the reference against plain enumeration."""

import random
from collections import Counter

import pytest
from helpers import seeds
from problems import enumerate_tilings, random_problem

import tilework as tw
from tilework.geometry import orders


@pytest.mark.parametrize("seed", seeds(40))
def test_small_problems_match_enumeration(seed):
    board, tiles = random_problem(seed, area=10)
    found = enumerate_tilings(board, tiles)
    for method in ("reference", "sweep", "search", "auto"):
        assert tw.count(board, tiles, method=method) == len(found), method
    used = Counter(sum(index == 0 for index, _ in tiling) for tiling in found)
    assert tw.count_by(board, tiles, tiles[0]) == [
        used[k] for k in range(max(used, default=-1) + 1)
    ]


@pytest.mark.parametrize("seed", seeds(14))
def test_long_boxes_are_shortened_rightly(seed, monkeypatch):
    chance = random.Random(seed)
    shape = [chance.randint(1, 3), chance.randint(30, 70)]
    chance.shuffle(shape)
    holes = [[chance.randrange(side) for side in shape] for _ in range(chance.randint(0, 3))]
    wrap = chance.choice((None, None, "rows", "cols"))
    board = tw.board(f"{shape[0]}x{shape[1]}", holes=holes, wrap=wrap)
    tiles = ["monomino", chance.choice(("domino", "L3:fixed", "I3", "S4:fixed"))]
    exact = tw.count(board, tiles, method="reference")
    monkeypatch.setattr(orders, "_SHORT_BOARD", 0)
    assert tw.count(board, tiles, method="sweep") == exact
    assert tw.count(board, tiles, method="recurrence") == exact


def test_straight_trominoes_on_a_long_board():
    assert tw.count("9x1000", "3x1", method="sweep") == tw.count(
        "9x1000", "3x1", method="recurrence"
    )


def test_a_narrow_torus_has_twin_placements():
    assert tw.count(tw.board("2x2", wrap="both")) == 8


@pytest.mark.parametrize("board", ["0x0", "0x5", "0x1e18", "3x0x2", "aztec:0"])
def test_the_empty_board_has_one_tiling(board):
    assert tw.count(board) == tw.count(board, up_to_symmetry=True) == 1
    assert tw.count(board, mod=1) == tw.count(board, "O4:1") == 0
    assert len(list(tw.tilings(board))) == 1
    assert not tw.solve(board).placements
    assert not tw.sample(board).placements


@pytest.mark.parametrize(
    ("board", "tiles", "raw"),
    [("6x10", "pentominoes:1", 9356), ("3x3x3", "soma", 11520), ("8x8", "L3,monomino:1", 943096)],
)
def test_puzzles(board, tiles, raw):
    assert tw.count(board, tiles) == raw


def test_labels_keep_equal_shapes_apart():
    assert tw.count("2x3", "red=monomino:2,blue=monomino") == 15
    assert tw.count("2x3", "monomino:2,monomino:4") == 1
    assert tw.count_by("1x3", "red=monomino,blue=monomino", "red") == [1, 3, 3, 1]


def test_work_that_cannot_fit_is_refused_with_an_estimate():
    with pytest.raises(tw.LimitError, match=r"EB of memory.*try a narrower"):
        tw.count("40x40", "monomino,trominoes")
    with tw.settings(memory="20MB"), pytest.raises(tw.LimitError, match="limit is 20 MB"):
        tw.count("16x16", "monomino,trominoes")
