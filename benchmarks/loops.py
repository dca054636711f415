"""Loops and paths, beside a plug DP in C++ and beside plain counts of a like size."""

from functools import partial

from measure import PRIME, agree, build, heading, in_turns, row, run, seconds, tilework

MODULUS = 998_244_353
KINDS = ("loop", "pipes"), ("loop", "pipes,blank"), ("path", "pipes,blank")
HOLES = "--hole 3,3 --hole 3,4 --hole 8,7 --hole 8,8"


def loops():
    plug = build("plug")
    heading("Work", "Answer", "plug", "tilework", "Ratio", "Memory", "plug's")
    for rule, tiles in KINDS:
        work = f"18x18 -t {tiles} --rule {rule}"
        ours = tilework(f"count {work} --mod {MODULUS}", 2)
        theirs = run(plug, 18, 18, rule, *tiles.split(",")[1:])
        agree(work, ours.output, theirs.output)
        times = seconds(theirs.seconds), seconds(ours.seconds)
        sizes = (f"{one.megabytes:,.0f} MB" for one in (ours, theirs))
        row(f"`{work}`", ours.output, *times, f"{theirs.seconds / ours.seconds:.0f}x", *sizes)


def loops_beside_tilings():
    heading("Work", "Time", "Beside", "Its time", "Share")
    mosaic = f"count 26x26 -t mosaic --mod {MODULUS}"
    pairs = [
        (f"count 18x18 -t {tiles} --rule {rule} --mod {modulus}", mosaic)
        for modulus in (MODULUS, PRIME)
        for rule, tiles in KINDS
    ]
    small = "count 12x12", f"count 12x12 {HOLES}", "solve 20x20", "sample 12x12"
    pairs += [(f"{line} -t pipes --rule loop", "count 8x8") for line in small]
    for line, other in pairs:
        ours, theirs = in_turns(partial(tilework, line), partial(tilework, other), 3)
        share = f"{ours.seconds / theirs.seconds:.2f}"
        row(f"`{line}`", seconds(ours.seconds), f"`{other}`", seconds(theirs.seconds), share)
