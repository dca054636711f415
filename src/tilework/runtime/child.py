"""A child process for long FLINT and SAT calls, which hear neither Ctrl-C nor a timeout."""

import functools
import os
import signal
from collections.abc import Callable
from typing import Generic, NoReturn, TypeVar, cast

from tilework.errors import LimitError, TileworkError
from tilework.runtime import machine
from tilework.runtime.limits import (
    LIBRARY_BYTES,
    memory_limit,
    memory_used,
    one_call,
    out_of_memory,
    out_of_room,
    tick,
)
from tilework.runtime.process import Process, tell
from tilework.runtime.settings import Settings, current, using

Result = TypeVar("Result")


class Child(Generic[Result]):
    """`work`, begun in a child process under the same limits. It must be fit for cloudpickle."""

    def __init__(self, work: Callable[[], Result]) -> None:
        chosen = current()
        limits = Settings(chosen.threads, memory_limit(), None, chosen.timeout, chosen.deadline)
        self._process = Process(functools.partial(_answer, work, limits, memory_used()))
        self.end = self._process.end

    def memory_used(self) -> int:
        """With what the parent had taken when it began."""
        before: int | None = self._process.told("memory before")
        return 0 if before is None else machine.private_bytes(self._process.pid) - before

    def is_ready(self, wait: float = 0) -> bool:
        if self.memory_used() > memory_limit() + LIBRARY_BYTES:
            raise out_of_memory()
        return self._process.has_ended.wait(wait)

    def result(self) -> Result:
        try:
            while not self.is_ready(0.01):
                tick()
        finally:
            status = self.end()
        succeeded, outcome = self._process.told("answer") or (False, death(status))
        if not succeeded:
            raise outcome
        return cast(Result, outcome)


def killable(work: Callable[[], Result], slow: bool = True) -> Result:
    """The result of `work`, which must not use our threads. Quick work runs in this process."""
    return Child(work).result() if slow else work()


def death(status: int) -> TileworkError:
    """The error for a child process that ended with no answer."""
    cause = "a child process ended with no answer"
    if machine.ulimit_rooms():  # libraries abort when they are refused memory
        return out_of_room(cause)
    if status >= 0:
        return TileworkError(cause)
    name = signal.Signals(-status).name
    if name == "SIGKILL":
        return LimitError(
            f"{cause}, on SIGKILL: someone stopped it, or the machine ran out of memory"
        )
    return TileworkError(f"{cause}, on {name}")


def _answer(work: Callable[[], object], limits: Settings, held: int) -> NoReturn:
    try:
        with using(limits), one_call(held):
            tell("memory before", current().memory_before)
            tell("answer", (True, work()))
    except Exception as error:
        tell("answer", (False, error))
    finally:
        os._exit(0)
