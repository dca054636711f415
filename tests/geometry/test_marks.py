"""Marks on edges, colours on cells and values, against an enumerator that compares them."""

import itertools
import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import marked
import numpy as np
import pytest
from helpers import SAMPLES, assert_valid, problem_of, run, seeds, written

import tilework as tw
from tilework.geometry.rules import edges
from tilework.methods import mark_proofs, optima
from tilework.methods.candidate import Ask
from tilework.questions.counts.count import Question, count
from tilework.questions.tilings.optimum import packing

HARD = {"tiles": "monomino@0000,monomino@1111", "rules": ["meet:0/0", "meet:0/1"]}
ICE = ",".join(f"monomino@{m}:fixed" for m in ("0000", "1111", "1010", "0101", "1001", "0110"))


@pytest.mark.parametrize("seed", seeds(60))
def test_counts_match_the_enumerator(seed):
    case = marked.random_case(seed)
    expected = sum(1 for _ in marked.tilings(case))
    problem = problem_of(case.board, case.tiles, **case.options)
    for method in ("reference", "sweep", "search")[: 3 if expected < 3000 else 2]:
        assert count(Question(problem, method=method)).total == expected
    if problem.tiles.edge_marks and expected:
        assert not mark_proofs.by_edges(Ask(problem)) and not mark_proofs.by_colours(Ask(problem))


def test_the_enumerator_catches_a_planted_fault(monkeypatch):
    conflicts = edges.Meet.conflicts
    monkeypatch.setattr(edges.Meet, "conflicts", lambda *given: conflicts(*given)[1:])
    with pytest.raises(AssertionError):
        for seed in range(9):
            test_counts_match_the_enumerator(seed)


@pytest.mark.parametrize("seed", seeds(24))
def test_every_question_takes_marks(seed):
    case = marked.random_case(seed, most=3000)
    question, options = (case.board, case.tiles), case.options
    every = list(marked.tilings(case))
    if not every:
        with pytest.raises(tw.NoTiling):
            tw.solve(*question, **options)
        return
    uses = Counter(sum(index == 0 for index, _ in tiling) for tiling in every)
    assert tw.count_by(*question, "t0", **options) == [uses[n] for n in range(max(uses) + 1)]
    weight = sum(3**n * times for n, times in uses.items())
    assert tw.count(*question, weights={"t0": 3}, **options) == weight
    assert len(set(itertools.islice(tw.tilings(*question, **options), 500))) == min(len(every), 500)
    tiling = tw.sample(*question, seed=seed, **options)
    assert_valid(tiling)
    assert tw.count(*question, given=tiling, **options) <= 1 + 99 * len(tiling.gaps)
    start = tw.challenge(*question, seed=seed, **options)
    assert tw.count(*question, given=start, **options) == 1
    if not case.wrap:  # where two pieces can have the same cells
        assert (
            tw.check(written(str(tiling)), *question, **options).labels.tolist()
            == tiling.labels.tolist()
        )
        assert tw.solve(*question, given=written(str(tiling)), **options).placements[:1]
    if len(every) < 100:
        assert tw.trace(*question, **options).count == len(every)


@pytest.mark.parametrize("seed", seeds(15))
def test_values_with_marks(seed):
    case = marked.random_case(seed, most=3000)
    board = problem_of(case.board, case.tiles, **case.options).board
    values = np.random.default_rng(seed).integers(-5, 9, board.shape)
    sums = Counter(
        sum(values[cell] for _, cells in tiling for cell in cells)
        for tiling in marked.tilings(case, gaps=True)
    )
    if not sums:
        with pytest.raises(tw.NoTiling):
            tw.pack(case.board, case.tiles, values=values, **case.options)
        return
    best = tw.pack(case.board, case.tiles, values=values, **case.options)
    assert (best.value, best.count()) == (max(sums), sums[max(sums)])
    assert values[best.tiling.labels >= 0].sum() == best.value


@pytest.mark.parametrize("seed", seeds(18))
def test_strips_end_as_boards_do(seed):
    case = marked.random_case(seed)
    options = case.options | {"holes": [], "optional": [], "wrap": "rows" * (seed % 5 == 0) or None}
    options["colors"] = "rb" if any(piece.colours.strip("_") for piece in case.pieces) else None
    width = 1 + (case.grid == "square")
    direct = [tw.count(f"{width}x{n}", case.tiles, **options) for n in range(7)]
    assert tw.sequence(f"{width}xN", case.tiles, terms=7, **options) == direct
    recurrence = tw.recurrence(f"{width}xN", case.tiles, **options)
    assert [recurrence.term(n) for n in range(7)] == direct
    far = tw.count(f"{width}x3000", case.tiles, mod=10**9 + 7, **options)
    assert far == recurrence.term(3000) % (10**9 + 7)


