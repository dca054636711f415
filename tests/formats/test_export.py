"""Exports, read by real solvers."""

import miniexact
import pytest
from helpers import problem_of, run, seeds
from problems import random_problem
from pysat.formula import CNF
from pysat.solvers import Cadical195

import tilework as tw
from tilework.engines.sat import cnf
from tilework.render import export


def models(text):
    """Blocks whole models, so a helper variable that is left free would show as one too many."""
    count = 0
    with Cadical195(bootstrap_with=CNF(from_string=text).clauses) as solver:
        while solver.solve():
            solver.add_clause([-literal for literal in solver.get_model()])
            count += 1
    return count


@pytest.mark.parametrize("seed", seeds(14))
def test_cnf_has_one_model_for_each_tiling(seed, monkeypatch):
    monkeypatch.setattr(cnf, "_PAIRWISE_UP_TO", seed % 2 * 50)
    board, tiles = random_problem(seed, area=9)
    assert models(export.cnf(problem_of(board, tiles))) == tw.count(board, tiles)


def covers(text):
    header, *options = (line.split() for line in text.splitlines() if not line.startswith("|"))
    solver, items, secondary = miniexact.miniexacts_m(), {}, False
    for word in header:
        bounds, _, name = word.rpartition("|")
        least, _, most = (bounds or "1").partition(":")
        if word == "|":
            secondary = True
        else:
            items[name] = (
                solver.secondary(name)
                if secondary
                else solver.primary(name, int(least), int(most or least))
            )
    for option in options:
        solver.add([items[name] for name in option])
    count = 0
    while solver.solve() == 10:
        count += 1
    return count


@pytest.mark.parametrize(
    "question",
    [
        "4x4",
        "2x2 --wrap both",
        "4x5 -t pentominoes:0-1",
        "3x5 -t F5:1,P5:1,U5:1",
        "3x4 -t domino:3,monomino:2-,L3:0-2",
    ],
)
def test_an_exact_cover_solver_finds_our_count(question):
    assert (
        covers(run(f"export {question} --format dlx").out) == int(run(f"count {question}").out) > 0
    )
