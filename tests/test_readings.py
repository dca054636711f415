"""Input with two readings is never taken silently, and no option is dropped."""

import json
from collections import Counter
from pathlib import Path

import openpyxl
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
    outcome = run("count 2x2 -t 1x2:fixed,2x1:fixed --by domino")
    assert outcome.out == "0 1\n1 0\n2 1\n"
    assert "not 2x1 of the same shape" in outcome.err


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


@pytest.mark.parametrize(
    ("line", "out", "words"),
    [
        ("count 8x8 --mod 7 --mod 10", "6\n", "--mod takes one value, so 10 is used, and not 7"),
        ("count 2x2 --wrap rows --wrap cols", "5\n", "--wrap takes one value"),
        ("count 2x2 --threads 5000", "2\n", "1,024 are used"),
        ("solve 1x2 --color-by tile", "AA\n", "no effect"),
        ("count 2x2 -t big=O4,O4:0", "1\n", "say big:0"),
    ],
)
def test_an_option_that_loses_is_named(line, out, words):
    outcome = run(line)
    assert (outcome.status, outcome.out) == (0, out)
    assert words in outcome.err


def test_tiles_side_by_side():
    pictures, line = "X    XX\nXX   XX\n", "count 4x4 -t file.txt"
    outcome = with_file(pictures, line)
    assert outcome.out == "0\n"
    assert "one tile in 2 parts, but could be 2 tiles" in outcome.err
    assert with_file("tiles: side by side\n" + pictures, line) == (0, "6\n", "")
    assert with_file(pictures.replace(" ", "."), line) == (0, "0\n", "")
    with pytest.warns(UserWarning, match="2 tiles"):
        with_file(pictures, "count 1x1")
        tw.tile("file.txt")


def test_a_size_and_then_walls():
    lines, line = "3 4\n1 1\n1 2\n", "count file.txt"
    outcome = with_file(lines, line)
    assert outcome.out == "0\n"
    assert "read as 3 cells, but could be the size 3x4 and 2 holes" in outcome.err
    assert with_file("positions: cells\n" + lines, line) == (0, "0\n", "")
    assert with_file("positions: holes\n" + lines, line) == (0, "2\n", "")
    assert with_file("positions: holes from 1\n" + lines, line) == (0, "7\n", "")
    assert "outside" in with_file("positions: holes\n3 4\n3 4\n", line).err


def test_a_column_that_may_be_more_than_notes():
    outcome = with_file("row,col,wall\n0,0,0\n0,1,1\n", "count file.txt")
    assert outcome.out == "1\n"
    assert "line 2: '0' is taken as a note" in outcome.err


def workbook(rows, merged=(), **others):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for title, words in others.items():
        book.create_sheet(title, 0)["A1"] = words
    book.save("board.xlsx")
    return run("count board.xlsx")


def test_merged_cells():
    assert workbook([["X"] * 4] * 2, ["A1:B2"]) == (0, "5\n", "")
    assert workbook([["My board"], ["X"]], ["A1:D1", "A2:D3"]) == (0, "5\n", "")
    assert workbook([["X"]], ["A1:D2"]).out == "5\n"


def test_other_sheets():
    outcome = workbook([["X"] * 4] * 2, Notes="Drawn for the club evening")
    assert outcome.out == "5\n"
    assert "passing over sheet 'Notes'" in outcome.err
    assert "several sheets" in workbook([["X"] * 4] * 2, Second="X").err


def test_an_empty_row_is_read_alike_in_every_grid():
    outcomes = [workbook([["X", "X"], [], ["X", "X"]])]
    outcomes += [with_file(f"X,X\n{gap}\nX,X\n", "count file.txt") for gap in ("", ",")]
    for outcome in outcomes:
        assert outcome.out == "1\n"
        assert "line 2: an empty row is read as a row without cells" in outcome.err
    assert with_file("X,X\n0,\nX,X\n", "count file.txt") == (0, "1\n", "")


def test_walls_in_a_grid_of_letters():
    grid = b"aa#\nbb#\n"
    assert run("check -", grid).out.startswith("valid: 2 pieces")
    assert "name the board" in run("check -", grid).err
    assert run("check - XX./XX.", grid)[::2] == (0, "")
    assert run("check - 2x3", grid).out.startswith("valid: 3 pieces")
    assert "not as walls" in run("check - 2x3", grid).err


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
        ("4x4", "tetris,red=domino:2,X.X,monomino:0-1"),
    ],
)
def test_printed_tiles_read_back(board, tiles):
    printed = run(f"tiles {tiles}").out
    assert with_file(printed, f"count {board} -t file.txt") == run(f"count {board} -t {tiles}")


def test_layers_are_printed_as_solve_prints_them():
    assert run("tiles X/.//X/X").out.splitlines()[1:] == ["X", ".", "//", "X", "X"]
    assert run("heatmap 2x1x1").out.splitlines()[1:] == [" 100", "//", " 100"]
