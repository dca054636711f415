"""The searches, against the reference."""

import itertools
import subprocess

import numpy as np
import pytest
from helpers import COMMAND, problem_of, run, seeds
from problems import random_problem

import tilework as tw
from tilework.arithmetic.spans import least_multiple
from tilework.engines.search import subtrees
from tilework.methods import searches
from tilework.methods.candidate import Ask
from tilework.methods.searches import in_search_order
from tilework.questions.counts.count import Question, count
from tilework.questions.posing.choices import tracking
from tilework.runtime.checkpoint import Ledger


@pytest.mark.parametrize("seed", seeds(20))
def test_the_narrowest_search_matches_the_reference(seed, monkeypatch):
    monkeypatch.setattr(subtrees, "_NARROWEST_SUBTREES", 2 + seed % 9)
    board, tiles = random_problem(seed, area=12)
    problem = tracking(problem_of(board, tiles), *tiles[: seed % 3])
    jobs = subtrees.by_narrowest(in_search_order(Ask(problem)), searches._group(problem))
    expected = count(Question(problem, method="reference")).counts
    assert not board.area or np.trim_zeros(jobs.run(Ledger()), "b") == np.trim_zeros(expected, "b")


def test_a_search_answers_what_no_sweep_has_room_for():
    line = "count 4x4x5 -t Y5 --memory 3MB -v"
    # A process of its own, since memory that earlier tests have freed would give the sweep room.
    command = [*COMMAND, *line.split()]
    assert subprocess.run([*command, "--method", "sweep"], capture_output=True).returncode == 3
    found = subprocess.run(command, capture_output=True, text=True)
    assert found.stdout == run("count 4x4x5 -t Y5 --method sweep").out
    assert "search" in found.stderr


def test_a_search_has_an_estimate():
    assert "time: about" in run("count 3x4x5 -t pentominoes:1 --dry-run").out


@pytest.mark.parametrize("seed", seeds(14))
def test_least_multiples_match_a_search(seed):
    chance = np.random.default_rng(seed)
    rows, target = chance.integers(-2, 3, (1 + seed % 3, 2)), chance.integers(-2, 3, 2)
    factors = np.array(list(itertools.product(range(-16, 17), repeat=len(rows))))
    reached = set(map(tuple, (factors @ rows).tolist()))
    expected = next((k for k in range(1, 9) if tuple(k * target) in reached), 0)
    assert least_multiple(target.tolist(), rows.tolist()) == expected


@pytest.mark.parametrize("first, then", [(16, 1), (1, 16)])
def test_a_search_resumes_however_finely_it_was_cut(first, then, monkeypatch):
    monkeypatch.setattr("tilework.engines.search.subtrees._FINE_SECONDS", 0)
    with tw.settings(threads=first, checkpoint="saved"):
        assert tw.count("4x15", "pentominoes:1", method="search") == 1472
    for kind in ("bitboard.Bitboard", "narrowest.Narrowest"):
        monkeypatch.setattr(f"tilework.engines.search.{kind}.count", None)
    with tw.settings(threads=then, checkpoint="saved"):
        assert tw.count("4x15", "pentominoes:1", method="search") == 1472
