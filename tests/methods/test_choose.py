"""The chooser, on rows made up for the purpose, and on work that once went the wrong way."""

import os
import time

import pytest
from helpers import problem_of, run

import tilework as tw
from tilework.engines.obstruction.weights import Weigher
from tilework.errors import LimitError, OverBudget
from tilework.geometry.traits import LOWERED, Traits
from tilework.methods import choose, listings, table
from tilework.methods.candidate import Ask, Candidate, Estimate
from tilework.methods.choose import Row
from tilework.methods.conditions import is_puzzle
from tilework.questions.counts.count import Question, count
from tilework.questions.posing.choices import tracking
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import tick
from tilework.runtime.rivals import within


def row(name, seconds=0.0, work=None, traits=LOWERED, is_rough=False, **more):
    figures = Estimate(method=name, seconds=seconds, is_rough=is_rough)
    return Row(name, lambda _: Candidate(figures, work or (lambda: name)), traits, **more)


def chosen(*rows, name="auto"):
    return choose.answer(rows, Ask(problem_of("4x4", holes=[(0, 0)])), name).value


def failing(error):
    def work():
        raise error

    return work


def endless():
    while True:
        tick()
        time.sleep(0.001)


def test_the_first_offer_leads_unless_it_is_slow():
    assert chosen(row("a", 1), row("b", 0)) == "a"
    assert chosen(row("a", 100), row("b", 200), row("c", 50)) == "c"
    assert chosen(row("a", 1), row("b", 0, challenges="a")) == "b"
    assert chosen(row("a", 100), row("b", 50, is_rough=True)) == "a"


def test_a_row_is_given_only_what_it_supports():
    assert chosen(row("a", traits=Traits()), row("b", needs=lambda _: False), row("c")) == "c"
    unsuited = row("a", suits=lambda _: False)
    assert (chosen(unsuited, row("b")), chosen(unsuited, row("b"), name="a")) == ("b", "a")
    with pytest.raises(tw.InputError, match="the method a cannot be combined with holes"):
        chosen(row("a", traits=Traits()), row("b"), name="a")


@pytest.mark.parametrize("work", [lambda: None, failing(OverBudget()), failing(LimitError("big"))])
def test_it_falls_back(work):
    assert chosen(row("a", work=work), row("b")) == "b"


@pytest.mark.parametrize("last", [row("b", 10**6), row("b", None, endless, is_rough=True)])
def test_a_refusal_is_not_traded_for_a_long_wait(last):
    with pytest.raises(LimitError, match="too big"):
        chosen(row("a", work=failing(LimitError("too big"))), last)


def test_nothing_is_asked_to_beat_a_formula():
    assert chosen(row("a", 100), row("b", 1)) == "b"
    assert chosen(row("a", 100, is_formula=True), row("b", 1)) == "a"


def test_saved_work_goes_first():
    rows = row("a"), row("b", 100, saves=("role",), suits=lambda _: False)
    with tw.settings(checkpoint="saved"):
        assert chosen(*rows) == "a"
        with Ledger(problem_of("4x4", holes=[(0, 0)]).identity(), "role") as ledger:
            ledger.add({"part": [1]})
        assert chosen(*rows) == "b"


def test_a_rival_wins_from_a_process_of_its_own():
    leader = row("a", work=endless, head_start=lambda _: 0)
    assert chosen(leader, row("b", work=os.getpid)) != os.getpid()


def test_a_rival_that_fails_leaves_the_work_running():
    def once_the_rival_has_failed():
        while not os.path.exists("failed"):
            tick()
        return within(0.2, endless) or "a"

    def fail():
        open("failed", "w").close()
        raise tw.InputError("no")

    leader = row("a", work=once_the_rival_has_failed, head_start=lambda _: 0)
    assert chosen(leader, row("b", work=fail)) == "a"


@pytest.mark.parametrize("decline", [lambda: None, failing(OverBudget())])
def test_a_rival_is_not_begun_again_when_the_leader_declines(decline):
    def once_the_rival_runs():
        while not os.path.exists("begun"):
            tick()
        open("declined", "w").close()
        return decline()

    def outlast():
        open("begun", "w").close()
        while not os.path.exists("declined"):
            tick()
        return within(0.1, endless) or os.getpid()

    leader = row("a", work=once_the_rival_runs, head_start=lambda _: 0)
    assert chosen(leader, row("b", work=outlast)) != os.getpid()


@pytest.mark.parametrize(
    ("rows", "board", "tiles", "first"),
    [
        ("SAMPLE", "12x2000", "domino", "coupling"),
        ("SAMPLE", "8x8", "domino", "reference"),
        ("HEATMAP", "12x200", "domino", "inverse"),
        ("SAMPLE", "8x8", "pentominoes:1,O4:1", "reference"),
        ("HEATMAP", "7x8", "tetris:2", "reference"),
        ("SAMPLE", "3x4x5", "pentominoes:1", "list"),
        ("HEATMAP", "3x20", "pentominoes:1", "list"),
    ],
)
@pytest.mark.parametrize("threads", [1, 64])
def test_chances_wait_behind_no_slow_row(rows, board, tiles, first, threads):
    with tw.settings(threads=threads):
        offers = choose.offers(getattr(table, rows), Ask(problem_of(board, tiles)))
        assert next(offers).estimate.method == first


