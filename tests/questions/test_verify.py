"""--verify must be able to fail. A fault is planted in each engine in turn."""

import functools
import json
from dataclasses import replace

import numpy as np
import pytest
from helpers import problem_of, run, seeds
from problems import random_problem

import tilework as tw
from tilework.arithmetic import series
from tilework.cover.schedule import Slice
from tilework.engines import reference
from tilework.engines.dimer import determinant, product
from tilework.engines.search import narrowest, ordering, subtrees
from tilework.engines.sweep import rings
from tilework.engines.sweep.lists import graphs, lookahead
from tilework.engines.sweep.vector import MemoryVector
from tilework.geometry import lowering, orders
from tilework.geometry.orders import Order, schedules, unlike
from tilework.geometry.rules import tatami
from tilework.methods.candidate import Part
from tilework.questions.counts import count as counting
from tilework.questions.counts.count import Question, count


def drop_a_move_of_each_slice(monkeypatch):
    true = Slice.__init__

    def without_a_move(self, keys, firsts, *rows):
        lost = np.flatnonzero(np.isin(firsts, keys[1:2]))[-1:]
        kept = (own if own is None else np.delete(own, lost, axis=0) for own in (firsts, *rows))
        true(self, keys, *kept)

    monkeypatch.setattr(Slice, "__init__", without_a_move)


def after(holder, name, change):
    def plant(monkeypatch):
        true = getattr(holder, name)
        monkeypatch.setattr(holder, name, lambda *given: change(true(*given)))

    return plant


def prune_too_much(monkeypatch):
    true = lookahead.Lookahead._parts
    monkeypatch.setattr(lookahead.Lookahead, "_parts", lambda *given: true(*given)[::2])


def lose_an_edge(monkeypatch):
    def begin(push, graph, *rest, true=graphs.Push.__init__):
        true(push, graph._replace(runs=graph.runs + [1, 0, 0, 0]), *rest)

    monkeypatch.setattr(graphs.Push, "__init__", begin)


def drop_a_move_of_every_schedule(monkeypatch):
    true = orders.schedule_of

    def without_a_move(cover, *rest):
        return true(replace(cover, moves=cover.moves[1:], uses=cover.uses[1:]), *rest)

    monkeypatch.setattr(orders, "schedule_of", without_a_move)


@functools.cache
def is_verified(line):
    return run(line + " --verify").err.startswith("verified by")


def each_plus_one(values):
    return [value + 1 for value in values]


def drop_a_move_of_the_search(monkeypatch):
    true = ordering.OrderedCover.options
    monkeypatch.setattr(
        ordering.OrderedCover, "options", lambda self, item: true(self, item)[item == 0 :: 2]
    )


@pytest.mark.parametrize(
    ("line", "plant"),
    [
        ("count 5x6 -t monomino,domino", drop_a_move_of_every_schedule),
        ("count 10x10 -t monomino,domino", drop_a_move_of_every_schedule),
        (
            "count 3x4 -t monomino,domino --rule tatami",
            after(tatami, "groups_under", lambda g: g[1:]),
        ),
        (
            "count 9x9 -t monomino,domino --rule tatami",
            after(tatami, "groups_under", lambda g: g[1:]),
        ),
        ("count 2x3 --weight 1x2:fixed=1/2", after(counting, "divided", lambda n: 2 * n)),
        ("count 14x14 --weight 1x2:fixed=1/2", after(counting, "divided", lambda n: 2 * n)),
        ("count 10x10 -t mosaic", after(lowering, "_placements", lambda b: [m[1:] for m in b])),
        ("count 10x10 -t mosaic", drop_a_move_of_each_slice),
        ("count 18x18 -t mosaic --mod 1e9+7", drop_a_move_of_each_slice),
        ("count 5x6 -t mosaic", drop_a_move_of_each_slice),
        ("count 2x30 -t monomino,domino", drop_a_move_of_each_slice),
        ("count 5x1e18 -t mosaic --mod 1e9+7", drop_a_move_of_each_slice),
        ("count 8x8 -t mosaic --up-to-symmetry --mod 1e9+7", drop_a_move_of_each_slice),
        ("sequence 5xN -t mosaic --terms 9", drop_a_move_of_each_slice),
        ("count 10x10 -t mosaic --mod 1e9+7", after(MemoryVector, "at", each_plus_one)),
        ("count 5x6 -t mosaic", after(reference, "count", each_plus_one)),
        ("count 14x14", after(product, "count", lambda total: total + 1)),
        ("count 202x202", after(product, "by_primes", lambda total: total + 1)),
        (
            "count aztec:9 --hole 8,8 --hole 8,9",
            after(determinant, "count", lambda total: total + 1),
        ),
        ("count 8x1e18 --method recurrence --mod 97", after(series, "far_term", lambda n: n + 1)),
        ("count 4x6 -t mosaic --method search", after(subtrees.Jobs, "run", each_plus_one)),
        ("count 4x15 -t pentominoes:1", drop_a_move_of_the_search),
        ("count 2x3x10 -t pentominoes:1", after(narrowest.Narrowest, "count", each_plus_one)),
        ("count 10x20 -t L5", drop_a_move_of_each_slice),
        ("count 10x8 -t pentominoes --mod 1e9+7", prune_too_much),
        ("count 10x20 -t L5 --mod 1e9+7", lose_an_edge),
        ("count 18x18 -t mosaic", after(MemoryVector, "dot", each_plus_one)),
        ("count 6x6 -t mosaic --wrap both", after(rings.Ring, "count", lambda total: total + 1)),
    ],
)
def test_a_planted_fault_is_caught(line, plant, monkeypatch):
    assert is_verified(line)
    plant(monkeypatch)
    outcome = run(line + " --verify")
    assert outcome.status == 1
    assert "VERIFICATION FAILED" in outcome.err


