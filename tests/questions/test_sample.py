"""Samples and probabilities."""

import random
from collections import Counter
from fractions import Fraction

import pytest
from helpers import assert_uniform, assert_valid, problem_of, seeds
from problems import random_problem

import tilework as tw
from tilework.arithmetic.choice import weighted_choice
from tilework.engines.dimer import coupling
from tilework.methods.candidate import Ask
from tilework.methods.dimer_samples import by_coupling


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize(
    ("board", "tiles"),
    [("3x4", "trominoes"), ("2x4", "monomino:2-,domino"), (tw.board("2x3", wrap="both"), "domino")],
)
def test_the_sweeps_sample_uniformly(board, tiles, tuned, request):
    if tuned:
        request.getfixturevalue("no_plain_method")
    assert_uniform(board, tiles)


def test_shuffling_is_uniform():
    assert_uniform("aztec:3")


@pytest.mark.parametrize(
    "board",
    ["4x4", "..XX./XXXXX/XXXXX/.XX..", "XX.XXX/XX.XXX", "XXX../XXX../...XX/...XX", "hexagon:2"],
)
def test_coupling_from_the_past_is_uniform(board, monkeypatch):
    monkeypatch.setattr("tilework.methods.conditions._NARROW", 0)
    monkeypatch.setattr(coupling, "_WORDS_A_CALL", 0)  # one sweep a call, so it must go back often
    assert by_coupling(Ask(problem_of(board, "domino"), generators=[random.Random(0)]))
    assert_uniform(board)


def test_puzzles_sample_uniformly():
    assert_uniform("2x3", "a=monomino:1,b=monomino:1,c=L3:1,d=domino:0-1,e=monomino:0-1")


def test_a_hole_is_noticed():
    assert by_coupling(Ask(problem_of("6x6", holes=[(2, 2), (2, 3)]))) is None


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("seed", seeds(14))
def test_probabilities_match_the_full_list(seed, tuned, request):
    board, tiles = random_problem(seed, area=10)
    every = list(tw.tilings(board, tiles))
    if tuned:
        request.getfixturevalue("no_plain_method")
    if not every:
        for question in (tw.sample, tw.probabilities):
            with pytest.raises(tw.NoTiling):
                question(board, tiles)
        return
    uses = Counter(own for tiling in every for own in tiling.placements)
    found = {own: share for own, share in tw.probabilities(board, tiles).items() if share}
    assert found == {own: Fraction(count, len(every)) for own, count in uses.items()}
    assert tw.sample(board, tiles, seed=seed) in every


@pytest.mark.parametrize(
    ("board", "tiles"), [("aztec:40", "domino"), ("30x30", "domino"), ("8x12", "tetris")]
)
def test_a_seed_repeats_at_any_thread_count(board, tiles):
    with tw.settings(threads=1):
        first = tw.sample(board, tiles, seed=5)
    assert_valid(first, board)
    assert first == tw.sample(board, tiles, seed=5) != tw.sample(board, tiles, seed=-5)


def test_weights_past_a_float_are_exact():
    generator = random.Random(0)
    picks = Counter(
        weighted_choice([("a", 10**400), ("b", 0), ("c", 10**400)], generator) for _ in range(99)
    )
    assert set(picks) == {"a", "c"}
