"""pack and cheapest, by each of their methods."""

import json
import random
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, assert_valid, problem_of, run, seeds
from problems import surface
from ruled import as_cells, mixture

import tilework as tw
from tilework.errors import OverBudget
from tilework.methods import choose, optima
from tilework.methods.candidate import Ask
from tilework.questions.posing.choices import costed
from tilework.questions.tilings.optimum import packing


@pytest.fixture
def method(seed, request, monkeypatch):
    """The reference, diagrams, lists and the solver in turn. Neither has a rival."""
    for name in ((), ("no_plain_method", "diagrams_only"), ("lists_only",), ("no_plain_method",))[
        seed % 7 % 4
    ]:
        request.getfixturevalue(name)
    monkeypatch.setattr(choose, "race", lambda *both: both[seed % 7 == 3]())


@pytest.mark.parametrize("seed", seeds(36))
def test_optima_match_their_definitions(seed, method):
    mix = mixture(seed, area=9)
    questions = (
        (True, lambda own: -sum(len(piece.cells) for piece in own), tw.pack, {}),
        (False, mix.cost, tw.cheapest, {"costs": mix.valuing(mix.costs)}),
    )
    for gaps, cost, ask, options in questions:
        if not (expected := mix.tilings(gaps)[1]):
            with pytest.raises(tw.NoTiling):
                ask(mix.board, mix.tiles, rules=mix.rules, **options)
            continue
        best, least = (
            ask(mix.board, mix.tiles, rules=mix.rules, **options),
            min(map(cost, expected)),
        )
        winners = [as_cells(own) for own in expected if cost(own) == least]
        assert best.value == (-least if gaps else least)
        assert as_cells(best.tiling) in winners
        assert best.count() == len(winners)
        assert_valid(best.tiling)


@pytest.mark.parametrize("seed", seeds(6))
def test_the_sweep_and_the_solver_agree_on_larger_boards(seed, monkeypatch):
    chance = random.Random(seed)
    holes = {(chance.randrange(9), chance.randrange(8)) for _ in range(4)}
    plain = problem_of(
        tw.board("9x8", holes=holes),
        chance.choice(("2x3", "L4,O4", "S4")) + ",monomino"[: seed % 2 * 9],
    )
    problem = costed(plain, lambda p: hash(p.cells) % 9 - 2) if seed % 2 else packing(plain)
    monkeypatch.setattr(
        "tilework.engines.sweep.plans.walk_back.memory_limit", lambda: 10 ** (seed % 3 * 5)
    )
    assert optima.by_sweep(Ask(problem))[1:] == optima.by_solver(Ask(problem))[1:]


@pytest.mark.parametrize("seed", seeds(12))
def test_a_matching_packs_two_cell_tiles(seed):
    board, tiles = surface(seed, 24)
    chance = np.random.default_rng(seed)
    board = tw.board(
        board, holes=[cell for cell in np.argwhere(board.mask) if chance.random() < 0.25]
    )
    best = tw.pack(board, tiles)
    assert board.area - best.value == optima.by_solver(Ask(packing(problem_of(board, tiles)))).cost
    assert (best.tiling.labels >= 0).sum() == best.value
    assert_valid(best.tiling)


@pytest.mark.parametrize(
    ("tiles", "rules"),
    [("T4", ()), ("2x3", ()), ("S4,I3:0-2", ()), ("L3", "apart:L3"), ("O4,I3", "tatami")],
)
def test_long_boards_follow_their_period(tiles, rules, monkeypatch):
    monkeypatch.setattr("tilework.geometry.orders._SHORT_BOARD", 10)
    for length in (100, 103):
        plain = problem_of(
            tw.board(f"4x{length}", holes=[(1, 2)]), tiles + ",monomino:0-1", rules=rules
        )
        for problem in (packing(plain), costed(plain, {"monomino": -4})):
            found, wanted = optima.by_period(Ask(problem)), optima.by_sweep(Ask(problem))
            assert getattr(found, "cost", None) == getattr(wanted, "cost", None)


def test_a_huge_board_has_a_value_but_no_picture():
    assert tw.pack("5x1e18", "O4").value == 4 * 10**18
    assert tw.cheapest("3x1e18", "squares").value == 10**18 // 3 + 3
    outcome = run("pack 3x1e18 -t O4 --json")
    assert json.loads(outcome.out)["value"] == str(2 * 10**18)


def test_a_board_that_can_be_filled_needs_no_search():
    assert tw.pack("600x600", "L4").value == 360_000


def test_the_commands():
    outcome = run("pack 10x10 -t T4")
    assert (outcome.out.count("."), outcome.err) == (4, "covers 96 of 100 cells\n")
    assert run("pack 5x5 -t O4 --count").out == "79\n"
    assert run("pack 9x9 -t O4 --count --mod 1000").out == "571\n"
    assert run("pack 3x3 -t O4 --count --up-to-symmetry").out == "1\n"
    assert run("pack 1x5 -t domino,I3 --count --by I3").out == "0 0\n1 2\n"
    assert run("cheapest 11x13 -t squares").err == "costs 6\n"
    assert run("cheapest 1x4 -t monomino,domino --cost monomino=-3 --count").out == "1\n"
    saved = run("pack 3x3 --json").out
    assert json.loads(saved)["value"] == "8"
    assert run("check -", saved.encode()).status == 0
    assert "give it :0-1" in run("pack 3x3 -t pentominoes:1").err
    assert "chessboard" in run("cheapest 4x4 --hole 0,0 --hole 3,3").err
    for line, words in (
        ("--cost domino=half", "the cost of domino"),
        ("--cost L3=1", "cost to L3"),
        ("--mod 5", "--count"),
    ):
        outcome = run(f"cheapest 4x4 {line}")
        assert (outcome.status, words in outcome.err) == (2, True)


def test_costs_past_the_kernels_words_are_exact():
    assert tw.cheapest("2x3", "monomino,domino", costs={"domino": -(10**30)}).value == -3 * 10**30
    assert tw.cheapest("12x12", "monomino,domino", costs={"monomino": 10**9}).value == 72


def test_a_timeout_shows_the_best_so_far_and_a_bound():
    done = subprocess.run(
        [*COMMAND, *["pack", "31x31", "-t", "V5", "--timeout", "2", "--json"]],
        capture_output=True,
        text=True,
    )
    data = json.loads(done.stdout)
    assert (done.returncode, data["proved"]) == (3, False)
    assert 0 < int(data["value"]) == 5 * len(data["placements"]) < int(data["bound"]) <= 960
    assert "not proved" in done.stderr


def test_the_solver_answers_when_the_sweep_declines(monkeypatch, no_plain_method):
    def decline(_):
        raise OverBudget

    monkeypatch.setattr(optima, "by_sweep", decline)
    assert tw.cheapest("5x6", "squares").value == 5
