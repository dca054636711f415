"""What every sweep offers, however it holds its profiles, and every vector, wherever it lies."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self

from tilework.arithmetic.exact import Rows
from tilework.arrays import I32
from tilework.cover.counters import Counters, Tally
from tilework.cover.schedule import Schedule
from tilework.engines.sweep.costs import Cost
from tilework.engines.sweep.sums import Sum
from tilework.runtime.checkpoint import Arrays, Saved

if TYPE_CHECKING:
    from tilework.engines.sweep.vector import MemoryVector
    from tilework.native.crew import Call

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


class Crossing(Protocol):
    def calls(self, vector: "MemoryVector") -> Iterable["Call"]:
        """The kernel calls that take a vector through. They are made later."""


class Transition(Crossing, Protocol):
    """One slice, entered with one set of profiles."""

    work: float  # its part of the sweep's `work`

    def __hash__(self) -> int: ...

    @property
    def entry(self) -> Profiles: ...

    @property
    def exit(self) -> Profiles: ...

    @property
    def nanoseconds(self) -> float: ...


Cycle = tuple[Sequence[Transition], int]  # some slices, and how many times in a row they come


class Vector(Protocol):
    """One sum for each profile."""

    summed: Sum

    def begin(self, sweep: "Sweep", position: int, counts: Mapping[Pattern, I32]) -> None:
        """Stand before a slice, with the saved counts of each shard, if there are any."""

    def cross(self, transitions: Sequence[Any], rounds: int = 1) -> None: ...

    def totals(self, profiles: Profiles, counters: Counters) -> Rows:
        """Of the flush profiles, for each modulus; or with none, a bound on their bits."""

    def copy(self) -> Self: ...

    def dot(self, profiles: Any, other: Self, its_profiles: Any) -> list[int]:
        """For each modulus, the sum of the products of equal profiles' counts, not yet reduced."""

    def saved(self) -> tuple[Saved, dict[str, object]]:
        """The arrays of its counts for a checkpoint, and what is to be said of them."""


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
    recipe: tuple[Any, ...]  # the arguments from which its class makes it again

    @property
    def visits(self) -> float:
        """Profiles, summed over the cells."""

    @property
    def first(self) -> Profiles: ...

    @property
    def steady_size(self) -> float:
        """The profiles in its longest run."""

    @property
    def planes_at_once(self) -> int:
        """How many go through together most quickly."""

    @property
    def may_end(self) -> bool:
        """False if it is known that no profile ends flush."""

    def cost(self, is_measured: bool = False) -> Cost | None:
        """For all its planes, if that is known. To measure it may take a few seconds."""

    def find_size(self) -> None:
        """Do what it takes for the figures above to be whole."""

    def vector(self, summed: Sum) -> "MemoryVector":
        """The sum for the empty profile."""

    def cycles_from(self, start: int = 0) -> Iterator[Cycle]:
        """The slices from this position on. Of an endless sweep, the last cycle repeats."""

    def take_up(self, position: int, arrays: Arrays, sizes: Mapping[Pattern, float]) -> bool:
        """Go on from saved profiles in shards of these sizes, if they fit this slice."""

    def backtrace(self) -> Backtrace | None:
        """None if there is no solution."""

    def cheapest(self) -> list[int] | None:
        """The moves of a solution of least cost. With no costs, any."""


def in_turn(cycles: Iterable[tuple[Sequence[Any], int]]) -> Iterator[Any]:
    """Each transition of some cycles."""
    return (one for cycle, rounds in cycles for _ in range(rounds) for one in cycle)
