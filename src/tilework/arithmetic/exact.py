"""Exact integers from work that is done modulo primes.

The steps are the same for every engine: bound the answer, take enough primes and one spare, share
out those that no checkpoint holds, and join the remainders.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from tilework.arithmetic.moduli import Remainders, primes_for, word_primes
from tilework.runtime.checkpoint import Ledger, Results
from tilework.runtime.child import killable
from tilework.runtime.jobs import run_jobs
from tilework.runtime.limits import tick
from tilework.runtime.workers import cluster_slots

Rows = list[list[int]]  # the residues of some integers: one row for each modulus


@dataclass
class ModularWork:
    """`run` gives a row for each of some moduli. For no moduli, its one row bounds the bits."""

    run: Callable[[list[int]], Rows]
    batch: int  # the most moduli for one call
    stage: str = "counting"
    ledger: Ledger = field(default_factory=Ledger)
    key: str = "{:#x}"  # the form of a modulus in the ledger
    begun: Sequence[int] = ()  # a batch that a checkpoint holds half done
    local: bool = False  # whether `run` must stay off the cluster
    on_saved: Callable[[], None] | None = None  # given this, each batch is saved as it ends

    def modulo(self, moduli: Sequence[int]) -> Rows:
        results, key = self.ledger.results, self.key.format
        missing = [modulus for modulus in moduli if key(modulus) not in results]
        batches, size = [], self.batch
        if slots := self._slots():
            size = min(size, -(-len(missing) // slots) or 1)
        elif self.begun and set(self.begun) <= set(missing):
            batches.append(list(self.begun))
            missing = [modulus for modulus in missing if modulus not in self.begun]
        batches += [missing[at : at + size] for at in range(0, len(missing), size)]
        self._run(batches, self.stage)
        return [results[key(modulus)] for modulus in moduli]

    def exactly(self, primes: Sequence[int] = ()) -> list[int]:
        """Without `primes`, the work's own bound chooses them."""
        primes = primes or primes_for(self.bits())
        return joined(primes, self.modulo(primes))

    def answer(self, modulus: int | None, below: int | None = None) -> list[int]:
        """The work takes moduli `below` some number. A larger one takes the exact answer."""
        if modulus and modulus < (below or math.inf):
            return self.modulo([modulus])[0]
        return [total % modulus if modulus else total for total in self.exactly()]

    def bits(self) -> int:
        if "bits" not in self.ledger.results:
            # Workers would stand idle beside the bound, so they start on the first primes.
            early = itertools.islice(word_primes(), max(self._slots() - 1, 0))
            self._run([[], *([prime] for prime in early)], "bounding the count")
        return max(self.ledger.results["bits"])

    def _run(self, batches: list[list[int]], stage: str) -> None:
        named = functools.partial(_named, self.run, self.key)
        run_jobs(named, batches, self._keep, stage, local=self.local)

    def _slots(self) -> int:
        return 0 if self.local else cluster_slots()

    def _keep(self, results: Results) -> None:
        self.ledger.add(results)
        if self.on_saved and self.ledger.save():
            self.on_saved()


def _named(run: Callable[[list[int]], Rows], key: str, moduli: list[int]) -> Results:
    names = [key.format(modulus) for modulus in moduli] or ["bits"]
    return dict(zip(names, run(moduli), strict=True))


def joined(primes: Sequence[int], rows: Rows) -> list[int]:
    """The integers that have these residues. The last prime is a spare, which must agree."""

    def join() -> list[int]:
        remainders, integers = Remainders(primes), []
        for residues in zip(*rows, strict=True):
            tick("joining remainders")
            integers.append(remainders.checked(residues))
        return integers

    return killable(join, slow=len(primes) > 20_000)
