"""What is typed is not dropped, and what is saved is neither refused nor lost."""

import csv
import json
import re
from pathlib import Path

import pytest
from helpers import problem_of, run

import tilework as tw


@pytest.mark.parametrize(
    "option", ["--rule apart:monomino:2", "--weight monomino:2=3", "--by monomino:fixed:50%"]
)
def test_copies_are_refused_where_pieces_are_named(option):
    outcome = run(f"count 2x2 -t monomino,domino {option}")
    assert outcome.status == 2 and "to the list of tiles" in outcome.err


@pytest.mark.parametrize("ending", ["json", "csv", "npy", "txt"])
@pytest.mark.parametrize("line", ["hint 2x2 -t domino:2", "challenge 4x5 -t L4:2,O4:1,T4:2"])
def test_a_saved_start_is_read_back(line, ending):
    assert run(f"{line} -o start.{ending}").status == 0
    assert run(f"count {line.split(' ', 1)[1]} --given start.{ending}") == (0, "1\n", "")


def test_a_saved_start_loads_but_is_no_whole_tiling():
    tw.hint("2x2", "domino:2").save("start.json")
    assert len(tw.load("start.json").placements) == 1
    assert run("check start.json").status == 1


@pytest.mark.parametrize(
    "board, tiles, gaps, copies",
    [
        ("14x14", "monomino:20%,domino", False, [40, 0]),
        ("14x14", "monomino:20%,domino:80%", False, [40, 78]),
        ("14x14", "monomino:20%,domino", True, [39, 0]),
        ("10x10", "O4:50%,L3", False, [13, 0]),
        ("10x10", "O4:45%,L3", False, [10, 0]),
        ("8x8", "domino:50%", False, [16]),
        ("2x3", "domino:50%,monomino", False, [2, 0]),
    ],
)
def test_a_share_is_the_nearest_number_that_the_areas_allow(board, tiles, gaps, copies):
    assert [tile.copies[0] for tile in problem_of(board, tiles, gaps=gaps).tiles.tiles] == copies


def test_a_proof_replaces_only_a_file_that_is_named_for_it():
    for name in ("keep.svg", "my-proof.svg"):
        Path(name).write_text("mine")
    for name in ("keep.svg", "my-proof.svg", "new.svg"):
        assert run(f"solve 8x8 --hole 0,0 --hole 7,7 -o {name}").status == 1
        assert (Path(name).read_text() == "mine") == (name == "keep.svg")


@pytest.mark.parametrize("separator", ",;")
def test_a_label_is_no_formula_in_a_heat_map(separator):
    tw.probabilities("1x2", tw.tile("domino:fixed", name=f"a{separator}=1+1")).save("heat.csv")
    caption = next(csv.reader(Path("heat.csv").read_text().splitlines(), delimiter=separator))
    assert caption == [f"# a{separator}=1+1"]


@pytest.mark.parametrize("kind", ["pdf", "png"])
def test_a_letter_is_drawn_or_refused(kind):
    assert run(f"tiles Größe=domino -o a.{kind}").status == 0
    for line in ("tiles Ж=domino", "heatmap 2x2 -t Ж=domino", "solve 1x1 -t monomino@ЖЖЖЖ"):
        outcome = run(f"{line} -o b.{kind}")
        assert outcome.status == 2 and "lacks 'Ж'" in outcome.err
    assert not Path(f"b.{kind}").exists()


@pytest.mark.parametrize("option", ["--coupled", "--matrix m.mtx", "--graph g.svg"])
def test_profiles_of_marks_are_refused_by_name(option):
    outcome = run(f"recurrence 3xN -t monomino@aabb {option}")
    assert outcome.status == 2 and "marks on edges" in outcome.err


def test_a_trace_draws_the_marks_that_tell_profiles_apart():
    trace = tw.trace("2x2", "monomino@aabb")
    assert re.search("0,0>0,1 a +0,0>0,1 b", str(trace))
    pictures = [trace._picture(1, profile).scenes[0][1] for profile in trace.steps[1].profiles]
    assert len({tuple(picture.patches) for picture in pictures}) == 4


def test_a_verified_sequence_says_how():
    data = json.loads(run("sequence 2xN --terms 5 --verify --json").out)
    assert data["verified"] and isinstance(data["unchecked"], list)


@pytest.mark.parametrize(
    "line",
    [
        "sample 1416x1414 -t trominoes --approx -o a.svg",
        "sample 8x8 -n 10001 -o a.svg",
        "sample 3000x3000 --json",
        "solve 2000x2000 -o a.pdf",
    ],
)
def test_the_limit_of_an_output_comes_before_the_work(line, monkeypatch):
    monkeypatch.setattr("tilework.methods.choose.attempt", pytest.fail)
    outcome = run(line)
    assert outcome.status == 3 and "--limit" not in outcome.err


def test_the_limit_on_a_batch(monkeypatch):
    monkeypatch.setattr("tilework.formats.files.batches.MAX_CASES", 3)
    assert run("count --batch", b"2 2\n" * 3 + b"0 0\n").status == 0
    assert run("count --batch", b"2 2\n" * 4).status == 3
