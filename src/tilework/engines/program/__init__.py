"""A solution of least cost, from the CP-SAT solver for integer programs."""

import math
import time
from collections import Counter
from typing import NamedTuple

from tilework.cover import Cover
from tilework.errors import CheckFailed, LimitError
from tilework.runtime.limits import need_memory
from tilework.runtime.process import give_way

_MAX_TOTAL = 2**53  # the solver reports its bound as a double
_LEAST_WORKERS = 8  # with fewer, it leaves out most of its strategies


class Found(NamedTuple):
    moves: list[int] | None  # the best solution that it met
    bound: float  # no solution costs less; infinite if there is none


def cheapest(cover: Cover, deadline: float, threads: int) -> Found:
    """It stops at `deadline` on the monotonic clock, and hears nothing else. It is for a child."""
    from ortools.sat.python import cp_model

    need_memory(1500 * cover.moves.size, "the integer program")
    moves = [[item for item in items if item >= 0] for items in cover.moves.tolist()]
    costs = [weight.power for weight in cover.move_weights()]
    # A move that covers one item needs no variable: it is used when the item is left over.
    fillers = {
        items[0]: move
        for move, items in sorted(enumerate(moves), key=lambda pair: -costs[pair[0]])
        if len(items) == 1 and not cover.uses[move].any()
    }
    filling = Counter({item: costs[move] for item, move in fillers.items()})
    model, users = cp_model.CpModel(), [list[int]() for _ in range(cover.item_count)]
    spare = set(fillers.values())
    chosen = {move: model.new_bool_var("") for move in range(len(moves)) if move not in spare}
    for move in chosen:
        for item in moves[move]:
            users[item].append(move)
    for item, using in enumerate(users):
        (model.add_at_most_one if item in fillers else model.add_exactly_one)(
            [chosen[m] for m in using]
        )
    for uses, (least, most) in zip(cover.uses.T, cover.counters.limits, strict=True):
        used = [chosen[move] for move in uses.nonzero()[0].tolist()]
        model.add_linear_constraint(
            cp_model.LinearExpr.sum(used), least, max(least, len(used)) if most is None else most
        )
    extra = [costs[move] - sum(filling[item] for item in moves[move]) for move in chosen]
    if sum(map(abs, extra)) >= _MAX_TOTAL:
        raise LimitError(
            "the costs are too large for the solver: they must add up to less than 2^53"
        )
    model.minimize(cp_model.LinearExpr.weighted_sum(list(chosen.values()), extra))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = max(threads, _LEAST_WORKERS) if threads > 1 else 1
    if threads > 1:
        give_way(6)  # so that its many workers together press a rival no harder than two threads
    # In version 9.15 this part of presolve can lose the optimum of a model such as ours, which
    # has both linear and at-most-one constraints.
    solver.parameters.presolve_inclusion_work_limit = 0
    solver.parameters.catch_sigint_signal = False
    solver.parameters.max_time_in_seconds = max(deadline - time.monotonic(), 0.01)
    status = solver.solve(model)
    if status == cp_model.MODEL_INVALID:
        raise CheckFailed(f"the solver refused its input: {model.validate()}")
    if status in (cp_model.INFEASIBLE, cp_model.UNKNOWN):
        return Found(None, math.inf if status == cp_model.INFEASIBLE else 0)
    taken = [move for move, variable in chosen.items() if solver.value(variable)]
    covered = {item for move in taken for item in moves[move]}
    taken += [move for item, move in fillers.items() if item not in covered]
    return Found(taken, round(solver.best_objective_bound) + filling.total())
