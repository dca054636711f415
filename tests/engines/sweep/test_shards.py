"""Vectors in shards: against the reference, and on Dask when things go wrong."""

import contextlib
import json
import os
import pickle
import random
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    COMMAND,
    KILL,
    MODULI,
    SAMPLES,
    Stopped,
    on_posix,
    run,
    seeds,
    small_cluster,
    started,
)

import tilework as tw
from tilework.cover.counters import Counters
from tilework.engines.sweep.diagrams import patterns as shards
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.shards import sweep as sharded_sweep
from tilework.engines.sweep.shards.vector import ShardedVector
from tilework.runtime import checkpoint, team, workers

PRIME = 10**9 + 7


class PlainTeam:
    """Does each task at once, on copies, as if it were far away."""

    size, tasks = 3, 0

    def map(self, worker, work, *columns):
        return list(map(pickle.loads(pickle.dumps(work)), *columns))

    def submit(self, worker, work, *results):
        return work(*results)

    def wait(self, results):
        self.tasks += len(results)

    def fetch(self, result):
        return result

    def send(self, worker, value):
        return value


@pytest.fixture
def slices(monkeypatch, diagrams_only, no_plain_method):
    """Any sweep is cut into a few shards. Lists how many there are after each slice."""

    class Made(list):
        stop_at = None

    def cut(self, transition):
        with contextlib.suppress(tw.LimitError):
            return sharded_sweep.legs_of(transition, self.sweep.peak / 3 + 1)
        return sharded_sweep.legs_of(transition, self.sweep.peak)

    def counted(self, *arguments):
        if len(made) == made.stop_at:
            raise Stopped
        cross(self, *arguments)
        made.append(len(self.held))

    made, cross = Made(), ShardedVector._cross
    monkeypatch.setattr("tilework.engines.sweep.offers.whole_room", lambda _: 1)
    monkeypatch.setattr("tilework.engines.sweep.costs.MODEL.halved_work", 0)
    monkeypatch.setattr(sharded_sweep.ShardedSweep, "_cut", cut)
    monkeypatch.setattr(ShardedVector, "_cross", counted)
    monkeypatch.setattr(checkpoint.Store, "due", property(lambda store: bool(store.folder)))
    return made


@pytest.fixture
def plain_team(monkeypatch):
    monkeypatch.setattr(sharded_sweep, "with_team", lambda work, *_: work(PlainTeam()))


def reference(*question, **options):
    return tw.count(*question, method="reference", **options)


def swept(*question, **options):
    return tw.count(*question, method="sweep", **options)


def random_question(seed):
    chance = random.Random(seed)
    rows, cols = chance.randint(7, 9), chance.randint(5, 6)
    grid = chance.choice(("square", "square", "square", "hex", "triangle"))
    holes = [(chance.randrange(1, rows), 0)] * (grid == "square" and seed % 3 == 0)
    board = tw.board(f"{rows}x{cols}", grid=grid, wrap=chance.choice((None, "cols")), holes=holes)
    extras = ["L3", "O4", "O4:0-2", "L3:1-", "1x3:fixed"] if grid == "square" else []
    tiles = ["monomino", "domino", *chance.sample(extras, min(len(extras), seed % 2))]
    options = chance.choice(({}, {}, {"weights": {"monomino": 3}}, {"rules": ["apart:monomino"]}))
    return (board, tiles), options | {"mod": chance.choice((None, *MODULI))}


@pytest.mark.parametrize("seed", seeds(10))
def test_shards_match_the_reference(seed, slices, plain_team):
    question, options = random_question(seed)
    assert swept(*question, **options) == reference(*question, **options)
    assert max(slices) > 1


@pytest.mark.parametrize("board", ["12x7", "13x7", "5x3x3"])
def test_shards_stop_at_the_middle(board, slices, plain_team):
    assert swept(board, "monomino,L3", mod=PRIME) == reference(board, "monomino,L3", mod=PRIME)
    assert len(slices) == int(board.split("x")[0]) // 2 + 1


def test_shards_serve_the_terms_of_a_strip(slices, plain_team):
    line = "sequence 7xN -t mosaic --terms 14 --method"
    assert run(f"{line} sweep").out == run(f"{line} reference").out
    assert max(slices) > 2


