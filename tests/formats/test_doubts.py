"""Input is understood or refused. Each refusal shows how to choose, and that choice works."""

import re
import shlex
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from helpers import run

import tilework as tw

FRAMES = "##.\n#..\n...\n...\n.##\n..#\n"


def with_file(content, line):
    Path("f").write_text(content)
    return run(line, content.encode())


@pytest.mark.parametrize(
    "line, content, answer",
    [
        ("count 3x7 -t I3,monomino --given aaa.eee/.......", "", "97"),
        ("count 3x7 -t I3,monomino --given f", "aaa.eee\n.......\n", "97"),
        ("count 2x6 --given f", "a     b\na     b\n", "4"),
        ("count 2x6 --given f", "a..b\na..b\n", "4"),
        ("count 2x4 --given f", "My start\n\n.aa.\n", "1"),
        ("count 2x4 --given f", ",a,a,\n,,,\n", "1"),
        ("count 2x4 --given f", "    .aa.\n    ....\n", "1"),
        ("count 2x4 --given LR../....", "", "2"),
        ("count 2x4 -t monomino,domino --given abcd", "", "5"),
        ("count 2x4 -t monomino,domino --given a.bc/a.bc", "", "2"),
        ("count 4x4 --holes f", "positions: holes from 1\n1 1\n1 2\n", "18"),
        ("count 4x4 --holes f", "row,col,hole\n0,0,true\n0,1,true\n", "18"),
        ("count 4x4 --holes f", ",row,col\n0,0,0\n1,0,1\n", "18"),
        ("count 2x3 --holes f", "hole x,hole y\n2,0\n2,1\n", "2"),
        ("count 2x2 -t f", "name: A\ncopies: 1\nXX\n", "0"),
        ("count 2x2 -t f", "turns: fixed\nXX\n", "1"),
        ("count triangle:4 -t f", "grid: hex\nX.X\n", "6"),
        ("count f", "wrap: both\nXXXX\nXXXX\n", "36"),
        ("count f", "wrap = both\nXXXX\nXXXX\n", "36"),
        ("count f", "cells: .\n..#\n..#\n", "2"),
        ("count f", "grid: hex\n.X.X.\nX.X..\n", "2"),
        ("count f", "Title: a 2 by 4 board\nAuthor: nobody\nXXXX\nXXXX\n", "5"),
        ("count f -t monomino", "..X..\n..X..\nXXXXX\n..X..\n..X..\n", "1"),
        ("count f", "3 4 2\n0 0\n0 1\n", "7"),
        ("count f", "3 4\n2\n0 0\n0 1\n", "7"),
        ("count f --wrap cols", ",,,,\n,X,X,X,X\n,X,X,X,X\n", "9"),
        ("count 2x3 -t f:1", "AA\nA\nBB\nB\n", "2"),
        ("count 2x2 --wrap rows --wrap cols", "", "8"),
        ("count hexagon:1,2,1,2,1,2 --hole 1,2", "", "2"),
        ("count --batch --skip 1", "3\n2 2\n0 0\n2 5\n", "2 1 8"),
        ("count --batch --skip 1", "2\n2 2\n2 5\n0 0\n", "2 8"),
        ("count --batch --skip 1", "2\n2 2\n0 0\n", "2 1"),
        ("count --batch", "1 2\n1 1\n2 2\n1 1\n", "1 0 2 0"),
        ("count 2x4 -t tetris --by L4", "", "0 3 1 0 2 1"),
    ],
)
def test_what_has_one_reading_is_answered(line, content, answer):
    outcome = with_file(content, line)
    assert (outcome.status, outcome.err, outcome.out.split()) == (0, "", answer.split())


