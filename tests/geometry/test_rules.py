"""Rules, optional cells and weights, alone and in mixtures."""

import json
import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import assert_valid, problem_of, run, seeds
from pysat.formula import CNF
from pysat.solvers import Cadical195
from ruled import as_cells, mixture

import tilework as tw
from tilework.geometry.rules import require_rules
from tilework.geometry.traits import Trait
from tilework.render.export import cnf

PRIME = 10**9 + 7


@pytest.fixture
def engine(seed, request):
    for name in ((), ("no_plain_method", "diagrams_only"), ("lists_only",))[seed % 5 % 3]:
        request.getfixturevalue(name)


@pytest.mark.parametrize("seed", seeds(36))
def test_mixtures_match_their_definitions(seed, engine):
    mix = mixture(seed)
    (_, expected), problem, rules = mix.tilings(), (mix.board, mix.tiles), {"rules": mix.rules}
    weighted = rules | {"weights": mix.valuing(mix.weights)}
    total = sum(map(mix.weight, expected))
    assert (
        tw.count(*problem, **rules) == tw.count(*problem, method="search", **rules) == len(expected)
    )
    assert tw.count(*problem, **weighted) == total
    modulus = (PRIME, 35, 2**89 - 1)[seed % 3]
    assert (
        tw.count(*problem, mod=modulus, **weighted) * total.denominator - total.numerator
    ) % modulus == 0
    split = Counter()
    for tiling in expected:
        split[sum(piece.tile == 0 for piece in tiling)] += mix.weight(tiling)
    assert +Counter(dict(enumerate(tw.count_by(*problem, "t0", **weighted)))) == +split
    if not expected:
        with pytest.raises(tw.NoTiling):
            tw.solve(*problem, **rules)
    elif len(expected) < 400:
        known = sorted(map(as_cells, expected))
        assert sorted(map(as_cells, tw.tilings(*problem, **rules))) == known
        assert as_cells(tw.solve(*problem, **rules)) in known
    if not total:
        with pytest.raises(tw.NoTiling):
            tw.sample(*problem, **weighted)
    elif len(expected) < 400:
        assert as_cells(tw.sample(*problem, seed=seed, **weighted)) in [
            as_cells(own) for own in expected if mix.weight(own)
        ]
        shares, wanted = Counter(), Counter()
        for placed, share in tw.probabilities(*problem, **weighted).items():
            shares[placed.tile.name, placed.cells] += share * total
        for tiling in expected:
            wanted.update(dict.fromkeys(as_cells(tiling), mix.weight(tiling)))
        assert +shares == +wanted


@pytest.mark.parametrize("seed", seeds(24))
def test_check_export_and_symmetry_honour_the_rules(seed, engine):
    mix = mixture(seed, area=8)
    (every, expected), problem = mix.tilings(), problem_of(mix.board, mix.tiles, rules=mix.rules)
    if len(every) > 300:
        assert tw.count(mix.board, mix.tiles) == len(every)
        return
    passing = []
    for tiling in tw.tilings(mix.board, mix.tiles):
        try:
            require_rules(tiling, problem.rules)
            passing.append(as_cells(tiling))
        except tw.CheckFailed:
            pass
    assert sorted(passing) == sorted(map(as_cells, expected))
    with Cadical195(bootstrap_with=CNF(from_string=cnf(problem)).clauses) as solver:
        assert len(list(solver.enum_models())) == len(expected)
    classes = list(tw.tilings(mix.board, mix.tiles, rules=mix.rules, up_to_symmetry=True))
    assert tw.count(mix.board, mix.tiles, rules=mix.rules, up_to_symmetry=True) == len(classes)
    same = dict.fromkeys((tile.name for tile in mix.tiles), Fraction(2, 3))
    total = tw.count(mix.board, mix.tiles, rules=mix.rules, up_to_symmetry=True, weights=same)
    assert total == sum(Fraction(2, 3) ** len(tiling.placements) for tiling in classes)


def test_a_list_does_not_carry_one_slices_moves_on_to_the_next(lists_only):
    strip, tiles = tw.board("Nx1", optional=[(1, 0)]), "t=domino,t=I3"
    assert tw.sequence(strip, tiles, terms=5, start=2, rules="apart:t") == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("seed", seeds(26))
