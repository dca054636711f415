"""Check A334875 by slices at right angles to a side, which `--verify` has no memory for.

python benchmarks/across.py FOLDER INDEX, where the folder takes the shards
"""

import sys
import time

from measure import agree
from tables import stored

import tilework as tw
from tilework.engines.sweep.needs import Needs
from tilework.engines.sweep.offers import offers
from tilework.engines.sweep.sums import modulo
from tilework.geometry.orders import Order, schedules
from tilework.questions.counts.verify import FRESH_PRIME
from tilework.questions.posing.description import Description

ACROSS = Order((0, 1), (1, -1), diagonal=True)


def report(stage, fraction):
    if stage == "counting":
        print(f"{fraction:.0%} after {time.monotonic() - began:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    folder, index, began = sys.argv[1], int(sys.argv[2]), time.monotonic()
    problem = Description("X.X/.X.", grid="hex").finite(f"triangle:{index}")
    with tw.settings(spill=folder, progress=report):
        needs = Needs(1, kind="diagrams", may_shard=True)
        offer = next(offers(schedules(problem, only=ACROSS), needs))
        ((count,),) = offer.passing(modulo([FRESH_PRIME]))
    print(f"{count} modulo {FRESH_PRIME}, from {offer.detail}")
    agree(f"A334875({index})", count, int(stored("A334875")[index]) % FRESH_PRIME)
