"""Print the table of growth constants in `results/README.md`.

python benchmarks/growth.py [TILES ...]
"""

import json
import sys

from measure import heading, row, tilework

SECONDS = 120  # for each set
SETS = (
    "mosaic",
    "trominoes",
    "tetrominoes",
    "pentominoes",
    "L3",
    "L4",
    "monomino,L3",
    "domino,L3",
    "domino,I3",
    "trihexes",
)

if __name__ == "__main__":
    heading("Tiles", "Estimate", "To within", "Proved from", "To")
    for tiles in sys.argv[1:] or SETS:
        line = f"growth -t {tiles} --timeout {SECONDS} --memory 8GB --json"
        growth = json.loads(tilework(line).output)
        row(f"`{tiles}`", *(growth[name] or "none" for name in ("log", "error", "lower", "upper")))
