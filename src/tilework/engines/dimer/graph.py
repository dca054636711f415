"""Cells as the vertices of a graph, with signs that make its Pfaffian count the perfect matchings.

Vertices stand in rows, and are numbered in reading order. An edge joins two neighbours in a row, or
goes down to the next row without crossing another. In the Pfaffian a matching has the sign
(-1)^(pairs of edges whose ends interleave). That parity is the sum, over the edges that go down, of
the vertices to the right of their upper ends. So it can be undone edge by edge, round holes too.
An edge over a seam adds a term of its own. With both seams, x edges over one and y over the other
also add xy, which takes four Pfaffians to undo (Kasteleyn, 1961).
"""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import I64, Mask
from tilework.cover.components import components

Matrix = list[dict[int, int]]  # [row] its entries that are not zero
Twist = tuple[int, int]  # for each seam, 1 if its edges change sign
Numbers = NDArray[Any]  # of Python's own integers
_TORUS: dict[Twist, int] = {(0, 0): 1, (0, 1): 1, (1, 0): 1, (1, 1): -1}
_SPLIT_ABOVE = 200  # runs of cells; from here it pays to look for separate parts


@dataclass(frozen=True, eq=False)
class DimerGraph:
    places: I64  # [vertex] its row, and the line of cells that crosses the rows there
    black: Mask  # [vertex] where the edges allow it, each has just one black end
    ends: I64  # [edge] its left end and then its right; or its upper and then its lower
    down: Mask  # [edge]
    seams: Mask  # [edge] whether it joins the last row to the first; and the ends of a row
    weights: Numbers  # [edge] none is zero
    names: I64  # [edge] the caller's number for it

    @property
    def size(self) -> int:
        return len(self.places)

    @functools.cached_property
    def is_bipartite(self) -> bool:
        return bool((self.black[self.ends[:, 0]] != self.black[self.ends[:, 1]]).all())

    @property
    def is_torus(self) -> bool:
        return bool(self.seams.any(axis=0).all())

    @property
    def terms(self) -> dict[Twist, int]:
        """The count is the sum of these Pfaffians times their factors, halved on a torus."""
        return _TORUS if self.is_torus else {(0, 0): 1}

    def entries(self, twist: Twist) -> Numbers:
        """[edge] what it puts in the row of its first end."""
        rows, first = self.places[:, 0], self.ends[:, 0]
        before, through = (rows.searchsorted(rows[first], side) for side in ("left", "right"))
        over_rows, over_cols = self.seams.T.astype(np.int64)
        sideways = over_cols * (before + 1)
        downwards = through - 1 - first + over_rows + over_cols * (through - 1)
        odd = np.where(self.down, downwards, sideways) + self.seams @ np.array(twist)
        return np.where(odd % 2, -self.weights, self.weights)

    def matrix(self, twist: Twist = (0, 0)) -> Matrix:
        """Skew-symmetric."""
        rows: Matrix = [{} for _ in range(self.size)]
        entries = self.entries(twist).tolist()
        for (one, other), entry in zip(self.ends.tolist(), entries, strict=True):
            if entry := entry + rows[one].pop(other, 0):  # round a narrow torus, edges are twins
                rows[one][other], rows[other][one] = entry, -entry
            else:
                del rows[other][one]
        return rows

    @functools.cached_property
    def ranks(self) -> I64:
        """[vertex] its turn, going line by line in the direction that keeps the front short."""
        by_lines = np.argsort(np.argsort(self.places[:, 1], kind="stable"))
        return min(np.arange(self.size), by_lines, key=self.front)

    def front(self, ranks: I64) -> int:
        """How many vertices are nobody's last neighbour. They stay as unknowns to the end."""
        last = np.full(self.size, -1)
        np.maximum.at(last, self.ends.ravel(), ranks[self.ends[:, ::-1].ravel()])
        return self.size - int(np.count_nonzero(np.bincount(last + 1)[1:]))

    def with_edges(self, kept: Mask) -> "DimerGraph":
        fields = ("ends", "down", "seams", "weights", "names")
        return replace(self, **{name: getattr(self, name)[kept] for name in fields})

    def on(self, kept: Mask) -> "DimerGraph":
        """The graph on some of its vertices."""
        inner = self.with_edges(kept[self.ends[:, 0]] & kept[self.ends[:, 1]])
        ends = (kept.cumsum() - 1)[inner.ends]
        return replace(inner, places=self.places[kept], black=self.black[kept], ends=ends)

    def components(self) -> I64:
        return components(self.size, *self.ends.T)

    def parts(self) -> Iterator["DimerGraph"]:
        """Its components, if it has many gaps. Checkpoints depend on their numbers."""
        down = int(self.down.sum())
        if self.size - max(down, len(self.down) - down) <= _SPLIT_ABOVE:
            yield self
            return
        labels = self.components()
        yield from (self.on(labels == label) for label in range(labels.max() + 1))


def parity(word: list[int]) -> int:
    """The sign of a permutation: 1 or -1."""
    word, sign = list(word), 1
    for place in range(len(word)):
        while (other := word[place]) != place:
            word[place], word[other], sign = word[other], other, -sign
    return sign
