"""Solving, listing, and the reasons why there is no tiling."""

import itertools
import json

import numpy as np
import pytest
from helpers import assert_valid, problem_of, run, seeds
from problems import random_problem

import tilework as tw
from tilework.cover.forced import forced_moves
from tilework.engines import sat
from tilework.engines.search import plain
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.narrowest import Narrowest
from tilework.geometry.tiling import from_moves
from tilework.methods.candidate import Ask
from tilework.methods.searches import in_search_order
from tilework.methods.tilings import by_colouring, by_one_tile, by_plain_proof, by_sweep, by_weights


@pytest.mark.parametrize("seed", seeds(34))
def test_every_way_to_find_a_tiling_agrees_with_the_count(seed):
    board, tiles = random_problem(seed, area=10)
    total, problem = tw.count(board, tiles), problem_of(board, tiles)
    listed = list(tw.tilings(board, tiles))
    assert len(listed) == len(set(listed)) == total
    by_sat = sat.solution(problem.cover)
    if (bitboard := Bitboard(in_search_order(Ask(problem)))).usable:
        assert {from_moves(problem.lowering, m) for m in bitboard.solutions()} == set(listed)
    if (narrowest := Narrowest(in_search_order(Ask(problem)))).usable:
        assert {from_moves(problem.lowering, moves) for moves in narrowest.solutions()} == set(
            listed
        )
    assert isinstance(by_sweep(Ask(problem)) if board.area else None, tw.Tiling) == bool(
        total and board.area
    )
    if not total:
        assert by_sat is None
        with pytest.raises(tw.NoTiling):
            tw.solve(board, tiles)
        return
    for tiling in (tw.solve(board, tiles), from_moves(problem.lowering, by_sat), listed[-1]):
        assert_valid(tiling, board)
    assert not (by_plain_proof(ask := Ask(problem)) or by_colouring(ask) or by_weights(ask))


@pytest.mark.parametrize(
    ("board", "tiles"),
    [
        ("30x30", "Y5"),
        ("15x15", "Y5"),
        ("3x4x5", "pentominoes:1"),
        ("60x90", "L4:one-sided"),
        ("6x6x12", "1x2x3"),
        ("10x10", "T4:24,monomino"),
    ],
)
def test_harder_boards(board, tiles):
    assert_valid(tw.solve(board, tiles), board)


def test_matching_on_a_large_board_with_holes():
    chance = np.random.default_rng(1)
    mask = np.ones((120, 120), dtype=bool)
    for row, col in chance.integers(2, 28, (60, 2)) * 4:
        mask[row, col] = mask[row + 2, col + 1] = False
    assert_valid(tw.solve(mask), mask)


@pytest.mark.parametrize("seed", seeds(10))
def test_dominoes_are_listed_once_each(seed):
    board, _ = random_problem(seed, area=20)
    listed = list(tw.tilings(board))
    assert len(listed) == len(set(listed)) == tw.count(board)
    for tiling in listed[-3:]:
        assert_valid(tiling, board)


def test_listing_is_lazy():
    for board in ("20x20", "aztec:30"):
        first, second = itertools.islice(tw.tilings(board), 2)
        assert first != second
        assert_valid(second, board)
    assert list(tw.tilings(tw.board("20x20", holes=[(0, 0), (19, 19)]))) == []


def test_labels_are_read_only_and_match_the_placements():
    tiling = tw.solve(tw.board("3x3", holes=[(1, 1)]))
    assert tiling.labels[1, 1] == -1
    assert not tiling.labels.flags.writeable
    assert [{tiling.labels[cell] for cell in own.cells} for own in tiling.placements] == [
        {0},
        {1},
        {2},
        {3},
    ]
    assert tiling.placements[-1] == tiling.placements[3:][0]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("5x8 -t tetrominoes:1,I4:7", "the pieces cover 44 cells, but the board has 40"),
        ("3x3", "a multiple of 2"),
        ("XXX.X", "no placement covers the cell 0,4"),
        ("8x8 --hole 0,0 --hole 7,7", "32 cells of one colour"),
        (".X..X./XXXXXX/.X..X. --cell X", "neighbour"),
        ("14x15 -t hexominoes:1", "even number of black cells, but the board has 105"),
        ("3x5 -t L3", "weighting"),
        ("5x9 -t L5", "exhaustive search"),
        ("XXX./.XXX/..XX -t L4:fixed --cell X", "no placement"),
        (".X/.X/XX -t L4:one-sided", "mirror images allowed"),
    ],
)
def test_reasons(question, words):
    outcome = run("solve " + question)
    assert (outcome.status, outcome.out) == (1, "")
    assert outcome.err.startswith("no tiling: ")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("board", "tiles", "modulus"),
    [("10x10", "I4", None), ("3x7", "L3", None), ("10x10", "T4", 8), ("4x7", "tetris:1", 2)],
)
def test_certificates_hold_in_integers(board, tiles, modulus):
    found = json.loads(run(f"solve {board} -t {tiles} --json").out)["certificate"]
    assert (found["kind"], found["modulus"]) == ("weights", modulus)
    weights, problem = np.array(found["weights"]).ravel(), problem_of(board, tiles)
    sums = weights[problem.cover.moves].sum(axis=1)
    if modulus is None:
        assert weights.sum() > max(sums.max(), 0) * weights.size // problem.cover.moves.shape[1]
        return
    owners = problem.lowering.owners
    each = [set(sums[owners == tile] % modulus) for tile in range(len(problem.tiles.tiles))]
    assert all(len(own) == 1 for own in each)
    assert tiles.endswith(":1") or each == [{0}]
    assert (weights.sum() - sum(map(min, each))) % modulus


def test_running_out_of_time_is_not_no_tiling():
    outcome = run(
        "solve 25x25 -t Y5 --hole 0,0 --hole 0,1 --hole 0,2 --hole 0,3 --hole 0,4 --timeout 0.3"
    )
    assert outcome.status == 3
    assert "timeout" in outcome.err


def test_one_tile_alone_solves_what_a_mixture_hides():
    rows = np.indices((40, 40)) // 2 - 9.5
    disc = tw.board((rows**2).sum(axis=0) <= 100)
    tiling = by_one_tile(Ask(problem_of(disc, "L3,O4")))
    assert {piece.tile.name for piece in tiling.placements} == {"O4"}


@pytest.mark.parametrize("seed", seeds(20))
def test_forced_moves_are_in_every_tiling(seed):
    problem = problem_of(*random_problem(seed, area=12))
    forced = set(forced_moves(problem.cover))
    assert all(forced <= set(moves) for moves in plain.solutions(in_search_order(Ask(problem))))


def test_a_list_lays_the_forced_pieces_first():
    slanted = tw.board(np.triu(np.tril(np.ones((60, 119), bool), 59)))
    assert len(forced_moves(problem_of(slanted, "domino").cover)) == 1800
    with tw.settings(timeout=20):
        assert len(list(tw.tilings(slanted))) == 1
