"""Whole combinations of vectors, against trying every small combination."""

import itertools

import numpy as np
import pytest
from helpers import seeds

from tilework.arithmetic.spans import least_multiple


@pytest.mark.parametrize("seed", seeds(30))
def test_the_least_multiple_in_a_span(seed):
    chance = np.random.default_rng(seed)
    rows, target = chance.integers(-2, 3, (1 + seed % 3, 2)), chance.integers(1, 3, 2)
    spanned = np.array([*itertools.product(range(-16, 17), repeat=len(rows))]) @ rows
    multiples = (k for k in range(1, 9) if (spanned == k * target).all(axis=1).any())
    assert least_multiple(target.tolist(), rows.tolist()) == next(multiples, 0)
