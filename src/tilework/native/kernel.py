"""Kernels: functions that are compiled once to machine code, which later runs load.

A kernel takes ints, floats, arrays, and named tuples of those. It returns an int, without the GIL.
It sees arrays as bare pointers: flat indices, no length, no allocation, no exceptions.
"""

import ctypes
import functools
import importlib
import inspect
import operator
import os
import struct
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, ParamSpec, TypeVar, cast, get_args

import numpy as np

from tilework.native import loader

Arguments = ParamSpec("Arguments")
Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=tuple[Any, ...])

_ADDRESS = struct.Struct("Q")
PLAIN = os.environ.get("TILEWORK_KERNELS") == "plain"  # run as Python, with every index checked


def prepare(*modules: ModuleType) -> None:
    """Load these kernels now, so that those not yet cached compile side by side."""
    if not PLAIN:
        loader.load(*(module.__name__ for module in modules))


def prepare_all() -> None:
    package = Path(__file__).parents[1]
    files = (path.relative_to(package.parent) for path in package.rglob("*_kernels.py"))
    prepare(*(importlib.import_module(".".join(path.with_suffix("").parts)) for path in files))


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
        self._packers = list(map(_packer, list(function.__annotations__.values())[:-1]))

    def __call__(self, *given: Arguments.args, **named: Arguments.kwargs) -> int:
        values: tuple[Any, ...] = given
        if named or len(given) != len(self._packers):
            values = inspect.signature(self.function).bind(*given, **named).args
        block = b"".join(map(operator.call, self._packers, values))
        if PLAIN:
            from tilework.native import checked

            return checked.run(self.function, list(map(_unpacked, values)))
        return cast(int, self._entry(block))

    def words(self, *first: Any) -> bytes:
        """Its address, and then the block of its first arguments."""
        address = ctypes.cast(self._entry, ctypes.c_void_p).value
        return _ADDRESS.pack(address) + b"".join(map(operator.call, self._packers, first))

    @functools.cached_property
    def _entry(self) -> Any:
        return loader.entry_point(self.function)


class _Packed:
    def __init__(self, record: tuple[Any, ...]) -> None:
        self.record = record  # keeps the arrays alive
        self.data = _packer(type(record))(record)


def _unpacked(value: Any) -> Any:
    record = value.record if isinstance(value, _Packed) else value
    return type(record)(*map(_unpacked, record)) if isinstance(record, tuple) else record


def packed(record: Record) -> Record:
    """A stand-in for `record` that is quicker to pass to a kernel many times."""
    return cast(Record, _Packed(record))


def words_of(record: tuple[Any, ...]) -> bytes:
    """A record as a block of arguments has it."""
    return _packer(type(record))(record)


@functools.cache
def element_type(kind: Any) -> "np.dtype[Any]":
    while get_args(kind):
        kind = get_args(kind)[-1]
    return cast("np.dtype[Any]", np.dtype(kind))


@functools.cache
def _packer(kind: Any) -> Callable[[Any], bytes]:
    """Checks a value of one kind, and gives its bytes in a kernel's block of arguments."""
    if kind in (int, float):
        return struct.Struct("q" if kind is int else "d").pack
    if isinstance(kind, type):
        return functools.partial(
            _pack_record, kind, list(map(_packer, kind.__annotations__.values()))
        )
    return functools.partial(_pack_array, element_type(kind))


def _pack_record(kind: type, packers: list[Callable[[Any], bytes]], value: Any) -> bytes:
    if type(value) is _Packed and type(value.record) is kind:
        return value.data
    if type(value) is not kind:
        raise TypeError(f"a kernel needs {kind.__name__}, not {type(value).__name__}")
    return b"".join(map(operator.call, packers, cast(Any, value)))


def _pack_array(element: "np.dtype[Any]", value: Any) -> bytes:
    if not isinstance(value, np.ndarray) or value.dtype != element or not value.flags.c_contiguous:
        raise TypeError(f"a kernel needs a contiguous {element} array")
    if value.size and value.flags.writeable:  # this way to its address is the quickest by far
        return _ADDRESS.pack(ctypes.addressof(ctypes.c_char.from_buffer(value.data)))
    return _ADDRESS.pack(value.ctypes.data)
