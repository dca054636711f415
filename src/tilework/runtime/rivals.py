"""Two methods for one question, where nothing says in advance which will be the quicker."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar, cast

from tilework.errors import OverBudget, Refusal
from tilework.runtime.child import awaited_children
from tilework.runtime.settings import current, using

Result = TypeVar("Result")
FIRST_TURN = 0.5  # seconds


class _RivalWon(BaseException):
    """Carries the rival's answer out through the work that it interrupts."""


def within(seconds: float, work: Callable[[], Result]) -> Result | None:
    """None if it takes longer, or more memory than there is, or if a child answers first."""
    end, awaited = time.monotonic() + seconds, awaited_children()

    def check() -> None:
        if time.monotonic() > end or any(child.poll() for child in awaited):
            raise OverBudget

    with Refusal(), using(replace(current(), on_tick=check)), contextlib.suppress(OverBudget):
        return work()
    return None


def with_rival(work: Callable[[], Result], rival: Callable[[float], Result | None]) -> Result:
    """Each time that `work` has doubled its running time, `rival` is offered as many seconds."""
    caller, outer, turn = threading.get_ident(), current(), FIRST_TURN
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
