"""Limits on copies. A *tally* has one digit for each limited tile, and rides in the profile."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from tilework.model.tile import ANY_NUMBER, Copies, TileSet

Tally = tuple[int, ...]


@dataclass(frozen=True)
class Counters:
    limits: tuple[Copies, ...]
    uses: tuple[Tally, ...]  # what one copy of each tile adds
    tracked: bool = False  # whether counts are reported by the last digit

    @property
    def start(self) -> Tally:
        return (0,) * len(self.limits)

    @property
    def tallies(self) -> int:
        """How many different tallies there can be."""
        return math.prod(1 + (least if most is None else most) for least, most in self.limits)

    def step(self, tally: Tally, use: Tally) -> Tally | None:
        """The tally after a move, or None past a limit. "At least k" stops counting at k."""
        digits = []
        for digit, more, (least, most) in zip(tally, use, self.limits, strict=True):
            if most is not None and digit + more > most:
                return None
            digits.append(min(digit + more, least) if most is None else digit + more)
        return tuple(digits)

    def accepts(self, tally: Tally) -> bool:
        return all(digit >= least for digit, (least, _) in zip(tally, self.limits, strict=True))

    def totals(self, by_tally: Mapping[Tally, int], modulus: int | None = None) -> list[int]:
        """The counts that meet the limits: one in all, or one for each tracked number."""
        totals = [0]
        for tally, count in by_tally.items():
            if self.accepts(tally):
                index = tally[-1] if self.tracked else 0
                totals += [0] * (index + 1 - len(totals))
                totals[index] += count
        return [total % modulus for total in totals] if modulus else totals


def counters_for(tiles: TileSet, area: int | None, tracked: Collection[int] = ()) -> Counters:
    """One digit for each limit that can bind on this area (None: any), then one for `tracked`."""
    limits: list[Copies] = []
    members: list[Collection[int]] = []
    for index, tile in enumerate(tiles.tiles):
        least, most = tile.copies
        if area is not None:
            room = area // len(tile.cells)
            if len(tiles.tiles) == 1 and least <= room <= (room if most is None else most):
                continue  # the area alone decides how many are used
            least, most = min(least, room + 1), None if most is None or most > room else most
        if (least, most) not in (ANY_NUMBER, (0, 0)):
            limits.append((least, most))
            members.append([index])
    if tracked and area is not None:
        limits.append((0, area // min(len(tiles.tiles[index].cells) for index in tracked)))
        members.append(tracked)
    uses = [tuple(int(index in own) for own in members) for index in range(len(tiles.tiles))]
    return Counters(tuple(limits), tuple(uses), bool(tracked))
