"""One counting problem, described once for every engine."""

import functools
import json
from dataclasses import dataclass

from tilework.model.board import Board, is_family, notation
from tilework.model.counters import Counters, counters_for
from tilework.model.cover import Cover, cover_of
from tilework.model.symmetry import Symmetry, quotient
from tilework.model.tile import TileSet


@dataclass(frozen=True)
class Problem:
    board: Board
    tiles: TileSet
    tracked: tuple[int, ...] = ()  # count by how many of these tiles are used
    fixed_by: Symmetry | None = None  # count only the tilings that this leaves as they are

    @functools.cached_property
    def counters(self) -> Counters:
        area = None if is_family(self.board) else self.board.area
        return counters_for(self.tiles, area, self.tracked)

    @functools.cached_property
    def cover(self) -> Cover:
        cover = cover_of(self.board, self.tiles, self.counters)
        return quotient(cover, self.tiles, self.fixed_by) if self.fixed_by else cover

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "cover"}

    def identity(self) -> str:
        """Equal for equal problems alone. Checkpoints store it, so its form is fixed for good."""
        board, symmetry = self.board, self.fixed_by
        described = {
            "board": notation(board),
            "shape": [hex(side) for side in board.shape],
            "holes": [[hex(x) for x in hole] for hole in sorted(board.holes)],
            "wrap": board.wrap,
            "tiles": [
                {"shapes": sorted(shapes), "copies": tile.copies}
                for tile, shapes in zip(self.tiles.tiles, self.tiles.orientations, strict=True)
            ],
            "by": self.tracked,
            "fixed_by": symmetry and [*symmetry.motion, symmetry.shift],
        }
        return json.dumps(described, separators=(",", ":"))
