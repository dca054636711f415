"""Timing whole processes, and building the C++ baselines."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BASELINES = Path(__file__).parent / "baselines"
PRIME = 1_000_000_007


class Run(NamedTuple):
    output: str
    messages: str
    seconds: float
    megabytes: float


def run(*command: object, repeats: int = 1) -> Run:
    """The quickest of some runs. A failure stops the benchmark."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            began = time.perf_counter()
            child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err)
            _, status, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - began, status
            out.seek(0)
            err.seek(0)
            if status:
                sys.exit(f"{' '.join(map(str, command))} failed: {err.read()}")
            megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
            runs.append(Run(out.read().strip(), err.read().strip(), seconds, megabytes))
    return min(runs, key=lambda own: own.seconds)


def tilework(line: str, repeats: int = 1) -> Run:
    return run(sys.executable, "-m", "tilework", *line.split(), repeats=repeats)


def build(name: str) -> Path:
    program = Path(__file__).parent.parent / "build" / name
    program.parent.mkdir(exist_ok=True)
    run("g++", "-O3", "-march=native", BASELINES / f"{name}.cpp", "-o", program)
    return program


def agree(what: str, *answers: object) -> None:
    if len(set(answers)) != 1:
        sys.exit(f"the answers for {what} differ")


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
