"""Copies that are given as shares of the board."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from tilework.engines.obstruction import Stock, by_area
from tilework.errors import InputError
from tilework.geometry.board import Board
from tilework.geometry.tile import Tile, tile_set
from tilework.runtime.limits import tick


def with_shares(tiles: Sequence[Tile], board: Board, has_gaps: bool) -> list[Tile]:
    """Each share becomes the nearest number of pieces with which the areas can add up."""
    shared = {n: tile for n, tile in enumerate(tiles) if tile.share is not None}
    if not shared:
        return list(tiles)
    if board.is_family:
        text = next(iter(shared.values())).text
        raise InputError(f"{text} is a share of the board, so it cannot serve a family")
    wanted = {n: Fraction(tile.share or 0) * board.area for n, tile in shared.items()}

    def counted(numbers: Sequence[int]) -> list[Tile]:
        copies = dict(zip(shared, zip(numbers, numbers, strict=True), strict=True))
        return [
            replace(tile, copies=copies[n], share=None) if n in copies else tile
            for n, tile in enumerate(tiles)
        ]

    def add_up(numbers: Sequence[int]) -> bool:
        held = tile_set(counted(numbers), board.lattice).tiles
        gaps = Stock(1, 0, board.area if has_gaps else len(board.optional))
        return not by_area(
            board.area, [gaps, *(Stock(len(one.cells), *one.copies) for one in held)]
        )

    sizes, reach = [len(tile.cells) for tile in shared.values()], max(len(t.cells) for t in tiles)
    ways = _roundings(list(wanted.values()), sizes, reach)
    return counted(next(filter(add_up, ways), ways[0]))


def _roundings(areas: list[Fraction], sizes: list[int], reach: int) -> list[tuple[int, ...]]:
    """The numbers of pieces that are nearest to these areas, for each total; the nearest first.

    No number strays by `reach` pieces, since a remainder by any tile's size comes round by then.
    """
    best: dict[int, tuple[Fraction, tuple[int, ...]]] = {0: (Fraction(0), ())}
    for area, size in zip(areas, sizes, strict=True):
        tick()
        nearest = math.floor(area / size + Fraction(1, 2))
        near = range(nearest + reach - 1, max(nearest - reach, -1), -1)  # so a tie rounds up
        before, best = best, {}
        for total, (miss, numbers) in before.items():
            for number in near:
                way = miss + (number * size - area) ** 2, (*numbers, number)
                if (key := total + number * size) not in best or way[0] < best[key][0]:
                    best[key] = way
        best = dict(sorted(best.items(), key=lambda entry: entry[1][0])[: 4 * reach])
    return [numbers for _, numbers in best.values()]