@pytest.mark.parametrize("seed", seeds(6))
def test_a_piece_has_the_counts_that_agree_with_its_pattern(seed, monkeypatch):
    monkeypatch.setattr("tilework.native.kernel.PLAIN", seed % 2)  # which checks each index
    chance, whole = random.Random(seed), Diagram.every_subset(np.arange(0, 12, 2))
    pattern = tuple(
        (key, chance.randrange(2)) for key in sorted(chance.sample(range(12), seed % 4))
    )
    expected = [
        rank
        for rank in range(64)
        if all((0 if key % 2 else rank >> 5 - key // 2 & 1) == bit for key, bit in pattern)
    ]
    (piece,) = shards.take([(shards.Shard(whole, np.arange(64, dtype=np.int32)[None]), pattern)])
    assert piece.tolist() == [expected]
    assert shards.agreeing(whole, pattern, Counters(())).size == len(expected)


def test_a_misplaced_piece_would_show(slices, plain_team, monkeypatch):
    fill = shards.fill
    monkeypatch.setattr(
        shards,
        "fill",
        lambda shard, pieces: fill(shard, ((p, c[:, ::-1].copy()) for p, c in pieces)),
    )
    assert swept("12x7", "mosaic", mod=PRIME) != reference("12x7", "mosaic", mod=PRIME)


@pytest.mark.parametrize(("mod", "stop_at"), [(PRIME, 5), (2**64, 5), (None, 9), (None, 20)])
@pytest.mark.parametrize("goes_on_in_shards", [True, False])
def test_a_stopped_count_goes_on(slices, plain_team, monkeypatch, mod, stop_at, goes_on_in_shards):
    question, slices.stop_at = ("16x7", "monomino:0-3,L3,O4"), stop_at
    with tw.settings(checkpoint="saved"):
        with pytest.raises(Stopped):
            swept(*question, mod=mod)
        slices.stop_at, claimed, claim = None, [], sharded_sweep.SavedPass.claim

        def noted(*arguments):
            position, counts = claim(*arguments)
            claimed.append((position, len(counts)))  # the counts would keep the file open
            return position, counts

        monkeypatch.setattr(sharded_sweep.SavedPass, "claim", noted)
        if not goes_on_in_shards:
            monkeypatch.setattr("tilework.engines.sweep.offers.whole_room", lambda _: 1e9)
        assert swept(*question, mod=mod) == reference(*question, mod=mod)
    assert claimed[0][0] == stop_at % 16
    assert claimed[0][1] > 1
    assert len(os.listdir("saved")) == 1


def test_a_pass_that_version_1_began_goes_on_in_shards(slices, plain_team):
    shutil.copytree(SAMPLES / "checkpoint-1-passes", "saved")
    with tw.settings(checkpoint="saved"):
        assert swept("12x12", "mosaic", mod=PRIME) == reference("12x12", "mosaic", mod=PRIME)
    assert len(slices) == 3


@pytest.fixture(scope="module")
def client():
    with small_cluster(n_workers=2) as cluster, cluster.get_client() as own:
        yield own


def becomes_idle(client):
    def is_busy(dask_worker):
        return bool(dask_worker.data or dask_worker.state.executing)

    end = time.monotonic() + 20
    while any(client.run(is_busy).values()) and time.monotonic() < end:
        time.sleep(0.05)
    return not any(client.run(is_busy).values())


def test_a_cluster_takes_the_terms_that_need_shards(client, slices, monkeypatch):
    monkeypatch.setattr("tilework.engines.sweep.offers.whole_room", lambda _: 100)
    monkeypatch.setattr("tilework.engines.sweep.shards.vector.REMEMBERED_TASKS", 20)
    with tw.settings(client=client):
        found = tw.sequence("NxN", "mosaic", terms=9, mod=PRIME)
    assert found == [reference(f"{n}x{n}", "mosaic", mod=PRIME) for n in range(9)]
    assert max(slices) > 2
    assert becomes_idle(client)


def test_a_killed_worker_costs_the_work_since_the_checkpoint(client, slices, monkeypatch, caplog):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_one(*_):
        if victims and len(slices) == 4:
            os.kill(victims.pop(), KILL)

    monkeypatch.setattr(team, "WATCH_SECONDS", 0.05)
    with tw.settings(client=client, checkpoint="saved", progress=kill_one):
        assert swept("16x8", "mosaic", mod=PRIME) == reference("16x8", "mosaic", mod=PRIME)
    assert "goes back to the last checkpoint" in caplog.text
    assert len(slices) in (9, 10)  # one more if the loss shows while a slice is being saved
    client.wait_for_workers(2)
    assert becomes_idle(client)


def test_a_full_disk_stops_the_count_and_keeps_the_checkpoint(slices, monkeypatch):
    def usage(_):
        return shutil._ntuple_diskusage(0, 0, 0 if len(slices) == 3 and is_full else 10**12)

    is_full = True
    monkeypatch.setattr(shutil, "disk_usage", usage)
    monkeypatch.setattr(team, "WATCH_SECONDS", 0)
    monkeypatch.setattr(sharded_sweep.ShardedSweep, "disk_bytes", 1e6)
    line = "count 16x8 -t mosaic --mod 97 --method sweep --spill shards --checkpoint saved"
    stopped = run(line)
    assert (stopped.status, os.listdir("shards")) == (3, [])
    assert "too full" in stopped.err
    is_full = False
    assert run(line).out == f"{reference('16x8', 'mosaic', mod=97)}\n"
    assert len(slices) <= 10


def test_a_worker_that_stays_paused_is_reported(client, slices, monkeypatch):
    paused = {
        address: own | {"status": "paused"}
        for address, own in client.scheduler_info()["workers"].items()
    }
    monkeypatch.setattr(team, "workers", lambda: paused)
    monkeypatch.setattr(team, "WATCH_SECONDS", 0)
    monkeypatch.setattr(team, "STALL_SECONDS", 0)
    with pytest.raises(tw.LimitError, match="cannot spill"), tw.settings(client=client):
        swept("12x8", "mosaic", mod=97)
    assert becomes_idle(client)


def test_workers_that_keep_dying_end_the_count(slices, monkeypatch):
    def lost(*_):
        raise team.WorkerLost

    monkeypatch.setattr(team.Team, "wait", lost)
    with pytest.raises(tw.LimitError, match="lost 4 times"), tw.settings(spill="shards"):
        swept("12x8", "mosaic", mod=97)


def test_a_job_stops_when_nobody_waits_for_it(client):
    def endless():
        from tilework.runtime.limits import tick

        while True:
            tick()
            time.sleep(0.01)

    future = client.submit(workers.JobLimits.now().run_job, endless)
    while not any(client.run(lambda dask_worker: len(dask_worker.state.executing)).values()):
        time.sleep(0.02)
    future.cancel()
    assert becomes_idle(client)


LONG = ["count", "4000x22", "-t", "mosaic", "--mod", "97", "--method", "sweep", "--memory", "50MB"]


@pytest.mark.parametrize("ending", [signal.SIGINT, KILL])
@on_posix
def test_a_client_that_ends_leaves_no_shards(client, ending):
    with started([*COMMAND, *LONG, "--cluster", client.scheduler.address]) as child:
        while not any(client.nbytes(summary=True).values()) and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(ending)
    assert child.returncode == (130 if ending == signal.SIGINT else -ending)
    assert becomes_idle(client)


def files_in(folder):
    return {name for _, _, names in os.walk(folder) for name in names if "lock" not in name}


def test_one_machine_uses_its_disk_and_leaves_it_clean(slices, monkeypatch):
    monkeypatch.setattr("tilework.runtime.cluster.SPILL_SHARE", 1e-12)
    Path("shards", f"tilework-shards-{socket.gethostname()}-99999999-x").mkdir(parents=True)
    spilled = set()
    with tw.settings(spill="shards", progress=lambda *_: spilled.update(files_in("shards"))):
        assert swept("12x8", "mosaic", mod=97) == reference("12x8", "mosaic", mod=97)
    assert spilled
    assert os.listdir("shards") == []


@pytest.mark.parametrize("status", [3, pytest.param(130, marks=on_posix)])
def test_a_timeout_and_ctrl_c_leave_the_disk_clean(status):
    line = "count 400x24 -t mosaic --mod 97 --memory 200MB"
    assert "--spill" in run(line).err
    command = [
        *COMMAND,
        *line.split(),
        "--spill",
        "shards",
        "--timeout",
        "3" if status == 3 else "60",
    ]
    with started(command, stderr=subprocess.PIPE, text=True) as child:
        while status == 130 and not files_in("shards") and child.poll() is None:
            time.sleep(0.05)
        if status == 130:
            child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.stderr.read()
    assert (child.returncode, os.listdir("shards")) == (status, [])


def test_a_dry_run_gives_each_workers_memory_and_the_disk(client):
    line = f"count 26x26 -t mosaic --mod 97 --memory 400MB --cluster {client.scheduler.address}"
    assert "memory for each worker: about" in run(f"{line} --dry-run").out
    found = json.loads(run(f"{line} --dry-run --json").out)
    assert found["workers"] == 2
    assert found["worker_bytes"] < 6e8 < found["disk_bytes"]
    assert found["slice_bytes"] == pytest.approx(4 * (2**26 + 7 * 2**24), rel=1e-3)


def test_a_spill_folder_is_checked_and_is_for_one_machine(client):
    Path("file").touch()
    assert "cannot keep shards in" in run("count 4x4 --spill file").err
    assert "cannot be combined" in run("count 4x4 --spill shards --cluster local").err
    with pytest.raises(tw.InputError, match="one machine"), tw.settings(client=client, spill="s"):
        pass
