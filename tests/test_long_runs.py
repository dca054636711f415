"""Checkpoints and clusters."""

import functools
import os
import shutil
import signal
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest
from helpers import COMMAND, run

import tilework as tw
from tilework.engines.sweep import passes
from tilework.engines.sweep.diagrams import sweep as diagram_sweep
from tilework.engines.sweep.lists import sweep as list_sweep
from tilework.runtime import checkpoint

SAMPLES = Path(__file__).parent / "samples"
RESUMING = "resuming from the checkpoints in saved\n"
QUESTION = ("10x30", "mosaic")


class Stopped(Exception):
    pass


@pytest.fixture
def transitions(monkeypatch):
    """Counts the slices that are swept, saves after each, and stops when `stop_at` is reached."""

    class Crossings:
        made, stop_at = 0, None

    def counted(cross, *arguments, **named):
        if Crossings.made == Crossings.stop_at:
            raise Stopped
        Crossings.made += 1
        cross(*arguments, **named)

    for kind in (diagram_sweep.Transition, list_sweep.ListedTransition):
        monkeypatch.setattr(
            kind, "cross", functools.partialmethod(functools.partial(counted, kind.cross))
        )
    monkeypatch.setattr(checkpoint.Store, "due", property(lambda store: bool(store.folder)))
    monkeypatch.setattr(passes, "_BATCH_BYTES", 1)
    return Crossings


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


@pytest.mark.parametrize("mod", [None, 10**9 + 7])
def test_a_stopped_half_goes_on_from_there(transitions, monkeypatch, mod):
    monkeypatch.setattr("tilework.methods.halving._HALVED_NANOSECONDS", 0)
    expected, whole = count(mod, None), transitions.made
    transitions.made, transitions.stop_at = 0, 12
    with pytest.raises(Stopped):
        count(mod)
    transitions.made, transitions.stop_at = 0, None
    assert count(mod) == count(mod) == expected
    assert transitions.made <= whole - 8 < 15


@pytest.mark.parametrize(("first", "then"), [(None, 2**30 - 1), (2**30 - 1, None), (97, None)])
def test_a_half_under_one_modulus_is_not_taken_for_another(transitions, monkeypatch, first, then):
    monkeypatch.setattr("tilework.methods.halving._HALVED_NANOSECONDS", 0)
    transitions.stop_at = 14
    with pytest.raises(Stopped):
        count(first)
    transitions.stop_at = None
    assert count(then) == tw.count(*QUESTION, mod=then, method="reference")


def test_an_exact_count_takes_halves_for_each_prime_if_limbs_do_not_fit(transitions, monkeypatch):
    expected, whole = count(folder=None), transitions.made
    monkeypatch.setattr("tilework.methods.halving._HALVED_NANOSECONDS", 0)
    monkeypatch.setattr("tilework.methods.halving._LIMBS_AREA", 0)
    assert count() == expected
    assert transitions.made - whole < 0.7 * whole


def test_a_half_frees_its_vector_before_the_next_prime(transitions, monkeypatch):
    vectors, make = [], diagram_sweep.DiagramSweep.vector

    def tracked(*arguments):
        assert not any(earlier() for earlier in vectors)
        vectors.append(weakref.ref(vector := make(*arguments)))
        return vector

    monkeypatch.setattr("tilework.methods.halving._HALVED_NANOSECONDS", 0)
    monkeypatch.setattr("tilework.methods.halving._LIMBS_AREA", 0)
    monkeypatch.setattr(diagram_sweep.DiagramSweep, "vector", tracked)
    count(folder=None)
    assert len(vectors) > 3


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
    with subprocess.Popen(command) as child:
        while not list(Path().glob("saved/*.ckpt")) and child.poll() is None:
            time.sleep(0.02)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    assert run(line + " --checkpoint saved") == (0, run(line).out, RESUMING)


@pytest.mark.parametrize(
    "line",
    [
        "count 300x302",
        "count aztec:20",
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
    monkeypatch.setattr(passes, "bits_of", lambda _: 20)
    assert "spare modulus" in run("count 10x30 -t mosaic --method sweep").err


def test_the_mosaic_b_file_starts_as_counted():
    path = Path(__file__).parent.parent / "results" / "b219952.txt"
    assert path.read_text().startswith(run("sequence NxN -t mosaic --terms 19 --bfile").out)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    options |= {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as own:
        yield own


@pytest.mark.parametrize(
    "question",
    [
        lambda: tw.count("14x14", "mosaic"),
        lambda: tw.count("6x10", "pentominoes:1"),
        lambda: tw.count("400x400"),
        lambda: tw.count("10x20", "L5"),
        lambda: tw.count(tw.board("10x10", wrap="both"), "mosaic"),
        lambda: tw.count("2x5x6", "pentominoes:1"),
        lambda: tw.sequence("NxN", "L3", terms=10),
        lambda: tw.sequence("9xN", "mosaic", terms=60),
    ],
)
def test_a_cluster_does_the_work(client, question):
    def jobs_done():
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = jobs_done()
    with tw.settings(client=client):
        found = question()
    assert jobs_done() > before + 1
    assert found == question()


def test_a_worker_may_die_mid_run(client):
    victims, expected = list(client.run(os.getpid).values())[:1], tw.count("aztec:110")

    def kill_one(stage, fraction):
        if victims and stage == "taking the determinant":
            assert fraction < 0.5
            os.kill(victims.pop(), signal.SIGKILL)

    with tw.settings(client=client, progress=kill_one):
        assert tw.count("aztec:110") == expected
    assert not victims


def test_a_local_cluster_from_the_command_line():
    command = [*COMMAND, "count", "14x14", "-t", "mosaic", "--cluster", "local", "--threads", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == run("count 14x14 -t mosaic")


def small_cluster(**options):
    distributed = pytest.importorskip("distributed")
    options |= {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    return distributed.LocalCluster(threads_per_worker=1, host="127.0.0.1", **options)


def test_a_job_that_would_kill_its_worker_is_refused():
    with small_cluster(n_workers=1, memory_limit="1GB") as cluster, cluster.get_client() as small:
        before = small.run(os.getpid)
        outcome = run(f"count 36x36 -t mosaic --mod 7 --cluster {cluster.scheduler_address}")
        assert outcome.status == 3
        assert "larger workers" in outcome.err
        assert small.run(os.getpid) == before


def test_no_workers_and_a_lost_scheduler_are_told():
    with small_cluster(n_workers=0) as cluster:
        line = f"count 14x14 -t mosaic --cluster {cluster.scheduler_address}"
        child = subprocess.Popen([*COMMAND, *line.split()], stderr=subprocess.PIPE, text=True)
        assert "no workers" in child.stderr.readline()
    with child:
        (message,) = child.stderr.read().splitlines()
    assert child.returncode == 3
    assert "scheduler is lost" in message
