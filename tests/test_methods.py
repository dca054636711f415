"""A method is given only the problems that it has declared."""

from dataclasses import dataclass, replace

import pytest

import tilework as tw
from tilework.geometry import problem as problems
from tilework.geometry.orders import schedules
from tilework.methods import table
from tilework.questions import count, heatmap, listing, recurrence, sample, sequence, solve
from tilework.questions.arguments import problem_of
from tilework.questions.choices import tracking
from tilework.questions.optimum import packing

FINITE = (
    table.BEST,
    table.LEAST_COST,
    table.COUNT,
    table.VERIFY,
    table.SOLVE,
    table.LIST,
    table.SAMPLE,
    table.HEATMAP,
    table.COUNT_BEST,
)
SHOWCASES = [
    ("20x20", "domino"),
    ("aztec:12", "domino"),
    ("0x0", "domino"),
    ("hexagon:9", "lozenge"),
    (tw.board("20x20", wrap="both"), "domino"),
    (tw.board("32x32", holes=[(1, 2)]), "L3"),
    ("6x10", "pentominoes:1"),
    ("3x5000", "mosaic"),
    (tw.board("8x8", wrap="both"), "mosaic"),
]


@dataclass(frozen=True)
class WithRule(problems.Problem):
    rule: str | None = None


def with_rule(board, tiles, rule="tatami"):
    plain = problem_of(board, tiles)
    return WithRule(plain.board, plain.tiles, rule=rule)


def test_every_method_declines_an_unknown_trait():
    for rows in (*FINITE, table.TERMS, table.RECURRENCE):
        cases = SHOWCASES if rows in FINITE else [("3xN", "domino")]
        for row in rows:
            for rule in (None, "any"):
                plain = [with_rule(*case, rule) for case in cases]
                forms = [*plain, *map(packing, plain), tracking(with_rule("4x4", "L3", rule), "L3")]
                assert any(map(row.supports, forms)) == (rule is None), row


@pytest.mark.parametrize(
    "ask",
    [
        lambda problem: count.count(count.Question(problem)),
        lambda problem: count.count(count.Question(problem, symmetry="all")),
        lambda problem: count.count(count.Question(problem, method="kasteleyn")),
        solve.solve,
        lambda problem: next(listing.tilings(problem, None)),
        lambda problem: sample.samples(problem, 1, 0),
        heatmap.probabilities,
        lambda problem: recurrence.recurrence(replace(problem, board=tw.board("3xN"))),
        lambda problem: next(
            sequence.sequence(count.Question(replace(problem, board=tw.board("3xN"))), range(9))
        ),
        lambda problem: problem.cover,
    ],
)
def test_every_question_refuses_it_by_name(ask):
    with pytest.raises(tw.InputError, match="cannot be combined with rule"):
        ask(with_rule("4x4", "domino"))


def test_a_trait_that_the_cover_holds_still_stops_the_shortcuts(monkeypatch):
    monkeypatch.setattr(problems, "COSTED", problems.COSTED | {"rule"})
    short, whole = (next(schedules(with_rule("3x5000", "mosaic", rule))) for rule in (None, "any"))
    assert len(short.sources) < 1000 < len(whole.sources)


def test_a_trait_is_part_of_a_checkpoints_identity():
    identities = [with_rule("4x4", "domino", rule).identity() for rule in (None, "one", "other")]
    assert identities[0] == problem_of("4x4", "domino").identity()
    plain = problem_of("4x4", "domino")
    for choices in (["domino"], ["1x2:fixed"], ["2x1:fixed"], ["domino", "domino"]):
        identities.append(tracking(plain, *choices).identity())
    assert len(set(identities)) == 7