@pytest.mark.parametrize(
    "line, content, answers",
    [
        ("count 2x3 -t f:1", FRAMES, {"tiles: separate": "2", "tiles: in parts": "0"}),
        ("count 4x4 -t f", "X    XX\nXX   XX\n", {"tiles: separate": "6", "tiles: in parts": "0"}),
        ("count 2x3 -t f:1", "AAB\nABB\n", {"tiles: separate": "2"}),
        ("count 2x2 -t f", "A\nBB\nB\n", {"tiles: separate": "5"}),
        ("count f", "3 3\n...\n.X.\n...\n", {"cell: .": "2", "cell: X": "0"}),
        ("count f", "cell: X\nXX?\nXX?\n", {"optional: ?": "5"}),
        ("count f", "0,1\n1,1\n1,0\n", {"cell: 1": "1", "positions: cells": "0"}),
        ("cheapest f -t monomino -o out.txt", "3 1 4\n1 5 9\n", {"positions: cells": ""}),
        (
            "count f",
            "3 4\n1 1\n1 2\n",
            {"positions: cells": "0", "positions: holes": "2", "positions: holes from 1": "7"},
        ),
        ("count f", "3 4 2\n1 1\n1 2\n", {"positions: holes": "2", "positions: holes from 1": "7"}),
        ("check f 2x2 --json", "LL\nRR\n", {"marks: pieces": "true", "marks: halves": "false"}),
        ("check f 2x2 --json", "aa\n##\n", {"marks: pieces": "true"}),
    ],
)
def test_each_choice_that_a_refusal_offers_works(line, content, answers):
    refusal = with_file(content, line)
    assert (refusal.status, refusal.out) == (2, "")
    assert set(re.findall(r"first line '(.*?)'", refusal.err)) == set(answers)
    for setting, answer in answers.items():
        chosen = with_file(f"{setting}\n{content}", line)
        assert chosen.status == (answer == "false")
        assert re.sub(r'\{"valid": (\w+).*', r"\1", chosen.out).strip() == answer


@pytest.mark.parametrize(
    "line, content, words",
    [
        *(
            (f"count 8x8 -t monomino,domino --given {name}", "", "there is no file")
            for name in ("start.in", "a.in", "start", "out/first.dat", shlex.quote("my start.txt"))
        ),
        ("count 2x4 -t monomino,domino --given f", "Star\n....\n", "a title"),
        ("count 2x4 --given f", "a b\na b\n", "'a.b/a.b'"),
        ("count 2x4 --given f", "  aa\n  bb\n", "'..aa/..bb'"),
        ("check f 2x7 -t I3,monomino", "aaa.eee\nbbbcddd\nfffghhh\n", "not on the board"),
        ("count 4x4 --holes f", "row,col,hole\n0,0,true\n0,1,false\n", "line 2: 'true'"),
        ("count 4x4 --holes f", "Broken tile 0,0\nBroken tile 0,1\n1,1\n", "line 1"),
        ("count 4x4 --holes f", "Broken tile 0,0\nBroken tile 0,1\n", "line 1"),
        ("count 4x4 --holes f", "Holes, 1-based\n1,1\n1,2\n", "could be a setting"),
        ("count 4x6 --holes f", "Spalte,Zeile\n0,0\n1,0\n", "heading"),
        ("count 4x4 --holes f", "Broken by the door\n", "no positions"),
        ("count f", "X,X\n\nX,X\n", "line 2: an empty line"),
        ("count f", "X,X\n,\nX,X\n", "line 2: an empty line"),
        ("count f", "X  X  X\nX  X  X\n", "'XXX/XXX'"),
        ("count f", "cell: .\n....\n....\nWalls are #\n", "line 4"),
        ("count f", "```\nXXXX\nXXXX\n```\nXXXX\n", "line 4"),
        *(
            ("count f", f"{setting}\nXXXX\nXXXX\n", "could be a setting")
            for setting in ("tiles: L3", "wrpa: both", "Holes: 0,0", "wrap both", "copies: 2")
        ),
        ("count f --wrap rows", "wrap: cols\nXXXX\nXXXX\n", "'wrap: cols'"),
        ("count f --wrap cols", "(1,1) (1,2) (2,1) (2,2)", "counted from 1"),
        ("count f --grid hex", "(0,0) (1,0) (0,1)", "axial"),
        ("count f --grid hex", "(0,0) (-1,1)", "axial"),
        ("count 2x2 -t f", "Quantity: 1\nXX\n", "could be a setting"),
        ("count 2x2 -t f", "Long piece x2\nXX\n", "could be a setting"),
        ("count 2x2 -t f", "copies: 1\nXX\n\nXXX\n", "the first tile"),
        ("count 2x2 -t f", "XX\ncopies: 1\n\nXXX\n", "above its picture"),
        ("count 2x4 -t a=domino:2,A=domino:2", "", "case"),
        ("count 2x2 -t big=O4,O4:0", "", "say big:0"),
        ("count 2x2 -t 1x2:fixed,2x1:fixed --by domino", "", ":free"),
        ("count 2x2 -t domino=O4,domino", "", "that label"),
        ("count 8x8 --mod 7 --mod 10", "", "--mod takes one value"),
        ("count 2x4 --given aa --given ../bb", "", "--given takes one value"),
        ("count 2x2 --threads 5000", "", "1,024"),
        ("count --batch", "2 2\n0 0\n2 5\n", "'0 0' on line 2"),
        ("count 3xN --batch", "2\n-1\n4\n", "'-1' on line 2"),
        ("count --batch", "2 2\n1 1\n1 1\n", "--cell 1"),
        ("count hexagon:1,2,3,4,5,6", "", "does not close"),
        ("sequence 1xN -t monomino --weight monomino=1/2 --bfile", "", "integers"),
        ("export 2x2 --format dlx -o out.cnf", "", "would hold DLX"),
    ],
)
def test_what_is_in_doubt_is_refused(line, content, words):
    outcome = with_file(content, line)
    assert (outcome.status, outcome.out) == (1 if line.startswith("check") else 2, "")
    assert words in outcome.err


