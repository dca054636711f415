"""Counts by the number of some pieces."""

import json
from collections import Counter

import pytest
from helpers import problem_of, run, seeds
from problems import enumerate_tilings, random_problem

import tilework as tw


def test_by_an_orientation():
    assert tw.count_by("4x4", "domino", "1x2:fixed") == [1, 0, 9, 0, 16, 0, 9, 0, 1]
    assert tw.count_by("2x4", "L4", "L4:one-sided") == [1, 0, 1]
    assert tw.count_by("2x2", "domino", "1x2:fixed", up_to_symmetry=True) == [1, 0, 1]
    assert tw.count_by("2x2", "red=domino", "red:fixed") == [1, 0, 1]


def test_by_a_shape_that_several_tiles_have():
    assert run("count 2x4 -t tetris --by tetrominoes") == (0, "0 0\n1 0\n2 4\n", "")
    assert run("count 2x2 -t 1x2:fixed,2x1:fixed --by 1x2").out == "0 1\n1 0\n2 1\n"


def test_by_a_tile_with_no_copies():
    assert run("count 2x2 -t domino,O4:0 --by O4") == (0, "0 2\n", "")
    assert run("count 2x2 -t domino,big=O4:0 --by big") == (0, "0 2\n", "")


def test_joint_counts():
    line = "count 2x3 -t domino,L3 --by domino --by L3"
    assert run(line).out == "0 2 2\n3 0 3\n"
    assert json.loads(run(line + " --json").out)["counts"][0] == {"used": [0, 2], "count": "2"}
    assert tw.count_by("2x3", "domino,L3", "domino", "L3") == [[0, 0, 2], [], [], [3]]
    family = "sequence 2xN -t domino,L3 --by domino --by L3 --start 2 --terms 2"
    assert run(family).out == "2 0 2\n\n0 2 2\n3 0 3\n\n"


@pytest.mark.parametrize("method", ["reference", "sweep", "search"])
@pytest.mark.parametrize("seed", seeds(6))
def test_joint_counts_match_enumeration(seed, method, monkeypatch):
    board, tiles = random_problem(seed, area=9)
    last, problem = len(tiles) - 1, problem_of(board, tiles)
    monkeypatch.setattr(
        "tilework.questions.posing.description.Description.family", lambda *_: problem
    )
    uses = (Counter(index for index, _ in tiling) for tiling in enumerate_tilings(board, tiles))
    expected = sorted(Counter((use[0], use[last]) for use in uses).items()) or [((0, 0), 0)]
    found = run(f"count any --by t0 --by t{last} --method {method}").out
    assert found == "".join(f"{a} {b} {count}\n" for (a, b), count in expected)