@pytest.mark.parametrize("seed", seeds(12))
def test_symmetry_tells_marked_tilings_apart(seed):
    case = marked.random_case(seed, most=3000)
    classes = tw.count(case.board, case.tiles, up_to_symmetry=True, **case.options)
    listed = tw.tilings(case.board, case.tiles, up_to_symmetry=True, **case.options)
    assert classes > 2000 or sum(1 for _ in listed) == classes


def test_known_counts():
    assert tw.count("7x7", **HARD) == 1280128950
    grids = (np.reshape(bits, (3, 3)) for bits in itertools.product((0, 1), repeat=9))
    apart = [g for g in grids if not (g[1:] & g[:-1]).any() and not (g.T[1:] & g.T[:-1]).any()]
    classes = {min(np.rot90(h, n).tobytes() for h in (g, g.T) for n in range(4)) for g in apart}
    assert tw.count("3x3", **HARD, up_to_symmetry=True) == len(classes)
    assert tw.count("9x9", ICE, rules="border:1/0/0/1") == 911835460
    assert tw.count("5x5", ICE, wrap="both") == 143224
    assert tw.count("1x1", ICE, wrap="both") == 4
    assert tw.count("rrb/rbb", "rb:1,rr:1,bb:1", colors="rb") == 3
    assert "verified by" in run(f"count 4x4 -t {ICE} --rule border:1/0/0/1 --verify").err


def test_marks_start_at_the_first_cell_and_turn_with_the_tile():
    pieces = {tiling.placements[0].edges for tiling in tw.tilings("2x1", "domino@abcdef")}
    assert pieces == {tuple("fabcde"), tuple("cdefab")}
    assert tw.count("1x1", "monomino@abcd") == 4 and tw.count("1x1", "monomino@abcd:free") == 8
    ring = tw.tile("XXX/X.X/XXX", edges="a" * 12 + "bbbb")
    assert tw.count("3x3", [ring, "monomino@bbbb"], rules="border:a") == 1


def test_checkpoints_tell_marks_apart():
    questions = [
        problem_of("2x2", tiles, rules=rules, colors=colors)
        for tiles, rules, colors in (
            ("monomino", (), None),
            ("monomino@aabb", (), None),
            ("monomino@abab", (), None),
            ("monomino@abab", "meet:a/b", None),
            ("monomino@abab", "border:a", None),
            ("r", (), "r"),
        )
    ]
    questions += [problem_of(board, "r", colors="rb") for board in ("rX/XX", "Xr/XX", "bX/XX")]
    assert len({problem.identity() for problem in questions}) == len(questions)


@pytest.mark.parametrize("seed", seeds(12))
def test_the_flow_matches_the_reference(seed):
    chance = random.Random(seed)
    tiles = "domino" + chance.choice(("", ":3", ":0-2", ":4-", ":2-5", ":9"))
    board = tw.board("3x5", holes=[(1, 1)], optional=[(0, 0), (2, 2), (0, 3)][: seed % 4])
    values = [[chance.randint(-9, 9) for _ in range(5)] for _ in range(3)]
    problem = packing(problem_of(board, tiles), values)
    if seed % 2:
        problem = replace(problem, gaps=False)
    found, expected = optima.by_flow(Ask(problem)), optima.by_reference(Ask(problem))
    assert getattr(found, "cost", None) == getattr(expected, "cost", None)
    assert type(found) is type(expected)


@pytest.mark.parametrize(
    "content",
    [
        "5 1 4\n2 7 0\n",
        "\ufeffScores\r\n5,1,4,\r\n2,7,0,\r\n",
        "5;1;4\n\n2;7.0;0",
        "5\t1\t4\n2\t7\t0",
        "% up to 1,000\n5.0,-1.0,4.0\n2.0,7.0,-3.0",
        "5.000e+00 -1.000e+03 4.000e+00\n2.000e+00 7.000e+00 -0.000e+00",
        '5,"-1,000,000",4\n2,7,"-1,200"',
    ],
)
def test_values_as_people_save_them(content):
    assert "sum of 9" in run(f"pack 2x3 -t domino:1 --values {written(content)}").err


