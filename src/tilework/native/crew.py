"""Kernel calls that follow each other, each on many threads, with no return to Python between.

Such a kernel's last two arguments are a thread's own scratch, and the number of a share.
"""

import itertools
import threading
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from tilework.errors import OverBudget
from tilework.native import crew_kernels, kernel
from tilework.native.crew_kernels import COUNTERS, FINISHED, NO_TICKET, Program, Seat
from tilework.native.kernel import Kernel, packed, words_of
from tilework.runtime.limits import running_threads, thread_count
from tilework.runtime.threads import abandoned, spread

# All in nanoseconds of one thread.
SHARE_COST = 3_000  # the least work that is worth a ticket
WAKING_COST = 300_000  # the least for each thread that is woken
_HANDOVER_COST = 8_000  # for the results of a call to reach the other cores
_DEAF_COST = 50_000_000  # the most between two looks at the clock and at Ctrl-C
_SHARES_A_THREAD = 8  # so that none waits long for the last
_FRAME_WORDS = 128
_local = threading.local()


class Call(NamedTuple):
    kernel: Kernel[...]
    arguments: tuple[Any, ...]  # all but the last two
    shares: int
    cost: float  # of all its shares
    make_scratch: Callable[[int, int], Any]  # the same for all the calls of a crew
    needs: tuple[int, int]  # the least arguments for that


def shares_for(cost: float) -> int:
    """Into how many to cut a call."""
    wanted = _SHARES_A_THREAD * thread_count() if thread_count() > 1 else 1
    return int(max(min(cost / SHARE_COST, wanted), cost / _DEAF_COST, 1))


class Crew:
    """Some calls, ready to be made again and again."""

    def __init__(self, calls: Sequence[Call]) -> None:
        self.calls, self.cost = calls, sum(call.cost for call in calls)
        self._needs = tuple(map(max, zip((0, 0), *(call.needs for call in calls), strict=True)))
        self.is_brief = self.cost < _DEAF_COST / 10
        # More threads gain nothing once the longest shares take as long as the rest.
        chain = sum(call.cost / call.shares + _HANDOVER_COST for call in calls)
        self._most_threads = max(min(round(self.cost / max(chain, 1)), running_threads()), 1)
        self._turn = int(_DEAF_COST / max([1, *(call.cost / call.shares for call in calls)])) + 1
        blocks = [] if kernel.PLAIN else [call.kernel.words(*call.arguments) for call in calls]
        tickets = np.array([0, *itertools.accumulate(call.shares for call in calls)], np.int64)
        starts = np.array([0, *itertools.accumulate(len(one) // 8 for one in blocks)], np.int64)
        words = np.frombuffer(bytearray().join(blocks), np.int64)
        self._program = packed(Program(len(calls), self._most_threads, tickets, starts, words))

    def scratch(self) -> tuple[Any, Seat]:
        """This thread's own, which is kept while it is large enough."""
        make = self.calls[0].make_scratch
        needs, scratch, seat = vars(_local).get(make.__module__, ((-1, -1), None, None))
        if self._needs[0] > needs[0] or self._needs[1] > needs[1]:
            # A half more than before, so that growing needs seldom cost fresh pages.
            needs = tuple(
                old if old >= new else max(new, old * 3 // 2)
                for new, old in zip(self._needs, needs, strict=True)
            )
            scratch = make(*needs)
            own = np.frombuffer(bytearray(words_of(scratch)), np.int64)
            seat = packed(Seat(len(own), own, np.empty(_FRAME_WORDS, np.int64)))
            vars(_local)[make.__module__] = needs, scratch, seat
        return scratch, seat

    def run(self, rounds: int = 1) -> None:
        if kernel.PLAIN or not self.calls:
            for call in list(self.calls) * rounds:
                for share in range(call.shares):
                    call.kernel(*call.arguments, self.scratch()[0], share)
            return
        counts, cost = np.zeros(COUNTERS, np.int64), self.cost * rounds

        def work(_: int) -> None:
            seat, ticket = self.scratch()[1], NO_TICKET
            while ticket != FINISHED:
                if abandoned():
                    raise OverBudget
                ticket = crew_kernels.work(self._program, rounds, counts, seat, ticket, self._turn)
                if ticket >= 0:
                    time.sleep(2e-5)

        if cost < 2 * WAKING_COST:
            return work(0)
        threads = min(self._most_threads, int(cost / WAKING_COST))
        spread(work, range(threads), brief=cost < _DEAF_COST)
