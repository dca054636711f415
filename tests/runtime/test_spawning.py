"""Where there is no fork, a child is a new Python that is sent its work."""

import importlib
import pickle
import re
import subprocess
import sys
import time
from pathlib import Path

import cloudpickle
import pytest
from helpers import problem_of, run

import tilework as tw
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.runtime import process
from tilework.runtime.limits import tick
from tilework.runtime.rivals import race

SOURCE = Path(tw.__file__).parent
NO_FORK = """
from tilework import __main__
from tilework.runtime import process
process.FORKS = False
__main__.main()
"""
# Between them, these reach every call that may run in a child.
LINES = [
    "count 12x14 --mod 1e9+7",
    "count 300x300",
    "count 14x14 --wrap both",
    "count hexagon:9",
    "count 20x20 --hole 3,3 --hole 3,4",
    "count 3x1e18 -t mosaic --mod 97",
    "recurrence 7xN -t mosaic",
    "heatmap 14x14",
    "sample 14x14 --wrap both",
    "solve 30x30 --hole 0,0 --hole 0,3",
    "solve 9x25 -t Y5",
    "cheapest 30x30 --cost 1x2:fixed=2",
    "pack 14x14 -t 6x6,5x6",
]


@pytest.fixture
def no_fork(monkeypatch):
    monkeypatch.setattr(process, "FORKS", False)


def test_all_work_for_a_child_can_be_sent(monkeypatch):
    sites, reached = set(), set()

    def sent(work, slow=True):
        caller = sys._getframe(1)
        reached.add((caller.f_globals["__name__"], caller.f_lineno))
        return pickle.loads(pickle.dumps(pickle.loads(cloudpickle.dumps(work))()))

    for path in SOURCE.rglob("*.py"):
        name = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if re.search(r"(?<!def )killable\(", line):
                sites.add((name, number))
                monkeypatch.setattr(importlib.import_module(name), "killable", sent)
    for line in LINES:
        assert run(line).status in (0, 1), line
    for name, board in (("sat", "4x4"), ("matching", "4x4"), ("proof", "4x5")):
        choose.attempt(table.SOLVE, Ask(problem_of(board)), name)
    assert reached == sites


def test_a_spawned_rival_wins_its_race(no_fork):
    def endless():
        while True:
            tick()
            time.sleep(0.01)

    ask = Ask(problem_of("6x6", "L3"))
    outcome = race(endless, lambda: choose.attempt(table.COUNT, ask), 0)
    assert outcome.value == [162]


@pytest.mark.parametrize(
    ("line", "status", "out"),
    [("count 8x8", 0, "12988816\n"), ("count 2x300000000 --timeout 1", 3, "")],
)
def test_a_spawned_command_answers_and_keeps_its_limit(line, status, out):
    command = [sys.executable, "-c", NO_FORK, *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=15)
    assert (done.returncode, done.stdout) == (status, out)
