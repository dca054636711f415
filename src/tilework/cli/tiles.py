"""The command tiles."""

from collections.abc import Sequence
from typing import Annotated

from tilework.cli.declaring import argument, option
from tilework.cli.options import JSON, OUTPUT, Limits, refuse_together
from tilework.cli.output import print_json, print_scenes
from tilework.cli.showing import ToSize
from tilework.errors import InputError
from tilework.formats.files import text
from tilework.formats.notation.tiles import Context, previewed, read_tiles
from tilework.formats.pictures import read_colours, read_grid
from tilework.geometry import catalogue
from tilework.geometry.lattice import CUBES, SQUARES, Lattice
from tilework.geometry.marks import marked_picture
from tilework.geometry.shapes import MarkedShape, connected
from tilework.geometry.tile import Tile, tile_set
from tilework.numbers import plural
from tilework.render import picture_files, scenes
from tilework.runtime.saving import require_writable


def tiles(
    limits: Limits,
    to_size: ToSize,
    name: Annotated[
        str | None, argument("NAME", "A tile, a set or a file. The default is the catalogue.")
    ] = None,
    grid: str | None = option("--grid square|triangle|hex", "The default is that of the tiles."),
    colors: str | None = option("--colors --colours CHARS", "The characters that are colours."),
    output: str | None = OUTPUT,
    as_json: bool = JSON,
) -> None:
    """Draw the catalogue, or the tiles that a notation names.

    tilework tiles
    tilework tiles --grid triangle
    tilework tiles pentominoes:one-sided -o pentominoes.svg
    """
    refuse_together(json=as_json, output=output)
    to_size.cutting.check(None if output is None else picture_files.kind_of(output))
    if output is not None:
        require_writable(output)
    listed, lattice = _read(name, read_grid(grid), read_colours(colors))
    if colors and not any(any(tile.colors) for tile in listed):
        raise InputError(f"no cell has any of the colours {colors!r}", "leave out {colors}")
    limits.tell(f"{plural(len(listed), 'tile')} of {lattice.name}")
    sets = _on_grid(catalogue.SETS, lattice)
    if as_json:
        entries = [_data(tile, lattice) for tile in listed]
        print_json({"tiles": entries} | ({"sets": sets} if name is None else {}))
        return
    captions = (_heading(tile) if output is None else tile.text for tile in listed)
    drawn = list(map(scenes.of_tile, listed, captions, range(len(listed)), [listed] * len(listed)))
    if output is not None:
        picture_files.save(drawn, output, to_size.cutting)
        return
    if any(len(list(connected(tile.cells, tile.lattice.around))) > 1 for tile in listed):
        print("tiles: in parts")
    if used := sorted({colour for tile in listed for colour in tile.colors} - {""}):
        print("colors:", "".join(used))
    print_scenes(drawn)
    if name is None:
        print(f"\n% sets: {', '.join(sets)}")


def _on_grid(names: Sequence[str], grid: Lattice | None) -> list[str]:
    wanted = (grid or SQUARES).grid
    return [name for name in names if (catalogue.grid_of(name) or SQUARES).grid == wanted]


def _read(name: str | None, grid: Lattice | None, colours: str) -> tuple[list[Tile], Lattice]:
    if name is None:
        return read_tiles(_on_grid(catalogue.NAMED, grid), Context()), grid or SQUARES
    with text.rereading():
        named = [tile.lattice for tile in previewed(name, colours=colours)]
        lattice = grid or next((one for one in named if one.grid != SQUARES.grid), SQUARES)
        lattice = CUBES if lattice == SQUARES and CUBES in named else lattice
        tiles = read_tiles(name, Context(lattice, colours=colours))
        return list(tile_set(tiles, lattice).tiles), lattice


def _heading(tile: Tile) -> str:
    """As a file of tiles has it, so that what is printed can be read back."""
    words = tile.text
    heading = words if words in catalogue.NAMED and not tile.label else f"name: {words}"
    return heading + (f"\nedges: {' '.join(tile.edges)}" if tile.edges else "")


def _data(tile: Tile, lattice: Lattice) -> dict[str, object]:
    return {
        "name": tile.name,
        "picture": marked_picture(lattice, MarkedShape(tile.cells, (), tile.colors)),
        "edges": tile.edges,
        "turns": tile.turns,
        "copies": tile.copies,
        "orientations": len(tile.orientations_on(lattice)),
    }
