"""A contest's input and answers."""

import pytest
from helpers import run


def test_a_contest_input_runs_unchanged():
    lines = b"2 10\r\n4 16\r\n\r\n4 50\r\n16 4\r\n0 0\r\n"
    assert run("count --batch -t mosaic --mod 1e6", lines).out == "25\n366318\n574777\n366318\n"
    assert run("count 3xN --batch --skip 1", b"3\n2\n0\n12\n-1\n").out == "3\n1\n2131\n"
    assert run("count --batch -t 1x2:fixed", b"1 2\n2 1\n3 4\n4 3").out == "1\n0\n1\n0\n"
    assert (
        run("count --batch --mod 1e9+7", b"8 1000000000000000000\n8 2\n8 8").out
        == "923818693\n34\n12988816\n"
    )
    assert "line 1: the size" in run("count --batch", b"2 2\n3 x\n").err


def test_a_batch_of_pictures():
    cases = b"3\n2 3\n...\n...\n3 3\n...\n.#.\n...\n1 3\n..#\n0 0\n"
    assert run("count --batch --skip 1 --cell .", cases).out == "3\n2\n1\n"
    assert run("pack --batch --skip 1 --cell . -t L3", cases).out.split() == ["6", "6", "0"]
    assert run("cheapest --batch --skip 1 --cell .", cases).out.split() == ["3", "4", "1"]
    solved = run("solve --batch --skip 1 --cell .", cases).out.strip().split("\n\n")
    assert [run("check -", own.encode()).status for own in solved] == [0, 0, 0]
    short = run("count --batch --cell .", b"3 3\n...\n...\n")
    assert short.status == 2 and "line 1" in short.err


@pytest.mark.parametrize(
    "line, answer, status",
    [
        ("2x3", "LRU\nLRD", 0),
        ("2x3", "<>^\n<>v", 0),
        ("2x3", "><v\n><^", 0),
        ("2x3", "LRU\nRLD", 1),
        ("2x3", "LRU\nLRU", 2),
        ("2x3", "<>^\n<>>", 1),
        ("3x3", "LRU\nLRD\nLR.", 1),
        ("3x3 --gaps", "LRU\nLRD\nLR.", 0),
        ("3x3 --gaps -t L3", "aa.\nabb\n..b", 0),
        ("3x3 --gaps -t L3", "aa.\n.bb\n..b", 1),
    ],
)
def test_answers_in_halves_and_with_gaps(line, answer, status):
    assert run(f"check - {line}", answer.encode()).status == status


def test_right_halves_are_read_as_halves():
    assert run("check - 2x2 --given aa/bb", b"LR\nLR")[::2] == (0, "")
