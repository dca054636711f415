"""Work that stops, and goes on from a checkpoint."""

import os
import shutil
import sys
import time
import weakref
from pathlib import Path

import pytest
from helpers import IS_POSIX, KILL, SAMPLES, Stopped, run, started

import tilework as tw
from tilework.engines.sweep import vector
from tilework.engines.sweep.plans import sweep as diagram_sweep
from tilework.runtime import checkpoint

RESUMING = "resuming from the checkpoints in saved\n"


QUESTION = ("10x30", "mosaic")


def count(mod=None, folder="saved", question=QUESTION, **settings):
    with tw.settings(checkpoint=folder, **settings):
        return tw.count(*question, mod=mod, method="sweep")


@pytest.mark.parametrize(("mod", "stop_at"), [(None, 10), (None, 75), (10**9 + 7, 20), (2**64, 20)])
def test_a_stopped_count_goes_on_from_there(transitions, mod, stop_at):
    expected, whole = count(mod, None), transitions.made
    transitions.made, transitions.stop_at = 0, stop_at
    with pytest.raises(Stopped):
        count(mod, threads=2)
    transitions.stop_at = None
    assert count(mod, threads=1) == count(mod) == expected
    assert transitions.made == whole
    assert len(os.listdir("saved")) == 1


@pytest.mark.parametrize(("mod", "stop_at"), [(None, 10), (None, 45), (10**9 + 7, 20), (2**64, 20)])
def test_a_stopped_listing_goes_on_from_there(transitions, lists_only, mod, stop_at):
    test_a_stopped_count_goes_on_from_there(transitions, mod, stop_at)


def test_a_stopped_sweep_of_rounded_profiles_goes_on_from_there(transitions, always_rounded):
    test_a_stopped_count_goes_on_from_there(transitions, 10**9 + 7, 20)


@pytest.mark.parametrize("mod", [None, 10**9 + 7])
def test_a_stopped_half_goes_on_from_there(transitions, monkeypatch, mod):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    expected, whole = count(mod, None), transitions.made
    transitions.made, transitions.stop_at = 0, 12
    with pytest.raises(Stopped):
        count(mod)
    transitions.made, transitions.stop_at = 0, None
    assert count(mod) == count(mod) == expected
    assert transitions.made <= whole - 8 < 15


@pytest.mark.parametrize(("first", "then"), [(None, 2**30 - 1), (2**30 - 1, None), (97, None)])
def test_a_half_under_one_modulus_is_not_taken_for_another(transitions, monkeypatch, first, then):
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    transitions.stop_at = 14
    with pytest.raises(Stopped):
        count(first)
    transitions.stop_at = None
    assert count(then) == tw.count(*QUESTION, mod=then, method="reference")


def test_an_exact_count_takes_halves_for_each_prime_if_limbs_do_not_fit(transitions, monkeypatch):
    expected, whole = count(folder=None), transitions.made
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    monkeypatch.setattr("tilework.methods.sweeps._LIMBS_AREA", 0)
    assert count() == expected
    assert transitions.made - whole < 0.7 * whole


def test_a_half_frees_its_vector_before_the_next_prime(transitions, monkeypatch):
    vectors, make = [], diagram_sweep.DiagramSweep.vector

    def tracked(*arguments):
        assert not any(earlier() for earlier in vectors)
        vectors.append(weakref.ref(made := make(*arguments)))
        return made

    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    monkeypatch.setattr("tilework.methods.sweeps._LIMBS_AREA", 0)
    monkeypatch.setattr(diagram_sweep.DiagramSweep, "vector", tracked)
    count(folder=None)
    assert len(vectors) > 3


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-1], lambda data: data.replace(b"0x", b"0X", 1), lambda _: b""]
)
def test_a_damaged_checkpoint_is_reported_and_redone(damage, caplog):
    shutil.copytree(SAMPLES / "checkpoint-1", "saved")
    for path in Path("saved").iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert count() == count(folder=None)
    assert caplog.text.count("is damaged") == 2


def test_another_problems_checkpoint_is_never_used(caplog):
    other = ("10x30", "L3")
    expected = count(question=other)
    (path,) = Path("saved").iterdir()
    shutil.copy(next((SAMPLES / "checkpoint-1").glob("*-sweep.ckpt")), path)
    assert count(question=other) == expected
    assert "another problem" in caplog.text


def test_a_later_version_is_left_alone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "VERSION", 2)
        count()
    with pytest.raises(tw.InputError, match="later release"):
        count()


def test_a_full_disk_loses_nothing(monkeypatch, caplog, transitions):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    def contents():
        return {own.name: own.read_bytes() for own in Path("saved").iterdir()}

    shutil.copytree(SAMPLES / "checkpoint-1", "saved")
    before = contents()
    monkeypatch.setattr(os, "fsync", full_disk)
    assert count() == count(folder=None)
    assert "No space" in caplog.text
    assert contents() == before


def test_kill_9():
    line = "count 1500x18 -t mosaic --mod 1e9+7 --method sweep"
    # It saves at once, since a quick machine would finish before the first save is due.
    program = (
        "import runpy, tilework.runtime.checkpoint as checkpoint; checkpoint.SAVE_SECONDS = 0.01; "
        "runpy.run_module('tilework', run_name='__main__')"
    )
    command = [sys.executable, "-c", program, *line.split(), "--checkpoint", "saved"]
    with started(command) as child:
        while not list(Path().glob("saved/*.ckpt")) and child.poll() is None:
            time.sleep(0.02)
        child.kill()
    assert child.returncode == (-KILL if IS_POSIX else 1)
    assert run(line + " --checkpoint saved") == (0, run(line).out, RESUMING)


@pytest.mark.parametrize(
    "line",
    [
        "count 300x302",
        "count aztec:20 --hole 19,19 --hole 19,20",
        "count 3x20 -t pentominoes:1",
        "sequence 9xN -t mosaic --terms 60",
        "recurrence 8xN -t mosaic",
        "count 9x9 -t mosaic --wrap both",
        "count 2x5x6 -t pentominoes:1",
    ],
)
def test_other_engines_keep_their_work(line, monkeypatch):
    first = run(line + " --checkpoint saved")
    assert os.listdir("saved")
    monkeypatch.setattr(checkpoint.Ledger, "add", lambda *_: pytest.fail("work was done again"))
    assert first.err == ""
    assert run(line + " --checkpoint saved") == (0, first.out, RESUMING)


def test_the_spare_modulus_catches_a_low_bound(monkeypatch):
    monkeypatch.setattr(vector, "bits_of", lambda _: 20)
    assert "spare modulus" in run("count 10x30 -t mosaic --method sweep").err


def test_the_mosaic_b_file_starts_as_counted():
    path = Path(__file__).parents[2] / "results" / "b219952.txt"
    assert path.read_text().startswith(run("sequence NxN -t mosaic --terms 19 --bfile").out)