def test_strips_and_long_boards_match_their_members(seed, engine, monkeypatch):
    chance = random.Random(seed)
    grid, width, across = (
        chance.choice(("square", "square", "triangle", "hex")),
        chance.randint(1, 3),
        seed % 2,
    )
    tiles = (
        ["t0=monomino", "t1=domino"]
        if grid != "square" or seed % 3
        else ["t0=domino", "t1=L3", "t0=I3"]
    )
    width = min(width, 2) if grid != "square" else width
    rules = chance.sample(
        ["tatami", "apart:t0", "apart:t1", "fault-free:rows", "fault-free:cols"],
        chance.randint(0, 2),
    )
    weights = {"t0": chance.choice((1, 2, -1, Fraction(1, 2))), "t1": chance.choice((1, 1, 3))}
    second = (0, 2 if grid == "hex" else 1) if across else (1, 1 if grid != "square" else 0)
    marks = {"holes": [(0, 0)][: seed % 4 == 0], "optional": [second][: seed % 3 == 0]}
    wrap = ("cols", "rows")[across] if seed % 7 < 2 else None

    def member(n):
        return tw.board(f"{width}x{n}" if across else f"{n}x{width}", grid=grid, wrap=wrap, **marks)

    options = {"rules": rules, "weights": weights}
    terms = [tw.count(member(n), tiles, method="reference", **options) for n in range(2, 10)]
    assert tw.sequence(member("N"), tiles, terms=8, start=2, **options) == terms
    far = tw.count(member(31), tiles, method="reference", **options)
    monkeypatch.setattr("tilework.geometry.orders._SHORT_BOARD", 10)
    assert tw.count(member(31), tiles, method="sweep", **options) == far
    if Trait.UNEVEN_LINES not in problem_of(member("N"), tiles, rules=rules).traits:
        recurrence = tw.recurrence(member("N"), tiles, **options)
        assert [recurrence.term(n) for n in (*range(2, 10), 31)] == [*terms, far]
        huge = tw.count(member(10**18), tiles, mod=PRIME, **options)
        assert huge == recurrence.term(10**18, PRIME)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("count XX?/XX? -t L3:1,domino:1", "4"),
        ("count 2x3 --optional 0,2 --optional 1,2 -t L3:1,domino:1", "4"),
        ("count A?A/VAV", "2"),
        ("count ?.?/.X. -t dihex", "2"),
        ("count ??/??", "7"),
        ("count 3x8 -t 1x2:fixed,1x3:fixed --rule tatami", "4"),
        ("count 8x8 --rule fault-free --verify", "25506"),
        ("count 2x3 -t monomino,domino --weight monomino=2 --verify", "223"),
        ("count 1x3 -t monomino,domino --weight monomino=1/2", "9/8"),
        ("count 1x3 -t monomino,domino --weight monomino=0.5 --mod 7", "2"),
        ("count 2x3 -t trominoes --weight trominoes=2 --weight I3=5", "33"),
        (
            "sequence 1xN -t monomino,domino --weight domino=1/3 --terms 4 --start 0 --verify",
            "1\n1\n4/3\n5/3",
        ),
    ],
)
def test_known_answers(line, answer):
    assert run(line)[:2] == (0, answer + "\n")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("count 4x4 --rule tatamy", "unknown rule 'tatamy'"),
        ("count 4x4 --rule apart", "unknown rule 'apart'"),
        ("count 4x4 --rule fault-free:layers", "unknown rule 'fault-free:layers'"),
        ("count 4x4 --rule apart:red", "keep apart 'red'"),
        ("count 4x4 --rule apart:L3", "keep apart L3: it is not among"),
        ("count 4x4 -t X.X --rule fault-free", "whole line of gaps"),
        ("count 4x4 --weight domino", "TILE=NUMBER"),
        ("count 4x4 --weight domino=two", "the weight of domino"),
        ("count 4x4 --weight domino=1/0", "the weight of domino"),
        ("count 4x4 --weight L3=2", "weight to L3"),
        ("count 4x4 --weight domino=2 --weight domino=3", "two weights"),
        ("count 4x4 --weight domino=2 --weight 1x2=3", "two weights"),
        ("count 4x4 --weight domino=1/2 --mod 10", "no value modulo 10"),
        ("count 4x4 --weight domino=2 --method search", "search cannot be combined with weights"),
        ("count 4x4 --rule tatami --method kasteleyn", "kasteleyn cannot be combined with rules"),
        ("sample 4x4 --weight domino=-1", "negative"),
        ("count 4x4 --optional 4,0", "optional cell 4,0 is outside"),
        ("count 4x4 --optional 0,0 --hole 0,0", "optional cell 0,0 is not a cell"),
        ("export 4x4 --weight domino=2", "DLX text cannot be combined with weights"),
        ("recurrence 3xN --rule tatami --coupled", "cannot be combined with rules"),
        ("recurrence 3xN -t dihex --rule fault-free", "askew"),
        ("solve 4x4 -t L3 --hole 0,0 --rule tatami --depth 1", "leave out --depth"),
    ],
)
def test_bad_input_is_named(line, words):
    outcome = run(line)
    assert outcome.status == 2
    assert words in outcome.err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("solve 6x6 --rule fault-free --rule tatami", "each has a line that cuts no piece;"),
        ("solve 7x10 --rule tatami", "four pieces that meet"),
        ("solve 2x2 -t red=monomino --rule apart:red", "two pieces of red"),
        ("solve 4x4 --hole 0,0 --hole 3,3 --rule tatami", "chessboard"),
        ("solve 3x3 --optional 0,1", "chessboard"),
        ("sample 1x2 --weight domino=0", "weighs 0"),
    ],
)
def test_failures_are_explained_in_their_terms(line, words):
    outcome = run(line)
    assert outcome.status == 1
    assert words in outcome.err


def test_check_and_saved_files():
    assert "against the rule tatami" in run("check - --rule tatami", b"aabb\nccdd\n").err
    assert "before column 2" in run("check - --rule fault-free:cols", b"aabb\nccdd\n").err
    assert "of weight 1/16" in run("check - --weight domino=1/2", b"aabb\nccdd\n").out
    assert run("check - XX?", b"aa.\n").status == 0
    assert run("check - XXX", b"aa.\n").status == 1
    Path("board.txt").write_text("XX?\nXX?\n")
    tiling = tw.solve("board.txt", "L3:1,domino:1")
    assert (tiling.labels == -1).sum() == str(tiling).count(".") == 1
    assert_valid(tiling)
    for name in ("a.json", "a.svg", "a.png"):
        tiling.save(name)
    assert tw.load("a.json") == tiling and json.loads(Path("a.json").read_text())["version"] == 2
    assert run("check a.json --rule fault-free:rows").status == 0
