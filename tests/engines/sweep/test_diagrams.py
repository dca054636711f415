"""The sweep by diagrams, against the reference."""

import json
import math
import operator
import random

import numpy as np
import pytest
from helpers import MODULI, agrees, problem_of, run, seeds
from problems import random_problem, random_tiles

import tilework as tw
from tilework.engines.sweep.passes import Pass
from tilework.engines.sweep.plans import stretches
from tilework.engines.sweep.plans import sweep as diagram_sweep
from tilework.engines.sweep.sums import Logarithms
from tilework.geometry.orders import schedules
from tilework.methods.sweeps import best
from tilework.native import simd
from tilework.questions.tilings.optimum import packing


@pytest.mark.parametrize("seed", seeds(26))
def test_sweep_matches_reference(seed, diagrams_only):
    board, tiles = random_problem(seed, area=24)
    exact = tw.count(board, tiles, method="reference")
    modulus = random.Random(seed).choice((*MODULI, 2**31 - 1, 2**31, 2**60, 10**40))
    assert tw.count(board, tiles, method="sweep") == exact
    assert tw.count(board, tiles, method="sweep", mod=modulus) == exact % modulus


@pytest.mark.parametrize("seed", seeds(20))
def test_any_cut_into_stretches_is_right(seed, monkeypatch, diagrams_only, eager_threads):
    """Random stretches and splits, on threads, reach the parts that only large boards would."""
    chance = random.Random(seed)

    def cut_at_random(steps, diagrams, passes):
        ends = sorted({0, len(steps), *(chance.randrange(len(steps)) for _ in range(3))})
        cuts = []
        for first, last in zip(ends, ends[1:], strict=False):
            levels = stretches.all_keys(steps[first:last], [diagrams[first]])
            touched = set(stretches.all_keys(steps[first:last], []).tolist())
            flags = [key in touched for key in levels.tolist()]
            suffix = len(flags) - flags[::-1].index(True)
            window = prefix = chance.choice([at for at, flag in enumerate(flags) if flag])
            while prefix and not flags[prefix - 1]:
                prefix -= 1
            keys = [*levels.tolist(), stretches.LAST_KEY]
            active = np.concatenate([levels[:prefix], levels[window:suffix]])
            cuts.append(
                stretches.Stretch(first, last, keys[prefix], keys[window], keys[suffix], active)
            )
        return cuts

    monkeypatch.setattr(stretches, "cut_slice", cut_at_random)
    monkeypatch.setattr(diagram_sweep, "_KEPT_NODES", chance.choice((0, 10**6)))
    board, tiles = random_problem(seed, area=28)
    exact = tw.count(board, tiles, method="reference")
    with tw.settings(threads=3):
        assert tw.count(board, tiles, method="sweep") == exact
        assert tw.count(board, tiles, method="sweep", mod=10**20) == exact % 10**20


@pytest.mark.parametrize(
    ("board", "tiles", "modulus", "expected"),
    [
        ("3x4", "domino", None, 11),
        ("8x8", "domino", None, 12988816),
        ("2x90", "domino", None, 4660046610375530309),  # Fibonacci
        ("9x12", "trominoes", None, 20574308184277971),  # Project Euler 161
        ("2x10", "mosaic", 10**6, 25),  # POJ 3818
        ("4x16", "mosaic", 10**6, 366318),
        ("4x50", "mosaic", 10**6, 574777),
        ("24x24", "monomino,domino", 10**9 + 7, 245779508),  # these four by the C++ baselines
        ("15x15", "trominoes", 10**9 + 7, 460501475),
        ("500x16", "mosaic", 10**9 + 7, 182004510),
        ("100x10", "tetrominoes", 10**9 + 7, 921706405),
        ("aztec:14", "domino", None, 2**105),
    ],
)
def test_known_counts_by_the_sweep(board, tiles, modulus, expected):
    assert tw.count(board, tiles, mod=modulus, method="sweep") == expected


@pytest.mark.parametrize("board", ["8x20", "9x1000", "20x20", "24x24"])
def test_large_domino_sweeps_match_kasteleyn(board):
    assert tw.count(board, method="sweep") == tw.count(board, method="kasteleyn")


def test_profiles_wider_than_a_word():
    tiles = "1x1:0-9,9x9,8x8,9x8"
    assert (
        tw.count("17x17", tiles, method="sweep") == tw.count("17x17", tiles, method="reference") > 0
    )


