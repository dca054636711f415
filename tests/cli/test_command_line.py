"""Refusals, output and help."""

import json
import os
import subprocess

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
        ("solve 8x8 --depth 1", 2, "tiled by L3"),
        ("solve 8x8 -o tiling.bmp", 2, ".svg"),
        ("solve 8x8 -o missing/tiling.svg", 2, "cannot write"),
        ("solve 8x8 -t L3 --hole 0,0 --window 4,4,5,1", 2, "inside"),
        ("list 3x3", 1, "no tiling"),
        ("count 9^9^9x2", 3, "limit"),
        ("count 40x40 -t monomino,trominoes", 3, "of memory"),
        ("count 20x20x20 --memory 4GB", 3, "of memory"),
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
