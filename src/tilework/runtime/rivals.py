"""Two methods for one question, where nothing says in advance which will be the quicker."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

from tilework.errors import OverBudget, Refusal
from tilework.runtime.child import Child
from tilework.runtime.settings import current, using

Result = TypeVar("Result")
FIRST_TURN = 0.5  # seconds
_UNSEEN_PROGRESS = 0.02  # for parts that are begun, but have not reported


class _RivalWon(BaseException):
    """Carries the rival's answer out through the work that it interrupts."""


class _Stopped(Exception):
    """Unlike OverBudget, this does not let the work go on with another method."""


def within(seconds: float, work: Callable[[], Result], horizon: float = math.inf) -> Result | None:
    """None if it takes longer, or more memory than there is.

    It stops sooner if its progress shows that it would not end even within `horizon` seconds.
    """
    began, outer, done = time.monotonic(), current(), 0.0

    def check() -> None:
        if time.monotonic() - began > min(seconds, horizon * (done + _UNSEEN_PROGRESS)):
            raise _Stopped

    def report(stage: str, fraction: float | None) -> None:
        nonlocal done
        done = fraction or done
        if outer.progress:
            outer.progress(stage, fraction)

    with (
        Refusal(),
        using(replace(outer, on_tick=check, progress=report)),
        contextlib.suppress(OverBudget, _Stopped),
    ):
        return work()
    return None


def with_rival(
    work: Callable[[], Result], rival: Callable[[float], Result | None], odds: float = 1
) -> Result:
    """Each time that `work` has doubled its running time, `rival` is offered as many seconds.

    The longer the `odds` against the rival, the later its first turn.
    """
    caller, outer, turn = threading.get_ident(), current(), FIRST_TURN * odds
    due = time.monotonic() + turn

    def take_turn() -> None:
        nonlocal turn, due
        if time.monotonic() > due and threading.get_ident() == caller and os.getpid() == process:
            with using(outer):
                if (found := rival(turn)) is not None:
                    raise _RivalWon(found)
            due, turn = time.monotonic() + turn, 2 * turn

    process = os.getpid()
    try:
        with using(replace(outer, on_tick=take_turn)):
            return work()
    except _RivalWon as won:
        return cast(Result, won.args[0])


def race(work: Callable[[], Result], rival: Callable[[], Result], head_start: float) -> Result:
    """After `head_start` seconds, or once `work` is refused, `rival` runs in a child process."""
    caller, outer, due = (
        (os.getpid(), threading.get_ident()),
        current(),
        time.monotonic() + head_start,
    )
    children: list[Child[Result]] = []

    def run_rival() -> Result:
        with using(outer):
            return rival()

    def check() -> None:
        nonlocal due
        if time.monotonic() > due and (os.getpid(), threading.get_ident()) == caller:
            due = time.monotonic() + 0.01
            if not children:
                children.append(Child(run_rival))
            elif children[0].is_ready():
                raise _Stopped

    try:
        with (
            Refusal(),
            using(replace(outer, on_tick=check)),
            contextlib.suppress(OverBudget, _Stopped),
        ):
            return work()
        return (children[0] if children else Child(run_rival)).result()
    finally:
        for child in children:
            child.end()
