"""Counting by search, in subtrees that threads, a cluster and checkpoints can share out."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tilework.arrays import I64
from tilework.engines.search import bitboard_kernels, narrowest_kernels, plain
from tilework.engines.search.bitboard import Bitboard
from tilework.engines.search.narrowest import Narrowest
from tilework.engines.search.ordering import OrderedCover, Subtree
from tilework.native.kernel import prepare
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import running_threads, thread_count, tick

_SUBTREES = 48  # of the bitboard; checkpoints depend on it
_NARROWEST_SUBTREES = 150
_FEW_THREADS, _FINE_SECONDS, _PARTS = 4, 0.5, 8  # past the first two, a subtree has so many parts
_PROBES = 300
Count = Callable[[Subtree], list[int]]


class Jobs(NamedTuple):
    """A search cut into subtrees. `finer` cuts one further, and gives the totals that end there."""

    search: Count
    subtrees: list[Subtree]
    work: float | None  # estimated seconds on one thread
    ended: list[int]
    finer: Callable[[Subtree], tuple[list[Subtree], list[int]]] = lambda whole: ([whole], [0])

    @property
    def seconds(self) -> float | None:
        return self.work and self.work / running_threads()

    def run(self, ledger: Ledger) -> list[int]:
        """For many threads a long search is cut finer. A checkpoint may hold either kind."""
        subtrees, totals = list[Subtree](), [self.ended]
        is_fine = thread_count() > _FEW_THREADS and (self.work or 0) > _FINE_SECONDS
        is_fine |= bool(ledger.results.keys() - map(_name, self.subtrees))
        for subtree in self.subtrees:
            is_cut = is_fine and _name(subtree) not in ledger.results
            parts, ended = self.finer(subtree) if is_cut else ([subtree], [0])
            subtrees, totals = subtrees + parts, [*totals, ended]
        jobs = {_name(subtree): subtree for subtree in subtrees}
        counts = dict(zip(jobs, complete(ledger, self.search, jobs, "searching"), strict=True))
        totals += (counts[_name(subtree)] for subtree in subtrees)
        return [sum(column) for column in itertools.zip_longest(*totals, fillvalue=0)]


def in_python(ordered: OrderedCover) -> Jobs:
    """For a cover that no kernel can hold."""
    return Jobs(functools.partial(_count_plainly, ordered), [ordered.root], None, [0])


def _count_plainly(ordered: OrderedCover, _: Subtree) -> list[int]:
    uses = ordered.cover.uses
    ends = (tuple(uses[moves].sum(axis=0).tolist()) for moves in plain.solutions(ordered))
    return ordered.cover.counters.totals(Counter(ends))


def by_bitboard(ordered: OrderedCover, images: I64 | None) -> Jobs | None:
    """`images[symmetry, k]` permutes some moves, of which each solution has just one."""
    if not (bitboard := Bitboard(ordered)).usable:
        return None
    prepare(bitboard_kernels, narrowest_kernels)
    roots = [ordered.root] if images is None else _one_of_each_class(ordered, images)
    (subtrees, ended), work = _split(ordered, roots, _SUBTREES), None
    if (prober := Narrowest(ordered)).usable:
        nodes = prober.sizes(subtrees, 3 * _PROBES, in_order=True)[0]
        work = (28 + 10 * bitboard.words) * 1e-9 * nodes
    return Jobs(bitboard.count, subtrees, work, ended, lambda one: _split(ordered, [one], _PARTS))


def by_narrowest(ordered: OrderedCover, group: I64) -> Jobs | None:
    """`group[symmetry, move]` is its image. Of subtrees that are images, one is kept."""
    if not (search := Narrowest(ordered)).usable:
        return None
    prepare(bitboard_kernels, narrowest_kernels)
    subtrees = _branched(search, ordered.root, group, _NARROWEST_SUBTREES)
    nodes, words = search.sizes(subtrees, _PROBES)
    work, identity = (30 * nodes + 0.1 * words) * 1e-9, np.arange(group.shape[1])[None]
    finer = functools.partial(_branched, search, group=identity, enough=_PARTS)
    return Jobs(search.count, subtrees, work, [0], lambda one: (finer(one), [0]))


def _branched(search: Narrowest, root: Subtree, group: I64, enough: int) -> list[Subtree]:
    waiting, solved = [(root, group)], []
    while 0 < len(waiting) < enough:
        tick()
        (subtree, symmetries), *waiting = waiting
        if not (options := search.branches(subtree, every_item=len(symmetries) > 1)):
            solved.append(subtree)
            continue
        for move, size in min((_orbits(moves, symmetries) for moves in options), key=len).items():
            keeping = symmetries[symmetries[:, move] == move] if symmetries[1:].size else symmetries
            waiting.append((search.ordered.after(subtree, move, size), keeping))
    return solved + [subtree for subtree, _ in waiting]


def _orbits(moves: I64, group: I64) -> Counter[int]:
    """One move of each orbit, with its size, under the symmetries that keep this set of moves."""
    images = np.sort(group[:, moves], axis=1)
    keeping = group[(images == np.sort(moves)).all(axis=1)]
    return Counter(keeping[:, moves].min(axis=0).tolist() if len(moves) else [])


def _name(subtree: Subtree) -> str:
    return f"{subtree.filled:#x} {list(subtree.tally)} {subtree.weight}"


def _one_of_each_class(ordered: OrderedCover, images: I64) -> list[Subtree]:
    # The earliest of each class constrains the search soonest.
    size = len(ordered.firsts)
    earliest = (ordered.firsts[images] * size + images).min(axis=0) % size
    return [ordered.after(ordered.root, *pair) for pair in Counter(earliest.tolist()).items()]


def _split(
    ordered: OrderedCover, subtrees: list[Subtree], enough: int
) -> tuple[list[Subtree], list[int]]:
    """Deepen until there are enough subtrees. Also returns the totals of those that ended."""
    counters, full = ordered.cover.counters, (1 << ordered.size) - 1
    finished: Counter[tuple[int, ...]] = Counter()
    while True:
        tick()
        for subtree in subtrees:
            if subtree.filled == full:
                finished[subtree.tally] += subtree.weight
        subtrees = [subtree for subtree in subtrees if subtree.filled != full]
        if not 0 < len(subtrees) < enough:
            return subtrees, counters.totals(finished)
        deeper: Counter[tuple[int, tuple[int, ...]]] = Counter()
        for filled, tally, weight in subtrees:
            item = (~filled & filled + 1).bit_length() - 1
            for _, cells, use in ordered.options(item):
                if not filled >> item & cells and (used := counters.step(tally, use)) is not None:
                    deeper[filled | cells << item, used] += weight
        subtrees = [Subtree(*state, weight) for state, weight in deeper.items()]
