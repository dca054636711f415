"""Kernels on the paths of a graph with no cycle, whose edges are sorted by their source."""

from tilework.arrays import F64, I32, I64
from tilework.native.kernel import Kernel


@Kernel
def count_paths(nodes: int, starts: I64, targets: I32, paths: F64) -> int:
    """Add to each node's paths those of its targets, which have higher numbers."""
    for back in range(nodes):
        node = nodes - 1 - back
        for edge in range(starts[node], starts[node + 1]):
            paths[node] += paths[targets[edge]]
    return 0


@Kernel
def unrank(
    starts: I64, targets: I32, moves: I32, paths: F64, first: int, count: int, width: int, out: I32
) -> int:
    """Write the moves of some paths from node 0, `width` words for each, by their numbers."""
    for path in range(count):
        node, left, at = 0, float(first + path), path * width
        while starts[node] < starts[node + 1]:
            edge = starts[node]
            while left >= paths[targets[edge]]:
                left -= paths[targets[edge]]
                edge += 1
            if moves[edge] >= 0:
                out[at] = moves[edge]
                at += 1
            node = targets[edge]
    return 0
