"""Tiles as the page draws them, and the tray from which a player picks them up."""

import itertools
import re
from dataclasses import replace

import numpy as np

from tilework.errors import CheckFailed, LimitError
from tilework.formats.saved import document, from_data
from tilework.geometry.given import Laid
from tilework.geometry.lattice import Lattice, moved
from tilework.geometry.marks import sides_of
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.rules.edges import Meet
from tilework.geometry.shapes import Motion, Shape, mask_of
from tilework.geometry.surface import UPSIDE_DOWN, Surface
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import cells_at, placement
from tilework.questions.posing.validation import validate
from tilework.questions.tilings.puzzles import as_tiling
from tilework.render import colours, views
from tilework.render.patches import Paints
from tilework.render.scenes import Scene
from tilework.web.requests import Data

_MAX_TRAY = 200


def figures(tiles: TileSet) -> Data:
    """The cells of each tile whose name is only a number."""
    named = zip(tiles.tiles, tiles.orientations, strict=True)
    return {tile.name: shapes[0] for tile, shapes in named if re.match(r"\d+-\d{3}", tile.name)}


def patches(scene: Scene) -> list[Data]:
    return [
        {"corners": corners, "colour": patch.colour, "name": patch.name, "at": at, "size": size}
        for corners, patch, at, size in scene.painted()
    ]


def shape_patches(lattice: Lattice, shape: Shape, paints: Paints) -> list[Data]:
    painted = list(paints.on_shape(shape, list(shape), Surface(lattice, ())))
    labels = mask_of(shape).astype(np.int32) - 1
    return patches(Scene(labels, labels[0], [], lattice=lattice, patches=painted))


def _verdict(problem: Problem) -> Data:
    """On the pieces that are laid, once they cover all that they must."""
    tiling = as_tiling(replace(problem, weights=None), problem.given)
    laid = {"patches": patches(views.scene(tiling))}
    if not set(tiling.gaps) <= problem.board.optional:
        return laid
    try:
        require_rules(validate(from_data(document(tiling))), problem.rules)
    except CheckFailed as fault:
        return laid | {"fault": str(fault)}
    return laid | {"solved": bool(problem.given)}


def tray(problem: Problem, fixed: set[Laid]) -> Data:
    """The tiles to pick up, where turning and flipping lead, and the pieces that are laid."""
    tiles, lattice = problem.tiles, problem.tiles.lattice
    if len(tiles.tiles) > _MAX_TRAY:
        raise LimitError(f"up to {_MAX_TRAY} tiles can be played with")
    turn = max(lattice.rotations, key=_period)
    flip = next(motion for motion in lattice.motions if motion not in lattice.rotations)
    by_tile = len(tiles.tiles) > 1
    palette = colours.distinct(len(tiles.tiles if by_tile else tiles.shapes))
    palette = [colours.PAPER] * len(palette) if tiles.edge_marks else palette
    paints = Paints(tiles.tiles, problem.board, bool(problem.pipes))

    def after(motion: Motion, shape: Shape, owner: int) -> int | None:
        image, shapes = moved(lattice, shape, motion), tiles.orientations[owner]
        return tiles.ranges[owner][shapes.index(image)] if image in shapes else None

    shapes = [
        {
            "cells": shape,
            "tile": owner,
            "colour": palette[owner if by_tile else index],
            "turned": after(turn, shape, owner),
            "flipped": after(flip, shape, owner),
            "upsideDown": after(UPSIDE_DOWN, shape, owner) if problem.board.twist else None,
            "patches": shape_patches(lattice, shape, paints),
            "sides": [
                [shape[cell], lattice.around(shape[cell])[side], mark]
                for cell, side, mark in sides_of(shape)
            ],
        }
        for index, (shape, owner) in enumerate(zip(tiles.shapes, tiles.owners, strict=True))
    ]
    offered = [
        {"name": tile.name, "most": tile.copies[1], "shape": indices.start}
        for tile, indices in zip(tiles.tiles, tiles.ranges, strict=True)
    ]
    meet = Meet.of_all(rule for rule in problem.rules if isinstance(rule, Meet))
    return _verdict(problem) | {
        "tiles": offered,
        "shapes": shapes,
        "laid": [_piece(problem, laid) | {"fixed": laid in fixed} for laid in problem.given],
        "clashes": [
            pair for pair in itertools.product(tiles.edge_marks, repeat=2) if not meet.allows(*pair)
        ],
    }


def _piece(problem: Problem, laid: Laid) -> Data:
    offset = placement(problem.board, problem.tiles, *laid).offset
    cells = cells_at(problem.board, problem.tiles.shapes[laid.shape], offset)
    return {"shape": laid.shape, "offset": offset, "cells": cells}


def _period(motion: Motion) -> int:
    images = [tuple(range(1, len(motion.axes) + 1))]
    while (image := motion.apply(images[-1])) != images[0]:
        images.append(image)
    return len(images)
