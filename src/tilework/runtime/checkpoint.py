"""Checkpoint files. `docs/long-runs.md` gives the format."""

import contextlib
import hashlib
import json
import logging
import mmap
import re
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tilework.errors import InputError
from tilework.runtime.limits import tick
from tilework.runtime.saving import replacing
from tilework.runtime.settings import current

VERSION = 1
SAVE_SECONDS = 1.0  # the least time between saves; slow saves are spaced further apart
_CHUNK = 1 << 26
_log = logging.getLogger("tilework")

Arrays = dict[str, NDArray[Any]]
Results = dict[str, list[int]]


class Remote(NamedTuple):
    """An array that is fetched only when its turn comes to be written."""

    dtype: "np.dtype[Any]"
    size: int
    fetch: Callable[[], NDArray[Any]]


Saved = Mapping[str, NDArray[Any] | Remote]


class Store:
    """The files of one problem. With no checkpoint folder, or no identity, there are none."""

    def __init__(self, identity: str) -> None:
        self.identity, self.folder = identity, current().checkpoint if identity else None
        self._prefix = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self._next_save = time.monotonic() + SAVE_SECONDS
        self._complained = False
        if self.folder:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(
                    f"cannot keep checkpoints in {self.folder}: {error.strerror}"
                ) from None
            _remove_old_drafts(self.folder, self._prefix)

    def _path(self, name: str) -> Path:
        assert self.folder
        return self.folder / f"{self._prefix}-{name}.ckpt"

    @property
    def due(self) -> bool:
        return self.folder is not None and time.monotonic() >= self._next_save

    def has(self, name: str) -> bool:
        return self.folder is not None and self._path(name).exists()

    def load(self, name: str) -> tuple[dict[str, Any], Arrays] | None:
        if not self.folder or not (path := self._path(name)).exists():
            return None
        try:
            with path.open("rb") as file:
                header, arrays = _read(file, path)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            self.report_damage(name, str(error))
            return None
        if header["problem"] != self.identity:
            _log.warning("checkpoint %s is from another problem, and is not used", path)
            return None
        seen = current().checkpoints_seen
        if not seen & {path, self.folder}:  # neither this run's own file, nor said before
            _log.info("resuming from the checkpoints in %s", self.folder)
            seen.add(self.folder)
        return header["data"], arrays

    def report_damage(self, name: str, cause: str) -> None:
        _log.warning("checkpoint %s is damaged (%s); its work is redone", self._path(name), cause)

    def save(self, name: str, data: dict[str, Any], arrays: Saved | None = None) -> bool:
        """Whether it was saved. A full disk is reported once, and stops nothing."""
        if not self.folder:
            return False
        began, saved = time.monotonic(), True
        current().checkpoints_seen.add(self._path(name))
        try:
            with replacing(self._path(name)) as file:
                _write(file, {"problem": self.identity, "data": data}, arrays or {})
        except OSError as error:
            if not self._complained:
                _log.warning(
                    "cannot save a checkpoint in %s (%s); earlier ones stand, and work goes on",
                    *(self.folder, error.strerror),
                )
            self._complained, saved = True, False
        self._next_save = time.monotonic() + max(SAVE_SECONDS, 20 * (time.monotonic() - began))
        return saved

    def discard(self, name: str) -> None:
        if self.folder:
            with contextlib.suppress(OSError):
                self._path(name).unlink()


class Ledger:
    """Finished results of one problem, by name. A `with` block saves them at its end."""

    def __init__(self, identity: str = "", name: str = "") -> None:
        self.store, self._name = Store(identity), name
        data, _ = self.store.load(name) or ({}, {})
        self.results: Results = {key: [int(x, 16) for x in row] for key, row in data.items()}
        self._unsaved = False
        self._lock = threading.Lock()

    def __enter__(self) -> "Ledger":
        return self

    def __exit__(self, *_: object) -> None:
        self.save()

    def add(self, results: Results) -> None:
        with self._lock:
            self.results.update(results)
            self._unsaved = True
        if self.store.due:
            self.save()

    def save(self) -> bool:
        """Whether every result is now on disk."""
        with self._lock:
            if self._unsaved and self.store.folder:
                data = {key: [hex(x) for x in row] for key, row in self.results.items()}
                self._unsaved = not self.store.save(self._name, data)
            return not self._unsaved


def _write(file: BinaryIO, header: dict[str, Any], arrays: Saved) -> None:
    header["arrays"] = [[name, a.dtype.newbyteorder("<").str, a.size] for name, a in arrays.items()]
    head = f"tilework checkpoint {VERSION}\n{json.dumps(header)}\n".encode()
    digest = hashlib.sha256(head)
    file.write(head)
    for given in arrays.values():
        array = given.fetch() if isinstance(given, Remote) else given
        assert array.size == given.size
        array = np.ravel(array.astype(given.dtype.newbyteorder("<"), copy=False))
        for start in range(0, array.nbytes, _CHUNK):
            tick()
            chunk = array.view(np.uint8)[start : start + _CHUNK].data
            digest.update(chunk)
            file.write(chunk)
    file.write(digest.digest())


def _read(file: BinaryIO, path: Path) -> tuple[dict[str, Any], Arrays]:
    """The header and the arrays. Nothing is parsed before the checksum holds.

    The arrays are mapped and not read, since they may be larger than the memory. Windows cannot
    replace the file while any of them is held.
    """
    left, digest = (end := path.stat().st_size - 32), hashlib.sha256()
    while left > 0 and (chunk := file.read(min(left, _CHUNK))):
        tick()
        digest.update(chunk)
        left -= len(chunk)
    if file.read() != digest.digest():
        raise ValueError("its checksum is wrong")
    data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    match = re.fullmatch(rb"tilework checkpoint ([0-9]+)\n", data.readline())
    if not match or int(match[1]) != VERSION:
        raise InputError(f"checkpoint {path} is from a later release; upgrade, or use a new folder")
    header, at, arrays = json.loads(data.readline()), data.tell(), {}
    for name, kind, size in header["arrays"]:
        arrays[name] = np.frombuffer(data, kind, size, at)
        at += arrays[name].nbytes
    if at != end:
        raise ValueError("its arrays do not end at its checksum")
    return header, arrays


def _remove_old_drafts(folder: Path, prefix: str) -> None:
    """A killed save leaves its draft behind. One that is still being written is left alone."""
    for draft in folder.glob(f".{prefix}-*.draft"):
        with contextlib.suppress(OSError):
            if time.time() - draft.stat().st_mtime > 60:
                draft.unlink()
