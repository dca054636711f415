"""A number for each piece, such as its weight or its cost."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.cover import Cover, Weight
from tilework.geometry.lowering import Lowering, Selection
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Placement, all_placements
from tilework.numbers import Number


class Values(NamedTuple):
    by_shape: tuple[Number, ...] = ()  # as TileSet.shapes has them
    function: Callable[[Placement], Number] | None = None  # in place of those

    def selections(self) -> list[Selection]:
        """The orientations that have each value."""
        selections: dict[Number, list[int]] = {}
        for index, value in enumerate(self.by_shape):
            selections.setdefault(value, []).append(index)
        return list(map(tuple, selections.values()))


def digest(values: tuple[Number, ...], tiles: TileSet) -> str:
    """For the identity of a problem."""
    numbers = [f"{value.numerator:x}/{value.denominator:x}" for value in values]
    return hashlib.sha256(repr((tiles.shapes, numbers)).encode()).hexdigest()


def unit_for(weights: tuple[Number, ...]) -> int:
    return math.lcm(*{weight.denominator for weight in weights})


class Scales:
    """A problem's weights and costs, made into whole factors and into powers that are not negative.

    There is one of each for every orientation; or, where a function gives any, for every placement.
    """

    def __init__(
        self,
        tiles: TileSet,
        weights: Values | None,
        costs: Values | None,
        placements: Callable[[], Lowering],
    ) -> None:
        self.by_shape = not any(values and values.function for values in (weights, costs))
        shapes = range(len(tiles.shapes)) if self.by_shape else placements().shapes.tolist()

        def listed(values: Values | None, usual: int) -> tuple[Number, ...]:
            if values and values.function:
                return tuple(map(values.function, all_placements(placements())))
            return tuple(values.by_shape[shape] if values else usual for shape in shapes)

        self.weights, given_costs = listed(weights, 1), listed(costs, 0)
        self.cost_unit = unit_for(given_costs)  # by which every cost is multiplied
        self.costs = tuple(int(cost * self.cost_unit) for cost in given_costs)
        self._sizes = [len(tiles.shapes[shape]) for shape in shapes]
        # For each cell, every tiling is made this many times too heavy, and this much too dear.
        self.unit = unit_for(self.weights)
        self.surcharge = max(
            [0, *(-(cost // size) for cost, size in zip(self.costs, self._sizes, strict=True))]
        )

    def applied(
        self, cover: Cover, placements: Lowering, of_piece: I64, gap_sizes: I64, gap_cost: int
    ) -> Cover:
        """To pieces and then gaps. Under a symmetry, a move stands for several that weigh alike."""
        columns = (*self.weights, 1), (*self.costs, gap_cost), (*self._sizes, 1)
        table = [
            Weight(int(weight * self.unit**size), int(cost + self.surcharge * size))
            for weight, cost, size in zip(*columns, strict=True)
        ]
        moves, leaders, times = np.unique(of_piece, return_index=True, return_counts=True)
        kinds = (placements.shapes[leaders] if self.by_shape else leaders)[moves >= 0]
        kinds = np.append(kinds, np.full(len(gap_sizes), len(table) - 1))
        times = np.append(times[moves >= 0], gap_sizes)
        base = int(times.max(initial=0)) + 1
        pairs, numbers = np.unique(kinds * base + times, return_inverse=True)
        applied = [
            Weight(table[kind].factor ** count, table[kind].power * count)
            for kind, count in (divmod(pair, base) for pair in pairs.tolist())
        ]
        if self.by_shape:  # else each placement keeps an entry, so that slices keep one structure
            places = {Weight(): -1}
            numbers = np.array([places.setdefault(tile, len(places) - 1) for tile in applied], int)[
                numbers
            ]
            applied = list(places)[1:]
        return replace(cover, weights=tuple(applied), weight_of=numbers.astype(np.int32))


def without_weightless(lowering: Lowering) -> Lowering:
    """Then, unless some weight is negative, the sum is zero only if there is no solution."""
    zeros = [index for index, weight in enumerate(lowering.cover.weights) if not weight.factor]
    if lowering.cover.weight_of is None or not zeros:
        return lowering
    return lowering.without(np.flatnonzero(np.isin(lowering.cover.weight_of, zeros)))
