"""Measure tilework beside its baselines, check that the answers agree, and print tables.

python benchmarks/run.py [PART ...], where the parts are the functions listed at the end
"""

import compileall
import contextlib
import json
import logging
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import peers
from cores import ceiling, routes, two_cores
from loops import loops, loops_beside_tilings
from marks import marks
from measure import (
    BASELINES,
    BEDLAM,
    PRIME,
    agree,
    build,
    heading,
    in_turns,
    row,
    run,
    seconds,
    tilework,
)
from PIL import Image

import tilework as tw
from tilework.engines.dimer.determinant import pfaffian
from tilework.geometry.orders import schedules
from tilework.geometry.pictures import picture_of
from tilework.geometry.shapes import mask_of
from tilework.methods.kasteleyn import graph_of
from tilework.methods.sweeps import best
from tilework.native.kernel import prepare_all
from tilework.questions.posing.description import Description

REPEATS = 3
PATIENCE = 30  # seconds for each optimum
SWEEPS = (  # rows, columns, tiles, the arguments of dense.cpp if it applies, those of sparse.cpp
    (24, 24, "domino", [], "##"),
    (24, 24, "monomino,domino", ["monomers"], "# ##"),
    (15, 15, "trominoes", None, "### ##/#."),
    (500, 16, "mosaic", None, "##/## ##/#."),
    (100, 10, "tetrominoes", None, "#### ##/## ###/.#. .##/##. #../###"),
)


RIGID = (
    ("15x12", "L5"),
    ("100x10", "L5"),
    ("10x9", "pentominoes"),
    ("16x14", "L4"),
    ("8x6", "hexominoes"),
    ("12x7", "hexominoes"),
    ("60x8", "pentominoes"),
    ("20x13", "Y5"),
    ("60x20", "I4"),
    ("32x28", "T4"),
    ("16x15", "T4,S4"),
    ("27x20", "I3"),
    ("28x21", "I4"),
    ("14x14", "I3,O4"),
    ("20x17", "I4,O4"),
    ("16x15", "I3,O4"),
    ("20x18", "I4,O4"),
)


