"""Work on a Dask cluster."""

import contextlib
import hashlib
import os
import subprocess

import pytest
from helpers import COMMAND, KILL, run, small_cluster, started

import tilework as tw

QUESTION = ("10x30", "mosaic")


def count(mod=None, folder="saved", question=QUESTION, **settings):
    with tw.settings(checkpoint=folder, **settings):
        return tw.count(*question, mod=mod, method="sweep")


@pytest.fixture(scope="module")
def client():
    with small_cluster(n_workers=2) as cluster, cluster.get_client() as own:
        yield own


@pytest.mark.parametrize(
    "question",
    [
        lambda: tw.count("14x14", "mosaic"),
        lambda: tw.count("6x10", "pentominoes:1"),
        lambda: tw.count("400x400"),
        lambda: tw.count("10x20", "L5"),
        lambda: tw.count(tw.board("9x9", wrap="both"), "mosaic"),
        lambda: tw.count("2x3x10", "pentominoes:1"),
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
    board = tw.board("aztec:70", holes=[(69, 69), (69, 70)])
    victims, expected = list(client.run(os.getpid).values())[:1], tw.count(board)

    def kill_one(stage, fraction):
        if victims and stage == "taking the determinant":
            assert fraction < 0.5
            os.kill(victims.pop(), KILL)

    with tw.settings(client=client, progress=kill_one):
        assert tw.count(board) == expected
    assert not victims


def test_a_local_cluster_from_the_command_line():
    command = [*COMMAND, "count", "14x14", "-t", "mosaic", "--cluster", "local", "--threads", "2"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == run("count 14x14 -t mosaic")


def test_a_job_that_would_kill_its_worker_is_refused():
    with small_cluster(n_workers=1, memory_limit="1GB") as cluster, cluster.get_client() as small:
        before = small.run(os.getpid)
        outcome = run(f"count 36x36 -t mosaic --mod 7 --cluster {cluster.scheduler_address}")
        assert outcome.status == 3
        assert "larger workers" in outcome.err
        assert small.run(os.getpid) == before


def test_no_workers_and_a_lost_scheduler_are_told():
    with contextlib.closing(small_cluster(n_workers=0)) as cluster:
        line = f"count 14x14 -t mosaic --cluster {cluster.scheduler_address}"
        with started([*COMMAND, *line.split()], stderr=subprocess.PIPE, text=True) as child:
            assert "no workers" in child.stderr.readline()
            cluster.close()
            (message,) = child.stderr.read().splitlines()
    assert child.returncode == 3
    assert "scheduler is lost" in message


def test_a_worker_with_another_tilework_is_refused(client):
    def set_digest(digest):
        from tilework.runtime import workers

        workers.source_digest.cache_clear()
        workers.hashlib = type("", (), {"sha256": lambda: hashlib.sha256(digest)})

    odd_one = list(client.scheduler_info()["workers"])[:1]
    client.run(set_digest, b"other", workers=odd_one)
    try:
        with tw.settings(client=client), pytest.raises(tw.InputError, match=odd_one[0]):
            tw.count("14x14", "mosaic")
    finally:
        client.run(set_digest, b"")
