"""The sweep's door: a problem's sweeps as offers, each with its cost."""

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tilework.arithmetic.exact import ModularWork, Rows
from tilework.arithmetic.moduli import WORD
from tilework.cover.schedule import Schedule
from tilework.engines.sweep import choosing, halves
from tilework.engines.sweep.costs import MODEL, Cost
from tilework.engines.sweep.lists.profiles import Frame
from tilework.engines.sweep.lists.sweep import ListSweep
from tilework.engines.sweep.needs import Needs
from tilework.engines.sweep.passes import Finish, Pass, batch_size, sendable
from tilework.engines.sweep.protocol import Sweep
from tilework.engines.sweep.room import whole_room
from tilework.engines.sweep.saved_pass import SavedPass
from tilework.engines.sweep.sums import Sum, modulo
from tilework.runtime.checkpoint import Ledger
from tilework.runtime.limits import memory_limit
from tilework.runtime.workers import cluster_slots

if TYPE_CHECKING:
    from tilework.engines.sweep.shards.sweep import ShardedSweep


@dataclass(frozen=True)
class Offer:
    """A sweep, and how its vector is held and taken through."""

    sweep: Sweep
    limbs: int = 1
    is_halved: bool = False
    is_widened: bool = False  # in halves, with exact counts in limbs
    shards: "ShardedSweep | None" = None
    guess: Cost | None = None  # for a sweep that does not know its own

    @property
    def is_listed(self) -> bool:
        return isinstance(self.sweep, ListSweep)

    @property
    def detail(self) -> str:
        size = "listing the profiles" if self.is_listed else f"{self.sweep.peak:,.0f} profiles"
        shards = f", in {self.shards.shards} shards" if self.shards else ""
        return size + ", in halves" * self.is_halved + shards

    @property
    def batch(self) -> int:
        """How many moduli go through at once."""
        return 1 if self.shards else batch_size(self.sweep)

    def cost(self, is_measured: bool = False) -> Cost | None:
        cost = self.sweep.cost(is_measured and not self.shards) or self.guess
        if not cost or self.is_listed:
            return cost
        share = MODEL.exact_halves_share if self.is_widened else MODEL.halves_share
        share = (share if self.is_halved else 1) * (2 if self.limbs > 1 else 1)
        planes = min(max(self.batch, self.limbs), self.sweep.planes)
        words = self.sweep.peak * (self.sweep.planes / 2 if self.is_widened else planes)
        size = (cost.bytes or 0) + words * (MODEL.halved_bytes if self.is_halved else 8)
        cost = self.shards.cost(cost) if self.shards else cost._replace(bytes=size)
        return cost._replace(serial=cost.serial * share, parallel=cost.parallel * share)

    def passing(
        self, summed: Sum, finish: Finish | None = None, saved: SavedPass | None = None
    ) -> Rows:
        """What `finish` reads from one pass. By default, that is the totals at the end."""
        finish = finish or (halves.totals if self.is_halved else lambda one: one.advance().totals())
        if self.shards:
            return self.shards.passing(summed, finish, saved)
        return finish(Pass(self.sweep, self.sweep.vector(summed), saved))

    def work(self, run: Callable[["Offer", list[int]], Rows], **more: Any) -> ModularWork:
        """`run` is given the offer and some moduli. Whole passes go to any cluster."""
        if self.shards or not cluster_slots():
            return ModularWork(functools.partial(run, self), local=True, **more)
        return ModularWork(functools.partial(_on_worker, run, sendable(self.sweep)), **more)

    def count(self, modulus: int | None, saved: SavedPass, ledger: Ledger) -> list[int]:
        if not self.sweep.may_end:
            return [0]
        if self.is_widened:
            return halves.exact_count(self.sweep, ledger, saved)
        run = functools.partial(_count, saved if self.shards or not cluster_slots() else None)
        more = {"key": "mod {:#x}", "begun": saved.moduli, "on_saved": saved.finish}
        return self._answer(self.work(run, batch=self.batch, ledger=ledger, **more), modulus)

    def terms(self, lengths: Sequence[int], modulus: int | None, ledger: Ledger) -> list[int]:
        """The count after each of some numbers of slices, which rise."""
        run = functools.partial(_terms, lengths)
        return self._answer(self.work(run, batch=self.batch, ledger=ledger), modulus)

    def _answer(self, work: ModularWork, modulus: int | None) -> list[int]:
        """Limbs cannot be weighed, so then a large modulus takes the exact count."""
        return work.answer(modulus, WORD if self.sweep.schedule.weights else None)


def _on_worker(
    run: Callable[[Offer, list[int]], Rows], remade: Callable[[], Sweep], moduli: list[int]
) -> Rows:
    return run(Offer(remade()), moduli)


def _count(saved: SavedPass | None, offer: Offer, moduli: list[int]) -> Rows:
    return offer.passing(modulo(moduli), saved=saved)


def _terms(lengths: Sequence[int], offer: Offer, moduli: list[int]) -> Rows:
    def finish(forward: Pass) -> Rows:
        totals = [forward.advance(length).totals() for length in lengths]
        return [list(itertools.chain(*rows)) for rows in zip(*totals, strict=True)]

    return offer.passing(modulo(moduli), finish)


def offers(schedules: Iterable[Schedule], needs: Needs) -> Iterator[Offer]:
    """The best first. Each later one is for when those before it have run out of memory."""
    schedules, spare = itertools.tee(schedules)
    sweep, limbs = choosing.cheapest(schedules, needs), needs.limbs
    if isinstance(sweep, ListSweep):
        yield Offer(sweep, limbs)
        return
    is_large = sweep.peak > whole_room(limbs)
    is_worth_it = sweep.work * sweep.planes >= MODEL.halved_work
    is_worth_it &= is_large or not cluster_slots()
    has_halves = is_worth_it and needs.is_mirrored(sweep.schedule) and halves.applies(sweep)
    if is_large:
        from tilework.engines.sweep.shards.sweep import ShardedSweep

        yield Offer(sweep, limbs, has_halves, shards=ShardedSweep(sweep, limbs, has_halves))
        return
    may_widen = needs.may_widen and not sweep.schedule.weights  # limbs have no multiply
    for is_widened in (True, False)[not may_widen :] if has_halves else ():
        offer = Offer(sweep, limbs, True, is_widened)
        if (cost := offer.cost()) and (cost.bytes or 0) <= memory_limit():
            yield offer
    yield Offer(sweep, limbs)
    # Where the profiles are irregular, plans can outgrow the memory that a list would fit in.
    if needs.kind == "any" and not needs.whole and Frame(sweep.schedule).usable:
        guess = Cost(0, 10 * sweep.nanoseconds, None)
        yield Offer(choosing.listing(spare, needs), limbs, guess=guess)