@pytest.mark.parametrize("seed", seeds(20))
def test_right_counts_pass(seed):
    problem = problem_of(*random_problem(seed, area=20))
    assert count(Question(problem, verify=True)).verdict


@pytest.mark.parametrize(
    ("board", "tiles"), [("9x9", "mosaic"), ("aztec:4", "domino,O4"), ("3x3x3", "I3,L3")]
)
def test_the_image_of_an_order_is_not_another_route(board, tiles):
    problem = problem_of(board, tiles)
    first = next(schedules(problem))
    order = Order(*first.order)
    turned = order._replace(signs=tuple(-sign for sign in order.signs))
    assert next(schedules(problem, only=turned)).is_image_of(first)
    others = list(unlike(problem, order))
    assert others
    assert not any(other.is_image_of(first) for other in others)


@pytest.mark.parametrize(
    ("question", "route", "unchecked"),
    [
        ("8x8", "kasteleyn", []),
        ("14x14 --mod 1e6", "sweep", []),
        ("8x1e18 --mod 97", "recurrence", []),
        ("5x6 -t mosaic", "sweep", []),
        ("6x7 -t monomino,domino --rule tatami", "sweep", [Part.SCHEDULES, "the items for rules"]),
        ("8x9 --weight 1x2:fixed=1/2", "sweep", [Part.SCHEDULES, "the scaling of the weights"]),
        ("16x16 -t mosaic --mod 7", "sweep", [Part.SCHEDULES, "the sweep's vectors"]),
        (
            "23x23 -t mosaic --mod 7",
            "sweep",
            [Part.SCHEDULES, "the sweep's vectors", "the sweep's diagrams and plans"],
        ),
    ],
)
def test_the_verdict_says_what_was_not_checked(question, route, unchecked):
    outcome = run(f"count {question} --verify --json")
    assert outcome.err.startswith(f"verified by {route}")
    assert json.loads(outcome.out)["unchecked"] == unchecked
    assert all(part in outcome.err for part in unchecked)


def test_with_no_second_route_nothing_is_claimed():
    line = "count 1x1e18 -t monomino,domino --mod 7"
    outcome = run(line + " --verify")
    assert (outcome.status, outcome.out) == (3, run(line).out)
    assert outcome.err.startswith("not verified")


def test_a_blank_margin_does_not_make_another_route():
    problem = problem_of(np.pad(np.ones((20, 4), dtype=bool), [(0, 0), (0, 6)]), "mosaic")
    first = next(schedules(problem))
    shifted = next(schedules(problem, only=Order(*first.order)._replace(from_middle=True)))
    assert shifted.is_image_of(first)


@pytest.mark.parametrize("grid", ["hex", "triangle"])
def test_a_slanted_slice_is_not_crossed_alike_under_other_keys(grid):
    problem = problem_of(tw.board("triangle:7", grid=grid), "monomino,domino")
    for first in schedules(problem):
        others = list(unlike(problem, Order(*first.order)))
        assert others
        assert not any(np.array_equal(other.sources, first.sources) for other in others)
        assert not any(other.branches_like(first) for other in others)
