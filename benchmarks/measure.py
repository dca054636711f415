"""Timing whole processes, and building the C++ baselines."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

BASELINES = Path(__file__).parent / "baselines"
PRIME = 1_000_000_007
BEDLAM = (  # the pieces of Bruce Bedlam's cube
    "XX/X.//.X/..:1,XX/X./X.//../../X.:1,XX/X./X.//../X./..:1,XX/X./X.//X./../..:1,"
    "XX/.X/.X//X./../..:1,.X/XX/X.//../../X.:1,.X/XX/X.//../X./..:1,.X./XXX//.../.X.:1,"
    ".X./XXX//.X./...:1,XX./.X.//.../.XX:1,.X./XX./.XX:1,.XX/XX./X..:1,"
    ".X./XXX/.X.:1"
)
# A process's peak memory starts at its parent's, so a small process in between starts it.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("", time.perf_counter() - began, usage.ru_maxrss, sep="\\t", file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status) not in (0, 1))  # 1 says that there is no tiling
"""


class Run(NamedTuple):
    output: str
    messages: str
    seconds: float
    megabytes: float


def run(*command: object, repeats: int = 1) -> Run:
    """The quickest of some runs. A failure stops the benchmark."""
    runs, words = [], list(map(str, command))
    for _ in range(repeats):
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *words]
        done = subprocess.run(launch, capture_output=True, text=True, check=False)
        if done.returncode or "Traceback" in done.stderr:
            sys.exit(f"{' '.join(words)} failed: {done.stderr}")
        messages, seconds, peak = done.stderr.rsplit("\t", 2)
        megabytes = int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6
        runs.append(Run(done.stdout.strip(), messages.strip(), float(seconds), megabytes))
    return min(runs, key=lambda own: own.seconds)


def in_turns(ours: Callable[[], Run], theirs: Callable[[], Run], repeats: int) -> list[Run]:
    """The quickest run of each. They alternate, since a shared machine's speed drifts."""
    pairs = [(ours(), theirs()) for _ in range(repeats)]
    return [min(runs, key=lambda own: own.seconds) for runs in zip(*pairs, strict=True)]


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


def seconds(value: float) -> str:
    return f"{value:.3g} s"


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
