"""Sampling and placement counts on listed profiles, with only the edges that lie on a solution."""

import random
from collections.abc import Iterator

import numpy as np

from tilework.arithmetic.choice import weighted_choice
from tilework.arithmetic.exact import joined
from tilework.arithmetic.moduli import Remainders, primes_for
from tilework.arrays import I32, Mask
from tilework.engines.sweep import graph_kernels, graphs
from tilework.engines.sweep.graph_kernels import Graph
from tilework.engines.sweep.list_sweep import ListSweep
from tilework.engines.sweep.passes import bits_of
from tilework.engines.sweep.plan import Vector
from tilework.runtime.limits import need_memory, tick


class ListBacktrace:
    """The same calls as `Backtrace`, on a `whole` sweep. It is false if there is no solution."""

    def __init__(self, sweep: ListSweep) -> None:
        transitions = list(sweep.transitions())
        last, slices = transitions[-1].exit, list(sweep.schedule.slices())
        live: Mask = np.zeros(last.size, dtype=bool)
        live[[rank for tally, rank in last.flush.items() if sweep.counters.accepts(tally)]] = True
        self.move_count = first_move = len(sweep.schedule.sources)
        self.slices: list[tuple[Graph, I32]] = []  # each with its edges' moves; -1 enters it
        for transition, slice_ in zip(transitions[::-1], slices[::-1], strict=True):
            tick("trimming the profiles")
            rows = graphs.live_rows(transition.graph, live)
            graph, kept = graphs.trimmed(transition.graph, rows)
            moves = sweep.stores.moves[graphs.edge_numbers(transition.graph)[kept]]
            first_move -= sum(len(step.moves) for step in slice_.steps)
            self.slices.append((graph, np.where(moves < 0, -1, moves + first_move)))
            live = graphs.live_inputs(transition.graph, rows)
        self.slices.reverse()

    def __bool__(self) -> bool:
        return self.slices[0][0].inputs > 0

    def any_solution(self) -> list[int]:
        rank, chosen = 0, []
        for graph, moves in self.slices:
            ends, row = graphs.edge_rows(graph), graph.inputs - 1 - rank
            while row < graph.inputs + graph.inner:
                edge = int((ends[:, 0] == row).argmax())
                chosen.append(int(moves[edge]))
                row = ends[edge, 1]
            rank = row - graph.inputs - graph.inner
        return [move for move in chosen if move >= 0]

    def _primes(self) -> list[int]:
        bound = Vector([], 1)
        for graph, _ in self.slices:
            tick("bounding the count")
            graphs.forward(graph, bound)
        return primes_for(bits_of(int(bound.counts.max())) + bound.size.bit_length())

    def _onward(self, primes: list[int]) -> Iterator[tuple[Graph, I32, I32]]:
        """Each slice in turn, with its moves and [prime, row] the ways on to the end."""
        need_memory(4 * len(primes) * sum(graph.outputs for graph, _ in self.slices), "the counts")
        exits = [np.ones((len(primes), self.slices[-1][0].outputs), np.int32)]
        for graph, _ in self.slices[:0:-1]:
            exits.append(_pulled(graph, exits[-1], primes)[:, : graph.inputs][:, ::-1].copy())
        for done, (graph, moves) in enumerate(self.slices):
            tick("retracing", done / len(self.slices))
            yield graph, moves, _pulled(graph, exits.pop(), primes)

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        primes, ranks = self._primes(), [0] * len(generators)
        remainders = Remainders(primes)
        chosen: list[list[int]] = [[] for _ in generators]
        for graph, moves, onward in self._onward(primes):
            sources, targets = graphs.edge_rows(graph).T
            order = np.lexsort((moves, sources))
            starts = np.searchsorted(sources[order], np.arange(graph.inputs + graph.inner + 1))
            for which, generator in enumerate(generators):
                tick()
                row = graph.inputs - 1 - ranks[which]
                while row < graph.inputs + graph.inner:
                    edges = order[starts[row] : starts[row + 1]].tolist()
                    ways = map(remainders.checked, onward[:, targets[edges]].T.tolist())
                    edge = weighted_choice(list(zip(edges, ways, strict=True)), generator)
                    row = targets[edge]
                    if moves[edge] >= 0:
                        chosen[which].append(int(moves[edge]))
                ranks[which] = row - graph.inputs - graph.inner
        return chosen

    def uses(self) -> tuple[list[int], int]:
        primes = self._primes()
        sums, entry = (
            np.zeros((len(primes), self.move_count + 1), np.int64),
            np.ones((len(primes), 1), np.int32),
        )
        for graph, moves, onward in self._onward(primes):
            sources, targets = graphs.edge_rows(graph).T
            behind = graphs.all_rows(graph, entry, primes)
            for plane, prime in enumerate(primes):
                tick()
                through = behind[plane, sources].astype(np.int64) * onward[plane, targets] % prime
                np.add.at(sums[plane], moves, through)
                sums[plane] %= prime
            entry = behind[:, graph.inputs + graph.inner :]
        sums[:, -1] = entry.sum(axis=1) % primes
        *uses, total = joined(primes, sums.tolist())
        return uses, total


def _pulled(graph: Graph, exits: I32, primes: list[int]) -> I32:
    need_memory(8 * len(primes) * graphs.row_count(graph), "the counts")
    rows = np.zeros((len(primes), graphs.row_count(graph)), np.int32)
    rows[:, graph.inputs + graph.inner :] = exits
    for plane, prime in zip(rows, primes, strict=True):
        tick()
        graph_kernels.pull(graph, plane, prime)
    return rows
