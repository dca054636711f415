"""How likely each placement is, exactly or by the Markov chain, and heat maps of that."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tilework.arrays import F64, I64
from tilework.errors import InputError
from tilework.geometry.marks import marked_picture
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Placement, all_placements
from tilework.methods import choose, solving, table
from tilework.methods.candidate import Ask
from tilework.numbers import Integer
from tilework.questions.tilings.sample import advising, generators_for, say_approximate
from tilework.questions.tilings.solve import explain_absence, require_chances
from tilework.render import arrays, picture_files, scenes
from tilework.render.picture_files import Figure
from tilework.render.sheets import Sheet, arrange
from tilework.runtime.saving import save_file

if TYPE_CHECKING:
    from tilework.engines.chain.mixing import Stretch

_MAX_PANELS = 24
_ERROR_SIGMAS = 4


@dataclass(frozen=True, eq=False)
class Heat:
    """The chance of each placement of the cover is its `ways` in `total`."""

    problem: Problem
    ways: NDArray[Any]
    total: int
    errors: F64 | None = None  # [placement], if the chances are not exact
    panel_error: float = 0.0  # the largest for any cell of a panel

    def panels(self) -> NDArray[Any]:
        return _panels(self.problem, self.ways)

    def scenes(self) -> list[scenes.Scene]:
        """How likely each cell is covered: a panel an orientation, or a tile if those are many."""
        board, error = self.problem.board, np.ceil(1000 * self.panel_error) / 10
        unit = "in %" if self.errors is None else f"in %, to within {error:g}"
        return [
            scenes.of_probabilities(board, panel, self.total, f"{caption}, {unit}")
            for caption, panel in zip(_captions(self.problem)[0], self.panels(), strict=True)
        ]

    def sheet(self) -> Sheet:
        sheet = arrange(drawn := self.scenes())
        if drawn and not drawn[0].notes:
            sheet.add(arrange([scenes.colour_scale(drawn[0])]), sheet.size[0] + 1, 0)
        return sheet

    def save(self, path: str | os.PathLike[str]) -> None:
        if (kind := picture_files.kind_of(path, arrays.KINDS)) not in arrays.KINDS:
            picture_files.save(self.sheet(), path)
            return
        chances = np.where(self.problem.board.mask, self.panels() / self.total, np.nan).astype(
            float
        )
        error = "" if self.errors is None else f" to within {self.panel_error:.2g}"
        captions = (arrays.as_remark(caption + error) for caption in _captions(self.problem)[0])
        grids = map(str.__add__, captions, map(arrays.as_csv, chances))
        save_file(path, arrays.as_npy(chances) if kind == "npy" else "\n".join(grids))


class Probabilities(dict[Placement, Fraction | float], Figure):
    """Each placement's chance. If that is not exact, it lies within its entry in `errors`."""

    def __init__(self, heat: Heat) -> None:
        problem, self._heat = heat.problem, heat
        if len(problem.lowering.pieces) < len(problem.placements.pieces):
            self.update(dict.fromkeys(all_placements(problem.placements), Fraction(0)))
        held, is_exact = list(all_placements(problem.lowering)), heat.errors is None
        shares = (
            Fraction(n, heat.total) if is_exact else n / heat.total for n in heat.ways.tolist()
        )
        self.update(zip(held, shares, strict=True))
        self.errors = dict.fromkeys(self, 0.0)
        self.errors.update(
            zip(held, () if heat.errors is None else heat.errors.tolist(), strict=False)
        )

    def _sheet(self) -> Sheet:
        return self._heat.sheet()

    def _save(self, path: str | os.PathLike[str]) -> None:
        self._heat.save(path)


def probabilities(
    problem: Problem, approx: bool = False, seed: Integer | None = None
) -> Probabilities:
    """Every placement that fits on the board, even if no tiling holds it."""
    return Probabilities(heat_of(problem, approx, seed))


def heat_of(problem: Problem, approx: bool = False, seed: Integer | None = None) -> Heat:
    if seed is not None and not approx:
        raise InputError("exact probabilities take no seed", "leave it out, or add {approx}")
    if choose.attempt([table.AREA], Ask(problem)):
        explain_absence(problem)
    require_chances(problem)
    ask = Ask(problem, generators=generators_for(seed, 1))
    with advising(approx):
        uses = solving.answer(table.APPROX_HEATMAP if approx else table.HEATMAP, ask).value
        if not isinstance(uses, list):
            return _measured(problem, uses)
    *ways, total = uses or explain_absence(problem)
    return Heat(problem, np.array(ways[: len(problem.lowering.pieces)], object), total)


def _measured(problem: Problem, stretches: Iterator["Stretch"]) -> Heat:
    """The errors come from the spread of the stretches, or of the runs if that is wider."""
    pieces, count, total, independent = len(problem.lowering.pieces), 0, 0, 0.0
    runs: dict[int, Any] = {}
    squares: Any = 0.0
    for run, seen, looks, worth in stretches:
        both = np.append(seen[:pieces], _panels(problem, seen[:pieces]))
        runs[run], squares = runs.get(run, 0) + both, squares + (both / looks) ** 2
        count, total, independent = count + 1, total + looks, independent + worth
    if not count:
        explain_absence(problem)
    sums = np.sum(list(runs.values()), axis=0)
    variances = np.maximum(
        (squares / count - (sums / total) ** 2) / (count - 1),
        np.var(list(runs.values()), axis=0, ddof=1) * len(runs) / total**2,
    )
    # What no look saw may still occur in a few.
    errors = _ERROR_SIGMAS * (np.sqrt(variances) + 1 / independent)
    say_approximate("these are frequencies in a random walk, with their errors")
    return Heat(problem, sums[:pieces], total, errors[:pieces], errors[pieces:].max(initial=0))


def _captions(problem: Problem) -> tuple[list[str], I64]:
    """Those of the panels, and for each orientation its panel. Only what fits has one."""
    tiles, panels = problem.tiles, dict[tuple[int, str], int]()
    of_shape = np.zeros(len(tiles.shapes), np.int64)
    for index in np.flatnonzero(np.bincount(problem.placements.shapes)).tolist():
        owner = tiles.owners[index]
        caption = tiles.tiles[owner].name
        if len(tiles.shapes) <= _MAX_PANELS and len(tiles.orientations[owner]) > 1:
            caption += " as " + marked_picture(tiles.lattice, tiles.shapes[index])
        of_shape[index] = panels.setdefault((owner, caption), len(panels))
    return [caption for _, caption in panels], of_shape


def _panels(problem: Problem, ways: NDArray[Any]) -> NDArray[Any]:
    """[panel], each shaped like the board: the ways in which its pieces cover each cell."""
    lowering, (captions, of_shape) = problem.lowering, _captions(problem)
    cells = np.zeros((len(captions), len(lowering.cells) + 1), ways.dtype)
    for column in lowering.pieces.T:
        np.add.at(cells, (of_shape[lowering.shapes], column), ways)
    panels = np.zeros((len(captions), *problem.board.mask.shape), ways.dtype)
    panels[:, problem.board.mask] = cells[:, :-1]
    return panels
