"""Weights, in every method that takes them."""

import math
import random
import re
from collections import Counter
from fractions import Fraction

import pytest
from helpers import problem_of, run, seeds
from problems import surface
from pysat.formula import CNF
from pysat.solvers import Cadical195
from scipy.stats import chisquare

import tilework as tw
from tilework.engines.sweep import choosing
from tilework.questions.tilings.sample import samples

PRIME = 10**9 + 7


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


@pytest.mark.parametrize("seed", seeds(8))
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
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    for line, method in (("7x8", "in halves"), ("7x5 --wrap rows", "round the ring")):
        line = (
            f"count {line} -t monomino,domino --weight 1x2:fixed=3 --weight monomino=2 --mod 1e9+7"
        )
        found = run(line + " -v")
        assert method in found.err
        assert found.out == run(line + " --method reference").out


@pytest.mark.parametrize("seed", seeds(20))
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


def test_bad_python_weights_are_named():
    for weights, words in (
        ({"domino": float("nan")}, "of domino"),
        (lambda _: None, "domino at 0,0"),
        (2, "mapping"),
    ):
        with pytest.raises(tw.InputError, match=words):
            tw.count("2x2", weights=weights)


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
