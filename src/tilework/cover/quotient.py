"""The solutions that a symmetry leaves as they are. They are the solutions of a smaller cover."""

from typing import NamedTuple

import numpy as np

from tilework.arrays import I32, I64
from tilework.cover import Cover


class Permutation(NamedTuple):
    """Where a symmetry sends each item and each move."""

    items: I32
    moves: I64


class Quotient(NamedTuple):
    cover: Cover  # each of its items and moves is an orbit
    items: I32  # [old item] its orbit
    moves: I64  # [move] the first old move of that orbit
    of_move: I64  # [old move] its orbit, or -1 if the moves of that overlap


def quotient(cover: Cover, symmetry: Permutation) -> Quotient:
    """Of a cover with no weights yet."""
    _, items, item_sizes = np.unique(
        _orbit_leaders(symmetry.items), return_inverse=True, return_counts=True
    )
    leaders, orbits, lengths = np.unique(
        _orbit_leaders(symmetry.moves), return_inverse=True, return_counts=True
    )
    uses = np.zeros((len(leaders), cover.uses.shape[1]), np.int32)
    np.add.at(uses, orbits, cover.uses)
    leading = cover.moves[leaders]
    moves = np.sort(np.where(leading < 0, -1, items[leading]), axis=1)
    moves[:, 1:][moves[:, 1:] == moves[:, :-1]] = -1
    moves = np.sort(moves, axis=1)[:, ::-1]
    # The moves of an orbit are disjoint when they cover as many items as they have.
    covered = np.where(moves < 0, 0, item_sizes[moves]).sum(axis=1)
    keep = covered == lengths * (leading >= 0).sum(axis=1)
    for digit, (_, most) in enumerate(cover.counters.limits):
        keep &= most is None or uses[:, digit] <= most
    smaller = Cover(len(item_sizes), moves[keep].astype(np.int32), uses[keep], cover.counters)
    of_move = np.where(keep, np.cumsum(keep) - 1, -1)[orbits]
    return Quotient(smaller, items.astype(np.int32), leaders[keep], of_move)


def _orbit_leaders(images: I32 | I64) -> I64:
    """The least member of each element's orbit, by repeated doubling."""
    leaders, jump = np.arange(len(images)), images.astype(np.int64)
    for _ in range(len(images).bit_length()):
        leaders, jump = np.minimum(leaders, leaders[jump]), jump[jump]
    return leaders
