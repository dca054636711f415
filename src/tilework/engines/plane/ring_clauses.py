"""Rings round a first piece, as a formula. A SAT solver learns what a plain search meets again."""

from collections.abc import Iterator

import numpy as np

from tilework.arrays import I32, I64
from tilework.engines.plane.ring_kernels import Shapes
from tilework.runtime.limits import need_memory
from tilework.runtime.threads import off_the_main_thread

_CONFLICTS = 2000  # between two pauses


def _rows(starts: I32, steps: I32, pieces: I64) -> tuple[I64, I64]:
    """For pieces [shape, origin], each spot that these steps reach, after its piece's number."""
    counts = np.diff(starts)[pieces[:, 0]]
    numbers = np.arange(len(pieces)).repeat(counts)
    within = np.arange(len(numbers)) - (counts.cumsum() - counts)[numbers]
    return numbers, pieces[numbers, 1] + steps[starts[pieces[numbers, 0]] + within]


def _pieces_on(shapes: Shapes, spots: I64) -> I64:
    pieces = []
    for layer in range(len(shapes.option_starts) - 1):
        options = shapes.options[shapes.option_starts[layer] : shapes.option_starts[layer + 1]]
        origins = spots[spots % shapes.layers == layer, None] + options[:, 1]
        pieces.append((origins * shapes.number + options[:, 0]).ravel())
    origins, numbers = np.divmod(np.unique(np.concatenate(pieces)), shapes.number)
    return np.column_stack([numbers, origins])


class RingFormula:
    """A cell *needs* k if it must be covered, by a piece with k more rings round it."""

    def __init__(self, shapes: Shapes, first: int, origin: int, rings: int) -> None:
        self._shapes, self._rings, self._variables = shapes, rings, 0
        self._centre = np.array([[first, origin]])
        own = _rows(shapes.starts, shapes.steps, self._centre)[1]
        needy, pieces = list[I64](), self._centre
        for _ in range(rings):
            halo = _rows(shapes.halo_starts, shapes.halos, pieces)[1]
            needy.append(np.setdiff1d(np.concatenate([halo, *needy[-1:]]), own))
            pieces = _pieces_on(shapes, needy[-1])
            numbers, spots = _rows(shapes.starts, shapes.steps, pieces)
            need_memory(600 * len(spots), "the formula for the rings")
            pieces = np.delete(pieces, numbers[np.isin(spots, own)], axis=0)
        self._pieces, self._used = pieces, self._new(len(pieces))
        self._clauses: list[list[int]] = []
        self._state(needy)

    def _new(self, count: int) -> I64:
        self._variables += count
        return np.arange(self._variables - count + 1, self._variables + 1)

    def _add(self, *columns: I64) -> None:
        self._clauses += np.column_stack(columns).tolist()

    def _state(self, needy: list[I64]) -> None:
        """`needy` has the cells that may need rings - 1, and then those that may need each less."""
        shapes, used = self._shapes, self._used
        numbers, spots = _rows(shapes.starts, shapes.steps, self._pieces)
        order = spots.argsort(kind="stable")
        numbers, spots = numbers[order], spots[order]
        self._rivals = np.split(used[numbers], np.flatnonzero(np.diff(spots)) + 1)  # for one spot
        needs = [self._new(len(cells)) for cells in needy]
        self._add(needs[0])
        around, halo = _rows(shapes.halo_starts, shapes.halos, self._pieces)
        for cells, need, outer, less in zip(needy, needs, needy[1:], needs[1:], strict=False):
            self._add(-need, less[outer.searchsorted(cells)])
            is_ringed, on = self._new(len(used)), np.isin(spots, cells)
            self._add(
                -used[numbers[on]], -need[cells.searchsorted(spots[on])], is_ringed[numbers[on]]
            )
            near = np.isin(around, numbers[on]) & np.isin(halo, outer)
            self._add(-is_ringed[around[near]], less[outer.searchsorted(halo[near])])
        ends = spots.searchsorted(needy[-1]), spots.searchsorted(needy[-1], "right")
        for need, start, end in zip(needs[-1].tolist(), *ends, strict=True):
            self._clauses.append([-need, *used[numbers[start:end]].tolist()])

    def solve(self) -> Iterator[I64 | None]:
        """It pauses with None. Last come the pieces as [shape, origin], unless there are none."""
        from pysat.solvers import Gluecard4  # it knows "at most one", which is far quicker

        with Gluecard4(bootstrap_with=self._clauses) as solver:
            for rivals in self._rivals:
                solver.add_atmost(rivals.tolist(), 1)
            self._clauses, pieces = [], None
            while pieces is None:
                yield None
                solver.conf_budget(_CONFLICTS)
                pieces = off_the_main_thread(solver.solve_limited)
            if pieces:
                yield self._in_rings(self._pieces[np.isin(self._used, solver.get_model())])

    def _in_rings(self, pieces: I64) -> I64:
        """Without those that the solver laid for no need."""
        shapes, kept = self._shapes, self._centre
        numbers, spots = _rows(shapes.starts, shapes.steps, pieces)
        for _ in range(self._rings):
            halo = _rows(shapes.halo_starts, shapes.halos, kept)[1]
            kept = np.concatenate([self._centre, pieces[np.unique(numbers[np.isin(spots, halo)])]])
        return kept
