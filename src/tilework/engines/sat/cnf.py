"""A cover as a Boolean formula with exactly one model for each solution.

Variable i + 1 says that move i is used. Every helper variable is defined both ways, so the moves
decide it; the usual one-way encodings would give a tiling many models.
"""

import itertools

import numpy as np

from tilework.cover import Cover
from tilework.runtime.limits import need_memory, tick

_PAIRWISE_UP_TO = 48


class Formula:
    def __init__(self, moves: int) -> None:
        self.true = self.variables = moves + 1
        self.clauses = [[self.true]]

    def add(self, *literals: int) -> None:
        if self.true not in literals:
            self.clauses.append(
                [literal for literal in literals if literal != -self.true] or [-self.true]
            )

    def between(self, literals: list[int], least: int, most: int | None) -> None:
        """A sequential counter: reached[k] says that at least k of the literals so far are true."""
        most = None if most is None or most >= len(literals) else most
        if least > len(literals):
            self.add()
            return
        top = max(least, most or 0)
        need_memory(600 * len(literals) * top, "the formula")
        reached = [self.true] + [-self.true] * top
        for literal in literals:
            tick()
            if most is not None:
                self.add(-literal, -reached[most])
            for k in range(top, 0, -1):
                if reached[k - 1] != -self.true:
                    self.variables = now = self.variables + 1
                    self.add(-reached[k], now)
                    self.add(-reached[k - 1], -literal, now)
                    self.add(-now, reached[k], literal)
                    self.add(-now, reached[k], reached[k - 1])
                    reached[k] = now
        self.add(reached[least])


def clauses_of(cover: Cover) -> Formula:
    need_memory(3000 * cover.moves.size, "the formula")
    formula = Formula(len(cover.moves))
    users: list[list[int]] = [[] for _ in range(cover.item_count + 1)]
    for variable, items in enumerate(cover.moves.tolist(), start=1):
        for item in items:
            users[item].append(variable)
    clashes: set[tuple[int, int]] = set()
    for variables in users[:-1]:
        tick()
        formula.add(*variables)
        if len(variables) > _PAIRWISE_UP_TO:
            formula.between(variables, 0, 1)
        else:
            clashes.update(itertools.combinations(variables, 2))
    formula.clauses += [[-a, -b] for a, b in sorted(clashes)]
    for digit, limits in enumerate(cover.counters.limits):
        formula.between((np.flatnonzero(cover.uses[:, digit]) + 1).tolist(), *limits)
    return formula
