"""Whether some tiles can cover the whole plane."""

import contextlib
import functools
import itertools
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tilework.arrays import Cell
from tilework.engines.plane import Finding, Piece
from tilework.errors import CheckFailed, OutOfTime
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.shapes import connected, show_cell
from tilework.geometry.tile import tile_set
from tilework.geometry.tiling import Tiling
from tilework.geometry.traits import SLANTED, Trait, Traits, unsupported
from tilework.methods import planes
from tilework.numbers import plural
from tilework.render import colours, views
from tilework.render.picture_files import Figure
from tilework.render.scenes import Scene
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.limits import tick
from tilework.runtime.settings import current, using, without_deadline
from tilework.runtime.threads import spread

SUPPORTED = SLANTED | {Trait.EDGES, Trait.TILE_COLOURS}
_MOST_WORK = 6e9  # without a timeout; about fifteen seconds
_SHORT_WORK = 1e8
_BATCH = 64  # tiles that are shared among the threads at once


class Plane(Figure):
    """`tiles_plane` is True, False, or None for undecided.

    If it is True, `tiling` is a patch that repeats by the two `shifts`. Otherwise `tiling` has the
    most `rings` that were laid round one piece. For a lone tile without holes, that is `heesch`.
    """

    def __init__(self, problem: Problem, finding: Finding) -> None:
        self._problem, self._finding, lattice = problem, finding, problem.tiles.lattice
        self.tiles_plane, self.rings = finding.covers, None if finding.covers else finding.rings
        self._shifts = _shortest(problem, finding.shifts) if finding.covers else ()
        self.shifts = tuple(planes.as_step(lattice, *shift) for shift in self._shifts)
        self.largest_period = finding.area * lattice.sites
        self.heesch = self.rings if finding.covers is False and _is_lone_disc(problem) else None
        if finding.covers:
            self._check()

    @functools.cached_property
    def _pieces(self) -> list[Piece]:
        """Those of a torus are each moved, by its shifts, as near to the first as they can be."""
        if not self._shifts:
            return self._finding.pieces
        shapes, origins = np.hsplit(np.array(self._finding.pieces), [1])
        rounds = np.rint((origins - origins[0]) @ np.linalg.inv(self._shifts)).astype(int)
        return list(map(tuple, np.hstack([shapes, origins - rounds @ self._shifts]).tolist()))

    def _copies(self, reach: int) -> Tiling:
        """The patch first, and then so many more on each side of it."""
        times = sorted(itertools.product(range(-reach, reach + 1), repeat=2), key=any)
        steps = (np.array(times) @ self._shifts).tolist()
        pieces = ((n, row + y, col + x) for y, x in steps for n, row, col in self._pieces)
        return planes.as_tiling(self._problem.tiles, pieces)

    def repeated(self) -> Tiling:
        """A few copies of the patch."""
        shortest = min(math.hypot(*shift) for shift in self.shifts)
        return self._copies(min(max(round(6 / shortest), 1), 3))

    @property
    def tiling(self) -> Tiling:
        return planes.as_tiling(self._problem.tiles, self._pieces)

    def _check(self) -> None:
        """Apart from the search: modulo the shifts, the patch has each cell just once."""
        tiles, ((a, b), (c, d)) = self._problem.tiles, self.shifts
        cells = [
            np.add(tiles.shapes[n], planes.as_step(tiles.lattice, *at)) for n, *at in self._pieces
        ]
        size, every = abs(a * d - b * c), np.concatenate(cells)
        classes = set(map(tuple, (every @ np.array([[d, -b], [-c, a]]) % size).tolist()))
        if not len(classes) == len(every) == size * tiles.lattice.sites // tiles.lattice.stride:
            raise CheckFailed("the periodic patch does not cover the plane")
        if self._problem.rules:
            # Two cells that touch lie no further apart than this, in shifts.
            apart = (np.ptp(every, axis=0) + 2) @ np.abs(np.linalg.inv(self.shifts))
            require_rules(self._copies(math.ceil(apart.max())), self._problem.rules)

    @property
    def _core(self) -> int:
        """How many pieces, from the first, are the patch, or the one that the rings surround."""
        return len(self._pieces) if self.tiles_plane else 1

    def _scene(self) -> Scene:
        """The patch among its copies, or a piece in its rings. All but that core are paler."""
        if self.tiles_plane:
            scene = views.scene(self.repeated())
        else:
            scene = views.scene(self.tiling, None if self._problem.rules else "contrast")
        pale = [colours.paler(colour) for colour in scene.palette]
        is_outer = np.arange(len(scene.classes)) >= self._core
        classes = scene.classes + np.int32(len(pale)) * is_outer
        return replace(scene, classes=classes, palette=[*scene.palette, *pale])

    def _sheet(self) -> Sheet:
        sheet = arrange([scene := self._scene()])
        row, col = np.argwhere(scene.labels == 0)[0].tolist()
        for down, right in self.shifts:
            sheet.arrow(scene.centre((row, col)), scene.centre((row + down, col + right)))
        return sheet

    def __str__(self) -> str:
        if self.tiles_plane:
            patch = plural(len(self._pieces), "piece")
            shifts = " and ".join(map(show_cell, self.shifts))
            return f"yes: a patch of {patch} repeats by the shifts {shifts}"
        rings = plural(self._finding.rings, "ring")
        if self.tiles_plane is None:
            period = plural(self.largest_period, "cell")
            return f"undecided: {rings} can be laid, and no patch of up to {period} was found"
        return f"no: at most {rings} can be laid round a piece"

    def __repr__(self) -> str:
        return f"<Plane {self}>"


