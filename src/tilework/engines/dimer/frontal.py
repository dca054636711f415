"""A Pfaffian modulo a prime, with its sign, which a determinant cannot give.

Pairs of rows are eliminated in turn. Only the *front* is held: the rows that this has touched.
"""

import numpy as np

from tilework.arrays import I64
from tilework.engines.dimer.graph import Matrix, parity
from tilework.runtime.limits import tick


class _Front:
    def __init__(self, matrix: Matrix, prime: int) -> None:
        self.matrix, self.prime = matrix, prime
        self.entries, self.rows = np.zeros((0, 0), np.int64), np.zeros(0, np.int64)
        self._slots: dict[int, int] = {}
        self._spare: list[int] = []
        self._loaded: set[int] = set()

    def _slot(self, row: int) -> int:
        if row not in self._slots:
            if not self._spare:
                self._spare = list(range(len(self.rows), len(self.rows) + 8))
                self.entries, self.rows = np.pad(self.entries, (0, 8)), np.pad(self.rows, (0, 8))
            self._slots[row] = self._spare.pop()
            self.rows[self._slots[row]] = row
        return self._slots[row]

    def load(self, row: int) -> int:
        """Bring in all of a row's entries, and return its slot."""
        here = self._slot(row)
        for other, entry in self.matrix[row].items():
            if row not in self._loaded and other not in self._loaded:
                there = self._slot(other)
                total = (int(self.entries[here, there]) + entry) % self.prime
                self.entries[here, there], self.entries[there, here] = total, -total % self.prime
        self._loaded.add(row)
        return here

    def eliminate(self, one: int, other: int) -> int:
        """Of two slots. Their rows and columns come out as zero."""
        pivot = int(self.entries[one, other])
        scaled = self.entries[one] * pow(pivot, -1, self.prime) % self.prime
        product = np.outer(self.entries[other], scaled)
        self.entries = (self.entries + product - product.T) % self.prime
        self._spare += [one, other]
        return pivot


def pfaffian(matrix: Matrix, ranks: I64, prime: int) -> int:
    """The prime is below 2^31."""
    front, paired, total = _Front(matrix, prime), dict[int, None](), 1
    for row in ranks.argsort().tolist():
        if row not in paired:
            tick("finding a sign", len(paired) / len(matrix))
            here = front.load(row)
            if not len(others := front.rows[front.entries[here] != 0]):
                return 0
            other = int(others[ranks[others].argmin()])
            total = total * front.eliminate(here, front.load(other)) % prime
            paired |= {row: None, other: None}
    return total * parity(list(paired)) % prime
