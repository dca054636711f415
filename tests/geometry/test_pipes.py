"""The rules loop and path, against a walk along the edges that shares no code with them."""

import json
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from helpers import MODULI, Stopped, assert_valid, problem_of, run, seeds, written
from scipy.stats import chisquare

import tilework as tw
from tilework.geometry.lattice import GRIDS
from tilework.geometry.rules import stray_loops
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.questions.counts.count import Question, count

LOOP, PATH = {"rules": "loop"}, {"rules": "path"}
LARGER = ["XX@p00p00", "XX@0pp000", "X./XX@p0p00000", "XX/XX@p000000p", "X.X", "domino", "3x3"]
LARGER += ["XXX/X.X/XXX@p00000000000p000", "monomino@papa", "monomino@p_p_:0-2", "monomino"]


def walks(board, grid, ends):
    """The cells of each path between the ends, or with no ends of each loop, by their number."""
    board, lengths = tw.board(board, grid=grid), Counter()
    cells = set(map(tuple, np.argwhere(board.mask).tolist()))

    def extend(walk, goal, allowed):
        row, col = walk[-1]
        for near_row, near_col in GRIDS[grid].around((row, col + board.phase)):
            near = near_row, near_col - board.phase
            if near == goal and ends:
                lengths[len(walk) + 1] += 1
            elif near == goal and len(walk) > 2 and walk[1] < walk[-1]:
                lengths[len(walk)] += 1
            elif near in allowed and near not in walk:
                extend([*walk, near], goal, allowed)

    for first in ends[:1] or cells:
        extend([first], ends[1] if ends else first, {c for c in cells if ends or c > first})
    return lengths


def random_case(seed):
    """A board with holes, the cells at the ends if there are any, and the options."""
    chance = random.Random(seed)
    grid = chance.choice(["square", "square", "hex", "triangle"])
    rows, cols = chance.randint(2, 4), chance.randint(3, 4 if grid == "hex" else 5)
    size = f"{rows}x{cols}" if chance.random() < 0.5 else f"{cols}x{rows}"
    cells = list(map(tuple, np.argwhere(tw.board(size, grid=grid).mask).tolist()))
    holes = chance.sample(cells, chance.randint(0, 2))
    cells = [cell for cell in cells if cell not in holes]
    ends = chance.choice([[], [], [cells[0], cells[-1]], sorted(chance.sample(cells, 2))])
    named = "path:" + "/".join(f"{row},{col}" for row, col in ends)
    rule = "loop" if not ends else "path" if ends == [cells[0], cells[-1]] else named
    return tw.board(size, grid=grid, holes=holes), ends, {"grid": grid, "rules": [rule]}


@pytest.mark.parametrize("seed", seeds(30))
def test_counts_match_a_walk_along_the_edges(seed):
    board, ends, options = random_case(seed)
    lengths, modulus = walks(board, options["grid"], ends), MODULI[seed % len(MODULI)]
    by_blanks = [lengths[board.area - n] for n in range(board.area - min(lengths, default=99) + 1)]
    for method in ("reference", "sweep"):
        assert tw.count(board, "pipes", method=method, **options) == lengths[board.area]
        assert tw.count_by(board, "pipes,blank", "blank", method=method, **options) == by_blanks
    total = tw.count(board, "blank,pipes", method="sweep", mod=modulus, **options)
    assert total == lengths.total() % modulus


def mixture(seed):
    """With larger tiles, other marks, limits, weights, optional cells and other rules."""
    chance = random.Random(seed)
    tiles = ["pipes", *chance.sample(["blank", "blank:1-3", "red=blank"], chance.randint(0, 1))]
    tiles += chance.sample(LARGER, chance.randint(1, 2))
    cells = [(row, col) for row in range(4) for col in range(4)]
    hole, spare, *ends = chance.sample(cells, 4)
    path = "path:" + "/".join(f"{row},{col}" for row, col in ends)
    rules = [chance.choice(["loop", "loop", "path", path])]
    rules += chance.choice([[], [], [], ["apart:monomino@p0p0"], ["fault-free:rows"]])
    options = {"holes": [hole] * chance.randint(0, 1), "optional": [spare] * chance.randint(0, 1)}
    tiles = [tile for tile in tiles if tile != "X.X" or not rules[1:]]
    weights = {"monomino@pp00": chance.choice([1, 2, Fraction(1, 3)])}
    return chance.choice(["4x4", "4x5", "5x4"]), tiles, options | {"rules": rules}, weights


