"""No line is dropped that could carry meaning, and JSON is read as Python's values are."""

import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from helpers import run, written
from PIL import Image

import tilework as tw

BOARD = "XXX\nXXX\nXXX\n"
HOLED = "count f --hole 0,1 -t monomino,L3"  # which tells if a row or a column is added


def with_file(line, content):
    return run(line, written(content, "f").read_bytes())


@pytest.mark.parametrize(
    "above, below",
    [
        ("Hall\n----\n", ""),
        ("Hall\n====\n\n", ""),
        ("East wing 2\n***********\n", "\n"),
        ("=====\n", "=====\n"),
        ("-----\n", "-----\n"),
        ("04.03.2031\n", "Page 1\n"),
        ("March 4, 2031\n", "\n2031-03-04 12:30\n"),
        ("# Kitchen wall 3x3\n", "END\n"),
        ("B2\n", ""),
        ("Here it is:\n```\n", "```\nThank you.\n"),
    ],
)
def test_titles_rules_and_footers_are_dropped(above, below):
    assert with_file(HOLED, above + BOARD + below) == with_file(HOLED, BOARD)


@pytest.mark.parametrize(
    "line",
    [
        "Qty: 2",
        "n = 3",
        "Boundary: periodic",
        "Periodic boundary",
        "Numbering starts at 1",
        "Domino (2 pieces)",
        "2 dominoes",
        "Two dominoes",
        "Domino x 2",
        "Use each once",
        "Legend: X = blocked",
        "Note: the walls",
        "X for a wall",
        "Walls",
        "Layer 1",
        "#REF!",
    ],
)
@pytest.mark.parametrize("command", ["count f --cell X", "count 3x3 -t f"])
def test_a_line_that_could_carry_meaning_is_refused(line, command):
    for content in (f"{line}\n{BOARD}", f"{BOARD}\n{line}\n"):
        outcome = with_file(command, content)
        assert outcome.status == 2 and "line" in outcome.err
    assert with_file(command, f"% {line}\n{BOARD}").status == 0


@pytest.mark.parametrize("cell", ["", " --cell 1"])
@pytest.mark.parametrize(
    "content",
    [
        ",0,1,2\n0,1,1,1\n1,1,1,1\n2,1,1,1\n",
        "0,1,2\n1,1,1\n1,1,1\n1,1,1\n",
        '"","V1","V2","V3"\n"1",1,1,1\n"2",1,1,1\n"3",1,1,1\n',
        "col1,col2,col3\n1,1,1\n1,1,1\n1,1,1\n",
        "id;col1;col2;col3\n1;1,0;1,0;1,0\n2;1;1;1\n3;WAHR;1;1\n",
        "\tA\tB\tC\n1\t1\t1\t1\n2\t1\t1\t1\n3\t1\t1\t1\n",
        "  a b c\n3 1 1 1\n2 1 1 1\n1 1 1 1\n",
        "[[1,1,1],\n [1,1,1],\n [1,1,1]]",
        '{"board": ["111", "111", "111"]}',
    ],
)
def test_headings_are_no_part_of_a_board(content, cell):
    assert with_file(HOLED + cell, content) == with_file(HOLED, BOARD)


@pytest.mark.parametrize(
    "content",
    [
        "[[[0,0],[0,1]], [[0,0],[1,0],[1,1]]]",
        '{"tiles": [\n{"name": "D", "cells": [[0,0],[0,1]]},\n\n{"shape": ["X.", "XX"]}]}',
        '{"D": [[true, true]], "L": [{"x":0,"y":0}, {"x":0,"y":1}, {"x":1,"y":1}]}',
        '[["XX"], ["X.", "XX"]]',
        "[(0,0), (0,1)]\n\n[(5,5), (6,5), (6,6)]",
        "D\n##\nL\n#.\n##\n",
        "Piece 1\n11\nPiece 2\n10\n11\n",
        "1 2\nXX\n2 2\nX.\nXX\n",
        "Piece A\n-------\nAA\n\nPiece B\n-------\nB.\nBB\n",
        "22\n\n3.\n33\n",
        "11\n2.\n22\n",
    ],
)
def test_a_domino_and_a_corner(content):
    assert with_file("count 3x4 -t f", content) == run("count 3x4 -t domino,L3")


