"""Kernels: functions that Numba compiles once, and that later runs load without Numba.

Importing Numba and reading its cache takes longer than most counts. So a child process compiles
a file's kernels to object code, which is cached and loaded by LLVM alone. The price is that a
kernel sees arrays as bare pointers: flat indices, no length, no allocation, no exceptions.
A kernel takes ints, floats, arrays, and named tuples of those. It returns an int, without the GIL.
"""

import contextlib
import ctypes
import functools
import hashlib
import logging
import os
import struct
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast, get_args

import numpy as np
from numpy.typing import NDArray

from tilework.errors import TileworkError
from tilework.runtime.files import replacing
from tilework.runtime.limits import tick

I8 = NDArray[np.int8]
I32 = NDArray[np.int32]
I64 = NDArray[np.int64]
F64 = NDArray[np.float64]
Mask = NDArray[np.bool_]

Arguments = ParamSpec("Arguments")
Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=tuple[Any, ...])

HELPERS: list[tuple[Callable[..., Any], bool]] = []
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
# Collecting garbage, and tidying up at the end, would take a third of the compiler's time.
_COMPILE = """
import gc, os, sys
gc.disable()
from tilework.runtime.compiler import compile_module
sys.stdout.buffer.write(compile_module(sys.argv[1]))
sys.stdout.flush()
os._exit(0)
"""
_engines: dict[str, Any] = {}
_loading = threading.Lock()


def helper(function: Function) -> Function:
    """Mark a function that kernels of the same file call."""
    HELPERS.append((function, False))
    return function


def inlined(function: Function) -> Function:
    """As `helper`, but copied into each caller, so that constant arguments fold away."""
    HELPERS.append((function, True))
    return function


class Kernel(Generic[Arguments]):
    """Decorates a kernel. Its annotations give its one signature."""

    def __init__(self, function: Callable[Arguments, int]) -> None:
        self.function = function
        self.kinds = [kind for name, kind in function.__annotations__.items() if name != "return"]

    def __call__(self, *values: Arguments.args, **_: Arguments.kwargs) -> int:
        return cast(int, self._entry(b"".join(map(_pack, self.kinds, values))))

    @functools.cached_property
    def _entry(self) -> Any:
        load(self.function.__module__)
        engine = _engines[self.function.__module__]
        return _ENTRY(engine.get_function_address("tilework_" + self.function.__name__))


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
    if isinstance(value, _Packed):
        return value.data
    if isinstance(value, tuple):
        return b"".join(map(_pack, kind.__annotations__.values(), value))
    if value.dtype != element_type(kind) or not value.flags.c_contiguous:
        raise TypeError(f"a kernel needs a contiguous {element_type(kind)} array")
    return struct.pack("Q", value.ctypes.data)


def load(*modules: str) -> None:
    """Make the kernels of these modules ready. Those not cached compile side by side."""
    if all(module in _engines for module in modules):
        return
    with _loading:
        codes = {module: _cached(module) for module in modules if module not in _engines}
        if missing := [module for module, code in codes.items() if code is None]:
            codes.update(_compile(missing))
        import llvmlite.binding as llvm

        for module, code in codes.items():
            engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
            engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            engine.finalize_object()
            _engines[module] = engine


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@functools.cache
def _processor() -> tuple[str, str]:
    import llvmlite.binding as llvm

    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _cache_file(module: str) -> Path:
    """Named after all that the code depends on, so an edit or a new processor misses."""
    import llvmlite

    here = Path(__file__)
    sources = [here, here.with_name("compiler.py"), here.with_name("lanes.py")]
    sources.append(Path(str(sys.modules[module].__file__)))
    digest = hashlib.sha256(repr((llvmlite.__version__, sys.platform, _processor())).encode())
    for source in sources:
        digest.update(source.read_bytes())
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.environ.get("TILEWORK_CACHE") or os.environ.get("NUMBA_CACHE_DIR")
    return Path(folder or Path(home, "tilework"), f"{module}-{digest.hexdigest()[:24]}.o")


def _cached(module: str) -> bytes | None:
    try:
        stored = _cache_file(module).read_bytes()
    except OSError:
        return None
    return stored[32:] if hashlib.sha256(stored[32:]).digest() == stored[:32] else None


def child_environment() -> dict[str, str]:
    """For a child Python that must import what this one does."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}


def _compile(modules: list[str]) -> dict[str, bytes]:
    import subprocess

    logging.getLogger("tilework").info("compiling kernels for this machine; this happens once")
    command = [sys.executable, "-P", "-c", _COMPILE]
    environment = {k: v for k, v in child_environment().items() if not k.startswith("NUMBA_")}
    environment["NUMBA_OPT"] = "0"  # the compiler optimises once, at the end, not once a function
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    codes = {}
    with contextlib.ExitStack() as stack:
        children = []
        for module in modules:
            child = subprocess.Popen([*command, module], env=environment, **cast(Any, pipes))
            stack.enter_context(child)
            stack.callback(child.kill)
            children.append(child)
        for module, child in zip(modules, children, strict=True):
            while module not in codes:
                tick("compiling kernels")
                with contextlib.suppress(subprocess.TimeoutExpired):
                    codes[module], complaint = child.communicate(timeout=0.1)
            if child.returncode:
                raise TileworkError(f"cannot compile {module}: {complaint.decode()[-3000:]}")
            _store(module, codes[module])
    return codes


def _store(module: str, code: bytes) -> None:
    path = _cache_file(module)
    # With no writable folder the kernels still run, and the next process compiles them again.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(hashlib.sha256(code).digest() + code)
