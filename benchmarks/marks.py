"""The table for marks on tiles."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
from measure import PRIME, agree, build, heading, row, run, seconds, tilework


def wang(marks, suffix=""):
    return ",".join(f"monomino@{word}{suffix}" for word in marks.split())


HARD = f"{wang('0000 1111')} --rule meet:0/0 --rule meet:0/1"
ICE = f"{wang('0000 1111 1010 0101 1001 0110', ':fixed')} --rule border:1/0/0/1"
COLOURINGS = f"{wang('aaaa bbbb cccc')} --rule meet:a/b --rule meet:a/c --rule meet:b/c"
JEANDEL_RAO = wang("4212 2202 1113 2123 1333 1013 0010 1320 2021 2141 3321", ":fixed")
HEADS_AND_TAILS = " ".join(f"--rule meet:{mark}/{mark.upper()}" for mark in "abcd")


def macmahon():
    words = map("".join, itertools.product("abcd", repeat=3))
    triangles = {min(word[n:] + word[:n] for n in range(3)) for word in words}
    return (
        ",".join(f"A@{word}:1" for word in sorted(triangles)) + " --grid triangle --rule border:a"
    )


def edge_puzzle(side):
    """Cut from a board with random marks, so that it has a solution."""
    level, upright = np.random.default_rng(1).choice(list("abcdABCD"), (2, side + 1, side + 1))
    pieces = (
        level[r, c] + upright[r, c + 1].swapcase() + level[r + 1, c].swapcase() + upright[r, c]
        for r, c in np.ndindex(side, side)
    )
    return f"{side}x{side} -t {wang(' '.join(pieces), ':1')} {HEADS_AND_TAILS}"


def marks():
    program, modulo = build("marks"), f"--mod {PRIME}"
    heading("Work", "Plain C++", "tilework", "Ratio")
    for name, line, baseline in (
        ("hard squares on 28x28", f"28x28 -t {HARD} {modulo}", (program, "hard", 28)),
        ("ice on 22x22", f"22x22 -t {ICE} {modulo}", (program, "ice", 22)),
        ("3-colourings of 22x22", f"22x22 -t {COLOURINGS} {modulo}", (program, "colourings", 22)),
        ("MacMahon's triangles", f"hexagon:2 -t {macmahon()}", (build("macmahon"),)),
    ):
        ours, theirs = tilework(f"count {line}", 2), run(*baseline)
        agree(name, ours.output, theirs.output)
        row(
            name,
            seconds(theirs.seconds),
            seconds(ours.seconds),
            f"{theirs.seconds / ours.seconds:.0f}x",
        )
    heading("Work", "Time")
    with tempfile.TemporaryDirectory() as folder:
        values = Path(folder, "values.txt")
        np.savetxt(values, np.random.default_rng(1).integers(-(10**6), 10**6, (1000, 3)), "%d")
        for name, line in (
            ("count a 3x3 edge puzzle", f"count {edge_puzzle(3)}"),
            ("count a 4x4 edge puzzle", f"count {edge_puzzle(4)}"),
            ("solve that", f"solve {edge_puzzle(4)}"),
            ("solve 50x50 by Jeandel and Rao's tiles", f"solve 50x50 -t {JEANDEL_RAO}"),
            (
                "`pack 1000x3 -t domino:1000 --values`",
                f"pack 1000x3 -t domino:1000 --values {values}",
            ),
        ):
            row(name, seconds(tilework(line).seconds))
