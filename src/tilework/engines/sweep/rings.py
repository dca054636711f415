"""A ring's count as a trace: the ways to go once round from each seam profile back to itself.

Each seam profile takes one plane of the vector, so memory is that of an open strip. Of profiles
that a symmetry makes alike, only one is taken round.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD
from tilework.arrays import I64, Mask
from tilework.cover.schedule import DEPTH, Schedule
from tilework.engines.sweep.choosing import by_diagrams
from tilework.engines.sweep.costs import MODEL, Cost
from tilework.engines.sweep.diagrams.diagram import Diagram
from tilework.engines.sweep.needs import Needs
from tilework.engines.sweep.passes import Pass, batch_size, sendable
from tilework.engines.sweep.plans.sweep import DiagramSweep
from tilework.engines.sweep.protocol import Sweep
from tilework.engines.sweep.room import NARROWER
from tilework.engines.sweep.sums import Logarithms, Residues, bits_of
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.jobs import complete
from tilework.runtime.limits import need_memory, running_threads, tick
from tilework.runtime.settings import current, using

_PLANES = 32  # seam profiles in one job; checkpoints name jobs by it


class Ring:
    """`schedule` is one turn, whose last moves reach into the next. No copies may be limited.

    Each of `symmetries` says where it sends each place across the front.
    """

    def __init__(self, schedule: Schedule, symmetries: Sequence[I64]) -> None:
        self.sweep = _steady(schedule)
        self._symmetries = symmetries
        self.turns = math.ceil(self.sweep.first.size / len(symmetries))

    @functools.cached_property
    def classes(self) -> tuple[I64, I64]:
        return _classes(self.sweep.first, self._symmetries)

    def cost(self, planes: float) -> Cost:
        sweep, seam = self.sweep, self.sweep.first.size
        size = 8 * sweep.peak * min(batch_size(sweep), _PLANES * running_threads()) + 80 * seam
        return Cost(MODEL.planning * sweep.effort, sweep.work * self.turns * planes, size)

    def count(self, modulus: int | None, ledger: Ledger) -> int:
        if not self.sweep.last.size:
            return 0
        work = ModularWork(functools.partial(self._traces, ledger), 1, ledger=ledger, local=True)
        return work.answer(modulus, WORD)[0]

    def _traces(self, ledger: Ledger, moduli: list[int]) -> Rows:
        sweep = self.sweep
        if not moduli:
            ones = sweep.vector(Logarithms())
            ones.fill(sweep.first.size)
            Pass(sweep, ones).advance()
            return [[bits_of(ones.greatest()) + ones.size.bit_length()]]
        (modulus,), (ranks, sizes) = moduli, self.classes
        starts = range(0, len(ranks), _PLANES)
        jobs = {f"{modulus:#x} from {at}": ranks[at : at + _PLANES].tolist() for at in starts}
        work = functools.partial(_returns, sendable(sweep), modulus)
        returns = (ways for job in complete(ledger, work, jobs, "going round") for ways in job)
        return [[sum(map(operator.mul, returns, sizes.tolist())) % modulus]]


def _returns(remade: Callable[[], Sweep], modulus: int, ranks: list[int]) -> list[int]:
    sweep, returns = remade(), []
    size = max(batch_size(sweep) // running_threads(), 1)
    for part in (ranks[at : at + size] for at in range(0, len(ranks), size)):
        vector = sweep.vector(Residues([modulus] * len(part)))
        vector.start_at(part, sweep.first.size)
        with using(replace(current(), progress=None)):
            Pass(sweep, vector).advance()
        returns += vector.read(part).diagonal().tolist()
    return returns


def _steady(schedule: Schedule) -> DiagramSweep:
    """The sweep of a turn that ends with the profiles it began with. No other can come back."""
    slices, keys = list(schedule.slices())[::-1], set[int]()
    depth = max(int((part.moves[part.moves >= 0] % DEPTH).max(initial=0)) for part in set(slices))
    for back, slice_ in zip(range(1, depth + 1), itertools.cycle(slices), strict=False):
        reached = (key for step in slice_.steps for key in step.moves[step.moves >= 0].tolist())
        keys.update(key - back for key in reached if key % DEPTH >= back)
    seam = Diagram.every_subset(np.array(sorted(keys), np.int64))
    while True:
        sweep = by_diagrams([DiagramSweep(schedule, 1000, start=seam)], Needs(1000))
        if sweep.last.size in (seam.size, 0):  # the sets only shrink
            return sweep
        seam = sweep.last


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
