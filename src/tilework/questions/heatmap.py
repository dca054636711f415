"""The exact probability of each placement, and heat maps of those."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tilework.geometry.marks import marked_picture
from tilework.geometry.problem import Problem
from tilework.geometry.tiling import Placement, all_placements
from tilework.methods import choose, table
from tilework.methods.candidate import Ask
from tilework.questions.solve import explain_absence, require_chances
from tilework.render import scenes
from tilework.render.picture_files import Figure
from tilework.render.sheets import Sheet, arrange

_MAX_PANELS = 24


class Probabilities(dict[Placement, Fraction], Figure):
    """It draws itself as a heat map."""

    _problem: Problem

    def _sheet(self) -> Sheet:
        return arrange(heat_map(self._problem, self))


def probabilities(problem: Problem) -> Probabilities:
    """Every placement that fits on the board, even if no tiling holds it."""
    if choose.attempt([table.AREA], Ask(problem)):
        explain_absence(problem)
    require_chances(problem)
    *uses, total = choose.answer(table.HEATMAP, Ask(problem)).value or explain_absence(problem)
    lowering, shares = problem.lowering, Probabilities()
    shares._problem = problem
    if len(lowering.pieces) < len(problem.placements.pieces):
        shares.update(dict.fromkeys(all_placements(problem.placements), Fraction(0)))
    held = zip(all_placements(lowering), uses, strict=False)
    shares.update((placed, Fraction(count, total)) for placed, count in held)
    return shares


def heat_map(problem: Problem, shares: Mapping[Placement, Fraction]) -> list[scenes.Scene]:
    """How likely each cell is covered: a panel an orientation, or a tile if those are many."""
    tiles, mask = problem.tiles, problem.board.mask
    total = math.lcm(*{share.denominator for share in shares.values()})
    shapes = dict(zip(tiles.tiles, tiles.orientations, strict=True))
    panels: dict[tuple[object, str], NDArray[Any]] = {}
    for placed, share in shares.items():
        caption = placed.tile.name
        if len(tiles.shapes) <= _MAX_PANELS and len(shapes[placed.tile]) > 1:
            caption += " as " + marked_picture(
                tiles.lattice, shapes[placed.tile][placed.orientation]
            )
        if (placed.tile, caption) not in panels:
            panels[placed.tile, caption] = np.zeros(mask.shape, object)
        cells = tuple(zip(*placed.cells, strict=True))
        panels[placed.tile, caption][cells] += share.numerator * (total // share.denominator)
    return [
        scenes.of_probabilities(problem.board, panel, total, f"{caption}, in %")
        for (_, caption), panel in panels.items()
    ]