@pytest.mark.parametrize(
    "content",
    [
        "edges: [a, a, b, b]\nX\n",
        "edges: 'red', 'red', 'blue', 'blue'\nX\n",
        '"edges:","a","a","b","b"\nX,,,,\n',
        "name,top,right,bottom,left\nA,red,red,blue,blue\n",
        "My pieces\nLeft\tTop\tCopies\tRight\tBottom\nb\ta\t4\ta\tb\n",
        ",N,E,S,W\n0,1,1,2,2\n",
        "sides: top left right bottom\n1212\n",
        "sides: name top left right bottom\nA a b a b\n",
    ],
)
def test_marks_in_lists_and_tables(content):
    assert with_file("count 2x2 -t f", content) == (0, "16\n", "")


def test_a_table_names_its_sides_in_any_order():
    table = written("copies,left,top,name,bottom,right\n2,d,a,P,c,b\n")
    assert tw.tile(table) == tw.tile("monomino", name="P", edges="abcd", copies=2)
    book = openpyxl.Workbook()
    for row in (["top", "right", "bottom", "left"], [1, 2, 3, 4]):
        book.active.append(row)
    book.save("pieces.xlsx")
    assert tw.tile("pieces.xlsx").edges == ("1", "2", "3", "4")


@pytest.mark.parametrize(
    "line, content, words",
    [
        *(
            ("count 2x2 -t f", table, "'sides: top right bottom left'")
            for table in ("0 0 1 1\n0 1 0 1\n", "3036\n1234\n", "a,b,a,b\nb,b,a,a\n", "0 1 1 0\n")
        ),
        ("count 2x2 -t f", "A red red blue blue\nB red blue red blue\n", "'sides: top right"),
        ("count 2x2 -t f", "top,right,bottom,left,price\na,a,b,b,3\n", "may name only"),
        ("count 2x2 -t f", "top,right,bottom,left\na,a,b\n", "line 2 should have"),
        ("count 2x2 -t f", "sides: a a b b\nX\n", "must name top"),
        ("count 2x2 -t f", "edges: red red blue blue.\nX\n", "no mark"),
        ("count 2x2 -t f", "turns: 4\nXX\n", "turns must be"),
        ("count 2x2 -t f", "copies: fixed\nXX\n", "number of copies"),
        ("count 2x2 -t f:1", "copies: 2\nXX\n", "other turns or copies"),
        ("count 2x2 -t f:free", "name: A:fixed\nXX\n", "other turns or copies"),
        ("count 2x2 -t f", "L\nL.\nLL\n", "a name"),
        ("count 2x2x2 -t f", "Bottom\nXX\nX.\n\nTop\nX.\n..\n", "a layer"),
        ("count 2x2x2 -t f", "[[[1,1],[1,0]],[[1,0],[0,0]]]", "layers"),
        ("count 2x6 -t f", "[[1,0],[1,1]]", "two ways"),
        ("count f", "Holes on 4x4\n(0,0) (0,1)\n", "--holes"),
        ("count f --cell .", "....\n%...\n....\n", "a comment"),
        ("count f", "Hall\n----\nXX-X\nXXXX\n", "an underline"),
        ("count 3x4 --holes f", "Spalte Zeile\n0 0\n1 0\n", "heading"),
        ("count 3x4 --holes f", "0,0\n0,1\nthe centre\n", "line 3"),
        ("count --batch --cell .", "3\n...\n...\n2\n..\n..\n", "no row of marks"),
        ("count --batch --cell 1", "3\n111\n111\n2\n11\n11\n", "no row of marks"),
        ("count '10 10'", "", "10x10"),
        ("count 10", "", "10x10"),
        ("count 2x2 --holes f", "", "no positions"),
        ("count 2x2 -t f", "top,right,bottom,left\nred,Red,blue,blue\n", "only in case"),
    ],
)
def test_refusals(line, content, words):
    outcome = with_file(line, content)
    assert outcome.status == 2 and words in outcome.err


@pytest.mark.parametrize(
    "content, count",
    [
        ("% none\n", 11),
        ("[]", 11),
        ("x,y\n", 11),
        ('{"holes": [{"row": 0, "col": 0}, {"col": 1, "row": 0}]}', 7),
        ("row,col,note\n0,0,pillar; keep clear\n0,1,stairs\n", 7),
        ("Blocked cells\n0 0\n0 1\n\nPage 1\n", 7),
    ],
)
def test_lists_of_holes(content, count):
    assert with_file("count 3x4 --holes f", content) == (0, f"{count}\n", "")


