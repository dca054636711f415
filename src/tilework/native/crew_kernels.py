"""The kernel by which threads work through a list of calls together.

Each share of each call has a *ticket*, in turn. A thread takes the next ticket, waits until every
earlier call is over, and does that share. So it does not matter how many threads come, or when.
"""

from typing import NamedTuple

from tilework.arrays import I64
from tilework.native import simd
from tilework.native.kernel import Kernel, inlined

TAKEN, DONE, COUNTERS = 0, 16, 32  # the two counts lie on different cache lines
FINISHED, NO_TICKET = -1, -2
_SPINS = 200_000  # a longer wait is left to the caller, since the other thread may have no core


class Program(NamedTuple):
    call_count: int
    threads: int  # that are expected to come
    tickets: I64  # [call] its first ticket in a round, and then their number
    starts: I64  # [call] where its words start, and then where the last ones end
    words: I64  # for each call, its kernel's address and the arguments that threads share


class Seat(NamedTuple):
    """What one thread has to itself."""

    own_count: int
    own: I64  # the arguments that follow the shared ones
    frame: I64  # room for all the arguments of a call


@inlined
def _share(turn: int, shares: int, threads: int) -> int:
    """Turns in a row get shares that are far apart, since neighbours write the same cache lines."""
    part = turn % threads
    return part * (shares // threads) + min(part, shares % threads) + turn // threads


@Kernel
def work(program: Program, rounds: int, counts: I64, seat: Seat, ticket: int, most: int) -> int:
    """Do up to `most` shares, starting with a ticket that is held. Returns the one then held."""
    per_round, call = program.tickets[program.call_count], 0
    for _ in range(most):
        if ticket == NO_TICKET:
            ticket = simd.fetch_add(counts, TAKEN, 1)
        if ticket >= rounds * per_round:
            return FINISHED
        place = ticket % per_round
        call = call if program.tickets[call] <= place else 0
        while program.tickets[call + 1] <= place:
            call += 1
        turn, start = place - program.tickets[call], program.starts[call]
        shares = program.tickets[call + 1] - program.tickets[call]
        shared_count, spins = program.starts[call + 1] - start - 1, 0
        for at in range(shared_count):
            seat.frame[at] = program.words[start + 1 + at]
        for at in range(seat.own_count):
            seat.frame[shared_count + at] = seat.own[at]
        seat.frame[shared_count + seat.own_count] = _share(turn, shares, program.threads)
        while simd.fetch(counts, DONE) < ticket - turn:
            spins += 1
            if spins > _SPINS:
                return ticket
        simd.call_entry(program.words[start], seat.frame)
        simd.fetch_add(counts, DONE, 1)
        ticket = NO_TICKET
    return NO_TICKET
