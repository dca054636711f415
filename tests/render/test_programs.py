"""Programs to paste, run by their own compilers."""

import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import run

import tilework as tw

PROGRAMS = [
    ("3xN", "domino", None),
    ("4xN", "mosaic", 10**6),
    ("2xN", "domino,L3", 2**62 - 57),
    ("1xN", "domino:2", 5),
    ("3xN", "O4", 5),
]


LENGTHS = (0, 1, 2, 3, 4, 9, 50, 10**18)


def gp(script):
    return subprocess.check_output(["gp", "-q", "-f"], input=script, text=True).split()


def expected_lines(strip, tiles, mod):
    law = tw.recurrence(strip, tiles)
    return [str(law.term(length, mod or 10**9 + 7)) for length in LENGTHS]


@pytest.mark.skipif(not shutil.which("g++"), reason="needs a C++ compiler")
@pytest.mark.parametrize("strip, tiles, mod", PROGRAMS)
def test_the_cpp_compiles_and_counts(strip, tiles, mod):
    source = run(f"recurrence {strip} -t {tiles} --format cpp {f'--mod {mod}' if mod else ''}").out
    calls = "".join(f'std::printf("%lld\\n", tilings({length}LL));' for length in LENGTHS)
    Path("main.cpp").write_text(f"{source}\n#include <cstdio>\nint main() {{ {calls} }}")
    subprocess.run(["g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "main.cpp"], check=True)
    assert subprocess.check_output("./a.out", text=True).split() == expected_lines(
        strip, tiles, mod
    )


@pytest.mark.skipif(not shutil.which("gp"), reason="needs PARI/GP")
@pytest.mark.parametrize("strip, tiles, mod", PROGRAMS)
def test_the_pari_runs_and_counts(strip, tiles, mod):
    calls = "".join(f"print(tilings({length}, {mod or 10**9 + 7}))\n" for length in LENGTHS)
    source = run(f"recurrence {strip} -t {tiles} --format pari").out
    assert gp(source + calls) == expected_lines(strip, tiles, mod)


@pytest.mark.skipif(not shutil.which("gp"), reason="needs PARI/GP")
@pytest.mark.parametrize("strip, tiles, _", PROGRAMS[:-1])
def test_an_oeis_entry_agrees_with_its_program(strip, tiles, _):
    entry = run(f"recurrence {strip} -t {tiles} --format oeis").out
    data = entry.split("DATA\n")[1].split("\n\n")[0].replace(",", " ").split()
    program = entry.split("(PARI) ")[1]
    assert gp(f"{program}\nfor(n = 0, {len(data) - 1}, print(a(n)))") == data
