"""Rules, optional cells and weights, alone and in mixtures."""

import json
import math
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from helpers import assert_valid, run, seeds
from pysat.formula import CNF
from pysat.solvers import Cadical195
from ruled import Mixture, as_cells
from scipy.stats import chisquare
from test_dimers import surface

import tilework as tw
from tilework.engines.sweep import choosing
from tilework.formats.export import cnf
from tilework.questions.arguments import problem_of
from tilework.questions.rule_checks import require_rules
from tilework.questions.sample import samples

PRIME = 10**9 + 7


@pytest.fixture
def engine(seed, request):
    for name in ((), ("no_plain_method", "diagrams_only"), ("lists_only",))[seed % 5 % 3]:
        request.getfixturevalue(name)


def mixture(seed, area=11):
    mix = Mixture(seed, area)
    try:
        problem_of(mix.board, mix.tiles, rules=mix.rules)
    except tw.InputError as error:  # a tile with a line of gaps, which fits nowhere
        assert "whole line of gaps" in str(error)
        mix.rules = [rule for rule in mix.rules if "fault" not in rule]
    return mix


@pytest.mark.parametrize("seed", seeds(140))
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


@pytest.mark.parametrize("seed", seeds(100))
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


def test_symmetries_keep_rules_weights_and_optional_cells():
    assert tw.count("4x4", up_to_symmetry=True, weights=lambda _: 1) == 9
    lying = {"1x2:fixed": 2}
    assert tw.count("2x2", up_to_symmetry=True, weights=lying) == 5
    assert (
        tw.count("2x2", up_to_symmetry=True, weights=lambda p: 1 + (p.cells == ((0, 0), (0, 1))))
        == 3
    )
    assert tw.count("2x2", "monomino,domino", up_to_symmetry=True, rules="apart:1x2:fixed") == 4
    assert tw.count("2x2", "monomino,domino", up_to_symmetry=True, rules="fault-free:rows") == 2
    assert tw.count("?X/XX", "monomino,domino", up_to_symmetry=True) == 6
    assert tw.count("2x2", "monomino,domino", up_to_symmetry=True, rules="apart:domino") == 2


@pytest.mark.parametrize("seed", seeds(80))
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
    if "uneven lines" not in problem_of(member("N"), tiles, rules=rules).traits:
        recurrence = tw.recurrence(member("N"), tiles, **options)
        assert [recurrence.term(n) for n in (*range(2, 10), 31)] == [*terms, far]
        huge = tw.count(member(10**18), tiles, mod=PRIME, **options)
        assert huge == recurrence.term(10**18, PRIME)


@pytest.mark.parametrize("seed", seeds(24))
def test_weighted_plans_match_the_reference_where_they_have_many_lanes(seed, request):
    request.getfixturevalue("diagrams_only" if seed % 4 else "lists_only")
    chance = random.Random(seed)
    board, tiles = (
        f"{chance.randint(9, 12)}x{chance.randint(8, 9)}",
        chance.choice(("monomino,domino", "domino,L3")),
    )
    weights = {"domino": chance.choice((3, PRIME - 1, Fraction(2, 7))), "1x2:fixed": 5}
    if seed % 3 == 0:
        weights = lambda placed: 1 + hash(placed.cells) % 4  # noqa: E731
    exact = tw.count(board, tiles, weights=weights, method="reference")
    assert tw.count(board, tiles, weights=weights, method="sweep") == exact
    assert (
        tw.count(board, tiles, weights=weights, method="sweep", mod=PRIME)
        == exact.numerator * pow(exact.denominator, -1, PRIME) % PRIME
    )


def test_halves_and_rings_take_weights(monkeypatch, no_plain_method):
    monkeypatch.setattr("tilework.methods.halving._HALVED_NANOSECONDS", 0)
    for line, method in (("7x8", "in halves"), ("7x5 --wrap rows", "round the ring")):
        line = (
            f"count {line} -t monomino,domino --weight 1x2:fixed=3 --weight monomino=2 --mod 1e9+7"
        )
        found = run(line + " -v")
        assert method in found.err
        assert found.out == run(line + " --method reference").out


@pytest.mark.parametrize("seed", seeds(60))
def test_weights_in_the_polynomial_methods(seed, monkeypatch):
    board, tiles = surface(seed, 26)
    choices = (1, 2, 5, Fraction(1, 3), 0) + ((-2,) if seed % 3 == 0 else ())

    def weights(placed):
        return choices[hash((placed.cells, seed)) % len(choices)]

    exact = tw.count(board, tiles, weights=weights, method="reference")
    assert tw.count(board, tiles, weights=weights, method="kasteleyn") == exact
    if exact and seed % 3:
        shares = tw.probabilities(board, tiles, weights=weights)
        monkeypatch.setattr("tilework.methods.conditions._NARROW", -1)
        assert tw.probabilities(board, tiles, weights=weights) == shares
        assert all(map(weights, tw.sample(board, tiles, weights=weights).placements))


