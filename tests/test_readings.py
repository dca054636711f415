"""Picking pieces to count by, and files of tiles."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import enumerate_tilings, random_problem, run, seeds

import tilework as tw
from tilework.questions.arguments import problem_of


def with_file(content, line):
    Path("file.txt").write_text(content)
    return run(line)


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
@pytest.mark.parametrize("seed", seeds(15))
def test_joint_counts_match_enumeration(seed, method, monkeypatch):
    board, tiles = random_problem(seed, area=9)
    last = len(tiles) - 1
    monkeypatch.setattr(
        "tilework.cli.options.ProblemOptions.family", lambda *_: problem_of(board, tiles)
    )
    uses = (Counter(index for index, _ in tiling) for tiling in enumerate_tilings(board, tiles))
    expected = sorted(Counter((use[0], use[last]) for use in uses).items()) or [((0, 0), 0)]
    found = run(f"count any --by t0 --by t{last} --method {method}").out
    assert found == "".join(f"{a} {b} {count}\n" for (a, b), count in expected)


def test_colours_that_cannot_be_shown_are_named():
    outcome = run("solve 1x2 --color-by tile")
    assert (outcome.status, outcome.out) == (0, "AA\n")
    assert "no effect" in outcome.err


def test_tiles_side_by_side():
    pictures, line = "X    XX\nXX   XX\n", "count 4x4 -t file.txt"
    assert with_file("tiles: side by side\n" + pictures, line) == (0, "6\n", "")
    assert with_file(pictures.replace(" ", "."), line) == (0, "0\n", "")


def test_walls_in_a_grid_of_letters():
    grid = b"aa#\nbb#\n"
    assert run("check -", grid).out.startswith("valid: 2 pieces")
    assert run("check - XX./XX.", grid)[::2] == (0, "")
    assert run("check - 2x3", b"marks: pieces\n" + grid).out.startswith("valid: 3 pieces")


def test_short_headings_are_labels():
    pieces = "0:\n##\n#.\n\nJ:\n.#\n.#\n##\nB:\n##\n"
    assert with_file(pieces, "count 2x4 -t file.txt") == run("count 2x4 -t L3,J4,domino")
    assert run("count 2x4 -t file.txt -t J:0") == run("count 2x4 -t L3,domino")
    assert run("count 2x4 -t b:1 -t file.txt,0:0") == run("count 2x4 -t J4,domino:1")
    assert "which one" in run("count 2x4 -t file.txt -t L:0").err


@pytest.mark.parametrize(
    ("board", "tiles"),
    [
        ("3x3x3", "soma"),
        ("2x2x3", "X/.//X/X,1x1x1"),
        ("2x2x2", "1x2x2"),
        ("4x5", "pentominoes"),
        ("4x4", "tetris,red=domino:2,X.X,XX/../X.,monomino:0-1"),
    ],
)
def test_printed_tiles_read_back(board, tiles):
    printed = run(f"tiles {tiles}").out
    assert with_file(printed, f"count {board} -t file.txt") == run(f"count {board} -t {tiles}")


def test_layers_are_printed_as_solve_prints_them():
    assert run("tiles X/.//X/X").out.splitlines()[1:] == ["X", ".", "//", "X", "X"]
    assert run("heatmap 2x1x1").out.splitlines()[1:] == [" 100", "//", " 100"]
