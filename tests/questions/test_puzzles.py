"""Given pieces, hints, challenges, and pictures for making puzzles."""

import itertools
import random
import re
from pathlib import Path
from xml.etree import ElementTree

import pypdf
import pytest
from helpers import run, seeds
from ruled import as_cells, mixture

import tilework as tw

TWELVE = "pentominoes:1"


def started(seed):
    """A mixture, some pieces of one or two of its tilings, and all its tilings."""
    mix, chance = mixture(seed, area=9), random.Random(seed)
    every = list(tw.tilings(mix.board, mix.tiles, rules=mix.rules))
    assert sorted(map(as_cells, every)) == sorted(map(as_cells, mix.tilings()[1]))
    given = []
    for tiling in chance.sample(every, min(2, len(every))):
        for placed in tiling.placements:
            is_free = not any(set(placed.cells) & set(own.cells) for own in given)
            used = sum(own.tile == placed.tile for own in given)
            if is_free and used != placed.tile.copies[1] and chance.random() < 0.5:
                given.append(placed)
    return mix, given, every


def containing(every, pieces):
    return [tiling for tiling in every if set(pieces) <= set(tiling.placements)]


@pytest.mark.parametrize("seed", seeds(30))
def test_answers_are_about_the_completions(seed, request):
    if seed % 2:
        request.getfixturevalue("lists_only" if seed % 4 == 1 else "no_plain_method")
    mix, given, every = started(seed)
    expected, options = containing(every, given), {"rules": mix.rules, "given": given}
    assert tw.count(mix.board, mix.tiles, **options) == len(expected)
    assert set(tw.tilings(mix.board, mix.tiles, **options)) == set(expected)
    if expected:
        assert tw.solve(mix.board, mix.tiles, **options) in expected
        assert tw.sample(mix.board, mix.tiles, seed=seed, **options) in expected
        least = min(len(tiling.placements) for tiling in expected)
        assert tw.cheapest(mix.board, mix.tiles, **options).value == least


@pytest.mark.parametrize("seed", seeds(30))
def test_hints_and_challenges_match_their_definitions(seed):
    mix, given, every = started(seed)
    if not every:
        with pytest.raises(tw.NoTiling):
            tw.challenge(mix.board, mix.tiles, rules=mix.rules)
        return
    start = set(tw.challenge(mix.board, mix.tiles, rules=mix.rules, seed=seed).placements)
    assert len(containing(every, start)) == 1
    assert all(len(containing(every, start - {piece})) > 1 for piece in start)
    if containing(every, given):
        more = set(tw.hint(mix.board, mix.tiles, rules=mix.rules, given=given).placements)
        assert more >= set(given) and containing(every, more)
        assert len(more) == len(given) + 1 or more in [set(own.placements) for own in every]
        return
    fewest = min(len(set(given) - set(tiling.placements)) for tiling in every)
    with pytest.raises(tw.NoTiling, match=f"take back {fewest} piece"):
        tw.hint(mix.board, mix.tiles, rules=mix.rules, given=given)


@pytest.mark.parametrize("trials", [400, 0])
def test_a_dead_end_names_the_fewest_pieces(trials, monkeypatch):
    monkeypatch.setattr("tilework.questions.tilings.puzzles._MAX_TRIALS", trials)
    outcome = run("hint 2x8 --given a.eeff../a..cc...")
    assert outcome.status == 1 and "take back 1 piece: c at 1,3" in outcome.err


@pytest.mark.parametrize(
    "problem",
    [
        f"6x10 -t {TWELVE}",
        "4x5 -t domino,L3",
        "2x2x3 -t domino",
        "hexagon:2",
        "3x4 --grid hex",
        "8x8",
    ],
)
def test_hints_lead_from_a_challenge_to_its_answer(problem):
    Path("now.txt").write_text(run(f"challenge {problem} --seed 1 --answer end.json").out)
    for _ in itertools.repeat(None, 40):
        assert run(f"count {problem} --given now.txt").out == "1\n"
        outcome = run(f"hint {problem} --given now.txt")
        if "complete the board" in outcome.err:
            break
        Path("now.txt").write_text(outcome.out)
    run(f"solve {problem} --given now.txt -o reached.json")
    assert tw.load("reached.json") == tw.load("end.json")


