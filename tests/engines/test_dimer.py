"""Tiles of two cells: products, determinants, matchings and samples."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
from helpers import MODULI, assert_valid, problem_of, seeds
from problems import surface
from scipy import stats

import tilework as tw
from tilework.engines.dimer import graph, product
from tilework.methods.candidate import Ask
from tilework.methods.kasteleyn import by_determinant
from tilework.methods.tilings import by_matching
from tilework.questions.tilings.sample import samples
from tilework.runtime.checkpoint import Ledger


@pytest.mark.parametrize("rows", (1, 2, 3, 4, 7))
def test_three_methods_agree_on_rectangles(rows):
    for cols in (1, 2, 5, 8, 30):
        exact = tw.count(f"{rows}x{cols}", method="sweep")
        for modulus in (None, *MODULI, 2**89 - 1):
            for method in ("kasteleyn", "recurrence"):
                found = tw.count(f"{rows}x{cols}", mod=modulus, method=method)
                assert found == (exact % modulus if modulus else exact)


@pytest.mark.parametrize("seed", seeds(6))
def test_the_kernel_matches_the_resultant(seed):
    chance = random.Random(seed)
    m = chance.randint(2, 70)
    n = m if seed % 2 and m % 2 == 0 else chance.randint(m, 150)
    n += m * n % 2
    exact = product.by_polynomials(m, n, None)
    assert product.by_primes(m, n, Ledger("", "")) == exact
    assert exact < 10 ** product.digits(m, n)


@pytest.mark.parametrize("board", ["400x400", "301x702", "300x701"])
def test_large_rectangles_match_their_remainders(board):
    exact = tw.count(board)
    for modulus in (10**9 + 7, 2**61 - 1):
        assert exact % modulus == tw.count(board, mod=modulus)


def test_composite_moduli_at_huge_lengths():
    both = tw.count("80x10^18", mod=10007 * 10009)
    assert [both % p for p in (10007, 10009)] == [
        tw.count("80x10^18", mod=p) for p in (10007, 10009)
    ]
    assert tw.count("60x10^18", mod=2**70) % 2**20 == tw.count("60x10^18", mod=2**20)


@pytest.mark.parametrize("seed", seeds(50))
def test_regions_with_holes_match_the_reference(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    mask = np.zeros(chance.integers(3, 10, 2), dtype=bool)
    for _ in range(mask.size):  # made of dominoes, so that most have tilings
        row, col, flat = *(chance.integers(side) for side in mask.shape), chance.integers(2)
        spot = mask[row : row + 2 - flat, col : col + 1 + flat]
        spot |= spot.size == 2 and not spot.any()
    mask[0, 0] ^= seed % 10 == 0
    monkeypatch.setattr(graph, "_SPLIT_ABOVE", seed % 2 * 1000)
    exact = tw.count(mask, method="reference")
    assert tw.count(mask, method="kasteleyn") == exact
    assert tw.count(mask, method="kasteleyn", mod=MODULI[seed % 5]) == exact % MODULI[seed % 5]


def test_large_regions():
    assert tw.count("aztec:1000").bit_length() == 500_501
    assert tw.count("aztec:60") == 2 ** (60 * 61 // 2)
    assert tw.count(np.pad(np.ones((50, 61), dtype=bool), 1)) == tw.count("50x61")


@pytest.mark.parametrize("seed", seeds(50))
def test_every_surface_matches_the_reference(seed, request):
    board, tiles = surface(seed, 30)
    exact = tw.count(board, tiles, method="reference")
    assert tw.count(board, tiles, method="kasteleyn") == exact
    shares = tw.probabilities(board, tiles) if exact else None
    request.getfixturevalue("never_swept")
    if exact:
        assert tw.probabilities(board, tiles) == shares
        assert_valid(tw.sample(board, tiles, seed=seed), board)
    else:
        with pytest.raises(tw.NoTiling):
            tw.probabilities(board, tiles)


@pytest.mark.parametrize("seed", seeds(40))
def test_matchings_are_found_and_listed_on_any_surface(seed, monkeypatch):
    monkeypatch.setattr("tilework.methods.tilings.QUICK_STEPS", -1)
    board, tiles = surface(seed, 20)
    problem, exact = problem_of(board, tiles), tw.count(board, tiles, method="reference")
    if len(problem.cover.moves):
        found = by_matching(Ask(problem))
        assert isinstance(found, tw.Tiling) == bool(exact)
    if exact < 300:
        assert len(set(listed := list(tw.tilings(board, tiles)))) == len(listed) == exact


def test_a_large_odd_board_is_solved_or_explained():
    assert_valid(tw.solve(tw.board("60x60", grid="hex", holes=[(5, 9), (30, 60)]), "dihex"))
    # Three triangles of cells hang on one cell, which can serve only one of them.
    picture = "X.X...X.X/.X.....X./..X...X../...X.X..."
    picture += "/" + "." * 9 + "/...X.X.../....X..../" + "." * 9 + "/X.X....../.X......."
    assert "odd" in by_matching(Ask(problem_of(picture, "dihex"))).reason


@pytest.mark.parametrize("wrap", ["rows", "cols", "both"])
def test_wrapped_products_match_the_determinant(wrap):
    for rows, cols in itertools.product(range(1, 10), (1, 2, 3, 4, 6, 7, 8, 25)):
        board = tw.board(f"{rows}x{cols}", wrap=wrap)
        (exact,) = by_determinant(Ask(problem_of(board, "domino"))).run()
        for modulus in (None, *MODULI):
            found = tw.count(board, mod=modulus, method="kasteleyn")
            assert found == (exact % modulus if modulus else exact), (rows, cols, modulus)


def test_large_wrapped_boards_match_their_remainders():
    for size, wrap in (("200x202", "both"), ("151x100", "both"), ("90x131", "cols")):
        exact = tw.count(tw.board(size, wrap=wrap))
        assert all(tw.count(tw.board(size, wrap=wrap), mod=m) == exact % m for m in MODULI)
    ring = tw.board("6x10^18", wrap="both")
    assert tw.count(ring, mod=10**9 + 7) == tw.count(ring, mod=10**9 + 7, method="recurrence")


def test_macmahons_formula_matches_the_determinant():
    for sides in itertools.product((0, 1, 2, 5, 9), repeat=3):
        word = "hexagon:{},{},{}".format(*sides)
        (exact,) = by_determinant(Ask(problem_of(word, "lozenge"))).run()
        assert tw.count(word, method="kasteleyn") == exact
        assert tw.count(word, method="kasteleyn", mod=1000) == exact % 1000


@pytest.mark.parametrize(
    ("board", "tiles"),
    [
        ("hexagon:2", "lozenge"),
        ("4x4", "domino"),
        (tw.board("4x5", holes=[(1, 1), (2, 3)]), "domino"),
        (tw.board("3x4", grid="hex"), "dihex"),
        (tw.board("2x3", wrap="both"), "domino"),
        (tw.board("3x4", wrap="rows"), "domino"),
    ],
)
def test_samples_are_uniform(board, tiles, never_swept):
    total = tw.count(board, tiles)
    seen = Counter(samples(problem_of(board, tiles), 10 * total, 1))
    assert len(seen) == total
    assert stats.chisquare(list(seen.values())).pvalue > 0.001
