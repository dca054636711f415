"""Check A334875 by slices at right angles to a side, which `--verify` has no memory for.

python benchmarks/across.py FOLDER INDEX, where the folder takes the shards
"""

import sys
import time

from measure import agree
from tables import stored
from tilework.methods.route import FRESH_PRIME

import tilework as tw
from tilework.engines.sweep.choosing import by_diagrams
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.shards.sweep import ShardedSweep
from tilework.geometry.orders import Order, schedules
from tilework.questions.posing.description import Description
from tilework.runtime.checkpoint import Store

ACROSS = Order((0, 1), (1, -1), diagonal=True)


def report(stage, fraction):
    if stage == "counting":
        print(f"{fraction:.0%} after {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    folder, index, began = sys.argv[1], int(sys.argv[2]), time.monotonic()
    problem = Description("X.X/.X.", grid="hex").finite(f"triangle:{index}")
    with tw.settings(spill=folder, progress=report):
        sweep = by_diagrams(schedules(problem, only=ACROSS), 1, may_shard=True)
        ((found,),) = ShardedSweep(sweep, 1).count(SavedPass(Store(""), ""), [FRESH_PRIME])
    print(f"{found} modulo {FRESH_PRIME}, from {sweep.peak:,.0f} profiles")
    agree(f"A334875({index})", found, int(stored("A334875")[index]) % FRESH_PRIME)