def test_files_of_holes_add_up():
    Path("one").write_text("0,0\n")
    Path("two").write_text("0,1\n")
    assert run("count 4x4 --holes one --holes two") == (0, "18\n", "")


def workbook(rows, merged=(), options="", **others):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for title, words in others.items():
        book.create_sheet(title.replace("_", "%"), 0)["A1"] = words
    book.save("board.xlsx")
    return run(f"count board.xlsx {options}")


def test_a_block_reads_alike_anywhere_on_its_sheet():
    block = [[None, *"XXXX"]] * 2
    assert workbook([[], *block], options="--wrap cols") == (0, "9\n", "")
    assert workbook([["My board"], [], *block], options="--hole 0,0 --hole 1,0").out == "3\n"
    assert workbook([["XXXX"], ["XXXX"]]) == (0, "5\n", "")


def test_merged_cells():
    assert workbook([["X"] * 4] * 2, ["A1:B2"]) == (0, "5\n", "")
    assert workbook([["My board"], ["X"]], ["A1:D1", "A2:D3"]) == (0, "5\n", "")


def test_only_a_sheet_of_words_is_passed_over():
    board = [["X"] * 4] * 2
    assert workbook(board, Notes="Drawn for the club evening") == (0, "5\n", "")
    assert workbook(board, _old="XX") == (0, "5\n", "")
    for rows, other in ((board, "X"), ([["X", "XX"], ["X", "X"]], "XX"), (board, "wrap: both")):
        assert "several sheets" in workbook(rows, Second=other).err


@pytest.mark.parametrize(
    "data",
    [
        np.argwhere(np.ones((2, 2))),
        np.ma.masked_array(np.ones((4, 4), bool), np.eye(4)),
        ((1, 1, 1), (1, 0, 1)),
        [[1, 0], [1, 1]],
        [[3, 1, 4], [1, 5, 9]],
    ],
)
def test_python_data_with_two_readings(data):
    for read in (tw.board, tw.tile):
        with pytest.raises(tw.InputError, match="two ways"):
            read(data)


def test_python_data_with_one_reading():
    assert tw.count(((1, 1, 1), (1, 0, 1), (1, 1, 1))) == 2
    assert tw.tile([(0, 0), (0, 1), (1, 0), (1, 1)]).cells == tw.tile("O4").cells
    for tile in map(tw.tile, ("domino", "L3", "O4", "S4", "2x1", "2x2x2")):
        assert tw.tile(tile.cells).cells == tile.cells
    weight = Fraction(np.int64(12345), 100001)
    assert (
        tw.count("1x40", "monomino", weights={"monomino": weight}) == Fraction(12345, 100001) ** 40
    )


@pytest.mark.parametrize("grid", ["triangle", "hex"])
@pytest.mark.parametrize("sides", ["1,2,1,2,1,2", "2,3,4,1,4,3", "5,1,3,4,2,2"])
def test_six_sides_are_a_triangle_without_its_corners(grid, sides):
    board = tw.board(f"hexagon:{sides}", grid=grid)
    a, *_, d, _, _ = map(int, sides.split(","))
    per_row = board.mask.sum(axis=1).tolist()
    assert board.area == sum(per_row)
    assert (per_row[0], per_row[-1]) == ((a, d) if grid == "hex" else (2 * a + 1, 2 * d + 1))
    tiling = tw.solve(board, "monomino")
    tiling.save("t.json")
    assert tw.load("t.json").board == board
