"""Kernels: functions that Numba compiles once, and that later runs load without Numba.

A kernel takes ints, floats, arrays, and named tuples of those. It returns an int, without the GIL.
It sees arrays as bare pointers: flat indices, no length, no allocation, no exceptions.
"""

import functools
import inspect
import os
import struct
from collections.abc import Callable
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeVar, cast, get_args

import numpy as np

from tilework.native import loader

Arguments = ParamSpec("Arguments")
Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=tuple[Any, ...])

PLAIN = os.environ.get("TILEWORK_KERNELS") == "plain"  # run as Python, with every index checked


def prepare(*modules: ModuleType) -> None:
    """Load these kernels now, so that those not yet cached compile side by side."""
    if not PLAIN:
        loader.load(*(module.__name__ for module in modules))


def helper(function: Function) -> Function:
    """Mark a function that kernels of the same file call."""
    loader.register(function, "helper")
    return function


def inlined(function: Function) -> Function:
    """As `helper`, but copied into each caller, so that constant arguments fold away."""
    loader.register(function, "inlined")
    return function


class Kernel(Generic[Arguments]):
    """Decorates a kernel. Its annotations give its one signature."""

    def __init__(self, function: Callable[Arguments, int]) -> None:
        loader.register(function, "kernel")
        self.function = function
        self.kinds = [kind for name, kind in function.__annotations__.items() if name != "return"]

    def __call__(self, *given: Arguments.args, **named: Arguments.kwargs) -> int:
        values: tuple[Any, ...] = given
        if named or len(given) != len(self.kinds):
            values = inspect.signature(self.function).bind(*given, **named).args
        block = b"".join([_pack(*pair) for pair in zip(self.kinds, values, strict=True)])
        if PLAIN:
            from tilework.native import checked

            records = [value.record if isinstance(value, _Packed) else value for value in values]
            return checked.run(self.function, records)
        return cast(int, self._entry(block))

    @functools.cached_property
    def _entry(self) -> Any:
        return loader.entry_point(self.function)


class _Packed:
    def __init__(self, record: tuple[Any, ...]) -> None:
        self.record = record  # keeps the arrays alive
        self.data = _pack(type(record), record)


def packed(record: Record) -> Record:
    """A stand-in for `record` that is quicker to pass to a kernel many times."""
    return cast(Record, _Packed(record))


@functools.cache
def element_type(kind: Any) -> "np.dtype[Any]":
    while get_args(kind):
        kind = get_args(kind)[-1]
    return cast("np.dtype[Any]", np.dtype(kind))


def _pack(kind: Any, value: Any) -> bytes:
    if kind is int:
        return struct.pack("q", value)
    if kind is float:
        return struct.pack("d", value)
    if isinstance(value, _Packed) and type(value.record) is kind:
        return value.data
    if type(value) is kind:
        return b"".join(map(_pack, kind.__annotations__.values(), value))
    is_array = isinstance(value, np.ndarray) and not isinstance(kind, type)
    if not is_array or value.dtype != element_type(kind) or not value.flags.c_contiguous:
        raise TypeError(f"a kernel needs a contiguous {kind}, not this {type(value).__name__}")
    return struct.pack("Q", value.ctypes.data)
