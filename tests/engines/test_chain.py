"""Samples and frequencies by the Markov chain, against the exact ones."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_valid, problem_of, run, seeds, written
from PIL import Image
from scipy.stats import chisquare

import tilework as tw
from tilework.engines.chain import mixing, walker
from tilework.methods import chains, table
from tilework.methods.candidate import Ask
from tilework.methods.solving import solution
from tilework.native import kernel
from tilework.questions.tilings import sample

HARD = "monomino@0000,monomino@1111"
CASES = [
    ("6x6", "trominoes", {}),
    (
        "5x6",
        "monomino,domino,O4",
        {"holes": [(1, 1), (3, 4)], "weights": {"O4": 3, "monomino": "1/2"}},
    ),
    ("5x5", "monomino,domino:4,O4:1-2", {}),
    ("4x5", "monomino,domino", {"wrap": "both", "rules": "apart:domino"}),
    ("hexagon:2", "lozenge,triamond", {}),
    ("4x4", "monomino,dihex", {"wrap": "rows"}),
    ("2x3x3", "monomino,L3", {}),
    ("5x5", HARD, {"rules": ["meet:0/0", "meet:0/1"], "given": ". A@1111/"}),
    ("rrXb/rXXb/XXbb", "rb,rr,monomino", {"colors": "rb"}),
    ("5x6", "monomino,domino,O4", {"rules": "tatami"}),
]


@pytest.fixture(autouse=True)
def never_exact(monkeypatch):
    for name in ("APPROX_HEATMAP", "APPROX_SAMPLE"):
        monkeypatch.setattr(
            table, name, [row for row in getattr(table, name) if row.name == "chain"]
        )
    monkeypatch.setattr(chains, "_STRETCH_WORK", 2e8)
    monkeypatch.setattr(mixing, "_MOST_SWEEPS", 1024)


@pytest.mark.parametrize(("board", "tiles", "options"), CASES)
def test_frequencies_agree_within_their_errors(board, tiles, options):
    exact = tw.probabilities(board, tiles, **options)
    found = tw.probabilities(board, tiles, approx=True, seed=1, **options)
    misses = np.array([abs(found[p] - exact[p]) / (found.errors[p] or 1) for p in exact], float)
    assert found.keys() == exact.keys() and 0 < max(found.errors.values()) < 0.25
    assert misses.max() < 1.5 and (misses > 1).sum() <= 1 + len(misses) // 100, "it misses"


def test_a_planted_bias_fails_that(monkeypatch):
    reweigh = walker.Terrain.reweigh
    monkeypatch.setattr(
        walker.Terrain,
        "reweigh",
        lambda terrain, more=0.0: reweigh(terrain, more + 0.5 * (terrain.layout.kinds == 1)),
    )
    with pytest.raises(AssertionError, match="misses"):
        test_frequencies_agree_within_their_errors(*CASES[0])


@pytest.mark.parametrize("tiles", ["domino,L3", "monomino:2,domino,L3:0-2"])
def test_samples_are_uniform(tiles):
    every = list(tw.tilings("2x5", tiles))
    seen = Counter(sample.samples(problem_of("2x5", tiles), 12 * len(every), 1, approx=True))
    assert seen.keys() == set(every) and chisquare(list(seen.values())).pvalue > 0.001


def test_the_density_of_dominoes_among_monominoes():
    labels = tw.sample("200x200", "monomino,domino", wrap="both", approx=True, seed=1).labels
    assert (np.bincount(labels.ravel())[labels] == 2).mean() == pytest.approx(0.638, abs=0.008)


def test_a_seed_repeats_on_any_number_of_threads():
    with tw.settings(threads=1):
        first = tw.sample("20x20", "1x1,1x2:20%,2x2:40%", approx=True, seed=5)
    assert tw.sample("20x20", "1x1,1x2:20%,2x2:40%", approx=True, seed=5) == first
    sizes = Counter(len(placed.cells) for placed in first.placements)
    assert (sizes[2], sizes[4]) == (40, 40)
    assert_valid(first)


@pytest.mark.parametrize(
    "line",
    [
        "40x40 -t O4 --wrap both",
        "64x64 --wrap both",
        "1x600 -t 1x2,1x2:0- --wrap cols",
        "30x30 -t I5:fixed,1x2:fixed:450",
        "13x15 -t L5",
        "6x20 -t XXXXX/X....,N5",
        "12x12 -t L3 --hole 2,5 --hole 2,6 --hole 2,7",
        "8x8 --rule fault-free",
        "10x10 -t monomino,domino --rule tatami",
        "7x19 -t I5,monomino --weight monomino=1/1000",
    ],
)
def test_what_cannot_be_trusted_is_refused(line):
    outcome = run(f"sample {line} --approx --seed 1")
    assert (outcome.status, outcome.out) == (3, "") and "`solve` with --seed" in outcome.err


@pytest.mark.parametrize("seed", seeds(12))
def test_random_boards_with_holes_and_seams(seed):
    chance = random.Random(seed)
    mask = np.ones((chance.randint(4, 6), chance.randint(8, 12)), bool)
    top, left = chance.randint(1, 2), chance.randint(1, 4)
    mask[top : top + chance.randint(0, 2), left : left + chance.randint(1, 4)] = False
    board = tw.board(mask, wrap=chance.choice((None, None, "rows")))
    tiles = chance.sample(["domino", "L3", "I3", "O4", "T4", "L5"], 2) + ["monomino"] * (
        seed % 3 > 0
    )
    try:
        approximate = tw.probabilities(board, tiles, approx=True, seed=seed)
    except (tw.LimitError, tw.NoTiling):
        assert "monomino" not in tiles
        return
    exact = tw.probabilities(board, tiles)
    assert np.mean([abs(approximate[p] - exact[p]) > approximate.errors[p] for p in exact]) <= 0.01


def test_without_grounds_the_exact_route_is_taken(monkeypatch):
    monkeypatch.setattr(table, "APPROX_HEATMAP", [*table.APPROX_HEATMAP, *table.HEATMAP])
    mask = np.ones((16, 16), bool)
    mask[2:9, 4:11] = False
    chances = tw.probabilities(mask, "L3", approx=True, seed=1)
    (piece,) = (piece for piece in chances if piece.cells == ((0, 4), (0, 5), (1, 5)))
    assert round(float(chances[piece]), 4) == 0.1711 and not chances.errors[piece]


@pytest.mark.parametrize(
    "board, tiles", [("16x16", "domino"), ("10x15", "L5"), ("12x12", "1x1,1x2:20%,2x2:40%")]
)
def test_a_seed_shuffles_what_solve_finds(board, tiles):
    first, again, other = (tw.solve(board, tiles, seed=seed) for seed in (1, 1, 2))
    assert first == again and len({first, other, tw.solve(board, tiles)}) == 3
    assert_valid(first)
    assert tw.solve("8x8", "O4", seed=1) == tw.solve("8x8", "O4")


def test_each_kind_of_sample_says_what_it_is():
    assert "approximate" in run("sample 20x20 -t tetrominoes --approx").err
    assert "--approx" in run("sample 24x24 -t 1x1,1x2,1x3,2x2,2x3,3x3").err
    entry = json.loads(run("heatmap 3x4 --approx --json").out)["placements"][0]
    assert abs(float(entry["probability"]) - 7 / 11) < float(entry["error"])
    assert "to within" in run("heatmap 3x4 --approx").out
    assert run("sample 4x5 -t T4 --approx").status == 1


@pytest.mark.parametrize("seed", seeds(3))
def test_the_kernel_stays_in_bounds(seed, monkeypatch):
    problem = problem_of(
        "2x3", f"{HARD}:2", rules=["meet:0/0", "meet:0/1"], wrap=[None, "both", "rows"][seed % 3]
    )
    monkeypatch.setattr(kernel, "PLAIN", True)
    monkeypatch.setattr(walker, "_PILOT_WORK", 1)
    monkeypatch.setattr(chains, "_MORE_SIDES", 1)
    assert_valid(chains.one_tiling(Ask(problem, known=solution(problem.without_limits()))))


def test_solve_scatters_limited_tiles():
    tiling = tw.solve("40x40", "I4:80,O4:80,T4:80,L4:80,S4:80")
    assert_valid(tiling)
    rows = [placed.cells[0][0] for placed in tiling.placements if placed.tile.name == "S4"]
    assert 12 < np.mean(rows) < 28


@pytest.mark.parametrize("kind", ["csv", "npy"])
@pytest.mark.parametrize("board", ["XXX./XXXX/.XXX", "24x1", "2x2x2", "hexagon:2"])
def test_labels_are_saved_and_read_back(board, kind):
    assert run(f"solve {board} -o labels.{kind}").status == 0
    assert run(f"check labels.{kind} {board}").status == 0
    assert run(f"count {board} --given labels.{kind}").out == "1\n"


def test_a_heat_map_as_numbers_and_with_a_scale():
    for name in ("heat.csv", "heat.npy"):
        run(f"heatmap 2x3 -o {name}")
    panels = np.load("heat.npy")
    assert panels[0, 0].tolist() == [1 / 3, 2 / 3, 1 / 3]
    assert np.array_equal(np.loadtxt("heat.csv", delimiter=","), panels.reshape(4, 3))
    run("heatmap 4x300 -o heat.svg")
    assert "from 0% to 100%" in Path("heat.svg").read_text()


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "I;16"])
def test_a_png_is_a_board(mode):
    mask = np.array([[1, 1, 0], [1, 1, 1], [0, 0, 0]], bool)
    image = Image.fromarray(~mask * np.uint16(65535) if mode == "I;16" else ~mask).convert(mode)
    image.save("plan.png")
    assert np.array_equal(tw.board("plan.png", cell="black").mask, mask)
    assert np.array_equal(tw.board(Path("plan.png"), cell="white").mask, ~mask)
    assert "--cell black" in run("count plan.png").err


def test_pictures_that_are_clear_grey_or_broken():
    pixels = np.full((2, 3, 4), 200, np.uint8)
    pixels[..., 3] = [[255, 255, 0], [255, 255, 0]]
    Image.fromarray(pixels).save("clear.png")
    assert run("count clear.png").out == "2\n"
    Image.fromarray(np.array([[0, 128, 255]], np.uint8)).save("grey.png")
    assert "pixel at 0,1" in run("count grey.png --cell black").err
    written(Path("grey.png").read_bytes()[:45], "broken.png")
    for line in ("broken.png --cell black", "clear.png --cell X", "4x4 --cell black"):
        assert run(f"count {line}").status == 2


def test_a_share_is_the_nearest_number_of_copies():
    assert tw.count("3x5", "monomino,O4:40%") == tw.count("3x5", "monomino,O4:2")
    assert tw.count("3x5", ["monomino", tw.tile("domino", copies="12.5%")]) == 22
    for line in ("count 4x4 -t O4:101%", "sequence 4xN -t O4:50% --terms 3"):
        assert run(line).status == 2