@pytest.mark.parametrize("above", ["YES\n", "Case #1: Yes\n3\n", "2 3\n", "POSSIBLE\n\n"])
def test_an_answer_under_a_contests_heading(above):
    assert with_file("check f 2x3", above + "aab\nccb\n").status == 0
    assert with_file("check f 2x3", above + "aab\nccc\n").status == 1


def test_python_values():
    for rows in (["XXXX", "XXXX"], [list("XXXX")] * 2, "\n    XXXX\n    XXXX\n"):
        assert tw.count(rows) == 5 and tw.tile(rows).cells == tw.tile("2x4").cells
    labels = tw.solve("2x4").labels
    assert tw.check(labels) == tw.check(labels.tolist()) == tw.solve("2x4")
    assert tw.count("2x4", given=labels) == 1
    assert tw.tile("monomino", edges=np.array([1.0, 1, 2, 2])).edges == ("1", "1", "2", "2")
    gone = np.zeros((3, 2), int)
    gone[0, 1] = gone[2, 0] = 1
    for wrong in (
        lambda: tw.board("3x2", holes=np.where(gone)),
        lambda: tw.board("3x2", holes=gone),
        lambda: tw.tile(np.where(gone)),
        lambda: tw.tile("monomino", edges=dict.fromkeys("abcd", "x")),
        lambda: tw.tile("monomino", edges=set("abcd")),
        lambda: tw.check(3.5),
    ):
        with pytest.raises(tw.InputError):
            wrong()


@pytest.mark.parametrize(
    "stored, is_stale, fault",
    [
        ("<f>A1</f><v>0</v>", True, "B2 is not computed"),
        ("<f>A9</f><v>#REF!</v>", False, "B2 holds #REF!"),
        ("<f>A1</f><v>1</v>", False, ""),
    ],
)
def test_formulas_must_be_computed(stored, is_stale, fault):
    book = openpyxl.Workbook()
    book.calculation.fullCalcOnLoad = is_stale or None
    for row in ([1, 1], [1, 7]):
        book.active.append(row)
    book.save("plain.xlsx")
    kind = "e" if "#" in stored else "n"
    with zipfile.ZipFile("plain.xlsx") as plain, zipfile.ZipFile("board.xlsx", "w") as changed:
        for name in plain.namelist():
            text = plain.read(name).decode().replace('t="n"><v>7</v>', f't="{kind}">{stored}')
            changed.writestr(name, text)
    outcome = run("count board.xlsx --cell 1")
    assert outcome.out == ("" if fault else "2\n") and fault in outcome.err


@pytest.mark.parametrize(
    "depth, channels", [(16, 1), (16, 3), (8, 1), (8, 3), (4, 1), (2, 1), (1, 1)]
)
@pytest.mark.parametrize("key, other", [(1, 0), (0, 1), (0.4, 0.7), (0.7, 0)])
def test_a_transparent_colour_at_every_depth(depth, channels, key, other):
    key, other = (round(share * (2**depth - 1)) for share in (key, other))

    def row(pixels):
        bits = "".join(f"{pixel:0{depth}b}" * channels for pixel in pixels)
        return b"\0" + int(bits, 2).to_bytes(len(bits) // 8)

    chunks = {
        b"IHDR": struct.pack(">2I5B", 8, 2, depth, channels - 1, 0, 0, 0),
        b"tRNS": struct.pack(">H", key) * channels,
        b"IDAT": zlib.compress(row([other] * 5 + [key] * 3) * 2),
        b"IEND": b"",
    }
    content = b"\x89PNG\r\n\x1a\n"
    for name, data in chunks.items():
        content += len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
    assert tw.board(written(content)).mask.tolist() == [[True] * 5 + [False] * 3] * 2


def test_two_colours_of_one_lightness():
    picture = Image.new("RGB", (4, 2), (255, 0, 0))
    picture.paste((0, 130, 0), (0, 0, 2, 2))
    picture.save(Path("board.png"))
    assert "none much darker" in run("count board.png --cell black").err
