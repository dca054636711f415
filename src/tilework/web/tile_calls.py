"""The tiles that the page offers: in its catalogue, in its list, and in a player's hand."""

import itertools
import re
from dataclasses import replace

import numpy as np

from tilework.errors import CheckFailed, InputError, LimitError
from tilework.formats.notation.tiles import Context, read_tiles
from tilework.formats.pictures import read_grid
from tilework.formats.saved import document, from_data
from tilework.geometry import catalogue
from tilework.geometry.given import Laid
from tilework.geometry.lattice import GRIDS, SQUARES, Lattice, moved
from tilework.geometry.marks import sides_of
from tilework.geometry.problem import Problem
from tilework.geometry.rules import require_rules
from tilework.geometry.rules.edges import Meet
from tilework.geometry.shapes import Motion, Shape, mask_of
from tilework.geometry.surface import Surface
from tilework.geometry.tile import Tile, TileSet
from tilework.geometry.tiling import cells_at, placement
from tilework.numbers import plural
from tilework.questions.description import Description
from tilework.questions.plane import plane as decide
from tilework.questions.puzzles import as_tiling
from tilework.questions.validation import validate
from tilework.render import colours, views
from tilework.render.patches import Paints
from tilework.render.scenes import Scene
from tilework.runtime.settings import settings
from tilework.web.requests import MAX_SIDE, Data, text, words

_MAX_TRAY, _PLANE_SECONDS = 200, 5


def tile_names(_: Data) -> Data:
    """For each grid, the cells of its named tiles, and the names of its sets."""

    def offered(lattice: Lattice) -> Data:
        def is_own(name: str) -> bool:
            return (catalogue.grid_of(name) or SQUARES) == lattice

        names = [name for name in catalogue.NAMED if name == "monomino" or is_own(name)]
        tiles = {name: catalogue.named(name, None)[0].on_grid(lattice).cells for name in names}
        return {"tiles": tiles, "sets": list(filter(is_own, catalogue.SETS))}

    return {grid: offered(lattice) for grid, lattice in GRIDS.items()}


def unlisted(request: Data) -> Data:
    """Those of the `added` items that bring a shape which the list `tiles` lacks."""
    lattice = read_grid(text(request, "grid")) or SQUARES

    def tiles(item: str) -> list[Tile]:
        try:
            found = read_tiles(item, Context(lattice, (MAX_SIDE, MAX_SIDE), files=False))
            return [tile.on_grid(lattice) for tile in found if tile.copies[1] != 0]
        except InputError:  # which the reading of the whole list will report
            return []

    listed = {
        (tile.label, shape)
        for item in words(request, "tiles")
        for tile in tiles(item)
        for shape in tile.orientations_on(lattice)
    }

    def is_new(item: str) -> bool:
        shapes = {(tile.label, tile.cells) for tile in tiles(item)}
        return ":" in item or not shapes or not shapes <= listed

    return {"items": list(filter(is_new, words(request, "added")))}


def plane(request: Data) -> Data:
    """Whether a tile covers the plane, with the cells of the picture that shows it."""
    described = Description(text(request, "tiles"), grid=text(request, "grid"), files=False)
    with settings(timeout=_PLANE_SECONDS):
        found = decide(described.boardless())
    scene = views.scene(found.repeated() if found.tiles_plane else found.tiling, "contrast")
    cells = [
        [row, col, "on", scene.colour_at((row, col))]
        for row, col in np.argwhere(scene.labels >= 0).tolist()
    ]
    rings = plural(found.rings or 0, "ring")
    words = {
        True: "It tiles the plane.",
        False: f"It does not tile the plane. At most {rings} can surround it.",
    }
    unsure = f"It is not known whether it tiles the plane. At least {rings} can surround it."
    return {
        "words": unsure if found.tiles_plane is None else words[found.tiles_plane],
        "cells": cells,
        "phase": scene.phase,
    }


def figures(tiles: TileSet) -> Data:
    """The cells of each tile whose name is only a number."""
    named = zip(tiles.tiles, tiles.orientations, strict=True)
    return {tile.name: shapes[0] for tile, shapes in named if re.match(r"\d+-\d{3}", tile.name)}


def patches(scene: Scene) -> list[Data]:
    return [
        {"corners": corners, "colour": patch.colour, "name": patch.name, "at": at, "size": size}
        for corners, patch, at, size in scene.painted()
    ]


def _shape_patches(tiles: TileSet, shape: Shape, paints: Paints) -> list[Data]:
    painted = list(paints.on_shape(shape, list(shape), Surface(tiles.lattice, ())))
    labels = mask_of(shape).astype(np.int32) - 1
    return patches(Scene(labels, labels[0], [], lattice=tiles.lattice, patches=painted))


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
    paints = Paints(tiles.tiles, problem.board)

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
            "patches": _shape_patches(tiles, shape, paints),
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
