"""Sweeps that meet in the middle, or go round a ring."""

import itertools
import random

import numpy as np
import pytest
from helpers import agrees, run, seeds
from problems import random_tiles

import tilework as tw


@pytest.mark.parametrize("seed", seeds(16))
def test_halves_match_the_reference(seed, monkeypatch, diagrams_only):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    chance = np.random.default_rng(seed)
    rows, cols = chance.integers(8, 40), chance.integers(2, 8)
    mask = chance.random((rows, cols)) < chance.choice([1, 1, 0.95])
    board = tw.board(mask & mask[::-1], wrap=chance.choice([None, None, "cols"]))
    choices = ["monomino", "domino", "L3", "O4", "1x3:fixed", "XXX/X.X:fixed,X.X/XXX:fixed"]
    tiles = ["L3", *chance.choice(choices, 2, replace=False).tolist()]
    method = agrees(board, tiles, seed)
    assert "halves" in method or "by rows" not in method or not board.mask[0].any()


def test_halves_need_a_mirror(monkeypatch, diagrams_only):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    assert "halves" not in agrees(tw.board("12x4", holes=[(0, 1)]), "monomino,L3", 0)
    assert "halves" not in agrees("12x4", "monomino,L3:fixed", 0)
    assert "halves" not in agrees("12x4", "monomino,I3", 0)


@pytest.mark.parametrize(("length", "rows"), [(21, [10]), (20, [9, 10])])
def test_halves_that_no_cell_joins(length, rows, monkeypatch, diagrams_only):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    agrees(tw.board(f"{length}x4", holes=list(itertools.product(rows, range(4)))), "mosaic", 0)


def test_halves_are_not_used_where_the_middle_has_far_more_profiles():
    assert "halves" in run("count 34x22 -t monomino,L3 --mod 7 --dry-run").out
    assert "halves" not in run("count 34x34 -t monomino,O4 --mod 7 --dry-run").out


@pytest.mark.parametrize("seed", seeds(16))
def test_rings_match_the_reference(seed):
    chance = random.Random(seed)
    shape = chance.choice(((1, 5), (2, 2), (2, 6), (3, 3), (4, 3), (3, 4), (2, 2, 3)))
    holes = [[chance.randrange(side) for side in shape] for _ in range(chance.choice((0, 0, 1, 2)))]
    wrap = chance.choice(("all", "rows" if shape[0] >= shape[-1] else "cols"))
    board = tw.board("x".join(map(str, shape)), holes=holes, wrap=wrap)
    tiles = [
        tile for tile in random_tiles(chance, len(shape), copies=False) if np.max(tile.cells) < 3
    ]
    assert "ring" in agrees(board, ["monomino", *tiles], seed)
