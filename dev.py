"""Set up `.venv` in this checkout, and run tilework or its checks there, on any system.

python dev.py run count 8x8
python dev.py test [PYTEST'S ARGUMENTS]
python dev.py lint
python dev.py benchmark [PART ...]
python dev.py install
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
PACKAGES = {"product": ["-e", "."], "tools": ["-r", "requirements-dev.txt", "-e", ".[cluster]"]}
LISTS = ("pyproject.toml", "constraints.txt", "requirements-dev.txt")


def call(*command: str | Path, folder: Path | None = ROOT) -> None:
    """Run it to its end, which it also decides on Ctrl-C. A failure ends this script."""
    with subprocess.Popen(command, cwd=folder) as child:
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGINT, before)
    if child.returncode:
        sys.exit(child.returncode)


def install(group: str) -> None:
    """Unless it has been installed since the lists of packages last changed."""
    stamp, changed = VENV / group, max((ROOT / name).stat().st_mtime for name in LISTS)
    if stamp.exists() and stamp.stat().st_mtime >= changed:
        return
    if not BIN.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    call(PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", *PACKAGES[group])
    for name in {group, "product"}:
        (VENV / name).touch()


def main(task: str = "", *arguments: str) -> None:
    if task not in ("run", "test", "lint", "benchmark", "install"):
        sys.exit(__doc__)
    install("product" if task == "run" else "tools")
    if task == "run":
        call(PYTHON, "-m", "tilework", *arguments, folder=None)
    elif task == "test":
        # The tests start hundreds of processes. Where Python is told to write no bytecode, each
        # one would compile the sources again.
        call(PYTHON, "-m", "compileall", "-q", "src")
        call(PYTHON, "-m", "pytest", "-n", "3", "--dist", "worksteal", *arguments)
    elif task == "lint":
        for tool, *options in map(str.split, ("ruff check", "ruff format --check", "mypy")):
            call(BIN / tool, *options)
        call(BIN / "lint-imports", "--no-cache")
    elif task == "benchmark":
        call(PYTHON, "benchmarks/run.py", *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
