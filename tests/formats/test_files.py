"""Files as people save them."""

import json

import numpy as np
import openpyxl
import pytest
from helpers import problem_of, run, written
from hypothesis import given
from hypothesis import strategies as st

import tilework as tw

CLEAN = ".XXX\nXX.X\nXXX.\n"


CELLS = np.argwhere(tw.board(".XXX/XX.X/XXX.").mask).tolist()


SPACED = "".join(" ".join(row) + "\n" for row in CLEAN.split())


FORMS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "no final newline": CLEAN.strip(),
    "trailing spaces": CLEAN.replace("\n", "  \t\n"),
    "spaces cut off": " XXX\nXX X\nXXX\n",
    "indented": "    .XXX\n    XX.X\n    XXX.\n",
    "blank lines": "\n \n" + CLEAN + "\n\n",
    "title": "My board, 3 by 4\n" + CLEAN,
    "axes in a title": "A board of x by y\n" + CLEAN,
    "one word": "puzzle\n\n" + CLEAN,
    "numbered title": "Case #1:\n" + CLEAN,
    "cp1252 title": ("Échiquier\n" + CLEAN).encode("cp1252"),
    "comments": "% mine\n# a comment\n" + CLEAN + "% the end\n",
    "size line": "3 4\n" + CLEAN,
    "size and digits": "3 4\n" + SPACED.replace("X", "1").replace(".", "0"),
    "spaced": SPACED,
    "lower case": CLEAN.lower(),
    "another letter": CLEAN.replace("X", "o"),
    "blocks": CLEAN.replace("X", "█").replace(".", "□"),
    "digits": CLEAN.replace("X", "1").replace(".", "0"),
    "contest": "cell: .\n3 4\n" + CLEAN.replace(".", "*").replace("X", "."),
    "csv": SPACED.replace(" ", ",").replace(".", ""),
    "quoted csv": '"","X","X","X"\r\n"X","X","","X"\r\n"X","X","X",""\r\n',
    "semicolons": "sep=;\n" + SPACED.replace(" ", ";").replace("X", "1").replace(".", "0"),
    "tsv": SPACED.replace(" ", "\t").replace(".", ""),
    "truth values": SPACED.replace(" ", ",").replace("X", "TRUE").replace(".", "FALSE"),
    "numpy.savetxt": SPACED.replace(".", "0.000e+00").replace("X", "1.000e+00"),
    "positions": "".join(f"{row},{col}\n" for row, col in CELLS),
    "named positions": "x y\n" + "".join(f"{col} {row}\n" for row, col in CELLS),
    "python list": str([tuple(cell) for cell in CELLS]),
    "json list": json.dumps(CELLS),
    "markdown": "Here is my board, **drawn**:\n\n```text\n" + CLEAN + "```\nThank you.\n",
    "notes": "".join(f"{row},{col},{'a corner, 2 sides' if row else ''}\n" for row, col in CELLS),
    "named notes": "what;y;x\n" + "".join(f"cell {col};{row};{col}\n" for row, col in CELLS),
    "indented json": json.dumps(CELLS, indent=2),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_board(form):
    assert tw.board(written(FORMS[form])) == tw.board(".XXX/XX.X/XXX.")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_tile(form):
    assert tw.tile(written(FORMS[form])) == tw.tile(".XXX/XX.X/XXX.")


@pytest.mark.parametrize("mark", "µßıςſǅİΣ")
def test_a_mark_may_be_a_letter_that_changing_case_does_not_restore(mark):
    board, tile = written(f"{mark * 3}\n" * 2), written(f"{mark * 2}\n", "tile.txt")
    assert tw.count(board) == tw.count(tw.board(board, cell=mark)) == tw.count("2x3", tile) == 3
    assert tw.count(written(f"optional: ?\n{mark}{mark}?\n{mark * 3}\n")) == 3


def test_sheets_and_arrays():
    book = openpyxl.Workbook()
    for row, col in CELLS:
        book.active.cell(row + 1, col + 1, 1)
    book.save("board.xlsx")
    np.save("board.npy", np.asfortranarray(tw.board(".XXX/XX.X/XXX.").mask))
    assert tw.board("board.xlsx") == tw.board("board.npy") == tw.board(".XXX/XX.X/XXX.")
    book.active["A1"] = "=1"
    book.save("board.xlsx")
    with pytest.raises(tw.InputError, match="cell A1 is not computed"):
        tw.board("board.xlsx")