def timed(work, repeats=REPEATS):
    """The result, and the least seconds of some runs in this process."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return result, min(times)


def versus(work, against, ours, theirs):
    row(work, against, seconds(theirs), seconds(ours), f"{theirs / ours:.0f}x")


def with_holes(side, count, **options):
    """Half of the holes on each colour, at seeded places."""
    whole = tw.board(f"{side}x{side}" if isinstance(side, int) else side, **options)
    chance, cells = np.random.default_rng(1), np.argwhere(whole.mask)
    colours = (cells[cells.sum(axis=1) % 2 == colour] for colour in (0, 1))
    holes = [chance.choice(own, count // 2, replace=False) for own in colours]
    return tw.board(whole, holes=np.concatenate(holes).tolist())


def sweep():
    dense, sparse = build("dense"), build("sparse")
    heading(
        "Board", "Tiles", "Answer", "dense", "sparse", "tilework", "Ratio", "Memory", "sparse's"
    )
    for rows, cols, tiles, dense_words, pictures in SWEEPS:
        ours = tilework(f"count {rows}x{cols} -t {tiles} --method sweep --mod {PRIME}", REPEATS)
        theirs = [run(sparse, rows, cols, *pictures.split())]
        theirs += [] if dense_words is None else [run(dense, rows, cols, *dense_words)]
        agree(tiles, ours.output, *(own.output for own in theirs))
        times = [seconds(theirs[1].seconds) if theirs[1:] else "", seconds(theirs[0].seconds)]
        ratio = min(own.seconds for own in theirs) / ours.seconds
        sizes = (f"{own.megabytes:,.0f} MB" for own in (ours, theirs[0]))
        row(
            f"{rows}x{cols}",
            tiles,
            ours.output,
            *times,
            seconds(ours.seconds),
            f"{ratio:.0f}x",
            *sizes,
        )


def shapes():
    heading("Board", "Tiles", "Profiles at most", "Time", "ns a profile and cell")
    for name, board, tiles in (
        ("cylinder, 100x22", tw.board("100x22", wrap="cols"), "domino"),
        ("22x22 with 10 holes", with_holes(22, 10), "mosaic"),
        ("aztec:24", "aztec:24", "domino"),
        ("box, 5x5x5", "5x5x5", "monomino,domino"),
        ("26x26", "26x26", "mosaic"),
    ):
        sweep_row(name, board, tiles)


def sweep_row(name, board, tiles):
    sweep = best(schedules(Description(tiles).finite(board)), 1, kind="diagrams").sweep
    _, taken = timed(lambda: tw.count(board, tiles, mod=PRIME, method="sweep"), 2)
    row(name, tiles, f"{sweep.peak:,.0f}", seconds(taken), f"{taken * 1e9 / sweep.visits:.2f}")


def scaling():
    heading("Work", "Time", "Memory", "Over the row above")
    for first, second in (
        ("2000x16 -t mosaic --mod 1e9+7", "20000x16 -t mosaic --mod 1e9+7"),
        ("22x22 -t mosaic --mod 1e9+7", "22x22 -t mosaic"),
    ):
        one, other = (tilework(f"count {line} --method sweep", 2) for line in (first, second))
        row(f"`{first}`", seconds(one.seconds), f"{one.megabytes:.0f} MB", "")
        ratio = f"{other.seconds / one.seconds:.1f}x"
        row(f"`{second}`", seconds(other.seconds), f"{other.megabytes:.0f} MB", ratio)


def rigid():
    sparse = build("sparse")
    heading(
        "Board", "Tiles", "sparse", "tilework", "Ratio", "In process", "Ratio", "Memory", "sparse's"
    )
    for board, tiles in RIGID:
        masks = (mask_of(tile.cells) for tile in Description(tiles).finite(board).tiles.tiles)
        pictures = [picture_of(mask).replace("X", "#") for mask in masks]
        ours, theirs = in_turns(
            partial(tilework, f"count {board} -t {tiles} --mod {PRIME}"),
            partial(run, sparse, *board.split("x"), *pictures),
            2 * REPEATS,  # short runs vary the most
        )
        agree(tiles, ours.output, theirs.output)
        times = [seconds(theirs.seconds)]
        for taken in (ours.seconds, timed(partial(tw.count, board, tiles, mod=PRIME))[1]):
            times += [seconds(taken), f"{theirs.seconds / taken:.1f}x"]
        row(board, tiles, *times, *(f"{one.megabytes:,.0f} MB" for one in (ours, theirs)))


def hard():
    heading("Work", "Time", "Memory", "Its `--dry-run`")
    centre = " ".join(f"--hole {row},{col}" for row in range(6, 9) for col in range(5, 10))
    for line in (
        "count 12x12 -t mosaic --wrap both --mod 1e9+7",
        "count 10x10 --wrap both --up-to-symmetry",
        "count 24x24 -t I3 --mod 1e9+7",
        "count 7x7 -t heptominoes",
        "count 3x4x5 -t pentominoes:1",
        "count 5x5x5 -t Y5 --memory 3GB",
        f"count 4x4x4 -t {BEDLAM} --up-to-symmetry",
        "count 24x24 -t mosaic",
        "pack 12x12 -t V5",
        "list 8x8 --limit 200000",
        "solve 10x10 -t T4:24,monomino",
        f"solve 15x15 {centre} -t hexominoes:1",
    ):
        done, guess = tilework(line), ""
        if line.startswith("count"):
            guess = seconds(json.loads(tilework(line + " --dry-run --json").output)["seconds"])
        name = f"`{line}`".replace(f" {centre}", "` less its central 3x5, `").replace("` -t", "`-t")
        row(
            name.replace(BEDLAM, "BEDLAM"),
            seconds(done.seconds),
            f"{done.megabytes:,.0f} MB",
            guess,
        )


def start():
    heading("Work", "Time")
    imports = run(sys.executable, "-c", "import numpy, flint", repeats=10).seconds
    small = tilework("count 8x8", 10).seconds
    row('`python -c "import numpy, flint"`', seconds(imports))
    row("`tilework count 8x8`", f"{seconds(small)}, which is {small / imports:.1f} times that")
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, TILEWORK_CACHE=empty):
        first = tilework("count 15x15 -t trominoes").seconds
    row("`tilework count 15x15 -t trominoes` the first time, when it compiles", seconds(first))


def strips():
    heading("Work", "Against", "Its time", "tilework", "Ratio")
    ours = tilework("count 10x10^18 -t mosaic --mod 10^6", REPEATS)
    theirs = run(sys.executable, BASELINES / "matrix_power.py", 10, 10**18, 10**6)
    agree("mosaic", ours.output, theirs.output)
    versus("`10x10^18 -t mosaic --mod 10^6`", "`matrix_power.py`", ours.seconds, theirs.seconds)
    ours, (value, taken) = (
        tilework("count 1000x1000", REPEATS),
        timed(lambda: peers.resultant(1000), 1),
    )
    agree("1000x1000", ours.output, str(value))
    versus("`1000x1000`", "FLINT's resultant", ours.seconds, taken)
    board = with_holes(60, 10)
    (count, own), (value, taken) = (
        timed(lambda: tw.count(board)),
        timed(lambda: peers.determinant(board.mask), 1),
    )
    agree("60x60", count, value)
    versus("60x60 with 10 holes, in process", "FLINT's determinant", own, taken)
    heading("Work", "Time")
    for line in (
        "count 4096x4096",
        "count 10000x10000",
        "count 1000x1e18 --mod 1e9+7",
        "count 1000x1e18 --mod 1e6",
        "recurrence 16xN",
        "recurrence 5xN -t pentominoes",
    ):
        row(f"`{line}`", seconds(tilework(line).seconds))
    row(
        "300x300 with 10 holes, in process",
        seconds(timed(lambda: tw.count(with_holes(300, 10)), 1)[1]),
    )


def dimers():
    heading("Work", "Time", "Over the flat board")
    flat = tilework("count 1000x1000", REPEATS).seconds
    for line in ("count 1000x1000 --wrap both", "count 1000x1000 --wrap cols"):
        taken = tilework(line, REPEATS).seconds
        row(f"`{line}`", seconds(taken), f"{taken / flat:.1f}x")
    heading("Work, in process", "Against", "Its time", "tilework", "Ratio")
    for name, board in (
        ("a 60x60 torus with 10 holes", with_holes(60, 10, wrap="both")),
        ("dihexes on `triangle:60`", tw.board("triangle:60", grid="hex")),
        ("lozenges on `hexagon:24` with 10 holes", with_holes("hexagon:24", 10)),
    ):
        count, own = timed(lambda b=board: tw.count(b))
        graph = graph_of(Description("domino").finite(board))
        value, taken = timed(lambda g=graph: peers.dense_determinant(g), 1)
        ours = abs(pfaffian(graph, (0, 0))) if graph.is_torus else count
        agree(name, value, ours if graph.is_bipartite else ours**2)
        versus(name, "FLINT's determinant", own, taken)
    heading("Work", "Time")
    holes = " ".join(f"--hole {row},{col}" for row, col in with_holes(60, 10).holes)
    with tempfile.TemporaryDirectory() as folder:
        for line in (
            "count hexagon:300",
            "sample hexagon:100 --seed 1 -o cubes.png",
            "sample 60x60 HOLES --seed 1",
            "heatmap 60x60 HOLES -o heat.png",
            "sample 60x60 HOLES --wrap both --seed 1",
            "sample triangle:60 -t dihex --seed 1",
        ):
            taken = tilework(line.replace("HOLES", holes).replace("-o ", f"-o {folder}/")).seconds
            name = f"`{line.replace(' HOLES', '')}`"
            row(name + (", with 10 holes" if "HOLES" in line else ""), seconds(taken))


def grids():
    heading("Board", "Tiles", "Profiles at most", "Time", "ns a profile and cell")
    for board, grid, tiles in (
        ("100x22", "square", "monomino,domino"),
        ("100x22", "triangle", "monomino,domino"),
        ("100x22", "hex", "monomino,domino"),
        ("99x14", "square", "trominoes"),
        ("100x12", "triangle", "lozenge,triamond"),
        ("99x13", "hex", "trihexes"),
    ):
        sweep_row(f"{board}, {grid}", tw.board(board, grid=grid), tiles)


def weights():
    heading(
        "Work, modulo 1000000007", "Added", "Plain", "With it", "Ratio", "Memory, plain", "With it"
    )
    for line, added in (
        ("24x24 -t monomino,domino", "--weight monomino=2"),
        ("24x24 -t monomino,domino", "--weight monomino=1/3 --weight domino=5"),
        ("99x16 -t trominoes", "--weight L3=2 --weight I3=3"),
        ("15x12 -t L5", "--weight L5:one-sided=2"),
        ("20x20 -t monomino,O4,L3", "--by O4"),
    ):
        plain, other = (tilework(f"count {line} {more} --mod {PRIME}", 2) for more in ("", added))
        times = (
            seconds(plain.seconds),
            seconds(other.seconds),
            f"{other.seconds / plain.seconds:.1f}x",
        )
        row(
            f"`{line}`",
            f"`{added}`",
            *times,
            *(f"{own.megabytes:.0f} MB" for own in (plain, other)),
        )
    heading("Work", "Time")
    for line in (
        "count 12x12 --rule fault-free",
        "count 8x1e18 -t monomino,domino --rule tatami --mod 1e9+7",
        "sample aztec:200 --weight 1x2:fixed=2",
    ):
        row(f"`{line}`", seconds(tilework(line).seconds))


def optima():
    heading("Work, in process", "Against", "Its time", "tilework", "Ratio")
    chance = np.random.default_rng(1)

    def holed(rows, cols, count):
        holes = chance.choice(np.argwhere(np.ones((rows, cols))), count, replace=False)
        return tw.board(f"{rows}x{cols}", holes=holes.tolist())

    def beside(name, against, ours, theirs):
        row(name, against, seconds(theirs), seconds(ours), f"{ours / theirs:.1f} times as long")

    chips, large = holed(10, 150, 60), holed(300, 300, 4500)
    counting = timed(lambda: tw.count(chips, "2x3,monomino", mod=PRIME))[1]
    packing = timed(lambda: tw.pack(chips, "2x3").tiling)[1]
    beside("pack `2x3` on 10x150 with 60 holes", "the count with `monomino`", packing, counting)
    (best, own), (flow, taken) = (
        timed(lambda: tw.pack(large)),
        timed(peers.maximum_matching(large.mask)),
    )
    agree("300x300", best.value, 2 * flow)
    beside("pack dominoes on 300x300 with 5% holes", "SciPy's maximum flow", own, taken)
    heading("Work, in process", "Value", "CP-SAT", "tilework")
    for ask, board, tiles in (
        (tw.cheapest, "14x15", "squares"),
        (tw.cheapest, "13x13", "squares,13x13:0"),
        (tw.cheapest, "19x19", "squares,19x19:0"),
        *((tw.pack, f"{side}x{side}", "V5") for side in (10, 12, 14, 16)),
        *((tw.pack, f"{side}x{side}", "T4") for side in (11, 13, 15, 21)),
        (tw.pack, "29x29", "O4"),
    ):
        cover = Description(tiles).finite(board).cover
        outcomes = [
            timed(lambda c=cover, a=ask: peers.by_cp_sat(c, a is tw.pack, PATIENCE), 1),
            timed(lambda a=ask, b=board, t=tiles: proved_value(a, b, t), 1),
        ]
        values = [value for value, _ in outcomes if value is not None]
        agree(board, *values or [None])
        times = ("not proved" if value is None else seconds(taken) for value, taken in outcomes)
        row(f"`{ask.__name__} {board} -t {tiles}`", max(values, default=""), *times)


def proved_value(ask, board, tiles):
    with contextlib.suppress(tw.LimitError), tw.settings(timeout=PATIENCE):
        return ask(board, tiles).value
    return None


def puzzles():
    heading("Work, in process", "Against", "Its time", "tilework", "Ratio")
    board = tw.board("4096x4096", holes=[(1000, 3000)])
    own = timed(lambda: tw.solve(board, "L3").labels, 5)[1]
    taken = timed(lambda: np.arange(4096**2, dtype=np.int32), 5)[1]
    times = seconds(taken), seconds(own), f"{own / taken:.1f} times as long"
    row("solve `4096x4096 -t L3` to `.labels`", "`numpy.arange`", *times)
    heading("Work, in process", "Time")
    with tempfile.TemporaryDirectory() as folder:
        for name, work in {
            "count `3x4x5 -t pentominoes:1`": lambda: tw.count("3x4x5", "pentominoes:1"),
            "solve 500x500 with 1000 holes": lambda: tw.solve(with_holes(500, 1000)),
            "solve `25x25 -t Y5`, by SAT": lambda: tw.solve("25x25", "Y5"),
            "solve `4096x4096 -t L3` and save it as PNG": lambda: tw.solve(board, "L3").save(
                f"{folder}/a.png"
            ),
            "sample `aztec:500`": lambda: tw.sample("aztec:500", seed=1),
            "sample `100x100`": lambda: tw.sample("100x100", seed=1),
            "sample `10x20 -t tetris`": lambda: tw.sample("10x20", "tetris", seed=1),
        }.items():
            row(name, seconds(timed(work, 1)[1]))


def walks():
    heading("Work", "Time", "Memory")
    with tempfile.TemporaryDirectory() as folder:
        plan = with_holes(100, 300).mask.copy()
        plan[:40, 60:] = False
        Image.fromarray(plan).save(f"{folder}/plan.png")
        for line in (
            "sample 100x100 -t tetrominoes --approx",
            "sample 90x90 -t trominoes --approx",
            "sample 500x500 -t monomino,domino --approx",
            "sample 1000x1000 -t monomino,domino --approx",
            "sample plan.png --cell white -t 1x1,1x2:20%,2x2:40%,2x3:20% --approx",
            "solve 50x50 -t monomino,O4:10",
            "solve 12x12 -t 1x1,1x2:5,2x2:5,2x3:5",
            "solve 50x50 -t I4:125,O4:125,T4:124,L4:125,S4:126",
            "challenge 30x30 -t trominoes",
        ):
            seeded = line + " --seed 1" * (not line.startswith("solve"))
            done = tilework(seeded.replace("plan.png", f"{folder}/plan.png"))
            row(f"`{line}`", seconds(done.seconds), f"{done.megabytes:,.0f} MB")


def planes():
    heading("Work", "Time", "Answer")
    for line in (
        "plane -t 9-ominoes --each",
        "survey MxN -t Y5 --to 25 --json",
        "growth -t monomino,domino",
        "growth -t I3",
    ):
        done = tilework(line)  # which fails if anything is left undecided
        answer = done.output.splitlines()[0].removeprefix("estimate: ")
        if line.startswith("plane"):
            answer = f"{done.output.count(': yes'):,} tile, and {done.output.count(': no')} do not"
        if line.startswith("survey"):
            answer = f"{len(json.loads(answer)['primes'])} primes"
        row(f"`{line}`", seconds(done.seconds), answer)


def local_cluster(workers, **options):
    from distributed import LocalCluster

    options |= {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.ERROR}
    return LocalCluster(n_workers=workers, threads_per_worker=1, **options)


def shards():
    line = f"count 26x26 -t mosaic --mod {PRIME}"
    heading("Where", "Time", "Over the first row", "Memory", "Sent between workers")
    whole = tilework(line, REPEATS)

    def beside(name, done, *cells):
        agree(name, done.output, whole.output)
        row(name, seconds(done.seconds), f"{done.seconds / whole.seconds:.1f}x", *cells)

    beside("in memory", whole, f"{whole.megabytes:,.0f} MB", "")
    with local_cluster(4, memory_limit="600MB") as own, own.get_client() as client:
        done = tilework(f"{line} --cluster {own.scheduler_address}")
        sent = client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total)
        peaks = client.run(lambda: Path("/proc/self/status").read_text().split("VmHWM:")[1].split())
        most = max(int(words[0]) for words in peaks.values()) * 1024 / 1e6
        sizes = f"{most:,.0f} MB a worker", f"{sum(sent.values()) / 1e6:,.0f} MB"
        beside("four workers of 600 MB", done, *sizes)
    with tempfile.TemporaryDirectory() as folder:
        done = tilework(f"{line} --memory 600MB --spill {folder}")
        beside("`--memory 600MB --spill DIR`", done, f"{done.megabytes:,.0f} MB", "")


def cluster():
    heading("One-thread workers", "`23x23 -t mosaic`", "Speed-up")
    done = []
    for workers in (1, 2):
        with local_cluster(workers) as own, own.get_client() as client, tw.settings(client=client):
            tw.count("14x14", "mosaic")  # loads the kernels in each worker
            done.append(timed(lambda: tw.count("23x23", "mosaic"), 2))
        row(workers, seconds(done[-1][1]), f"{done[0][1] / done[-1][1]:.2f}x")
    agree("the clusters", *(count for count, _ in done))


if __name__ == "__main__":
    tables = (
        sweep,
        shapes,
        scaling,
        rigid,
        two_cores,
        ceiling,
        routes,
        hard,
        start,
        strips,
        dimers,
        grids,
        weights,
        optima,
        puzzles,
        marks,
        loops,
        loops_beside_tilings,
        walks,
        planes,
        cluster,
        shards,
    )
    parts = {own.__name__: own for own in tables}
    compileall.compile_dir(Path(tw.__file__).parent, quiet=1)  # as an install does
    prepare_all()
    print(f"tilework {tw.__version__} on {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        parts[name]()
