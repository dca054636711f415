"""Counting by search, in subtrees that threads, a cluster and checkpoints can share out."""

import functools
import itertools
from collections import Counter

import numpy as np

from tilework.engines.search import kernels, plain
from tilework.engines.search.bitboard import Bitboard, Subtree
from tilework.engines.search.layout import Layout
from tilework.model.problem import Problem
from tilework.model.symmetry import permutations, symmetries
from tilework.runtime import native
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.jobs import cluster_slots, run_jobs
from tilework.runtime.limits import tick

_SUBTREES = 48


def count(problem: Problem, check: bool = False) -> list[int]:
    """A `check` starts from the opposite corner, and makes no use of symmetry."""
    bitboard, counters = _bitboard(problem, check), problem.counters
    if not bitboard.usable:
        uses = problem.cover.uses.astype(np.int64)
        ends = (
            tuple(uses[moves].sum(axis=0).tolist()) for moves in plain.solutions(bitboard.layout)
        )
        return counters.totals(Counter(ends))
    start = None if check else _first_piece(problem, bitboard.layout)
    subtrees, finished = _split(
        bitboard.layout, [Subtree(0, counters.start)] if start is None else start
    )
    native.load(kernels.__name__)
    with Ledger(problem.identity(), "search-check" if check else "search") as ledger:
        missing = [subtree for subtree in subtrees if _name(subtree) not in ledger.results]
        work = functools.partial(_count, problem if cluster_slots() else bitboard, check)
        run_jobs(work, missing, ledger.add, "searching", threaded=True)
        parts = [finished, *(ledger.results[_name(subtree)] for subtree in subtrees)]
    return [sum(column) for column in itertools.zip_longest(*parts, fillvalue=0)]


def _bitboard(problem: Problem, backwards: bool) -> Bitboard:
    return Bitboard(Layout(problem.cover, backwards))


_remote_bitboard = functools.lru_cache(maxsize=1)(_bitboard)


def _name(subtree: Subtree) -> str:
    return f"{subtree.filled:#x} {list(subtree.tally)} {subtree.weight}"


def _count(source: Problem | Bitboard, check: bool, subtree: Subtree) -> Results:
    bitboard = source if isinstance(source, Bitboard) else _remote_bitboard(source, check)
    return {_name(subtree): bitboard.count(subtree)}


def _first_piece(problem: Problem, layout: Layout) -> list[Subtree] | None:
    """Place a one-off tile first, in one position from each symmetry class."""
    cover, tiles = problem.cover, problem.tiles
    one_offs = [index for index, tile in enumerate(tiles.tiles) if tile.copies == (1, 1)]
    if problem.fixed_by or not one_offs:
        return None
    owners = np.array(tiles.owners)[cover.shapes]
    group = symmetries(problem.board, tiles, problem.tracked)
    tile = min(one_offs, key=lambda t: (owners == t).sum() / sum(g.tiles[t] == t for g in group))
    group = [symmetry for symmetry in group if symmetry.tiles[tile] == tile]
    if len(group) == 1:
        return None
    own = np.flatnonzero(owners == tile)
    images = np.array([permutations(cover, tiles, symmetry)[1][own] for symmetry in group])
    # The earliest of each class constrains the search soonest.
    earliest = (layout.firsts[images] * len(owners) + images).min(axis=0) % len(owners)
    options = ((layout.option(move), size) for move, size in Counter(earliest.tolist()).items())
    return [Subtree(o.cells << int(layout.firsts[o.move]), o.use, size) for o, size in options]


def _split(layout: Layout, subtrees: list[Subtree]) -> tuple[list[Subtree], list[int]]:
    """Deepen until there are enough subtrees. Also returns the totals of those that ended."""
    counters, full = layout.cover.counters, (1 << layout.size) - 1
    finished: Counter[tuple[int, ...]] = Counter()
    while True:
        tick()
        for subtree in subtrees:
            finished[subtree.tally] += subtree.weight * (subtree.filled == full)
        subtrees = [subtree for subtree in subtrees if subtree.filled != full]
        if not 0 < len(subtrees) < _SUBTREES:
            return subtrees, counters.totals(finished)
        deeper: Counter[tuple[int, tuple[int, ...]]] = Counter()
        for filled, tally, weight in subtrees:
            item = (~filled & filled + 1).bit_length() - 1
            for _, cells, use in layout.options(item):
                if not filled >> item & cells and (used := counters.step(tally, use)) is not None:
                    deeper[filled | cells << item, used] += weight
        subtrees = [Subtree(*state, weight) for state, weight in deeper.items()]
