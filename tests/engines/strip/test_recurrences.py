"""Sequences, recurrences and transfer matrices."""

import io
import json
import re

import numpy as np
import pytest
import scipy.io
from helpers import MODULI, problem_of, run, seeds
from problems import random_strip

import tilework as tw
from tilework.engines.strip import recurrences
from tilework.errors import CheckFailed
from tilework.questions.lessons import equations
from tilework.render import formulas


@pytest.mark.parametrize("tuned", [False, True])
@pytest.mark.parametrize("seed", seeds(14))
def test_sequences_and_recurrences_match_direct_counts(seed, tuned, request):
    strip, tiles, direct = random_strip(seed)
    if tuned:
        request.getfixturevalue("no_plain_method")
    expected = [direct(length, method="reference") for length in range(9)]
    assert tw.sequence(strip, tiles, terms=9) == expected
    assert tw.sequence(strip, tiles, terms=3, start=2, step=2, mod=7) == [
        n % 7 for n in expected[4::2]
    ]
    found = tw.recurrence(strip, tiles)
    assert [found.term(length) for length in range(9)] == expected
    far = direct(150, method="sweep")
    assert found.term(150) == far
    for modulus in MODULI:
        assert (
            found.term(150, modulus)
            == direct(150, method="recurrence", mod=modulus)
            == far % modulus
        )
    pasted = {}
    exec(formulas.as_python(found), pasted)
    assert [pasted["tilings"](length) for length in range(9)] == expected
    assert pasted["tilings"](10**18, 97) == found.term("1e18", 97)


@pytest.mark.parametrize("seed", seeds(8))
def test_coupled_equations_and_matrix_give_the_counts(seed):
    strip, tiles, direct = random_strip(seed)
    system = equations.Strip(problem_of(strip, tiles), 10**4)
    found = equations.coupled(system)
    values = {(own.name, 0): own.at_zero for own in found.equations}

    def value(text, m):
        terms = re.findall(r"(\d+ )?(\w+)\([mN](-\d+)?\)", text)
        return sum(int(n or 1) * values.get((f, m + int(less or 0)), 0) for n, f, less in terms)

    for m in range(1, 8):
        values |= {(own.name, m): value(own.text.split("=")[1], m) for own in found.equations}
    assert [value(found.answer, n) for n in range(8)] == [direct(n) for n in range(8)]
    content = equations.matrix_market(system)
    matrix = scipy.io.mmread(io.BytesIO(content)).toarray()
    ends = np.array(re.findall(rb"start (\d+) end (\d)", content), int).reshape(-1, 2)
    assert ends[:, 0] @ np.linalg.matrix_power(matrix, 6 - system.system.head) @ ends[
        :, 1
    ] == direct(6)


def test_the_classic_pair():
    lines = run("recurrence 3xN --coupled").out
    assert "f(m) = f(m-2) + 2 g(m-1)" in lines
    assert "g(m) = f(m-1) + g(m-2)" in lines
    assert tw.sequence(tw.board("3xN", holes=[(0, 0)]), terms=6) == [0, 1, 0, 4, 0, 15]


def test_known_recurrences():
    assert tw.recurrence("2xN").signature == (1, 1)
    three = tw.recurrence("3xN")
    assert (three.step, three.signature, three.start, three.initial) == (2, (4, -1), 2, (1, 3))
    assert (three.numerator, three.denominator) == ((1, -1), (1, -4, 1))
    assert three.growth == pytest.approx((2 + 3**0.5) ** 0.5, rel=1e-13)
    assert len(tw.recurrence("8xN").signature) == 16
    assert len(tw.recurrence("5xN", "pentominoes").signature) == 324


def test_a_run_of_zeros_is_not_taken_for_the_law():
    found = tw.recurrence("5xN", "Y5")
    assert (found.step, found.term(10), found.term(40)) == (10, 10, tw.count("5x40", "Y5"))


def test_degenerate_strips():
    never = tw.recurrence("3xN", "O4")
    assert (never.step, never.signature, never.growth, never.numerator) == (0, (), 0, (1,))
    assert "no tiling" in str(never)
    assert tw.recurrence("2xN", "domino:3").term(3) == 3
    assert tw.recurrence("1xN", "monomino,domino:2").growth == 1
    assert tw.recurrence("0xN").term(5) == 1


def test_a_wrong_polynomial_is_never_accepted(monkeypatch, no_plain_method):
    lifted = recurrences.TransferMatrix._lifted
    monkeypatch.setattr(recurrences.TransferMatrix, "_lifted", lambda *own: [7, *lifted(*own)[1:]])
    with pytest.raises(CheckFailed):
        tw.recurrence("4xN")


def test_huge_lengths():
    for method in ("auto", "recurrence"):
        assert tw.count("8x10^18", mod="1e9+7", method=method) == 923818693
        assert tw.count("1x1e18", method=method) == 1
        with pytest.raises(tw.LimitError, match=r"9\.55e\+17 digits.*mod="):
            tw.count("8x10^18", method=method)
    assert tw.count("3x3x10^10000", mod=100000007) == 96972774  # Project Euler 324
    assert tw.count("8x100000") == tw.count("8x100000", method="recurrence")
    assert tw.count("1x1e18", "monomino,domino:1") == 10**18 - 1
    assert tw.recurrence(tw.board("3xN", holes=[(0, 0)])).term(10**18) == 0
    with pytest.raises(tw.LimitError, match="digits"):
        tw.count("16x1e18", "mosaic")


def test_holes_at_both_ends_of_a_huge_board():
    board = tw.board("2x1e18", holes=[(0, 0), (0, 10**18 - 1)])
    assert tw.count(board, mod=1000) == 1  # each hole forces a staircase, and here they meet
    assert tw.count(tw.board("2x1e18", holes=[(0, 0), (1, 10**18 - 1)])) == 0
    assert tw.count(tw.board("2x1000000000000000001", holes=[(0, 0), (1, 10**18)])) == 1


def test_rings():
    ring = tw.board("2xN", wrap="cols")
    assert tw.sequence(ring, terms=4, start=3) == [4, 9, 11, 20]  # OEIS A102080
    lucas = tw.recurrence("2xN").term(10**18, 10**6) + tw.recurrence("2xN").term(10**18 - 2, 10**6)
    assert tw.count(tw.board("2x1e18", wrap="cols"), mod=10**6) == (lucas + 2) % 10**6
    assert tw.recurrence(ring).term(10**18, 10**6) == (lucas + 2) % 10**6


def test_families_and_printed_forms():
    assert tw.sequence("NxN", terms=4, step=2) == [1, 2, 36, 6728]
    assert tw.sequence("aztec:N", terms=4) == [1, 2, 8, 64]
    assert tw.sequence("2xN", terms=3, start=3, up_to_symmetry=True) == [2, 4, 5]
    assert tw.sequence("4xN", "mosaic", terms=3, step=10**17, mod=9)[2] == tw.count(
        "4x2e17", "mosaic", mod=9
    )
    assert run("sequence 3xN --terms 2 --start 1 --step 2 --bfile").out == "1 3\n2 11\n"
    assert json.loads(run("recurrence 3xN --json").out)["signature"] == ["4", "-1"]
    assert r"\frac{1 - x}{1 - 4x + x^{2}}" in run("recurrence 3xN --format latex --coupled").out
