"""Lists of parts, labels by tile, slides, bitmasks, and a saved tiling as a board."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pypdf
import pytest
from helpers import SAMPLES, problem_of, run

import tilework as tw
from tilework.questions.lessons.window import patch_of
from tilework.render import views


def test_parts_go_by_label_or_name():
    tiling = tw.solve("3x3", "red=domino:1,red=I3:1,O4:1,I5")
    assert tiling.parts == {"red": 2, "O4": 1} and tiling.parts["I5"] == 0


@pytest.mark.parametrize("command", ["solve", "sample", "pack", "cheapest", "list"])
def test_parts_are_printed_and_drawn(command):
    line = f"{command} 1x3 -t monomino:1,domino --parts" + " --limit 1" * (command == "list")
    assert run(line).out.endswith("\n\nmonomino: 1\ndomino: 1\n")
    assert json.loads(run(line + " --json").out)["parts"] == {"monomino": 1, "domino": 1}
    assert run(line + " -o a.svg").out == run(line + " -o a.csv").out == "monomino: 1\ndomino: 1\n"
    assert ">domino: 1<" in Path("a.svg").read_text()


@pytest.mark.parametrize(
    "line",
    [
        "hint 2x2 --parts",
        "pack 2x2 --count --parts",
        "solve 4x4 -t L3 --hole 0,0 --depth 1 --parts",
        "solve 2x2 --labels tile",
        "solve 2x2 --labels tile -o a.svg",
        "solve 2x2 --labels cell -o a.csv",
    ],
)
def test_neither_option_is_ignored(line):
    assert run(line).status == 2


def test_tiles_keep_the_numbers_that_they_were_given():
    line = "solve X.XX/X.X. -t monomino:0,L3,domino --labels tile -o"
    run(f"{line} a.csv"), run(f"{line} a.npy")
    assert Path("a.csv").read_text() == "2,-1,1,1\n2,-1,1,-1\n"
    tw.solve("X.XX/X.X.", "monomino:0,L3,domino").save("a.json")
    assert np.array_equal(tw.load("a.json").tile_labels, np.load("a.npy"))


@pytest.mark.parametrize("board", ["3x4", "4x3", "4x4"])
def test_masks_are_those_of_the_textbook_dp(board):
    width, length = sorted(tw.board(board).shape)
    ways = Counter({0: 1})
    for index, step in enumerate(tw.trace(board).steps):
        assert {profile.mask: profile.count for profile in step.profiles} == ways
        assert all(profile.bits == f"{profile.mask:0{width}b}" for profile in step.profiles)
        (column, row), before, ways = divmod(index, width), ways, Counter()
        for mask, count in before.items():
            if mask >> row & 1 or column + 1 < length:
                ways[mask ^ 1 << row] += count
            if row + 1 < width and not mask >> row & 3:
                ways[mask | 2 << row] += count


def test_a_long_piece_takes_a_second_round_of_bits():
    assert [profile.bits for profile in tw.trace("2x3", "I3").steps[1].profiles] == ["101"]


def test_a_trace_is_a_wide_picture_or_a_slide_for_each_step():
    rows, cols = tw.trace("3x4")._sheet().size
    assert 1 < cols / rows < 3
    assert run("trace 3x4 -o steps.pdf").status == 0
    pages = pypdf.PdfReader("steps.pdf").pages
    assert len(pages) == 13 and pages[0].mediabox.width / pages[0].mediabox.height == 16 / 9
    assert "After cell 0,0" in pages[1].extract_text() and "mask 010" in pages[1].extract_text()


@pytest.mark.parametrize("side", [8, 1024])
def test_a_level_has_one_colour_in_every_picture(side):
    problem = problem_of(f"{side}x{side}", "L3", holes=[(0, 0)])
    whole = views.scene(tw.solve(problem.board, "L3"), "depth")
    for window, depth in ((None, 2), ((0, 0, 4, 4), None)):
        part = patch_of(problem, window, depth)
        scene = part.scene(None)
        for cell in map(tuple, np.argwhere(part.labels >= 0)):
            assert scene.colour_at(cell) == whole.colour_at(cell)


@pytest.mark.parametrize(
    "question, problem",
    [
        ("solve", "XX.XX/XXXXX/.XXX. -t monomino:1,L3,domino:0-2"),
        ("solve", "4x4 -t T4,L4:one-sided --wrap both"),
        ("solve", "hexagon:2"),
        ("solve", "XX?/XX? -t L3:1,domino:1"),
        ("solve", "2x2 -t monomino@aAxx --rule meet:a/A --rule meet:x/x"),
        ("list", "2x2x2"),
        ("pack", "3x3 -t L3"),
        ("hint", "4x4"),
    ],
)
def test_a_saved_tiling_stands_for_its_board_and_tiles(question, problem):
    assert run(f"{question} {problem} -o saved.json").status == 0
    assert run("count saved.json") == run(f"count {problem}")


def test_a_saved_board_takes_other_tiles_and_old_files():
    run("solve 2x3 -o saved.json")
    assert tw.count("saved.json", "L3") == 2
    for path in SAMPLES.glob("tiling-*.json"):
        tiling = tw.load(path)
        if tiling.gaps:
            assert "does not say which may stay so" in run(f"count '{path}'").err
        else:
            assert tiling in tw.tilings(path)
