"""What the machine has, and the checks that keep work inside it."""

import functools
import math
import os
import time
from pathlib import Path

from tilework.errors import LimitError, OutOfTime
from tilework.runtime.settings import current, resident_bytes

_SHARE = 0.8  # of free memory; the rest is for the interpreter and for everyone else
_ALWAYS_FITS = 1 << 24
_CGROUP = Path("/sys/fs/cgroup")


def tick(stage: str | None = None, fraction: float | None = None) -> None:
    """Report progress, and stop if time is up. Every long loop calls this often."""
    chosen = current()
    if time.monotonic() > chosen.deadline:
        raise OutOfTime(f"no answer within the timeout of {chosen.timeout:g} s; allow more time")
    if stage and chosen.progress:
        chosen.progress(stage, fraction)


def thread_count() -> int:
    return current().threads or _cores()


def memory_limit() -> int:
    return current().memory or _free_memory()[0]


def need_memory(size: float, what: str, advice: str = "try a smaller board") -> None:
    """Refuse before taking `size` bytes that are not there, beside those already taken."""
    chosen = current()
    if size <= min(chosen.memory or _ALWAYS_FITS, _ALWAYS_FITS):
        return
    size += max(
        resident_bytes() - (chosen.memory_before if chosen.memory else _free_memory()[1]), 0
    )
    if size > memory_limit():
        raise LimitError(
            f"{what} would need about {show_bytes(size)} of memory, "
            f"and the limit is {show_bytes(memory_limit())}",
            advice,
        )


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


@functools.cache
def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    shares = [cores or 1]
    for folder in _control_groups():
        quota = _numbers(folder / "cpu.max") or (
            _numbers(folder / "cpu/cpu.cfs_quota_us") + _numbers(folder / "cpu/cpu.cfs_period_us")
        )
        if len(quota) == 2:
            shares.append(math.ceil(quota[0] / quota[1]))
    return min(shares)


@functools.cache
def _free_memory() -> tuple[int, int]:
    """The default limit, and what this process held when it was measured."""
    import psutil

    sizes = [int(psutil.virtual_memory().available)]
    for folder in _control_groups():
        sizes += _numbers(folder / "memory.max") + _numbers(folder / "memory/memory.limit_in_bytes")
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        if (allowed := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            sizes.append(allowed - process.memory_info().vms)
    return int(min(sizes) * _SHARE), resident_bytes()


def _control_groups() -> list[Path]:
    """This process's control group and those above it: a container's limits are there."""
    try:
        group = Path(Path("/proc/self/cgroup").read_text().rpartition("::/")[2].strip())
    except OSError:
        return []
    return [_CGROUP / folder for folder in (group, *group.parents)]


def _numbers(path: Path) -> list[int]:
    try:
        return [int(word) for word in path.read_text().split() if word.isdigit()]
    except OSError:
        return []
