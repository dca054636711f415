"""The command as a process: its start, its pipes, its terminal and its signals."""

import contextlib
import os
import signal
import subprocess
import time

import psutil
import pytest
from helpers import COMMAND, on_posix, run, started


@pytest.mark.parametrize("line", ["count 8x8", "count 8x10^18 --mod 1e9+7", "recurrence 3xN"])
def test_small_questions_load_no_compiler(line):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*COMMAND, *line.split()], capture_output=True, env=environment)
    imported = done.stderr.decode()
    assert done.returncode == 0
    assert "numpy" in imported
    assert not any(name in imported for name in ("llvmlite", "scipy"))


def test_the_first_run_compiles_and_says_so(tmp_path):
    def count(cache):
        command = [*COMMAND, "count", "202x202"]
        done = subprocess.run(
            command, capture_output=True, env=os.environ | {"TILEWORK_CACHE": str(cache)}
        )
        assert done.stdout.decode().split() == run("count 202x202").out.split()
        return b"compiling" in done.stderr

    assert [count(tmp_path), count(tmp_path)] == [True, False]
    for stored in tmp_path.glob(min(tmp_path.iterdir()).stem + ".*"):
        stored.write_bytes(stored.read_bytes()[:-9])
    assert count(tmp_path)
    assert count(stored / "no folder can be here")


def test_a_closed_pipe_ends_a_list_quietly():
    with started(
        [*COMMAND, "list", "20x20"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert len(child.stdout.readline().strip()) == 20
        child.stdout.close()
        assert (child.wait(30), child.stderr.read()) == (0, b"")


def user_seconds(processes):
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.cpu_times().user
    return total


@pytest.mark.parametrize(
    "line",
    ["count 25x25 -t mosaic", "count 4001x10^18 --mod 2^70", "count 5x5x6 -t hexominoes:0-1"],
)
@on_posix
def test_ctrl_c_stops_the_work_and_its_children(line):
    with started([*COMMAND, *line.split()], stderr=subprocess.PIPE) as child:
        watched = psutil.Process(child.pid)
        while user_seconds([watched, *watched.children(recursive=True)]) < 1:
            time.sleep(0.05)
        children, descendants = watched.children(), watched.children(recursive=True)
        child.send_signal(signal.SIGINT)
        assert (child.wait(10), child.stderr.read().strip()) == (130, b"")
        assert not any(own.is_running() for own in children)
        assert not psutil.wait_procs(descendants, timeout=10)[1]


def on_a_terminal(line, until=None, **environment):
    master, slave = os.openpty()
    usual = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    with started(
        [*COMMAND, *line.split()], stdout=slave, stderr=slave, env=usual | environment
    ) as child:
        os.close(slave)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(master, 4096):
                shown += chunk
                if until and until in chunk:
                    child.send_signal(signal.SIGINT)
    os.close(master)
    return shown.decode()


@on_posix
def test_a_terminal_gets_colour_a_summary_and_progress():
    assert "\x1b[48;5;" in on_a_terminal("solve 2x2")
    assert on_a_terminal("solve 1x2", NO_COLOR="1").splitlines() == [
        "1x2 with domino: solving",
        "AA",
    ]
    assert "%" in on_a_terminal("count 24x24 -t mosaic", until=b"%")
