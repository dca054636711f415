"""Samples, placement counts and least costs by the plain DP, keeping every dict."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tilework.arithmetic.choice import weighted_choice
from tilework.cover import Weight
from tilework.engines.reference import Move, Profile, Walker, Ways


@dataclass(frozen=True, slots=True)
class Least:
    """The least cost and the ways to reach it, as a number that the DP can add and multiply."""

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


class PlainBacktrace:
    """The same calls as the sweep's `Backtrace`, on a whole schedule."""

    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        self.visits: list[tuple[Ways, int, list[Move], int]] = []
        ways, first_move = walker.start(), 0
        for position, slice_ in enumerate(walker.schedule.slices()):
            shift = position * walker.breadth  # profiles here are not made relative
            for cell, relative in walker.cells(slice_):
                moves = [(cells << shift, use, factor) for cells, use, factor in relative]
                self.visits.append((ways, cell << shift, moves, first_move))
                ways, first_move = walker.visit(ways, cell << shift, moves), first_move + len(moves)
        self.move_count, self.last = first_move, ways
        self.totals = {p: n for p, n in ways.items() if walker.schedule.counters.accepts(p[1])}

    def edges(self, index: int) -> Iterator[tuple[Profile, int, Any, Profile]]:
        """(profile, move, factor, next profile) at one cell. The move is -1 where it is covered."""
        ways, cell, moves, first_move = self.visits[index]
        for covered, tally in ways:
            if covered & cell:
                yield (covered, tally), -1, 1, (covered ^ cell, tally)
            for move, (cells, use, factor) in enumerate(moves, first_move):
                used = None if covered & cells else self.walker.tally_after(tally, use)
                if used is not None:
                    yield (covered, tally), move, factor, (covered ^ cells ^ cell, used)

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        states = [weighted_choice(list(self.totals.items()), generator) for generator in generators]
        chosen: list[list[int]] = [[] for _ in generators]
        for index in reversed(range(len(self.visits))):
            options = defaultdict(list)
            for before, move, factor, after in self.edges(index):
                options[after].append(((move, before), self.visits[index][0][before] * factor))
            for which, generator in enumerate(generators):
                move, states[which] = weighted_choice(options[states[which]], generator)
                if move >= 0:
                    chosen[which].append(move)
        return chosen

    def solutions(self) -> Iterator[list[int]]:
        """Every one. Each way back leads to the start, so none is a dead end."""
        sources: list[dict[Profile, list[tuple[Profile, int]]]] = [{} for _ in self.visits]
        for index, leading in enumerate(sources):
            for before, move, _, after in self.edges(index):
                leading.setdefault(after, []).append((before, move))
        stack = [(len(sources), profile, list[int]()) for profile in self.totals]
        while stack:
            index, profile, moves = stack.pop()
            if not index:
                yield moves
            for before, move in sources[index - 1][profile] if index else ():
                stack.append((index - 1, before, moves + [move] * (move >= 0)))

    def cheapest(self) -> list[int]:
        """For a walker whose values are `Least`."""
        totals: dict[Profile, Any] = dict(self.totals)
        state, chosen = min(totals, key=lambda profile: totals[profile].cost), []
        for index in reversed(range(len(self.visits))):
            reached: dict[Profile, Any] = self.visits[index][0]
            _, move, state = min(
                (reached[before].cost + (0 if factor == 1 else factor.cost), move, before)
                for before, move, factor, after in self.edges(index)
                if after == state
            )
            chosen.append(move)
        return [move for move in chosen if move >= 0]

    def uses(self) -> tuple[list[int], int]:
        onward, sums = dict.fromkeys(self.totals, 1), [0] * (self.move_count + 1)
        for index in reversed(range(len(self.visits))):
            earlier: Ways = defaultdict(int)
            for before, move, factor, after in self.edges(index):
                earlier[before] += (ways := factor * onward.get(after, 0))
                sums[move] += self.visits[index][0][before] * ways
            onward = earlier
        return sums[:-1], sum(self.totals.values())
