"""How fast the count grows along a cylinder."""

import itertools
import math
from dataclasses import replace

import numpy as np

from tilework.arithmetic.extrapolation import Limit, growth_rate
from tilework.cover.schedule import merged_runs
from tilework.engines.sweep import choosing, passes
from tilework.geometry.orders import Order, schedules
from tilework.geometry.problem import Problem


def rate_for_each_cell(problem: Problem, width: int, length: int) -> Limit | None:
    """None if no tiling goes on. Both ends are ragged, so that no kind of profile is favoured."""
    lattice, reach = problem.tiles.lattice, problem.tiles.reach[0]
    board = replace(problem.board.resized((length + 3 * reach + 2, width)), wrap=(False, True))
    ragged = board.with_optional(list(map(tuple, np.argwhere(board.mask[:reach]).tolist())))
    (schedule,) = schedules(replace(problem, board=ragged), only=Order((0, 1), (1, 1)))
    runs = merged_runs(
        (slice_, 1) for slice_ in itertools.islice(schedule.slices(), length + reach)
    )
    cells = width * lattice.sites
    sweep = choosing.by_diagrams([replace(schedule, runs=tuple(runs))], 2 + length * cells / 40)
    sums = passes.sums(sweep)
    if not sums[-1]:
        return None
    rate = growth_rate(sums)
    return Limit(rate.value / cells - math.log(problem.scales.unit), rate.error / cells)
