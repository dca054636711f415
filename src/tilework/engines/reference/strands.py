"""The plug DP, as a tally for the reference: it follows the pipes, and notes which ends are joined.

A *joint* is a number for a side at which two pipes may meet. Joints are numbered in the order in
which they are passed, which is when no later move can reach them.
"""

from dataclasses import dataclass
from typing import Any

from tilework.cover.counters import Counters, Tally

Mates = tuple[tuple[int, int], ...]  # each open joint, rising, with the other end of its strand


@dataclass(frozen=True)
class Strands(Counters):
    """A tally starts with its `Mates`, or with None once the loop is closed.

    A move's use starts with its pipe's two joints, or zeros, and then the last joint passed.
    """

    opened: Mates = ()  # a path is a loop, if its ends are taken to be joined from the start

    @property
    def start(self) -> Any:
        return self.opened, *super().start

    def step(self, tally: Any, use: Tally) -> Any:
        mates, (one, other, passed) = tally[0], use[:3]
        if one and mates is None:
            return None
        if one:
            ends = dict(mates)
            far, near = ends.pop(one, one), ends.pop(other, other)
            if far == other and ends:
                return None
            mates = None if far == other else tuple(sorted((ends | {far: near, near: far}).items()))
        if mates and mates[0][0] <= passed:
            return None
        digits = super().step(tally[1:], use[3:]) if self.limits else ()
        return None if digits is None else (mates, *digits)

    def accepts(self, tally: Any) -> bool:
        return tally[0] is None and super().accepts(tally[1:])
