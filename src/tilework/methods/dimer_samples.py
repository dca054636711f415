"""Samples and probabilities for tiles of two cells, in polynomial time."""

import numpy as np

from tilework.arrays import I64
from tilework.engines.dimer import shuffling
from tilework.engines.dimer.graph import DimerGraph
from tilework.engines.dimer.renewal import Chances
from tilework.errors import LimitError, OverBudget
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Tiling, from_moves, to_moves
from tilework.methods.candidate import Ask
from tilework.methods.kasteleyn import graph_of
from tilework.methods.tilings import by_matching

_MAX_COUPLED_CELLS = 10**6


def by_shuffling(ask: Ask) -> list[Tiling]:
    problem = ask.problem
    order, chances = problem.board.shape[0] // 2, None
    if problem.weights:
        lowering, cover = problem.lowering, problem.cover
        assert cover.weight_of is not None
        if len(lowering.pieces) < 4 * order**2:  # some weigh 0
            raise OverBudget
        is_upright = np.array([shape[1][0] for shape in problem.tiles.shapes])[lowering.shapes]
        kinds = np.zeros((2, 2 * order, 2 * order), np.int64)
        kinds[is_upright, *lowering.cells[lowering.pieces[:, 0]].T] = cover.weight_of + 1
        chances = Chances(kinds, [1, *(weight.factor for weight in cover.weights)])
    shuffled = (shuffling.shuffle(order, generator, chances) for generator in ask.generators)
    return [Tiling(problem.board, problem.tiles, shuffling.labels_of(one)) for one in shuffled]


def by_coupling(ask: Ask) -> list[Tiling] | None:
    from tilework.engines.dimer.coupling import Coupling

    problem = ask.problem
    if problem.board.area > _MAX_COUPLED_CELLS:
        raise LimitError(f"random tilings reach {_MAX_COUPLED_CELLS:,} cells, except on diamonds")
    graph, tiles = graph_of(problem), problem.tiles
    if not len(graph.ends) or len(set(tiles.shapes)) < len(tiles.shapes):
        return None
    coupling = Coupling(graph, _sides(problem, graph), tiles.lattice.sites + 1)
    if not coupling.applies:
        return None
    if not isinstance(known := by_matching(ask), Tiling):
        return []
    start = np.isin(graph.names, to_moves(problem.lowering, known))
    chosen = coupling.samples(start, list(ask.generators))
    return [from_moves(problem.lowering, moves) for moves in chosen]


def _sides(problem: Problem, graph: DimerGraph) -> I64:
    """[edge] the ends of the side that it lies across, going clockwise round its black cell."""
    lattice, lowering = problem.tiles.lattice, problem.lowering
    shared = []
    for first, second in problem.tiles.shapes:
        corners = lattice.corners(first)
        turns = zip(corners, corners[1:] + corners[:1], strict=True)
        side = next(side for side in turns if set(side) <= set(lattice.corners(second)))
        shared.append(np.subtract(side, first))
    firsts = np.transpose(problem.board.on_lattice(tuple(lowering.cells[graph.ends[:, 0]].T)))
    ends = firsts[:, None] + np.array(shared)[lowering.shapes[graph.names]]
    # With rows this long, no two corners that are neighbours are alike modulo 2, or modulo 3.
    numbers = ends @ (problem.board.shape[1] // 6 * 6 + 9, 1) // lattice.sites
    directed: I64 = np.where(graph.black[graph.ends[:, :1]], numbers, numbers[:, ::-1])
    return directed


def by_inverse(ask: Ask) -> list[Tiling]:
    from tilework.engines.dimer import inverse

    problem = ask.problem
    if not isinstance(by_matching(ask), Tiling):
        return []
    graph = graph_of(problem)
    return [from_moves(problem.lowering, inverse.sample(graph, one)) for one in ask.generators]


def uses_by_inverse(ask: Ask) -> list[int]:
    from tilework.engines.dimer import inverse

    problem = ask.problem
    graph, uses = graph_of(problem), np.zeros(len(problem.cover.moves), object)
    uses[graph.names], total = inverse.uses(graph)
    return [*uses, total] if total else []
