"""A ring's count as a trace: the ways to go once round from each seam profile back to itself.

Each seam profile takes one plane of the vector, so memory is that of an open strip. Of profiles
that a symmetry makes alike, only one is taken round.
"""

import functools
import itertools
import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD
from tilework.arrays import I64, Mask
from tilework.cover.schedule import DEPTH, Schedule
from tilework.engines.sweep.choosing import by_diagrams
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.diagrams.sweep import DiagramSweep
from tilework.engines.sweep.passes import Pass, batch_size
from tilework.engines.sweep.sums import Logarithms, Residues
from tilework.engines.sweep.vector import NARROWER, bits_of
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import need_memory, thread_count, tick
from tilework.runtime.settings import current, using
from tilework.runtime.workers import cluster_slots

_PLANES = 32  # seam profiles in one job; checkpoints name jobs by it


class Ring:
    """`schedule` is one turn, whose last moves reach into the next. No copies may be limited.

    Each of `symmetries` says where it sends each place across the front.
    """

    def __init__(self, schedule: Schedule, symmetries: Sequence[I64]) -> None:
        self.sweep = _steady(schedule)
        self._symmetries = symmetries

    @functools.cached_property
    def classes(self) -> tuple[I64, I64]:
        return _classes(self.sweep.first, self._symmetries)

    def count(self, modulus: int | None, ledger: Ledger) -> int:
        if not self.sweep.last.size:
            return 0
        work = ModularWork(functools.partial(self._traces, ledger), 1, ledger=ledger, local=True)
        (total,) = work.answer(modulus if modulus and modulus < WORD else None)
        return total % modulus if modulus else total

    def _traces(self, ledger: Ledger, moduli: list[int]) -> Rows:
        sweep = self.sweep
        if not moduli:
            ones = sweep.vector(Logarithms())
            ones.load(np.zeros(int(sweep.first.size), np.int32))
            Pass(sweep, ones).advance()
            return [[bits_of(int(ones.counts.max(initial=0))) + ones.size.bit_length()]]
        (modulus,), (ranks, sizes) = moduli, self.classes
        starts = range(0, len(ranks), _PLANES)
        jobs = {f"{modulus:#x} from {at}": ranks[at : at + _PLANES].tolist() for at in starts}
        work = functools.partial(_returns, sweep.schedule if cluster_slots() else sweep, modulus)
        returns = (ways for job in complete(ledger, work, jobs, "going round") for ways in job)
        return [[sum(map(operator.mul, returns, sizes.tolist())) % modulus]]


def _returns(source: DiagramSweep | Schedule, modulus: int, ranks: list[int]) -> list[int]:
    sweep, found = _remote(source) if isinstance(source, Schedule) else source, []
    size = max(batch_size(sweep) // thread_count(), 1)
    for part in (ranks[at : at + size] for at in range(0, len(ranks), size)):
        vector, planes = sweep.vector(Residues([modulus] * len(part))), range(len(part))
        vector.turn(int(sweep.first.size))
        vector.counts[:] = 0
        vector.counts[planes, part] = 1 % modulus
        with using(replace(current(), progress=None)):
            Pass(sweep, vector).advance()
        found += vector.counts[planes, part].tolist()
    return found


def _steady(schedule: Schedule) -> DiagramSweep:
    """The sweep of a turn that ends with the profiles it began with. No other can come back."""
    slices, keys = list(schedule.slices())[::-1], set[int]()
    depth = max(int((part.moves[part.moves >= 0] % DEPTH).max(initial=0)) for part in set(slices))
    for back, slice_ in zip(range(1, depth + 1), itertools.cycle(slices), strict=False):
        reached = (key for step in slice_.steps for key in step.moves[step.moves >= 0].tolist())
        keys.update(key - back for key in reached if key % DEPTH >= back)
    seam = Diagram.every_subset(np.array(sorted(keys), np.int64))
    while True:
        sweep = by_diagrams([schedule], 1000, start=seam)
        if sweep.last.size in (seam.size, 0):  # the sets only shrink
            return sweep
        seam = sweep.last


_remote = functools.lru_cache(maxsize=1)(_steady)


def _classes(seam: Diagram, symmetries: Sequence[I64]) -> tuple[I64, I64]:
    """The rank of one profile in each class, and the size of that class."""
    keys, size = np.unique(seam.nodes.keys[2:]), int(seam.size)
    need_memory(size * (len(keys) + 60), "the profiles at the seam", NARROWER)
    least = np.arange(size)
    if 0 < len(keys) < 63:
        covered, least = _listed(seam, keys), np.full(size, 2**63 - 1)
        for images in symmetries:
            tick("finding the symmetric profiles")
            places = keys.searchsorted(images[keys // DEPTH] * DEPTH + keys % DEPTH).tolist()
            codes = sum(
                column.astype(np.int64) << at for column, at in zip(covered, places, strict=True)
            )
            least = np.minimum(least, codes)
    _, ranks, sizes = np.unique(least, return_index=True, return_counts=True)
    return ranks, sizes


def _listed(diagram: Diagram, keys: I64) -> Mask:
    """[key, rank] whether that profile has that key."""
    nodes, left = diagram.nodes, np.arange(int(diagram.size))
    at, covered = np.full(len(left), diagram.roots[0]), np.empty((len(keys), len(left)), dtype=bool)
    for row, key in zip(covered, keys, strict=True):
        here, without = nodes.keys[at] == key, nodes.sizes[nodes.low[at]].astype(np.int64)
        row[:] = here & (left >= without)
        left = left - without * row
        at = np.where(row, nodes.high[at], np.where(here, nodes.low[at], at))
    return covered
