"""Compiles one module's kernels to object code. Only a child process runs this."""

import ast
import importlib
import inspect
import os
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from tilework.native import linking, loader
from tilework.native.instructions import INT
from tilework.native.translator import Translation
from tilework.runtime.process import die_with_parent

# Unrolling loops of unknown length takes half of LLVM's time, and gains these kernels nothing.
_LESS_UNROLLING = (
    "-unroll-runtime=false",
    "-force-vector-interleave=1",
    "-enable-epilogue-vectorization=false",
)


def _add_entry(kernel: Any) -> None:
    """An entry point that takes the kernel's arguments as one block of words."""
    block = ir.LiteralStructType(kernel.ftype.args).as_pointer()
    entry = ir.Function(kernel.module, ir.FunctionType(INT, [block]), "tilework_" + kernel.name)
    builder = ir.IRBuilder(entry.append_basic_block())
    record = builder.load(entry.args[0])
    arguments = [builder.extract_value(record, at) for at in range(len(kernel.args))]
    builder.ret(builder.call(kernel, arguments))


def object_code(name: str) -> bytes:
    tree = ast.parse(inspect.getsource(importlib.import_module(name)))
    sources = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    machine, module = loader.target_machine(), ir.Module()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for function, role in loader.FUNCTIONS[name]:
        code = Translation(module, function, sources[function.__name__]).code
        code.linkage = "internal"
        if role != "helper":
            code.attributes.add("alwaysinline")
        if role == "kernel":
            _add_entry(code)
    for option in _LESS_UNROLLING:
        llvm.set_option("tilework", option)
    parsed = llvm.parse_assembly(str(module))
    parsed.verify()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(parsed, passes)
    return bytes(machine.emit_object(parsed))


if __name__ == "__main__":
    die_with_parent()
    compiled = object_code(sys.argv[1])
    (path := Path(loader.file_name(sys.argv[1]))).write_bytes(compiled)
    linking.link(path)
    os._exit(0)
