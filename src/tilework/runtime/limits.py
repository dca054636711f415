"""The checks that keep work inside its limits of time and memory."""

import contextlib
import errno
import functools
import itertools
import math
import sys
import time
import weakref
from collections.abc import Iterator
from dataclasses import replace
from types import MethodType
from typing import TypeVar, cast

from tilework.errors import LimitError, OutOfTime, TooLarge
from tilework.runtime import machine
from tilework.runtime.process import tell
from tilework.runtime.settings import current, using

Item = TypeVar("Item")
Method = TypeVar("Method")
# For libraries that load after the limit is set. Off Linux, the pages of their files count too.
LIBRARY_BYTES = (48 if sys.platform == "linux" else 200) * 10**6
_SHARE = 0.8  # of free memory; the rest is for the interpreter and for everyone else
_ALWAYS_FITS = 1 << 24
_MEASURE_SECONDS = 0.005
_measured_at = _prepared_seconds = 0.0


@contextlib.contextmanager
def preparing() -> Iterator[None]:
    """Work that is done once for all later runs. It is not stopped, and no budget pays for it."""
    global _prepared_seconds
    began = time.monotonic()
    tell("preparing", True)
    try:
        yield
    finally:
        _prepared_seconds += time.monotonic() - began
        tell("preparing", False)


def working_clock() -> float:
    """Seconds, not counting those spent `preparing`."""
    return time.monotonic() - _prepared_seconds


def tick(stage: str | None = None, fraction: float | None = None) -> None:
    """Report progress, and stop if time or memory is up. Every long loop calls this often."""
    global _measured_at
    chosen, now = current(), time.monotonic()
    if now > chosen.deadline:
        raise out_of_time()
    if now > _measured_at + _MEASURE_SECONDS:
        _measured_at = now
        if (beyond := memory_used() - LIBRARY_BYTES) > 0 and beyond > memory_limit():
            raise out_of_memory()
    if chosen.on_tick:
        chosen.on_tick()
    if stage and chosen.progress:
        chosen.progress(stage, fraction)
    elif chosen.remind:
        chosen.remind()


def out_of_time() -> OutOfTime:
    return OutOfTime(f"no answer within the timeout of {current().timeout:g} s", "allow more time")


def out_of_memory() -> LimitError:
    limit = show_bytes(memory_limit())
    return TooLarge(f"the work outgrew the memory limit of {limit}", "try a smaller board")


def thread_count() -> int:
    return current().threads or machine.cores()


def running_threads() -> int:
    """How many work at once. More than there are cores would only wait for each other."""
    return min(thread_count(), machine.cores())


def memory_limit() -> int:
    return current().memory or (current().usual_memory or _usual_memory)()


def _usual_memory() -> int:
    return max(int((machine.free_bytes() + memory_used()) * _SHARE), _ALWAYS_FITS)


def memory_used() -> int:
    """What this process has taken since the call began."""
    before = current().memory_before
    return 0 if before is None else max(machine.private_bytes() - before, 0)


@contextlib.contextmanager
def one_call(held: int = 0) -> Iterator[None]:
    """Count memory from here, so that the caller's own is left out. It also serves as a decorator.

    `held` is what the call took before it paused. A failure for want of memory is a LimitError.
    """
    chosen = current()
    if chosen.memory_before is None:
        before = machine.private_bytes() - held
        chosen = replace(chosen, memory_before=before, usual_memory=functools.cache(_usual_memory))
    with using(chosen), naming_memory():
        yield


def in_calls(items: Iterator[Item]) -> Iterator[Item]:
    """The same items, as one call that pauses after each."""
    held = 0
    while True:
        with one_call(held):
            step, held = list(itertools.islice(items, 1)), memory_used()
        if not step:
            return
        yield from step


@contextlib.contextmanager
def naming_memory() -> Iterator[None]:
    """Under `ulimit`, memory also runs out as a library that cannot load, or a thread start."""
    try:
        yield
    except MemoryError:
        raise out_of_room("an allocation failed") from None
    except (ImportError, OSError, RuntimeError, SystemError) as error:
        is_other = isinstance(error, OSError) and error.errno not in (None, errno.ENOMEM)
        if is_other or isinstance(error, ModuleNotFoundError) or not machine.ulimit_rooms():
            raise
        raise out_of_room(str(error).strip().splitlines()[-1]) from None


def out_of_room(sign: str) -> LimitError:
    """The error for memory that the system refuses."""
    if machine.ulimit_rooms():
        return TooLarge(f"the memory that ulimit allows ran out ({sign})", "raise that limit")
    return TooLarge(f"the machine ran out of memory ({sign})", "try a lower {memory}")


def weakly(method: Method) -> Method:
    """A method that does not keep its object alive, so that the object may hold it.

    Python does not see the size of arrays, so it would free a sweep that refers to itself late.
    """
    bound = cast(MethodType, method)
    return cast(Method, MethodType(bound.__func__, weakref.proxy(bound.__self__)))


def need_memory(size: float, what: str, advice: str = "try a smaller board") -> None:
    """Refuse before taking `size` bytes that are not there, beside those already taken."""
    if size <= min(current().memory or _ALWAYS_FITS, _ALWAYS_FITS):
        return
    size += memory_used()
    if size > memory_limit():
        needed, limit = show_bytes(size), show_bytes(memory_limit())
        cause = f"{what} would need about {needed} of memory, and the limit is {limit}"
        raise TooLarge(cause, advice).by(min(size, 1e300) / memory_limit())


def show_bytes(size: float) -> str:
    for power, unit in enumerate(("bytes", "kB", "MB", "GB", "TB", "PB", "EB")):
        if size < 999.5 * 1000**power:
            return f"{size / 1000**power:.3g} {unit}"
    return f"10^{math.log10(size):.0f} bytes"


def show_seconds(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{max(seconds, 0.1):.3g} s" if seconds >= 10 else f"{max(seconds, 0.1):.1f} s"
