"""Every counting method against the reference, and the reference against plain enumeration."""

import math
import operator
import random
from collections import Counter

import numpy as np
import pytest
from helpers import MODULI, enumerate_tilings, random_problem, random_tiles, seeds

import tilework as tw
from tilework.engines.sweep.choosing import by_diagrams
from tilework.engines.sweep.diagrams import plan, stretches
from tilework.engines.sweep.diagrams import sweep as diagram_sweep
from tilework.geometry import orders
from tilework.geometry.orders import schedules
from tilework.native import simd
from tilework.questions.arguments import problem_of


@pytest.mark.parametrize("seed", seeds(120))
def test_small_problems_match_enumeration(seed):
    board, tiles = random_problem(seed, area=10)
    found = enumerate_tilings(board, tiles)
    for method in ("reference", "sweep", "search", "auto"):
        assert tw.count(board, tiles, method=method) == len(found), method
    used = Counter(sum(index == 0 for index, _ in tiling) for tiling in found)
    assert tw.count_by(board, tiles, tiles[0]) == [
        used[k] for k in range(max(used, default=-1) + 1)
    ]


@pytest.mark.parametrize("seed", seeds(80))
def test_sweep_matches_reference(seed, diagrams_only):
    board, tiles = random_problem(seed, area=24)
    exact = tw.count(board, tiles, method="reference")
    modulus = random.Random(seed).choice((*MODULI, 2**31 - 1, 2**31, 2**60, 10**40))
    assert tw.count(board, tiles, method="sweep") == exact
    assert tw.count(board, tiles, method="sweep", mod=modulus) == exact % modulus


@pytest.mark.parametrize("seed", seeds(60))
def test_any_cut_into_stretches_is_right(seed, monkeypatch, diagrams_only):
    """Random stretches and splits, on threads, reach the parts that only large boards would."""
    chance = random.Random(seed)

    def cut_at_random(steps, diagrams, passes):
        ends = sorted({0, len(steps), *(chance.randrange(len(steps)) for _ in range(3))})
        cuts = []
        for first, last in zip(ends, ends[1:], strict=False):
            levels = stretches.all_keys(steps[first:last], [diagrams[first]])
            touched = set(stretches.all_keys(steps[first:last], []).tolist())
            flags = [key in touched for key in levels.tolist()]
            suffix = len(flags) - flags[::-1].index(True)
            window = prefix = chance.choice([at for at, flag in enumerate(flags) if flag])
            while prefix and not flags[prefix - 1]:
                prefix -= 1
            keys = [*levels.tolist(), stretches.LAST_KEY]
            active = np.concatenate([levels[:prefix], levels[window:suffix]])
            cuts.append(
                stretches.Stretch(first, last, keys[prefix], keys[window], keys[suffix], active)
            )
        return cuts

    monkeypatch.setattr(diagram_sweep, "cut_slice", cut_at_random)
    monkeypatch.setattr(diagram_sweep, "_KEPT_NODES", chance.choice((0, 10**6)))
    monkeypatch.setattr(plan, "THREAD_COST", 100)
    board, tiles = random_problem(seed, area=28)
    exact = tw.count(board, tiles, method="reference")
    with tw.settings(threads=3):
        assert tw.count(board, tiles, method="sweep") == exact
        assert tw.count(board, tiles, method="sweep", mod=10**20) == exact % 10**20


@pytest.mark.parametrize("seed", seeds(40))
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


@pytest.mark.parametrize(
    ("board", "tiles", "modulus", "expected"),
    [
        ("3x4", "domino", None, 11),
        ("8x8", "domino", None, 12988816),
        ("2x90", "domino", None, 4660046610375530309),  # Fibonacci
        ("9x12", "trominoes", None, 20574308184277971),  # Project Euler 161
        ("2x10", "mosaic", 10**6, 25),  # POJ 3818
        ("4x16", "mosaic", 10**6, 366318),
        ("4x50", "mosaic", 10**6, 574777),
        ("24x24", "monomino,domino", 10**9 + 7, 245779508),  # these four by the C++ baselines
        ("15x15", "trominoes", 10**9 + 7, 460501475),
        ("500x16", "mosaic", 10**9 + 7, 182004510),
        ("100x10", "tetrominoes", 10**9 + 7, 921706405),
        ("aztec:14", "domino", None, 2**105),
    ],
)
def test_known_counts_by_the_sweep(board, tiles, modulus, expected):
    assert tw.count(board, tiles, mod=modulus, method="sweep") == expected


@pytest.mark.parametrize("board", ["8x20", "9x1000", "20x20", "24x24"])
def test_large_domino_sweeps_match_kasteleyn(board):
    assert tw.count(board, method="sweep") == tw.count(board, method="kasteleyn")


def test_straight_trominoes_on_a_long_board():
    assert tw.count("9x1000", "3x1", method="sweep") == tw.count(
        "9x1000", "3x1", method="recurrence"
    )


def test_profiles_wider_than_a_word():
    tiles = "1x1:0-9,9x9,8x8,9x8"
    assert (
        tw.count("17x17", tiles, method="sweep") == tw.count("17x17", tiles, method="reference") > 0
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


def test_the_order_does_not_depend_on_how_the_board_is_typed():
    def peak(board, tiles):
        return by_diagrams(schedules(problem_of(board, tiles)), 1).peak

    assert peak("8x100", "trominoes") == peak("100x8", "trominoes") < 10**4
    assert peak("aztec:12", "domino,O4") == 19_825


@pytest.mark.parametrize("method", ["auto", "sweep", "reference"])
@pytest.mark.parametrize("board", ["2x40", "40x2"])
def test_long_bars_do_not_turn_the_sweep_sideways(board, method):
    # Upright dominoes split the board into stretches, where each row is any composition.
    ways = []
    for length in range(41):
        stretches = [4 ** max(n - 1, 0) for n in range(length + 1)]
        ways.append(stretches[-1] + sum(map(operator.mul, stretches, reversed(ways))))
    with tw.settings(memory="500MB"):
        assert tw.count(board, [f"1x{n}" for n in range(1, 41)], method=method) == ways[40]


def test_a_long_schedule_is_as_small_as_a_short_one():
    short, long = (next(schedules(problem_of(f"8x{n}", "mosaic"))) for n in (1000, 10**18))
    assert (len(long.runs), long.length) == (len(short.runs), 10**18)


@pytest.mark.parametrize("seed", seeds(15))
def test_the_bound_holds_and_is_close(seed):
    tiles = ["monomino", *random_tiles(random.Random(seed), copies=False)]
    sweep = by_diagrams(schedules(problem_of("3x60", tiles)), 1)
    vector = sweep.vector([])
    for transition in sweep.transitions():
        transition.cross(vector)
    bits = math.log2(tw.count("3x60", tiles))
    assert bits <= vector.at(0)[0] / simd.LOG_UNIT + 1e-9 <= 1.1 * bits + 5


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
