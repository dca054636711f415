"""What earlier releases stored still opens, and resumes."""

import shutil

import pytest
from helpers import SAMPLES, run

import tilework as tw
from tilework.runtime import checkpoint


def test_version_1_of_saved_tilings_opens():
    tiling = tw.load(SAMPLES / "tiling-1.json")
    assert tiling.board == tw.board("3x4", holes=[(1, 1)], wrap="cols")
    assert sorted(own.tile.name for own in tiling.placements) == ["L3", "L3", "L3", "red", "red"]
    assert str(tiling).count(".") == 1


QUESTION = ("10x30", "mosaic")


def count(mod=None, folder="saved", question=QUESTION, **settings):
    with tw.settings(checkpoint=folder, **settings):
        return tw.count(*question, mod=mod, method="sweep")


def test_version_1_of_checkpoints_opens(transitions):
    """The sample has the bound and one prime finished, and the next prime done to slice 15."""
    expected, whole = count(folder=None), transitions.made
    shutil.copytree(SAMPLES / "checkpoint-1", "saved")
    assert count() == expected
    assert transitions.made - whole == whole - 75


@pytest.mark.parametrize(
    "line",
    [
        "count 210x210",
        "count aztec:9",
        "count 3x20 -t pentominoes:1 --up-to-symmetry",
        "sequence 9xN -t mosaic --terms 30",
        "recurrence 8xN -t mosaic",
        "count 6x6 -t monomino,O4 --by O4 --up-to-symmetry --method sweep",
        "count 9x1e18 -t mosaic --mod 1e9+7",
    ],
)
def test_work_that_version_1_finished_is_not_done_again(line, monkeypatch):
    expected, added, add = run(line), set(), checkpoint.Ledger.add
    shutil.copytree(SAMPLES / "checkpoint-1-finished", "saved")
    monkeypatch.setattr(checkpoint.Ledger, "add", lambda *own: (added.update(own[1]), add(*own)))
    assert run(line + " --checkpoint saved").out == expected.out
    assert added <= {"bits"}  # version 1 did not keep a sequence's bound


@pytest.mark.parametrize(
    ("board", "tiles", "left"),
    [("5x20", "L5", 8), (tw.board("6x6", wrap="both"), "mosaic", 1), ("12x12", "mosaic", 3)],
)
def test_a_pass_that_version_1_began_goes_on(transitions, board, tiles, left):
    shutil.copytree(SAMPLES / "checkpoint-1-passes", "saved")
    found = count(10**9 + 7, question=(board, tiles))
    assert transitions.made == left
    assert found == count(10**9 + 7, None, (board, tiles))


def test_version_2_of_saved_tilings_opens():
    tiling = tw.load(SAMPLES / "tiling-2.json")
    assert tiling.board == tw.board("A?A/VAV")
    assert str(tiling) == "A.B\nACC"
    assert [placed.tile.copies for placed in tiling.placements] == [(0, None), (1, 1), (0, None)]


def test_a_list_that_the_second_release_began_goes_on(transitions):
    shutil.copytree(SAMPLES / "checkpoint-1-lists", "saved")
    found = count(10**9 + 7, question=("20x8", "L5"))
    assert transitions.made == 20 - 12
    assert found == tw.count("20x8", "L5", mod=10**9 + 7, method="reference")


def test_a_half_that_the_second_release_began_goes_on(transitions, monkeypatch):
    monkeypatch.setattr("tilework.methods.sweeps._HALVED_NANOSECONDS", 0)
    expected, whole = count(None, None, ("30x8", "mosaic")), transitions.made
    shutil.copytree(SAMPLES / "checkpoint-1-halves", "saved")
    assert count(question=("30x8", "mosaic")) == expected
    assert transitions.made - whole <= whole - 9
