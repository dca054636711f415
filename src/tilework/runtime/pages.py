"""Arrays carved from large blocks, which the system backs with huge pages.

The first touch of an ordinary page can cost several times the work that is then done on it.
"""

import ctypes
import sys
import threading
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_BLOCK = 1 << 24
_SMALL = 1 << 15  # the allocator keeps arrays like these at hand
_local = threading.local()


def empty(count: int, kind: DTypeLike) -> NDArray[Any]:
    size = count * np.dtype(kind).itemsize
    if not _SMALL < size < _BLOCK // 4:
        return np.empty(count, kind)
    if size > len(getattr(_local, "rest", ())):
        _local.rest = np.empty(_BLOCK, np.uint8)
    part, _local.rest = _local.rest[:size], _local.rest[size + -size % 64 :]
    array: NDArray[Any] = part.view(kind)
    return array


def give_back() -> None:
    """Return freed pages to the system. The GNU allocator would keep many, and they would count."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)
