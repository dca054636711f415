"""The ways that a problem can depart from a whole rectangle of squares, with unlimited tiles.

A method is given a problem only if it has declared each of its traits. A field that is added to a
problem, a board or a tile is a trait by its own name whenever it is set. So no method is given it,
and no checkpoint is shared across it, until someone has said that this is right.
"""

import dataclasses
from enum import StrEnum
from typing import Any

from tilework.errors import InputError


class Trait(StrEnum):
    HOLES = "holes"
    DIAMOND = "a diamond"
    PICTURE = "a board that is no box"
    WRAP = "wrapping"
    TWIST = "a twisted board"
    TWIST_ACROSS = "a twist across the long side"
    CUBES = "cubes"
    TRIANGLES = "triangles"
    HEXAGONS = "hexagons"
    COPIES = "limits on copies"
    TRACKED = "counting by a tile"
    SYMMETRY = "symmetry"
    EDGES = "marks on edges"
    TILE_COLOURS = "colours on tiles"
    BOARD_COLOURS = "colours on the board"
    OPTIONAL = "optional cells"
    GAPS = "gaps"
    GIVEN = "given pieces"
    RULES = "rules"
    UNEVEN_LINES = "fault lines that run askew, or beside a row of holes"
    PIPES = "the rule loop or path"
    LOOSE_ENDS = "a path between the corners of a strip that has holes in its edges"
    WEIGHTS = "weights"
    FRACTIONS = "weights that are fractions"
    COSTS = "costs"
    FUNCTION = "a function for weights or costs"
    LINEAR_SIDE = "a side such as 2N"


Traits = frozenset[str]
FLAT = Traits({Trait.HOLES, Trait.PICTURE, Trait.DIAMOND})  # any region of squares in the plane
SLANTED = Traits({Trait.TRIANGLES, Trait.HEXAGONS})
SURFACE = FLAT | SLANTED | {Trait.WRAP, Trait.GIVEN}  # any region of a plane, cylinder or torus
# Pieces cover each cell once, and no more is asked.
COLOURS = Traits({Trait.TILE_COLOURS, Trait.BOARD_COLOURS})
TWISTS = Traits({Trait.TWIST, Trait.TWIST_ACROSS})
EXACT = SURFACE | TWISTS | COLOURS | {Trait.CUBES, Trait.COPIES, Trait.TRACKED, Trait.SYMMETRY}
GAPS = Traits({Trait.OPTIONAL, Trait.GAPS})
RULES = Traits({Trait.RULES, Trait.UNEVEN_LINES, Trait.EDGES})
WEIGHTS = Traits({Trait.WEIGHTS, Trait.FRACTIONS, Trait.FUNCTION})
UNWEIGHTED = EXACT | GAPS | RULES  # what the items and moves of the cover hold in full
LOWERED = UNWEIGHTED | WEIGHTS  # and with its factors
COSTED = LOWERED | {Trait.COSTS}  # and with its powers
PIPES = Traits({Trait.PIPES})  # which no cover holds, but the sum over any schedule does
SYMMETRIC = COSTED - TWISTS - {Trait.SYMMETRY}  # what `symmetries` knows how to keep
# What leaves the slices of a long box alike.
BOX = LOWERED - {Trait.PICTURE, Trait.DIAMOND, Trait.TRACKED, Trait.SYMMETRY}
BOX -= {Trait.TWIST_ACROSS, Trait.BOARD_COLOURS, Trait.UNEVEN_LINES, Trait.FUNCTION}

_KNOWN_FIELDS = {
    "Problem": "board tiles tracked fixed_by rules weights costs gaps given",
    "Board": "shape wrap holes optional _outline _picture _grid phase _lengths own_tiles open_grid "
    "own_rules twist colours colour_pairs colour_names",
    "TileSet": "lattice tiles orientations dropped edge_rules places",
    "Tile": "name cells turns copies label edges colors _colour_names _in_set _grid _fits_any_grid",
}


def unknown_fields(holder: Any) -> dict[str, Any]:
    """The fields of a problem, a board or a tile that are set, and that no `Trait` stands for."""
    known = next(filter(None, (_KNOWN_FIELDS.get(kind.__name__) for kind in type(holder).__mro__)))
    return {
        field.name: getattr(holder, field.name)
        for field in dataclasses.fields(holder)
        if field.name not in known.split() and getattr(holder, field.name) != field.default
    }


def unsupported(what: str, traits: Traits) -> InputError:
    return InputError(f"{what} cannot be combined with {' or '.join(sorted(traits))}")
