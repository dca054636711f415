"""Files of tiles, and grids of letters."""

from pathlib import Path

import pytest
from helpers import run


def with_file(content, line):
    Path("file.txt").write_text(content)
    return run(line)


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
