"""The least cost and the ways to reach it, as a number that the plain DP can add and multiply."""

from dataclasses import dataclass

from tilework.cover import Weight


@dataclass(frozen=True, slots=True)
class Least:
    cost: int
    ways: int = 1

    @classmethod
    def of(cls, weight: Weight) -> "Least":
        return cls(weight.power)

    def __add__(self, other: "Least") -> "Least":
        if self.cost == other.cost:
            return Least(self.cost, self.ways + other.ways)
        return self if self.cost < other.cost else other

    def __radd__(self, zero: int) -> "Least":
        return self

    def __mul__(self, other: "Least") -> "Least":
        return Least(self.cost + other.cost, self.ways * other.ways)
