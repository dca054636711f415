"""What earlier releases stored still opens, and resumes."""

import mmap
import os
import shutil
import weakref
from pathlib import Path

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
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    expected, whole = count(None, None, ("30x8", "mosaic")), transitions.made
    shutil.copytree(SAMPLES / "checkpoint-1-halves", "saved")
    assert count(question=("30x8", "mosaic")) == expected
    assert transitions.made - whole <= whole - 9


def rewritten(folder, change):
    """Each saved pass with changed arrays, under a checksum that holds."""
    for path in Path(folder).glob("*-pass.ckpt"):
        header, arrays = checkpoint._read(file := path.open("rb"), path)
        file.close()
        arrays = {name: array.copy() for name, array in arrays.items()}
        with path.open("wb") as file:
            checkpoint._write(file, header, arrays | change(arrays))


@pytest.mark.parametrize(
    "change",
    [
        lambda arrays: {"counts": arrays["counts"][:-1]},
        lambda arrays: {"counts": -arrays["counts"]},
        lambda arrays: {"counts": arrays["counts"] + 10**9 + 7},
        lambda arrays: {"profiles": arrays["profiles"] << 40},
        lambda arrays: {"profiles": arrays["profiles"][[0, *range(len(arrays["counts"]) - 1)]]},
    ],
)
def test_a_list_that_does_not_fit_its_sweep_is_not_used(change, caplog):
    shutil.copytree(SAMPLES / "checkpoint-1-lists", "saved")
    rewritten("saved", change)
    assert count(10**9 + 7, question=("20x8", "L5")) == 394604
    assert "is damaged" in caplog.text


def test_a_vector_that_does_not_fit_its_diagram_is_not_used(caplog):
    shutil.copytree(SAMPLES / "checkpoint-1", "saved")
    rewritten("saved", lambda arrays: {"counts": arrays["counts"][1:]})
    assert count() == count(folder=None)
    assert "does not fit its sweep" in caplog.text


def test_a_checkpoint_is_read_and_replaced_as_windows_requires(transitions, monkeypatch):
    """There a mapping rewinds its file, and the file cannot be replaced while it lasts."""
    maps, replacing = weakref.WeakSet(), checkpoint.replacing

    class Rewinding(mmap.mmap):
        def __init__(self, descriptor, *_, **__):
            os.lseek(descriptor, 0, os.SEEK_SET)
            maps.add(self)

    def replacing_unless_mapped(path):
        assert not maps
        return replacing(path)

    monkeypatch.setattr(checkpoint.mmap, "mmap", Rewinding)
    monkeypatch.setattr(checkpoint, "replacing", replacing_unless_mapped)
    shutil.copytree(SAMPLES / "checkpoint-1-lists", "saved")
    assert count(10**9 + 7, question=("20x8", "L5")) == 394604
    assert transitions.made == 20 - 12
