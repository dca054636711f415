"""What every sweep offers, however it holds its profiles."""

import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from tilework.arrays import I32
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.sums import Sum
from tilework.engines.sweep.vector import Vector
from tilework.runtime.checkpoint import Arrays

Pattern = tuple[tuple[int, int], ...]  # some keys, each with whether it is covered


class Profiles(Protocol):
    """The profiles between two slices, each with a rank in the vector."""

    @property
    def size(self) -> float: ...

    @property
    def flush(self) -> dict[Tally, int]:
        """The ranks of those with nothing sticking out."""

    def arrays(self) -> Arrays:
        """What a checkpoint keeps of them."""


class Transition(Protocol):
    """One slice, entered with one set of profiles."""

    @property
    def entry(self) -> Profiles: ...

    @property
    def exit(self) -> Profiles: ...

    @property
    def work(self) -> float:
        """Its part of the sweep's `work`."""

    @property
    def nanoseconds(self) -> float: ...

    def cross(self, vector: Vector, again: bool = True) -> None:
        """Take a vector through. With `again`, others will follow."""


class Backtrace(Protocol):
    """The ways back from the end. Moves are numbered as in a whole schedule."""

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        """A solution for each generator, as likely as its weight says."""

    def uses(self) -> tuple[list[int], int]:
        """For each move, the weight of the solutions that hold it; then that of all."""


class Sweep(Protocol):
    schedule: Schedule
    counters: Counters
    planes: float  # about how many will pass through it
    peak: float  # the most profiles at any time, as far as that is known
    work: float

    @property
    def visits(self) -> float:
        """Profiles, summed over the cells."""

    @property
    def first(self) -> Profiles: ...

    @property
    def nanoseconds(self) -> float:
        """Estimated time for all planes, on one thread."""

    @property
    def steady_size(self) -> float:
        """The profiles in its longest run."""

    @property
    def planes_at_once(self) -> int:
        """How many go through together most quickly."""

    @property
    def may_end(self) -> bool:
        """False if it is known that no profile ends flush."""

    def find_size(self) -> None:
        """Do what it takes for the figures above to be whole."""

    def vector(self, summed: Sum) -> Vector:
        """The sum before the first slice."""

    def transitions(self, start: int = 0) -> Iterator[Transition]: ...

    def periodic(self) -> tuple[Sequence[Transition], Sequence[Transition]]:
        """Of an endless sweep, the transitions that come once, and those that then repeat."""

    def can_resume(self, position: int, arrays: Arrays, sizes: Mapping[Pattern, float]) -> bool:
        """Whether saved profiles, in shards of these sizes, can be those before this slice."""

    def resume(
        self, position: int, arrays: Arrays, counts: Mapping[Pattern, I32], vector: Vector
    ) -> None:
        """Take those profiles, and load the counts of each shard. A whole vector is one shard."""

    def backtrace(self) -> Backtrace | None:
        """None if there is no solution."""

    def cheapest(self) -> list[int] | None:
        """The moves of a solution of least cost. With no costs, any."""
