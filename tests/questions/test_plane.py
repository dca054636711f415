"""The plane, surveys and growth, against published answers and against plain loops."""

import json
import math
import random
from collections import Counter
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_valid, problem_of, run, seeds
from problems import random_shape

import tilework as tw
from tilework.arithmetic.extrapolation import Limit, growth_rate, limit_in_width
from tilework.engines import plane as engine
from tilework.native import kernel
from tilework.questions.endless import growth, plane
from tilework.questions.tilings import blocks, survey

JEANDEL_RAO = ",".join(
    f"monomino@{marks}:fixed"
    for marks in (4212, 2202, 1113, 2123, 1333, 1013, "0010", 1320, 2021, 2141, 3321)
)
HARD = {"tiles": "monomino@0000,monomino@1111", "rules": ["meet:0/0", "meet:0/1"]}


def verdicts(name):
    outcome = run(f"plane -t {name} --each --json")
    assert outcome.status == 0
    entries = map(json.loads, outcome.out.splitlines())
    return Counter(entry["tiles_plane"] and "yes" or entry.get("heesch") for entry in entries)


def test_the_published_shapes():
    assert verdicts("8-ominoes") == {"yes": 343, 1: 19, 2: 1, None: 6}
    assert verdicts("6-hexes") == {"yes": 77, 1: 3, 2: 1, None: 1}
    assert verdicts("7-iamonds") == {"yes": 23, 1: 1}


def test_the_formula_agrees_with_the_search(monkeypatch):
    monkeypatch.setattr(engine, "_SEARCH_WORKS", [])
    assert verdicts("7-ominoes") == {"yes": 104, 1: 3, None: 1}


def test_the_rings_that_are_drawn_surround_the_first_piece():
    found = tw.plane("XXXXX/X...X")
    labels = np.pad(found.tiling.labels, 1, constant_values=-1)
    assert (found.tiles_plane, found.heesch, found.rings) == (False, 1, 1)
    for row, col in np.argwhere(labels == 0):
        assert (labels[row - 1 : row + 2, col - 1 : col + 2] >= 0).all()
    assert_valid(found.tiling)


@pytest.mark.parametrize("seed", seeds(20))
def test_wang_tiles_against_small_boards(seed):
    chance = random.Random(seed)
    words = {"".join(chance.choices("abc", k=4)) for _ in range(chance.randint(2, 7))}
    tiles = ",".join(f"monomino@{word}:fixed" for word in sorted(words))
    found = tw.plane(tiles)
    if found.tiles_plane:
        (a, b), (c, d) = found.shifts
        assert tw.solve("x".join([str(abs(a * d - b * c))] * 2), tiles, wrap="both")
    else:
        fits, too_large = (tw.count(f"{n}x{n}", tiles) for n in 2 * found.rings + np.array([1, 3]))
        assert fits and not too_large


def test_a_wrong_patch_is_caught():
    for tiles, pieces in (("domino", [(0, 0, 0), (0, 0, 0)]), ("monomino@abcd", [(0, 0, 0)])):
        shifts = ((1, 0), (0, 4 if tiles == "domino" else 1))
        with pytest.raises(tw.CheckFailed):
            plane.Plane(problem_of("NxN", tiles), engine.Finding(True, pieces, 0, 0, shifts))


def test_aperiodic_tiles_stay_undecided(monkeypatch):
    monkeypatch.setattr(plane, "_MOST_WORK", 2e7)
    outcome = run(f"plane -t {JEANDEL_RAO} --json")
    assert outcome.status == 3 and json.loads(outcome.out)["tiles_plane"] is None
    with tw.settings(timeout=0.5):
        assert tw.plane(JEANDEL_RAO).tiles_plane is None


def test_the_kernels_stay_in_bounds(monkeypatch):
    monkeypatch.setattr(kernel, "PLAIN", True)
    assert tw.plane("triamond").tiles_plane and tw.plane("L3@aabbaabb").tiles_plane is not None


def test_answers_are_drawn_and_have_a_status():
    assert (
        run("plane -t Y5 -o patch.svg").status == 0 and "polyline" in Path("patch.svg").read_text()
    )
    assert run("plane -t XXXXX/X...X -o rings.png").status == 1
    assert "<svg" in tw.plane("sphinx")._repr_svg_()
    assert "<svg" in tw.survey("MxN", "L3", to=5)._repr_svg_()


@pytest.mark.parametrize(
    "line",
    [
        "plane -t L3:2",
        "plane --wrap both",
        "plane --rule tatami",
        "plane -t monomino@aaaa --rule border:a",
        "plane -t tetracubes",
        "growth --rule fault-free",
        "growth -t 1x1x2",
        "plane -t 1x1x2",
        "growth --weight domino=-1",
        "survey 8x8",
        "survey 8x8 --each hole --to 4",
    ],
)
def test_what_has_no_meaning_is_refused(line):
    assert run(line).status == 2


def test_published_primes():
    assert tw.survey("MxN", "L3", to=12).primes == [(2, 3), (5, 9)]
    assert tw.survey("MxN", "L4", to=12).primes == [(2, 4), (3, 8)]
    data = json.loads(run("survey MxN -t Y5 --to 10 --json").out)
    assert data == {
        "tileable": [[5, 10], [10, 10]],
        "unknown": [],
        "primes": [[5, 10]],
        "smallest": [5, 10],
    }


