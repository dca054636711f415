"""Sampling and placement counts on listed profiles, with only the edges that lie on a solution."""

import random
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilework.arithmetic.choice import weighted_choice
from tilework.arithmetic.exact import joined
from tilework.arithmetic.moduli import Remainders, primes_for
from tilework.arrays import I32, I64, Mask
from tilework.engines.sweep.lists import graph_kernels, graphs
from tilework.engines.sweep.lists.graph_kernels import Graph
from tilework.engines.sweep.protocol import Sweep, in_turn
from tilework.engines.sweep.sums import Costs, Logarithms, Residues, bits_of
from tilework.engines.sweep.vector import MemoryVector
from tilework.runtime.limits import need_memory, tick

_BATCH = 2048


class _Slice(NamedTuple):
    graph: Graph
    weights: tuple[int, ...]
    first_move: int  # in the schedule's list of moves

    @property
    def moves(self) -> I32:
        """[edge] in that list. -1 enters the slice."""
        return np.where(self.graph.moves < 0, -1, self.graph.moves + self.first_move)

    def on_edges(self, values: list[int], usual: int) -> NDArray[Any]:
        """[edge] from a value for each of the slice's weights."""
        return np.array([*values, usual]).take(self.graph.scales[self.graph.moves + 1])


class ListBacktrace:
    """Of a `whole` sweep by lists. It is false if there is no solution."""

    def __init__(self, sweep: Sweep) -> None:
        transitions = list(in_turn(sweep.cycles_from()))
        last, slices = transitions[-1].exit, list(sweep.schedule.slices())
        live: Mask = np.zeros(last.size, dtype=bool)
        live[[rank for tally, rank in last.flush.items() if sweep.counters.accepts(tally)]] = True
        self.move_count = first_move = len(sweep.schedule.sources)
        self.weights, self.slices = sweep.schedule.weights, list[_Slice]()
        for transition, slice_ in zip(transitions[::-1], slices[::-1], strict=True):
            tick("trimming the profiles")
            rows = graphs.live_rows(transition.graph, live)
            first_move -= len(slice_.scales)
            graph = graphs.trimmed(transition.graph, rows)
            self.slices.append(_Slice(graph, slice_.weights, first_move))
            live = graphs.live_inputs(transition.graph, rows)
        self.slices.reverse()
        self._most_moves = sum(len(slice_.keys) for slice_ in slices)

    def __bool__(self) -> bool:
        return self.slices[0].graph.inputs > 0

    def cheapest(self) -> list[int]:
        """Of the solutions of least cost, the one whose moves come first."""
        vector, choices = MemoryVector(Costs(), self.weights), []
        costs = [graphs.all_rows(slice_.graph, vector, slice_.weights)[0] for slice_ in self.slices]
        live = vector.read()[0] == vector.least()
        for slice_ in self.slices[::-1]:
            tick("retracing")
            graph, rows, cost = slice_.graph, graphs.edge_rows(slice_.graph), costs.pop()
            powers = slice_.on_edges([self.weights[n].power for n in slice_.weights], 0)
            tight = np.flatnonzero(cost[rows[:, 0]] + powers == cost[rows[:, 1]])
            one_run, edges = np.array([[0, len(tight), 0, 0]]), rows[tight] - np.int32(graph.inputs)
            lives = graphs.live_rows(graph._replace(run_count=1, runs=one_run, edges=edges), live)
            tight, live = tight[lives[rows[tight, 1]]], graphs.live_inputs(graph, lives)
            choices.append(np.full(len(cost), 2**62))  # [row] its first move, and where that leads
            steps = slice_.moves[tight].astype(np.int64) << 32 | rows[tight, 1]
            np.minimum.at(choices[-1], rows[tight, 0], steps)
        rank, chosen = 0, []
        for graph, _, _ in self.slices:
            row, steps = graph.inputs - 1 - rank, choices.pop()
            while (rank := row - graph.inputs - graph.inner) < 0:
                move, row = divmod(int(steps[row]), 2**32)
                chosen.append(move)
        return [move for move in chosen if move >= 0]

    def solutions(self, first: int = 0) -> Iterator[I32]:
        """Batches of the solutions from this number on, in an order that is always the same."""
        starts, targets, moves, ends = self._whole_graph()
        paths = np.zeros(len(starts) - 1)
        paths[len(paths) - ends :] = 1
        graph_kernels.count_paths(len(paths), starts, targets, paths)  # exact up to 2^53
        count = 1
        while (count := int(min(2 * count, _BATCH, paths[0] - first, 2**53 - first))) > 0:
            tick()
            batch = np.full((count, self._most_moves), -1, np.int32)
            graph_kernels.unrank(starts, targets, moves, paths, first, *batch.shape, batch)
            yield batch[:, : (batch >= 0).sum(axis=1).max()]
            first += count

    def _whole_graph(self) -> tuple[I64, I32, I32, int]:
        """Where each node's edges start, their targets and moves, and how many nodes end it."""
        parts, base = [], 0
        for slice_ in self.slices:
            graph, rows = slice_.graph, graphs.edge_rows(slice_.graph)
            inside = graph.inputs + graph.inner
            # A slice has its inputs in reverse, and its outputs are the inputs of the next.
            nodes = np.where(rows < graph.inputs, graph.inputs - 1 - rows, rows) + base
            parts.append(np.column_stack([nodes, slice_.moves]))
            base += inside
        sources, targets, moves = np.concatenate(parts).T
        order, ends = np.lexsort((moves, sources)), self.slices[-1].graph.outputs
        starts = np.searchsorted(sources[order], np.arange(base + ends + 1))
        return starts, targets[order].astype(np.int32), moves[order].astype(np.int32), ends

    def _factors(self, slice_: _Slice, modulus: int = 0) -> list[int]:
        factors = (self.weights[n].factor for n in slice_.weights)
        return [factor % modulus if modulus else factor for factor in factors]

    def _primes(self) -> list[int]:
        bound = MemoryVector(Logarithms(), self.weights)
        for slice_ in self.slices:
            tick("bounding the count")
            bound.cross([graphs.Push(slice_.graph, slice_.weights)])
        return primes_for(bits_of(bound.greatest()) + bound.size.bit_length())

    def _onward(self, primes: list[int]) -> Iterator[tuple[_Slice, I32]]:
        """Each slice in turn, with [prime, row] the ways on to the end."""
        rows = sum(slice_.graph.outputs for slice_ in self.slices)
        need_memory(4 * len(primes) * rows, "the counts")
        exits = [np.ones((len(primes), self.slices[-1].graph.outputs), np.int32)]
        for slice_ in self.slices[:0:-1]:
            entries = self._pulled(slice_, exits[-1], primes)[:, : slice_.graph.inputs]
            exits.append(entries[:, ::-1].copy())
        for done, slice_ in enumerate(self.slices):
            tick("retracing", done / len(self.slices))
            yield slice_, self._pulled(slice_, exits.pop(), primes)

    def _pulled(self, slice_: _Slice, exits: I32, primes: list[int]) -> I32:
        graph = slice_.graph
        need_memory(8 * len(primes) * graphs.row_count(graph), "the counts")
        rows = np.zeros((len(primes), graphs.row_count(graph)), np.int32)
        rows[:, graph.inputs + graph.inner :] = exits
        for plane, prime in zip(rows, primes, strict=True):
            tick()
            factors = np.array(self._factors(slice_, prime), np.int64)
            graph_kernels.pull(graph, plane, prime, len(factors), factors)
        return rows

    def sample(self, generators: list[random.Random]) -> list[list[int]]:
        primes, ranks = self._primes(), [0] * len(generators)
        remainders = Remainders(primes)
        chosen: list[list[int]] = [[] for _ in generators]
        for slice_, onward in self._onward(primes):
            graph, moves, factors = slice_.graph, slice_.moves, [*self._factors(slice_), 1]
            sources, targets = graphs.edge_rows(graph).T
            order = np.lexsort((moves, sources))
            starts = np.searchsorted(sources[order], np.arange(graph.inputs + graph.inner + 1))
            for which, generator in enumerate(generators):
                tick()
                row = graph.inputs - 1 - ranks[which]
                while row < graph.inputs + graph.inner:
                    edges = order[starts[row] : starts[row + 1]].tolist()
                    ways = map(remainders.checked, onward[:, targets[edges]].T.tolist())
                    scales = graph.scales[graph.moves[edges] + 1].tolist()
                    options = zip(edges, ways, scales, strict=True)
                    edge = weighted_choice([(e, n * factors[s]) for e, n, s in options], generator)
                    row = targets[edge]
                    if moves[edge] >= 0:
                        chosen[which].append(int(moves[edge]))
                ranks[which] = row - graph.inputs - graph.inner
        return chosen

    def uses(self) -> tuple[list[int], int]:
        primes = self._primes()
        sums = np.zeros((len(primes), self.move_count + 1), np.int64)
        vector = MemoryVector(Residues(primes), self.weights)
        for slice_, onward in self._onward(primes):
            (sources, targets), moves = graphs.edge_rows(slice_.graph).T, slice_.moves
            behind = graphs.all_rows(slice_.graph, vector, slice_.weights)
            for plane, prime in enumerate(primes):
                tick()
                through = behind[plane, sources].astype(np.int64) * onward[plane, targets] % prime
                if slice_.weights:
                    through = through * slice_.on_edges(self._factors(slice_, prime), 1) % prime
                np.add.at(sums[plane], moves, through)
                sums[plane] %= prime
        sums[:, -1] = np.mod(vector.sums(), primes)
        *uses, total = joined(primes, sums.tolist())
        return uses, total
