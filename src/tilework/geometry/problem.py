"""One problem, described once for every method. Its *traits* say how it departs from the simplest.

The simplest problem is a whole rectangle of squares, with any number of each tile. A field that is
added to `Problem` or `Board` is a trait by its own name whenever it is set. So no method is given
it, and no checkpoint is shared across it, until someone has said that this is right.
"""

import dataclasses
import functools
import json
from dataclasses import dataclass
from typing import Any

from tilework.cover import Cover
from tilework.cover.counters import Counters
from tilework.errors import InputError
from tilework.geometry.board import Board, is_box, is_diamond, is_family, notation
from tilework.geometry.lattice import SQUARES
from tilework.geometry.lowering import Digit, Lowering, Selection, digits_for, lower
from tilework.geometry.symmetry import Symmetry, fixed_part, symmetries
from tilework.geometry.tile import TileSet

Traits = frozenset[str]
FLAT = Traits({"holes", "picture", "diamond"})  # any region of squares in the plane
SLANTED = Traits({"triangles", "hexagons"})
SURFACE = FLAT | SLANTED | {"wrap"}  # any region of a plane, a cylinder or a torus
BOX = SLANTED | {"holes", "wrap", "cubes", "copies"}  # what leaves the slices of a long box alike
SYMMETRIC = FLAT | BOX | {"tracked"}  # what `symmetries` knows how to keep
EXACT = SYMMETRIC | {"fixed_by"}  # under which pieces cover each cell once, and no more is asked
LOWERED = EXACT  # what the cover holds in full
_DESCRIBED = {
    *("board", "tiles", "tracked", "fixed_by", "shape", "wrap", "holes"),
    *("_outline", "_picture", "_grid", "_phase", "_grid_is_open"),
}


@dataclass(frozen=True)
class Problem:
    board: Board
    tiles: TileSet
    tracked: tuple[Selection, ...] = ()  # count by how many pieces of each are used
    fixed_by: Symmetry | None = None  # count only the tilings that this leaves as they are

    @functools.cached_property
    def traits(self) -> Traits:
        board, tiles = self.board, self.tiles.tiles
        present = {
            "holes": board.holes,
            "diamond": is_diamond(board),
            "picture": not is_box(board) and not is_diamond(board),
            "wrap": any(board.wrap),
            self.tiles.lattice.name: self.tiles.lattice != SQUARES,
            "copies": len(self.digits) > len(self.tracked) or tiles[0].copies[1] == 0,
            "tracked": self.tracked,
            "fixed_by": self.fixed_by,
        }
        return Traits(name for name, value in present.items() if value).union(self._other_fields())

    def _other_fields(self) -> dict[str, Any]:
        return {
            field.name: getattr(holder, field.name)
            for holder in (self, self.board)
            for field in dataclasses.fields(holder)
            if field.name not in _DESCRIBED and getattr(holder, field.name) != field.default
        }

    @functools.cached_property
    def digits(self) -> list[Digit]:
        area = None if is_family(self.board) else self.board.area
        return digits_for(self.tiles, area, self.tracked)

    def digit_names(self) -> list[str]:
        """The tile that each digit of the tally counts."""
        return [self.tiles.tiles[self.tiles.owners[digit.shapes[0]]].name for digit in self.digits]

    @functools.cached_property
    def counters(self) -> Counters:
        return Counters(tuple(digit.limits for digit in self.digits), len(self.tracked))

    @functools.cached_property
    def lowering(self) -> Lowering:
        whole = self.lowered_on(self.board)
        return fixed_part(whole, self.fixed_by) if self.fixed_by else whole

    @property
    def cover(self) -> Cover:
        return self.lowering.cover

    def lowered_on(self, board: Board) -> Lowering:
        """The cover of a stand-in for the board, such as a short piece of a strip."""
        require(self, LOWERED, "a list of placements")
        return lower(board, self.tiles, self.digits, self.counters)

    def symmetries(self, shifts: bool = True) -> list[Symmetry]:
        require(self, SYMMETRIC, "symmetry")
        return symmetries(self.board, self.tiles, self.tracked, shifts)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "lowering"}

    def identity(self) -> str:
        """Equal for equal problems alone. Checkpoints store it, so its form is fixed for good."""
        board, tiles, symmetry = self.board, self.tiles, self.fixed_by
        described: dict[str, Any] = {
            "board": notation(board),
            "shape": [hex(side) for side in board.shape],
            "holes": [[hex(x) for x in hole] for hole in sorted(board.holes)],
            "wrap": board.wrap,
            "tiles": [
                {"shapes": sorted(shapes), "copies": tile.copies}
                for tile, shapes in zip(tiles.tiles, tiles.orientations, strict=True)
            ],
            "by": self._tracked_identity(),
            "fixed_by": symmetry and [*symmetry.motion, symmetry.shift],
        }
        if tiles.lattice.slanted:
            described["grid"] = tiles.lattice.grid
        return json.dumps(described | self._other_fields(), separators=(",", ":"), default=repr)

    def _tracked_identity(self) -> list[Any]:
        """One selection of whole tiles is written as those tiles, and any other by its shapes."""
        tiles = self.tiles
        owners = sorted({tiles.owners[index] for chosen in self.tracked for index in chosen})
        if self.tracked == (tuple(index for tile in owners for index in tiles.ranges[tile]),):
            return owners
        return [[(tiles.owners[n], tiles.shapes[n]) for n in chosen] for chosen in self.tracked]


def require(problem: Problem, supported: Traits, what: str) -> None:
    if others := problem.traits - supported:
        raise InputError(f"{what} cannot be combined with {in_words(others)}")


def in_words(traits: Traits) -> str:
    words = {
        "picture": "a board that is no box",
        "diamond": "a diamond",
        "wrap": "wrapping",
        "copies": "limits on copies",
        "tracked": "counting by a tile",
        "fixed_by": "symmetry",
    }
    return " or ".join(words.get(trait, trait) for trait in sorted(traits))