@pytest.mark.parametrize("seed", seeds(8))
def test_a_survey_matches_a_loop_of_counts(seed):
    chance = random.Random(seed)
    turns = [None, "fixed", "one-sided"][seed % 3]
    tiles = [tw.tile(random_shape(chance, 2, n), turns=turns, name=f"t{n}") for n in (3, 4)]
    options = [{}, {"rules": "tatami"}, {"holes": [(1, 0)]}, {"wrap": "cols"}][seed % 4]
    found = tw.survey("MxN", tiles, to=6, **options)
    sizes = [(rows, cols) for rows in range(1 + ("holes" in options), 7) for cols in range(1, 7)]
    expected = {size for size in sizes if tw.count("x".join(map(str, size)), tiles, **options)}
    assert expected in (
        {*found.tileable},
        {*found.tileable, *(size[::-1] for size in found.tileable)},
    )


def test_the_holes_that_can_be_tiled():
    assert tw.survey("8x8", "I3", each="hole").tileable == [(2, 2), (2, 5), (5, 2), (5, 5)]
    assert len(tw.survey("5x5", "L3", each="hole").tileable) == 9


def test_what_is_not_known_in_time_is_marked(monkeypatch):
    monkeypatch.setattr(survey, "_FIRST_PATIENCE", 0.05)
    with tw.settings(timeout=1):
        found = tw.survey("MxN", "Y5", to=25)
    assert (22, 25) in found.unknown and (5, 10) in found.primes and "?" in str(found)


@pytest.mark.parametrize(
    ("options", "truth", "most_error"),
    [
        ({"tiles": "monomino,domino"}, 0.662798972833746, 1e-5),
        ({"tiles": "domino"}, 0.29156090403, 2e-3),
        ({"tiles": "domino", "weights": {"domino": "1/4"}}, 0.29156090403 - math.log(2), 2e-3),
        ({"tiles": "lozenge"}, 0.16153297, 0.02),
        ({"tiles": "I3"}, 0.158520, 0.07),
        ({"tiles": "O4"}, 0, 0.05),
        (HARD, 0.407495101260688, 1e-2),
        ({"tiles": "a=monomino,b=monomino", "rules": "apart:a"}, 0.407495101260688, 1e-2),
    ],
)
def test_the_error_and_the_bounds_cover_the_truth(options, truth, most_error, monkeypatch):
    monkeypatch.setattr(growth, "_MOST_WIDTH", 12)
    monkeypatch.setattr(growth, "_MOST_SIDE", 6)
    monkeypatch.setattr(growth, "_USUAL_SECONDS", 60)
    found = tw.growth(**options)
    assert found.lower <= truth <= found.upper and found.upper - found.lower < 0.35
    assert abs(found.log - Decimal(truth)) <= found.error <= most_error
    assert found.log.as_tuple().exponent == found.error.as_tuple().exponent


@pytest.mark.parametrize("side", range(2, 13))
@pytest.mark.parametrize("shape", ["1x{0}", "{0}x{0}"])
def test_no_estimate_falls_short_of_what_bands_prove(shape, side, monkeypatch):
    monkeypatch.setattr(growth, "_USUAL_SECONDS", 0.2)
    monkeypatch.setattr(growth, "_MOST_SECONDS", 0.3)
    tiles, rows = f"monomino,{shape.format(side)}", side if side < 6 or shape[0] == "{" else 1
    proved = math.log(tw.count(f"{rows}x{30 * side}", tiles)) / (rows * 30 * side)
    proved = max(proved, {"monomino,1x7": 0.227618}.get(tiles, 0))
    answer = tw.growth(tiles)
    assert proved <= (answer.upper if answer.log is None else answer.log + answer.error)
    assert (answer.log is None) == ("estimate:" not in str(answer))
    assert answer.log is None or side < 7


def test_a_period_with_too_few_widths_does_not_hide_an_estimate(monkeypatch):
    """Flat ends suit only widths 4 and 8. Second differences on rhombi of 15 give 0.55871."""
    monkeypatch.setattr(growth, "_MOST_WIDTH", 8)
    value, error = growth._estimate(problem_of("NxN", "trihexes"), 1000, 1000)
    assert abs(value - 0.55871) < error < 1e-3


def test_squares_settle_where_cylinders_do_not(monkeypatch):
    """T4's constant is that of the Tutte polynomial at (3, 3), by Korn and Pak."""
    monkeypatch.setattr(growth, "_MOST_WIDTH", 25)
    truth = math.log(math.gamma(1 / 4) / 2 / math.gamma(3 / 4)) / 4
    value, error = growth._by_squares(problem_of("NxN", "T4"), lambda: math.inf)
    assert abs(value - truth) <= error < 1e-3


@pytest.mark.parametrize("side", [1, 2, 3, 4, 6])
def test_each_block_bounds_a_known_growth(side):
    problem = problem_of("NxN", "monomino,1x2:fixed", weights={"monomino": 3})
    truth, known = math.log((3 + math.sqrt(13)) / 2), blocks.repeating(problem, 10)
    lowers = blocks.by_rectangles(problem, side), blocks.by_frame(known, problem, side)
    assert max(lowers) < truth < blocks.upper_bound(problem, side)


def test_limits_of_plain_sequences():
    rate = growth_rate([(7**n + 6**n + 5 * (-7) ** n // 9) * (n % 3 == 0) for n in range(90)])
    assert abs(rate.value - math.log(7)) <= rate.error + 1e-12 < 1e-4
    for power in (1, 2):
        limit = limit_in_width({w: Limit(1 + (1 + w % 2) / w**power, 0) for w in range(1, 21)})
        assert abs(limit.value - 1) <= limit.error < 0.1


def test_tiles_that_cannot_cover_the_plane_have_no_growth():
    assert run("growth -t XXX/X.X/XXX").status == 1
