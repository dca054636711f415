"""The rule that no two of some pieces share a side."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self

import numpy as np

from tilework.geometry.rules.rule import Rule, Select, Site, groups_under, neighbour, owners_of
from tilework.geometry.shapes import show_cell
from tilework.geometry.symmetry import Symmetry
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling
from tilework.runtime.limits import tick


class Apart(Rule):
    """`chosen` are the orientations that stay apart."""

    kind, form = "apart", "apart:TILE"

    @property
    def fault(self) -> str:
        return f"two pieces of {self.text.partition(':')[2]} that share a side"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        return cls(select(argument), text) if argument else None

    def image(self, symmetry: Symmetry) -> Self:
        return replace(self, chosen=tuple(sorted(symmetry.shapes[n] for n in self.chosen)))

    def spares(self, shape: int, tiles: TileSet) -> bool:
        return shape not in self.chosen

    def impose(self, site: Site) -> None:
        """At most one of the chosen pieces has any side on its outline."""
        is_chosen = np.isin(site.placements.shapes, self.chosen)
        for pair in site.placements.tiles.lattice.pairs:
            sides = groups_under(site.placements, pair, 2)
            pieces, at, patterns = site.patterns(sides)
            taking = is_chosen[pieces] & (patterns != 0b11)
            site.take(pieces[taking], site.conditions.at_most_one(sides)[at[taking]])

    def faults(self, tiling: Tiling) -> Iterator[str]:
        lattice, owners = tiling.tiles.lattice, owners_of(tiling)
        is_chosen = np.isin(tiling.pieces.shapes, self.chosen)
        for cell, piece in owners.items():
            tick()
            for step in lattice.neighbours[lattice.site(tiling.board.on_lattice(cell))]:
                other = owners.get(near := neighbour(tiling, cell, step), piece)
                if other != piece and is_chosen[piece] and is_chosen[other]:
                    yield f"the pieces on {show_cell(cell)} and {show_cell(near)} share a side"
