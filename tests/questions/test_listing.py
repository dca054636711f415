"""Lists of tilings, which are made and printed in batches."""

import itertools

import pytest
from helpers import problem_of, run

import tilework as tw
from tilework.questions.tilings import listing


@pytest.mark.parametrize(
    ("board", "tiles"),
    [
        ("4x9", "domino"),
        ("4x8", "monomino,L3"),
        ("XXX/X.X/XXX", "monomino,domino"),
        ("4x4", "I4,L4:0-1,O4:0-1,T4,S4:0-1"),
        ("2x2x2", "domino"),
        ("2x60", "domino"),
    ],
)
def test_the_printed_list_is_that_of_each_tiling(board, tiles):
    expected = "\n\n".join(map(str, itertools.islice(tw.tilings(board, tiles), 300)))
    assert run(f"list {board} -t {tiles} --limit 300").out == expected + "\n"


@pytest.mark.parametrize(("board", "symmetry"), [("4x9", None), ("4x4", None), ("4x5", "all")])
def test_a_list_can_start_at_any_number(board, symmetry):
    problem = problem_of(board)
    expected = list(itertools.islice(listing.tilings(problem, symmetry), 20, 30))
    assert list(itertools.islice(listing.tilings(problem, symmetry, skipped=20), 10)) == expected


def test_a_far_tiling_is_found_without_those_before_it():
    problem = problem_of("10x10")
    assert len(list(listing.tilings(problem, None, skipped=258_584_046_368 - 3))) == 3
