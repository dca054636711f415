import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pytest
from helpers import COMMAND, run

from tilework import cli


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("count 8x8 -t domnio", 2, "did you mean domino"),
        (
            "count 8x8 --hole 8,3",
            2,
            "hole 8,3 is outside the 8x8 board; rows and columns run from 0 to 7",
        ),
        ("count 8x8 --mod 0", 2, "at least 1"),
        ("count borad.txt", 2, "existing file"),
        ("count", 2, "name a board"),
        ("count 8xN", 2, "family"),
        ("count 8x8 --cell X", 2, "--cell"),
        ("count 8x8 --by L3", 2, "not among the tiles"),
        ("count 8x8 --skip 1", 2, "--batch"),
        ("count 8x8 --up-to-symmetry --up-to-rotation", 2, "cannot be combined"),
        ("count 8x8 -t L3 --method kasteleyn", 2, "kasteleyn"),
        ("count 8x8 --threads 0", 2, "at least 1"),
        ("count 8x8 --memory lots", 2, "4GB"),
        ("count 8x8 --nonsense", 2, "No such option"),
        ("sequence 8x8", 2, "family"),
        ("solve 8x8 --depth 1", 2, "-t L3"),
        ("solve 8x8 -o tiling.bmp", 2, ".svg"),
        ("solve 8x8 -o missing/tiling.svg", 2, "cannot write"),
        ("solve 8x8 -t L3 --hole 0,0 --window 4,4,5,1", 2, "inside"),
        ("list 3x3", 1, "no tiling"),
        ("count 9^9^9x2", 3, "limit"),
        ("count 40x40 -t monomino,trominoes", 3, "of memory"),
        ("count 20x20x20", 3, "of memory"),
        ("count 8x1e18 -t mosaic --method sweep --mod 7", 3, "years"),
        ("list 99999x100000 -t L3", 3, "limit"),
        ("list 100000x100000 -t L3", 3, "limit"),
        ("count 24x24 -t mosaic --timeout 0.2", 3, "timeout"),
        ("count 3001x10^18 --mod 2^70 --timeout 0.2", 3, "timeout"),
        ("count 14x14 -t trominoes,monomino --method reference --memory 20MB", 3, "memory"),
    ],
)
def test_a_refusal_is_one_line(line, status, words):
    outcome = run(line)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
    assert words in outcome.err


def test_standard_output_holds_the_answer_alone():
    assert run("count 8x8") == (0, "12988816\n", "")
    assert run("count 3x3") == (0, "0\n", "")
    assert run("count 4x4 -t monomino,O4 --by O4").out == "0 1\n1 9\n2 16\n3 8\n4 1\n"
    assert run("count 20x20 --mod 7 -v").err == "20x20 with domino: kasteleyn (product), modulo 7\n"
    assert len(run("count 200x200").out) > 4300


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("count 8x8", "count"),
        ("count 4x4 --by domino", "counts"),
        ("count 20x20 -t mosaic --dry-run", "seconds"),
        ("sequence 2xN", "terms"),
        ("recurrence 2xN --coupled", "coupled"),
        *((f"{name} 1x2", "placements") for name in ("solve", "list", "sample", "heatmap")),
        ("export 2x2", "text"),
        ("tiles", "tiles"),
    ],
)
def test_json(line, key):
    assert json.loads(run(line + " --json").out)[key]


def test_a_contest_input_runs_unchanged():
    lines = b"2 10\r\n4 16\r\n\r\n4 50\r\n16 4\r\n0 0\r\n"
    assert run("count --batch -t mosaic --mod 1e6", lines).out == "25\n366318\n574777\n366318\n"
    assert run("count 3xN --batch --skip 1", b"3\n2\n0\n12\n-1\n").out == "3\n1\n2131\n"
    assert run("count --batch -t 1x2:fixed", b"1 2\n2 1\n3 4\n4 3").out == "1\n0\n1\n0\n"
    assert (
        run("count --batch --mod 1e9+7", b"8 1000000000000000000\n8 2\n8 8").out
        == "923818693\n34\n12988816\n"
    )
    assert "line 2" in run("count --batch", b"2 2\n3 x\n").err


@pytest.mark.parametrize("name", cli._COMMANDS)
def test_help_has_examples(name):
    assert f"  tilework {name}" in run(f"{name} --help").out.partition("Examples:")[2]


def test_version_and_completion():
    assert run("--version").out.startswith("tilework 0.")
    assert "_TILEWORK_COMPLETE" in run("--show-completion bash").out
    asking = {
        "_TILEWORK_COMPLETE": "bash_complete",
        "COMP_WORDS": "tilework count --ver",
        "COMP_CWORD": "2",
    }
    assert b"--verify" in subprocess.check_output(COMMAND, env=os.environ | asking)


@pytest.mark.parametrize("line", ["count 8x8", "count 8x10^18 --mod 1e9+7", "recurrence 3xN"])
def test_small_questions_load_no_compiler(line):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *line.split()]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "numpy" in imported
    assert not any(name in imported for name in ("numba", "llvmlite", "scipy"))


def test_the_first_run_compiles_and_says_so(tmp_path):
    def count(cache):
        command = [*COMMAND, "count", "202x202"]
        done = subprocess.run(
            command, capture_output=True, env=os.environ | {"TILEWORK_CACHE": str(cache)}
        )
        assert done.stdout.decode() == run("count 202x202").out
        return b"compiling" in done.stderr

    assert [count(tmp_path), count(tmp_path)] == [True, False]
    for stored in tmp_path.glob(min(tmp_path.iterdir()).stem + ".*"):
        stored.write_bytes(stored.read_bytes()[:-9])
    assert count(tmp_path)
    assert count(stored / "no folder can be here")


def test_a_closed_pipe_ends_a_list_quietly():
    with subprocess.Popen(
        [*COMMAND, "list", "20x20"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert len(child.stdout.readline()) == 21
        child.stdout.close()
        assert (child.wait(30), child.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    "line",
    ["count 25x25 -t mosaic", "count 4001x10^18 --mod 2^70", "count 5x5x6 -t hexominoes:0-1"],
)
def test_ctrl_c_stops_the_work_and_its_children(line):
    with subprocess.Popen([*COMMAND, *line.split()], stderr=subprocess.PIPE) as child:
        watched = psutil.Process(child.pid)
        while sum(own.cpu_times().user for own in (watched, *watched.children())) < 1:
            time.sleep(0.05)
        children = watched.children()
        child.send_signal(signal.SIGINT)
        assert (child.wait(10), child.stderr.read().strip()) == (130, b"")
        assert not any(own.is_running() for own in children)


def on_a_terminal(line, until=None, **environment):
    master, slave = pty.openpty()
    usual = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    with subprocess.Popen(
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


def test_a_terminal_gets_colour_a_summary_and_progress():
    assert "\x1b[48;5;" in on_a_terminal("solve 2x2")
    assert on_a_terminal("solve 1x2", NO_COLOR="1").splitlines() == [
        "1x2 with domino: solving",
        "AA",
    ]
    assert "%" in on_a_terminal("count 26x26 -t mosaic", until=b"%")
