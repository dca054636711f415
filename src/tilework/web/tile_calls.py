"""The tiles that the page offers: in its catalogue, in its list, and in a player's hand."""

from tilework.errors import InputError, LimitError
from tilework.formats.notation.tiles import Context, read_tiles
from tilework.formats.pictures import read_grid
from tilework.geometry import catalogue
from tilework.geometry.lattice import GRIDS, SQUARES, Lattice, moved
from tilework.geometry.problem import Problem
from tilework.geometry.shapes import Motion, Shape
from tilework.geometry.tile import Tile
from tilework.geometry.tiling import placement
from tilework.render import colours
from tilework.web.requests import MAX_SIDE, Data, text, words

_MAX_TRAY = 200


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


def tray(problem: Problem) -> Data:
    """The tiles to pick up, where turning and flipping lead, and the pieces that are laid."""
    tiles, lattice = problem.tiles, problem.tiles.lattice
    if len(tiles.tiles) > _MAX_TRAY:
        raise LimitError(f"up to {_MAX_TRAY} tiles can be played with")
    turn = max(lattice.rotations, key=_period)
    flip = next(motion for motion in lattice.motions if motion not in lattice.rotations)
    by_tile = len(tiles.tiles) > 1
    palette = colours.distinct(len(tiles.tiles if by_tile else tiles.shapes))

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
        }
        for index, (shape, owner) in enumerate(zip(tiles.shapes, tiles.owners, strict=True))
    ]
    offered = [
        {"name": tile.name, "most": tile.copies[1], "shape": indices.start}
        for tile, indices in zip(tiles.tiles, tiles.ranges, strict=True)
    ]
    laid = [
        {"shape": laid.shape, "cells": placement(problem.board, tiles, *laid).cells}
        for laid in problem.given
    ]
    return {"tiles": offered, "shapes": shapes, "laid": laid}


def _period(motion: Motion) -> int:
    images = [tuple(range(1, len(motion.axes) + 1))]
    while (image := motion.apply(images[-1])) != images[0]:
        images.append(image)
    return len(images)
