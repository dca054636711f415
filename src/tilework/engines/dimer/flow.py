"""A matching of least cost in a bipartite graph, as a flow. Its size may be limited."""

import numpy as np

from tilework.arrays import Mask
from tilework.cover import Cover
from tilework.errors import OverBudget

_MAX_COST = 2**60  # times the nodes; the solver scales its costs by their number


def applies(cover: Cover, black: Mask) -> bool:
    """Whether each move joins two colours or leaves a cell alone, and a limit counts all pairs."""
    is_pair = (cover.moves >= 0).sum(axis=1) == 2
    if cover.moves.shape[1] != 2 or (cover.uses != is_pair[:, None]).any():
        return False
    return bool((black[cover.moves[is_pair]].sum(axis=1) == 1).all())


def cheapest(cover: Cover, black: Mask) -> list[int] | None:
    """Its moves, or None if there is no solution. This hears neither Ctrl-C nor a timeout."""
    from ortools.graph.python.min_cost_flow import SimpleMinCostFlow

    size, powers = cover.item_count, [weight.power for weight in cover.move_weights()]
    least = max((low for low, _ in cover.counters.limits), default=0)
    most = min([size, *(high for _, high in cover.counters.limits if high is not None)])
    if max(powers, default=0) * size > _MAX_COST:
        raise OverBudget
    if least > most:
        return None
    costs, is_pair = np.array(powers, np.int64), cover.moves[:, 1] >= 0
    pairs, singles = np.flatnonzero(is_pair), np.flatnonzero(~is_pair)
    ends = np.where(black[cover.moves[pairs, :1]], cover.moves[pairs], cover.moves[pairs, ::-1])
    # A cell that may stay alone is fed by the source or feeds the sink. Any other must be passed.
    spare, (source, sink) = cover.moves[singles, 0], (size, size + 1)
    supplies = np.where(black, 1, -1)
    supplies[spare] = 0
    network = SimpleMinCostFlow()
    arcs = network.add_arcs_with_capacity_and_unit_cost(
        np.concatenate([ends[:, 0], np.where(black[spare], source, spare), [source]]),
        np.concatenate([ends[:, 1], np.where(black[spare], spare, sink), [sink]]),
        np.append(np.ones(len(costs), np.int64), most - least),
        np.concatenate([costs[pairs], -costs[singles], [0]]),
    )
    terminals = most - (supplies > 0).sum(), (supplies < 0).sum() - most
    network.set_nodes_supplies(np.arange(size + 2), np.append(supplies, terminals))
    if (status := network.solve()) == network.INFEASIBLE:
        return None
    if status != network.OPTIMAL:
        raise OverBudget
    is_used = network.flows(arcs[:-1]) > 0
    return [*pairs[is_used[: len(pairs)]].tolist(), *singles[~is_used[len(pairs) :]].tolist()]