def test_layers_and_standard_input():
    assert tw.board(written("XX\nXX\n//\n\nXX\nXX\n")) == tw.board("2x2x2")
    assert run("count -", b"XXX\r\nXXX").out == "3\n"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("XXX\nXOX\n", "line 2: both 'X' and 'O'"),
        ("AAB\nBBB\n", "line 1: both"),
        ("abc\nccc\n", "line 1: both"),
        ("XX\n\nXX\n", "line 2: an empty line"),
        ("...\n.#.\n", "line 2.*two ways"),
        ("3 4\nXXXX\nXXXX\n", "line 1: the size line says 3x4"),
        ("X X . X\nXXXX\n", "line 1.*spaced"),
        ("X X X X\nXXXX\nX X X X\nTotal: 12\n", "line 4"),
        ("0,1\n1,1\n1,0\n", "line 1.*grid.*positions"),
        ("0,2\n1,2\n0,2\n", "line 3.*twice"),
        ("X,XX\nX,X\n", "line 1: 'XX'"),
        (",about 1,1,1\n1,1,,1\n", "line 1: 'about 1'"),
        ("XX.X first row\nXXXX\n", "line 1"),
        ("row,col\n0,0\n0,n/a\n", "line 3.*not a position"),
        ("XX!\n", "line 1: '!'"),
        ("", "no picture"),
        ("//\n", "no picture"),
        ("XX\nXß\n", "line 2"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\x01", "not a readable PNG"),
        (b"GIF89a\x01\x00\x00\x00\x01", "not a text file"),
        (CLEAN.encode("utf-16-be"), "save it as UTF-8"),
        (b"PK\x03\x04broken", "not a readable xlsx"),
    ],
)
def test_what_is_ambiguous_is_refused_by_line(content, words):
    with pytest.raises(tw.InputError, match=words):
        tw.board(written(content))


def test_a_file_of_tiles():
    written("My pieces\n\nname: A:one-sided:2\nX.\nX.\nXX\n\n\n##\n##\nname: B:0-1\n\n#\n//\n#\n")
    found = problem_of("2x4x4", "input.txt").tiles.tiles
    assert [(own.name, own.turns, own.copies) for own in found] == [
        ("A", "one-sided", (2, 2)),
        ("XX/XX", None, (0, None)),
        ("B", None, (0, 1)),
    ]
    with pytest.raises(tw.InputError, match="line 1: the letter 'B'"):
        tw.tile(written("AAB\nABB\n"))
    with pytest.raises(tw.InputError, match="line 1: .* could be a setting"):
        tw.tile(written("Big piece:2\nXX\n"))


def test_a_huge_file_is_refused_unread():
    with open("huge.txt", "wb") as file:
        file.truncate(10**9)
    with pytest.raises(tw.LimitError, match="64 MB"):
        tw.board("huge.txt")


PIECES = [
    *'XxO.#*01 ,;\t\n\n\n\r()[]%-"█',
    "//",
    "cell: ",
    "name: ",
    ":2",
    "3 4",
    "row,col",
    "Title",
    "999999999",
    "{",
]


contents = st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@given(contents)
def test_fuzzed_files_raise_only_our_errors(content):
    path = written(content)
    for read in (tw.board, tw.tile, tw.load):
        try:
            read(path)
        except (tw.InputError, tw.LimitError) as error:
            assert "input.txt" in str(error) or "limit" in str(error)
    status, out, err = run("check input.txt")
    assert (out if status == 0 else err).startswith(
        ("valid", "check failed", "error", "error")[status]
    )


@pytest.mark.parametrize(
    "question",
    [
        "20x20 -t L4",
        "6x10 -t pentominoes:1",
        "3x3x3 -t soma",
        "3x4 -t L3 --wrap both",
        "1x4 -t X.X",
    ],
)
def test_printed_letters_pass_the_check(question):
    assert run(f"check - {question}", run(f"solve {question}").out.encode()).status == 0


def test_grids_from_other_solvers():
    numbers = b"-1  2  3  3\n 2  2  1  3\n 4  1  1 15\n 4  4 15 15\n"
    assert run("check - -t L3", numbers).out.startswith("valid: 5 pieces")
    assert run("check - -t L3", numbers.replace(b"-1", b" 0")).status == 0
    assert run("check - 4x4 -t L3", numbers).status == 1
    wrong = run("check - --draw", b"aab\nccc\n")
    assert (wrong.status, wrong.out) == (1, "aab\nccc\n")
    assert "piece b at 0,2" in wrong.err


def test_a_letter_whose_capital_is_two_letters_is_unlike_those():
    assert tw.board(written("SSß\nSSß\n"), colors="ß").area == 6
    with pytest.raises(tw.InputError, match="differ only in case"):
        tw.board(written("SSs\nSSs\n"), colors="s")
