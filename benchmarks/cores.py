"""How well work spreads over cores, and whether a question waits where another route does not."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np
from measure import BEDLAM, PRIME, heading, in_turns, row, seconds, tilework

import tilework as tw
from tilework.native.crew import Crew
from tilework.runtime import machine, threads

SWEPT = {"mod": PRIME, "method": "sweep"}


def _times(count, board, tiles):
    """Wall and CPU seconds."""
    with tw.settings(threads=count):
        wall, cpu = time.perf_counter(), time.process_time()
        tw.count(board, tiles, **SWEPT)
        return time.perf_counter() - wall, time.process_time() - cpu


def two_cores():
    heading("Sweep", "One thread", "Two", "Speed-up", "CPU with 64 threads over that with 2")
    for board, tiles in (
        ("26x26", "mosaic"),
        ("200x10", "tetrominoes"),
        ("20x18", "I4,O4"),
        ("2000x9", "tetrominoes"),
        ("3000x17", "domino,L3"),
        ("20000x16", "mosaic"),
        ("100000x14", "mosaic"),
    ):
        runs = [[_times(count, board, tiles) for count in (1, 2, 64)] for _ in range(5)]
        (one, _), (two, cpu), (_, many) = np.min(runs, axis=0)
        ratios = f"{one / two:.2f}x", f"{many / cpu:.2f}x"
        row(f"`{board} -t {tiles}`", seconds(one), seconds(two), *ratios)


@contextlib.contextmanager
def _one_item_at_a_time(items):
    """Work is cut as for 16 cores, but done in turn. `items` gains the CPU time of each group's."""
    is_inside = False

    def timed(work, parts, *_, **__):
        nonlocal is_inside
        if is_inside:
            return [work(part) for part in parts]
        is_inside, results, times = True, [], [0.0]
        try:
            for part in parts:
                began = time.thread_time()
                results.append(work(part))
                times.append(time.thread_time() - began)
        finally:
            is_inside = False
        items.append(times)
        return results

    def run(crew, rounds=1):
        for call in crew.calls * rounds:
            share = lambda n, own=call: own.kernel(*own.arguments, crew.scratch()[0], n)  # noqa: E731
            timed(share, range(call.shares))

    users = [one for one in sys.modules.values() if vars(one).get("spread") is threads.spread]
    with contextlib.ExitStack() as stack:
        for module in users:
            stack.enter_context(mock.patch.object(module, "spread", timed))
        stack.enter_context(mock.patch.object(Crew, "run", run))
        stack.enter_context(mock.patch.object(machine, "cores", lambda: 16))
        yield


def ceiling():
    """A computed ceiling, not a measurement: it ignores memory, caches and Python's lock."""
    heading("Work", "CPU", "Over its longest serial chain", "Ceiling on 16 cores")
    for board, tiles, options in (
        ("27x27", "mosaic", SWEPT),
        ("2000x10", "tetrominoes", SWEPT),
        ("5000x18", "mosaic,monomino", SWEPT),
        ("24x24", "I3", SWEPT),
        ("11x10", "pentominoes", SWEPT),
        ("4x4x4", BEDLAM, {"up_to_symmetry": True, "method": "search"}),
    ):
        tw.count(board, tiles, **options)  # which loads all that it uses
        with _one_item_at_a_time(items := []):
            began = time.thread_time()
            tw.count(board, tiles, **options)
            work = time.thread_time() - began
        serial = work - sum(map(sum, items))
        chain = serial + sum(map(max, items))
        on_16 = serial + sum(max(*times, sum(times) / 16) for times in items)
        name = f"`{board} -t {tiles}`".replace(BEDLAM, "BEDLAM")
        row(name, seconds(work), f"{work / chain:.1f}x", f"{work / on_16:.1f}x")


def routes():
    heading("Work", "Time", "Against", "Ratio")
    rows, cols = np.indices((316, 400))
    masks = {
        "slanted": ((cols >= rows) & (cols < rows + 200))[:200, :399],
        "disc": (rows // 2 - 78.5) ** 2 + (cols // 2 - 78.5) ** 2 <= 79**2,
    }
    by = "count 20x20 -t monomino,O4,L3 --mod 1e9+7"
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, mask in masks.items():
            Path(f"{name}.txt").write_text("\n".join(map("".join, np.where(mask, "X", "."))))
        for line, against in (
            ("count 8x7 -t tetris:2", "count 8x7 -t tetris:2 --method sweep"),
            ("solve 9x25 -t Y5", "count 9x25 -t Y5"),
            ("list slanted.txt --cell X --limit 2", "solve slanted.txt --cell X"),
            ("solve disc.txt -t L3,O4", "solve disc.txt -t O4"),
            ("check floor.csv", "solve 1000x1000 -o floor.csv"),
            (f"{by} --by O4", by),
        ):
            theirs, ours = in_turns(lambda a=against: tilework(a), lambda b=line: tilework(b), 3)
            ratio = f"{ours.seconds / theirs.seconds:.1f}x"
            row(f"`{line}`", seconds(ours.seconds), f"`{against}`", ratio)
