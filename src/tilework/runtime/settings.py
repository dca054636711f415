"""Settings for the calls inside a `with` block."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilework.errors import InputError
from tilework.numbers import quoted, read_integer

if TYPE_CHECKING:
    from distributed import Client

Progress = Callable[[str, float | None], object]
_MAX_THREADS = 1024
_SILENT_SECONDS = 0.25


@dataclass(frozen=True)
class Settings:
    threads: int | None = None
    memory: int | None = None
    memory_before: int | None = None  # what the process held when the call began
    timeout: float | None = None
    deadline: float = math.inf  # on the monotonic clock
    progress: Progress | None = None
    remind: Callable[[], None] | None = None  # repeats the last report, if that was a while ago
    checkpoint: Path | None = None
    client: Any = None
    spill: Path | None = None
    files: bool = True  # whether text may name a file
    on_tick: Callable[[], None] | None = None
    usual_memory: Callable[[], int] | None = None  # the limit if none is set, measured once a call
    checkpoints_seen: set[Path] = field(default_factory=set)  # since the folder was named


class _Reporter:
    """A caller's function of progress, which is never left long without a call."""

    def __init__(self, progress: Progress) -> None:
        self._progress, self._due = progress, time.monotonic() + _SILENT_SECONDS
        self._latest: tuple[str, float | None] = ("working", None)

    def __call__(self, stage: str, fraction: float | None) -> None:
        self._latest, self._due = (stage, fraction), time.monotonic() + _SILENT_SECONDS
        self._progress(stage, fraction)

    def remind(self) -> None:
        if time.monotonic() > self._due:
            self(*self._latest)


_DEFAULTS = Settings()
_current: ContextVar[Settings] = ContextVar("tilework settings", default=_DEFAULTS)


def current() -> Settings:
    return _current.get()


@contextmanager
def without_deadline() -> Iterator[None]:
    """For showing what was found before the time ran out."""
    with using(replace(current(), deadline=math.inf)):
        yield


@contextmanager
def using(chosen: Settings) -> Iterator[None]:
    token = _current.set(chosen)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def settings(
    *,
    threads: int | None = None,
    memory: int | str | None = None,
    timeout: float | None = None,
    progress: Progress | bool | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    client: "Client | None" = None,
    spill: str | os.PathLike[str] | None = None,
    files: bool | None = None,
) -> Iterator[None]:
    """Govern the calls inside a `with` block. What is left out stays as it was.

    `memory` is bytes, or text such as "4GB". `timeout` is seconds for the whole block.
    `progress` is True for a bar on standard error, or a function of (stage, fraction or None),
    which cancels the call if it raises.
    `checkpoint` is a folder, and `client` a `distributed.Client`.
    `spill` is a folder for what a count cannot hold in memory.
    With `files=False`, no text is taken for the name of a file to read; a `Path` still is.
    """
    chosen = current()
    if files is not None:
        if not isinstance(files, bool):
            raise InputError(f"files must be True or False, not {files!r}")
        chosen = replace(chosen, files=files)
    if threads is not None:
        threads = read_integer(threads, "the number of threads", least=1)
        if threads > _MAX_THREADS:
            raise InputError(f"the number of threads may be {_MAX_THREADS:,} at most")
        chosen = replace(chosen, threads=threads)
    if memory is not None:
        chosen = replace(chosen, memory=_read_bytes(memory))
    if timeout is not None:
        if isinstance(timeout, bool) or not isinstance(timeout, int | float) or not timeout > 0:
            raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
        if time.monotonic() + timeout < chosen.deadline:
            chosen = replace(chosen, timeout=timeout, deadline=time.monotonic() + timeout)
    if checkpoint is not None:
        chosen = replace(chosen, checkpoint=Path(checkpoint), checkpoints_seen=set())
    if client is not None:
        if not hasattr(client, "submit"):
            raise InputError(f"client must be a distributed.Client, not {type(client).__name__}")
        chosen = replace(chosen, client=client)
    if spill is not None:
        from tilework.runtime.spill_folders import checked

        chosen = replace(chosen, spill=checked(Path(spill)))
    if chosen.spill and chosen.client:
        raise InputError(
            "a spill folder is for one machine, and cannot be combined with a cluster",
            "give each worker its own, with Dask's --local-directory",
        )
    if progress is True:
        from tilework.runtime.bar import progress_bar

        with progress_bar() as bar, using(replace(chosen, progress=bar, remind=None)):
            yield
        return
    if progress is not None:
        if progress is not False and not callable(progress):
            raise InputError("progress must be True, False or a function of (stage, fraction)")
        reporter = _Reporter(progress) if progress else None
        chosen = replace(chosen, progress=reporter, remind=reporter.remind if reporter else None)
    with using(chosen):
        yield


def _read_bytes(memory: int | str) -> int:
    if not isinstance(memory, str):
        return read_integer(memory, "the memory limit", least=1)
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,9})?) ?(?:([kmgt])(i?))?b?", memory.lower())
    if not match or not Fraction(match[1]):
        raise InputError(f"the memory limit must be a size such as 4GB, not {quoted(memory)}")
    unit = (1024 if match[3] else 1000) ** " kmgt".index(match[2] or " ")
    return int(Fraction(match[1]) * unit)
