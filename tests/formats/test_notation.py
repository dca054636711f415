"""Numbers, boards and tiles as they are typed."""

import re

import numpy as np
import pytest
from helpers import problem_of
from hypothesis import given
from hypothesis import strategies as st

import tilework as tw
from tilework.arithmetic.digits import decimal
from tilework.numbers import read_integer


def tiles_of(notation, board="8x8"):
    return problem_of(board, notation).tiles


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            (own, 10**9 + 7)
            for own in ("10^9+7", "1e9+7", "1E9 + 7", "10**9+7", "1_000_000_007", "1,000,000,007")
        ),
        ("2^2^3", 256),
        ("119*2^23+1", 998244353),
        ("2.5e1", 25),
        ("1e23", 10**23),
        ("2^61-1", 2**61 - 1),
    ],
)
def test_numbers(text, value):
    assert read_integer(text, "it") == value


@pytest.mark.parametrize(
    "text", ["", "1.5", "1e-3", "1 2", "2^-1", "1__0", "abs(1)", "٣", "1+", 1e9, True, None]
)
def test_bad_numbers(text):
    with pytest.raises(tw.InputError):
        read_integer(text, "it")


@pytest.mark.parametrize(
    "text", ["9^9^9", "1e1000000", "10^99999*10^99999", "1" * 300_000], ids=len
)
def test_numbers_past_the_limit(text):
    with pytest.raises(tw.LimitError):
        read_integer(text, "it")


def test_long_numbers_print_and_parse_in_full():
    assert decimal(10**9000) == "1" + "0" * 9000
    assert read_integer("1" + "0" * 9000, "it") == 10**9000


def test_boards():
    assert {tw.board(own) for own in ("8x8", "8X8", "8×8", "8 x 8", "2^3x8")} == {tw.board("8x8")}
    assert tw.board("2^60x2^60", holes=["5,7"]).area == 2**120 - 1
    assert tw.board("aztec:2").mask.sum(axis=1).tolist() == [2, 4, 4, 2]
    assert tw.board("XX/X.//X./..", cell="X").shape == (2, 2, 2)
    assert tw.board("../..").area == 4
    assert tw.board("..#/...", cell=".").area == 5
    assert (
        tw.board({(0, 1), (1, 0), (1, 1)}) == tw.board(".X/XX") == tw.board("2x2", holes=[(0, 0)])
    )


def test_arrays_in_either_memory_order():
    mask = np.array([[1, 1, 0], [0, 1, 1]], dtype=bool)
    forms = (mask, np.asfortranarray(mask), mask.astype(int), mask[::-1][::-1], mask.tolist())
    assert {tw.board(own) for own in forms} == {tw.board("XX./.XX")}
    assert tw.tile(np.asfortranarray(mask)).cells == tw.tile("Z4").cells


def test_a_board_of_dots_and_walls_shows_both_readings():
    with pytest.raises(tw.InputError, match="5 cells marked '.'.*1 cell marked '#'"):
        tw.board("..#/...")
    with pytest.raises(tw.InputError, match="5 cells marked '.'.*1 cell marked 'X'"):
        tw.board("X../...")


@pytest.mark.parametrize(
    "word", [".../.X./...", "X.../..../...X", "XX./.../...", "...../.XXX./.XXX./.XXX./....."]
)
def test_typed_marks_that_look_like_holes_are_refused(word):
    with pytest.raises(tw.InputError, match="two ways"):
        tw.board(word)


def test_a_typed_figure_is_the_board_however_many_blanks_it_has(tmp_path):
    assert tw.count("...../..XXX/..XXX", "L3") == 2
    frame = ["X" * 8, *["X......X"] * 6, "X" * 8]
    assert tw.count("/".join(frame)) == 2
    (tmp_path / "maze.txt").write_text("\n".join(frame))
    with pytest.raises(tw.InputError, match="two ways"):
        tw.board(tmp_path / "maze.txt")


@pytest.mark.parametrize(
    ("name", "counts"),
    [("tetrominoes", (5, 7, 19)), ("pentominoes", (12, 18, 63)), ("hexominoes", (35, 60, 216))],
)
def test_the_catalogue(name, counts):
    assert (
        tuple(len(tiles_of(f"{name}:{own}").tiles) for own in ("free", "one-sided", "fixed"))
        == counts
    )


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Triominoes", "trominoes"),
        ("triomino", "trominoes"),
        ("tetraminos", "tetrominoes"),
        ("pentamino", "pentominoes"),
        ("dimer", "domino"),
        ("dominoes", "domino"),
        ("monomer", "monomino"),
        ("L-tromino", "L3"),
        ("y5", "Y5"),
    ],
)
def test_spellings(typed, meant):
    assert tiles_of(typed) == tiles_of(meant)


def test_merging():
    assert [tile.copies for tile in tiles_of("domino:2,1x2:0-3,XX:1").tiles] == [(3, 6)]
    assert len(tiles_of("pentominoes:1,X5:0").tiles) == 11
    assert len(tiles_of("L4,J4").tiles) == 1
    assert len(tiles_of("L4:one-sided:1,J4:one-sided:1").tiles) == 2
    assert len(tiles_of("pentominoes:one-sided:1", "3x4x5").tiles) == 12
    assert tw.tile("L4", turns="one-sided", copies=(2, None), name="a") == tw.tile(
        "a=L4:one-sided:2-"
    )


@pytest.mark.parametrize(
    ("tiles", "words"),
    [
        ("pentominoe5", "did you mean pentominoes"),
        ("L", "which one"),
        ("X", "which one"),
        ("domino,", "empty item"),
        ("..", "no cells"),
        ("0x3", "no cells"),
        ("L4:1,J4:1", ":one-sided"),
        ("L4,L4:fixed", "share only some"),
        ("domino:3-1", "backwards"),
        ("domino:1:2", "suffix"),
        ("2x2x2", "flat"),
        ("=domino", "label"),
        ("missing.txt", "no such file"),
        ([], "no tiles"),
        ([[1, 1]], "tilework.tile"),
    ],
)
def test_bad_tiles(tiles, words):
    with pytest.raises(tw.InputError, match=words):
        tiles_of(tiles)


def test_limits_on_tiles():
    for tiles in ("1000x1000", "1e18x1", ["heptominoes:fixed"] * 7, "domino:1e30"):
        with pytest.raises(tw.LimitError):
            tiles_of(tiles)


WORDS = [
    *"0123xXN^e+-*/:.,=# _",
    "aztec:",
    "10",
    "L4",
    "domino",
    ":fixed",
    ":free",
    "//",
    "é",
    "\0",
    "\n",
]


notations = st.text(max_size=20) | st.lists(st.sampled_from(WORDS), max_size=9).map("".join)


@given(
    notations.filter(lambda word: "-" not in word.replace("=", ",").replace(":", ",").split(","))
)
def test_fuzzed_notation_raises_only_our_errors(word):
    attempts = (
        lambda: tw.board(word),
        lambda: tw.board("4x4", holes=[word]),
        lambda: tw.board("4x4", wrap=word),
        lambda: tw.board("XX/X.", cell=word),
        lambda: tiles_of(word),
        lambda: tiles_of(word, "2x2x2"),
        lambda: tw.count("2x2", mod=word),
    )
    for attempt in attempts:
        try:
            attempt()
        except (tw.InputError, tw.LimitError) as error:
            assert not re.search(r"\{[a-z_]+\}|\n", str(error).replace(word, ""))
