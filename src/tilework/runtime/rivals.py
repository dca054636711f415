"""Work under a budget of time, and work that is raced by a rival."""

import contextlib
import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from tilework.errors import CheckFailed, OverBudget, Refusal, TileworkError
from tilework.runtime.child import Child
from tilework.runtime.limits import memory_limit, memory_used, working_clock
from tilework.runtime.process import give_way
from tilework.runtime.settings import current, using

Result = TypeVar("Result")
_NICENESS = 5  # which leaves a rival a quarter of each core that both want


class _Stopped(Exception):
    """Unlike OverBudget, this passes through any choice that the work is making."""


def _until(is_over: Callable[[], bool], work: Callable[[], Result]) -> Result | None:
    """None if `is_over` at some tick. The budgets of callers hold too."""
    outer, stop = current(), _Stopped()

    def check() -> None:
        if outer.on_tick:
            outer.on_tick()
        if is_over():
            raise stop

    try:
        with using(replace(outer, on_tick=check)):
            return work()
    except _Stopped as stopped:
        if stopped is not stop:
            raise
        stop.__traceback__ = None  # which frees what the work held
    return None


def within(seconds: float, work: Callable[[], Result | None]) -> Result | None:
    """None if it takes longer, declines, or passes a limit."""
    deadline = working_clock() + seconds
    with Refusal(), contextlib.suppress(OverBudget):
        return _until(lambda: working_clock() > deadline, work)
    return None


def race(
    work: Callable[[], Result | None], rival: Callable[[], Result | None], head_start: float
) -> Result | None:
    """After `head_start` seconds, `rival` runs too, in a child process. The first answer wins.

    A rival that fails, or that leaves the work too little memory, drops out. If the work declines,
    the rival goes on alone.
    """
    caller, due = threading.get_ident(), working_clock() + head_start
    children, answers = list[Child[Result | None]](), list[Result | None]()

    def run_rival() -> Result | None:
        give_way(_NICENESS)
        logging.disable(logging.INFO)
        return rival()

    def has_lost() -> bool:
        nonlocal due
        if answers or working_clock() < due or threading.get_ident() != caller:
            return any(answers)
        due = working_clock() + 0.01
        if not children:
            children.append(Child(run_rival))
        elif memory_used() + children[0].memory_used() > memory_limit():
            children[0].end()
            answers.append(None)
        elif children[0].is_ready():
            answers.append(_result(children[0]))
        return any(answers)

    try:
        with contextlib.suppress(OverBudget):
            if result := _until(has_lost, work):
                return result
        return answers[0] if answers else _result(children[0]) if children else None
    finally:
        for child in children:
            child.end()


def _result(child: Child[Result | None]) -> Result | None:
    try:
        return child.result()
    except CheckFailed:
        raise
    except (TileworkError, MemoryError):
        return None
