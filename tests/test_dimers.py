import random

import numpy as np
import pytest
from helpers import MODULI, seeds

import tilework as tw
from tilework.engines.dimer import determinant, product
from tilework.runtime.checkpoint import Ledger


@pytest.mark.parametrize("rows", range(1, 10))
def test_three_methods_agree_on_rectangles(rows):
    for cols in (1, 2, 5, 8, 13, 30):
        exact = tw.count(f"{rows}x{cols}", method="sweep")
        for modulus in (None, *MODULI, 2**89 - 1):
            for method in ("kasteleyn", "recurrence"):
                found = tw.count(f"{rows}x{cols}", mod=modulus, method=method)
                assert found == (exact % modulus if modulus else exact)


@pytest.mark.parametrize("seed", seeds(20))
def test_the_kernel_matches_the_resultant(seed):
    chance = random.Random(seed)
    m = chance.randint(2, 70)
    n = m if seed % 2 and m % 2 == 0 else chance.randint(m, 150)
    n += m * n % 2
    exact = product.by_polynomials(m, n, None)
    assert product.by_primes(m, n, Ledger("", "")) == exact
    assert exact < 10 ** product.digits(m, n)


@pytest.mark.parametrize("board", ["1000x1000", "301x702", "300x701"])
def test_large_rectangles_match_their_remainders(board):
    exact = tw.count(board)
    for modulus in (10**9 + 7, 2**61 - 1):
        assert exact % modulus == tw.count(board, mod=modulus)


def test_composite_moduli_at_huge_lengths():
    both = tw.count("200x10^18", mod=10007 * 10009)
    assert [both % p for p in (10007, 10009)] == [
        tw.count("200x10^18", mod=p) for p in (10007, 10009)
    ]
    assert tw.count("60x10^18", mod=2**70) % 2**20 == tw.count("60x10^18", mod=2**20)


@pytest.mark.parametrize("seed", seeds(150))
def test_regions_with_holes_match_the_reference(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    mask = np.zeros(chance.integers(3, 10, 2), dtype=bool)
    for _ in range(mask.size):  # made of dominoes, so that most have tilings
        row, col, flat = *(chance.integers(side) for side in mask.shape), chance.integers(2)
        spot = mask[row : row + 2 - flat, col : col + 1 + flat]
        spot |= spot.size == 2 and not spot.any()
    mask[0, 0] ^= seed % 10 == 0
    monkeypatch.setattr(determinant, "_SPLIT_ABOVE", seed % 2 * 1000)
    exact = tw.count(mask, method="reference")
    assert tw.count(mask, method="kasteleyn") == exact
    assert tw.count(mask, method="kasteleyn", mod=MODULI[seed % 5]) == exact % MODULI[seed % 5]


def test_large_regions():
    assert tw.count("aztec:1000").bit_length() == 500_501
    assert tw.count("aztec:60") == 2 ** (60 * 61 // 2)
    assert tw.count(np.pad(np.ones((50, 61), dtype=bool), 1)) == tw.count("50x61")
