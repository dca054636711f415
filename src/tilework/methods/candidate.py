"""What a method is asked, and what it offers in return."""

import copy
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from tilework.errors import Refusal
from tilework.geometry.orders import Order
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling
from tilework.runtime.checkpoint import Ledger

Answer = TypeVar("Answer", covariant=True)
Shared = TypeVar("Shared")
Counts = Sequence[int] | Mapping[int, int]  # by the index of the tracked digits; perhaps unreduced
PLAIN_BUDGET = 100_000  # profile moves: about as long as it takes to load the kernels


class Part(StrEnum):
    """Code that an answer can rest on. A check should share as little as it can."""

    PLACEMENTS = "the list of placements"
    SCHEDULES = "the making of schedules"
    REFERENCE = "the reference's own code"
    DIAGRAMS = "the sweep's diagrams and plans"
    LISTS = "the sweep's lists"
    VECTORS = "the sweep's vectors"
    FAR_TERM = "the jump to a far term"
    PRODUCT = "the product formula"
    PRODUCT_KERNEL = "the product's kernel"
    FLINT = "FLINT"
    DETERMINANT = "the determinant"
    FIRST_CELL = "the search at the first empty cell"
    FEWEST_CHOICES = "the search at the cell or piece with the fewest choices"


class Sharing(NamedTuple):
    """What a sweep in shards asks of a cluster, or of this machine's disk."""

    workers: int  # 0 without a cluster
    worker_bytes: float
    disk_bytes: float  # at most, in all
    slice_bytes: float  # exchanged in one slice, at most


@dataclass(frozen=True)
class Estimate:
    """A `method`, with its `seconds` and `bytes`. None is "not known"."""

    method: str
    detail: str = ""
    seconds: float | None = 0.0
    bytes: float | None = 0.0
    is_rough: bool = False  # whether the time comes from probes, and may be far too low
    at_least: bool = False  # whether the figures are only lower bounds
    order: Order | None = None  # in which it visits the cells
    visits: float = 0.0  # profiles, summed over the cells
    rests_on: tuple[Part, ...] = ()
    sharing: Sharing | None = None

    def __str__(self) -> str:
        return f"{self.method} ({self.detail})" if self.detail else self.method


@dataclass(frozen=True)
class Candidate(Generic[Answer]):
    """A method that is ready to run. It may still decline, by giving None or raising OverBudget."""

    estimate: Estimate
    run: Callable[[], Answer | None]
    measure: Callable[[], Estimate] | None = None  # better figures, from work done or a short trial
    otherwise: "Callable[[Ask], Candidate[Answer] | None] | None" = None  # its row's next offer

    def measured(self) -> Estimate:
        return self.measure() if self.measure else self.estimate


@dataclass(frozen=True)
class Ask:
    """A problem, with whatever its question adds."""

    problem: Problem
    modulus: int | None = None
    lengths: Sequence[int] = ()  # of a strip's terms, which rise
    generators: Sequence[random.Random] = ()  # one for each sample
    cost: int = 0  # the least, whose tilings are to be counted
    known: Tiling | None = None  # one to start from, for a list or a walk
    most: int = 0  # of the tilings that are wanted
    skipped: int = 0  # tilings that a list leaves out at its start
    first: Estimate | None = None  # the method whose answer is to be checked
    _shared: dict[object, Any] = field(default_factory=dict, compare=False, init=False)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_shared": {}}

    def saving(self, role: str, work: Callable[[Ledger], Shared]) -> Callable[[], Shared]:
        """A run of `work`, on the results that a checkpoint keeps of this problem in that role."""

        def run() -> Shared:
            with Ledger(self.problem.identity(), role) as ledger:
                return work(ledger)

        return run

    def shared(self, prepare: Callable[["Ask"], Shared]) -> Shared:
        """Work that several methods start from. It is done, or refused, only once."""
        if prepare not in self._shared:
            with Refusal() as refused:
                self._shared[prepare] = prepare(self)
            self._shared.setdefault(prepare, refused.error)
        if isinstance(prepared := self._shared[prepare], Exception):
            raise copy.copy(prepared)  # whose traceback will hold this ask
        return prepared  # type: ignore[no-any-return]


def terms_of(counts: Counts) -> dict[int, int]:
    """Those that are not 0."""
    pairs = counts.items() if isinstance(counts, Mapping) else enumerate(counts)
    return {index: count for index, count in pairs if count}
