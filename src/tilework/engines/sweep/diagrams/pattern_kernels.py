"""The kernel that moves counts between a vector and one of its shards."""

from typing import NamedTuple

from tilework.arrays import I32, I64
from tilework.engines.sweep.diagrams.diagram_kernels import Nodes
from tilework.native.kernel import Kernel

MEASURE, TAKE, PUT = range(3)


class Selection(NamedTuple):
    """A diagram, and a choice of the profiles in it that have `bits` at `chosen` keys."""

    nodes: Nodes
    root_count: int
    roots: I32
    chosen: I64  # rising
    bits: I64
    chosen_count: int


@Kernel
def move(selection: Selection, action: int, whole: I32, part: I32, stack: I64) -> int:
    """Returns how many profiles are chosen. Past the last chosen key, they lie side by side."""
    (keys, lows, highs, sizes), moved, base = selection.nodes, 0, 0
    for root in range(selection.root_count):
        stack[0], stack[1], stack[2], top = selection.roots[root], base, 0, 0
        base += int(sizes[selection.roots[root]])
        while top >= 0:
            node, rank, met = stack[top], stack[top + 1], stack[top + 2]
            low, high = lows[node], highs[node]
            if node == 0:
                top -= 3
            elif met == selection.chosen_count:
                length = int(sizes[node])
                for at in range(length if action == TAKE else 0):
                    part[moved + at] = whole[rank + at]
                for at in range(length if action == PUT else 0):
                    whole[rank + at] = part[moved + at]
                moved, top = moved + length, top - 3
            elif keys[node] > selection.chosen[met]:  # so no profile here has that key
                stack[top], stack[top + 2] = 0 if selection.bits[met] else node, met + 1
            elif keys[node] == selection.chosen[met]:
                stack[top], stack[top + 2] = high if selection.bits[met] else low, met + 1
                stack[top + 1] = rank + int(sizes[low]) * selection.bits[met]
            else:
                # The high branch takes this frame, and the low one goes on top to be first.
                stack[top], stack[top + 1] = high, rank + int(sizes[low])
                stack[top + 3], stack[top + 4], stack[top + 5] = low, rank, met
                top += 3
    return moved
