"""Ways to run commands, and checks that several tests make."""

import contextlib
import io
import json
import os
import random
import shlex
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pytest
from scipy.stats import chisquare

import tilework as tw
from tilework import cli
from tilework.formats import saved
from tilework.formats.saved import document
from tilework.questions.counts.count import Question, count
from tilework.questions.posing.description import Description
from tilework.questions.posing.validation import validate
from tilework.questions.tilings import sample

MODULI = (1, 2, 10**6, 2**64, 10**9 + 7)


COMMAND = (sys.executable, "-m", "tilework")
IS_POSIX = os.name == "posix"
KILL = signal.SIGKILL if IS_POSIX else signal.SIGTERM  # which on Windows cannot be caught either
on_posix = pytest.mark.skipif(not IS_POSIX, reason="needs the signals, shell or files of POSIX")


def problem_of(board, tiles=None, **options):
    return Description(tiles, **options).family(board)


def seeds(count):
    """SEEDS=10 in the environment tries ten times as many."""
    return range(count * int(os.environ.get("SEEDS", 1)))


def assert_valid(tiling, board=None):
    """Through JSON and the checker behind `tilework check`."""
    (claims,) = saved.from_json(json.dumps(document(tiling)), "a tiling")
    checked = validate(claims)
    assert np.array_equal(checked.labels, tiling.labels)
    assert board is None or np.array_equal(tiling.labels >= 0, tw.board(board).mask)


@contextlib.contextmanager
def started(command, **options):
    """A process. Whatever is left of it at the end is killed, even if the test has failed."""
    with subprocess.Popen(command, start_new_session=True, **options) as child:
        try:
            yield child
            child.wait(60)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL) if IS_POSIX else child.kill()


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run(line, stdin=b""):
    """A command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin))),
    ):
        status = cli.run(shlex.split(line))
    return Outcome(status, out.getvalue(), err.getvalue())


def written(content, name="input.txt"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


SAMPLES = Path(__file__).parent / "samples"


class Stopped(Exception):
    pass


def small_cluster(**options):
    distributed = pytest.importorskip("distributed")
    options |= {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    return distributed.LocalCluster(threads_per_worker=1, host="127.0.0.1", **options)


def assert_uniform(board, tiles="domino"):
    every = list(tw.tilings(board, tiles))
    seen = Counter(sample.samples(problem_of(board, tiles), 20 * len(every), seed=1))
    assert set(seen) == set(every)
    assert chisquare(list(seen.values())).pvalue > 0.001


def agrees(board, tiles, seed):
    """Returns the method that the sweep names."""
    exact, modulus = tw.count(board, tiles, method="reference"), random.Random(seed).choice(MODULI)
    with tw.settings(threads=1 + seed % 3):
        assert tw.count(board, tiles, method="sweep", mod=modulus) == exact % modulus
        answer = count(Question(problem_of(board, tiles), method="sweep"))
    assert answer.total == exact
    return answer.method
