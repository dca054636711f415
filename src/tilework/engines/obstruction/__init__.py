"""Proofs that a cover has no solution. Each is found by any means, and then checked in integers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.cover import Cover
from tilework.cover.components import components
from tilework.numbers import brief, plural


@dataclass(frozen=True, eq=False)
class Obstruction:
    kind: str  # "area", "cell", "neighbours", "weights", "search" or "theorem"
    reason: str
    weights: I64 | None = None  # one for each item
    modulus: int | None = None


class Stock(NamedTuple):
    """What a proof needs to know of one tile."""

    size: int
    least: int
    most: int | None


def by_area(area: int, stocks: Sequence[Stock]) -> Obstruction | None:
    """Needs no list of items, so it serves boards of any size."""
    least = sum(size * low for size, low, _ in stocks)
    most = sum(math.inf if high is None else size * high for size, _, high in stocks)
    step = math.gcd(*(size for size, low, high in stocks if low != high))
    if least > area or most < area:
        bound = "" if least == most else "at least " if least > area else "at most "
        covered = plural(least if least > area else int(most), "cell")
        reason = f"the pieces cover {bound}{covered}, but the board has {brief(area)}"
        return Obstruction("area", reason)
    if step and (area - least) % step:
        board, pieces = f"the board has {plural(area, 'cell')}", "pieces"
        if least:
            board += f", which leaves {brief(area - least)} after the pieces that must be used"
            pieces = "other pieces"
        return Obstruction("area", f"{board}, but the {pieces} cover a multiple of {step}")
    return None


def by_lone_item(cover: Cover, name: Callable[[int], str]) -> Obstruction | None:
    covered = np.zeros(cover.item_count + 1, dtype=bool)
    covered[cover.moves] = True
    if covered[:-1].all():
        return None
    item, marks = int(covered.argmin()), np.zeros(cover.item_count, np.int64)
    marks[item] = 1
    return Obstruction("cell", f"no placement covers the cell {name(item)}", marks)


def by_neighbours(cover: Cover, crowded: I64, name: Callable[[int], str]) -> Obstruction | None:
    """For moves of two items: each group of odd size needs a partner from outside (Tutte, Hall)."""
    marks = np.zeros(cover.item_count, np.int64)
    marks[cover.moves[np.isin(cover.moves, crowded).any(axis=1)]] = -1
    marks[crowded] = 1
    inside = cover.moves[(marks[cover.moves] > 0).all(axis=1)]
    labels = components(cover.item_count, *inside.T)[crowded]
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    firsts, neighbours = crowded[firsts[sizes % 2 == 1]], int((marks < 0).sum())
    if len(firsts) <= neighbours:
        return None
    named = ", ".join(f"({name(item)})" for item in firsts[:4]) + ", ..." * (len(firsts) > 4)
    if not neighbours:
        reason = f"the part of the board with the cell {named} has an odd number of cells"
    else:
        groups = f"cells {named}" if sizes.max() == 1 else f"groups of odd size at {named}"
        reason = (
            f"the {len(firsts)} {groups} each need a partner, "
            f"but have only {plural(neighbours, 'neighbour')} between them"
        )
    return Obstruction("neighbours", reason, marks)