@pytest.mark.parametrize("seed", seeds(16))
def test_every_question_agrees_on_mixtures(seed, request):
    board, tiles, options, weights = mixture(seed)
    total = tw.count(board, tiles, method="reference", weights=weights, **options)
    assert tw.count(board, tiles, method="sweep", weights=weights, **options) == total
    if not total:
        for question in (tw.solve, tw.sample, tw.probabilities):
            with pytest.raises(tw.NoTiling):
                question(board, tiles, **options)
        return
    chances = tw.probabilities(board, tiles, weights=weights, **options)
    request.getfixturevalue("no_plain_method")
    assert tw.probabilities(board, tiles, weights=weights, **options) == chances
    assert_valid(tw.solve(board, tiles, **options))
    drawn = tw.sample(board, tiles, seed=seed, weights=weights, **options)
    assert_valid(drawn)
    given = drawn.placements[::2]
    completions = list(tw.tilings(board, tiles, given=given, **options))
    assert drawn in completions
    assert len(set(completions)) == tw.count(board, tiles, given=given, **options)


def test_lists_match_by_the_reference_and_by_sat():
    ask = Ask(problem_of("4x4", "pipes,blank", **LOOP))
    lists = [choose.answer(table.LIST, ask, name).value for name in ("reference", "sat")]
    ours, theirs = (sorted(sorted(moves[0].tolist()) for moves in one) for one in lists)
    assert (len(ours), ours) == (213, theirs)


def test_the_sweep_by_lists_takes_the_signs(lists_only):
    answer = count(Question(problem_of("7x7", "pipes,blank", **PATH), method="sweep"))
    assert (answer.total, "listing" in answer.method) == (575780564, True)


def test_samples_by_the_sweep_are_uniform(no_plain_method):
    every = set(tw.tilings("3x4", "pipes,blank", **LOOP))
    seen = Counter(tw.samples("3x4", "pipes,blank", n=20 * len(every), seed=1, **LOOP))
    assert set(seen) == every
    assert chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("12x12 -t pipes --rule loop", 1076226888605605706),
        ("10x10 -t pipes,blank --rule path", 41044208702632496804),
        ("triangle:9 --grid hex -t pipes --rule loop", 231924780),
        ("4x1e12 -t pipes --rule path:0,0/3,0 --mod 1e8", 15836928),
        ("3x1e9 -t pipes --rule path:0,0/2,999999999 --mod 1e9+7", pow(2, 10**9 - 2, 10**9 + 7)),
        ("1e9x3 -t pipes --rule path --mod 1e9+7", pow(2, 10**9 - 2, 10**9 + 7)),
        ("2x1e18 -t pipes,blank --rule loop", 10**18 * (10**18 - 1) // 2),
        ("0x3 -t pipes,blank --rule loop", 0),
        ("1x1 -t pipes --rule path", 0),
        ("4x4 -t blank --rule loop", 0),
    ],
)
def test_known_counts(line, expected):
    assert run(f"count {line}").out == f"{expected}\n"


@pytest.mark.parametrize("rule", ["loop", "path", "path:0,0/1,1"])
@pytest.mark.parametrize(
    ("strip", "options"),
    [
        ("3xN", {}),
        ("Nx4", {"holes": [(1, 2)]}),
        ("1xN", {}),
        ("2xN", {"holes": [(0, 2), (1, 2)]}),
        ("3xN", {"grid": "hex"}),
        ("Nx2", {"grid": "triangle"}),
        ("2xN", {"grid": "triangle", "optional": [(1, 3)]}),
    ],
)
def test_strips_match_their_boards(strip, options, rule):
    def alone(length):
        try:
            board = strip.replace("N", str(length))
            return tw.count(board, "pipes,blank", rules=rule, method="reference", **options)
        except tw.InputError:  # it is too short for a hole or an end
            return 0

    if "1,1" in rule and strip == "1xN":
        pytest.raises(tw.InputError, tw.recurrence, strip, "pipes", rules=rule)
        return
    expected = list(map(alone, range(9)))
    assert tw.sequence(strip, "pipes,blank", terms=9, rules=rule, **options) == expected
    if rule != "path" or strip != "2xN" or "grid" in options:
        law = tw.recurrence(strip, "pipes,blank", rules=rule, **options)
        assert list(map(law.term, range(9))) == expected


def test_a_count_resumes_from_its_checkpoint(transitions):
    line = "count 9x9 -t pipes,blank --rule path --mod 1e9+7 --checkpoint saved"
    transitions.stop_at = 5
    with pytest.raises(Stopped):
        run(line)
    transitions.stop_at, transitions.made = None, 0
    assert (run(line).out, transitions.made) == (f"{3266598486981642 % (10**9 + 7)}\n", 4)


def test_shards_give_the_same(monkeypatch, diagrams_only):
    monkeypatch.setattr("tilework.engines.sweep.offers.whole_room", lambda _: 100)
    with tw.settings(spill="shards"):
        answer = count(Question(problem_of("8x8", "pipes", **LOOP), 10**9, method="sweep"))
    assert (answer.total, "shards" in answer.method) == (4638576, True)


