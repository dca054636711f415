"""A tiling as JSON data. `docs/files.md` gives the format, and `formats/saved.py` reads it."""

from typing import Any

from tilework.errors import LimitError
from tilework.model.board import notation, wrap_names
from tilework.model.tiling import Tiling
from tilework.runtime.limits import tick

FORMAT, VERSION = "tilework tiling", 1
MAX_CELLS = 2**22 + 2**20  # so that every saved file is small enough to read back


def document(tiling: Tiling) -> dict[str, Any]:
    board, tiles = tiling.board, tiling._tiles
    if tiling.labels.size > MAX_CELLS:
        raise LimitError(f"JSON holds tilings of up to {MAX_CELLS:,} cells; save this one as PNG")
    numbers = {id(tile): index for index, tile in enumerate(tiles.tiles)}
    placements = []
    for own in tiling.placements:
        tick()
        entry = {"tile": numbers[id(own.tile)], "orientation": own.orientation}
        placements.append(entry | {"offset": own.offset, "cells": own.cells})
    return {
        "format": FORMAT,
        "version": VERSION,
        "board": {
            "notation": notation(board),
            "holes": sorted(board.holes),
            "wrap": wrap_names(board),
        },
        "tiles": [
            {
                "name": tile.name,
                "label": tile._label,
                "cells": tile.cells,
                "turns": tile.turns,
                "copies": tile.copies,
                "orientations": shapes,
            }
            for tile, shapes in zip(tiles.tiles, tiles.orientations, strict=True)
        ],
        "recursive": tiling._recursive,
        "placements": placements,
    }
