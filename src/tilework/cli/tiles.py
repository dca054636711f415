"""The command tiles."""

from typing import Annotated

from tilework.cli.declaring import argument
from tilework.cli.options import Json, Limits, Output, refuse_together
from tilework.cli.output import print_json, print_scenes
from tilework.formats import catalogue
from tilework.formats.tiles import read_tiles
from tilework.geometry.lattice import BY_DIMENSIONS, CUBES, Lattice
from tilework.geometry.shapes import inline_picture, mask_of
from tilework.geometry.tile import Tile, label_of, tile_orientations, tile_set, tile_text
from tilework.numbers import plural
from tilework.render import picture_files, scenes
from tilework.runtime.saving import require_writable


def tiles(
    limits: Limits,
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
    if output is not None:
        picture_files.kind_of(output)
        require_writable(output)
    found = read_tiles(list(catalogue.PICTURES) if name is None else name)
    lattice = BY_DIMENSIONS[max(len(tile.cells[0]) for tile in found)]
    if name is not None:
        again = read_tiles(name, 3) if lattice == CUBES and name != "-" else found
        found = list(tile_set(again, lattice).tiles)
    limits.tell(f"{plural(len(found), 'tile')} of {lattice.name}")
    if as_json:
        entries = [_data(tile, lattice) for tile in found]
        print_json({"tiles": entries} | ({"sets": catalogue.SETS} if name is None else {}))
        return
    captions = map(_heading if output is None else tile_text, found)
    drawn = [
        scenes.of_shape(mask_of(tile.cells), caption, number)
        for number, (tile, caption) in enumerate(zip(found, captions, strict=True))
    ]
    if output is not None:
        picture_files.save(drawn, output)
        return
    print_scenes(drawn)
    if name is None:
        print(f"\nsets: {', '.join(catalogue.SETS)}")


def _heading(tile: Tile) -> str:
    """As a file of tiles has it, so that what is printed can be read back."""
    text = tile_text(tile)
    return text if text in catalogue.PICTURES and not label_of(tile) else f"name: {text}"


def _data(tile: Tile, lattice: Lattice) -> dict[str, object]:
    return {
        "name": tile.name,
        "picture": inline_picture(mask_of(tile.cells)),
        "turns": tile.turns,
        "copies": tile.copies,
        "orientations": len(tile_orientations(tile, lattice)),
    }
