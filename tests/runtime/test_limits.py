"""--memory and --timeout hold in every command, and no output is lost in silence."""

import contextlib
import gc
import os
import re
import shlex
import signal
import subprocess
import sys
import time
import weakref
from pathlib import Path

import pytest
from helpers import COMMAND, IS_POSIX, on_posix, run, started

import tilework as tw
from tilework import cli
from tilework.engines.sweep.lists.slice_tables import SliceTables
from tilework.engines.sweep.lists.stores import Stores
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.plans.sweep import DiagramSweep
from tilework.runtime import machine
from tilework.runtime.child import killable

# Stands in for any work that never looks at a limit, in the place of the command's own.
DEAF = """
import functools, importlib, sys
from tilework import __main__, cli
module, name = cli._COMMANDS[sys.argv[1]].split(".")
module = importlib.import_module("tilework.cli." + module)
setattr(module, name, functools.wraps(getattr(module, name))(lambda **_: {work}))
__main__.main()
"""


# A process's peak memory starts at its parent's, so a small process in between starts it.
MEASURED = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss // 1000, file=sys.stderr)
"""


def measured(*command):
    """The status, the peak megabytes, and the messages."""
    if not IS_POSIX:  # where a child's peak is not kept
        done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        return done.returncode, 0, done.stderr
    launch = [sys.executable, "-S", "-c", MEASURED, *command]
    done = subprocess.run(launch, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    *messages, last = done.stderr.splitlines()
    return *map(int, last.split()), "\n".join(messages)


@pytest.mark.parametrize("name", [name for name in cli._COMMANDS if name != "serve"])
def test_every_command_takes_the_limits(name):
    assert re.search("--memory.*--timeout", run(f"{name} --help").out, re.S)


@pytest.mark.parametrize("name", ["count", "solve"])
@on_posix
def test_work_that_never_looks_is_held_to_its_limits(name):
    def deaf(work, *limit):
        return measured(sys.executable, "-c", DEAF.format(work=work), name, "2x2", *limit)

    status, _, message = deaf("sum(range(10**12))", "--timeout", "0.01")
    assert (status, "timeout" in message) == (3, True)
    status, peak, message = deaf("list(range(10**7)) * 9", "--memory", "20MB")
    assert (status, "memory limit" in message) == (3, True)
    assert peak < 250


@pytest.mark.parametrize(
    "line",
    [
        "solve 1000x1000 -o big.json",
        "solve 1400x1400 -o big.tex",
        "export 500x500 --format dlx",
        "count 2x1e6 --wrap cols --up-to-symmetry --mod 7",
        "count 2x1e30 --wrap cols --up-to-symmetry --mod 7",
    ],
)
def test_hungry_work_stays_near_its_limit(line):
    status, peak, message = measured(*COMMAND, *line.split(), "--memory", "100MB")
    assert (status, "memory" in message or "limit" in message) == (3, True)
    assert peak < 230
    assert not list(Path().glob(".*.draft"))


def test_python_calls_are_held_too():
    with pytest.raises(tw.LimitError, match="memory limit of 10 MB"), tw.settings(memory="10MB"):
        tw.sequence("2xN", terms=90_000)
    for slow in (
        lambda: tw.count("8x1e18", mod="1e99999"),
        lambda: tw.sequence("NxN", terms=10**6, mod=7),
    ):
        with pytest.raises(tw.LimitError, match="timeout"), tw.settings(timeout=0.2):
            slow()


def test_long_exact_sequences_stream():
    status, peak, _ = measured(
        *COMMAND, *["sequence", "2xN", "--terms", "30000", "--memory", "20MB"]
    )
    assert (status, peak < 100) == (0, True)
    fibonacci = [1, 1]
    while len(fibonacci) < 5000:
        fibonacci.append(sum(fibonacci[-2:]))
    assert tw.sequence("2xN", terms=5000) == fibonacci
    assert tw.sequence("8xN", "mosaic", terms=900)[-1] == tw.count("8x899", "mosaic")
    for extra in ("", " --dry-run"):
        assert "more digits in all" in run("sequence 2xN --terms 1e6" + extra).err


@on_posix
def test_ctrl_c_reaches_supervised_work():
    line = "list 20x20 --timeout 100"
    with started([*COMMAND, *line.split()], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        child.stdout.read()
    assert child.returncode == 130


@pytest.mark.parametrize(
    ("group", "files", "free"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": "900"}, 900),
        ("0::/a", {"a/memory.max": "900", "a/memory.high": "700"}, 700),
        (
            "0::/a",
            {
                "a/memory.max": "900",
                "a/memory.current": "500",
                "a/memory.stat": "inactive_file 100",
            },
            500,
        ),
        (
            "3:cpu,cpuacct:/x\n2:memory:/slurm/job_1\n0::/",
            {
                "memory/slurm/job_1/memory.limit_in_bytes": "800",
                "memory/slurm/job_1/memory.usage_in_bytes": "50",
            },
            750,
        ),
    ],
)
def test_control_groups(group, files, free, monkeypatch):
    for name, content in ({"self/cgroup": group} | files).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    monkeypatch.setattr(machine, "_PROC", Path())
    monkeypatch.setattr(machine, "_CGROUP", Path())
    assert machine.free_bytes() == free


@on_posix
def test_a_childs_death_is_told_as_it_was():
    with pytest.raises(tw.TileworkError, match="on SIGTERM$"):
        killable(lambda: os.kill(os.getpid(), signal.SIGTERM) or time.sleep(9))
    with pytest.raises(tw.TileworkError, match="no answer$"):
        killable(lambda: os._exit(1))
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert killable(lambda: 7) == 7
    finally:
        signal.signal(signal.SIGCHLD, before)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("ulimit -f 4; tilework export 40x40 > cut", 2),
        ("tilework count 8x8 > /dev/full", 2),
        ("tilework count 8x8 >&-", 2),
        ("tilework --help > /dev/full", 2),
        ("tilework count - <&-", 2),
        ("tilework count 8x8 -v 2> /dev/full", 2),
        ("tilework count XX./.../... 2>&-", 2),
        ("tilework count 8x8 2>&- <&-", 0),
    ],
)
@on_posix
def test_closed_and_full_streams(line, status, unbuffered):
    script = line.replace("tilework", shlex.join(COMMAND))
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered, "TILEWORK_TRACEBACK": ""}
    assert subprocess.run(["bash", "-c", script], env=environment).returncode == status


@pytest.mark.parametrize(
    "line",
    [
        *(f"{name} 40x40 -t mosaic -o" for name in ("solve", "list", "sample", "heatmap")),
        "check missing.txt -o",
        "tiles -o",
    ],
)
def test_an_output_is_checked_before_the_work(line):
    assert "there is no folder missing" in run(f"{line} missing/out.svg").err
    Path("kept.svg").write_text("precious")
    Path("kept.svg").chmod(0o444)
    assert "read-only" in run(f"{line} kept.svg").err
    with pytest.raises(tw.InputError, match="read-only"):
        tw.solve("2x2").save("kept.svg")
    assert Path("kept.svg").read_text() == "precious"


def test_a_file_is_not_given_another_formats_name():
    assert "end its name with .mtx" in run("recurrence 3xN --matrix m.json").err
    assert "end its name with .dlx" in run("export 2x2 -o board.json").err
    assert "no folder" in run("recurrence 30xN --matrix missing/m.mtx").err
    assert not os.listdir()


@pytest.mark.parametrize(
    "question",
    [
        lambda: tw.count("20x20", "mosaic", method="sweep"),
        lambda: tw.count("60x7", "L4"),
        lambda: tw.count("40x10", "L5", mod=7),
        lambda: tw.count("10x1e9", "mosaic", mod=10**9 + 7, holes=[(0, 10**8)]),
        lambda: tw.count("12x14", "mosaic", wrap="cols"),
        lambda: tw.count("12x12", "mosaic", up_to_symmetry=True, verify=True),
        lambda: tw.sequence("9xN", "tetrominoes", terms=12),
        lambda: tw.recurrence("10xN"),
        lambda: tw.sample("12x12", "mosaic"),
        lambda: tw.probabilities("10x15", "L5"),
        lambda: next(tw.tilings("10x15", "L5")),
        lambda: tw.pack("10x10", "T4"),
        lambda: _refused("30x30", "pentominoes"),
        lambda: _refused("40x40", "mosaic"),
    ],
)
def test_a_sweep_is_freed_as_its_question_ends(question, monkeypatch):
    made = []
    for kind in (DiagramSweep, ListSweep, Stores, SliceTables):

        def noted(self, *arguments, begin=kind.__init__, **named):
            made.append(weakref.ref(self))
            begin(self, *arguments, **named)

        monkeypatch.setattr(kind, "__init__", noted)
    gc.disable()
    try:
        question()
        assert made and not [type(one()) for one in made if one()]
    finally:
        gc.enable()


def _refused(board, tiles):
    with tw.settings(memory="100MB"), contextlib.suppress(tw.LimitError):
        tw.count(board, tiles, method="sweep")
        pytest.fail("it fits")
