"""The cache of compiled kernels.

A child process compiles a file's kernels to object code. That is cached, and loaded as a shared
library, or else by LLVM.
"""

import contextlib
import ctypes
import functools
import hashlib
import logging
import numbers
import os
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any, get_args

from tilework.errors import TileworkError
from tilework.native import linking
from tilework.runtime.limits import preparing
from tilework.runtime.process import python_running
from tilework.runtime.saving import replacing
from tilework.runtime.settings import current

FUNCTIONS: dict[str, list[tuple[Callable[..., Any], str]]] = defaultdict(list)  # by module
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_finders: dict[str, Callable[[str], Any]] = {}  # for each loaded module, its functions by name
_loading = threading.Lock()
_COMPILER = ("compiler.py", "translator.py", "instructions.py", "simd.py")  # read by the child


def _unlock() -> None:
    """A fork has none of the other threads, one of which may hold the lock."""
    global _loading
    _loading = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock)


def register(function: Callable[..., Any], role: str) -> None:
    FUNCTIONS[function.__module__].append((function, role))


def entry_point(kernel: Callable[..., Any]) -> Any:
    load(kernel.__module__)
    return _finders[kernel.__module__]("tilework_" + kernel.__name__)


def load(*modules: str) -> None:
    """Make the kernels of these modules ready. Those not cached compile side by side."""
    if all(module in _finders for module in modules):
        return
    with _loading:
        paths = {module: _cache_file(module) for module in modules if module not in _finders}
        for module, path in paths.items():
            if finder := _from_library(path.with_suffix(".so")):
                _finders[module] = finder
            elif code := _cached(path):
                _finders[module] = _from_object_code(code)
        if missing := [module for module in paths if module not in _finders]:
            for module, code in _compile(missing).items():
                _finders[module] = _from_object_code(code)


def _from_library(path: Path) -> Callable[[str], Any] | None:
    library = linking.opened(path) if _cached(path) else None
    return (lambda name: _ENTRY((name, library))) if library else None


def _from_object_code(code: bytes) -> Callable[[str], Any]:
    import llvmlite.binding as llvm

    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return lambda name: _ENTRY(engine.get_function_address(name))


def target_machine() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(
        name, features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


@functools.cache
def processor() -> tuple[str, str]:
    import llvmlite.binding as llvm

    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def file_name(module: str) -> str:
    """Named after all that the code depends on, so an edit or a new processor misses.

    It describes the functions as they were imported, since their file may have changed since.
    """
    import llvmlite

    described = [llvmlite.__version__, sys.platform, linking.processor_description() or processor()]
    for function, role in FUNCTIONS[module]:
        described += [role, *_describe(function)]
    digest = hashlib.sha256(repr(described).encode())
    for name in _COMPILER:
        digest.update(Path(__file__).with_name(name).read_bytes())
    return f"{module}-{digest.hexdigest()[:24]}.o"


def _describe(function: Callable[..., Any]) -> Iterator[Any]:
    code, known = function.__code__, function.__globals__
    yield from (code.co_name, code.co_code, code.co_consts, code.co_names)
    for value in (*function.__annotations__.values(), *map(known.get, code.co_names)):
        yield from _constants(value, code.co_names)


def _constants(value: Any, names: tuple[str, ...]) -> Iterator[Any]:
    """What compiled code takes from a type or a global, and from its attributes of these names."""
    if isinstance(value, type) and issubclass(value, tuple):
        for field, kind in value.__annotations__.items():
            yield from (field, *_constants(kind, ()))
    elif isinstance(value, numbers.Number | tuple) or value in (int, float) or get_args(value):
        yield value
    if value is not None and not isinstance(value, numbers.Number | FunctionType):
        for name in (name for name in names if hasattr(value, name)):
            others = tuple(other for other in names if other != name)
            yield from _constants(getattr(value, name), others)


def _cache_file(module: str) -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = os.environ.get("TILEWORK_CACHE")
    return Path(folder or Path(home, "tilework"), file_name(module))


def _cached(path: Path) -> bytes | None:
    """A file ends with its digest, which the system's loader passes over."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[:-32] if hashlib.sha256(stored[:-32]).digest() == stored[-32:] else None


def _compile(modules: list[str]) -> dict[str, bytes]:
    """Each child leaves its file in an empty folder. A timeout waits for them, to keep their work.

    Their output is only kept for a message: anything may print while Python starts.
    """
    import subprocess
    import tempfile

    logging.getLogger("tilework").info("compiling kernels for this machine; this happens once")
    command, environment = python_running(f"{__package__}.compiler")
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        children = {}
        for module in modules:
            log = stack.enter_context(Path(folder, module).open("wb"))
            children[module] = subprocess.Popen(
                [*command, module],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
            stack.enter_context(children[module])
            stack.callback(children[module].kill)
        with preparing():
            return {name: _collect(name, Path(folder), child) for name, child in children.items()}


def _collect(module: str, folder: Path, child: Any) -> bytes:
    while child.poll() is None:
        time.sleep(0.01)
        if remind := current().remind:
            remind()
    made, path = folder / file_name(module), _cache_file(module)
    if not made.exists():
        if any(folder.glob(f"{module}-*.o")):
            raise TileworkError(f"{module} has changed since it was imported; start Python again")
        complaint = (folder / module).read_text(errors="replace")[-3000:]
        raise TileworkError(f"cannot compile {module}: {complaint}")
    # With no writable folder the kernels still run, and the next process compiles them again.
    for suffix in (".o", ".so"):
        with contextlib.suppress(OSError):
            content = made.with_suffix(suffix).read_bytes()
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path.with_suffix(suffix)) as file:
                file.write(content + hashlib.sha256(content).digest())
    return made.read_bytes()
