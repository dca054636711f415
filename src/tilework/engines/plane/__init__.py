"""Whether some stencils cover the plane. It tries ever larger tori and ever more rings, in turn.

A cover of a torus repeats over the plane. A cover of the plane has any number of rings round each
of its pieces. So one of the two searches ends, unless the stencils are aperiodic.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tilework.arrays import I32, I64
from tilework.engines.plane import ring_kernels as kernels
from tilework.engines.plane.ring_clauses import RingFormula
from tilework.engines.plane.ring_kernels import (
    FOUND,
    NONE,
    PIECES,
    ROWS,
    SKEW,
    UNFINISHED,
    WORK,
    Patch,
    Shapes,
)
from tilework.errors import OverBudget, Refusal
from tilework.runtime.limits import tick
from tilework.runtime.threads import abandoned

Spot = tuple[int, int, int]  # a row, a column and a layer
Piece = tuple[int, int, int]  # a stencil, and the row and the column of its origin
# Work is counted in units of a few nanoseconds.
_SEARCH_WORKS = [int(2e5 * 1.5**restart) for restart in range(11)]
_FORMULA_WORK = 40_000_000  # between two pauses of the solver
_TORUS_WORK = 400  # times the square of a torus's area
_MAX_SPOTS = 2 * 10**7


class Stencil(NamedTuple):
    """The first layers are cells, which must be covered once. Any other may be taken once."""

    taken: list[Spot]
    halo: list[Spot]  # the cells that touch it


class Finding(NamedTuple):
    covers: bool | None
    pieces: list[Piece]  # of one torus; or else the most rings that were laid
    rings: int
    area: int  # of the largest tori that were tried, in places of a row and a column
    shifts: tuple[tuple[int, int], ...] = ()


class Search:
    """Any cover can be moved so as to have one of the `firsts`."""

    def __init__(self, stencils: Sequence[Stencil], sites: int, firsts: Sequence[int]) -> None:
        self._taken, self._halos = (
            [np.array(spots, np.int32) for spots in part] for part in zip(*stencils, strict=True)
        )
        every = np.concatenate([*self._taken, *self._halos])
        self._layers, self._reach = int(every[:, 2].max()) + 1, int(np.ptp(every[:, :2])) + 1
        self._sites, self._firsts, self._results = sites, firsts, np.zeros(4, np.int64)
        self._sizes = [int((taken[:, 2] < sites).sum()) for taken in self._taken]
        self.finding = Finding(None, [(firsts[0], 0, 0)], 0, 0)

    def run(self, most_work: float) -> None:
        """The two searches get equal work. `finding` is good even if this is stopped."""
        searches = [self._tori(), self._rings()]
        spent = [0.0, 0.0]
        while self.finding.covers is None and min(spent) < most_work / 2:
            tick(f"{self.finding.rings} rings, and tori of {self.finding.area * self._sites} cells")
            if abandoned():
                raise OverBudget
            turn, before = spent.index(min(spent)), int(self._results[WORK])
            has_ended = next(searches[turn], True)
            spent[turn] += math.inf if has_ended else int(self._results[WORK]) - before + 20_000

    def _frame(self, width: int) -> tuple[Shapes, Patch]:
        strides = np.array([width * self._layers, self._layers, 1], np.int32)
        cells = [
            (n, spot)
            for n, taken in enumerate(self._taken)
            for spot in taken[taken[:, 2] < self._sites]
        ]
        layers = np.array([spot[2] for _, spot in cells])
        options = np.array([(n, -(spot @ strides)) for n, spot in cells], np.int32)
        shapes = Shapes(
            *(len(self._taken), self._layers),
            *(_starts(self._taken), np.concatenate(self._taken) @ strides),
            *(_starts(self._halos), np.concatenate(self._halos) @ strides),
            np.sort(layers).searchsorted(np.arange(self._sites + 1)).astype(np.int32),
            options[layers.argsort(kind="stable")],
        )
        spots = width * width * self._layers
        pieces = np.empty((width * width * self._sites // min(self._sizes) + 2, 5), np.int32)
        items, usable = np.arange(spots, dtype=np.int32), np.ones(len(self._taken), np.int32)
        free, failures = np.full(spots, -1, np.int32), np.ones(spots, np.int32)
        return shapes, Patch(items, free, failures, usable, pieces, self._results)

    def _placed(self, pieces: I32 | I64, width: int, margin: int) -> list[Piece]:
        """From [shape, origin] in a frame."""
        rows, cols = np.divmod(pieces[:, 1] // self._layers, width)
        return list(
            map(tuple, np.column_stack([pieces[:, 0], rows - margin, cols - margin]).tolist())
        )

    def _tori(self) -> Iterator[bool]:
        margin, width, step, results = 2 * self._reach, 0, math.gcd(*self._sizes), self._results
        for area in (n for n in itertools.count(1) if n * self._sites % step == 0):
            if width < area + 2 * margin:
                width = 2 * area + 2 * margin
                if width**2 * self._layers > _MAX_SPOTS:
                    return
                shapes, patch = self._frame(width)
            work = _TORUS_WORK * (area * self._sites) ** 2
            for first in self._firsts:
                results[[ROWS, SKEW]], outcome = (1, 0), UNFINISHED
                while outcome == UNFINISHED:
                    outcome = kernels.cover_a_torus(shapes, patch, first, area, margin, width, work)
                    if outcome == FOUND:
                        pieces = self._placed(patch.pieces[: results[PIECES]], width, margin)
                        rows, skew = results[[ROWS, SKEW]].tolist()
                        shifts = (rows, skew), (0, area // rows)
                        self.finding = Finding(True, pieces, 0, area, shifts)
                    yield False
            self.finding = self.finding._replace(area=area)

    def _rings(self) -> Iterator[bool]:
        """The first pieces take turns. One that cannot have some rings cannot have more."""
        firsts = list(self._firsts)
        for rings in itertools.count(1):
            margin = (rings + 2) * self._reach
            if (width := 2 * margin + 1) ** 2 * self._layers > _MAX_SPOTS:
                return
            frame, origin = self._frame(width), (margin * width + margin) * self._layers
            tries = {first: self._surround(*frame, first, origin, rings) for first in firsts}
            while (pieces := next(tries[firsts[0]], False)) is None or pieces is False:
                firsts = firsts[1:] if pieces is False else [*firsts[1:], firsts[0]]
                if not firsts:
                    self.finding = self.finding._replace(covers=False)
                yield False
            placed = self._placed(np.asarray(pieces), width, margin)
            self.finding = self.finding._replace(pieces=placed, rings=rings)
            yield False

    def _surround(
        self, shapes: Shapes, patch: Patch, first: int, origin: int, rings: int
    ) -> Iterator[I32 | I64 | None]:
        """As `RingFormula.solve`. First a search starts again and again, guided by its failures."""
        for work in _SEARCH_WORKS:
            if (outcome := kernels.surround(shapes, patch, first, origin, rings, work)) == NONE:
                return
            yield patch.pieces[: self._results[PIECES]] if outcome == FOUND else None
        self._results[WORK] += _FORMULA_WORK  # which first gives the tori their share
        yield None
        with Refusal() as refused:
            formula = RingFormula(shapes, first, origin, rings)
        for pieces in itertools.repeat(None) if refused.error else formula.solve():
            self._results[WORK] += _FORMULA_WORK
            yield pieces


def _starts(parts: list[I32]) -> I32:
    return np.cumsum([0, *map(len, parts)], dtype=np.int32)
