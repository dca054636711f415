"""What the machine, or the container or batch job around this process, has to give."""

import functools
import math
import mmap
import os
from pathlib import Path

_PROC, _CGROUP = Path("/proc"), Path("/sys/fs/cgroup")
_NO_LIMIT = 2**62  # version 1 writes about 2^63 for none


def private_bytes(pid: int | None = None) -> int:
    """What a process holds, apart from the program files that it shares with others."""
    if pages := _numbers(_PROC / str(pid or "self") / "statm"):
        return (pages[1] - pages[2]) * mmap.PAGESIZE
    import psutil

    try:
        return int(psutil.Process(pid).memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


@functools.cache
def cores() -> int:
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    shares = [count or 1]
    for folder in _control_groups("cpu"):
        quota = _numbers(folder / "cpu.max") or (
            _numbers(folder / "cpu.cfs_quota_us") + _numbers(folder / "cpu.cfs_period_us")
        )
        if len(quota) == 2:
            shares.append(math.ceil(quota[0] / quota[1]))
    return min(shares)


def free_bytes() -> int:
    sizes = [_available(), *ulimit_rooms()]
    for folder in _control_groups("memory"):
        names = ("memory.max", "memory.high", "memory.limit_in_bytes")
        limits = (size for name in names for size in _numbers(folder / name))
        sizes += (limit - _used_by_group(folder) for limit in limits if limit < _NO_LIMIT)
    return max(min(sizes), 0)


def _available() -> int:
    if kilobytes := _fields(_PROC / "meminfo").get("MemAvailable:"):
        return 1024 * kilobytes
    import psutil

    return int(psutil.virtual_memory().available)


def ulimit_rooms() -> list[int]:
    """What each of `ulimit -v` and `ulimit -d` leaves, if it is set."""
    if not (pages := _numbers(_PROC / "self/statm")):
        return []
    import resource

    taken = {resource.RLIMIT_AS: pages[0], resource.RLIMIT_DATA: pages[5]}
    allowed = {kind: resource.getrlimit(kind)[0] for kind in taken}
    return [allowed[kind] - taken[kind] * mmap.PAGESIZE for kind in taken if allowed[kind] > 0]


def _used_by_group(folder: Path) -> int:
    """Cached files do not count, since the kernel gives them up on demand."""
    used = _numbers(folder / "memory.current") + _numbers(folder / "memory.usage_in_bytes")
    stat = _fields(folder / "memory.stat")
    lists = ("inactive_file", "active_file")
    cached = sum(stat.get(f"total_{name}", stat.get(name, 0)) for name in lists)
    return max(sum(used) - cached, 0)


def _control_groups(controller: str) -> list[Path]:
    """This process's control group and those above it, under version 1 or 2."""
    folders = []
    for line in _text(_PROC / "self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root, group = _CGROUP / controller if controllers else _CGROUP, Path(path.lstrip("/"))
            folders += [root / folder for folder in (group, *group.parents)]
    return folders


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def _numbers(path: Path) -> list[int]:
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _fields(path: Path) -> dict[str, int]:
    lines = (line.split() for line in _text(path).splitlines())
    return {words[0]: int(words[1]) for words in lines if len(words) > 1 and words[1].isdigit()}
