"""What the choice of a counting method comes to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tilework.geometry.orders import Order

PLAIN_BUDGET = 100_000  # profile moves: about as long as it takes to load the kernels
FRESH_PRIME = 2**30 - 35  # for checks: it is below every prime that an exact count is made from
PLACEMENTS, SCHEDULES = "the list of placements", "the making of schedules"


class Sharing(NamedTuple):
    """What a sweep in shards asks of a cluster, or of this machine's disk."""

    workers: int  # 0 without a cluster
    worker_bytes: float
    disk_bytes: float  # at most, in all
    slice_bytes: float  # exchanged in one slice, at most


@dataclass
class Route:
    """A method that is ready to run, with its estimates. None is "not known"."""

    method: str
    run: Callable[[], Iterable[int]]
    seconds: float | None = 0.0
    bytes: float | None = 0.0
    detail: str = ""
    order: Order | None = None  # in which it visits the cells
    profiles: float = 0.0  # at most
    visits: float = 0.0  # profiles, summed over the cells
    trusts: tuple[str, ...] = ()  # the code that it rests on, which a check should not share
    estimate: "Callable[[], Route] | None" = None  # for one whose figures take work to find
    at_least: bool = False  # whether its figures are only lower bounds
    sharing: Sharing | None = None

    def __str__(self) -> str:
        return f"{self.method} ({self.detail})" if self.detail else self.method