@pytest.mark.parametrize(
    ("board", "tiles", "fixtures"),
    [
        ("aztec:2", "domino", ()),
        ("hexagon:2", "lozenge", ("never_swept",)),
        ("3x4", "domino", ("never_swept",)),
        (tw.board("3x3", grid="hex", holes=[(0, 0)]), "dihex", ("never_swept",)),
        (tw.board("2x3", wrap="both"), "domino", ("never_swept",)),
        ("2x3", "monomino,domino", ()),
        ("2x3", "monomino,domino", ("no_plain_method", "diagrams_only")),
        ("2x3", "monomino,domino", ("lists_only",)),
    ],
)
def test_samples_follow_the_weights(board, tiles, fixtures, request):
    def weights(placed):
        return (1, Fraction(3, 2), 3)[hash(placed.cells) % 3]

    every = {own: math.prod(map(weights, own.placements)) for own in tw.tilings(board, tiles)}
    for name in fixtures:
        request.getfixturevalue(name)
    seen = Counter(samples(problem_of(board, tiles, weights=weights), 400, 1))
    counts, shares = (
        [seen[tiling] for tiling in every],
        [own / sum(every.values()) for own in every.values()],
    )
    assert chisquare(counts, [400 * float(share) for share in shares]).pvalue > 0.001
    assert chisquare(counts).pvalue < 0.001


@pytest.mark.parametrize("digits", [62, 3])
def test_a_weighted_diamond_has_its_probabilities(digits, monkeypatch):
    monkeypatch.setattr("tilework.engines.dimer.renewal.DIGITS", digits)

    def weights(placed):
        return 1 + (placed.cells[0][0] // 2 + placed.cells[0][1]) % 3

    seen = Counter(
        p
        for own in samples(problem_of("aztec:4", "domino", weights=weights), 800, 2)
        for p in own.placements
    )
    shares = tw.probabilities("aztec:4", weights=weights)
    assert max(abs(seen[placed] / 800 - share) for placed, share in shares.items()) < 0.06


def test_counting_by_a_tile_keeps_no_digit_in_the_profile(monkeypatch):
    cheapest, tallies = choosing.cheapest, []

    def watched(schedules, *rest, **named):
        sweep = cheapest(schedules, *rest, **named)
        tallies.append(sweep.counters.tallies)
        return sweep

    monkeypatch.setattr(choosing, "cheapest", watched)
    found = tw.count_by("10x10", "monomino,domino", "monomino")
    assert tallies == [1]
    assert found[0] == tw.count("10x10") and sum(found) == tw.count("10x10", "monomino,domino")
    assert tw.count_by("10x10", "monomino,domino", "monomino", mod=7) == [n % 7 for n in found]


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


def test_a_whole_sum_is_an_int():
    assert (
        type(tw.count("1x2", "monomino,domino", weights={"monomino": "1/2", "domino": "3/4"}))
        is int
    )


def test_a_recurrence_in_fractions_runs_as_python():
    line = "2xN -t monomino,domino --weight monomino=2/3 --hole 0,1"
    names = {}
    exec(run(f"recurrence {line} --format python").out, names)
    terms = [Fraction(word) for word in run(f"sequence {line} --terms 9").out.split()]
    assert [names["tilings"](n) for n in range(9)] == terms
    assert names["tilings"](8, 101) == terms[8].numerator * pow(terms[8].denominator, -1, 101) % 101
    assert ", ".join(map(str, terms[:6])) in run(f"recurrence {line}").out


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
        ("solve 4x4 -t L3 --hole 0,0 --rule tatami --depth 1", "--depth is for"),
    ],
)
def test_bad_input_is_named(line, words):
    outcome = run(line)
    assert outcome.status == 2
    assert words in outcome.err


def test_bad_python_weights_are_named():
    for weights, words in (
        ({"domino": 0.5}, "of domino"),
        (lambda _: None, "domino at 0,0"),
        (2, "mapping"),
    ):
        with pytest.raises(tw.InputError, match=words):
            tw.count("2x2", weights=weights)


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


def test_a_weighted_export_has_the_weighted_count():
    text = run("export 2x3 -t monomino,domino --weight monomino=1/2 --rule tatami --format cnf").out
    weights = {int(a): Fraction(b) for a, b in re.findall(r"c p weight (\S+) (\S+) 0", text)}
    with Cadical195(bootstrap_with=CNF(from_string=text).clauses) as solver:
        total = sum(math.prod(weights.get(n, 1) for n in model) for model in solver.enum_models())
    assert total == tw.count("2x3", "monomino,domino", weights={"monomino": "1/2"}, rules="tatami")


def test_rules_and_weights_are_part_of_a_checkpoints_identity():
    extras = [
        "",
        "--rule tatami",
        "--rule apart:monomino",
        "--weight domino=2",
        "--weight 1x2:fixed=2",
        "--optional 0,0",
    ]
    for extra in extras:
        line = f"count 9x8 -t monomino,domino --method sweep {extra}"
        assert run(line + " --checkpoint saved").out == run(line).out