def test_verify_catches_wrong_signs(monkeypatch):
    line = "count 6x10 -t pipes --rule loop --verify"
    assert run(line).status == 0
    right = stray_loops._signed
    monkeypatch.setattr(stray_loops, "_signed", lambda *parts: right(*parts[:2], abs(parts[2])))
    assert (run(line).status, "VERIFICATION FAILED" in run(line).err) == (1, True)


def test_large_boards_are_solved_or_disproved():
    assert_valid(tw.solve("20x20", "pipes", **LOOP))
    assert len({tw.solve("10x10", "pipes", seed=seed, **LOOP) for seed in (1, 2, 1)}) == 2
    assert "221 and 220 cells" in run("solve 21x21 -t pipes --rule loop").err
    assert "not one loop" in run("solve XX..XX/XXXXXX/..XX.. -t pipes --rule loop").err


def test_hints_and_challenges_are_read_back():
    options = "6x6 -t pipes --rule loop"
    written(run(f"challenge {options} --seed 1").out, "start.txt")
    assert run(f"count {options} --given start.txt").out == "1\n"
    assert run(f"hint {options} --given start.txt -o next.json").status == 0
    assert run(f"count {options} --given next.json").out == "1\n"
    assert "take back 2 pieces" in run(f"hint {options} --given ┌┐/└┘").err
    rings = "/".join(["┌┐" * 3, "└┘" * 3] * 3)
    most = max(sum(map(str.__eq__, str(one), rings)) for one in tw.tilings("6x6", "pipes", **LOOP))
    assert f"take back {36 - most} pieces" in run(f"hint {options} --given {rings}").err


@pytest.mark.parametrize(
    ("picture", "options", "fault"),
    [
        ("┌┐/└┘", "--rule loop", ""),
        ("┌┐┌┐/└┘└┘", "--rule loop", "through 0,2 are a loop by themselves"),
        ("┌┐/└│", "--rule loop", "the pipe on 1,0 leads to no pipe on 1,1"),
        ("░░", "--rule loop", "there is no pipe"),
        ("╶┐/░╵", "--rule path", ""),
        ("╶╴/░░", "--rule path", "end at 0,0 and 0,1"),
        ("╷┌┐/╵└┘", "--rule path:0,0/1,0", "through 0,1 are a loop"),
        ("╶╴", "--rule loop", "marks that no tile has"),
    ],
)
def test_check_follows_the_pipes(picture, options, fault):
    outcome = run(f"check - -t pipes,blank {options}", picture.replace("/", "\n").encode())
    assert (outcome.status, fault in outcome.err) == (bool(fault), True)


def test_a_saved_path_keeps_its_rule():
    run("solve 4x4 -t pipes,blank --rule path:0,1/2,2 -o path.json")
    assert json.loads(Path("path.json").read_text())["rules"] == ["path:0,1/2,2"]
    assert tw.load("path.json").parts["end"] == 2
    assert tw.count("path.json") == tw.count("4x4", "pipes,blank", rules="path:0,1/2,2")


def test_a_loop_is_drawn_as_one_band():
    tw.solve("6x6", "pipes", **LOOP).save("loop.svg")
    assert Path("loop.svg").read_text().count("<polygon") == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("count 4x4 --wrap cols", "loop cannot be combined with wrapping"),
        ("count 4x4 --wrap klein", "loop cannot be combined with wrapping"),
        ("count 4x4 --up-to-symmetry", "the rule loop or path"),
        ("count 4x4 --method search", "the rule loop or path"),
        ("count 4x4 -t monomino@ppp0", "monomino@ppp0 has 3"),
        ("count 4x4 -t X.X@p000p000", "jumps"),
        ("count 4x4 --rule path", "end has 1"),
        ("count 4x4 -t blank=monomino,blank:2", "the tile with that label"),
        ("pack 4x4", "the rule loop or path"),
        ("cheapest 4x1e9", "the rule loop or path"),
        ("export 4x4", "the rule loop or path"),
        ("export 4x4 --format cnf", "the rule loop or path"),
        ("trace 2x2", "the rule loop or path"),
        ("recurrence 3xN --coupled", "the rule loop or path"),
        ("plane", "the rule loop or path"),
        ("growth", "the rule loop or path"),
    ],
)
def test_what_cannot_take_them_refuses_by_name(line, words):
    outcome = run(f"{line} -t pipes --rule loop")
    assert (outcome.status, words in outcome.err) == (2, True), outcome.err


@pytest.mark.parametrize(
    ("rule", "words"),
    [("path:0,0/9,9", "not on the board"), ("path:1,1/1,1", "both ends"), ("path:1", "unknown")],
)
def test_bad_ends_are_named(rule, words):
    with pytest.raises(tw.InputError, match=words):
        tw.count("4x4", "pipes", rules=rule)
