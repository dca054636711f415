"""Make the b-files in `results/` again, or check them with `baselines/sparse.cpp`.

python benchmarks/tables.py count|extend|sparse [ENTRY ...]

`extend` counts only the terms that a file lacks, or else its last term again.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from measure import PRIME, agree, build, heading, row, run, tilework

RESULTS = Path(__file__).parent.parent / "results"


class Entry(NamedTuple):
    question: str
    known: int  # the last index in the tables we know of
    last: int
    pictures: str = ""  # the tiles for sparse.cpp, if it can take this problem
    sparse_last: int = 0  # the last index that it has memory for
    step: int = 1
    verifiable: bool = True  # if not, `across.py` checks it


ENTRIES = {
    "A219994": Entry("NxN -t domino,L3", 17, 22, "## ##/#.", 22),
    "A220061": Entry("NxN -t monomino,L3", 17, 22, "# ##/#.", 22),
    "A233807": Entry("NxN -t L3,monomino:0-1", 17, 22),
    "A211348": Entry("NxN -t monomino,2x2,3x3", 16, 22, "# ##/## ###/###/###", 22),
    "A356512": Entry("aztec:N -t domino,O4", 12, 18),
    "A356513": Entry("aztec:N -t S4:fixed,Z4:fixed,O4", 15, 22),
    "A356514": Entry("aztec:N -t S4:fixed,Z4:fixed,I4:fixed,O4", 12, 20),
    "A342907": Entry("aztec:N -t S4,O4", 12, 14),
    "A219952": Entry("NxN -t mosaic", 17, 28, "##/## ##/#.", 25),
    "A263425": Entry("NxN -t tetrominoes --step 2", 6, 7, step=2),
    "A219874": Entry("NxN -t domino,I3", 17, 18),
    "A356523": Entry("aztec:N -t domino,I4:fixed", 16, 17),
    "A122722": Entry("triangle:N -t lozenge,A:fixed", 16, 22),
    "A269869": Entry("triangle:N -t monomino,dihex", 25, 26),
    "A287595": Entry("NxN -t monomino,domino --rule apart:monomino", 12, 15),
    "A066931": Entry("hexagon:N -t lozenge --up-to-symmetry", 12, 13),
    "A028420": Entry("NxN -t monomino,domino", 27, 28),
    "A270071": Entry("NxN -t monomino,trominoes", 17, 18),
    "A364504": Entry("NxN -t domino,trominoes", 17, 18),
    "A334875": Entry("triangle:N -t X.X/.X. --grid hex", 44, 45, verifiable=False),
}


def b_file(name: str) -> Path:
    return RESULTS / f"b{name[1:]}.txt"


def stored(name: str) -> list[str]:
    return b_file(name).read_text().split()[1::2] if b_file(name).exists() else []


def count(name: str, entry: Entry, terms: Sequence[str] = ()) -> None:
    """Go on from `terms`. Each new one is counted by two routes, and a row names them."""
    terms, before, line = list(terms), stored(name), f"sequence {entry.question}"
    if (known := entry.known + 1 - len(terms)) > 0:
        terms += tilework(f"{line} --start {len(terms)} --terms {known} --bfile").output.split()[
            1::2
        ]
    for index in range(len(terms), entry.last + 1):
        flags = "--verify -v" if entry.verifiable else "-v"
        done = tilework(f"{line} --start {index} --terms 1 {flags}")
        if entry.verifiable and "verified by" not in done.messages:
            sys.exit(f"{name}: {done.messages}")
        terms.append(done.output)
        cost = f"{done.seconds:.0f} s", f"{done.megabytes:,.0f} MB"
        row(name, index, *cost, *done.messages.splitlines()[-2:])
    for index, pair in enumerate(zip(terms, before, strict=False)):
        agree(f"{name}({index})", *pair)
    b_file(name).write_text("".join(f"{index} {term}\n" for index, term in enumerate(terms)))


def extend(name: str, entry: Entry) -> None:
    count(name, entry, stored(name)[: entry.last])


def check(name: str, entry: Entry) -> None:
    terms, sparse = stored(name), build("sparse")
    for index in range(entry.known + 1, entry.sparse_last + 1):
        side = index * entry.step
        done = run(sparse, side, side, *entry.pictures.split())
        agree(f"{name}({index})", int(done.output), int(terms[index]) % PRIME)
        row(name, index, f"{done.seconds:.0f} s", f"{done.megabytes:,.0f} MB")


if __name__ == "__main__":
    task, *names = sys.argv[1:]
    routes = () if task == "sparse" else ("Counted", "Checked")
    heading("Entry", "Index", "Time", "Memory", *routes)
    for own in names or ENTRIES:
        {"count": count, "extend": extend, "sparse": check}[task](own, ENTRIES[own])
