"""Counting by search, in subtrees that threads, a cluster and checkpoints can share out."""

import itertools
from collections import Counter

from tilework.arrays import I64
from tilework.engines.search import bitboard_kernels, plain
from tilework.engines.search.bitboard import Bitboard, Subtree
from tilework.engines.search.ordering import OrderedCover
from tilework.native.kernel import prepare
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import tick

_SUBTREES = 48


def count(ordered: OrderedCover, images: I64 | None, ledger: Ledger) -> list[int]:
    """`images[symmetry, k]` permutes some moves, of which each solution has just one."""
    bitboard, counters = Bitboard(ordered), ordered.cover.counters
    if not bitboard.usable:
        uses = ordered.cover.uses
        ends = (tuple(uses[moves].sum(axis=0).tolist()) for moves in plain.solutions(ordered))
        return counters.totals(Counter(ends))
    roots = [Subtree(0, counters.start)] if images is None else _one_of_each_class(ordered, images)
    subtrees, finished = _split(ordered, roots)
    prepare(bitboard_kernels)
    jobs = {_name(subtree): subtree for subtree in subtrees}
    found = dict(zip(jobs, complete(ledger, bitboard.count, jobs, "searching"), strict=True))
    parts = [finished, *(found[_name(subtree)] for subtree in subtrees)]
    return [sum(column) for column in itertools.zip_longest(*parts, fillvalue=0)]


def _name(subtree: Subtree) -> str:
    return f"{subtree.filled:#x} {list(subtree.tally)} {subtree.weight}"


def _one_of_each_class(ordered: OrderedCover, images: I64) -> list[Subtree]:
    # The earliest of each class constrains the search soonest.
    size = len(ordered.firsts)
    earliest = (ordered.firsts[images] * size + images).min(axis=0) % size
    options = (
        (ordered.option(move), weight) for move, weight in Counter(earliest.tolist()).items()
    )
    return [Subtree(o.cells << int(ordered.firsts[o.move]), o.use, weight) for o, weight in options]


def _split(ordered: OrderedCover, subtrees: list[Subtree]) -> tuple[list[Subtree], list[int]]:
    """Deepen until there are enough subtrees. Also returns the totals of those that ended."""
    counters, full = ordered.cover.counters, (1 << ordered.size) - 1
    finished: Counter[tuple[int, ...]] = Counter()
    while True:
        tick()
        for subtree in subtrees:
            if subtree.filled == full:
                finished[subtree.tally] += subtree.weight
        subtrees = [subtree for subtree in subtrees if subtree.filled != full]
        if not 0 < len(subtrees) < _SUBTREES:
            return subtrees, counters.totals(finished)
        deeper: Counter[tuple[int, tuple[int, ...]]] = Counter()
        for filled, tally, weight in subtrees:
            item = (~filled & filled + 1).bit_length() - 1
            for _, cells, use in ordered.options(item):
                if not filled >> item & cells and (used := counters.step(tally, use)) is not None:
                    deeper[filled | cells << item, used] += weight
        subtrees = [Subtree(*state, weight) for state, weight in deeper.items()]
