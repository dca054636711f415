"""The rule that no four pieces meet at a point."""

import operator
from collections.abc import Iterator
from typing import Self

import numpy as np

from tilework.geometry.lattice import SQUARES
from tilework.geometry.rules.rule import Rule, Select, Site, groups_under, neighbour, owners_of
from tilework.geometry.shapes import show_cell
from tilework.geometry.tile import TileSet
from tilework.geometry.tiling import Tiling
from tilework.runtime.limits import tick

_FIRST, _ACROSS, _LAST = 0b0001, 0b0110, 0b1000  # of the four squares round a corner


class Tatami(Rule):
    kind = form = "tatami"
    is_rigid = True

    @property
    def fault(self) -> str:
        return "four pieces that meet at a point"

    @classmethod
    def parse(cls, text: str, argument: str | None, tiles: TileSet, select: Select) -> Self | None:
        return cls((), text) if argument is None else None

    def impose(self, site: Site) -> None:
        """At most three pieces have a first cell round any corner."""
        if not (lattice := site.placements.tiles.lattice).star:
            return
        corners = groups_under(site.placements, lattice.star, 4)
        pieces, at, patterns = site.patterns(corners)
        # If two squares that face each other are each alone in a piece, the others mostly are too.
        is_simple = np.full(len(corners), lattice == SQUARES)
        is_simple[np.append(site.optional, False)[corners].any(axis=1)] = False
        is_simple[at[patterns == _ACROSS]] = False
        marks = np.full(corners.shape, -1)
        marks[is_simple] = site.conditions.at_most_one(corners[is_simple])[:, None]
        marks[~is_simple] = site.conditions.at_most(3, corners[~is_simple])
        taking = ~is_simple[at] | (patterns == _FIRST) | (patterns == _LAST)
        firsts = np.log2(patterns & -patterns).astype(np.int64)
        site.take(pieces[taking], marks[at, firsts][taking])

    def faults(self, tiling: Tiling) -> Iterator[str]:
        lattice, owners = tiling.tiles.lattice, owners_of(tiling)
        for cell in owners:
            tick()
            for anchor in lattice.star:
                if lattice.site(anchor) == lattice.site(tiling.board.on_lattice(cell)):
                    steps = (map(operator.sub, other, anchor) for other in lattice.star)
                    star = (neighbour(tiling, cell, step) for step in steps)
                    around = [near for near in star if near in owners]
                    if len({owners[near] for near in around}) >= 4:
                        cells = " ".join(map(show_cell, around))
                        yield f"four pieces meet between the cells {cells}"
