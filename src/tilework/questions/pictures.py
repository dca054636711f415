"""Scenes for answers that are not tilings: heat maps and certificates."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from tilework.engines.obstruction import Obstruction
from tilework.errors import NoTiling
from tilework.model.board import Board
from tilework.model.problem import Problem
from tilework.model.shapes import inline_picture, mask_of
from tilework.model.tiling import Placement
from tilework.render import scenes
from tilework.runtime.native import F64

_MAX_PANELS = 24


def heat_map(problem: Problem, chances: Mapping[Placement, Fraction]) -> list[scenes.Scene]:
    """The chance of covering each cell: a panel an orientation, or a tile if those are many."""
    tiles, mask = problem.tiles, problem.board.mask
    shapes = dict(zip(tiles.tiles, tiles.orientations, strict=True))
    panels: dict[tuple[object, str], F64] = {}
    for own, chance in chances.items():
        caption = own.tile.name
        if len(tiles.shapes) <= _MAX_PANELS and len(shapes[own.tile]) > 1:
            caption += " as " + inline_picture(mask_of(shapes[own.tile][own.orientation]))
        if (own.tile, caption) not in panels:
            panels[own.tile, caption] = np.zeros(mask.shape)
        panels[own.tile, caption][tuple(zip(*own.cells, strict=True))] += float(chance)
    return [
        scenes.of_chances(mask, panel, f"{caption}, in %") for (_, caption), panel in panels.items()
    ]


def certificate(failure: NoTiling) -> Obstruction:
    assert isinstance(failure._certificate, Obstruction)
    return failure._certificate


def certificate_scene(board: Board, found: Obstruction) -> scenes.Scene | None:
    if found.weights is None:
        return None
    return scenes.of_weights(board.mask, found.weights, found.modulus is not None)


def certificate_data(found: Obstruction) -> dict[str, object]:
    weights = None if found.weights is None else found.weights.tolist()
    return {"kind": found.kind, "weights": weights, "modulus": found.modulus}
