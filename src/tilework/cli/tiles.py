"""The command tiles."""

from typing import Annotated

from tilework.cli.declaring import argument
from tilework.cli.options import (
    Json,
    Output,
    refuse_together,
)
from tilework.cli.output import print_json, print_scenes
from tilework.formats import catalogue
from tilework.formats.tiles import read_tiles
from tilework.geometry.lattice import BY_DIMENSIONS
from tilework.geometry.shapes import inline_picture, mask_of
from tilework.geometry.tile import tile_orientations, tile_set, tile_text
from tilework.render import picture_files, scenes


def tiles(
    name: Annotated[
        str | None, argument("NAME", "A tile, a set or a file. The default is the catalogue.")
    ] = None,
    output: Output = None,
    as_json: Json = False,
) -> None:
    """Draw the catalogue, or the tiles that a notation names.

    \b
    Examples:
      tilework tiles
      tilework tiles pentominoes:one-sided -o pentominoes.svg
    """
    refuse_together(json=as_json, output=output)
    found = read_tiles(list(catalogue.PICTURES) if name is None else name)
    dimensions = max(len(tile.cells[0]) for tile in found)
    if name is not None:
        found = list(tile_set(read_tiles(name, dimensions), BY_DIMENSIONS[dimensions]).tiles)
    if as_json:
        entries = [
            {"name": tile.name, "picture": inline_picture(mask_of(tile.cells)), "turns": tile.turns}
            | {
                "copies": tile.copies,
                "orientations": len(tile_orientations(tile, BY_DIMENSIONS[dimensions])),
            }
            for tile in found
        ]
        print_json({"tiles": entries} | ({"sets": catalogue.SETS} if name is None else {}))
        return
    drawn = [
        scenes.of_shape(mask_of(tile.cells), tile_text(tile), n) for n, tile in enumerate(found)
    ]
    if output is not None:
        picture_files.save(drawn, output)
        return
    print_scenes(drawn)
    if name is None:
        print(f"\nsets: {', '.join(catalogue.SETS)}")
