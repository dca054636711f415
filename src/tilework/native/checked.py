"""Kernels run as plain Python, with every index checked. It is slow, and serves to find faults."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


class Pointer:
    """An array as a kernel sees it: flat, read as 64-bit numbers, and cut to size when written."""

    def __init__(self, array: Any) -> None:
        self._flat = array.reshape(-1)
        self._widened = np.float64 if array.dtype.kind == "f" else np.int64

    def _checked(self, index: int) -> int:
        if not 0 <= index < len(self._flat):
            raise IndexError(f"a kernel used index {index} of {len(self._flat)} elements")
        return index

    def __getitem__(self, index: int) -> Any:
        return self._widened(self._flat[self._checked(index)])

    def __setitem__(self, index: int, value: Any) -> None:
        self._flat[self._checked(index)] = self._widened(value).astype(self._flat.dtype)


def run(function: Callable[..., int], values: Sequence[Any]) -> int:
    for one, other in itertools.combinations(_arrays(tuple(values)), 2):
        if one.dtype != other.dtype and np.may_share_memory(one, other):
            raise ValueError("compiled code takes arrays of different elements never to overlap")
    with np.errstate(all="ignore", divide="raise"):  # compiled arithmetic wraps round in silence
        return int(function(*map(_as_argument, values)))


def _arrays(value: Any) -> list[Any]:
    if isinstance(value, tuple):
        return [array for part in value for array in _arrays(part)]
    return [value] if isinstance(value, np.ndarray) else []


def _as_argument(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return Pointer(value)
    if isinstance(value, tuple):
        return type(value)(*map(_as_argument, value))
    return np.float64(value) if isinstance(value, float) else np.int64(value)
