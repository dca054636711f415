"""A field that is added to a problem, a board or a tile is refused until a row declares it."""

import dataclasses
from dataclasses import replace

import pytest
from helpers import problem_of

from tilework.errors import InputError
from tilework.geometry import problem as problems
from tilework.geometry.orders import schedules
from tilework.methods import table
from tilework.questions.counts import count, recurrence, sequence
from tilework.questions.lessons.equations import Strip
from tilework.questions.lessons.trace import Trace
from tilework.questions.posing.choices import costed, tracking
from tilework.questions.tilings import heatmap, listing, puzzles, sample, solve
from tilework.questions.tilings.challenges import challenges
from tilework.questions.tilings.optimum import optimum, packing
from tilework.render import export

PLACES = pytest.mark.parametrize("place", ["problem", "board", "tile"])


def with_new_field(holder, value):
    """A copy whose class has one more field."""
    fields = [("glaze", object, dataclasses.field(default=None))]
    kind = dataclasses.make_dataclass("New", fields, bases=(type(holder),), frozen=True, eq=False)
    known = {own.name: getattr(holder, own.name) for own in dataclasses.fields(holder) if own.init}
    return kind(**known, glaze=value)


def glazed(place, board, tiles="domino", value="half"):
    problem = problem_of(board, tiles)
    if place == "problem":
        return with_new_field(problem, value)
    if place == "board":
        return replace(problem, board=with_new_field(problem.board, value))
    changed = tuple(with_new_field(tile, value) for tile in problem.tiles.tiles)
    return replace(problem, tiles=replace(problem.tiles, tiles=changed))


@PLACES
def test_no_row_takes_it(place):
    tables = [rows for rows in vars(table).values() if isinstance(rows, tuple)]
    rows = [row for rows in tables for row in rows if isinstance(row, table.Row)]
    assert len(rows) > 90
    assert not any(glazed(place, "4x4").traits <= row.traits for row in rows)
    assert all(glazed(place, "4x4", value=None).traits <= row.traits for row in rows)


QUESTIONS = {
    "count": ("4x4", lambda problem: count.count(count.Question(problem))),
    "symmetry": ("4x4", lambda problem: count.count(count.Question(problem, symmetry="all"))),
    "formula": ("20x20", lambda problem: count.count(count.Question(problem, method="kasteleyn"))),
    "by": ("4x4", lambda problem: count.count(count.Question(tracking(problem, "domino")))),
    "solve": ("30x30", solve.solve),
    "list": ("4x4", lambda problem: next(listing.tilings(problem, None))),
    "sample": ("aztec:3", lambda problem: sample.samples(problem, 1, 0)),
    "heatmap": ("4x4", heatmap.probabilities),
    "pack": ("30x30", lambda problem: optimum(packing(problem))),
    "cheapest": ("4x4", lambda problem: optimum(costed(problem, ()))),
    "hint": ("4x4", puzzles.hint),
    "challenge": ("4x4", lambda problem: challenges(problem, 0)),
    "export": ("4x4", export.cnf),
    "trace": ("2x2", Trace),
    "recurrence": ("3xN", recurrence.recurrence),
    "transfer": ("3xN", lambda problem: Strip(problem, 100)),
    "strip": ("3xN", lambda problem: list(sequence.sequence(count.Question(problem), range(9)))),
    "squares": ("NxN", lambda problem: list(sequence.sequence(count.Question(problem), range(5)))),
}


@PLACES
@pytest.mark.parametrize("name", QUESTIONS)
def test_every_question_refuses_it_by_name(name, place):
    board, ask = QUESTIONS[name]
    ask(glazed(place, board, value=None))
    with pytest.raises(InputError, match="cannot be combined with glaze"):
        ask(glazed(place, board))


@PLACES
def test_a_trait_that_the_cover_holds_still_stops_the_shortcuts(place, monkeypatch):
    monkeypatch.setattr(problems, "COSTED", problems.COSTED | {"glaze"})
    short, whole = (next(schedules(glazed(place, "3x5000", "L3", own))) for own in (None, 1))
    assert len(short.sources) < 1000 < len(whole.sources)


@PLACES
def test_it_is_part_of_a_checkpoints_identity(place):
    plain = problem_of("4x4")
    identities = [glazed(place, "4x4", value=value).identity() for value in (None, 1, 2)]
    assert identities[0] == plain.identity()
    for choices in (["domino"], ["1x2:fixed"], ["2x1:fixed"], ["domino", "domino"]):
        identities.append(tracking(plain, *choices).identity())
    assert len(set(identities)) == 7
