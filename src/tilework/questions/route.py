"""What the choice of a method comes to."""

from collections.abc import Callable
from dataclasses import dataclass

from tilework.model.schedule import Order

PLAIN_BUDGET = 100_000  # profile moves: about as long as it takes to load the kernels


@dataclass(frozen=True)
class Route:
    """A method that is ready to run, with its estimates. None is "not known"."""

    method: str
    run: Callable[[], list[int]]
    seconds: float | None = 0.0
    bytes: float | None = 0.0
    detail: str = ""
    order: Order | None = None
    profiles: float = 0.0

    def __str__(self) -> str:
        return f"{self.method} ({self.detail})" if self.detail else self.method
