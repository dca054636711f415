"""Signals, forks, and the caps that a system puts on memory."""

import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from helpers import COMMAND, started

import tilework as tw
from tilework.native import loader

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and signals")


def capped(flag, kilobytes, *command):
    line = ["bash", "-c", f'ulimit {flag} {kilobytes}; exec "$@"', "-", *command]
    return subprocess.run(line, capture_output=True, text=True)


@on_linux
@pytest.mark.parametrize("kilobytes", [200_000, 300_000, 400_000])
def test_under_ulimit_a_solver_answers_or_names_memory(kilobytes):
    done = capped("-v", kilobytes, *COMMAND, "pack", "20x20", "-t", "F5,W5", "--timeout", "20")
    assert done.returncode == 0 or (done.returncode == 3 and "memory" in done.stderr.lower())


@on_linux
def test_lists_keep_within_ulimit_on_data():
    script = "import tilework as tw; tw.sample('XXXXXX/' * 5 + 'XXXX', 'pentominoes,hexominoes')"
    done = capped("-d", 3_000_000, sys.executable, "-c", script)
    assert done.returncode == 0 or "LimitError" in done.stderr.splitlines()[-1]


def test_the_callers_own_arrays_do_not_count():
    with tw.settings(memory="100MB"):
        every = tw.tilings("6x6")
        next(every)
        mine = np.ones(40_000_000)
        assert tw.count("12x12", "mosaic", mod=1000) == tw.count("12x12", "mosaic") % 1000
        assert sum(1 for _ in every) == 6727 and mine.all()


@on_linux
def test_sigterm_leaves_no_draft():
    script = """if True:
        import os, sys, time, tilework.__main__ as command
        os.fsync = lambda _: time.sleep(60)
        sys.argv[1:] = ["solve", "2x2", "-o", "a.svg"]
        command.main()"""
    with started([sys.executable, "-c", script]) as child:
        while not os.listdir():
            time.sleep(0.01)
        os.killpg(child.pid, signal.SIGTERM)
    assert child.returncode == -signal.SIGTERM and not os.listdir()


@on_linux
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_does_not_inherit_the_lock_of_a_compiling_thread():
    with loader._loading:
        if not (child := os.fork()):
            os._exit(loader._loading.locked())
    assert os.waitpid(child, 0)[1] == 0


def test_sat_solvers_run_off_the_main_thread(monkeypatch):
    """On the main thread they would take over Ctrl-C."""
    from pysat import solvers

    threads = []
    monkeypatch.setattr(
        solvers.MainThread, "check", lambda: threads.append(threading.get_ident()) or 0
    )
    tw.challenge("12x12", "tetrominoes", seed=1)
    assert threads and threading.get_ident() not in threads