@pytest.mark.parametrize(("board", "tiles"), [("15x15", "Y5"), ("5x5x5", "Y5")])
def test_rare_tilings_are_not_listed_by_the_plain_search(board, tiles, monkeypatch):
    monkeypatch.setattr(listings, "by_plain_search", lambda _: pytest.fail("it takes minutes"))
    batches = choose.answer(table.LIST, Ask(problem_of(board, tiles))).value
    assert len(next(batches))


def test_weights_are_sought_only_where_there_is_no_tiling(monkeypatch):
    sought, seek = [], Weigher.by_remainders
    monkeypatch.setattr(Weigher, "by_remainders", lambda self: sought.append(1) or seek(self))
    assert tw.solve("10x25", "Y5") and not sought
    with pytest.raises(tw.NoTiling, match="weighting"):
        tw.solve("10x10", "T4")


def test_an_outer_budget_holds_inside_an_inner_one():
    assert within(0.01, lambda: within(1000, endless) or "went on") is None
    assert within(1000, lambda: within(0.01, endless) or "went on") == "went on"


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("count 3x20 -t pentominoes:1 --rule fault-free", "8"),
        # This value is from powers of the 4x4 transfer matrix.
        (
            "count 2x1e12 -t monomino,domino --weight monomino=2 --hole 0,5e11 --mod 2^32",
            "3637797964",
        ),
    ],
)
def test_work_that_one_method_does_at_once(line, answer):
    assert run(line).out.splitlines()[-1] == answer


def test_every_question_gets_the_quick_method():
    puzzle = "3x20 -t pentominoes:1 --rule fault-free"
    assert run(f"solve {puzzle}").status == 0
    assert len(run(f"list {puzzle}").out.strip().split("\n\n")) == 8
    twelve = " ".join(f"--by {letter}5" for letter in "FILNPTUVWXYZ")
    split = run(f"count 5x5 -t pentominoes:0-1 --up-to-symmetry {twelve}").out
    assert sum(int(line.split()[-1]) for line in split.splitlines()) == 107
    assert "101 points" in run("count 20x20 -t monomino,O4,L3 --by O4 --mod 1e9+7 --dry-run").out
    assert "diamond formula" in run("count aztec:110 --dry-run").out
    assert "determinant" in run("count hexagon:14,16,18 --by A/V:fixed -v").err


@pytest.mark.parametrize("board", ["14x14", tw.board("14x13", holes=[(3, 3), (5, 6)]), "hexagon:7"])
def test_a_determinant_counts_by_a_tile(board):
    tile = "A/V:fixed" if board == "hexagon:7" else "1x2:fixed"
    problem = problem_of(board, "lozenge" if board == "hexagon:7" else "domino")
    quick, plain = (
        count(Question(tracking(problem, tile), method=own)) for own in ("auto", "sweep")
    )
    assert "determinant" in quick.method and quick.terms == plain.terms


@pytest.mark.parametrize(
    ("board", "tiles", "leader"),
    [("19x19", "squares", "solver"), ("13x200", "1x1,6x6", "sweep"), ("14x14", "1x1,V5", "sweep")],
)
def test_the_likely_winner_leads_the_race_for_an_optimum(board, tiles, leader):
    raced = [row for row in table.BEST if row.name in ("sweep", "solver")]
    assert next(choose.offers(raced, Ask(problem_of(board, tiles)))).estimate.method == leader


def test_a_refusal_names_the_method_that_came_nearest():
    def needing(name, excess):
        return row(name, work=failing(LimitError(f"{name} needs more").by(excess)))

    with pytest.raises(LimitError, match="near needs"):
        chosen(needing("far", 1e50), needing("near", 2), needing("further", 1e60))


def test_a_puzzle_with_repeated_pieces_is_listed():
    assert count(Question(problem_of("8x7", "tetris:2"))).method.startswith("sweep")
    assert count(Question(problem_of("6x10", "pentominoes:1"))).method.startswith("search")


def test_pieces_that_a_free_tile_can_replace_are_no_puzzle():
    assert tw.estimate("13x13", "squares:0-1,monomino").method.startswith("sweep")
    assert is_puzzle(Ask(problem_of("8x8", "pentominoes:1,monomino")))


def test_a_corridor_is_not_listed_to_cost_its_determinant():
    problem = problem_of("12x100000", holes=[(1, 1), (2, 3)])
    assert choose.estimate(table.COUNT, Ask(problem, 10**9 + 7)).method != "kasteleyn"
    assert "lowering" not in vars(problem)