def _shortest(problem: Problem, shifts: tuple[Cell, ...]) -> tuple[Cell, ...]:
    """The two shortest that give the same repeats, by Lagrange's reduction."""
    slant = 0.0 if problem.tiles.lattice.fills_boxes else 0.5
    metric, (one, other) = np.array([[1, slant], [slant, 1]]), np.array(shifts)
    while True:
        one, other = sorted((one, other), key=lambda shift: shift @ metric @ shift)
        if not (times := round((one @ metric @ other) / (one @ metric @ one))):
            return tuple(max(tuple(s.tolist()), tuple((-s).tolist())) for s in (one, other))
        other = other - times * one


def _is_lone_disc(problem: Problem) -> bool:
    tiles, cells = problem.tiles, problem.tiles.shapes[0]
    rows, cols = (range(-2, max(line) + 3) for line in zip(*cells, strict=True))
    outside = [
        c for c in itertools.product(rows, cols) if tiles.lattice.holds((c,)) and c not in cells
    ]
    holes = [part for part in connected(outside, tiles.lattice.around) if min(map(min, part)) >= 0]
    inner = (part for part in holes if all(r in rows[:-2] and c in cols[:-2] for r, c in part))
    return len(tiles.tiles) == 1 and not any(inner)


def require_plane(problem: Problem, more: Traits = frozenset()) -> None:
    """`problem` is on a family of boards, which stands for the plane."""
    problem.require(SUPPORTED | more, "the plane")
    for rule in (rule for rule in problem.rules if rule.kind in ("border", "fault-free")):
        raise unsupported("the plane", Traits({f"the rule {rule.text}"}))


def _searched(problem: Problem, most_work: float) -> Plane:
    if time.monotonic() > current().deadline:
        return Plane(problem, Finding(None, [(0, 0, 0)], 0, 0))
    search = planes.search_for(problem)
    with contextlib.suppress(OutOfTime):
        spread(search.run, [most_work])  # on a thread, since one search may be deaf for long
    with without_deadline():
        return Plane(problem, search.finding)


def plane(problem: Problem) -> Plane:
    """Under a timeout it looks for all that time."""
    require_plane(problem)
    return _searched(problem, math.inf if current().timeout else _MOST_WORK)


def each_alone(problem: Problem) -> Iterator[tuple[str, Plane]]:
    """Each tile's name and answer. Past a timeout, the rest are undecided."""
    require_plane(problem)
    tiles, lattice = problem.tiles.tiles, problem.tiles.lattice
    alone = (
        replace(tile_set([tile], lattice), edge_rules=problem.tiles.edge_rules) for tile in tiles
    )
    problems, chosen = [replace(problem, tiles=one) for one in alone], current()

    def answers(part: Sequence[Problem], most_work: float) -> list[Plane]:
        def answer(one: Problem) -> Plane:
            with using(replace(chosen, progress=None)):
                return _searched(one, most_work)

        with without_deadline():
            return spread(answer, part)

    # All get a short look first, so that a hard tile does not use up the time of the others.
    verdicts = list[Plane]()
    for done in range(0, len(tiles), _BATCH):
        with without_deadline():
            tick("trying each tile", done / len(tiles))
        verdicts += answers(problems[done : done + _BATCH], _SHORT_WORK)
    for tile, one, first in zip(tiles, problems, verdicts, strict=True):
        looks = [first, *answers([one] * (first.tiles_plane is None), _MOST_WORK)]
        best = max(looks, key=lambda look: (look.tiles_plane is not None, look.largest_period))
        yield tile.text, best
