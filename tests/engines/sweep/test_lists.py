"""The sweep by lists, against the reference."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from helpers import agrees, assert_uniform, problem_of, run, seeds
from problems import random_problem, random_shape, random_strip

import tilework as tw
from tilework.engines.sweep.lists import graphs
from tilework.engines.sweep.lists.profiles import Frame
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.offers import Offer
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.geometry.orders import Order, schedules
from tilework.methods.sweeps import best
from tilework.questions.counts.count import Question, count
from tilework.questions.posing.choices import tracking
from tilework.runtime.checkpoint import Ledger, Store


@pytest.mark.parametrize("seed", seeds(26))
def test_lists_match_the_reference(seed, lists_only):
    board, tiles = random_problem(seed, area=24)
    agrees(board, tiles, seed)
    if seed % 4 == 0:
        by = tracking(problem_of(board, tiles), tiles[0])
        found = [
            count(Question(by, None, "all", method)).counts for method in ("sweep", "reference")
        ]
        assert found[0] == found[1]


@pytest.mark.parametrize("seed", seeds(20))
def test_lists_on_long_boards(seed, lists_only):
    """Rigid tiles, so that there are dead profiles to drop, and runs to repeat and trim."""
    chance = random.Random(seed)
    size = chance.choice((2, 3, 3, 4, 4))
    tiles = [
        tw.tile(random_shape(chance, 2, size), name=f"t{n}") for n in range(chance.randint(1, 3))
    ]
    tiles += ["monomino:0-2"] * (seed % 3 == 0) + ["L3"] * (seed % 2)
    shape = [chance.randint(2, 4), 12 * chance.randint(1, 4)]
    holes = [[chance.randrange(side) for side in shape] for _ in range(chance.choice((0, 0, size)))]
    board = tw.board(
        f"{shape[0]}x{shape[1]}", holes=holes, wrap=chance.choice((None, None, "rows"))
    )
    assert "listing" in agrees(board, tiles, seed)


def test_profiles_of_several_words(lists_only):
    for board, tiles in (("17x17", "1x1:0-9,9x9,8x8,9x8"), ("66x66", "O4,6x6:0-1")):
        assert "listing" in agrees(board, tiles, 1)


@pytest.mark.parametrize("seed", seeds(6))
def test_mirror_images_of_several_words_are_one_profile(seed, lists_only):
    chance = random.Random(seed)
    side = chance.randint(5, 10)
    board = f"{2 * side}x{side + chance.randint(1, side - 1)}"
    tiles = [f"1x{side}", f"{side - 1}x{side}:0-1"][: 1 + seed % 2]
    sweeps = [
        best(schedules(problem_of(board, tiles)), 1, whole=own, kind="lists").sweep
        for own in (False, True)
    ]
    for sweep in sweeps:
        sweep.find_size()
    assert sweeps[0].peak < 0.7 * sweeps[1].peak
    assert "listing" in agrees(board, tiles, seed)


def test_lists_that_cannot_be_kept_are_made_again(lists_only, monkeypatch):
    def listed_edges():
        sweep = ListSweep(next(schedules(problem_of("8x12", "L4"))), planes=9)
        return Offer(sweep).count(None, SavedPass(Store(""), ""), Ledger()), sweep.listed_edges

    kept, once = listed_edges()
    monkeypatch.setattr("tilework.engines.sweep.lists.sweep.KEPT_SHARE", 1e-7)
    again, more = listed_edges()
    assert again == kept == [tw.count("8x12", "L4", method="reference")]
    assert more >= 2 * once


@pytest.mark.parametrize("seed", seeds(10))
def test_lists_serve_sequences_and_recurrences(seed, lists_only):
    strip, tiles, direct = random_strip(seed)
    expected = [direct(length, method="reference") for length in (*range(9), 40)]
    found, recurrence = tw.sequence(strip, tiles, terms=41), tw.recurrence(strip, tiles)
    assert found[:9] + found[40:] == expected == [recurrence.term(n) for n in (*range(9), 40)]
    assert direct(1200, mod=10**9 + 7) == recurrence.term(1200, 10**9 + 7)


@pytest.mark.parametrize("seed", seeds(10))
def test_lists_serve_probabilities(seed, lists_only):
    board, tiles = random_problem(seed, area=10)
    if not (every := list(tw.tilings(board, tiles))):
        with pytest.raises(tw.NoTiling):
            tw.sample(board, tiles)
        return
    uses = Counter(placed for tiling in every for placed in tiling.placements)
    found = {placed: share for placed, share in tw.probabilities(board, tiles).items() if share}
    assert found == {placed: Fraction(times, len(every)) for placed, times in uses.items()}
    assert tw.sample(board, tiles, seed=seed) in every


def test_lists_sample_uniformly(lists_only):
    assert_uniform("3x4", "trominoes")
    assert_uniform("2x4", "monomino:2-,domino")
    with tw.settings(threads=1):
        first = tw.sample("8x30", "L4", seed=5)
    assert first == tw.sample("8x30", "L4", seed=5)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("15x12 -t L5 --mod 1e9+7", 39138412),  # these three by sparse.cpp
        ("100x10 -t L5 --mod 1e9+7", 832359233),
        ("16x14 -t L4 --mod 1e9+7", 427689087),
        ("7x7 -t heptominoes", 158753814),
        ("5x5x5 -t 2x2x3:6,1x2x4:6,monomino:5", 8),
    ],
)
def test_known_counts(line, expected):
    assert run(f"count {line}").out == f"{expected}\n"


def test_lists_repeat_with_the_period_that_colourings_force():
    """Area alone would allow 2, but each L covers an odd number of cells in the odd columns."""
    sweep = ListSweep(next(schedules(problem_of("400x6", "L4"))), planes=1)
    sweep.find_size()
    assert len(max(sweep.cycles, key=lambda cycle: cycle[1])[0]) == 4


@pytest.mark.parametrize("rounds", [1, 1000])
def test_lists_find_a_period_that_no_colouring_forces(rounds, lists_only, monkeypatch):
    """Each of the four slices of a period of Ts has its own profiles, trimmed or not."""
    monkeypatch.setattr("tilework.engines.sweep.lists.sweep.TRIM_ROUNDS", rounds)
    sweep = ListSweep(next(schedules(problem_of("200x12", "T4"))), planes=1)
    sweep.find_size()
    cycle = max(sweep.cycles, key=lambda cycle: cycle[1])[0]
    assert len({graphs.edge_count(step.graph) for step in cycle}) == len(cycle) == 4
    for board in ("200x12", "198x12", "28x12"):
        assert "listing" in agrees(board, "T4", rounds)


@pytest.mark.parametrize("seed", seeds(8))
def test_lists_on_long_boards_with_hidden_periods(seed, lists_only, monkeypatch):
    """Holes and restarts bring in profiles of other phases."""
    chance = random.Random(seed)
    monkeypatch.setattr("tilework.engines.sweep.lists.sweep.TRIM_ROUNDS", chance.choice((1, 99)))
    monkeypatch.setattr("tilework.engines.sweep.lists.sweep.PILE_SIZE", chance.choice((2, 8, 600)))
    rows, cols = 4 * chance.randint(6, 14), chance.choice((4, 8, 12))
    top = 4 * chance.randrange(rows // 4)
    holes = [(top + row, col) for row in range(4) for col in range(4)] if seed % 3 == 0 else []
    board = tw.board(f"{rows}x{cols}", holes=holes, wrap="cols" if cols < 12 and seed % 2 else None)
    agrees(board, "T4", seed)


@pytest.mark.parametrize("seed", seeds(6))
def test_lists_with_holes_inside_a_stretch(seed, lists_only, monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.lists.slice_graph._SPARE_BITS", -3)
    chance = random.Random(seed)
    holes = [(chance.randrange(2, 12), chance.randrange(9)) for _ in range(8)]
    assert "listing" in agrees(tw.board("14x9", holes=holes), "monomino,domino", seed)


@pytest.mark.parametrize(("width", "tiles"), [(4, "I3,S4"), (4, "T4,N5"), (5, "T4,2x3")])
def test_lists_whose_first_return_is_not_their_period(width, tiles, no_plain_method, monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.choosing._is_irregular", lambda *_: True)
    monkeypatch.setattr("tilework.engines.sweep.plans.rounding.MOST_RATIOS", (0,))
    assert "listing" in agrees(f"60x{width}", tiles, 0)


def test_a_move_that_covers_a_slice_of_64_cells():
    problem = problem_of("70x64", "1x64:fixed,1x32:fixed")
    sweep = ListSweep(next(schedules(problem, only=Order((0, 1), (1, 1)))), planes=1)
    assert Offer(sweep).count(None, SavedPass(Store(""), ""), Ledger()) == [2**70]


def test_a_profile_takes_only_the_bits_that_a_move_spans(lists_only):
    assert [Frame(next(schedules(problem_of(f"40x{n}", "I4")))).words for n in (21, 22)] == [1, 2]
    for side in (9, 10):  # moves of 64 bits, and of 71
        assert "listing" in agrees(f"16x{side}", "1x8,2x8,1x1:0-2", side)


def test_lists_keep_stretches_within_one_pile(lists_only, monkeypatch):
    """If two piles each named one profile, the count would stand, but the edges would grow."""

    def listed_edges(spare_bits):
        monkeypatch.setattr("tilework.engines.sweep.lists.slice_graph._SPARE_BITS", spare_bits)
        sweep = ListSweep(next(schedules(problem_of("12x12", "I3"))), planes=1, whole=True)
        sweep.find_size()
        return sweep.listed_edges

    monkeypatch.setattr("tilework.engines.sweep.lists.slice_graph.window_size", lambda *_: 0)
    assert listed_edges(-3) == listed_edges(100)


@pytest.mark.parametrize("tiles", ["L4,O4:1-", "domino,L3"])
def test_no_answer_depends_on_the_threads(tiles, lists_only):
    def answers(threads):
        with tw.settings(threads=threads):
            sweep = best(schedules(problem_of("8x6", tiles), whole=True), 1, whole=True).sweep
            return sweep.cheapest(), tw.sample("8x6", tiles, seed=1)

    assert answers(1) == answers(2) == answers(3) == answers(64)