@pytest.mark.parametrize(
    "given, words",
    [
        ("aaa", "none of the tiles"),
        ("...aa", "not on the board"),
        ("aabb/cc", "2 at most"),
        ("missing.txt", "missing.txt"),
    ],
)
def test_bad_given_pieces_are_named(given, words):
    outcome = run(f"count 4x4 -t domino:2,monomino --given {given}")
    assert outcome.status == 2 and words in outcome.err


def test_symmetries_keep_the_given_pieces():
    assert tw.count("4x4", given="aa") == 18
    assert tw.count("4x4", given="aa", up_to_symmetry=True) == 18
    assert tw.count("2x6", given="..aa/..bb", up_to_symmetry=True) == 3
    assert tw.sequence("2xN", given="aa", terms=6) == [0, 0, 1, 1, 2, 3]
    assert tw.count("2x1e18", given="aa", mod=1009) == tw.count("2x999999999999999998", mod=1009)


def test_a_card_has_its_answer_on_a_second_sheet():
    assert run(f"challenge 5x12 -t {TWELVE} --seed 2 -o card.svg").status == 0
    card, answer = (ElementTree.parse(name) for name in ("card.svg", "card-answer.svg"))
    left = {text.text for text in card.iterfind(".//{*}text")}
    assert 6 <= len(left) < 12 and all(re.fullmatch("[A-Z]5", name) for name in left)
    assert not list(answer.iterfind(".//{*}text"))


def test_outlines_have_their_true_size():
    run(f"solve 3x20 -t {TWELVE} -o cut.svg --cell-size 12.5 --outlines")
    root = ElementTree.parse("cut.svg").getroot()
    units = float(root.get("viewBox").split()[2])
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(12.5 * units)
    assert 20 <= units < 22
    assert {own.get("fill", "none") for own in root.iter()} == {"none"}
    assert run("solve 2x2 -o cut.png --cell-size 10").status == 2


def test_solids_are_drawn_in_layers_and_in_the_round():
    run("solve 2x2x2 -t 2x2x2 -o box.svg")
    root = ElementTree.parse("box.svg")
    assert [own.text for own in root.iterfind(".//{*}text")] == ["layer 0", "layer 1"]
    faces = {own.get("fill") for own in root.iterfind(".//{*}path")} - {None, "none"}
    assert len(faces) == 3


def test_the_plainest_reason_comes_first():
    holes = [(0, 1), (1, 0), (0, 4), (1, 5), (3, 3), (4, 1), (5, 2)]
    with pytest.raises(tw.NoTiling, match=r"\(0,0\) and \(0,5\) are cut off .* 1 monomino"):
        tw.solve(tw.board("6x6", holes=holes), "monomino:1,domino:1,trominoes:1,tetrominoes:1")


def test_a_challenge_on_a_large_board_is_unique_and_spares_nothing():
    start = tw.challenge("12x9", "trominoes", seed=1)
    assert tw.count("12x9", "trominoes", given=start) == 1
    for spared in range(0, len(start.placements), 3):
        rest = [piece for n, piece in enumerate(start.placements) if n != spared]
        assert tw.count("12x9", "trominoes", given=rest) > 1


def test_a_booklet_is_numbered_from_the_easiest():
    outcome = run("challenge 4x6 -t trominoes -n 7 --seed 1 -o book.pdf")
    starts = outcome.out.strip().split("\n\n")
    assert len(set(starts)) == 7 and {tw.count("4x6", "trominoes", given=s) for s in starts} == {1}
    left = [start.count(".") // 3 for start in starts]
    pages = [page.extract_text() for page in pypdf.PdfReader("book.pdf").pages]
    assert left == sorted(left) and len(pages) == 9 and "Answer 7" in pages[-1]
    assert all(f"Challenge {n + 1}: place {left[n]}" in pages[n] for n in range(7))


def test_a_challenge_leaves_what_is_asked_for():
    start = tw.challenge("6x10", "pentominoes:1", seed=2, leave=3)
    assert len(start.placements) == 9 and tw.count("6x10", "pentominoes:1", given=start) == 1
    assert "the most was" in run("challenge 4x4 --leave 8").err
    assert run("challenge 4x4 --leave 9").status == 2
    assert "only 2 challenges" in run("challenge 2x2 -n 9 --leave 0").err
    run("challenge 4x4 --leave 3 -o card.svg")
    assert "<polyline" in Path("card.svg").read_text()