@pytest.mark.parametrize("row", ["5 2.000 4", "5,-2.000,400", "5;2,000;4", '5,"2,000",4'])
def test_a_value_that_may_be_thousands_is_refused(row):
    values = written(f"2 7 0\n{row}")
    status, _, err = run(f"pack 2x3 -t domino:1 --values {values}")
    assert status == 2
    assert "line 2" in err
    assert "write 2;" in err
    assert "write 2000" in err


@pytest.mark.parametrize("content", ["5 1 4\n", "2 3\n5 1 4\n2 7 0", "5 1\n2 7", "5 1 4\n2 7 0.5"])
def test_values_of_another_shape_are_refused(content):
    assert run(f"pack 2x3 -t domino:1 --values {written(content)}").status == 2


def test_files_hold_marks_and_colours():
    written("colors: rgb\nMy board\nrgb\ngbr\n", "board.txt")
    written("Pieces\n\nrg\n\nname: B:1\ngb\n\nbr\n", "tiles.txt")
    assert (
        run("count board.txt -t tiles.txt").out
        == run("count rgb/gbr -t rg,gb:1,br --colors rgb").out
        == "3\n"
    )
    written("colours: rb\nrb\n", "own.txt")
    assert run("count rb/rb -t own.txt").out == "1\n"
    written(
        "edges: red green red blue\nX\n\nedges: red blue red green\nturns: fixed\nX\n", "edges.txt"
    )
    assert "share only some" in run("count 1x2 -t edges.txt").err
    written("edges: red green red blue\nX\n", "edges.txt")
    assert tw.count("1x2", Path("edges.txt")) == tw.count("1x2", "monomino@rgrb") == 6
    solved = run("solve 2x2 -t edges.txt").out
    assert "@red+green+red+blue" in solved
    assert run("check - 2x2 -t edges.txt", solved.encode()).status == 0
    written(run("tiles rb/.b@abcdefgh:2,monomino@aabb --colors rb").out, "again.txt")
    assert tw.count("3x3", "again.txt") == tw.count(
        "3x3", "rb/.b@abcdefgh:2,monomino@aabb", colors="rb"
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("count 2x2 -t L3@abc", "+  3  +"),
        ("count 2x2 -t monomino@abcd --rule meet:a/x", "+  1  +"),
        ("count 2x2 --rule border:a", "no tile has"),
        ("count 2x2 -t monomino@abcd --rule border:a/b", "give one"),
        ("count 2x2 -t monomino@abcd --rule border:a --rule border:b", "disagree"),
        ("count 2x2x2 -t monomino@abcd", "faces"),
        ("count 2x2 --colors rb", "no cell has"),
        ("count case.txt --colors r", "case"),
        ("count rbr/r.r --colors rb --grid triangle -t monomino", "falls apart"),
        ("count 1x2 -t monomino@aabb --given A./", "several marks"),
        ("count 1x2 -t monomino@aabb --given 'A@abab .'", "no tile has"),
    ],
)
def test_refusals(line, words):
    written("rR\nrr", "case.txt")
    outcome = run(line)
    assert outcome.status == 2 and words in outcome.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (
            "50x50 -t monomino@abab:fixed,monomino@abac:fixed --rule meet:b/c --rule border:a",
            "(b, c)",
        ),
        ("1x3 -t monomino@axay:fixed", "nothing can meet there"),
        ("3x3 -t monomino@aaaa:8,monomino@xxxa:1", "nothing can meet"),
        ("2x2 -t monomino@abbb:4 --rule border:a", "border needs 8 sides marked a"),
        ("rrr/rbb -t rb:3 --colors rb", "4 cells of the colour r"),
    ],
)
def test_a_failure_is_explained_by_the_marks(line, words):
    outcome = run(f"solve {line}")
    assert outcome.status == 1 and words in outcome.err


def test_a_saved_tiling_keeps_its_marks_and_is_checked_against_them():
    tiling = tw.solve("2x2", "monomino@0000:2,monomino@1111:2", rules=HARD["rules"])
    tiling.save("saved.json")
    assert tw.load("saved.json") == tiling
    data = json.loads(Path("saved.json").read_text())
    assert run("check -", json.dumps(data | {"rules": []}).encode()).status == 1
    assert tw.load(SAMPLES / "tiling-3.json").placements[0].edges


@pytest.mark.parametrize("kind", ["svg", "png", "tex"])
def test_every_picture_shows_the_marks(kind):
    pictures = set()
    for tile in ("monomino@abab:fixed", "monomino@abaa:fixed", "r", "b"):
        tw.solve("X/X", tile, colors="rb" if len(tile) == 1 else None).save(f"a.{kind}")
        pictures.add(Path(f"a.{kind}").read_bytes())
    assert len(pictures) == 4