def test_the_order_does_not_depend_on_how_the_board_is_typed():
    def peak(board, tiles):
        return best(schedules(problem_of(board, tiles)), 1, kind="diagrams").sweep.peak

    assert peak("8x100", "trominoes") == peak("100x8", "trominoes") < 10**4
    assert peak("aztec:12", "domino,O4") == 19_825


@pytest.mark.parametrize("method", ["auto", "sweep", "reference"])
@pytest.mark.parametrize("board", ["2x40", "40x2"])
def test_long_bars_do_not_turn_the_sweep_sideways(board, method):
    # Upright dominoes split the board into stretches, where each row is any composition.
    ways = []
    for length in range(41):
        stretches = [4 ** max(n - 1, 0) for n in range(length + 1)]
        ways.append(stretches[-1] + sum(map(operator.mul, stretches, reversed(ways))))
    with tw.settings(memory="500MB"):
        assert tw.count(board, [f"1x{n}" for n in range(1, 41)], method=method) == ways[40]


def test_a_long_schedule_is_as_small_as_a_short_one():
    short, long = (next(schedules(problem_of(f"8x{n}", "mosaic"))) for n in (1000, 10**18))
    assert (len(long.runs), long.length) == (len(short.runs), 10**18)


@pytest.mark.parametrize("seed", seeds(6))
def test_the_bound_holds_and_is_close(seed):
    tiles = ["monomino", *random_tiles(random.Random(seed), copies=False)]
    sweep = best(schedules(problem_of("3x60", tiles)), 1, kind="diagrams").sweep
    vector = sweep.vector(Logarithms())
    Pass(sweep, vector).advance()
    bits = math.log2(tw.count("3x60", tiles))
    assert bits <= vector.at(0)[0] / simd.LOG_UNIT + 1e-9 <= 1.1 * bits + 5


def test_a_stretch_whose_plan_is_too_large_goes_cell_by_cell(monkeypatch, diagrams_only):
    refused, plan = [], diagram_sweep.plan

    def only_one_cell(diagrams, steps, counters, stretch):
        if any(len(step.moves) for step in steps[stretch.first + 1 : stretch.last]):
            refused.append(steps)
            raise tw.LimitError("too large")
        return plan(diagrams, steps, counters, stretch)

    monkeypatch.setattr(diagram_sweep, "plan", only_one_cell)
    monkeypatch.setattr("tilework.engines.sweep.choosing.listing", None)
    agrees("9x8", "I3,O4", 0)
    assert refused


@pytest.mark.parametrize("seed", seeds(16))
def test_profiles_that_are_rounded_up_give_the_same_count(seed, always_rounded):
    chance = random.Random(seed)
    tiles = [*random_tiles(chance, copies=False), "I3"][seed % 2 :]
    board = tw.board(f"{chance.randint(3, 6)}x18", wrap=chance.choice((None, None, "rows")))
    agrees(board, tiles, seed)


def test_rounding_adds_profiles_that_cannot_be_reached(always_rounded):
    options = list(schedules(problem_of("6x18", "I3,O4")))
    assert (
        best(options, 1, may_round=True).sweep.first.size > best(options, 1).sweep.first.size == 1
    )


def test_a_packing_is_swept_by_diagrams():
    options = schedules(packing(problem_of("12x12", "V5")), whole=True)
    assert isinstance(best(options, 2, whole=True).sweep, diagram_sweep.DiagramSweep)


def test_a_dry_run_counts_the_memory_of_the_plans(monkeypatch):
    def figure():
        return json.loads(run("count 12x12 -t trominoes --dry-run --json").out)["bytes"]

    guessed = figure()
    monkeypatch.setattr(diagram_sweep, "_TRIED_EFFORT", 0)
    monkeypatch.setattr(diagram_sweep, "memory_used", lambda: 0)
    assert figure() > guessed


def test_tallies_that_share_a_root_leave_passive_keys():
    sweep = best(schedules(problem_of("20x20", "monomino,O4:40,L3")), 1, kind="diagrams").sweep
    crowded = next(sweep.transitions(14))
    assert len(set(crowded.entry.roots.tolist())) < len(crowded.entry.tallies)
    cuts = sweep.stretches(crowded, sweep.diagrams(crowded))
    assert max(cut.last - cut.first for cut in cuts) <= 8


def test_irregular_profiles_are_listed_whichever_order_looks_best():
    options = list(schedules(problem_of("24x24", "I3")))
    assert options[0].order != (chosen := best(options, 1).sweep).schedule.order
    assert not isinstance(chosen, diagram_sweep.DiagramSweep)
